"""What a file that has been through EDICTOR says about the dataset that it was exported from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..cognates.study import Study
from ..data.judgements import Judgements
from ..errors import InputError
from ..formats.cldf.cognates import judgement_tables, read_judgements
from ..formats.files.tables import Table
from ..formats.names import find_column, header_key
from ..formats.sheets.reader import read_sheet
from ..formats.source import Source
from .earlier import with_earlier_names, with_earlier_segments
from .edictor import Line, Unit, lines_of, plain, respell, sets_header

_YES = ("yes", "y", "x", "true", "1")
_NO = ("", "no", "n", "false", "0")
_FIXED = ("DOCULECT", "CONCEPT", "IPA", "TOKENS")
_SET_NUMBER = re.compile(r"[0-9]{1,18}")


class Edit(NamedTuple):
    unit: Unit
    number: int  # of its set; 0 for none
    alignment: list[str]  # of the unit's segments
    is_realigned: bool
    is_confirmed: bool


class Edited(NamedTuple):
    study: Study  # as the file shows it
    judgements: Judgements  # those that were exported
    edits: list[Edit]
    absent_forms: int
    other_columns: list[str]


def read_edits(study: Study, path: Path) -> Edited:
    table = read_sheet(path, {"layout": "long"}).table
    if not (find_column(table.header, "check") and find_column(table.header, "id")):
        raise InputError(
            f"{path} has no columns ID and _CHECK, so it is not known to come from this dataset. "
            "Edit a file that `cldfbench iwsa.export --format edictor` wrote."
        )
    if not table.rows:
        raise InputError(f"{path} has no forms.")
    try:
        judgements, lines = _exported(study.source, _exportable(study), table)
    except InputError:
        if not (earlier := _as_exported_earlier(study, table)):
            raise
        study, judgements, lines = earlier
    sets = sets_header(judgements)
    names = (*_FIXED, sets, "ALIGNMENT")
    columns = [_column(table, name) for name in names]
    marks = _column(table, "CONFIRMED") if find_column(table.header, "confirmed") else None
    edits = []
    for row, (line, *cells) in enumerate(zip(lines, *columns, strict=True)):
        given = dict(zip(names, cells, strict=True))
        try:
            _check_fixed_cells(line, given)
            numbers = _numbers(given[sets], len(line.units), sets)
            alignments = _alignments(given["ALIGNMENT"], line.units)
            confirmed = _confirmed(marks[row].lower() if marks else "", numbers)
        except InputError as error:
            raise table.error(row, str(error)) from None
        for unit, number, shown in zip(line.units, numbers, alignments, strict=True):
            is_realigned = bool(shown) and shown != (unit.alignment or unit.tokens)
            aligned = respell(shown or unit.alignment or unit.tokens, unit.tokens, unit.segments)
            edits.append(Edit(unit, number, aligned or [], is_realigned, number in confirmed))
    known = set(map(header_key, lines[0].cells))
    others = [n for n in table.header if header_key(n) not in known and any(table.column(n))]
    edits.sort(key=lambda edit: edit.unit[:2])
    return Edited(study, judgements, edits, len(study.wordlist) - len(lines), others)


def _column(table: Table, name: str) -> list[str]:
    header = find_column(table.header, header_key(name))
    if header is None:
        raise InputError(f"{table.name}: the column {name} is missing.")
    return table.column(header)


def _exported(
    source: Source, candidates: Iterable[Judgements], table: Table
) -> tuple[Judgements, list[Line]]:
    """The judgements that the file was written from, and each of its rows as it was."""
    ids, checks = _column(table, "ID"), _column(table, "_CHECK")
    first_row: dict[str, int] = {}
    for row, id_ in enumerate(ids):
        if first_row.setdefault(id_, row) != row:
            raise table.error(row, f"the ID {id_} occurs twice.")
    name, stale = source.path or source.name, []
    for judgements in candidates:
        line_of = {line.cells["ID"]: line for line in lines_of(source, judgements)}
        expected = [line_of[id_].cells["_CHECK"] if id_ in line_of else "unknown" for id_ in ids]
        if checks == expected:
            return judgements, [line_of[id_] for id_ in ids]
        differing = [row for row, check in enumerate(checks) if check != expected[row]]
        stale.append(differing[0])
        for row in differing:
            if checks[row].partition("-")[0] != expected[row].partition("-")[0]:
                raise table.error(
                    row,
                    f"this form is not in {name}. The file comes from another dataset, or the "
                    "row was added; new forms belong in the dataset itself.",
                )
    raise table.error(
        stale[0],
        f"this form's set or alignment in {name} is not the one that was exported. "
        "Merge the file into the dataset that it was exported from.",
    )


def _as_exported_earlier(study: Study, table: Table) -> tuple[Study, Judgements, list[Line]] | None:
    if study.unwritten or not {"_KEY", "_SET", "_CHECK", "TOKENS", "IPA"} <= set(table.header):
        return None
    if not (found := with_earlier_segments(study.source, table)):
        return None
    study = Study(found[0], study.workers)
    renamed = (with_earlier_names(each, found[1], table) for each in _exportable(study))
    return study, *_exported(study.source, renamed, table)


def _exportable(study: Study) -> Iterator[Judgements]:
    yield study.find(None) or Judgements.of()
    yield study.source.optional_experts(study.unwritten) or Judgements.of()
    if study.found:  # A `Result` shows its alignments, even if it was written without them.
        yield study.aligned
    source, package = study.source, study.source.package
    yield from map(source.without_placeholder, source.all_codings())
    for table in map(package.read, judgement_tables(package)):  # Version 0.1.0 took a table whole.
        whole = read_judgements(package, table, source.forms, source.wordlist).judgements
        yield source.without_placeholder(whole)


def _check_fixed_cells(line: Line, given: dict[str, str]) -> None:
    for name in _FIXED:
        if given[name] != line.cells[name] and plain(given[name]) != plain(line.cells[name]):
            raise InputError(
                f"{name} was changed from {line.cells[name].strip()!r} to {given[name]!r}. Only "
                "sets and alignments are merged: change it back, and correct the dataset itself."
            )


def _numbers(cell: str, units: int, header: str) -> list[int]:
    items = cell.split() or ["0"] * units
    if len(items) != units or not all(map(_SET_NUMBER.fullmatch, items)):
        wanted = "one whole number" if units == 1 else f"{units} whole numbers, one for a morpheme"
        raise InputError(f"{header} is {cell!r}, but must be {wanted}. Write 0 for no set.")
    return [int(item) for item in items]


def _alignments(cell: str, units: list[Unit]) -> list[list[str]]:
    """For each unit its part of the cell. An emptied cell changes nothing."""
    spelling = {unicodedata.normalize("NFC", t): t for unit in units for t in unit.tokens}
    parts: list[list[str]] = [[]]
    for item in cell.split():
        if item == "+" and len(units) > 1:
            parts.append([])
        else:
            parts[-1].append(item)
    if not cell:
        return [[] for _ in units]
    if not _align(parts, units):
        parts = [[spelling.get(item, item) for item in plain(" ".join(p)).split()] for p in parts]
    if not _align(parts, units):
        raise InputError(f"the ALIGNMENT {cell!r}, without its gaps, is not the row's TOKENS.")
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
