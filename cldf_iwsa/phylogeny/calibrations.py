"""The user's table of ages, for clades and for ancient languages."""

import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, some
from ..formats.files.tables import Table
from ..formats.names import find_column, header_key, loosely
from ..formats.sheets.reader import read_plain_table
from .sample import Sample

_LANGUAGES = ("languages", "language", "taxa", "taxon")
_AGE = r"(age|date)?(years?)?(bp|ago)?"
_YOUNGEST, _OLDEST = re.compile(f"min(imum)?{_AGE}"), re.compile(f"max(imum)?{_AGE}")
_REMARK = re.compile(r"|id|no|(source|reference|note|comment|remark|reason|justification)s?")
_WIDEST_RATIO, _MOST_MILLENNIA = 50, 15
_ROOT = ("all", "root", "*")
_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


class Calibration(NamedTuple):
    name: str
    tips: frozenset[int]  # among the sample's languages
    youngest: float
    oldest: float

    @property
    def middle(self) -> float:
        return (self.youngest + self.oldest) / 2


def read_calibrations(path: Path, sample: Sample) -> tuple[list[Calibration], list[str]]:
    """The ages, and how they were read.

    A row with one language dates it, and one with several dates their last common ancestor.
    """
    table = read_plain_table(path, _LANGUAGES)
    found = []
    for row, cells in enumerate(zip(*_columns(table), strict=True)):
        try:
            found.append(_calibration(sample, *cells))
        except InputError as error:
            raise table.error(row, str(error)) from None
    _check_together(table, found)
    return found, [*(_in_words(each, sample) for each in found), *_on_the_present(found, sample)]


def _columns(table: Table) -> list[list[str]]:
    """Name, languages, and the least and greatest age. Another column may change their sense."""
    header, age = table.header, find_column(table.header, "age")
    bounds = (
        next((name for name in header if pattern.fullmatch(header_key(name))), age)
        for pattern in (_YOUNGEST, _OLDEST)
    )
    used = [find_column(header, "name", "clade"), find_column(header, *_LANGUAGES), *bounds]
    if not all(used[1:]) or not table.rows:
        raise InputError(
            f"{table.name} needs the columns Languages, Min and Max, and a row for each age."
        )
    if others := [n for n in header if n not in used and not _REMARK.fullmatch(header_key(n))]:
        raise InputError(
            f"{table.name}: ages are read from Min and Max alone, in years before the present. "
            f"Remove the column {others[0]}, or call it Note."
        )
    return [table.column(name) if name else [""] * len(table.rows) for name in used]


def _in_words(age: Calibration, sample: Sample) -> str:
    names = some(sorted(sample.language_names[tip] for tip in age.tips))
    what = "the root" if len(age.tips) == len(sample.languages) else f"the ancestor of {names}"
    span = " to ".join(f"{each:,.10g}" for each in sorted({age.youngest, age.oldest}))
    return f"Dated {names if len(age.tips) == 1 else what}: {span} years ago."


def _on_the_present(found: Sequence[Calibration], sample: Sample) -> list[str]:
    tips = [each for each in found if len(each.tips) == 1]
    if len(tips) < len(sample.languages) or not (offset := min(each.middle for each in tips)):
        return []
    if min(each.youngest for each in tips) < offset:
        raise InputError("BEAST counts from the youngest language, so give that one a single age.")
    return [
        f"BEAST's trees count from the youngest language: add {offset:,.10g} years to their "
        "heights. The ages in its log count from the present."
    ]


def _calibration(sample: Sample, name: str, languages: str, least: str, most: str) -> Calibration:
    tips = _tips(sample, languages)
    if len(tips) == 1:
        least, most = least or most, most or least
    youngest, oldest = _age(least, "Min"), _age(most, "Max")
    if youngest > oldest:
        raise InputError(f"Min is {least}, which is more than Max. Ages count back from today.")
    if len(tips) > 1 and youngest == oldest:
        raise InputError("a clade's age is never known exactly, so give a Max above its Min.")
    return Calibration(name, tips, youngest, oldest)


def _age(cell: str, column: str) -> float:
    if not _NUMBER.fullmatch(cell) or _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"{column} is {cell!r}, which is no plain age. Write years before the present, with no "
            "separator for thousands: 2500 for 500 BC."
        )
    return float(cell)


def _tips(sample: Sample, cell: str) -> frozenset[int]:
    catalogue = sample.wordlist.languages
    known = {loosely(name): name for name in (*catalogue.names, *catalogue.ids)}
    if loosely(cell) in _ROOT and loosely(cell) not in known:
        return frozenset(range(len(sample.languages)))
    # A name may hold commas and spaces, so the first way of parting that gives only names counts.
    ways = [
        [n.strip() for n in re.split(e, cell) if n.strip()]
        for e in ("\n", ";", "[;,\n]", r"[\s;,]")
    ]
    names = next((way for way in ways if all(loosely(name) in known for name in way)), ways[2])
    if not names:
        raise InputError("it names no language.")
    exact = {*catalogue.names, *catalogue.ids}
    chosen = {
        catalogue.index(n if n in exact else known.get(loosely(n), n), "language") for n in names
    }
    place = {language: tip for tip, language in enumerate(sample.languages.tolist())}
    # Without one of its languages, a clade may have a younger ancestor than the one that was dated.
    if absent := sorted(catalogue.names[each] for each in chosen - place.keys()):
        raise InputError(f"not among the exported languages: {some(absent)}.")
    return frozenset(map(place.__getitem__, chosen))


def _check_together(table: Table, found: Sequence[Calibration]) -> None:
    for (row, own), (other_row, other) in permutations(enumerate(found), 2):
        cause = ""
        if own.tips == other.tips:
            cause = "it dates the same languages as"
        elif own.name and loosely(own.name) == loosely(other.name):
            cause = "a clade's languages belong in one cell, but it has the same name as"
        elif 0 < own.oldest < min(other.oldest / _WIDEST_RATIO, _MOST_MILLENNIA):
            cause = "it seems to be in another unit than"
        elif own.tips < other.tips:
            cause = "it is older than its ancestor in" * (own.youngest >= other.oldest)
        elif own.tips & other.tips and not own.tips > other.tips:
            cause = "no tree has both its clade and that in"
        if cause:
            raise table.error(row, f"{cause} row {table.numbers[other_row]}.")
