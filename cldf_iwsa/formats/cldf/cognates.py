"""From a dataset's cognate tables to `Judgements`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...data.judgements import COLUMNS, Judgements, Slice
from ...data.morphemes import marked_morphemes, syllables
from ...data.wordlist import MAX_SEGMENTS, Wordlist
from ...phonetics.sounds import is_boundary
from .forms import split_segments
from .package import Component, Package
from .schema import FORMER_ROLE, GENERATOR

_RANGE = re.compile(r"(\d{1,6})(?::(\d{1,6}))?")
_MAX_SLICE = 10 * MAX_SEGMENTS


def judgement_tables(package: Package) -> Iterator[Component]:
    """Where judgements may be, the current ones first."""
    specs = (*package.specs("CognateTable"), *package.specs("CognateTable", FORMER_ROLE)[::-1])
    yield from map(package.read, specs)
    forms = package.component("FormTable")
    are_ours = all(spec.common_props.get("dc:creator") == GENERATOR for spec in specs)
    if forms and (forms.declared("cognatesetReference") or forms.declared("Cognacy") and are_ours):
        yield forms


def all_expert_rows(tables: Iterable[Judgements]) -> Judgements | None:
    """The expert rows of tables that come newest first; for each form, those of the newest.

    A table whose rows mostly recur in newer ones was their starting point, and adds nothing.
    """
    found: Judgements | None = None
    for table in tables:
        rows = table.take(np.flatnonzero(table.is_expert))
        if found is None:
            found = rows if len(rows) else None
            continue
        newer = set(zip(found.form.tolist(), found.cognateset, strict=True))
        recurring = sum(
            map(newer.__contains__, zip(rows.form.tolist(), rows.cognateset, strict=True))
        )
        if 2 * recurring < len(rows):
            rows = rows.take(np.flatnonzero(~np.isin(rows.form, found.form)))
            taken = set(found.cognateset)
            sets = [f"{set_}-earlier" if set_ in taken else set_ for set_ in rows.cognateset]
            found = Judgements.joined(found, replace(rows, cognateset=sets))
    return found


def read_judgements(rows: Component, forms: Component, wordlist: Wordlist) -> Judgements:
    """The rows that name a set."""
    count = len(rows.table.rows)
    in_forms = rows.table is forms.table
    form_ids = wordlist.form_ids if in_forms else rows.required("formReference", "form ID")
    index = wordlist.form_index
    if missing := set(form_ids).difference(index):
        row = next(row for row, id_ in enumerate(form_ids) if id_ in missing)
        raise rows.table.error(row, f"the form {form_ids[row]!r} is not in {forms.spec.url}.")
    form = np.array([index[id_] for id_ in form_ids], np.int64)

    def optional(term: str) -> list[str]:
        return rows.cells(term) or [""] * count

    sets = rows.first_items("cognatesetReference") or optional("Cognacy")
    columns: dict[str, Any] = {"cognateset": sets}
    columns["slice"] = [()] * count if in_forms else _slices(rows, forms, form.tolist(), wordlist)
    for name, column in COLUMNS.items():
        term = column.term or column.header
        if name not in columns and (cells := rows.cells(term)):
            if "separator" in column.csvw:
                separator = rows.separator(term) or " "
                cells = [cell and " ".join(split_segments(cell, separator)) for cell in cells]
            columns[name] = list(map(column.parse, cells))
    judgements = Judgements.of(form, **columns)
    # A dataset may code the same morphemes twice, broadly and finely; the broad sets are cognacy.
    kept = [
        bool(set_) and (not coding or "broad" in coding)
        for set_, coding in zip(sets, optional("Cognate_Coding"), strict=True)
    ]
    return judgements if all(kept) else judgements.take(np.flatnonzero(kept))


def _slices(rows: Component, forms: Component, form: list[int], wordlist: Wordlist) -> list[Slice]:
    """Each row's part of its form, whether the table counts segments or morphemes."""
    # Some datasets leave the column without its CLDF property.
    term = "segmentSlice" if rows.declared("segmentSlice") else "Segment_Slice"
    cells = rows.cells(term)
    by_index = not (cells and any(cells))
    if by_index:
        term = "Morpheme_Index"
        cells = rows.cells(term)
    if not (cells and any(cells)):
        return [()] * len(form)
    between = rows.separator(term) or " "
    numbers = [_numbers(rows, row, cell.replace(between, " ")) for row, cell in enumerate(cells)]
    base = 0 if by_index and any(0 in each for each in numbers) else 1
    is_ours = rows.spec.common_props.get("dc:creator") == GENERATOR and not by_index
    morphemes = {f: marked_morphemes(wordlist.segments_of(f)) for f in set(form) if not is_ours}
    if not any(map(is_boundary, wordlist.segment_types)):
        morphemes = {f: syllables(wordlist.segments_of(f)) for f in morphemes}
    within_morphemes = sum(
        max(each) <= len(morphemes.get(f, ()))
        for each, f in zip(numbers, form, strict=True)
        if each
    )
    # Slices that count segments run past the number of morphemes nearly every time.
    counts_morphemes = by_index or within_morphemes > 0.9 * sum(map(bool, numbers))
    for each, f in zip(numbers, form, strict=True) if counts_morphemes else ():
        if each and max(each) - base >= len(morphemes[f]):
            morphemes[f] = syllables(wordlist.segments_of(f))
    segment_cells, separator = forms.raw_cells("segments"), forms.separator("segments") or " "
    slices = []
    for row, (each, f) in enumerate(zip(numbers, form, strict=True)):
        items = morphemes[f] if counts_morphemes else listed_items(segment_cells[f], separator)
        if wordlist.offsets[f] == wordlist.offsets[f + 1]:  # The cell holds a null, such as `?`.
            items = []
        if items and each and not (base <= min(each) and max(each) - base < len(items)):
            unit = "morphemes" if counts_morphemes else "segments"
            raise rows.table.error(
                row,
                f"{cells[row]!r} lies outside the form, which has {len(items)} {unit}. "
                "Correct the judgement or the form's Segments.",
            )
        slices.append(tuple(p for number in each for p in items[number - base]) if items else ())
    return slices


def _numbers(rows: Component, row: int, cell: str) -> list[int]:
    numbers: list[int] = []
    for item in cell.split():
        match = _RANGE.fullmatch(item)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= _MAX_SLICE - len(numbers):
            raise rows.table.error(row, f"{cell[:40]!r} is not a slice such as 1:3.")
        numbers += span
    return numbers


def listed_items(cell: str, separator: str) -> list[Slice]:
    """For each item of a Segments cell, as CLDF's slices count them, its positions in our form."""
    items, position = [], 0
    for item in cell.split(separator) if cell else []:
        size = len(item.split())
        items.append(tuple(range(position, position + size)))
        position += size + (separator.strip() == "+")
    return items


def slice_cells(table: Component, forms: list[int], slices: Sequence[Slice]) -> list[str]:
    if not any(slices):
        return [""] * len(forms)
    segments = table.raw_cells("segments")
    separator = table.separator("segments") or " "
    known: dict[tuple[str, Slice], str] = {}
    for key in zip(map(segments.__getitem__, forms), slices, strict=True):
        if key not in known:
            items = listed_items(key[0], separator)
            known[key] = _as_ranges(
                [n for n, item in enumerate(items, 1) if not set(item).isdisjoint(key[1])]
            )
    return [known[segments[form], part] for form, part in zip(forms, slices, strict=True)]


def _as_ranges(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    stops = [number for number in numbers if number + 1 not in numbers]
    return " ".join(f"{start}:{stop}" for start, stop in zip(starts, stops, strict=True))
