"""Wordlists in one table, as LingPy, EDICTOR and spreadsheets save them."""

import csv
import re
import unicodedata

import pytest

from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source

from .saved import HEADER, as_read, few_rows, save, sheet, valid, write_output

LINGPY = ["ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS"]
CLEAN, TSV = sheet(), sheet(header=LINGPY, delimiter="\t")


def each_line(text, change):
    return "".join(change(line) + "\n" for line in text.splitlines())


SAME_AS_CLEAN = {
    "semicolons": "sep=;\n" + sheet(delimiter=";"),
    "byte order mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "unicode text": (TSV.replace("\n", "\r\n") + "\t\t\t\t\r\n").encode("utf-16"),
    "all quoted": sheet(quoting=csv.QUOTE_ALL),
    "header case": sheet(header=["id", "Language id", "PARAMETER_ID", " form", "segments "]),
    "header order": each_line(CLEAN, lambda line: ",".join(line.split(",")[::-1])),
    "no ids": each_line(CLEAN, lambda line: line.partition(",")[2]),
    "no forms": each_line(TSV, lambda line: "\t".join(line.split("\t")[:3] + line.split("\t")[4:])),
    "no segments": each_line(TSV, lambda line: line.rpartition("\t")[0]),
    "segments as forms": sheet(header=[*HEADER[:3], "Note", "Form"]),
    "title and footer": "My words,,,,\n,,,,\n" + CLEAN + "\nChecked in May,,,,\n",
    "empty rows and columns": each_line(CLEAN, lambda line: f",{line},,\n,,"),
    "padding": each_line(CLEAN, lambda line: " " + line.replace(",", " ,\u00a0")),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "two files joined": CLEAN.replace("English-foot", ",".join(HEADER) + "\nEnglish-foot"),
    "comments": "# Words\n@author:me\n" + TSV + '#\n#31\tDutch\t"arm\tarm\ta r m\n',
    "tagged block": "<dst>\n1\t2\t3\t4\t5\t6\n</dst>\n" + TSV + '<msa id="1">\nx\ty\n</msa>\n',
    "one name decomposed": CLEAN.replace("German", "Tüütsch").replace(
        ",Tüütsch", unicodedata.normalize("NFD", ",Tüütsch"), 1
    ),
    "merged cells": re.sub(r"(?m)^((?!English|ID)\w+-\w+,\w+),\w+", r"\1,", CLEAN),
    "unspaced segments": CLEAN.replace(" ", ""),
    "letter case": CLEAN.replace("Dutch,hand", "dutch,Hand").replace("Dutch,foot", "Ｄutch,foot."),
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_read_like_the_clean_table_and_written_validly(kind, tmp_path):
    clean = as_read(save(tmp_path / "clean.csv", CLEAN))
    path = save(tmp_path / "words.txt", SAME_AS_CLEAN[kind])
    assert as_read(path) == clean
    output = write_output(path, tmp_path / "out")
    assert len(list(valid(output)["FormTable"])) == 30
    assert as_read(output) == clean


def test_the_user_learns_what_was_taken_for_what(tmp_path):
    text = CLEAN.replace("Dutch,hand", "Dutch,Hand") + "31 Dutch arm\n"
    assert open_source(save(tmp_path / "words.csv", text)).notes == [
        "Rows with only one cell, kept as comments: 32.",
        "Read the concept 'Hand' as 'hand'.",
    ]


def test_names_in_another_case_stay_apart_if_languages_have_both(tmp_path):
    text = CLEAN.replace(",hand,", ",turkey,").replace(",foot,", ",Turkey,")
    source = open_source(save(tmp_path / "words.csv", text))
    assert source.wordlist.concepts.names[:2] == ["turkey", "Turkey"]
    assert source.notes == ["Kept as different concepts: 'Turkey' and 'turkey'."]


def test_headers_cells_and_titles_survive(tmp_path):
    text = (
        "Notes of 2019\nLanguage\tGloss\tIPA\tForm\tПримечание\tmy note\tmy note\t\n"
        '富那\t=two\tʃa\tsha\tда\t"\t"\tx\n'
        "Xi'an\t=two\tʃe\tshe\t\t\t\t\n"
    )
    output = write_output(save(tmp_path / "words.tsv", text), tmp_path / "out")
    dataset = valid(output)
    with output.with_name("forms.csv").open(encoding="utf-8") as file:
        header, first, _ = csv.reader(file)
    assert header[4:6] == ["Примечание", "my note"]
    assert first[2:8] == ["ʃa", "sha", "да", '"', '"', "x"]
    titles = [c.common_props.get("dc:title") for c in dataset["FormTable"].tableSchema.columns]
    assert titles[:4] == ["Language", "Gloss", "IPA", "Form"]
    assert [row["Name"] for row in dataset["LanguageTable"]] == ["富那", "Xi'an"]
    assert dataset.properties["rdfs:comment"] == "Notes of 2019"


def test_a_sign_in_the_first_column_is_data_unless_it_is_an_id(tmp_path):
    path = save(tmp_path / "words.tsv", "CONCEPT\tDOCULECT\tTOKENS\n#1\tA\ta\n# note\n#1\tB\te\n")
    assert len(open_source(path).wordlist) == 2


def test_of_the_files_beside_a_bare_forms_csv_only_its_sources_are_copied(tmp_path):
    text = each_line(CLEAN, lambda line: line + ",key[3]").replace("key[3]", "Source", 1)
    save(tmp_path / "in/forms.csv", text)
    save(tmp_path / "in/sources.bib", "@book{key, title={A grammar}}")
    save(tmp_path / "in/LICENSE", "terms")
    dataset = valid(write_output(tmp_path / "in", tmp_path / "out"))
    assert next(dataset.iter_rows("FormTable", "source"))["source"] == ["key[3]"]
    assert list(dataset.sources.keys()) == ["key"]
    assert not (tmp_path / "out/LICENSE").exists()


@pytest.mark.parametrize(
    ("tokens", "alignment", "slices"),
    [
        ("m a + k i", "m a - + k i", [(0, 1), (3, 4)]),
        ("m a ⁵ k i ¹", "m a - + k i", [(0, 1, 2), (3, 4, 5)]),
        ("+ m a ⁵ k i ¹", "m a - + k i", [(1, 2, 3), (4, 5, 6)]),
    ],
)
def test_partial_judgements_keep_their_alignments(tokens, alignment, slices, tmp_path):
    header = "DOCULECT\tCONCEPT\tTOKENS\tCOGID\tCOGIDS\tALIGNMENT\n"
    path = save(tmp_path / "words.tsv", f"{header}A\tx\t{tokens}\t7.0\t1 2\t{alignment}")
    found = open_source(path, partial=True).judgements()
    assert (found.cognateset, found.slice) == (["1", "2"], slices)
    assert found.alignment == ["m a -", "k i"]
    assert open_source(path).judgements().cognateset == ["7"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("words.csv", "", "no row names a language column"),
        ("words.csv", "Concept,English,Dutch\nhand,hand,hand\n", "one row for each form"),
        ("words.csv", "Language,Concept\nDutch,hand\n", "no column holds the words"),
        ("words.csv", CLEAN.partition("\n")[0], "has no forms"),
        ("words.csv", CLEAN.replace("Form", "segments"), "two columns are named 'segments'"),
        ("words.csv", "Title\n" + CLEAN.replace("German-hand", "English-hand"), "row 4: the form"),
        ("words.xlsx", b"PK", "cannot be read as a workbook"),
    ],
)
def test_what_cannot_be_read_is_named(name, content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        open_source(save(tmp_path / name, content))


def test_a_language_is_selected_however_its_name_is_composed(tmp_path):
    rows = [{**row, "Language_ID": row["Language_ID"].replace("u", "ü")} for row in few_rows()]
    wordlist = open_source(save(tmp_path / "words.tsv", sheet(rows, LINGPY, "\t"))).wordlist
    assert len(wordlist.select(languages=["Du\u0308tch"]).usable) == 5
