import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cldf_iwsa import InputError, detect
from cldf_iwsa.cognates.evaluation import expert_labels
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.data.judgements import UNJUDGED
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.methods.calibrated import placement

from .datasets import example_rows, read_output, write_cldf


def hiding(is_hidden, rows=None):
    return [{**row, "set": "" if is_hidden(row) else row["set"]} for row in rows or example_rows()]


@settings(max_examples=8)
@given(
    st.integers(0, 2**31), st.sampled_from([0.05, 0.5, 0.95]), st.sampled_from(["upgma", "infomap"])
)
def test_expert_sets_are_kept_whatever_they_are(tmp_path_factory, seed, share, cluster):
    draw = random.Random(seed)
    # Arbitrary sets, named as ours are, so that both the sets and their IDs are put to the test.
    rows = [{**row, "set": f"{row['Parameter_ID']}-{draw.randint(1, 3)}"} for row in example_rows()]
    rows = hiding(lambda row: row is not rows[0] and draw.random() < share, rows)
    result = detect(write_cldf(tmp_path_factory.mktemp("in"), rows), extend=True, cluster=cluster)
    given_sets = {row["ID"]: row["set"] for row in rows if row["set"]}
    assert given_sets.items() <= result.set_of.items()
    assert len(result.judgements) == len(result.set_of) == len(rows)
    assert result.judgements.is_expert.sum() == len(given_sets)
    assert ((result.judgements.confidence >= 0) & (result.judgements.confidence <= 1)).all()


def test_a_new_language_joins_existing_sets_or_gets_new_ones(iwsa):
    rows = example_rows()
    write_cldf("in", hiding(lambda row: row["Language_ID"] == "Swedish"))
    run = iwsa("cognates", "in", "--extend", "--output", "out")
    assert "Kept 150 expert judgements, and added 30." in run.out
    dataset = read_output("out")
    assert dataset.validate()
    found = {row["Form_ID"]: row for row in dataset["CognateTable"]}
    true = {row["ID"]: row["set"] for row in rows}
    for concept in ("hand", "dog", "tree", "bird"):
        assert found[f"Swedish-{concept}"]["Cognateset_ID"] == true[f"Swedish-{concept}"]
    assert found["Swedish-fire"]["Cognateset_ID"] not in true.values()
    methods = {
        (id_.startswith("Swedish"), row["Cognate_Detection_Method"]) for id_, row in found.items()
    }
    assert methods == {(True, "calibrated"), (False, "expert")}


def test_automatic_rows_are_not_learnt_from(iwsa):
    write_cldf("in", hiding(lambda row: row["Parameter_ID"] > "m"))
    iwsa("cognates", "in", "--extend", "--output", "odd", "--threshold", 0.99)
    assert detect("odd", extend=True).set_of == detect("in", extend=True).set_of


def test_a_few_confirmed_sets_do_not_teach_that_all_is_cognate(tmp_path):
    germanic = ("German", "Dutch")
    rows = hiding(lambda row: row["Language_ID"] not in germanic or row["Parameter_ID"] == "head")
    set_of = detect(write_cldf(tmp_path, rows), extend=True).set_of
    assert set_of["Swedish-hand"] == set_of["German-hand"]
    for concept in ("blood", "white", "black", "rain"):
        assert set_of[f"Italian-{concept}"] != set_of[f"German-{concept}"]


def test_an_unreadable_form_keeps_its_judgement(tmp_path):
    rows = hiding(lambda row: row["Language_ID"] == "Dutch")
    rows[0]["Segments"] = "р у к а"
    result = detect(write_cldf(tmp_path, rows), extend=True)
    assert result.set_of["English-hand"] == rows[0]["set"]
    assert not result.unjudged


def test_what_cannot_be_extended(tmp_path):
    with pytest.raises(InputError, match="no expert cognate sets"):
        detect(write_cldf(tmp_path, judged=False), extend=True)
    with pytest.raises(InputError, match="Only the method calibrated"):
        detect("example", "iwdsc", extend=True)
    with pytest.raises(InputError, match="whole forms"):
        detect("example", extend=True, partial=True)


def test_the_experts_granularity_is_learnt(shared, tmp_path):
    """These authors split compounds that share a morpheme; a plain run joins them."""
    source = open_source(shared / "data/families/houchinese")
    wordlist, truth = source.wordlist, expert_labels(source)
    hidden = wordlist.concept % 2 == 1
    rows = [
        {
            "ID": str(form), "Language_ID": str(wordlist.language[form]), "Form": "x",
            "Parameter_ID": str(wordlist.concept[form]),
            "Segments": " ".join(wordlist.segments_of(form)),
            "set": "" if hidden[form] else f"s{truth[form]}",
        }
        for form in range(len(wordlist))
    ]  # fmt: skip
    half = write_cldf(tmp_path, rows)
    plain, extended = (
        bcubed(truth[hidden], detect(half, extend=extend).judgements.labels(wordlist)[hidden])
        for extend in (False, True)
    )
    assert extended["precision"] > plain["precision"]


def test_the_experts_alignment_takes_in_a_new_word(tmp_path):
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tALIGNMENT"]
    odd = {"German-hand": "h a n t -", "Dutch-hand": "h ɑ n - t"}
    for row in example_rows():
        cells = [row[name] for name in ("ID", "Language_ID", "Parameter_ID", "Segments")]
        lines.append("\t".join([*cells, "1" * (row["ID"] in odd), odd.get(row["ID"], "")]))
    (tmp_path / "in.tsv").write_text("\n".join(lines), "utf-8")
    rows = dict(detect(tmp_path / "in.tsv", extend=True).alignment("1"))
    assert {form: " ".join(rows[form]) for form in odd} == odd
    assert rows["Swedish-hand"] in (["h", "a", "n", "d", "-"], ["h", "a", "n", "-", "d"])


def test_a_review_does_not_hide_the_authors_own_judgements(iwsa, tmp_path):
    write_cldf("in", hiding(lambda row: row["Parameter_ID"] == "hand"))
    iwsa("cognates", "in", "--output", "sets")
    iwsa("export", "sets", "--format", "edictor", "--output", "review.tsv")
    rows = [line.split("\t") for line in (tmp_path / "review.tsv").read_text("utf-8").splitlines()]
    header = next(row for row in rows if "CONFIRMED" in row)
    next(row for row in rows if "h a n t" in row)[header.index("CONFIRMED")] = "yes"
    (tmp_path / "review.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    assert iwsa("merge", "sets", "review.tsv", "--output", "reviewed").status == 0
    assert detect("reviewed", extend=True).judgements.is_expert.sum() == 174 + 4


def test_placement_is_learnt_even_where_sounds_mislead():
    """Words that all look alike, of which the experts join only a few."""
    labels = np.array([0, 0, *range(1, 11)])
    random = np.random.default_rng(0)
    concepts = [
        placement.Concept(
            random.uniform(0, 0.01, (12, 12)),
            random.permutation(labels),
            np.arange(12),
            np.ones((12, 12)),
        )
        for _ in range(200)
    ]
    hidden = concepts[0]._replace(labels=np.array([UNJUDGED, *labels[1:]]))
    placed, chance = placement.place(hidden, placement.learn_weights(concepts), 0.55)
    assert placed[0] == UNJUDGED
    assert chance[0] > 0.6


@pytest.mark.parametrize("judged", [1, 20])
def test_too_few_judgements_for_a_trial_leave_the_others_as_in_a_plain_run(tmp_path, judged):
    concepts = list(dict.fromkeys(row["Parameter_ID"] for row in example_rows()))
    rows = hiding(lambda row: row["Parameter_ID"] not in concepts[:judged])
    plain, extended = (detect(write_cldf(tmp_path, rows), extend=each) for each in (False, True))
    for concept in concepts[judged:]:
        assert (extended.distances(concept).matrix == plain.distances(concept).matrix).all()


def test_judgements_that_contradict_each_other_are_kept_but_not_learnt_from(tmp_path):
    """Every other concept is all one set, and the rest have no two cognates."""
    rows = [
        {**row, "ID": row["ID"] + copy, "Language_ID": row["Language_ID"] + copy}
        for row in example_rows()
        for copy in "12"
    ]
    plain = detect(write_cldf(tmp_path / "plain", rows))
    concepts = [plain.wordlist.concepts.ids[each] for each in plain.comparison.words.concepts]
    for row in rows:
        place = concepts.index(row["Parameter_ID"])
        row["set"] = "" if place >= 24 else row["ID"] if place % 2 else f"all-{place}"
    extended = detect(write_cldf(tmp_path / "in", rows), extend=True)
    assert extended.judgements.is_expert.sum() == 24 * 12
    for concept in concepts[24:]:
        assert (extended.distances(concept).matrix == plain.distances(concept).matrix).all()
