"""Wordlists in one table, LingPy's TSV or a forms.csv without metadata, turned into CLDF."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import schema
from .cldf import Package
from .names import distinct_identifiers
from .tables import Table, make_table, read_text, split_rows

# For each column that we use: its name in CLDF, then the headers that mean it, best first.
_HEADERS = {
    "ID": ("id",),
    "Language_ID": (
        "languageid",
        "doculect",
        "language",
        "taxon",
        "taxa",
        "doculects",
        "languages",
    ),
    "Parameter_ID": ("parameterid", "concept", "gloss", "concepts", "meaning", "conceptid"),
    "Form": ("ipa", "form", "transcription", "value", "counterpart", "word", "entry"),
    "Segments": ("segments", "tokens", "ipatokens", "tokenizedcounterpart"),
}
_TERMS = ("id", "languageReference", "parameterReference", "form", "segments")
_SEPARATORS = "\t,;|"
_LINES_BEFORE_HEADER = 10_000
# LingPy keeps scorers, trees and other data between such tags.
_BLOCK = re.compile(r"^<(\w+)[^>\t\n]*>[ \t\r]*$.*?^</\1>", re.MULTILINE | re.DOTALL)


def header_key(header: str) -> str:
    return re.sub(r"[\W_]", "", header).lower()


def find_column(header: list[str], *keys: str) -> str | None:
    return next((name for key in keys for name in header if header_key(name) == key), None)


def read_flat(path: Path) -> tuple[Table, list[str]]:
    """The table in a file, and the titles and comments around it."""
    text = read_text(path)
    notes = [block[0] for block in _BLOCK.finditer(text)]
    text = _BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=_LINES_BEFORE_HEADER)
    start, separator = _find_header(path, lines[:_LINES_BEFORE_HEADER])
    notes += [line for line in lines[:start] if line.strip(" " + _SEPARATORS)]
    body = re.split(r"\r\n|\r|\n", text, maxsplit=start)[-1] if start else text
    header, *rows = _split(str(path), "\n" * start + body, separator)[start:]
    for row in rows:
        if row and row[0].startswith(("#", "@")) and (separator == "\t" or not any(row[1:])):
            notes.append(separator.join(row))
            row.clear()
    header = [unicodedata.normalize("NFC", name).strip() for name in header]
    table = make_table(str(path), header, rows, range(start + 2, start + 2 + len(rows)))
    return table, [note for note in notes if note.strip("# \t")]


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for separator in _SEPARATORS if not line.startswith(("# ", "@")) else "":
            cells = line.split(separator)
            if all(find_column(cells, *_HEADERS[name]) for name in ("Language_ID", "Parameter_ID")):
                return number, separator
    raise InputError(
        f"{path}: no row names a language column (Language_ID or DOCULECT) and a concept column "
        "(Parameter_ID or CONCEPT). A wordlist needs a header with both, and one row for each form."
    )


def _split(name: str, text: str, separator: str) -> list[list[str]]:
    if separator != "\t":
        return split_rows(name, text, delimiter=separator, skipinitialspace=True)
    # Spreadsheets quote cells; LingPy does not, and its cells may begin with a quotation mark.
    try:
        rows = split_rows(name, text, delimiter="\t")
        if '"' not in text or not any("\t" in c and "\n" in c for row in rows for c in row):
            return rows
    except InputError:
        pass
    return split_rows(name, text, delimiter="\t", quoting=csv.QUOTE_NONE)


def lingpy_table(wordlist: Any) -> Table:
    """The rows of a `lingpy.Wordlist`."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    header = [name for name in sorted(wordlist.header, key=wordlist.header.get) if name != "id"]
    places = [wordlist.header[name] for name in header]
    keys = list(wordlist)
    rows = [[str(key), *(text(wordlist[key][place]) for place in places)] for key in keys]
    return Table("The LingPy wordlist", ["ID", *(name.upper() for name in header)], rows, keys)


def as_package(table: Table, notes: list[str], partial: bool = False) -> Package:
    """A CLDF dataset with every cell of the table. `partial` prefers COGIDS to COGID."""
    _name_columns(table)
    found = {name: find_column(table.header, *keys) for name, keys in _HEADERS.items()}
    if not (found["Form"] or found["Segments"]):
        raise InputError(
            f"{table.name}: no column holds the words. Name it Segments or TOKENS if they are "
            "segmented, and Form or IPA if not."
        )
    if not found["ID"]:
        table.set_column("ID", map(str, range(1, len(table.rows) + 1)))
    if not found["Form"]:
        table.set_column(
            "Form", (c.replace(" ", "") for c in table.column(found["Segments"] or ""))
        )
    specs: list[schema.Json] = []
    tables, references = {"forms.csv": table}, {}
    for name, component in (("Language_ID", "LanguageTable"), ("Parameter_ID", "ParameterTable")):
        url = component.removesuffix("Table").lower() + "s.csv"
        tables[url] = _catalogue(table, found[name] or "", name, url)
        columns = [schema.column("ID", "id"), schema.column("Name", "name")]
        specs.append(schema.table(url, component, columns, {}))
        references[name] = (url, "ID")
    for name, header in found.items():
        if header and not find_column([h for h in table.header if h != header], header_key(name)):
            table.header[table.header.index(header)] = name
            found[name] = name
    term_of = {found[name] or name: term for name, term in zip(_HEADERS, _TERMS, strict=True)}
    columns = [
        schema.column(
            name,
            term_of.get(name),
            **({"separator": " "} if term_of.get(name) == "segments" else {}),
        )
        for name in table.header
    ]
    specs.insert(0, schema.table("forms.csv", "FormTable", columns, references))
    if rows := list(_judgement_rows(table, found["Segments"], partial)):
        header_row = ["ID", "Form_ID", "Cognateset_ID", "Morpheme_Index", "Alignment"]
        numbers = [table.numbers[row] for row, _ in rows]
        numbered = [[str(id_), *cells] for id_, (_, cells) in enumerate(rows, 1)]
        tables["cognates.csv"] = Table(table.name, header_row, numbered, numbers, True)
        specs.append(_cognate_spec())
    table.changed = True
    metadata = schema.dataset("Wordlist", specs)
    if notes:
        metadata["rdfs:comment"] = "\n".join(notes)
    return Package.in_memory(metadata, tables)


def _name_columns(table: Table) -> None:
    """Drop columns with neither header nor content, and give the rest distinct names."""
    for place in reversed(range(len(table.header))):
        if not table.header[place] and not any(row[place].strip() for row in table.rows):
            for row in (table.header, *table.rows):
                del row[place]
    used = {key for keys in _HEADERS.values() for key in keys}
    keys = [header_key(name) for name in table.header]
    for place, key in enumerate(keys):
        if key in used and key in keys[:place]:
            raise InputError(f"{table.name}: two columns are named {table.header[place]!r}.")
    table.header[:] = distinct_identifiers(table.header, "Column", "_")


def _catalogue(forms: Table, header: str, id_column: str, url: str) -> Table:
    """List the languages or the concepts; where the column holds names, give them IDs."""
    cells = forms.column(header)
    tidy = {cell: " ".join(unicodedata.normalize("NFC", cell).split()) for cell in set(cells)}
    names = [name for name in dict.fromkeys(map(tidy.__getitem__, cells)) if name]
    holds_ids = header_key(header) == header_key(id_column)
    ids = names if holds_ids else distinct_identifiers(names, id_column[:-3].lower())
    id_of = {"": "", **dict(zip(names, ids, strict=True))}
    forms.set_column(header, (id_of[tidy[cell]] for cell in cells))
    rows = [[id_, name] for id_, name in zip(ids, names, strict=True)]
    return Table(url, ["ID", "Name"], rows, range(2, len(rows) + 2), True)


def _judgement_rows(
    table: Table, segments: str | None, partial: bool
) -> Iterator[tuple[int, list[str]]]:
    whole = find_column(table.header, "cognatesetid", "cogid")
    by_morpheme = find_column(table.header, "cogids", "partialids", "crossids")
    header = (by_morpheme or whole) if partial else (whole or by_morpheme)
    if not header:
        return
    aligned = find_column(table.header, "alignment") if segments and header == whole else None
    alignments = table.column(aligned) if aligned else [""] * len(table.rows)
    cells = zip(table.column("ID"), table.column(header), alignments, strict=True)
    for row, (form, sets, alignment) in enumerate(cells):
        for index, set_ in enumerate([sets] if header == whole else sets.split(), 1):
            if set_ not in ("", "0"):  # LingPy and EDICTOR write 0 for "not judged".
                yield row, [form, set_, "" if header == whole else str(index), alignment]


def _cognate_spec() -> schema.Json:
    columns = [
        schema.column("ID", "id"),
        schema.column("Form_ID", "formReference"),
        schema.column("Cognateset_ID", "cognatesetReference"),
        schema.column("Morpheme_Index"),
        schema.column("Alignment", "alignment", separator=" "),
    ]
    return schema.table("cognates.csv", "CognateTable", columns, {"Form_ID": ("forms.csv", "ID")})
