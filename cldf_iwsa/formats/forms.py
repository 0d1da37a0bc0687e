"""From a dataset's FormTable to a `Wordlist`."""

from collections import defaultdict

import csvw

from .. import segmentation
from ..errors import InputError
from ..wordlist import Wordlist
from . import schema
from .cldf import Component, Package

SPELT = "spelling that is not IPA (give Segments, or an orthography profile with --profile)"


def read_wordlist(package: Package) -> tuple[Wordlist, list[str]]:
    """The forms, and what the user should know about how they were read."""
    forms = package.component("FormTable")
    if forms is None:
        raise InputError(f"{package.metadata_path} has no FormTable, so it is not a Wordlist.")
    if not forms.table.rows:
        raise InputError(f"{forms.table.name} has no forms.")
    ids = forms.ids("form")
    languages = forms.required("languageReference", "language")
    concepts = forms.required("parameterReference", "concept")
    language_names = _names(package.component("LanguageTable"), forms, languages, "language")
    concept_names = _names(package.component("ParameterTable"), forms, concepts, "concept")
    cells = forms.cells("segments") or [""] * len(ids)
    separator = forms.separator("segments")
    if separator and separator.strip():
        segments = [split_segments(cell, separator) for cell in cells]
    else:
        segments = list(map(str.split, cells))
    left_out, notes = _segment_missing(forms, languages, segments)
    wordlist = Wordlist.from_columns(
        ids, languages, concepts, segments, language_names, concept_names, left_out
    )
    return wordlist, notes


def split_segments(cell: str, separator: str) -> list[str]:
    """Where `+` parts the items of Segments, they are morphemes and spaces part their segments."""
    return cell.replace(separator, " + " if separator.strip() == "+" else " ").split()


def _names(
    catalogue: Component | None, forms: Component, references: list[str], what: str
) -> dict[str, str]:
    if catalogue is None:
        return {}
    ids = catalogue.ids(what)
    if missing := set(references).difference(ids):
        row = next(row for row, id_ in enumerate(references) if id_ in missing)
        raise forms.table.error(
            row, f"the {what} {references[row]!r} is not in {catalogue.spec.url}."
        )
    return dict(zip(ids, catalogue.cells("name") or ids, strict=True))


def _segment_missing(
    forms: Component, languages: list[str], segments: list[list[str]]
) -> tuple[dict[int, str], list[str]]:
    """Segment the languages that have no Segments at all, if their forms are IPA.

    An empty cell among filled ones is the author's choice, and stays empty.
    """
    if all(segments):
        return {}, []
    segmented = {language for language, each in zip(languages, segments, strict=True) if each}
    texts = forms.cells("form") or [""] * len(languages)
    rows_of: dict[str, list[int]] = defaultdict(list)
    for row, language in enumerate(languages):
        if language not in segmented and texts[row]:
            rows_of[language].append(row)
    samples = {language: [texts[row] for row in rows] for language, rows in rows_of.items()}
    in_ipa = segmentation.languages_in_ipa(samples, others_are_segmented=bool(segmented))
    left_out = {row: SPELT for each in rows_of.keys() - in_ipa for row in rows_of[each]}
    if not in_ipa:
        return left_out, []
    new = {row: segmentation.segment_ipa(texts[row]) for each in in_ipa for row in rows_of[each]}
    for row, found in new.items():
        segments[row] = found
    _store_segments(forms, new)
    return left_out, [
        f"{len(new):,} forms of {len(in_ipa):,} languages had no Segments and were read as IPA. "
        "If they are in a spelling, give an orthography profile with --profile."
    ]


def _store_segments(forms: Component, new: dict[int, list[str]]) -> None:
    """Put them in the table, since the output's alignments and slices refer to them."""
    column = forms.declared("segments")
    if column is None:
        name = "Segments"
        while name in forms.table.header:
            name += "_"
        column = csvw.Column.fromvalue(schema.column(name, "segments", separator=" "))
        column._parent = forms.spec.tableSchema
        forms.spec.tableSchema.columns.append(column)
    separator = column.inherit("separator") or " "
    cells = [""] * len(forms.table.rows)
    if column.header in forms.table.header:
        cells = forms.table.column(column.header)
    for row, segments in new.items():
        cells[row] = (" " if "+" in separator else separator).join(segments)
    forms.table.set_column(column.header, cells)
