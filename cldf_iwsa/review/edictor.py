"""EDICTOR's wordlist: one line for each form, with its sets as numbers.

EDICTOR splits lines at tabs and knows no quoting, shows cells as HTML, takes any header that ends
in ID for cognates, and drops comments when it saves. So a file's origin is recorded in its cells.
"""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..data.judgements import EXPERT, Judgements, Slice
from ..data.morphemes import marked_morphemes
from ..data.traces import trace
from ..data.wordlist import GAP, Catalogue, Wordlist
from ..formats.files.escapes import FORMULA_STARTS, as_text
from ..formats.source import Source
from ..phonetics.sounds import is_boundary

BETWEEN_MORPHEMES = " + "
_NO_MARKUP = {"<": "‹", ">": "›", '"': "”"}
_IN_NAMES = str.maketrans({**_NO_MARKUP, "|": "¦"})  # A bar parts the names in saved settings.
_IN_TOKENS = str.maketrans(_NO_MARKUP)
_LOOKALIKES = {"(": "⟮", ")": "⟯"}  # for segments that mean something in an alignment
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


class Unit(NamedTuple):
    """What has one set number: a whole form, or a morpheme."""

    form: int
    slice: Slice
    row: int | None  # among the judgements
    segments: list[str]
    tokens: list[str]  # the segments as the file shows them
    alignment: list[str]  # of the tokens; empty if none is stored


class Line(NamedTuple):
    cells: dict[str, str]
    units: list[Unit]


def set_numbers(judgements: Judgements) -> dict[str, int]:
    ids = list(dict.fromkeys(judgements.cognateset))
    return dict(zip(ids, _numbers(ids), strict=True))


def _numbers(ids: Sequence[str]) -> Sequence[int]:
    """The IDs themselves where EDICTOR can take them."""
    return [int(id_) for id_ in ids] if all(map(_NUMBER.fullmatch, ids)) else range(1, len(ids) + 1)


def sets_header(judgements: Judgements) -> str:
    return "COGIDS" if judgements.is_partial else "COGID"


def lines_of(source: Source, judgements: Judgements) -> Iterator[Line]:
    wordlist, numbers, header = source.wordlist, set_numbers(judgements), sets_header(judgements)
    languages, concepts = _labels(wordlist.languages), _labels(wordlist.concepts)
    written = source.forms.cells("form") or [""] * len(wordlist)
    rows_of: list[list[int]] = [[] for _ in range(len(wordlist))]
    for row, form in enumerate(judgements.form.tolist()):
        rows_of[form].append(row)
    confidence = ["?" if x != x else f"{x:.2f}" for x in judgements.confidence.tolist()]
    for form, number in enumerate(_numbers(wordlist.form_ids)):
        units = _units(wordlist, judgements, form, rows_of[form], header == "COGIDS")
        rows = [unit.row for unit in units if unit.row is not None]
        automatic = [row for row in rows if judgements.method[row] != EXPERT]
        language, concept = wordlist.language[form], wordlist.concept[form]
        sets = [judgements.cognateset[row] for row in rows]
        origin = origin_check(wordlist, form, wordlist.segments_of(form))
        state = (sets, [(unit.slice, unit.row in automatic, unit.alignment) for unit in units])
        cells = {
            "ID": str(number),
            "DOCULECT": languages[language],
            "CONCEPT": concepts[concept],
            "IPA": _name(written[form]),
            "TOKENS": _joined([unit.tokens for unit in units]),
            header: " ".join(
                "0" if unit.row is None else str(numbers[judgements.cognateset[unit.row]])
                for unit in units
            ),
            "ALIGNMENT": _joined([unit.alignment or unit.tokens for unit in units]),
            "CONFIRMED": "",
            "_STATUS": "automatic" if automatic else EXPERT if rows else "unjudged",
            "_CONFIDENCE": " ".join(confidence[row] for row in automatic),
            "_SET": _name(" ".join(sets)),
            "_KEY": _name(wordlist.form_ids[form]),
            "_CHECK": f"{origin}-s{_checksum(state)}",
        }
        yield Line(cells, units)


def origin_check(wordlist: Wordlist, form: int, segments: list[str]) -> str:
    language = wordlist.languages.ids[wordlist.language[form]]
    concept = wordlist.concepts.ids[wordlist.concept[form]]
    return f"f{_checksum((wordlist.form_ids[form], language, concept, segments))}"


def plain(cell: str) -> str:
    """Without what spreadsheets and editors change unasked."""
    return " ".join(unicodedata.normalize("NFC", cell).strip().lstrip("'").split())


def write_lines(path: Path, lines: Sequence[Line]) -> None:
    header = list(lines[0].cells)
    shown = [name.lstrip("_") for name in header[1:] if name not in ("_KEY", "_CHECK")]
    with path.open("w", encoding="utf-8", newline="") as file:
        for cells in (header, *(line.cells.values() for line in lines)):
            file.write("\t".join(cells) + "\n")
        file.write(f"#@basics={'|'.join(shown)}\n")
        if "COGIDS" in header:
            file.write("#@_morphology_mode=partial\n")


def respell(cells: Sequence[str], old: Sequence[str], new: Sequence[str]) -> list[str] | None:
    """An alignment of `old` as one of `new`; None if it does not align `old`."""
    traced = trace(cells, old)
    if traced is None:
        return None
    return [cell if n < 0 else new[n] for cell, n in zip(cells, traced, strict=True)]


def _units(
    wordlist: Wordlist, judgements: Judgements, form: int, rows: list[int], partial: bool
) -> list[Unit]:
    """A second judgement of the same segments has no place in the file."""
    segments = wordlist.segments_of(form)
    whole = tuple(range(len(segments)))
    row_of: dict[Slice, int | None] = {}
    free = set(whole)
    for row in rows if partial else rows[:1]:
        part = judgements.slice[row] or whole
        if free.issuperset(part):
            row_of[part] = row
            free -= set(part)
    for morpheme in marked_morphemes(segments) if partial else ():
        if rest := tuple(position for position in morpheme if position in free):
            row_of[rest] = None
    units = []
    for part, row_shown in sorted(row_of.items()) or [(whole, None)]:
        own = [segments[position] for position in part if segments[position] != GAP]
        tokens = [_token(segment, partial) for segment in own]
        stored = "" if row_shown is None else judgements.alignment[row_shown]
        alignment = (stored and respell(stored.split(), own, tokens)) or []
        units.append(Unit(form, part if partial else (), row_shown, own, tokens, alignment))
    return units


def _token(segment: str, partial: bool) -> str:
    if partial and is_boundary(segment):  # Within one unit, where EDICTOR must not split.
        return "·"
    return _LOOKALIKES.get(segment) or segment.translate(_IN_TOKENS)


def _joined(parts: list[list[str]]) -> str:
    text = BETWEEN_MORPHEMES.join(map(" ".join, parts))
    # EDICTOR trims this space, and would take an apostrophe for a sound.
    return " " + text if text.startswith(FORMULA_STARTS) else text


def _name(text: str) -> str:
    return as_text(" ".join(text.split()).translate(_IN_NAMES))


def _labels(catalogue: Catalogue) -> list[str]:
    """EDICTOR knows languages and concepts by name alone, so no two may share one."""
    labels = [_name(name) for name in catalogue.names]
    while True:
        _, kind, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if counts.max() == 1:
            return labels
        for index in np.flatnonzero(counts[kind] > 1).tolist():
            is_first_try = labels[index] == _name(catalogue.names[index])
            labels[index] += f" ({_name(catalogue.ids[index]) if is_first_try else index + 1})"


def _checksum(value: object) -> str:
    return f"{crc32(json.dumps(value).encode()):08x}"
