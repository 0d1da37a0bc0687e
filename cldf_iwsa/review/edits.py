"""What a reviewer's file says about the dataset that it was exported from."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ..cognates.study import Study
from ..data.judgements import Judgements
from ..data.traces import respell
from ..errors import InputError
from ..formats.cldf.corrections import LOAN, NO_LOAN, NOTE_HEADERS, Correction, What, read_notes
from ..formats.names import find_column, header_key
from ..formats.sheets.reader import read_sheet
from .edictor import (
    Check,
    Line,
    Unit,
    in_morphemes,
    note_check,
    note_in,
    plain,
    set_numbers,
    sets_header,
)
from .origins import Origin, column, find_origin
from .respelling import Respelt, boundary_of, carried, moved, respelt

_YES = ("yes", "y", "x", "true", "1")
_NO = ("", "no", "n", "false", "0")
_SET_NUMBER = re.compile(r"-?[0-9]{1,18}")


class Edit(NamedTuple):
    unit: Unit
    number: int  # of its set; 0 for none
    alignment: list[str]  # of the unit's segments
    is_realigned: bool
    is_confirmed: bool
    is_gone: bool = (
        False  # with a boundary or a morpheme that was deleted, which vouches for nothing
    )


def read_edits(study: Study, path: Path) -> Edited:
    table = read_sheet(path, {"layout": "long"}).table
    if not (find_column(table.header, "check") and find_column(table.header, "id")):
        raise InputError(
            f"{path} has no columns ID and _CHECK, so it is not known to come from this dataset. "
            "Edit a file that `cldfbench iwsa.export --format edictor` wrote."
        )
    if not table.rows:
        raise InputError(f"{path} has no forms.")
    return Edited(find_origin(study, table))


class Edited:
    """The `edits` of sets, the `corrections` of forms, and what could not be merged."""

    def __init__(self, origin: Origin) -> None:
        self.study, self._origin, self._table = origin.study, origin, origin.table
        self._wordlist, self._sets = origin.study.wordlist, sets_header(origin.judgements)
        self.edits: list[Edit] = []
        self.corrections: list[Correction] = []
        self.respelt: dict[int, Respelt] = {}  # by form
        self.other_ipa: list[str] = []
        self._apart: dict[tuple[int, int], int] = {}
        self._shown_as_loans: dict[int, Line] = {}  # by form
        rows = self._rows()
        as_exported = itemgetter(*(rows[0].keys() - {"ID", "_KEY"}))
        for row, line in origin.lines.items():
            if as_exported(rows[row]) == as_exported(line.cells) and not line.check.is_loan:
                self._take_unedited(line)
                continue
            try:
                self._read(line, rows[row], row in origin.realigned)
            except InputError as error:
                raise self._table.error(row, str(error)) from None
        self._confirm_for([rows[row] for row in origin.other_words])
        self._mark_vouched_loans()
        self.edits.sort(key=lambda edit: edit.unit[:2])
        self.other_words, self.other_sets = (
            [f"{rows[r].get('_KEY') or rows[r]['ID']} (row {self._table.numbers[r]})" for r in each]
            for each in (origin.other_words, origin.other_sets)
        )
        self.absent_forms = max(len(self._wordlist) - len(rows), 0)

    def _rows(self) -> list[dict[str, str]]:
        table = self._table
        names = ("ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS", self._sets, "ALIGNMENT", "_CHECK")
        columns = {name: column(table, name) for name in names}
        optional = {name: (header_key(name),) for name in ("CONFIRMED", "LOAN", "_KEY")}
        known = set(map(header_key, (*names, "PATTERNS", "_STATUS", "_CONFIDENCE", "_SET")))
        for name, keys in {**optional, "NOTE": NOTE_HEADERS}.items():
            if header := find_column(table.header, *keys):
                columns[name] = table.column(header)
                known.add(header_key(header))
        others = (name for name in table.header if header_key(name) not in known)
        self.other_columns = [name for name in others if any(table.column(name))]
        rows = zip(*columns.values(), strict=True)
        return [dict(zip(columns, cells, strict=True)) for cells in rows]

    def _take_unedited(self, line: Line) -> None:
        """What `_read` would find, for the many rows that are as they were exported."""
        for unit, number in zip(line.units, line.cells[self._sets].split(), strict=True):
            aligned = unit.alignment or unit.tokens
            if unit.tokens != unit.segments:
                aligned = respell(aligned, unit.tokens, unit.segments) or []
            self.edits.append(Edit(unit, int(number), aligned, False, False))

    def _read(self, line: Line, given: dict[str, str], has_newer_alignment: bool) -> None:
        for name in ("DOCULECT", "CONCEPT"):
            if _differ(given[name], line.cells[name]):
                raise InputError(
                    f"{name} was changed from {line.cells[name].strip()!r} to {given[name]!r}, "
                    "which cannot be merged: change it back, and correct the dataset itself."
                )
        if _differ(given["IPA"], line.cells["IPA"]):
            self.other_ipa.append(f"{self._wordlist.form_ids[line.form]} ({given['IPA']})")
        word = self._word(line, given["TOKENS"])
        signed = _numbers(given[self._sets], word, len(line.units), self._sets)
        numbers = [number if number >= 0 else self._set_of_loan(line, number) for number in signed]
        confirmed = _confirmed(given.get("CONFIRMED", "").lower(), list(map(abs, signed)))
        cell = "" if has_newer_alignment else given["ALIGNMENT"]
        exported = Check.of(given["_CHECK"])
        alignments = _alignments(cell, word, line.units, self._sets == "COGIDS", exported)
        for unit, number, written, (shown, is_realigned) in zip(
            word.units, numbers, signed, alignments, strict=True
        ):
            aligned = respell(shown or unit.alignment or unit.tokens, unit.tokens, unit.segments)
            is_confirmed = abs(written) in confirmed
            self.edits.append(Edit(unit, number, aligned or [], is_realigned, is_confirmed))
        gone = (unit for number, unit in enumerate(line.units) if number not in word.origins)
        self.edits += (Edit(unit, 0, [], False, False, True) for unit in gone)
        self._read_loan(line, given.get("LOAN"), min(signed) < 0, exported)
        if "NOTE" in given:
            self._read_note(line, given["NOTE"], exported)

    def _word(self, line: Line, cell: str) -> Respelt:
        if not _differ(cell, line.cells["TOKENS"]):
            return Respelt([], line.units, list(range(len(line.units))))
        old = self._wordlist.segments_of(line.form)
        word = respelt(cell, old, line.units, self._sets == "COGIDS", self._boundary)
        self.respelt[line.form] = word
        if word.segments != old:
            self._correct(line, "segments", " ".join(old), " ".join(word.segments))
        return word

    def _read_loan(self, line: Line, cell: str | None, is_negative: bool, exported: Check) -> None:
        """Only what the reviewer changed counts, since the dataset's mark may be newer."""
        is_loan = exported.is_loan
        if cell is not None:
            is_loan = cell.lower() in _YES
            if not is_loan and cell.lower() not in _NO:
                raise InputError(f"LOAN is {cell!r}. Write 1 or 0, and anything else in NOTE.")
        is_loan |= is_negative
        if is_loan and exported.is_loan and line.check.is_loan:
            self._shown_as_loans[line.form] = line
        if is_loan != exported.is_loan and is_loan != line.check.is_loan:
            self._correct(line, "loan", *((NO_LOAN, LOAN) if is_loan else (LOAN, NO_LOAN)))

    def _read_note(self, line: Line, cell: str, exported: Check) -> None:
        if note_check(cell) not in (exported.note, line.check.note):
            old = self._notes[line.form]
            unseen = old if line.check.note != exported.note else ""
            new = "; ".join(filter(None, (unseen, note_in(cell, old))))
            if new != old:
                self._correct(line, "note", old, new)

    def _correct(self, line: Line, what: What, old: str, new: str) -> None:
        self.corrections.append(Correction(self._wordlist.form_ids[line.form], what, old, new))

    def _set_of_loan(self, line: Line, number: int) -> int:
        """`-5` is a loan in set 5. If that is another concept's, the number only says `loan`."""
        concept = int(self._wordlist.concept[line.form])
        if concept in self._concepts_of.get(-number, {concept}):
            return -number
        return self._apart.setdefault((concept, number), -len(self._apart) - 1)

    def _confirm_for(self, rows: list[dict[str, str]]) -> None:
        """A row that cannot be merged may still be the one that confirms its set."""
        confirmed: set[str] = set()
        for given in rows:
            mark, numbers = given.get("CONFIRMED", "").lower(), given[self._sets].split()
            confirmed.update(set(mark.split()) & set(numbers) or numbers * (mark in _YES))
        for place, edit in enumerate(self.edits if confirmed else ()):
            if str(edit.number) in confirmed:
                self.edits[place] = edit._replace(is_confirmed=True)

    def _mark_vouched_loans(self) -> None:
        """An inferred loan in a set that the expert vouched for must outlast the next run."""
        if not self._shown_as_loans:
            return
        numbers, sets = set_numbers(self._origin.judgements), self._origin.judgements.cognateset
        vouched = set()
        for edit in self.edits:
            before = 0 if edit.unit.row is None else numbers[sets[edit.unit.row]]
            if edit.is_confirmed or edit.is_realigned or edit.number != before and not edit.is_gone:
                vouched |= {edit.number, before}
        is_marked = self.study.stored_loans.is_marked
        for unit, number, *_ in self.edits:
            is_vouched = number and number in vouched and not is_marked[unit.form]
            if is_vouched and (line := self._shown_as_loans.pop(unit.form, None)):
                self._correct(line, "loan", "", LOAN)

    @cached_property
    def judgements(self) -> Judgements:
        """Those that were exported, with the slices and alignments of the corrected words."""
        old = self._origin.judgements
        slices, alignments = old.listed("slice"), old.listed("alignment")
        for row, form in enumerate(old.form.tolist()):
            if word := self.respelt.get(form):
                unit = next((each for each in word.units if each.row == row), None)
                before = self._wordlist.segments_of(form)
                slices[row] = unit.slice if unit else moved(slices[row], before, word.segments)
                aligned = unit and respell(unit.alignment, unit.tokens, unit.segments)
                alignments[row] = " ".join(aligned or ())
        return replace(old, slice=slices, alignment=alignments)

    @cached_property
    def _boundary(self) -> list[str]:
        return boundary_of(self._wordlist)

    @cached_property
    def _notes(self) -> list[str]:
        return read_notes(self.study.source.forms)

    @cached_property
    def _concepts_of(self) -> dict[int, set[int]]:
        """By the number that a set was exported with."""
        old, concepts = self._origin.judgements, defaultdict(set)
        numbers = set_numbers(old)
        for set_, form in zip(old.cognateset, old.form.tolist(), strict=True):
            concepts[numbers[set_]].add(int(self._wordlist.concept[form]))
        return concepts


def _differ(given: str, exported: str) -> bool:
    return given != exported and plain(given) != plain(exported)


def _numbers(cell: str, word: Respelt, units_before: int, header: str) -> list[int]:
    units = len(word.units)
    items = cell.replace("−", "-").split() or ["0"] * units
    if len(items) == units_before != units:  # EDICTOR leaves the sets alone when a `+` is added.
        items = ["0" if origin is None else items[origin] for origin in word.origins]
    if len(items) != units or not all(map(_SET_NUMBER.fullmatch, items)):
        wanted = "one whole number" if units == 1 else f"{units} whole numbers, one for a morpheme"
        raise InputError(f"{header} is {cell!r}, but must be {wanted}. Write 0 for no set.")
    return [int(item) for item in items]


def _alignments(
    cell: str, word: Respelt, before: list[Unit], partial: bool, exported: Check
) -> list[tuple[list[str], bool]]:
    """For each unit its part of the cell, or nothing; and whether the reviewer realigned it.

    When TOKENS change, EDICTOR puts them in the alignment, drops its gaps, or leaves it alone.
    """

    def is_edited(part: list[str], unit: Unit, origin: int | None) -> bool:
        if origin is not None and exported.proposed(origin, part, len(before)):
            return False
        return part != (unit.alignment or unit.tokens)

    if not cell:
        return [([], False) for _ in word.units]
    if parts := _parts(cell, word.units, partial):
        is_reset = bool(word.segments) and parts == [unit.tokens for unit in word.units]
        return [
            ([], False) if is_reset else (part, is_edited(part, unit, origin))
            for part, unit, origin in zip(parts, word.units, word.origins, strict=True)
        ]
    if not (parts := _parts(cell, before, partial)):
        raise InputError(f"the ALIGNMENT {cell!r}, without its gaps, is not the row's TOKENS.")
    found: list[tuple[list[str], bool]] = []
    for unit, origin in zip(word.units, word.origins, strict=True):
        if origin is None:
            found.append(([], False))
        else:
            part, old = parts[origin], before[origin]
            found.append((carried(part, old.tokens, unit.tokens), is_edited(part, old, origin)))
    return found


def _parts(cell: str, units: list[Unit], partial: bool) -> list[list[str]] | None:
    parts = in_morphemes(cell.split(), partial)
    if not _align(parts, units):
        spelling = {unicodedata.normalize("NFC", t): t for unit in units for t in unit.tokens}
        parts = [[spelling.get(item, item) for item in plain(" ".join(p)).split()] for p in parts]
        parts = list(filter(None, parts))
        return parts if _align(parts, units) else None
    return parts


def _align(parts: list[list[str]], units: list[Unit]) -> bool:
    return len(parts) == len(units) and all(
        respell(part, unit.tokens, unit.tokens) is not None
        for part, unit in zip(parts, units, strict=True)
    )


def _confirmed(mark: str, numbers: list[int]) -> list[int]:
    named = [number for number in numbers if str(number) in mark.split()]
    if mark in _NO:
        return []
    if named and set(mark.split()) == set(map(str, named)):
        return named
    if mark in _YES:
        return numbers
    raise InputError(
        f"CONFIRMED is {mark!r}. Write yes, or the numbers of this row's sets, or leave it empty."
    )
