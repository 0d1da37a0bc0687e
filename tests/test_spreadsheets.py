"""Workbooks, wide tables, and what people type into cells."""

import csv
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import LexStat, detect
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.phonetics.cells import forms_in

from .datasets import checksums, example_rows, partition
from .saved import save, valid

WORD = {(row["Language_ID"], row["Parameter_ID"]): row["Form"] for row in example_rows()}
LANGUAGES, CONCEPTS = (list(dict.fromkeys(names)) for names in zip(*WORD, strict=True))
BY_CONCEPT = [["Gloss", *LANGUAGES], *([c, *(WORD[x, c] for x in LANGUAGES)] for c in CONCEPTS)]
BY_LANGUAGE = [["Language", *CONCEPTS], *([x, *(WORD[x, c] for c in CONCEPTS)] for x in LANGUAGES)]
LONG = [["Language", "Gloss", "Form"], *([*key, form] for key, form in WORD.items())]


def as_text(path, rows, separator=","):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def as_xlsx(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def as_ods(path, spanning=None, **sheets):
    ((name, rows),) = sheets.items()
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    lines = (f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="{name}">{"".join(lines)}</table:table>'
        wide = f' table:number-columns-spanned="2"><text:p>{spanning}<'
        table = table.replace(f"><text:p>{spanning}<", wide)
        space = 'xmlns:{0}="urn:oasis:names:tc:opendocument:xmlns:{0}:1.0"'
        spaces = " ".join(map(space.format, ("office", "table", "text")))
        archive.writestr(
            "content.xml", f"<office:spreadsheet {spaces}>{table}</office:spreadsheet>"
        )
    return path


def with_column(rows, place, header, cell):
    cells = [header, *map(cell, range(1, len(rows)))]
    return [[*row[:place], new, *row[place:]] for row, new in zip(rows, cells, strict=True)]


def with_corner(rows, corner):
    return [[corner, *rows[0][1:]], *rows[1:]]


def words_in(path, **reading):
    source = open_source(path, **reading)
    wordlist, forms = source.wordlist, source.forms.cells("form")
    languages, concepts = wordlist.languages.names, wordlist.concepts.names
    rows = zip(wordlist.language, wordlist.concept, forms, strict=True)
    return sorted(((languages[x], concepts[c]), form) for x, c, form in rows)


NUMBERED = with_column(BY_CONCEPT, 0, "No.", int)
ENGLISH = with_corner(BY_CONCEPT, "English")
GLOSSES = ["", *(f"{concept}!" for concept in CONCEPTS)]
TITLE = ["Survey", "by", "J. Smith", "Province:", "Madang"]
WIDE = {
    "by concept": BY_CONCEPT,
    "by language": BY_LANGUAGE,
    "empty corner": with_corner(BY_CONCEPT, ""),
    "unknown corner": with_corner(BY_LANGUAGE, "Sprache"),
    "misleading corner": with_corner(BY_CONCEPT, "Language"),
    "titles": [["Wordlist, 2019"], [], *NUMBERED, [], ["Checked in May"]],
    "a sign for numbers": with_column(BY_CONCEPT, 0, "# ", int),
    "notes": with_column(BY_CONCEPT, 7, "Notes", lambda n: "ask again" * (n == 3)),
    "second gloss": with_column(BY_CONCEPT, 1, "French", lambda n: "mot" + "s" * n),
    "word classes": with_column(BY_CONCEPT, 1, "Wortart", lambda n: "nv"[n % 2]),
    "groups": [["", *["North"] * 4, "South", "South"], *with_corner(BY_CONCEPT, "")],
    "a row of families": [BY_CONCEPT[0], ["Family", *["Indo-European"] * 6], *BY_CONCEPT[1:]],
    "headings": [*BY_CONCEPT[:4], ["NATURE"], *BY_CONCEPT[4:]],
    "places": with_column(BY_LANGUAGE, 1, "Village", lambda n: "Town" + "s" * n),
    "codes": with_column(BY_LANGUAGE, 1, "Glottocode", lambda n: f"abcd123{n}"),
    "fields first": with_column(ENGLISH, 0, "Domain", lambda n: "body" * (n % 9 == 1)),
    "codes first": with_column(ENGLISH, 0, "Kennung", "SW{:03}".format),
    "classes first": with_column(with_corner(BY_CONCEPT, "Sinn"), 0, "Art", lambda n: "nv"[n % 2]),
    "names under groups": [["Gloss", "North", "", "", "South"], ["", *LANGUAGES], *BY_CONCEPT[1:]],
    "a title in cells": [TITLE, *with_corner(BY_CONCEPT, "")],
    "a title over Word": [TITLE, *with_corner(BY_CONCEPT, "Word")],
    "a title over concepts": [TITLE * 4, *with_corner(BY_LANGUAGE, "Sprache")],
    "codes above": [["ISO", *(name[:3].lower() for name in LANGUAGES)], *ENGLISH],
    "families above": [["Language family", *"GGGGRR"], *ENGLISH],
    "languages above": [["Language", *"AABBCD"], *BY_CONCEPT],
    "informants": [BY_CONCEPT[0], ["Informant", *["lee", "kim"] * 3], *BY_CONCEPT[1:]],
    "a repeated header": [*BY_CONCEPT[:9], BY_CONCEPT[0], *BY_CONCEPT[9:]],
    "a footer": [*BY_CONCEPT, ["", "checked", "not yet", "ok"]],
    "a word under a heading": [*BY_CONCEPT[:4], ["NATURE"], ["", "ʃa"], *BY_CONCEPT[4:]],
    "Indonesian": with_column(BY_CONCEPT, 1, "Bahasa Indonesia", lambda n: "kata" + "n" * n),
    "glosses last": with_column(with_corner(BY_CONCEPT, "Sinn"), 7, "Anglais", GLOSSES.__getitem__),
    "files": with_column(BY_CONCEPT, 7, "Ton", lambda n: "a" * n + ".wav"),
    "ticks": with_column(BY_CONCEPT, 7, "Done", lambda n: {1: "yes", 2: "no"}.get(n, "")),
    "letters": with_column(BY_CONCEPT, 2, "English set", lambda n: chr(97 + n % 26)),
}


@pytest.mark.parametrize("kind", WIDE)
@pytest.mark.parametrize("separator", ",;\t")
def test_a_wide_table_has_the_words_of_the_long_one(kind, separator, tmp_path):
    assert words_in(as_text(tmp_path / "w.csv", WIDE[kind], separator)) == sorted(WORD.items())


def test_the_summary_says_what_was_taken_and_the_output_keeps_the_rest(iwsa):
    run = iwsa("cognates", as_text("w.csv", with_column(NUMBERED, 8, "Notes", "see {}".format)))
    assert "Took 6 languages from the columns, with 30 concepts: English, German" in run.out
    assert "Columns not read as words: No., Notes." in run.out
    dataset = valid(Path("w-cognates/Wordlist-metadata.json"))
    assert next(iter(dataset["ParameterTable"]))["Notes"] == "see 1"
    long = detect(as_text("long.csv", LONG))
    ids = {str(n): "-".join(key) for n, key in enumerate(WORD, 1)}
    assert partition({ids[n]: s for n, s in long.set_of.items()}) == partition(
        {row["Form_ID"]: row["Cognateset_ID"] for row in dataset["CognateTable"]}
    )


def test_synonyms_in_plain_letters_are_no_prose(tmp_path):
    rows = with_column(BY_CONCEPT, 3, "Occitan", lambda n: "tout, tout" + "o" * n)
    assert "Occitan" in open_source(as_text(tmp_path / "w.csv", rows)).wordlist.languages.names


def test_concepts_may_be_numbers_or_named_like_headers(tmp_path):
    numbers = [BY_CONCEPT[0], *([n, *row[1:]] for n, row in enumerate(BY_CONCEPT[1:]))]
    named = [["Language", "place", "branch", "family", "word", "meaning", *CONCEPTS[5:]]]
    for rows in (numbers, named + BY_LANGUAGE[1:]):
        wordlist = open_source(as_text(tmp_path / "w.csv", rows)).wordlist
        assert (wordlist.languages.names, len(wordlist.concepts)) == (LANGUAGES, 30)


def test_like_words_show_the_layout_where_no_name_does(tmp_path):
    rows = [
        ["", "pa", "ti", "ku"],
        *([f"item {n}", *[form] * 3] for n, form in enumerate(WORD.values())),
    ]
    for each in (rows, zip(*rows, strict=True)):
        assert open_source(as_text(tmp_path / "w.csv", each)).wordlist.languages.ids == rows[0][1:]


def test_an_unclear_layout_names_the_option_that_settles_it(iwsa):
    save("w.csv", ",pa,ti\nku,ʃa,mə\nlo,ŋu,ɛk\n")
    assert "--layout languages-in-rows" in iwsa("cognates", "w.csv").err
    assert ": ku, lo." in iwsa("cognates", "w.csv", "--layout", "languages-in-rows").out


def rows_of(text):
    return [line.split(",") for line in text.split(";")]


def as_line(path):
    return "; ".join(f"{x} {concept} {form}" for (x, concept), form in words_in(path))


@pytest.mark.parametrize(
    ("table", "words", "said"),
    [
        (
            "No,Gloss,POS,A;1,fly,n,ʃa;2,fly,v,ʃo;3,x,n,mə",
            "A fly (n) ʃa; A fly (v) ʃo; A x mə",
            "Kept apart",
        ),
        ("Gloss,A;x,ʃa;y,ʃi;x,ʃo", "A x (1) ʃa; A x (2) ʃo; A y ʃi", "x (1), x (2)"),
        (
            "Gloss,A;x,ʃa;,ʃo;y,ʃi;y,ʃu;z,mə",
            "A x ʃa; A x ʃo; A y ʃi; A y ʃu; A z mə",
            "above: 3, 5",
        ),
        ("Gloss,A,Thai,B;x,ʃa,ma,ʃo", "A x ʃa; B x ʃo; Thai x ma", "3 languages"),
        ("A,B,Gloss,Notes;pa,po,x,old", "A x pa; B x po", "names the rows: Gloss."),
        ("Gloss,A,A;x,ʃa,ʃo", "A (1) x ʃa; A (2) x ʃo", "Kept apart"),
        ("Language,Village,x;A,up,ʃa;,low,ʃo", "A (low) x ʃo; A (up) x ʃa", "Kept apart"),
        (
            "Language,Dialect,Gloss,IPA;A,up,x,ʃa;A,low,x,ʃo;B,up,x,ʃi",
            "A (low) x ʃo; A (up) x ʃa; B x ʃi",
            "a language of its own in: A.",
        ),
        ("Language,Dialect,Gloss,IPA;A,,x,ʃa;A,up,x,ʃo", "A x ʃa; A x ʃo", "Dialect varies: A."),
        ("Gloss,A,B;x,a55,i21;y,ʃa55,o33", "A x a55; A y ʃa55; B x i21; B y o33", "2 languages"),
        ("Gloss,A;note (music),ʃa;x,ʃo", "A note (music) ʃa; A x ʃo", "2 concepts"),
        ("Language,Gloss,Word,Phonetic;A,x,sha,ʃa", "A x ʃa", "column Phonetic, not Word."),
        (
            "Concept,Language,IPA;x,A,ʃa;,,ʃo;,B,ʃi;y,A,mə",
            "A x ʃa; A x ʃo; A y mə; B x ʃi",
            "empty cells of the column Concept",
        ),
    ],
)
def test_what_is_guessed_is_said(table, words, said, tmp_path):
    path = as_text(tmp_path / "w.csv", rows_of(table))
    assert as_line(path) == words
    assert said in " ".join(open_source(path).notes)


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("Gloss,A,B;x,ʃa,ʃo;Gloss,B,A;y,mə,mɛ", "row 3: it is a second header"),
        (",A,B;hand,ʃa,ʃo;eye,ʃi,ʃu;,B,A;dog,mə,mɛ", "row 4: it is a second header"),
        ("Language,Gloss,IPA;A,x,ʃa;Gloss,Language,IPA;x,B,ʃo", "row 3: it repeats the header"),
        ("Survey,by,Smith;,A,B;x,ʃa,ʃo", "whether row 1 or row 2"),
        ("Language,Meaning,A,B;x,x n,ʃa,ʃo", "--layout languages-in-columns"),
    ],
)
def test_an_ambiguous_table_is_refused(table, said, iwsa):
    assert said in iwsa("cognates", as_text("w.csv", rows_of(table))).err


@pytest.mark.parametrize(
    ("table", "merged", "words"),
    [
        ("Gloss,A,B;NATURE;x,ʃa;y,mə,mɛ", "A2:C2 B3:C3", "A x ʃa; A y mə; B x ʃa; B y mɛ"),
        ("Gloss,A,,B;x,ʃa,ʃo,ʃi", "B1:C1", "A x ʃa; A x ʃo; B x ʃi"),
        ("Gloss,A,B;x,ʃa,ʃi;,,ʃu", "A2:A3 B2:B3", "A x ʃa; B x ʃi; B x ʃu"),
        ("Gloss,North,;,A,B;x,ʃa,ʃi", "A1:A2 B1:C1", "A x ʃa; B x ʃi"),
        (
            "Gloss,A,,B,;,up,low,up,low;x,ʃa,ʃo,ʃi,ʃu",
            "B1:C1 D1:E1",
            "A (low) x ʃo; A (up) x ʃa; B (low) x ʃu; B (up) x ʃi",
        ),
        (
            "Concept,Language,IPA;x,A,ʃa;y,A,mə;z,A,tə;,B,tɛ;Checked",
            "A4:A5 A6:C6",
            "A x ʃa; A y mə; A z tə; B z tɛ",
        ),
    ],
)
def test_a_merged_cell_holds_for_all_that_it_covers(table, merged, words, tmp_path):
    book = openpyxl.Workbook()
    for row in rows_of(table):
        book.active.append(row)
    for cells in merged.split():
        book.active.merge_cells(cells)
    book.save(tmp_path / "w.xlsx")
    assert as_line(tmp_path / "w.xlsx") == words


def test_merged_cells_of_opendocument(tmp_path):
    path = as_ods(tmp_path / "w.ods", Words=rows_of("Gloss,A,B;y,mə,mɛ;x,ʃa,"), spanning="ʃa")
    assert as_line(path) == "A x ʃa; A y mə; B x ʃa; B y mɛ"


@pytest.mark.parametrize(("name", "write"), [("w.xlsx", as_xlsx), ("w.ods", as_ods)])
@pytest.mark.parametrize("rows", [WIDE["titles"], with_column(LONG, 3, "COGID", lambda n: n // 4)])
def test_a_workbook_gives_the_result_of_its_text(name, write, rows, iwsa):
    iwsa("cognates", as_text("w.tsv", rows, "\t"), "--output", "text")
    assert iwsa("cognates", write(name, Words=rows), "--output", "book").status == 0
    assert checksums("book") == checksums("text")


def test_a_sheet_is_chosen_only_where_no_other_has_a_table(iwsa):
    as_xlsx("one.xlsx", About=[["Collected in 2019"]], Words=BY_CONCEPT)
    assert "Read the sheet 'Words', not 'About'." in iwsa("cognates", "one.xlsx").out
    as_xlsx("two.xlsx", Old=BY_CONCEPT[:9], New=BY_LANGUAGE)
    assert "'Old', 'New'. Choose one with --sheet" in iwsa("cognates", "two.xlsx").err
    assert words_in("two.xlsx", sheet="new") == words_in("two.xlsx", sheet="2")
    assert words_in("two.xlsx", sheet="2") == sorted(WORD.items())
    assert "no sheet 'x'" in iwsa("tree", "two.xlsx", "--sheet", "x").err
    assert "is for workbooks" in iwsa("cognates", "example", "--sheet", "1").err


@given(st.integers(0, 10**6), st.binary(max_size=4))
def test_a_damaged_workbook_is_read_whole_or_refused(tmp_path_factory, place, noise):
    path = as_xlsx(tmp_path_factory.mktemp("book") / "w.xlsx", Words=BY_CONCEPT)
    data = path.read_bytes()
    place %= len(data)
    try:
        found = words_in(save(path, data[:place] + noise + data[place + len(noise) :]))
    except InputError as error:
        assert "w.xlsx" in str(error)
    else:
        assert found == sorted(WORD.items())


@pytest.mark.parametrize(
    ("cell", "forms"),
    [
        ("kəta (small), bolo (large, old)", "kəta bolo"),
        ("kəta; bolo / mi ~ mu\nma", "kəta bolo mi mu ma"),
        ("kəta 'big island', bolo ‘sea’", "kəta bolo"),
        ('kəta "island" [loan]', "kəta"),
        ("1. kəta 2. bolo, pl. mi", "kəta bolo mi"),
        ("[kəta], /bolo/", "kəta bolo"),
        ("k'ət'a, p'a", "k'ət'a p'a"),
        ("kəta, n/a", "kəta"),
        *((word, word) for word in ("na", "nan", "nil", "ʔ")),
        *((sign, "") for sign in ("?", "-", "—", "n/a", "No data.", "#N/A", "#REF!", "(ask)")),
    ],
)
def test_the_forms_of_a_cell(cell, forms, tmp_path):
    rows = [LONG[0], ["A", "x", cell], ["A", "y", "ʃə"]]
    source = open_source(as_text(tmp_path / "w.csv", rows))
    written, values = source.forms.cells("form"), source.forms.cells("value") or [cell]
    assert [written[form] for form in source.wordlist.usable] == [*forms.split(), "ʃə"]
    assert values[0] == cell


@given(
    st.lists(st.text("ptkaiuʃə", min_size=1, max_size=5), min_size=1, max_size=4, unique=True),
    st.sampled_from([",", "; ", " / ", "~"]),
    st.sampled_from(["", " (a, b)", " [a/b]", " 'a; b'", " “a”", "(?)"]),
)
def test_notes_and_separators_never_change_the_forms(forms, separator, note):
    assert forms_in(separator.join(form + note for form in forms))[0] == forms


@pytest.mark.parametrize("header", ["IPA", "Form", "Value", "Word", "COUNTERPART"])
def test_the_whole_cell_is_the_value_under_any_header(header, tmp_path):
    source = open_source(save(tmp_path / "w.csv", f"Language,Gloss,{header}\nA,x,ʃa; mə (old)\n"))
    assert source.forms.cells("form") == ["ʃa", "mə"]
    assert source.forms.cells("value") == ["ʃa; mə (old)"] * 2


def test_the_summary_counts_what_became_of_the_cells(iwsa):
    save("w.csv", 'Gloss,A,B\nx,"ʃa, ʃə",ʃa (old)\ny,n/a,mə\nz,tə,tə\n')
    wanted = "Split 1 cell with several forms, stripped notes from 1, and skipped 1 with no form."
    assert wanted in iwsa("cognates", "w.csv").out
    assert len(list(valid(Path("w-cognates/Wordlist-metadata.json"))["CognateTable"])) == 6


@pytest.mark.parametrize("kind", ["workbook", "notes", "unspaced", "prenasal"])
def test_the_lingpy_class_reads_as_the_commands_do(kind, tmp_path):
    header, change = {
        "notes": ("IPA", lambda n, form: "n/a" if n % 9 == 0 else f"{form} (old)"),
        "unspaced": ("TOKENS", lambda n, form: form),
    }.get(kind, ("IPA", lambda n, form: form + "aᵐba"))
    rows = [[n, *key, change(n, form)] for n, (key, form) in enumerate(WORD.items(), 1)]
    rows.insert(0, ["ID", "DOCULECT", "CONCEPT", header])
    path = as_text(tmp_path / "w.tsv", rows, "\t")
    path = as_xlsx(tmp_path / "w.xlsx", Words=rows) if kind == "workbook" else path
    lex = LexStat(path)
    lex.cluster(method="lexstat", ref="found")
    assert partition({str(key): lex[key, "found"] for key in lex}) == partition(detect(path).set_of)


def test_the_lingpy_class_refuses_asjp_until_it_is_named():
    rows = {
        n: ["AB"[n % 2], "x", list(word)]
        for n, word in enumerate(["tu8", "ma7a", "pirendosh", "gulbefwik"], 1)
    }
    with pytest.raises(InputError, match="schema='asjp'"):
        LexStat({0: ["doculect", "concept", "tokens"], **rows}).cluster(method="lexstat")
