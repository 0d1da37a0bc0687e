"""What people write for a cognate set: a name, several, a doubt, a loan, or that there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ...phonetics.cells import NO_FORM

_SIGNS = r"[?()\[\]\s]*"
# A number or a letter, perhaps after a name; `.0` is a spreadsheet's way to write a whole number.
_CODE = re.compile(rf"({_SIGNS})(?:([-−]?)(\d+)(?:\.0+)?|([^\W\d_]|\w[\w-]*\d[a-z]?))({_SIGNS})")
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]+)?[Ee]\+[0-9]{1,2}")
_BETWEEN = re.compile(r"\s*[,;]\s*")
_PERHAPS_BETWEEN = re.compile(r"\s*[,;/|&+]\s*|\s+(?!\?)")
_PART = re.compile(r"[^\s,+\[\]]+(?:,[^\s,+\[\]]+)*")  # of `1 2,3`, `1 + 2` or `[1, 2]`
_ALPHANUMERIC = re.compile(r"[^\W_]")
_MAX_CHARACTERS = 200
# The headers of columns with experts' sets, as `header_key` spells them, best first.
SETS_OF_FORMS = ("cognatesetid", "cogid", "cognacy", "cognateset", "cognateclass")
SETS_OF_MORPHEMES = ("cogids", "partialids", "crossids")


class Label(NamedTuple):
    name: str
    is_doubtful: bool = False
    is_loan: bool = False  # by LingPy's minus sign


def is_no_set(cell: str) -> bool:
    return cell in NO_FORM or not _ALPHANUMERIC.search(cell)


def labels_in(cells: Sequence[str]) -> list[list[Label]]:
    """The sets in each cell of a column that people typed."""
    counts = Counter(cells)
    alone = {label.name for cell in counts if (label := _code(cell))}
    found = {cell: [] if is_no_set(cell) else _labels(cell, alone) for cell in counts}
    # Among numbers, a word such as `loan` or `x` is a remark.
    numbered = sum(counts[cell] for cell, each in found.items() if each and each[0].name.isdigit())
    if numbered > 0.8 * sum(counts[cell] for cell, each in found.items() if each):
        found |= {cell: [] for cell in counts if not any(map(str.isdigit, cell))}
    return list(map(found.__getitem__, cells))


def labels_by_part(cells: Sequence[str], by_morpheme: bool) -> list[list[list[Label]]]:
    """As `labels_in`, for each morpheme or else the whole form, and without LingPy's `0`."""
    parts = [_PART.findall(cell) if by_morpheme else [cell] for cell in cells]
    labels = iter(labels_in([part for each in parts for part in each]))
    return [[[e for e in next(labels) if e.name != "0"] for _ in each] for each in parts]


def _code(text: str) -> Label | None:
    text = f"{float(text):.0f}" if _EXPONENT.fullmatch(text) else normalize("NFKC", text)
    match = _CODE.fullmatch(text) if len(text) < _MAX_CHARACTERS else None
    return match and Label(
        match[3] or match[4], bool((match[1] + match[5]).strip()), bool(match[2])
    )


def _labels(cell: str, alone: set[str]) -> list[Label]:
    """A name such as `bark, skin-1` or `12/3` stays whole, unless its parts are known as sets."""
    for between in (_BETWEEN, _PERHAPS_BETWEEN) if len(cell) < _MAX_CHARACTERS else ():
        codes = [_code(part) for part in between.split(cell) if not is_no_set(part)]
        labels = list({code.name: code for code in codes if code}.values())
        if all(codes) and (between is _BETWEEN or any(each.name in alone for each in labels)):
            return labels
    return [Label(cell.rstrip("? "), cell.endswith("?"))]


def restarts_in_each_concept(pairs: set[tuple[str, int]]) -> bool:
    """Whether set 1 of one concept has nothing to do with set 1 of the next."""
    spread, richness = Counter(set_ for set_, _ in pairs), Counter(concept for _, concept in pairs)
    if 2 * max(spread.values(), default=0) <= max(len(richness), 2):
        return False
    recurring = sum(number for number in spread.values() if number > 1)
    return recurring > 0.75 * len(pairs) or len(spread) < 1.5 * max(richness.values())
