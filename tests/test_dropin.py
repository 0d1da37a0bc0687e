"""The drop-in LexStat, used as LingPy scripts use the original."""

import copy
import logging
import pickle
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import lingpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lingpy.algorithm.clustering import flat_cluster
from lingpy.convert.strings import write_nexus
from lingpy.evaluate.acd import bcubes

from cldf_iwsa import IWDSC, InputError, LexStat, detect
from cldf_iwsa.formats.locating import EXAMPLE

from .datasets import example_rows, partition, write_cldf, written_sets

pytestmark = pytest.mark.usefixtures("iwsa")  # for its empty folder


def table(*rows, header=("doculect", "concept", "tokens")):
    cells = ([*row[:-1], row[-1].split() if header[-1] != "ipa" else row[-1]] for row in rows)
    return {0: list(header), **dict(enumerate(cells, 1))}


def example_table(last="tokens", source="Segments"):
    rows = [(row["Language_ID"], row["Parameter_ID"], row[source]) for row in example_rows()]
    return table(*rows, header=("doculect", "concept", last))


def sets(lex, ref="lexstatid"):
    return partition({str(key): lex[key, ref] for key in lex})


def clustered(source=EXAMPLE, cls=LexStat, **keywords):
    lex = cls(source, **keywords)
    lex.get_scorer(runs=1000)
    lex.cluster(method="lexstat", threshold=0.55)
    return lex


@pytest.fixture
def lex():
    return clustered()


@pytest.fixture(scope="module")
def original():
    lex = lingpy.LexStat(str(EXAMPLE))
    lex.get_scorer(runs=50)
    lex.cluster(method="lexstat", threshold=0.55)
    return lex


def answer(monkeypatch, yes):
    monkeypatch.setattr("builtins.input", lambda _: "y" if yes else "n")


@pytest.mark.parametrize("threshold", [0.5, 0.55, 0.6])
@pytest.mark.parametrize("cluster", ["upgma", "infomap"])
def test_the_usual_script_finds_the_sets_of_the_command(iwsa, cluster, threshold):
    lex = LexStat(str(EXAMPLE), check=True)
    lex.get_scorer(runs=10000, preprocessing=False, no_such_keyword=1)
    lex.cluster(method="lexstat", threshold=threshold, cluster_method=cluster, ref="auto", verbos=1)
    lex.output("tsv", filename="result")
    iwsa("cognates", EXAMPLE, "--cluster", cluster, "--threshold", threshold, "--output", "out")
    assert sets(lingpy.Wordlist("result.tsv"), "auto") == written_sets("out")
    assert bcubes(lex, "cogid", "auto", pprint=False)[2] > 0.85
    stamp = Path("result.tsv").read_text("utf-8").splitlines()[-1]
    assert "AUTO was inferred by the method calibrated of cldf_iwsa" in stamp
    assert "not by LingPy's LexStat" in stamp and f"{cluster} at the threshold {threshold}" in stamp


@pytest.mark.parametrize("method", ["iwdsc", "iwd", "nwdsc", "nwd", "ned", "calibrated"])
def test_our_methods_work_by_name_with_their_own_thresholds(method):
    lex = LexStat(EXAMPLE)
    lex.cluster(method=method)
    assert sets(lex, f"{method}id") == partition(detect(EXAMPLE, method).set_of)


def test_the_class_iwdsc_runs_the_papers_method():
    lex = IWDSC(EXAMPLE)
    lex.cluster()
    lex.cluster(method="lexstat")
    assert sets(lex, "iwdscid") == sets(lex) == partition(detect(EXAMPLE, "iwdsc").set_of)


@pytest.mark.parametrize(
    ("method", "ref"), [("sca", "scaid"), ("turchin", "turchinid"), ("edit-dist", "editid")]
)
def test_lingpys_other_methods_give_lingpys_results(method, ref):
    both = LexStat(EXAMPLE), lingpy.LexStat(str(EXAMPLE))
    for each in both:
        each.cluster(method=method, threshold=0.45)
    for each, name in zip(both, ("ours", "theirs"), strict=True):
        each.output("tsv", filename=name)
    assert both[0]._data == both[1]._data and ref in both[0].header
    ours, theirs = (Path(f"{n}.tsv").read_text("utf-8") for n in ("ours", "theirs"))
    assert ours.partition("# Created")[0] == theirs.partition("# Created")[0]


def test_lingpys_defaults_stay():
    ours, theirs = LexStat(EXAMPLE), lingpy.LexStat(str(EXAMPLE))
    ours.cluster()
    theirs.cluster()
    assert ours._data == theirs._data
    assert ours.get_distances() == theirs.get_distances()
    assert ours.align_pairs(1, 8, method="sca") == theirs.align_pairs(1, 8, method="sca")
    assert ours.get_scorer(defaults=True) == theirs.get_scorer(defaults=True)
    assert (
        ours.cluster(method="lexstat", defaults=True).keys() == theirs.cluster(defaults=True).keys()
    )


FORMS = st.lists(
    st.sampled_from(["t", "ts", "a", "ai", "ŋ", "s", "⁵⁵", "+", "x/k"]), max_size=5
).map(lambda tail: " ".join(["k", *tail]))
ROWS = st.lists(st.tuples(st.sampled_from("ABc"), st.sampled_from("xyZ"), FORMS), min_size=1)


@given(ROWS, st.sampled_from(["sca", "dolgo", "asjp"]))
def test_the_table_holds_what_lingpys_holds(rows, model):
    ours, theirs = LexStat(table(*rows), model=model), lingpy.LexStat(table(*rows), model=model)
    for name in (
        "_data",
        "header",
        "columns",
        "entries",
        "freqs",
        "chars",
        "rchars",
        "pairs",
        "vowels",
    ):
        assert getattr(ours, name) == getattr(theirs, name)
    for name in ("bscorer", "rscorer"):
        assert getattr(ours, name).matrix == getattr(theirs, name).matrix
        assert getattr(ours, name).chars2int == getattr(theirs, name).chars2int


@given(ROWS)
def test_ids_are_positive_and_stay_within_a_concept(rows):
    lex = clustered(table(*rows))
    concept_of = {lex[key, "lexstatid"]: lex[key, "concept"] for key in lex}
    assert all(type(id_) is int and id_ > 0 for id_ in concept_of)
    assert all(concept_of[lex[key, "lexstatid"]] == lex[key, "concept"] for key in lex)
    assert np.isfinite(lex.cscorer.matrix).all()


def test_every_kind_of_input_gives_the_same_sets_and_stays_as_it_was(lex):
    rows = example_table()
    before = copy.deepcopy(rows)
    for source in (rows, str(EXAMPLE), "example", lingpy.Wordlist(str(EXAMPLE)), LexStat(EXAMPLE)):
        assert sets(clustered(source)) == sets(lex)
    assert rows == before
    assert sets(clustered(example_table("segments"), segments="segments")) == sets(lex)
    assert isinstance(lex, lingpy.LexStat)


def test_forms_without_tokens_are_read_as_the_command_reads_them():
    lex = LexStat(
        table(("A", "x", "tsaːn"), ("B", "x", "t͡saːn"), header=("doculect", "concept", "ipa"))
    )
    assert lex[1, "tokens"] == ["t", "s", "aː", "n"]
    lex.cluster(method="ned", threshold=0)
    assert lex[1, "nedid"] == lex[2, "nedid"]
    lingpy.Wordlist(example_table("ipa", "Form")).output("tsv", filename="forms")
    assert sets(clustered("forms.tsv")) == partition(detect("forms.tsv").set_of)


def test_asjp_is_not_mistaken_for_ipa(request):
    before = dict(lingpy.settings.rcParams)
    request.addfinalizer(lambda: lingpy.settings.rcParams.update(before))
    lingpy.rc(schema="asjp")
    lex = LexStat(table(("A", "x", "S 3 N a"), ("B", "x", "S 3 N a"), ("C", "x", "7 a")))
    lex.cluster(method="ned", threshold=0.1)
    assert sets(lex, "nedid") == {frozenset("12"), frozenset("3")}


def test_from_cldf_keeps_concepts_of_one_name_apart(tmp_path):
    rows = example_rows()
    twins = [{**r, "ID": f"{r['ID']}-2", "Parameter_ID": "twin"} for r in rows[:6]]
    metadata = write_cldf(tmp_path / "cldf", rows + twins)
    concepts = metadata.with_name("parameters.csv")
    concepts.write_text(concepts.read_text().replace("twin,twin", "twin,hand"))
    lex = LexStat.from_cldf(metadata)
    lex.cluster(method="lexstat", threshold=0.55)
    assert type(lex) is LexStat and len(lex.get_list(row="hand", flat=True)) == 12
    ids = (row["ID"] for row in rows + twins)
    found = partition({id_: lex[key, "lexstatid"] for id_, key in zip(ids, lex, strict=True)})
    assert found == partition(detect(metadata, threshold=0.55).set_of)


@pytest.mark.parametrize("cluster", ["single", "complete", "ward", "mcl", "link_clustering"])
def test_lingpys_clusterings_run_on_our_distances(cluster):
    lex = LexStat(EXAMPLE)
    lex.cluster(method="lexstat", cluster_method=cluster, threshold=0.55)
    assert bcubes(lex, "cogid", "lexstatid", pprint=False)[2] > 0.75


def test_an_external_function_gets_the_matrix_and_then_the_threshold(lex):
    def upgma(matrix, threshold):
        return flat_cluster("upgma", threshold, matrix, revert=True)

    lex.cluster(method="lexstat", threshold=0.55, external_function=upgma, ref="own")
    assert sets(lex, "own") == sets(lex)


@pytest.mark.parametrize("mode", ["average", "nulld", "item"])
def test_a_threshold_can_be_guessed(mode):
    lex = LexStat(EXAMPLE)
    lex.cluster(method="lexstat", threshold=0, guess_threshold=True, gt_mode=mode)
    assert bcubes(lex, "cogid", "lexstatid", pprint=False)[2] > 0.75


@pytest.mark.parametrize(
    "keywords", [{"method": "fuzzy"}, {"method": "lexstat", "cluster_method": "x"}]
)
def test_unknown_methods_are_refused(keywords):
    with pytest.raises(ValueError, match="not available|no clustering"):
        LexStat(EXAMPLE).cluster(**keywords)


def test_a_column_is_replaced_only_with_consent(monkeypatch):
    lex = LexStat(EXAMPLE)
    experts = [lex[key, "cogid"] for key in lex]
    answer(monkeypatch, yes=False)
    lex.cluster(method="lexstat", threshold=1, ref="COGID")
    lex.output("tsv", filename="kept")
    assert [lex[key, "cogid"] for key in lex] == experts
    assert "inferred" not in Path("kept.tsv").read_text("utf-8")
    answer(monkeypatch, yes=True)
    lex.cluster(method="lexstat", threshold=1, ref="COGID")
    assert len(sets(lex, "cogid")) == lex.height
    monkeypatch.delattr("builtins.input")
    lex.cluster(method="lexstat", threshold=0.55, ref="cogid", override=True)
    assert len(sets(lex, "cogid")) > lex.height


@pytest.mark.parametrize("with_scorer", [False, True])
def test_alignments_follow(lex, with_scorer):
    alignments = lingpy.Alignments(lex, ref="lexstatid")
    alignments.align(**({"scoredict": lex.cscorer} if with_scorer else {}))
    assert [" ".join(alignments[key, "alignment"]) for key in (1, 2)] == ["h æ n d", "h a n t"]
    for key in alignments:
        assert [s for s in alignments[key, "alignment"] if s != "-"] == list(lex[key, "tokens"])


def test_trees_and_nexus_follow(lex):
    lex.calculate("tree", ref="lexstatid")
    clades = [set(node.getTipNames()) for node in lex.tree.iterNontips()]
    assert {"Spanish", "Italian"} in clades or set(lex.cols) - {"Spanish", "Italian"} in clades
    nexus = write_nexus(lex, mode="mrbayes", ref="lexstatid", filename="sets.nex")
    assert f"NCHAR={len(sets(lex))}" in nexus


def test_cscorer_holds_what_was_learnt():
    stems = [f"{v} {c} {w}" for v in "aiu" for c in "lmns" for w in "aiu"]
    rows = [(name, stem, f"{c} {stem}") for stem in stems[::2] for name, c in ("Ap", "Bh", "Cp")]
    rows += [(name, stem, f"{c} {stem}") for stem in stems[1::2] for name, c in ("At", "Bp", "Ch")]
    scorer = clustered(table(*rows)).cscorer
    assert scorer["1.P.C", "2.H.C"] == scorer["2.H.C", "1.P.C"] > 0
    assert scorer["1.P.C", "2.H.C"] > max(scorer["1.P.C", "2.P.C"], scorer["1.P.C", "3.H.C"])
    assert scorer["1.P.C", "2.X.-"] < 0
    assert pickle.loads(pickle.dumps(scorer)).matrix == scorer.matrix


def test_a_scorer_cached_in_a_file(lex):
    first = LexStat(EXAMPLE)
    first.get_scorer()
    first.output("tsv", filename="cached", ignore=[])
    stored = lingpy.Wordlist("cached.tsv").scorer
    for name in ("bscorer", "rscorer", "cscorer"):
        scorer = getattr(lex, name)
        assert all(stored[name][p] == scorer[p] for p in combinations(scorer.chars2int, 2))
    again = LexStat("cached.tsv")
    assert again.cscorer.matrix == lex.cscorer.matrix
    again.cluster(method="lexstat", threshold=0.55)
    assert sets(again) == sets(lex)


def test_a_scorer_copied_from_another_object(lex):
    other = LexStat(EXAMPLE)
    other.scorer, other.cscorer, other.bscorer = lex.scorer, lex.cscorer, lex.bscorer
    other.cluster(method="lexstat", threshold=0.55)
    assert sets(other) == sets(lex)


def test_a_scorer_that_lingpy_learnt_does_not_pass_as_ours(lex, original):
    original.output("tsv", filename="theirs", ignore=[])
    before = original.cscorer, dict(original.params)
    for source in ("theirs.tsv", original):
        loaded = LexStat(source)
        loaded.cluster(method="lexstat", threshold=0.55, ref="ours")
        assert loaded.cscorer.matrix == lex.cscorer.matrix != original.cscorer.matrix
        assert sets(loaded, "ours") == sets(lex)
    assert (original.scorer["cscorer"], original.params) == before


def test_a_second_get_scorer_warns_through_lingpys_log(lex, monkeypatch):
    warnings = []
    monkeypatch.setattr("lingpy.compare.lexstat.log.warning", warnings.append)
    lex.get_scorer()
    assert len(warnings) == 1
    del lex.cscorer
    assert not hasattr(lex, "cscorer")
    lex.get_scorer(method="markov")
    lex.get_scorer(force=True)
    assert len(warnings) == 1 and lex.cscorer["1.H.C", "2.H.C"] > 0


def test_pairs_and_matrices_have_the_distances_that_were_clustered(lex, capsys):
    forms, expected = detect(EXAMPLE).distances("hand")
    keys = lex.get_list(row="hand", flat=True)
    order = [forms.index(str(key)) for key in keys]
    (matrix,) = lex._get_matrices(concept="hand", method="lexstat")
    assert np.array_equal(matrix, expected[np.ix_(order, order)])
    assert lex.align_pairs(1, 5, pprint=False, return_distance=True) == expected[0, 4]
    assert lex.align_pairs(1, 2) == (list("hænd"), list("hant"), expected[0, 1])
    assert capsys.readouterr().out.startswith("h\tæ\tn\td\nh\ta\tn\tt\n")
    assert lex.align_pairs(1, 2, return_raw=True)[:2] == (lex[1, "numbers"], lex[2, "numbers"])
    assert lex.align_pairs(1, 2, distance=False, pprint=False)[2] > 1
    assert lex.align_pairs(1, 8, pprint=False)[2] > 0.7  # hand and foot
    assert lex.align_pairs("English", "German") is None
    assert capsys.readouterr().out.count("Distance: ") == lex.height


def test_a_pair_is_aligned_with_gaps():
    lex = LexStat(table(("A", "x", "s t a n"), ("B", "x", "t a n a")))
    assert lex.align_pairs(1, 2, pprint=False)[:2] == (list("stan-"), list("-tana"))


def test_language_distances_are_the_means_of_word_distances(lex):
    matrix, everything = lex.get_distances(method="lexstat"), []
    for (i, a), (j, b) in combinations(enumerate(lex.cols), 2):
        pairs = [lex.align_pairs(*pair, pprint=False)[2] for pair in lex.pairs[a, b]]
        assert matrix[i][j] == matrix[j][i] == pytest.approx(np.mean(pairs))
        everything += pairs
    assert lex.get_distances(method="lexstat", aggregate=False) == sorted(everything)
    assert np.mean(lex.get_random_distances()) > np.mean(everything)
    with pytest.raises(InputError, match="A and B share no concept"):
        LexStat(table(("A", "x", "t a"), ("B", "y", "t a"))).get_distances("lexstat")


def test_subsets_frequencies_and_the_scorer_file_are_lingpys(lex, original):
    for each, name in ((lex, "ours"), (original, "theirs")):
        each.get_subset(["hand"])
        each.output("scorer", filename=name)
    assert lex.subsets == original.subsets
    assert lex.get_frequencies() == original.get_frequencies()
    assert Path("ours.scorer").read_text() == Path("theirs.scorer").read_text()


def test_a_form_that_only_lingpy_reads_is_alone_and_reported(caplog):
    rows = example_table()
    rows[2][2] = ["h", "a", "n", "t", "Ж"]
    with caplog.at_level(logging.WARNING):
        lex = clustered(rows)
    assert frozenset("2") in sets(lex) and lex[1, "lexstatid"] == lex[3, "lexstatid"]
    assert "1 with segments that are not IPA" in caplog.text and "ID 2" in caplog.text
    assert lex.align_pairs(1, 2, pprint=False)[2] == 1


def test_bad_tables_raise_what_lingpy_raises():
    for tokens in ("", "Ж"):
        with pytest.raises(ValueError, match="Row 2"):
            LexStat(table(("A", "x", "t a"), ("B", "x", tokens)))
    with pytest.raises(ValueError, match="no rows"):
        LexStat({0: ["concept", "language", "ipa"]})
    with pytest.raises(AssertionError):
        LexStat({0: ["doculect", "concept"], 1: ["A", "x"]})
    with pytest.raises(OSError, match="does not exist"):
        LexStat(Path("missing.tsv"))


@pytest.mark.parametrize("asks", [False, True])
def test_check_logs_and_drops_faulty_rows(monkeypatch, asks):
    answer(monkeypatch, yes=asks)
    rows = example_table()
    rows[1][2], rows[2][2] = [""], ["Ж", "a"]
    lex = clustered(rows, check=True, apply_checks=not asks, errors="faults.log")
    assert type(lex) is LexStat and lex.errors == [1, 2] and len(lex) == len(rows) - 3
    assert lex.filename.endswith("_cleaned.tsv") and Path(lex.filename).exists()
    assert len(Path("faults.log").read_text("utf-8").splitlines()) == 3


def test_nothing_slow_is_built_unasked(lex):
    lex.output("tsv", filename="result")
    lingpy.Alignments(lex, ref="lexstatid")
    assert "pairs" not in vars(lex)
    assert not any("matrix" in vars(scorer) for scorer in lex.scorer.values())


def test_importing_changes_nothing_in_lingpy():
    script = """
import lingpy, lingpy.compare.partial as partial, lingpy.compare.lexstat as lexstat
parts = lingpy, lexstat, partial, lingpy.Wordlist, lingpy.LexStat, partial.Partial
state = lambda: [dict(vars(part)) for part in parts] + [dict(lingpy.settings.rcParams)]
before = state()
from cldf_iwsa import IWDSC, LexStat, Partial
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_pair_is_aligned_alike_alone_and_among_all_of_its_languages():
    lex = LexStat("example")
    pairs = lex.pairs["English", "German"]
    in_a_row = [lex.align_pairs(*pair, pprint=False) for pair in pairs]
    assert in_a_row == [lex.align_pairs(*pair, pprint=True) for pair in pairs]
