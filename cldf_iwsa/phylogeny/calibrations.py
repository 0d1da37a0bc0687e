"""The user's table of ages, for clades and for ancient languages."""

import re
from collections.abc import Sequence
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, some
from ..formats.files.tables import Table
from ..formats.names import find_column, loosely
from ..formats.sheets.reader import read_plain_table
from .sample import Sample

_LANGUAGES = ("languages", "language", "taxa", "taxon")
_YOUNGEST, _OLDEST = ("min", "minage", "minimum", "age"), ("max", "maxage", "maximum", "age")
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


def read_calibrations(path: Path, sample: Sample) -> list[Calibration]:
    """A row with one language dates it, and one with several dates their last common ancestor."""
    table = read_plain_table(path, _LANGUAGES)
    headers = [find_column(table.header, *keys) for keys in (_LANGUAGES, _YOUNGEST, _OLDEST)]
    if not all(headers) or not table.rows:
        raise InputError(
            f"{path} needs the columns Languages, Min and Max, and a row for each age."
        )
    name = find_column(table.header, "name", "clade")
    names = table.column(name) if name else [""] * len(table.rows)
    found = []
    for row, cells in enumerate(zip(names, *(table.column(str(h)) for h in headers), strict=True)):
        try:
            found.append(_calibration(sample, *cells))
        except InputError as error:
            raise table.error(row, str(error)) from None
    _check_together(table, found)
    return found


def _calibration(sample: Sample, name: str, languages: str, least: str, most: str) -> Calibration:
    tips = _tips(sample, languages)
    if len(tips) == 1:
        least, most = least or most, most or least
    youngest, oldest = _age(least), _age(most)
    if youngest > oldest:
        raise InputError(f"Min is {least}, which is more than Max. Ages count back from today.")
    if len(tips) > 1 and youngest == oldest:
        raise InputError("a clade's age is never known exactly, so give a Max above its Min.")
    return Calibration(name, tips, youngest, oldest)


def _age(cell: str) -> float:
    if not _NUMBER.fullmatch(cell) or _THOUSANDS.fullmatch(cell):
        raise InputError(
            f"{cell!r} is no plain age. Write years before the present, such as 1500, without a "
            "separator for thousands."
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
        elif own.tips < other.tips:
            cause = "it is older than its ancestor in" * (own.youngest >= other.oldest)
        elif own.tips & other.tips and not own.tips > other.tips:
            cause = "no tree has both its clade and that in"
        if cause:
            raise table.error(row, f"{cause} row {table.numbers[other_row]}.")
