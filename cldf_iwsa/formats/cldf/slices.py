"""The part of a form that a judgement is about, as CLDF's Segment_Slice or a Morpheme_Index."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ...data.judgements import Slice
from ...data.morphemes import marked_morphemes, syllables
from ...data.wordlist import MAX_SEGMENTS, Wordlist
from ...errors import count
from ...phonetics.sounds import is_boundary
from .package import Component, is_ours

_RANGE = re.compile(r"(\d{1,6})(?::(\d{1,6}))?")
_MAX_SLICE = 10 * MAX_SEGMENTS


class _Counting(NamedTuple):
    """How a table numbers the parts of its forms."""

    term: str
    cells: list[str]
    numbers: list[list[int] | None]
    morphemes: dict[int, list[Slice]] | None  # of each form; None if segments are counted
    base: int
    is_plain: bool  # whether no guess was needed


def _counting(
    table: Component, rows: list[int], form: list[int], wordlist: Wordlist
) -> _Counting | None:
    # Some datasets leave the column without its CLDF property.
    term = "segmentSlice" if table.declared("segmentSlice") else "Segment_Slice"
    cells = table.cells(term)
    if by_index := not (cells and any(cells)):
        cells = table.cells(term := "Morpheme_Index")
    if not (cells and any(cells)):
        return None
    between = table.separator(term) or " "
    numbers = [_numbers(cells[row].replace(between, " ")) for row in rows]
    sliced = [(each, f) for each, f in zip(numbers, form, strict=True) if each]
    is_known = is_ours(table.spec) and not by_index
    cut = _cutter(wordlist)
    morphemes = {f: cut(wordlist.segments_of(f)) for f in set(form) if not is_known}
    room = [len(morphemes.get(f, ())) - max(each) for each, f in sliced]
    # Slices that count segments run past the number of morphemes nearly every time.
    counts_morphemes = by_index or sum(each >= 0 for each in room) > 0.9 * len(room)
    base = 0 if by_index and sum(0 in each for each, _ in sliced) > room.count(0) else 1
    for each, f in sliced if counts_morphemes else ():
        if max(each) - base >= len(morphemes[f]):
            morphemes[f] = syllables(wordlist.segments_of(f))
    is_plain = is_known or by_index and base == 1
    return _Counting(term, cells, numbers, morphemes if counts_morphemes else None, base, is_plain)


def _cutter(wordlist: Wordlist) -> Callable[[Sequence[str]], list[Slice]]:
    return marked_morphemes if any(map(is_boundary, wordlist.segment_types)) else syllables


def read_slices(
    table: Component, rows: list[int], form: list[int], forms: Component, wordlist: Wordlist
) -> tuple[list[Slice | str], list[str]]:
    """For these rows and their forms, the slice or what is wrong with it; and the unit taken."""
    if (counting := _counting(table, rows, form, wordlist)) is None:
        return [()] * len(form), []
    _, cells, numbers, morphemes, base, is_plain = counting
    unit = "segment" if morphemes is None else "morpheme"
    segment_cells, separator = forms.raw_cells("segments"), forms.separator("segments") or " "
    slices: list[Slice | str] = []
    for row, given, f in zip(rows, numbers, form, strict=True):
        items = morphemes[f] if morphemes else listed_items(segment_cells[f], separator)
        if given is None:
            slices.append(f"{cells[row][:40]!r} is not a slice such as 1:3.")
        elif wordlist.offsets[f] == wordlist.offsets[f + 1] or not (items and given):
            slices.append(())  # The form's cell may hold a null, such as `?`.
        elif base <= min(given) and max(given) - base < len(items):
            slices.append(tuple(position for n in given for position in items[n - base]))
        else:
            slices.append(
                f"{cells[row]!r} lies outside the form, which has {count(len(items), unit)}."
            )
    note = f"Took the slices in {table.spec.url} to count {unit}s, from {base}."
    return slices, [] if is_plain else [note]


def rewrite_slices(
    table: Component, rows: list[int], form: list[int], before: Wordlist,
    new: Mapping[int, Slice], forms: Component, after: Wordlist,
) -> None:  # fmt: skip
    """Give some rows `new` slices of their corrected forms, in the table's own unit."""
    counting, form_of = _counting(table, rows, form, before), dict(zip(rows, form, strict=True))
    column = counting and table.declared(counting.term)
    assert counting and column
    cells, between = table.table.raw_column(column.header), table.separator(counting.term) or " "
    for row, part in new.items():
        if counting.morphemes is None:
            cells[row] = slice_cells(forms, [form_of[row]], [part])[0].replace(" ", between)
        else:
            shared = [
                len(set(part) & set(e)) for e in _cutter(after)(after.segments_of(form_of[row]))
            ]
            cells[row] = str(shared.index(max(shared)) + counting.base)
    table.table.set_column(column.header, cells)


def _numbers(cell: str) -> list[int] | None:
    numbers: list[int] = []
    for item in cell.split():
        match = _RANGE.fullmatch(item)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= _MAX_SLICE - len(numbers):
            return None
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
