"""What people write for a cognate set: a name, several, a doubt, a loan, or that there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse
from typing import NamedTuple
from unicodedata import normalize

from ...errors import tally
from ...phonetics.cells import NO_FORM

_SIGNS = r"[?*()\[\]\s]*"
# A number or a letter, perhaps after a name; `.0` is a spreadsheet's way to write a whole number.
_CODE = re.compile(
    rf"({_SIGNS})(?:([-−–—‐]?)(\d+)(?:\.0+)?|([^\W\d_]|\w[\w-]*\d[a-z]?|\d+[^\W\d_]))({_SIGNS})"
)
_LOAN = r"loan(?: ?word)?|borrow(?:ed|ing)"
_NOTE = re.compile(rf"(?i)(?<=\S) ?[(\[](?!not?\b)[^][()\d]{{2,}}[)\]]$| (?:{_LOAN})$")
_LOAN_BY_LETTER = re.compile(r"(\d+) ?L")
_REMARK = re.compile(rf"(?i)\W*(?:{_LOAN}|unique|singleton|isolated?|unclear)\W*")
_ONE_NAME = re.compile(r"[\w./-]*\d[\w./-]*")
_OR = re.compile(r"\s+or\s+")
_EXPONENT = re.compile(r"-?[0-9](\.[0-9]+)?[Ee]\+[0-9]{1,2}")
_BETWEEN = re.compile(r"\s*[,;]\s*")
_PERHAPS_BETWEEN = re.compile(r"\s*[,;/|&+]\s*|\s+(?!\?)")
# A morpheme's share of `1 2,3`, `1 + 2`, `[1, 2]`, `1 (?) 2` or `1 2 or 3`.
_PART = re.compile(r"[^\s,+\[\]]+(?:(?:,| or )[^\s,+\[\]]+)*(?: \([^()\d]*\))?")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_DIGIT = re.compile(r"\d")
_MAX_CHARACTERS = 200
_FEW_CONCEPTS = 2  # as many as a set may well span, such as `arm` and `hand`
# The headers of columns with experts' sets, as `header_key` spells them, best first.
SETS_OF_FORMS = ("cognatesetid", "cogid", "cognacy", "cognateset", "cognateclass")
SETS_OF_MORPHEMES = ("cogids", "partialids", "crossids")


class Label(NamedTuple):
    name: str
    is_doubtful: bool = False
    is_loan: bool = False  # by LingPy's minus sign, or a note
    is_guess: bool = False  # since more than the name was written


def is_no_set(cell: str) -> bool:
    return cell in NO_FORM or not _ALPHANUMERIC.search(cell)


def labels_in(cells: Sequence[str]) -> list[list[Label]]:
    """The sets in each cell of a column that people typed."""
    counts = Counter(cells)
    alone = {label.name for cell in counts if (label := _code(cell))}
    found = {cell: [] if is_no_set(cell) else _labels(cell, alone) for cell in counts}
    # `1L` is a loan, unless it is one of a series with `1K`.
    for cell in counts:
        if (match := _LOAN_BY_LETTER.fullmatch(cell)) and f"{match[1]}K" not in counts:
            found[cell] = [Label(_number(match[1]), is_loan=True, is_guess=True)]
    unclear = set(filter(_REMARK.fullmatch, counts))
    # Among numbers, `x` or `not 2` is a remark too.
    numbered = sum(counts[cell] for cell, each in found.items() if each and each[0].name.isdigit())
    if numbered > 0.8 * sum(counts[c] for c, each in found.items() if each and c not in unclear):
        unclear |= {c for c, each in found.items() if each and not _is_one_name(each[0].name)}
    found |= {cell: [] for cell in unclear}
    return list(map(found.__getitem__, cells))


def notes_on(read: Sequence[tuple[str, list[Label]]]) -> list[str]:
    """For the summary: what was guessed or left out, given each cell and its sets."""
    guessed = [cell for cell, labels in read if any(label.is_guess for label in labels)]
    unclear = [cell for cell, labels in read if not (labels or is_no_set(cell))]
    notes = [f"Annotated sets, read as loans or doubts: {tally(guessed)}."] * bool(guessed)
    return notes + [left_out(unclear)] * bool(unclear)


def left_out(remarks: Sequence[str]) -> str:
    return f"Judgements left out, since they name no clear set: {tally(remarks)}."


def labels_by_part(
    cells: Sequence[str], by_morpheme: bool, notes: list[str] | None = None
) -> list[list[list[Label]]]:
    """As `labels_in`, for each morpheme or else the whole form, and without LingPy's `0`."""
    parts = [_PART.findall(c) if by_morpheme and c not in NO_FORM else [c] for c in cells]
    texts = [part for each in parts for part in each]
    labels = iter(found := labels_in(texts))
    if notes is not None:
        notes += notes_on(list(zip(texts, found, strict=True)))
    return [[[e for e in next(labels) if e.name != "0"] for _ in each] for each in parts]


def _is_one_name(name: str) -> bool:
    return len(name) < _MAX_CHARACTERS and bool(_ONE_NAME.fullmatch(name))


def _number(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _code(text: str) -> Label | None:
    if len(text) >= _MAX_CHARACTERS:
        return None
    text = f"{float(text):.0f}" if _EXPONENT.fullmatch(text) else normalize("NFKC", text)
    if (note := _NOTE.search(text)) and (label := _code(text[: note.start()])):
        is_loan = bool(re.search(_LOAN, note[0].lower()))
        is_doubtful = label.is_doubtful or not is_loan or "?" in note[0]
        return Label(label.name, is_doubtful, label.is_loan or is_loan, is_guess=True)
    if not (match := _CODE.fullmatch(text)):
        return None
    signs = (match[1] + match[5]).strip()
    return Label(match[4] or _number(match[3]), bool(signs), bool(match[2]), "*" in signs)


def _labels(cell: str, alone: set[str]) -> list[Label]:
    """A name such as `bark, skin-1` or `12/3` stays whole, unless its parts are known as sets."""
    if label := _code(cell):
        return [label]
    for between in (_BETWEEN, _OR, _PERHAPS_BETWEEN) if len(cell) < _MAX_CHARACTERS else ():
        codes = [_code(part) for part in between.split(cell) if not is_no_set(part)]
        labels = list({code.name: code for code in codes if code}.values())
        if all(codes) and between is _OR:
            return [each._replace(is_doubtful=True, is_guess=True) for each in labels]
        if all(codes) and (between is _BETWEEN or any(each.name in alone for each in labels)):
            return labels
    return [Label(cell.rstrip("? "), cell.endswith("?"))]


def remarks_among(sets: Sequence[str], concepts: Sequence[int]) -> set[str]:
    """Words that stand for a set in many concepts, where most other sets have numbers."""
    names = set(sets)
    words = set(filterfalse(_DIGIT.search, names))
    if not 0 < 2 * len(words) < len(names):
        return set()
    spread = Counter(set_ for set_, _ in set(zip(sets, concepts, strict=True)))
    return {name for name in words if spread[name] > _FEW_CONCEPTS and len(name) > 1}


def restarting_sets(pairs: set[tuple[str, int]]) -> set[str]:
    """The names whose set in one concept has nothing to do with that in the next."""
    spread, richness = Counter(set_ for set_, _ in pairs), Counter(concept for _, concept in pairs)
    if 2 * max(spread.values(), default=0) > max(len(richness), _FEW_CONCEPTS):
        recurring = sum(number for number in spread.values() if number > 1)
        if recurring > 0.75 * len(pairs) or len(spread) < 1.5 * max(richness.values()):
            return set(spread)
    # Else some concepts may: those that use no other names than the first few.
    found: set[str] = set()
    for first in (each for each in "1aA" if spread[each] > _FEW_CONCEPTS):
        place = {name: _place(name, first) for name in spread}
        others = {c for set_, c in pairs if not 0 <= place[set_] <= richness[c]}
        counted = {(set_, c) for set_, c in pairs if c not in others}
        starts = sum(set_ == first for set_, _ in counted)
        if _FEW_CONCEPTS < starts < len(counted) and 2 * starts > spread[first]:
            found.update(set_ for set_, _ in counted)
    return found


def _place(name: str, first: str) -> int:
    """How far it comes after the first number or letter; -1 if it is of another kind."""
    if first.isdecimal():
        return int(name) - 1 if name.isdecimal() and len(name) < 9 else -1
    return ord(name) - ord(first) if len(name) == 1 else -1
