"""What people type for words and for sets, and what the summary says of it."""

import csv
import logging
from pathlib import Path

import pytest

from cldf_iwsa import LexStat, detect
from cldf_iwsa.formats.source import open_source

from .datasets import checksums, partition
from .saved import save


def sheet(*rows, columns=()):
    with Path("w.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["Language", "Gloss", "IPA", *columns], *rows])
    return "w.csv"


def words(*cells):
    rows = (["A", f"c{n}", cell] for n, cell in enumerate(cells))
    return sheet(*rows, ["A", "x", "ʃə"], ["B", "x", "ʃə"])


def read(path, **options):
    """The segments of each form that is judged, apart from the two that `words` adds."""
    wordlist = open_source(path, **options).wordlist
    return ["".join(wordlist.segments_of(form)) for form in wordlist.usable][:-2]


def judged(*concepts, column="COGID"):
    """Each concept is a list of cells of sets, one for each language."""
    cells = [(c, n, cell) for c, each in enumerate(concepts) for n, cell in enumerate(each)]
    return sheet(*([f"L{n}", f"c{c}", "ʃa-tə-mu", cell] for c, n, cell in cells), columns=[column])


def sets(path):
    return open_source(path).judgements().cognateset


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        *((cell, "ʃama") for cell in ("shama [ʃama]", "shama /ʃama/", "/ʃama/ [ʃaɣa]")),
        *((cell, "ʃama") for cell in ("ʃama [ʃaɣa]", "ʃama, -ni", "ʃama; cf. mo, mi", "ʃama, s/d")),
        *((cell, "ma mo") for cell in ("ma or mo", "ma|mo", "ma | mo", "ma ∼ mo")),
        ("ma [from ʃama]", "ma"),
        ("ma (old, cf. mi), mo", "ma mo"),
        ("-ni, -na", "ni na"),
        ("ma or", "ma+or"),
        ("s/d", ""),
        *((word, word) for word in ("or", "same", "none", "see", "do", "id")),
    ],
)
def test_the_forms_of_a_cell(cell, forms):
    assert read(words(cell)) == forms.split()


def test_guesses_are_counted(iwsa):
    summary = iwsa("cognates", words("shama [ʃama]", "ma or mo", "ma, mo")).out
    assert "by their IPA: 2 ('shama [ʃama]', 'ma or mo')" in summary


@pytest.mark.parametrize("cell", ["ditto", "Idem", "id.", "=arvo", "see hand", "ŋaka - old word"])
def test_a_reference_or_a_note_without_brackets_is_left_out(cell):
    assert "a reference or a note" in detect(words(cell)).unjudged["1"]


@pytest.mark.parametrize(
    ("cell", "named"),
    [
        *((f"ʃã{sign}ə", f"{sign!r} for 'ʔ'") for sign in "?'’7"),
        ("n|a", "'|' for 'ǀ'"),
    ],
)
def test_a_sign_in_place_of_a_letter_is_named(cell, named):
    reason = detect(words(cell, "mə", "tə")).unjudged["1"]
    assert named in reason
    assert "iwsa.profile" in reason


def test_a_sign_that_may_be_a_doubt_or_stress_is_counted(iwsa):
    path = words("?aŋa", "'aka", "ŋa?")
    assert read(path) == ["aŋa", "aka", "ŋa"]
    assert "or a sound: 3 ('?' for 'ʔ', \"'\" for 'ʔ'; draft" in iwsa("cognates", path).out


def test_tone_numbers_stay():
    assert read(words("ŋak7ta1", "mə55ta3")) == ["ŋak7ta1", "mə55ta3"]


def test_a_draft_marks_its_guess_at_an_apostrophe(iwsa):
    iwsa("profile", words("a'a"), "--output", "p.tsv")
    row = next(line for line in Path("p.tsv").read_text("utf-8").splitlines() if "U+0027" in line)
    assert row.endswith("a guess")
    assert read("w.csv", profile="p.tsv") == ["aʔa"]


def test_a_profile_s_apostrophes_are_not_quotes(iwsa):
    save("p.tsv", "Grapheme\tIPA\n'\tʔ\n‘\tʔ\n’\tʔ\n" + "".join(f"{c}\t{c}\n" for c in "amtʃə"))
    path = words("'ama 'ata'", "‘ama’", "ama 'arm'", "ata 'mat'")
    assert read(path, profile="p.tsv") == ["ʔama+ʔataʔ", "ʔamaʔ", "ama", "ata"]
    assert "read as its letters: 2" in iwsa("cognates", path, "--profile", "p.tsv").out


@pytest.mark.parametrize("forms", [("kw~at", "th~ain"), ("wat3r", "8is")])
def test_asjp_without_capitals(forms, iwsa):
    path = sheet(*(["A", f"c{n}", form] for n, form in enumerate([*forms, "hand"])))
    assert "use --asjp" in iwsa("cognates", path).err
    assert len(open_source(path).wordlist) == len(open_source(path, asjp=True).wordlist) == 3


def test_a_tilde_between_plain_words_parts_them():
    assert read(words("hand~hant", "ma~mo")) == ["hand", "hant", "ma", "mo"]


def by_methods(*methods):
    rows = [[f"L{n}", "x", "ʃə", "1", method] for n, method in enumerate(methods)]
    return sheet(*rows, columns=["COGID", "Cognate_Detection_Method"])


def test_the_methods_of_a_flat_table_are_kept_apart():
    others = ["lexstat", "non-expert", "LexStat, manually checked"]
    source = open_source(by_methods("expert", "", "Expert judgement", "manual (JML)", *others))
    assert source.judgements().form.tolist() == [0, 1, 2, 3]
    assert source.judgements("lexstat").form.tolist() == [4]
    assert "'Expert judgement', 'manual (JML)' for the experts'" in " ".join(source.notes)
    assert "expert (4 rows)" in " ".join(source.notes)


def test_a_second_expert_s_coding_stays_apart():
    metadata = detect(by_methods("manual (A)", "manual (A)")).write("out")
    with Path("out/cognates.csv").open("a", encoding="utf-8") as file:
        file.write("3,1,2,,,false,manual (B)\n4,2,3,,,false,manual (B)\n")
    assert open_source(metadata).judgements("expert").cognateset == ["1", "1"]


@pytest.mark.parametrize("names", ["12", "ab"])
def test_sets_that_restart_in_only_some_concepts(names):
    others = [[f"{n}1", f"{n}2"] for n in range(1, 6)]
    found = sets(judged(names, names, names[0] * 2, *others, ["11"]))
    assert len(set(found[:6])) == 5
    assert found[6:] == [*sum(others, []), "11"]


def test_sets_that_may_span_concepts_stay_and_are_named(iwsa):
    path = judged("12", "12", "34", "56", "78")
    assert sets(path) == [*"1212345678"]
    assert "Sets that span concepts: 2 ('1', '2')" in iwsa("cognates", path, "--extend").out


@pytest.mark.parametrize(
    ("cell", "names", "is_doubtful", "is_loan"),
    [
        *((cell, "1", False, True) for cell in ("1 (loan)", "1 loan", "1L", "–1")),
        *((cell, "1", True, False) for cell in ("1*", "1 (irregular)")),
        ("1 or 2", "1 2", True, False),
        ("01", "1", False, False),
        *((cell, cell, False, False) for cell in ("1a", "1B", "1.2")),
        *((cell, "", False, False) for cell in ("not 1", "1 (not 2)", "1 (not cognate)", "loan")),
    ],
)
def test_an_annotated_set(cell, names, is_doubtful, is_loan):
    result = detect(judged([cell, *"111222"]))
    found = result.source.judgements("expert")
    assert found.cognateset == [*names.split(), *"111222"]
    assert (found.doubt[0], result.is_loan[0]) == (is_doubtful, is_loan)


def test_words_in_place_of_sets_are_counted(iwsa):
    path = judged(*([f"c{n}-1", f"c{n}-2", "loan", "eigen"] for n in range(3)))
    assert len(set(sets(path))) == len(sets(path)) == 6
    summary = iwsa("cognates", path, "--extend").out
    assert "no clear set: 3 ('loan')" in summary
    assert "no clear set: 3 ('eigen')" in summary


def test_a_note_on_a_morpheme_is_not_a_morpheme():
    found = open_source(judged(["6 (?) 5", "? 5", "6 5 7"], column="COGIDS")).judgements()
    assert found.slice[:3] == [(0, 1), (3, 4), (3, 4)]
    assert found.doubt[:2].tolist() == [True, False]


@pytest.mark.parametrize("cell", ["?, ɡulo", "n/a / ɡulo"])
def test_a_placeholder_keeps_its_share_of_the_sets(cell):
    assert sets(sheet(["A", "x", cell, "1, 2"], columns=["COGID"])) == ["2"]


def test_the_lingpy_class_gets_numbers_for_sets(caplog):
    with caplog.at_level(logging.WARNING):
        lex = LexStat(judged("aab", "abb", "aaa"))
        assert len(partition({key: lex[key, "cogid"] for key in lex})) == 5
        lex = LexStat(judged(["1", "1 (loan)", "?", "1a", "2?"]))
        assert [lex[key, "cogid"] for key in lex] == [1, -1, 0, 3, 2]
    assert "lambda" not in caplog.text


@pytest.mark.parametrize("command", [["profile"], ["export", "--format", "edictor"], ["report"]])
@pytest.mark.parametrize("file", ["iwsa-cognates.csv", "Wordlist-metadata.json"])
def test_force_replaces_no_part_of_another_dataset(command, file, iwsa):
    iwsa("cognates", judged("112"), "--extend", "--output", "kept")
    before = checksums("kept")
    run = iwsa(*command, "w.csv", "--output", f"kept/{file}", "--force")
    assert "not even --force" in run.err
    assert checksums("kept") == before


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("1) ʃama 2) kopi", ["ʃama", "kopi"]),
        ("a) ʃama b) siŋa", ["ʃama", "siŋa"]),
        ("ʃama (class 1) ", ["ʃama"]),
        ("ʃama, loan", ["ʃama"]),
        ("ki-/vi-ʃabu", ["vi+ʃabu"]),
        ("ʃa-, mo-", ["ʃa", "mo"]),
        ("not asked", []),
    ],
)
def test_numbering_prefixes_and_bare_notes_are_no_words(cell, forms):
    assert read(words(cell)) == forms


@pytest.mark.parametrize(("remarks", "taken"), [(0, "ʃa"), (1, "ʃa"), (4, "ʃə")])
def test_a_sparse_pronunciation_gives_way_to_the_words(remarks, taken):
    rows = (f"L{n},hand,ʃa,{'ʃə' * (n < remarks)}\n" for n in range(4))
    path = save("w.csv", "Language,Gloss,Word,Pronunciation\n" + "".join(rows))
    assert read(path) == [taken] * 2


@pytest.mark.parametrize(
    ("header", "cells", "languages"),
    [
        ("Informant 1,Informant 2", "{0}ʃa,{0}ʃə", ["Informant 1", "Informant 2"]),
        ("Village A,Village B,Village C", "{0}ʃa,{0}ʃə,{0}sa", [f"Village {n}" for n in "ABC"]),
        ("Spanish,French,A,B,Etymology", "{0}o,{0}e,{0}ʃa,{0}ʃə,{0}u", ["A", "B"]),
    ],
)
def test_which_columns_are_languages(header, cells, languages):
    rows = (f"{name},{cells.format(name[:2])}\n" for name in ("hand", "water", "moon", "dog"))
    path = save("w.csv", f"English,{header}\n" + "".join(rows))
    assert list(open_source(path).wordlist.languages.names) == languages
