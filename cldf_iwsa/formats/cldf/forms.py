"""From a dataset's FormTable to a `Wordlist`."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import csvw

from ...data.wordlist import NO_SEGMENTS, NOT_IPA, Wordlist
from ...errors import InputError, listed
from ...phonetics import segmentation
from . import schema
from .package import Component, Package

log = logging.getLogger("cldf_iwsa")

SPELT = "spelling that is not IPA (give Segments, or an orthography profile with --profile)"
MAX_CHARACTERS = 300

Segments = dict[int, list[str]]  # by row


def read_wordlist(package: Package, profile: Path | None = None) -> tuple[Wordlist, list[str]]:
    """The forms, and what the user should know about how they were read."""
    forms = package.component("FormTable")
    if forms is None:
        raise InputError(f"{package.metadata_path} has no FormTable, so it is not a Wordlist.")
    if not forms.table.rows:
        raise InputError(f"{forms.table.name} has no forms.")
    ids = forms.ids("form")
    languages = forms.required("languageReference", "language")
    concepts = forms.present("parameterReference")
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

    def build() -> Wordlist:
        return Wordlist.from_columns(
            ids, languages, concepts, segments, language_names, concept_names
        )

    wordlist = build()
    segmenter = _Segmenter(forms, wordlist, languages)
    if profile:
        segmenter.apply_profile(profile)
    if not all(segments):
        segmenter.read_as_ipa(segments)
    if segmenter.found:
        _store_segments(forms, segmenter.found, segments)
        wordlist = build()
    left_out = segmenter.left_out
    if not all(concepts):
        left_out |= {row: "no concept" for row, concept in enumerate(concepts) if not concept}
    return replace(wordlist, left_out=left_out), package.notes + segmenter.notes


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


class _Segmenter:
    """Finds segments for the forms that lack them."""

    def __init__(self, forms: Component, wordlist: Wordlist, languages: list[str]) -> None:
        self.forms, self.wordlist, self.languages = forms, wordlist, languages
        self.found: Segments = {}
        self.left_out: dict[int, str] = {}
        self.notes: list[str] = []

    @cached_property
    def texts(self) -> list[str]:
        return self.forms.cells("form") or [""] * len(self.languages)

    def _segmentable(self, rows: Iterable[int]) -> list[int]:
        filled = [row for row in rows if self.texts[row]]
        too_long = (row for row in filled if len(self.texts[row]) > MAX_CHARACTERS)
        self.left_out |= dict.fromkeys(too_long, f"more than {MAX_CHARACTERS} characters")
        return [row for row in filled if row not in self.left_out and row not in self.found]

    def apply_profile(self, path: Path) -> None:
        """Segment the forms whose Segments are missing or are not IPA."""
        from ..profiles import MissingGrapheme, orthographies

        orthography = orthographies(path, self.wordlist.languages.ids)
        missing: Counter[str] = Counter()
        for row in self._segmentable(
            row
            for row, reason in self.wordlist.unjudged.items()
            if reason in (NO_SEGMENTS, NOT_IPA) and self.languages[row] in orthography
        ):
            try:
                self.found[row] = orthography[self.languages[row]].segment(self.texts[row])
            except MissingGrapheme as error:
                missing[str(error)] += 1
                self.left_out[row] = "characters that the profile lacks"
        if missing:
            log.warning("%s lacks %s.", path, listed(repr(c) for c, _ in missing.most_common()))
        elif not self.found:
            log.warning("%s was not used: it is for forms without Segments in IPA.", path)
        self.notes.append(f"Forms segmented with {path}: {len(self.found):,}.")

    def read_as_ipa(self, segments: list[list[str]]) -> None:
        """Segment the languages that have no Segments at all, if their forms are IPA.

        An empty cell among filled ones is the author's choice, and stays empty.
        """
        languages = self.languages
        segmented = {language for language, each in zip(languages, segments, strict=True) if each}
        rows_of: dict[str, list[int]] = defaultdict(list)
        for row in self._segmentable(r for r, id_ in enumerate(languages) if id_ not in segmented):
            rows_of[languages[row]].append(row)
        samples = {id_: [self.texts[row] for row in rows] for id_, rows in rows_of.items()}
        in_ipa = segmentation.languages_in_ipa(samples, bool(segmented or self.found))
        self.left_out |= {row: SPELT for each in rows_of.keys() - in_ipa for row in rows_of[each]}
        if not in_ipa:
            return
        rows = [row for each in in_ipa for row in rows_of[each]]
        self.found |= {row: segmentation.segment_ipa(self.texts[row]) for row in rows}
        self.notes.append(f"Forms that had no Segments and were read as IPA: {len(rows):,}.")
        catalogue = self.wordlist.languages
        if unsure := [
            name
            for id_, name in zip(catalogue.ids, catalogue.names, strict=True)
            if id_ in in_ipa and not segmentation.is_clearly_ipa(samples[id_])
        ]:
            log.warning(
                "Read as IPA, though few letters show it: %s. If that is a spelling, give an "
                "orthography profile with --profile.",
                listed(unsure),
            )


def _store_segments(forms: Component, new: Segments, segments: list[list[str]]) -> None:
    """Put them in the table too, since the output's alignments and slices refer to them."""
    cells = forms.raw_cells("segments")
    if any(segments[row] for row in new):
        replaced = (cell if row in new else "" for row, cell in enumerate(cells))
        forms.table.set_column(_add_column(forms, "Replaced_Segments").header, replaced)
    column = forms.declared("segments") or _add_column(forms, "Segments", "segments", separator=" ")
    separator = column.inherit("separator") or " "
    for row, found in new.items():
        segments[row] = found
        cells[row] = (" " if "+" in separator else separator).join(found)
    forms.table.set_column(column.header, cells)


def _add_column(forms: Component, name: str, term: str | None = None, **more: str) -> csvw.Column:
    columns = forms.spec.tableSchema.columns
    while name in (*forms.table.header, *(column.header for column in columns)):
        name += "_"
    optional = {"required": False} if forms.spec.tableSchema.inherit("required") else {}
    column = csvw.Column.fromvalue(schema.column(name, term, **more, **optional))
    columns.insert(sum(not each.virtual for each in columns), column)
    return column
