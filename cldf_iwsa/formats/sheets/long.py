"""Wordlists in one table, LingPy's TSV or a forms.csv without metadata, turned into CLDF."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import compress, zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import InputError, listed
from ..cldf import schema
from ..cldf.package import Package
from ..files.tables import Table, stored_file
from ..names import distinct_identifiers, header_key, unify_spellings
from . import judged
from .headers import HEADERS, column_for, column_of_forms
from .namesakes import part_varieties
from .sheet import Sheet, UnclearLayout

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


def as_package(sheet: Sheet, partial: bool = False, folder: Path | None = None) -> Package:
    """A CLDF dataset with every cell of the table. `partial` prefers COGIDS to COGID.

    `folder` is that of a CLDF dataset without metadata, whose sources.bib belongs to it.
    """
    table = sheet.table
    _drop_empty_columns(table)
    asides = _take_asides(table)
    aside_rows = f"Rows with only one cell, kept as comments: {listed(map(str, asides))}."
    remarks = sheet.notes + [aside_rows] * bool(asides) + part_varieties(table)
    cites = folder and "Source" in table.header and stored_file(folder / "sources.bib")
    columns = _describe_columns(table, bool(cites))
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
        if name in sheet.about:
            fields += _annotate(tables[url], table, name, sheet.about[name])
        specs.append(schema.table(url, name.replace("_ID", "Table"), fields, {}))
        references[name] = (url, "ID")
        remarks += remark
    specs.insert(0, schema.table("forms.csv", "FormTable", columns, references))
    if (cognates := judged.cognate_table(table, sheet.comments, partial, remarks)).rows:
        tables["cognates.csv"] = cognates
        specs.append(judged.spec())
    table.changed = True
    metadata = schema.dataset("Wordlist", specs)
    if comments := [*sheet.comments, *asides.values()]:
        metadata["rdfs:comment"] = "\n".join(comments)
    package = Package.in_memory(metadata, tables)
    return replace(package, notes=remarks, folder=folder if cites else None)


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
    found = {name: column_for(given, name) for name in HEADERS} | {"Form": column_of_forms(table)}
    counts = Counter(map(header_key, given))
    for name, header in found.items():
        if header and counts[header_key(header)] > 1:
            raise InputError(f"{table.name}: two columns are named {header!r}.")
        if not header and name in ("Language_ID", "Parameter_ID"):
            raise InputError(f"{table.name}: no column is named {name} or {HEADERS[name][1]}.")
    if not (found["Form"] or found["Segments"]):
        raise UnclearLayout(
            f"{table.name}: no column holds the words. Name it Segments or TOKENS if they are "
            "segmented, and Form or IPA if not. If each language or concept has a column, say "
            "which with --layout languages-in-columns or --layout languages-in-rows."
        )
    role_of = {header: name for name, header in found.items() if header}
    others = [header for header in given if header not in role_of]
    names = iter(distinct_identifiers(others, "Column", "_", reserved=HEADERS))
    table.header[:] = [role_of.get(header) or next(names) for header in given]
    if not found["ID"]:
        # A cell's further forms come last, so that a row's number does not depend on them.
        is_further = np.diff(table.numbers, prepend=-1) == 0
        table.set_column("ID", map(str, np.argsort(np.argsort(is_further, stable=True)) + 1))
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
            column["dc:title" if name in HEADERS or header in taken else "titles"] = header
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


def _annotate(catalogue: Table, forms: Table, key: str, about: Table) -> list[schema.Json]:
    """Add a wide table's further columns to its languages or concepts, and describe them."""
    row_at, rows_of = dict(zip(about.numbers, about.rows, strict=True)), defaultdict(list)
    for id_, number in dict.fromkeys(zip(forms.column(key), forms.numbers, strict=True)):
        rows_of[id_].append(row_at[number])
    names = distinct_identifiers(about.header, "Column", "_", reserved=catalogue.header)
    catalogue.header += names
    for row in catalogue.rows:
        columns = zip(*rows_of[row[0]], strict=True)
        row += ("; ".join(dict.fromkeys(filter(None, cells))) for cells in columns)
    titles = zip(names, about.header, strict=True)
    return [{**schema.column(name), "dc:title": title} for name, title in titles]
