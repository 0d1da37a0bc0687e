"""EDICTOR's wordlist: one line for each form, with its sets as numbers.

EDICTOR splits lines at tabs and knows no quoting, shows cells as HTML, takes any header that ends
in ID for cognates, and drops comments when it saves. So a file's origin is recorded in its cells.
"""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from json.encoder import encode_basestring_ascii
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from .._compute.arrays import Array
from ..cognates.study import Study
from ..data.judgements import EXPERT, Judgements, Slice
from ..data.morphemes import marked_morphemes
from ..data.traces import respell
from ..data.wordlist import GAP, Catalogue, Wordlist
from ..errors import InputError
from ..formats.cldf.corrections import read_notes
from ..formats.files.escapes import FORMULA_STARTS, as_text
from ..formats.source import Source
from ..phonetics.sounds import is_boundary

log = logging.getLogger("cldf_iwsa")

BETWEEN_MORPHEMES = " + "
BOUNDARY_IN_UNIT = "·"
_NO_MARKUP = {"<": "‹", ">": "›", '"': "”"}
_IN_NAMES = str.maketrans({**_NO_MARKUP, "|": "¦"})  # A bar parts the names in saved settings.
_IN_TOKENS = str.maketrans(_NO_MARKUP)
_LOOKALIKES = {"(": "⟮", ")": "⟯"}  # for segments that mean something in an alignment
_USUAL_CHECK = len("f12345678-s12345678")
_HIDDEN = ("_KEY", "_CHECK", "PATTERNS")
_UNTIDY = re.compile(r'[\s<>"|]')
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


class Unit(NamedTuple):
    """What has one set number: a whole form, or a morpheme."""

    form: int
    slice: Slice
    row: int | None  # among the judgements
    segments: list[str]
    tokens: list[str]  # the segments as the file shows them
    alignment: list[str]  # of the tokens; empty if none is stored


class Check(NamedTuple):
    """What a row's cell `_CHECK` records of it, as it was exported."""

    word: str
    state: str  # of its sets and alignments
    is_loan: bool
    note: str
    proposal: str = ""  # the shapes of its alignments, if the file shows some that are not stored

    @classmethod
    def of(cls, cell: str) -> Check:
        if len(cell) == _USUAL_CHECK and cell[0] == "f" and cell[9:11] == "-s":
            return cls(cell[:9], cell[10:], False, "")
        parts = defaultdict(str, {part[:1]: part for part in cell.split("-")})
        return cls(parts["f"], parts["s"], "l" in parts, parts["n"], parts["a"])

    def __str__(self) -> str:
        parts = self.word, self.state, "l" * self.is_loan, self.note, self.proposal
        return "-".join(filter(None, parts))

    def proposed(self, unit: int, alignment: list[str], units: int) -> bool:
        shapes = self.proposal[1:].split(".")
        return len(shapes) == units and shapes[unit] == _shape(alignment)


def _shape(alignment: list[str]) -> str:
    """Where the gaps and brackets are. It outlasts a corrected sound."""
    return _checksum(" ".join([cell if cell in (GAP, "(", ")") else "x" for cell in alignment]))


class Line(NamedTuple):
    cells: dict[str, str]
    units: list[Unit]
    check: Check

    @property
    def form(self) -> int:
        return self.units[0].form


def set_numbers(judgements: Judgements) -> dict[str, int]:
    ids = list(dict.fromkeys(judgements.cognateset))
    return dict(zip(ids, _numbers(ids), strict=True))


def _numbers(ids: Sequence[str]) -> Sequence[int]:
    """The IDs themselves where EDICTOR can take them."""
    return [int(id_) for id_ in ids] if all(map(_NUMBER.fullmatch, ids)) else range(1, len(ids) + 1)


def sets_header(judgements: Judgements) -> str:
    return "COGIDS" if judgements.is_partial else "COGID"


def exported_lines(study: Study) -> list[Line]:
    """The rows of the export, one for each form. Any of them, edited or not, can be merged."""
    stored = study.found if study.kind or not study.unwritten else study.unwritten
    return list(lines_of(study.source, stored or Judgements.of(), loan_marks(study)))


def proposing(line: Line, aligned: Judgements) -> Line:
    """With alignments that the dataset lacks. A merge takes them only where one was edited."""
    cells, units, check = line
    texts = ["" if unit.row is None else aligned.alignment[unit.row] for unit in units]
    if texts == [cells["ALIGNMENT"]]:
        return line
    rows = [
        respell(text.split(), unit.segments, unit.tokens) or unit.tokens
        for text, unit in zip(texts, units, strict=True)
    ]
    if rows == [unit.alignment or unit.tokens for unit in units]:
        return line
    check = check._replace(proposal="a" + ".".join(map(_shape, rows)))
    return Line(cells | {"ALIGNMENT": joined(rows), "_CHECK": str(check)}, units, check)


def loan_marks(study: Study) -> Array:
    """A faulty table of loans is no reason to hold up a review."""
    try:
        return study.is_loan
    except InputError as error:
        log.warning("Going on without the loan marks. %s", error)
        return np.zeros(len(study.wordlist), bool)


def lines_of(source: Source, judgements: Judgements, is_loan: Array) -> Iterator[Line]:
    wordlist, numbers, header = source.wordlist, set_numbers(judgements), sets_header(judgements)
    languages, concepts = _labels(wordlist.languages), _labels(wordlist.concepts)
    written = source.forms.cells("form") or [""] * len(wordlist)
    notes = [note and shown(note) for note in read_notes(source.forms)]
    rows_of: list[list[int]] = [[] for _ in range(len(wordlist))]
    for row, form in enumerate(judgements.form.tolist()):
        rows_of[form].append(row)
    confidence = ["?" if x != x else f"{x:.2f}" for x in judgements.confidence.tolist()]
    partial, types = header == "COGIDS", wordlist.segment_types
    awkward = {each for each in types if each == GAP or _token(each, partial) != each}
    every = np.array(types, object)[wordlist.segments].tolist()
    forms = zip(
        _numbers(wordlist.form_ids), wordlist.form_ids, wordlist.language.tolist(),
        wordlist.concept.tolist(), pairwise(wordlist.offsets.tolist()), is_loan.tolist(),
        strict=True,
    )  # fmt: skip
    for form, (number, id_, language, concept, (start, stop), is_marked) in enumerate(forms):
        segments, rows = every[start:stop], rows_of[form]
        if len(rows) == 1 and not partial and awkward.isdisjoint(segments):  # as nearly all are
            aligned = judgements.alignment[rows[0]].split()
            is_plain = not aligned or [cell for cell in aligned if cell != GAP] == segments != []
        else:
            is_plain = False
        if is_plain:
            units = [Unit(form, (), rows[0], segments, segments, aligned)]
        else:
            units = _units(segments, judgements, form, rows, partial)
            rows = [unit.row for unit in units if unit.row is not None]
        automatic = [confidence[row] for row in rows if judgements.method[row] != EXPERT]
        sets = [judgements.cognateset[row] for row in rows]
        ids = id_, wordlist.languages.ids[language], wordlist.concepts.ids[concept]
        state = state_check(judgements, units, sets)
        check = Check(_word_check(ids, segments), state, is_marked, note_check(notes[form]))
        cells = {
            "ID": str(number),
            "DOCULECT": languages[language],
            "CONCEPT": concepts[concept],
            "IPA": shown(written[form]),
            "TOKENS": joined([unit.tokens for unit in units]),
            header: " ".join(
                [
                    "0" if u.row is None else str(numbers[judgements.cognateset[u.row]])
                    for u in units
                ]
            ),
            "ALIGNMENT": joined([unit.alignment or unit.tokens for unit in units]),
            "LOAN": "1" if is_marked else "0",
            "NOTE": notes[form],
            "CONFIRMED": "",
            "_STATUS": "automatic" if automatic else EXPERT if rows else "unjudged",
            "_CONFIDENCE": " ".join(automatic),
            "_SET": shown(" ".join(sets)),
            "_KEY": shown(id_),
            "_CHECK": str(check),
        }
        yield Line(cells, units, check)


def origin_check(wordlist: Wordlist, form: int, segments: list[str]) -> str:
    language = wordlist.languages.ids[wordlist.language[form]]
    concept = wordlist.concepts.ids[wordlist.concept[form]]
    return _word_check((wordlist.form_ids[form], language, concept), segments)


def _word_check(ids: Sequence[str], segments: list[str]) -> str:
    return f"f{_checksum(f'[{_items(ids)}, [{_items(segments)}]]')}"


def state_check(judgements: Judgements, units: Sequence[Unit], sets: Sequence[str]) -> str:
    parts = []
    for unit in units:
        is_automatic = unit.row is not None and judgements.method[unit.row] != EXPERT
        status = "true" if is_automatic else "false"
        parts.append(f"[{list(unit.slice)}, {status}, [{_items(unit.alignment)}]]")
    text = f"[[{_items(sets)}], [{', '.join(parts)}]]"
    return f"s{_checksum(text)}"


def note_check(cell: str) -> str:
    return f"n{_checksum(_items([text]))}" if cell and (text := plain(cell)) else ""


def note_in(cell: str, before: str) -> str:
    """The text of a cell NOTE, which may have grown from the note `before`."""
    if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS):
        cell = cell[1:]
    for code, stand_in in _IN_NAMES.items():
        if chr(code) in before and stand_in not in before:
            cell = cell.replace(stand_in, chr(code))
    return cell.replace("<br>", "\n").strip()  # EDICTOR's line break


def in_morphemes(items: list[str], partial: bool) -> list[list[str]]:
    parts: list[list[str]] = [[]]
    for item in items:
        if partial and item == "+":
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def plain(cell: str) -> str:
    """Without what spreadsheets and editors change unasked."""
    return " ".join(unicodedata.normalize("NFC", cell).strip().lstrip("'").split())


def write_lines(path: Path, lines: Sequence[Line]) -> None:
    header = list(lines[0].cells)
    shown = [name.lstrip("_") for name in header[1:] if name not in _HIDDEN]
    with path.open("w", encoding="utf-8", newline="") as file:
        for cells in (header, *(line.cells.values() for line in lines)):
            file.write("\t".join(cells) + "\n")
        file.write(f"#@basics={'|'.join(shown)}\n")
        if "COGIDS" in header:
            file.write("#@_morphology_mode=partial\n")


def _units(
    segments: list[str], judgements: Judgements, form: int, rows: list[int], partial: bool
) -> list[Unit]:
    """A second judgement of the same segments has no place in the file."""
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
        return BOUNDARY_IN_UNIT
    return _LOOKALIKES.get(segment) or segment.translate(_IN_TOKENS)


def joined(parts: list[list[str]]) -> str:
    text = BETWEEN_MORPHEMES.join(map(" ".join, parts))
    # EDICTOR trims this space, and would take an apostrophe for a sound.
    return " " + text if text.startswith(FORMULA_STARTS) else text


def shown(text: str) -> str:
    return as_text(" ".join(text.split()).translate(_IN_NAMES) if _UNTIDY.search(text) else text)


def _labels(catalogue: Catalogue) -> list[str]:
    """EDICTOR knows languages and concepts by name alone, so no two may share one."""
    labels = [shown(name) for name in catalogue.names]
    while True:
        _, kind, counts = np.unique(labels, return_inverse=True, return_counts=True)
        if counts.max() == 1:
            return labels
        for index in np.flatnonzero(counts[kind] > 1).tolist():
            is_first_try = labels[index] == shown(catalogue.names[index])
            labels[index] += f" ({shown(catalogue.ids[index]) if is_first_try else index + 1})"


def _items(texts: Iterable[str]) -> str:
    """Checksums are of JSON, which `json.dumps` writes too slowly for so many short lists."""
    return ", ".join(map(encode_basestring_ascii, texts))


def _checksum(text: str) -> str:
    return f"{crc32(text.encode()):08x}"
