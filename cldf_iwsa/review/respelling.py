"""A word whose TOKENS the reviewer corrected: its new segments, and what becomes of its parts."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ..data.judgements import Slice
from ..data.morphemes import boundaries, closing_tones
from ..data.traces import respell
from ..data.wordlist import GAP, Wordlist
from ..errors import InputError
from .edictor import BOUNDARY_IN_UNIT, Unit, in_morphemes, plain


class Respelt(NamedTuple):
    segments: list[str]
    units: list[Unit]  # each with the judgement of the unit that it continues
    origins: list[int | None]  # for each, the number of that unit


def boundary_of(wordlist: Wordlist) -> list[str]:
    """What parts new morphemes. Where tones alone do, one mark would end that for all words."""
    is_marked = any(each.any() for each in boundaries(wordlist))
    return ["+"] if is_marked or not closing_tones(wordlist).any() else []


def respelt(
    cell: str, segments: list[str], units: list[Unit], partial: bool, boundary: list[str]
) -> Respelt:
    """`segments` and `units` are the word as it was exported."""
    shown = {unicodedata.normalize("NFC", t): t for unit in units for t in unit.tokens}
    spelling = {BOUNDARY_IN_UNIT: "+"} if partial else {}
    spelling |= {t: s for unit in units for t, s in zip(unit.tokens, unit.segments, strict=True)}
    tokens = [shown.get(item, item) for item in plain(cell).split()]
    parts = list(filter(None, in_morphemes(tokens, partial)))
    if not parts or {GAP, "(", ")"}.intersection(tokens):
        raise InputError(
            f"TOKENS is {cell!r}, but must hold the word's segments, without gaps or brackets."
        )
    origins, starts = _origins(units, parts)
    new: list[str] = []
    found = []
    for number, (part, origin) in enumerate(zip(parts, origins, strict=True)):
        if partial and (start := starts[number]) is not None:
            new += _before(segments, units, start)
        elif number:
            new += boundary
        own = [spelling.get(token, token) for token in part]
        place = tuple(range(len(new), len(new) + len(own))) if partial else ()
        new += own
        old = units[origin] if origin is not None else Unit(units[0].form, (), None, [], [], [])
        alignment = carried(old.alignment, old.tokens, part)
        found.append(Unit(old.form, place, old.row, own, part, alignment))
    if partial:
        new += _before(segments, units, len(units))
    return Respelt(new, found, origins)


def carried(alignment: list[str], old: list[str], new: list[str]) -> list[str]:
    """The same gaps round other tokens; empty unless those are as many."""
    return len(old) == len(new) and respell(alignment, old, new) or []


def moved(part: Slice, old: Sequence[str], new: Sequence[str]) -> Slice:
    """A slice of the old segments as one of the new."""
    places = _places(old, new)
    return tuple(sorted({places[position] for position in part if position in places}))


def _places(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each old position that is still there, the new one."""
    places: dict[int, int] = {}
    for _, start, stop, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        places.update(zip(range(start, stop), range(first, last), strict=False))
    return places


def _origins(units: list[Unit], parts: list[list[str]]) -> tuple[list[int | None], ...]:
    """For each part, the unit that goes on in it; and the unit that began where it does.

    Where a boundary came or went, a unit goes on in the part that has most of it.
    """
    if len(units) == len(parts):
        return list(range(len(parts))), list(range(len(parts)))
    unit_at = [number for number, unit in enumerate(units) for _ in unit.tokens]
    part_at = [number for number, part in enumerate(parts) for _ in part]
    places = _places([t for unit in units for t in unit.tokens], [t for p in parts for t in p])
    overlaps = Counter((unit_at[old], part_at[new]) for old, new in places.items())
    origins: list[int | None] = [None] * len(parts)
    for (unit, part), _ in overlaps.most_common():
        if origins[part] is None and unit not in origins:
            origins[part] = unit
    starts: list[int | None] = [0, *[None] * (len(parts) - 1)]
    for old, new in places.items():
        if old and new and unit_at[old - 1] != unit_at[old] and part_at[new - 1] != part_at[new]:
            starts[part_at[new]] = unit_at[old]
    return origins, starts


def _before(segments: list[str], units: list[Unit], number: int) -> list[str]:
    """The marks between a unit and the one before, for which the file always shows a plus."""
    covered = {position for unit in units for position in unit.slice}
    start = max(units[number - 1].slice, default=-1) + 1 if number else 0
    stop = min(units[number].slice, default=0) if number < len(units) else len(segments)
    return [segments[position] for position in range(start, stop) if position not in covered]
