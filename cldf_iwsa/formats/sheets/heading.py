"""Which of the first rows of a wide table names its columns."""

import re
import unicodedata
from enum import IntEnum
from itertools import compress, islice

from ...errors import InputError
from ...phonetics.segmentation import is_clearly_ipa
from .clues import IN_COLUMNS, LABELS, basic_concepts, corner_key, is_label, lists_concepts
from .sheet import NoWordlist

_MOST_ROWS = 8
_CORNER = 4  # columns, of which one names the rows
_COMMENT = re.compile(r"# +\S")
_ABOUT_LANGUAGES = re.compile(r"iso(\d.*|code)?|glottocode|(language)?family|(sub)?group|branch")


class _Corner(IntEnum):
    """How surely a row's first cells show a header."""

    FACT = 0
    UNKNOWN = 1
    EMPTY = 2
    LIKELY = 3
    SURE = 4


def find_header(name: str, rows: list[list[str]]) -> tuple[int, list[str], list[list[str]], int]:
    """The place of the row of names; the header; the rows that share in it; and their end."""
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    least = max(2, max(filled, default=0) / 2)
    is_full = (n >= least and not _COMMENT.match(r[0]) for n, r in zip(filled, rows, strict=True))
    full = list(islice(compress(range(len(rows)), is_full), _MOST_ROWS))
    if len(full) < 2:
        raise NoWordlist(name)
    width = max(len(rows[n]) for n in full)
    tidy = {n: [*map(_tidy, rows[n]), *[""] * (width - len(rows[n]))] for n in full}
    corners = _candidates(tidy) or {full[0]: _Corner.UNKNOWN}
    surest, last = max(corners, key=corners.__getitem__), max(corners)
    start = 1 + max(
        (p for p, cell in enumerate(tidy[surest][:_CORNER]) if is_label(cell)), default=0
    )

    def merit(n: int) -> tuple[int, int]:
        """Groups and titles give the columns fewer names than the languages do."""
        names = set(compress(tidy[n][start:], tidy[last][start:])) - {""}
        return len(names), max(corners[n], _Corner.EMPTY)

    best, *others = sorted(corners, key=merit, reverse=True)
    if others and merit(others[0]) == merit(best) and tidy[others[0]] != tidy[best]:
        raise InputError(
            f"{name}: it is not clear whether row {best + 1} or row {others[0] + 1} names the "
            "columns. Delete the one that does not."
        )
    header = tidy[best]
    if corners[surest] > _Corner.EMPTY:  # `Gloss` and `Notes` may stand a row above the names.
        header = [own or other for own, other in zip(header, tidy[surest], strict=True)]
        header[:start] = tidy[surest][:start]
    # A row that is too long must show, so the header ends where its own cells do.
    return best, header[: max(len(rows[n]) for n in corners)], [tidy[n] for n in others], last + 1


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _candidates(rows: dict[int, list[str]]) -> dict[int, _Corner]:
    """The rows above the words that may be the header."""
    found: dict[int, _Corner] = {}
    least = _Corner.UNKNOWN
    for index, (number, row) in enumerate(rows.items()):
        has_header = max(found.values(), default=0) > _Corner.UNKNOWN
        corner, cells = _corner(row, has_header), list(filter(None, row))
        if index and is_clearly_ipa(cells) and (has_header or corner < _Corner.SURE):
            break
        if found and corner == _Corner.UNKNOWN:
            if has_header:
                break
            least = _Corner.LIKELY  # Words or a second title: only a label can tell.
        is_groups = corner <= _Corner.EMPTY and 2 * len(set(cells)) < len(cells)
        if corner >= least and not (is_groups and not found):
            found[number] = corner
    return found


def _corner(row: list[str], has_header: bool) -> _Corner:
    keys = list(map(corner_key, row[:_CORNER]))
    layouts = {LABELS[corner_key(cell)] for cell in row[:_CORNER] if is_label(cell)}
    # Before concepts, `English` is a language. Under a header, `word` is a concept.
    is_english = "english" in keys and row[0]
    if IN_COLUMNS in layouts or is_english and not basic_concepts(row):
        return _Corner.SURE
    if layouts or not (has_header or is_english) and (keys[0] in LABELS or lists_concepts(row)):
        return _Corner.LIKELY
    if _ABOUT_LANGUAGES.fullmatch(keys[0]):
        return _Corner.FACT
    return _Corner.UNKNOWN if row[0] else _Corner.EMPTY
