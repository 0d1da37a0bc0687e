"""Patterns, irregular words and predictions, on an invented family whose sound laws are known."""

import csv
import random
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import lingpy
import numpy as np
import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cldf_iwsa
from cldf_iwsa import InputError

from .datasets import checksums

LAWS = {
    "Proto": {},
    "North": {"p": "f", "a": "o"},
    "South": {"t": "s", "l": "r"},
    "East": {"m": "b", "u": "y"},
    "West": {"n": "ŋ", "s": "h"},
}
HEADER = ("ID", "DOCULECT", "CONCEPT", "TOKENS", "COGID")


def reflex(word, language):
    """East also turns k into tʃ before i, and West loses a last vowel."""
    sounds = [LAWS[language].get(sound, sound) for sound in word]
    if language == "East":
        pairs = zip(sounds, [*sounds[1:], ""], strict=True)
        sounds = ["tʃ" if pair == ("k", "i") else pair[0] for pair in pairs]
    return sounds[:-1] if language == "West" else sounds


def roots(count=70):
    draw = random.Random(1).choice
    every = ((draw("ptkmnsl"), draw("aiu"), draw("ptkmnsl"), draw("aiu")) for _ in range(300))
    chosen = map(tuple, ("maki", "tuki", "paki", "siki", "luki", "tapu"))
    return list(dict.fromkeys([*chosen, *every]))[:count]


def family(count=70):
    """Rows by their IDs, such as `North7`."""
    return {
        f"{language}{n}": [language, f"c{n}", " ".join(reflex(root, language)), n]
        for n, root in enumerate(roots(count), 1)
        for language in LAWS
    }


def write(rows, path="in.tsv", header=HEADER):
    lines = [header, *([id_, *row] for id_, row in rows.items())]
    Path(path).write_text("".join("\t".join(map(str, line)) + "\n" for line in lines), "utf-8")
    return path


def read(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def cognates(root, without):
    return {language: reflex(root, language) for language in LAWS if language != without}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return cldf_iwsa.patterns(write(family(), tmp_path_factory.mktemp("family") / "in.tsv"))


def test_each_law_is_a_pattern_and_a_conditioned_one_has_its_context(found):
    by_sounds = {" ".join(each.sounds.values()): each for each in found}
    assert by_sounds["p f p p p"].sets == sum("p" in root for root in roots())
    assert by_sounds["k k k tʃ k"].context == "_i"
    assert by_sounds["a o a a ∅"].context.endswith("_#")
    assert len(found) == 7 + 1 + 2 * 3
    assert [each.sets for each in found] == sorted((each.sets for each in found), reverse=True)
    assert found.irregular == []


def test_a_typing_error_is_the_worst_word_and_its_pattern_says_why(iwsa):
    rows, n = family(), next(n for n, root in enumerate(roots(), 1) if root[0] == "p")
    rows[f"North{n}"][2] = "n" + rows[f"North{n}"][2][1:]
    run = iwsa("patterns", write(rows), "--output", "out")
    assert pycldf.Dataset.from_metadata("out/Generic-metadata.json").validate()
    worst = read("out/irregular.csv")[0]
    names = ("Form_ID", "Cognateset_ID", "Column", "Expected", "Found")
    assert [worst[name] for name in names] == [f"North{n}", str(n), "1", "f", "n"]
    pattern = read("out/patterns.csv")[int(worst["Pattern_ID"]) - 1]
    assert [pattern[language] for language in LAWS] == ["p", "f", "p", "p", "p"]
    assert f"n where pattern {pattern['ID']} has f" in run.out
    assert "earlier result" in iwsa("patterns", "in.tsv", "--output", "out").err
    before = checksums("out")
    assert iwsa("patterns", "in.tsv", "--output", "out", "--force", "--threads", 2).status == 0
    assert checksums("out") == before


def test_a_wrong_vowel_and_a_wrong_synonym_are_irregular_too():
    rows, n = family(), next(n for n, root in enumerate(roots(), 1) if root[:2] == ("t", "a"))
    rows["extra"] = ["North", f"c{n}", "m" + rows[f"North{n}"][2][1:], n]
    rows[f"South{n}"][2] = "s u" + rows[f"South{n}"][2][3:]
    found = cldf_iwsa.patterns(write(rows))
    listed = {(each.form, each.expected, each.found) for each in found.irregular}
    assert listed == {("extra", "t", "m"), (f"South{n}", "a", "u")}
    assert not any(each.sounds["North"] == "m" != each.sounds["Proto"] for each in found)


@pytest.mark.parametrize("language", LAWS)
def test_new_words_follow_the_laws(found, language):
    wrong = []
    for root in roots(90)[70:]:
        best, *others = found.predict(cognates(root, language), language)
        wrong += [root] * (best.segments != reflex(root, language))
        chances = [best.probability, *(each.probability for each in others)]
        assert chances == sorted(chances, reverse=True) and sum(chances) <= 1.001
    # So few words cannot always show which of its neighbours changes a k.
    assert wrong in ([], [tuple("muka")]) if language == "East" else not wrong


def test_doubt_is_shared_where_sounds_have_merged(found):
    first, second, *_ = found.predict({"South": "s a m i"}, "Proto")
    assert {" ".join(each.segments) for each in (first, second)} == {"t a m i", "s a m i"}
    assert second.probability > 0.1


def test_words_may_be_written_in_any_way_and_have_unseen_sounds(found):
    ways = ("k i p a", "kipa", "*kipa", "* k i p a", "*k i pp/p - a", ["k", "i", "p", "a"])
    first, *others = (found.predict({"Proto": way}, "East") for way in ways)
    assert first[0].segments == ["tʃ", "i", "p", "a"] and all(each == first for each in others)
    unseen = found.predict({"Proto": "ʕ a p i", "South": "ʕ a p i"}, "North")
    assert unseen[0].segments == ["ʕ", "o", "f", "i"]


@given(
    st.lists(st.lists(st.sampled_from([*"ptaiǂ+?X", "⁵⁵", "a/e", "ai"]), max_size=30), max_size=3)
)
def test_any_words_get_probabilities_or_a_message(found, words):
    try:
        predictions = found.predict(dict(zip(LAWS, words, strict=False)), "West")
    except InputError:
        assert not words or any(set(word) <= {"+"} for word in words)
    else:
        assert all(each.segments and each.probability > 0 for each in predictions)
        assert 0 < sum(each.probability for each in predictions) <= 1.001


@pytest.mark.parametrize(
    ("words", "language", "message"),
    [
        ({"Nort": "p a"}, "West", "Did you mean 'North'"),
        ({"North": "p a"}, "west", "Did you mean 'West'"),
        ({"West": "p a"}, "West", "cannot be given"),
        ({"North": "p a " * 60}, "West", "from 1 to 100"),
        ({"North": None}, "West", "neither a text nor a list"),
        (["p a"], "West", "at least one cognate"),
    ],
)
def test_a_bad_question_gets_a_message(found, words, language, message):
    with pytest.raises(InputError, match=message):
        found.predict(words, language)


def test_the_command_proposes_proto_forms_and_finds_a_shifted_meaning(iwsa):
    rows = family()
    for id_, row in list(rows.items()):
        if row[0] == "Proto":
            row[2] = "*" + row[2]
        if row[0] == "Proto" and row[3] > 60:
            del rows[id_]
    rows["North5"][1], rows["North5"][3] = "=elsewhere", 500
    run = iwsa("predict", write(rows), "--languages", "Proto", "North", "--output", "p.csv")
    assert run.status == 0
    best = {(r["Language_ID"], r["Cognateset_ID"]): r for r in read("p.csv") if r["Rank"] == "1"}
    assert set(best) == {("North", "5"), *(("Proto", str(n)) for n in (*range(61, 71), 500))}
    for n in range(61, 71):
        assert best["Proto", str(n)]["Prediction"] == " ".join(roots()[n - 1])
    assert best["North", "5"]["Matching_Form_IDs"] == "North5"
    assert "‘=elsewhere’" in best["North", "5"]["Matching_Words"]
    assert best["Proto", "500"]["Concept"] == "'=elsewhere"
    assert iwsa("predict", "in.tsv", "--languages", "North", "--output", "in.tsv", "--force").status


def test_too_little_data_gets_a_message(iwsa):
    rows = {id_: row for id_, row in family().items() if row[0] != "West" or row[3] < 4}
    run = iwsa("predict", write(rows), "--languages", "North", "West", "--output", "p.csv")
    assert "West has too few words to learn from: it shares 3 sets" in run.err
    assert not Path("p.csv").exists()
    assert "none is called irregular: West" in iwsa("patterns", "in.tsv").out
    assert "two languages among" in iwsa("patterns", "in.tsv", "--languages", "West").err
    write({id_: row[:3] for id_, row in rows.items()}, header=HEADER[:4])
    assert "has no cognate sets" in iwsa("patterns", "in.tsv").err


def test_order_and_names_change_nothing():
    draw, rows = random.Random(2), family()
    for id_ in draw.sample(sorted(rows), 120):
        language, concept, word, set_ = rows.pop(id_)
        for copy in range(draw.randrange(3)):
            rows[f"{id_}-{copy}"] = [language, concept, draw.choice("ptkm") + word[1:], set_]
    other = {language: f"L{9 - n}" for n, language in enumerate(LAWS)}
    shuffled = draw.sample(sorted(rows.items()), len(rows))
    renamed = {id_: [other[a], f"x{b}", c, 1000 - d] for id_, (a, b, c, d) in shuffled}

    def results(rows, name, threads):
        found = cldf_iwsa.patterns(write(rows), threads=threads)
        return (
            [([p.sounds.get(name(each)) for each in LAWS], p.context, p.sets) for p in found],
            [(rows[each.form][2], *each[3:8]) for each in found.irregular],
            sorted(each.predictions for each in found.missing(name("East"))),
            found.predict({name("North"): "f o k i", name("West"): "p a k"}, name("East")),
        )

    first = results(rows, str, 1)
    assert all(first) and first == results(renamed, other.get, 3)


def exported(source):
    path = cldf_iwsa.export(source, "edictor", "review.tsv", force=True).path
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t"))


def test_alignments_that_the_export_only_proposes_vouch_for_nothing_until_one_is_edited():
    cldf_iwsa.detect(write(family())).write("sets", alignments=False)
    rows = exported("sets")
    west = next(row for row in rows if row["ALIGNMENT"].endswith(" -"))
    assert not cldf_iwsa.merge("sets", "review.tsv").changes
    *cells, last, _ = west["ALIGNMENT"].split()
    west["ALIGNMENT"] = " ".join([*cells, "-", last])
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    Path("edited.tsv").write_text("\n".join(map("\t".join, lines)), "utf-8")
    merged = cldf_iwsa.merge("sets", "edited.tsv")
    assert merged.changes == {west["_SET"]: "realigned"}
    shown = [row["ALIGNMENT"] for row in rows if row["_SET"] == west["_SET"]]
    assert [each for each in merged.judgements.alignment if each] == shown


def test_loans_and_brackets_are_no_evidence(iwsa):
    rows = {
        "1": ["A", "one", "t a k o", 1, "t a ( k o )"],
        "2": ["B", "one", "d a m", 1, "d a ( m - )"],
        "3": ["C", "one", "z a", -1, "z a ( - - )"],
        "4": ["A", "two", "t i", 2, "t i"],
        "5": ["C", "two", "θ i", 2, "θ i"],
    }
    found = cldf_iwsa.patterns(write(rows, header=(*HEADER, "ALIGNMENT")))
    assert found[1].sounds == {"A": "t", "B": "d", "C": "θ"} and len(found) == 3
    assert found[1].sites == [("1", 1), ("2", 1)]
    assert found.of_cells[:6].tolist() == [1, found.of_cells[1], 0, 0, 0, 0]
    assert [row["PATTERNS"] for row in exported("in.tsv")[:3]] == [f"1 {found.of_cells[1]}"] * 3
    export = ("export", "in.tsv", "--format", "correspondences", "--force", "--output", "c.csv")
    assert "1 loan" in iwsa(*export).out
    assert {row["Sound_A"] + row["Sound_B"] for row in read("c.csv")} == {"td", "aa", "tθ", "ii"}
    iwsa(*export, "--languages", "A", "C")
    assert {row["Sound_A"] + row["Sound_B"] for row in read("c.csv")} == {"tθ", "ii"}
    assert "two or more" in iwsa(*export, "--languages", "A").err


def test_morphemes_with_tones_are_predicted_and_matched():
    tones = {language: ("⁵⁵", "³¹") if language == "North" else ("¹", "²") for language in LAWS}
    morphemes = [
        {each: " ".join([*reflex(root, each), tones[each][n % 2]]) for each in LAWS}
        for n, root in enumerate(roots())
    ]
    rows = {
        f"{each}{n}": [each, f"c{n}", f"{morphemes[n][each]} + {morphemes[n + 1][each]}", sets]
        for n in range(0, 70, 2)
        for each in LAWS
        for sets in [f"{n + 1} {99 if (each, n) == ('North', 0) else n + 2}"]
    }
    found = cldf_iwsa.patterns(write(rows, header=(*HEADER[:4], "COGIDS")))
    (missing,) = found.missing("North")
    assert " ".join(missing.predictions[0].segments) == morphemes[1]["North"]
    assert (missing.cognateset, missing.matches[0]) == ("2", ["North0"])
    for row in exported("in.tsv"):
        parts, aligned = (row[name].split(" + ") for name in ("PATTERNS", "ALIGNMENT"))
        assert [len(each.split()) for each in parts] == [len(each.split()) for each in aligned]


def test_lingrex_reads_the_column_as_our_patterns(found):
    copar = pytest.importorskip("lingrex.copar")
    wordlist = lingpy.Wordlist(
        str(cldf_iwsa.export(found.study, "edictor", "for-lingrex.tsv").path)
    )
    wordlist.add_entries("structure", "tokens", lambda tokens: ["c"] * len(tokens))
    wordlist.add_entries("patterns", "patterns", str.split, override=True)  # as for its own files
    peer = copar.CoPaR(wordlist, ref="cogid")
    peer.load_patterns()
    theirs = {int(n): dict(zip(peer.cols, each, strict=True)) for n, each in peer.id2ptn.items()}
    ours = {p.number: {k: v.replace("∅", "-") for k, v in p.sounds.items()} for p in found}
    assert theirs == ours


def test_awkward_names_stay_text_and_the_dataset_validates(iwsa):
    names = dict(zip(LAWS, ("=1+1", "ID", "Sets", "-x", "Ünï cöde"), strict=True))
    rows = {f"={id_}": [names[a], f"+{b}", c, d] for id_, (a, b, c, d) in family().items()}
    rows["=North1"][2] = "ʃ" + rows["=North1"][2][1:]
    assert iwsa("patterns", write(rows), "--output", "out").status == 0
    assert pycldf.Dataset.from_metadata("out/Generic-metadata.json").validate()
    assert len(read("out/patterns.csv")[0]) == 4 + len(LAWS) and read("out/irregular.csv")
    for path in Path("out").glob("*.csv"):
        cells = (cell for row in read(path) for pair in row.items() for cell in pair)
        assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


WORD = st.lists(st.sampled_from(["p", "t", "a", "i", "+"]), min_size=1, max_size=4)


@given(st.lists(st.tuples(st.sampled_from("ABCD"), WORD, st.integers(1, 5)), max_size=20))
def test_patterns_cover_all_sites_without_conflict_and_none_could_be_joined(words):
    words = [("A", ["p"], 1), ("B", ["p"], 1), *words]
    first = {(language, set_): word for language, word, set_ in reversed(words)}
    rows = [[a, f"c{n}", " ".join(word), n] for (a, n), word in first.items() if set(word) != {"+"}]
    found = cldf_iwsa.patterns(write(dict(enumerate(rows, 1))))
    study, columns = found.study, defaultdict(dict)
    for row, text in enumerate(study.aligned.alignment):
        language = study.wordlist.languages.ids[study.wordlist.language[study.aligned.form[row]]]
        for place, cell in enumerate(text.split(), 1):
            columns[study.aligned.cognateset[row], place][language] = "∅" if cell in "+-" else cell
    sites = {k: v for k, v in columns.items() if len(v) > 1 and set(v.values()) != {"∅"}}
    assert sorted(site for each in found for site in each.sites) == sorted(sites)
    for each in found:
        assert set(each.sounds.items()) == {x for site in each.sites for x in sites[site].items()}
    for a, b in combinations(found, 2):
        shared = [(a.sounds[each], b.sounds[each]) for each in a.sounds.keys() & b.sounds.keys()]
        assert any(x != y for x, y in shared) or all(x == "∅" for x, _ in shared)
    assert np.count_nonzero(found.of_cells) == sum(map(len, sites.values()))


def test_a_result_has_the_patterns_of_the_dataset_that_it_writes():
    result = cldf_iwsa.detect("example")
    direct, stored = cldf_iwsa.patterns(result), cldf_iwsa.patterns(result.write("sets"))
    direct.write("a"), stored.write("b")
    assert checksums("a") == checksums("b")


def test_a_ranker_trained_on_the_family_learns_it_the_same_each_time(monkeypatch):
    pytest.importorskip("torch")
    from cldf_iwsa.correspondences.api import Patterns
    from cldf_iwsa.correspondences.predictor import read_ranker
    from cldf_iwsa.training import ranker

    monkeypatch.setattr(ranker, "DRAWS", 8)
    sets = {n: [" ".join(reflex(root, each)) for each in LAWS] for n, root in enumerate(roots())}
    path = Path(write(sets, header=("COGID", *LAWS)))
    for name in "ab":
        ranker.save_ranker(ranker.train_ranker({path: ()}), [path], Path(name))
    assert Path("a").read_bytes() == Path("b").read_bytes()
    found, root = Patterns(ranker.open_study(path), ranker=read_ranker(Path("a"))), roots(71)[70]
    best = found.predict(cognates(root, "North"), "North")[0]
    assert best.segments == reflex(root, "North") and best.probability > 0.5


def test_stress_makes_no_other_sound(found):
    rows = family()
    for number, row in enumerate(rows.values()):
        row[2] = "ˈ" * (number % 3 == 0) + row[2]
    stressed = cldf_iwsa.patterns(write(rows))
    assert [each.sounds for each in stressed] == [each.sounds for each in found]
    assert stressed.predict({"North": "ˈfoto"}, "South") == found.predict(
        {"North": "foto"}, "South"
    )
