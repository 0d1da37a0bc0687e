"""Wordlists in one table, LingPy's TSV or a forms.csv without metadata, turned into CLDF."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, zip_longest
from pathlib import Path
from typing import Any

from ...errors import InputError, listed
from ..cldf import schema
from ..cldf.package import Package
from ..files.tables import Table, make_table, read_text, split_sheet, stored_file
from ..names import distinct_identifiers, find_column, header_key, unify_spellings

# For each column that we use: its name in CLDF, then the headers that mean it, best first.
_HEADERS = {
    "ID": ("id",),
    "Language_ID": (
        *("languageid", "doculect", "language", "taxon", "taxa", "doculects", "languages"),
    ),
    "Parameter_ID": ("parameterid", "concept", "gloss", "concepts", "meaning", "conceptid"),
    "Form": ("ipa", "form", "transcription", "value", "counterpart", "word", "entry"),
    "Segments": ("segments", "tokens", "ipatokens", "tokenizedcounterpart"),
}
# The CLDF property and the separator that a column of this name gets.
_TERMS = {
    "ID": ("id", None),
    "Language_ID": ("languageReference", None),
    "Parameter_ID": ("parameterReference", None),
    "Form": ("form", None),
    "Segments": ("segments", " "),
    "Value": ("value", None),
    "Comment": ("comment", None),
    "Source": ("source", ";"),
}
_MORPHEME_BREAK = re.compile(r" [+_#◦] ")
_SEPARATORS = "\t,;|"
_LINES_BEFORE_HEADER = 10_000
# LingPy keeps scorers, trees and other data between such tags.
_TAG = re.compile(r"^<(/?)(\w+)(?: [^>\t\n]*)?>[ \t\r]*$", re.MULTILINE)


def read_flat(path: Path) -> tuple[Table, list[str]]:
    """The table in a file, and the titles and comments around it."""
    text, notes = _without_blocks(read_text(path))
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=_LINES_BEFORE_HEADER)
    start, separator = _find_header(path, lines[:_LINES_BEFORE_HEADER])
    notes += [line for line in lines[:start] if line.strip(" " + _SEPARATORS)]
    body = re.split(r"\r\n|\r|\n", text, maxsplit=start)[-1] if start else text
    header, *rows = split_sheet(str(path), "\n" * start + body, separator)[start:]
    # LingPy comments a whole row out with a sign before its ID. Elsewhere that may be data.
    is_lingpy = separator == "\t" and header_key(header[0]) == "id"
    for row in rows:
        if row == header:  # Left from joining two files.
            row.clear()
        elif row and row[0].startswith(("#", "@")) and (is_lingpy or not any(row[1:])):
            notes.append(separator.join(row).rstrip(separator))
            row.clear()
    header = [unicodedata.normalize("NFC", name).strip() for name in header]
    table = make_table(str(path), header, rows, range(start + 2, start + 2 + len(rows)))
    return table, [note for note in notes if note.strip("# \t")]


def _without_blocks(text: str) -> tuple[str, list[str]]:
    """The text with empty lines for its tagged blocks, and those blocks."""
    kept, blocks, done, opening = [], [], 0, None
    for tag in _TAG.finditer(text) if "</" in text else ():
        if not tag[1]:
            opening = tag
        elif opening and opening[2] == tag[2]:
            blocks.append(text[opening.start() : tag.end()])
            kept += [text[done : opening.start()], "\n" * blocks[-1].count("\n")]
            done, opening = tag.end(), None
    return "".join([*kept, text[done:]]), blocks


def _find_header(path: Path, lines: list[str]) -> tuple[int, str]:
    for number, line in enumerate(lines):
        for separator in _SEPARATORS if not line.startswith(("# ", "@")) else "":
            keys = set(map(header_key, set(line.split(separator))))
            if all(keys.intersection(_HEADERS[name]) for name in ("Language_ID", "Parameter_ID")):
                return number, separator
    raise InputError(
        f"{path}: no row names a language column (Language_ID or DOCULECT) and a concept column "
        "(Parameter_ID or CONCEPT). A wordlist needs a header with both, and one row for each form."
    )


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


def as_package(
    table: Table, notes: list[str], partial: bool = False, folder: Path | None = None
) -> Package:
    """A CLDF dataset with every cell of the table. `partial` prefers COGIDS to COGID.

    `folder` is that of a CLDF dataset without metadata, whose sources and documents belong to it.
    """
    _drop_empty_columns(table)
    asides = _take_asides(table)
    aside_rows = f"Rows with only one cell, kept as comments: {listed(map(str, asides))}."
    remarks = [aside_rows] if asides else []
    columns = _describe_columns(table, bool(folder and stored_file(folder / "sources.bib")))
    if "Segments" in table.header:
        cells = table.raw_column("Segments")
        if (tidy := list(map(" ".join, map(str.split, cells)))) != cells:
            table.set_column("Segments", tidy)

    specs: list[schema.Json] = []
    tables, references = {"forms.csv": table}, {}
    for name, other, what in (
        ("Language_ID", "Parameter_ID", "language"),
        ("Parameter_ID", "Language_ID", "concept"),
    ):
        url = name.removesuffix("_ID").lower() + "s.csv"
        original = next(c for c in columns if c["name"] == name).get("dc:title", name)
        spellings, remark = unify_spellings(table.column(name), table.column(other), what)
        tables[url] = _catalogue(table, name, spellings, header_key(original) == header_key(name))
        fields = [schema.column("ID", "id"), schema.column("Name", "name")]
        specs.append(schema.table(url, name.replace("_ID", "Table"), fields, {}))
        references[name] = (url, "ID")
        remarks += remark
    specs.insert(0, schema.table("forms.csv", "FormTable", columns, references))
    if rows := list(_judgement_rows(table, partial)):
        header_row = ["ID", "Form_ID", "Cognateset_ID", "Morpheme_Index", "Alignment"]
        numbers = [table.numbers[row] for row, _ in rows]
        numbered = [[str(id_), *cells] for id_, (_, cells) in enumerate(rows, 1)]
        tables["cognates.csv"] = Table(table.name, header_row, numbered, numbers, True)
        specs.append(_cognate_spec())
    table.changed = True
    metadata = schema.dataset("Wordlist", specs)
    if notes := [*notes, *asides.values()]:
        metadata["rdfs:comment"] = "\n".join(notes)
    return replace(Package.in_memory(metadata, tables), notes=remarks, folder=folder)


def _drop_empty_columns(table: Table) -> None:
    rows = table.rows
    kept = [bool(name) or any(r[n].strip() for r in rows) for n, name in enumerate(table.header)]
    for row in (table.header, *rows) if not all(kept) else ():
        row[:] = compress(row, kept)


def _take_asides(table: Table) -> dict[int, str]:
    """Remove headings and footers, and return them by row number. A form needs several cells."""
    most_empty = len(table.header) - 1
    is_form = [row.count("") < most_empty for row in table.rows]
    if all(is_form):
        return {}
    rows = zip(table.numbers, table.rows, is_form, strict=True)
    asides = {number: "".join(row) for number, row, kept in rows if not kept}
    table.rows = [*compress(table.rows, is_form)]
    table.numbers = [*compress(table.numbers, is_form)]
    return asides


def _describe_columns(table: Table, has_sources: bool) -> list[schema.Json]:
    """Name the columns as CLDF needs, add those that it lacks, and keep the user's headers."""
    given = list(table.header)
    found = {name: find_column(given, *keys) for name, keys in _HEADERS.items()}
    counts = Counter(map(header_key, given))
    for name, header in found.items():
        if header and counts[header_key(header)] > 1:
            raise InputError(f"{table.name}: two columns are named {header!r}.")
        if not header and name in ("Language_ID", "Parameter_ID"):
            raise InputError(f"{table.name}: no column is named {name} or {_HEADERS[name][1]}.")
    if not (found["Form"] or found["Segments"]):
        raise InputError(
            f"{table.name}: no column holds the words. Name it Segments or TOKENS if they are "
            "segmented, and Form or IPA if not."
        )
    role_of = {header: name for name, header in found.items() if header}
    others = [header for header in given if header not in role_of]
    names = iter(distinct_identifiers(others, "Column", "_", reserved=_HEADERS))
    table.header[:] = [role_of.get(header) or next(names) for header in given]
    if not found["ID"]:
        table.set_column("ID", map(str, range(1, len(table.rows) + 1)))
    if not found["Form"]:
        table.set_column("Form", ("".join(cell.split()) for cell in table.column("Segments")))

    columns = []
    taken = set(table.header)
    for name, header in zip_longest(table.header, given):
        term, separator = _TERMS.get(name, (None, None))
        if term == "source" and not has_sources:
            term = separator = None
        column = schema.column(name, term, **({"separator": separator} if separator else {}))
        if header and header != name:
            # A title is also the column's header in the output, so it must not be another's.
            column["dc:title" if name in _HEADERS or header in taken else "titles"] = header
            taken.add(header)
        columns.append(column)
    return columns


def _catalogue(forms: Table, column: str, cells: list[str], holds_ids: bool) -> Table:
    """List the languages or the concepts; where the column holds names, give them IDs."""
    names = [name for name in dict.fromkeys(cells) if name]
    ids = names if holds_ids else distinct_identifiers(names, column.removesuffix("_ID").lower())
    id_of = {"": "", **dict(zip(names, ids, strict=True))}
    forms.set_column(column, map(id_of.__getitem__, cells))
    rows = [[id_, name] for id_, name in zip(ids, names, strict=True)]
    return Table(forms.name, ["ID", "Name"], rows, range(2, len(rows) + 2), True)


def _judgement_rows(table: Table, partial: bool) -> Iterator[tuple[int, list[str]]]:
    whole = find_column(table.header, "cognatesetid", "cogid")
    by_morpheme = find_column(table.header, "cogids", "partialids", "crossids")
    header = (by_morpheme or whole) if partial else (whole or by_morpheme)
    if not header:
        return
    aligned = find_column(table.header, "alignment") if "Segments" in table.header else None
    alignments = table.column(aligned) if aligned else [""] * len(table.rows)
    cells = zip(table.column("ID"), table.column(header), alignments, strict=True)
    for row, (form, cell, alignment) in enumerate(cells):
        sets, parts = [cell], [alignment]
        if header != whole:
            sets, parts = cell.split(), _MORPHEME_BREAK.split(alignment)
            parts = parts if len(parts) == len(sets) else [""] * len(sets)
        for index, (set_, part) in enumerate(zip(sets, parts, strict=True), 1):
            set_ = set_.removesuffix(".0")  # A spreadsheet's way to write a whole number.
            if set_ not in ("", "0"):  # LingPy and EDICTOR write 0 for "not judged".
                yield row, [form, set_, "" if header == whole else str(index), part]


def _cognate_spec() -> schema.Json:
    columns = [
        schema.column("ID", "id"),
        schema.column("Form_ID", "formReference"),
        schema.column("Cognateset_ID", "cognatesetReference"),
        schema.column("Morpheme_Index"),
        schema.column("Alignment", "alignment", separator=" "),
    ]
    return schema.table("cognates.csv", "CognateTable", columns, {"Form_ID": ("forms.csv", "ID")})
