"""Several datasets in one run."""

from pathlib import Path

import pytest

from cldf_iwsa import detect
from cldf_iwsa.formats.joining import open_sources

from .datasets import example_rows, partition, write_cldf
from .saved import edit_metadata, save, valid
from .test_spreadsheets import BY_CONCEPT, BY_LANGUAGE, LONG, as_text, as_xlsx

ROWS = example_rows()


def half(folder, languages):
    return write_cldf(folder, [row for row in ROWS if row["Language_ID"] in languages])


@pytest.fixture
def halves(iwsa):
    half("north", ("English", "German", "Swedish", "Italian"))
    about = {"dc:bibliographicCitation": "A southern wordlist", "dc:license": "CC-BY-4.0"}
    edit_metadata(half("south", ("Dutch", "Spanish")), lambda metadata: metadata.update(about))
    save("south/LICENSE", "terms")


def test_two_halves_give_the_sets_of_the_whole_and_each_is_credited(halves, iwsa):
    run = iwsa("cognates", "north", "south", "--output", "both")
    assert "Matched 30 of 30 concepts of south: 0 by Concepticon ID and 30 by name." in run.out
    dataset = valid(Path("both/Wordlist-metadata.json"))
    found = {r["Form_ID"].partition("-")[2]: r["Cognateset_ID"] for r in dataset["CognateTable"]}
    assert partition(found) == partition(detect(write_cldf("whole")).set_of)
    _, south = dataset["ContributionTable"]
    assert (south["Citation"], south["License"]) == ("A southern wordlist", "CC-BY-4.0")
    assert iwsa("align", "both", "--output", "aligned").status == 0
    assert Path("aligned/south/LICENSE").read_text() == "terms"
    assert iwsa("cognates", "north", "south", "--output", "both", "--force").status == 0
    assert "holds the input" in iwsa("cognates", "north", "south", "--output", "south").err


def test_extend_may_join_sets_of_two_sources_but_never_those_of_one(halves, iwsa):
    result = detect(["north", "south"], extend=True)
    assert result.set_of["south-Dutch-hand"] == result.set_of["north-German-hand"]
    for name in ("north", "south"):
        own = {id_.partition("-")[2]: s for id_, s in result.set_of.items() if id_.startswith(name)}
        assert partition(own) == partition({r["ID"]: r["set"] for r in ROWS if r["ID"] in own})
    valid(result.write("both"))
    assert iwsa("report", "both").status == 0
    assert partition(detect("both", extend=True).set_of) == partition(result.set_of)
    assert iwsa("cognates", "north", "south", "--extend", "--output", "both", "--force").status == 0


def test_concepticon_comes_before_names_and_languages_stay_apart(iwsa):
    header = "ID,Language,Concept,Concepticon_ID,Segments\n"
    save("a.csv", header + "1,X,the hand,1277,m a\n2,X,bark,1204,k o\n3,X,Water,,w a\n")
    save("b.csv", header + "1,X,mano,1277,m a\n2,X,bark,1206,k o\n3,X,water,948,w a\n")
    source = open_sources(["a.csv", "b.csv"])
    assert source.wordlist.concept.tolist() == [0, 1, 2, 0, 3, 2]
    assert source.wordlist.languages.names == ["X (a)", "X (b)"]
    assert "1 by Concepticon ID and 1 by name. Not matched: bark." in source.notes[1]


def test_datasets_that_cannot_be_joined_are_refused(iwsa):
    save("other.csv", "Language,Concept,Segments\nX,zebra,m a\n")
    assert "shares no concept" in iwsa("cognates", "example", "other.csv").err
    assert "each only once" in iwsa("cognates", "other.csv", "./other.csv").err


def test_a_layout_is_for_the_tables_that_are_unclear(iwsa):
    save("mine.csv", ",pa,ti\nhand,ʃa,mə\nfish,ŋu,ɛk\n")
    tables = as_text("long.csv", LONG), as_text("wide.csv", BY_LANGUAGE), "mine.csv"
    run = iwsa("cognates", *tables, "--layout", "languages-in-columns")
    assert "wide: Read without --layout" in run.out
    assert len(open_sources(tables, layout="languages-in-columns").wordlist.languages) == 14


def test_a_sheet_is_for_the_workbooks_that_have_it(iwsa):
    books = as_xlsx("a.xlsx", Old=LONG[:9], New=LONG), as_xlsx("b.xlsx", Words=BY_CONCEPT)
    assert len(open_sources(books, sheet="New").wordlist) == 360
    assert "'Old', 'New'" in iwsa("cognates", *books, "--sheet", "Nwe").err


@pytest.mark.parametrize(("option", "word"), [("--profile=p.tsv", "shama"), ("--asjp", "Sama")])
def test_a_spelling_is_for_the_datasets_that_are_not_in_ipa(option, word, iwsa, caplog):
    save("p.tsv", "Grapheme\tIPA\nsh\tʃ\na\ta\nm\tm\n")
    save("mine.csv", f"Gloss,Mine\nhand,{word}\n")
    save("study.csv", "Gloss,A,B\nhand,ʃəmə,cyma\nfish,tɛk,tik\n")
    run = iwsa("cognates", "study.csv", "mine.csv", option, "--output", "both")
    assert "study: Read without --" in run.out
    assert "lacks" not in run.err + caplog.text
    forms = valid(Path("both/Wordlist-metadata.json"))["FormTable"]
    assert ["".join(row["Segments"]) for row in forms] == ["ʃəmə", "cyma", "tɛk", "tik", "ʃama"]


def test_datasets_are_called_by_their_names_in_any_script(iwsa):
    run = iwsa("cognates", as_text("Бурят.csv", LONG), as_text("Монгол.csv", LONG))
    assert "Joined 2 datasets: Бурят, Монгол." in run.out
    languages = valid(Path("Бурят-Монгол-cognates/Wordlist-metadata.json"))["LanguageTable"]
    assert next(iter(languages))["Name"] == "English (Бурят)"
