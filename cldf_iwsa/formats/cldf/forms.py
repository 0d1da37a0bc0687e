"""From a dataset's FormTable to a `Wordlist`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

import csvw

from ..._compute.arrays import factorise, offsets_of
from ...data.wordlist import Wordlist
from ...errors import InputError
from ...options import Reading
from ...phonetics import cells as typed
from . import schema
from .families import read_families
from .package import Component, Package, is_ours
from .provenance import our_records
from .segmenter import CONVERTED, IN_ASJP, NO_FORM, WHY_NOT, Segmenter

Segments = dict[int, list[str]]  # by row
NO_CONCEPT = "no concept"


def read_wordlist(package: Package, reading: Reading | None = None) -> tuple[Wordlist, list[str]]:
    """The forms, and what the user should know about how they were read."""
    forms = package.component("FormTable")
    if forms is None:
        raise InputError(f"{package.metadata_path} has no FormTable, so it is not a Wordlist.")
    if not forms.table.rows:
        raise InputError(f"{forms.table.name} has no forms.")
    ids = forms.ids("form")
    languages = package.resolved(forms, "languageReference", "LanguageTable")
    if not all(languages):
        raise forms.table.error(languages.index(""), "the language is empty.")
    concepts = package.resolved(forms, "parameterReference", "ParameterTable")
    if not any(concepts):
        raise InputError(f"{forms.table.name}: no form has a concept.")
    language_names = _names(package.component("LanguageTable"), forms, languages, "language")
    concept_names = _names(package.component("ParameterTable"), forms, concepts, "concept")
    cells = forms.cells("segments") or [""] * len(ids)
    separator = forms.separator("segments")
    if separator and separator.strip():
        segments = [split_segments(cell, separator) for cell in cells]
    else:
        segments = list(map(str.split, cells))

    left_out: dict[int, str] = {}
    if not typed.NO_FORM.isdisjoint(cells):
        left_out = {row: NO_FORM for row, cell in enumerate(cells) if cell in typed.NO_FORM}

    def build() -> Wordlist:
        return Wordlist.from_columns(
            ids, languages, concepts, segments, language_names, concept_names, left_out
        )

    wordlist = build()
    reading = reading or {}
    segmenter = Segmenter(forms, wordlist, reading)
    segmenter.run(is_output=bool(our_records(package.properties)))
    left_out = segmenter.left_out
    if segmenter.found:
        column = _store_segments(forms, segmenter.found, segments)
        column.common_props.update(CONVERTED if reading.get("asjp") else {})
        wordlist = build()
    is_changed = segmenter.found or reading.get("profile") or reading.get("asjp")
    if forms.declared(WHY_NOT) or left_out and is_changed or IN_ASJP in left_out.values():
        column = forms.declared(WHY_NOT) or add_column(forms, WHY_NOT)
        forms.table.set_column(column.header, (left_out.get(row, "") for row in range(len(ids))))
    if not all(concepts):
        left_out |= {row: NO_CONCEPT for row, concept in enumerate(concepts) if not concept}
    is_joined = any(map(is_ours, package.specs("ContributionTable")))
    origin = factorise(forms.present("contributionReference"))[1] if is_joined else None
    families, notes = read_families(package.component("LanguageTable"), forms, languages)
    wordlist = replace(wordlist, left_out=left_out, origin=origin, families=families)
    return wordlist, package.notes + segmenter.notes + notes


def with_segments(forms: Component, wordlist: Wordlist, new: Segments) -> Wordlist:
    """With other segments for some rows, in the table too."""
    if not new:
        return wordlist
    segments = list(map(wordlist.segments_of, range(len(wordlist))))
    _store_segments(forms, new, segments)
    types, flat = factorise(chain.from_iterable(segments))
    offsets = offsets_of(list(map(len, segments)))
    return replace(wordlist, segment_types=types, segments=flat, offsets=offsets)


def split_segments(cell: str, separator: str) -> list[str]:
    """Where `+` parts the items of Segments, they are morphemes and spaces part their segments."""
    return cell.replace(separator, " + " if separator.strip() == "+" else " ").split()


def _names(
    catalogue: Component | None, forms: Component, references: list[str], what: str
) -> dict[str, str]:
    if catalogue is None:
        return {}
    ids = catalogue.ids(what)
    if missing := set(references).difference(ids, [""]):
        row = next(row for row, id_ in enumerate(references) if id_ in missing)
        cause = f"the {what} {references[row]!r} is not in {catalogue.spec.url}."
        raise forms.table.error(row, cause)
    return dict(zip(ids, catalogue.cells("name") or ids, strict=True))


def _store_segments(forms: Component, new: Segments, segments: list[list[str]]) -> csvw.Column:
    """Put them in the table too, since the output's alignments and slices refer to them."""
    cells = forms.raw_cells("segments")
    if any(segments[row] for row in new):
        keep_replaced(forms, "Segments", {row: cells[row] for row in new})
    column = forms.declared("segments") or add_column(forms, "Segments", "segments", separator=" ")
    separator = column.inherit("separator") or " "
    for row, found in new.items():
        segments[row] = found
        cells[row] = (" " if "+" in separator else separator).join(found)
    forms.table.set_column(column.header, cells)
    return column


def keep_replaced(forms: Component, name: str, old: Mapping[int, str]) -> None:
    """Put these rows' cells in the first column `Replaced_NAME` that has room for them."""
    if not (old := {row: cell for row, cell in old.items() if cell.strip()}):
        return
    table, header = forms.table, f"Replaced_{name}"
    while header in table.header and any(map(table.column(header).__getitem__, old)):
        header += "_"
    if header in table.header:
        cells = table.raw_column(header)
    else:
        header, cells = add_column(forms, header).header, [""] * len(table.rows)
    table.set_column(header, (old.get(row, cell) for row, cell in enumerate(cells)))


def add_column(forms: Component, name: str, term: str | None = None, **more: str) -> csvw.Column:
    columns = forms.spec.tableSchema.columns
    while name in (*forms.table.header, *(column.header for column in columns)):
        name += "_"
    optional = {"required": False} if forms.spec.tableSchema.inherit("required") else {}
    column = csvw.Column.fromvalue(schema.column(name, term, **more, **optional))
    columns.insert(sum(not each.virtual for each in columns), column)
    return column
