"""One row for each form in a cell, without its notes."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import compress
from itertools import count as count_from

from ...errors import count, tally
from ...options import Reading
from ...phonetics.asjp import languages_in_asjp
from ...phonetics.cells import Cell, forms_in
from ..cldf.labels import SETS_OF_FORMS, SETS_OF_MORPHEMES
from ..cldf.segmenter import MAX_CHARACTERS, WHOLE_CELL, spelling_signs
from ..names import find_column, header_key
from .headers import column_for, column_of_forms
from .sheet import Sheet

_JUDGEMENTS = {*SETS_OF_FORMS, *SETS_OF_MORPHEMES, "alignment"}
_BETWEEN_SETS = re.compile(r" ?[,;/~|] ?")


def split_cells(sheet: Sheet, reading: Reading) -> Sheet:
    """In the languages that have no Segments. The cell as it was goes into the column Value."""
    table = sheet.table
    language, segments, id_ = (
        column_for(table.header, e) for e in ("Language_ID", "Segments", "ID")
    )
    form = column_of_forms(table)
    if not (language and form):
        return sheet
    languages, cells = table.column(language), table.column(form)
    done = {"", *(compress(languages, table.column(segments)) if segments else ())}
    rows_of = defaultdict(list)
    for index, (own, cell) in enumerate(zip(languages, cells, strict=True)):
        if own not in done and 0 < len(cell) <= MAX_CHARACTERS:
            rows_of[own].append(index)
    parsed = _parse(cells, rows_of, spelling_signs(reading))
    changed = {row: each for row, each in sorted(parsed.items()) if each.forms != [cells[row]]}
    if not changed:
        return sheet

    # A heading or a footer must stay a row with one cell.
    whole = [own and cell for own, cell in zip(languages, cells, strict=True)]
    if (value := find_column(table.header, "value")) != form:
        table.set_column(WHOLE_CELL if value else "Value", whole)
    if header_key(column_of_forms(table) or "") == "value":  # It outranks `Word`.
        table.set_column(form := "Form", whole)
    place = table.header.index(form)
    judged = [n for n, name in enumerate(table.header) if header_key(name) in _JUDGEMENTS]
    new_id = _id_maker(table.column(id_) if id_ else [])
    rows, numbers = [], []
    for index, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True)):
        forms = (changed[index].forms or [""]) if index in changed else [row[place]]
        copies = [row, *(list(row) for _ in forms[1:])]
        for copy, text in zip(copies, forms, strict=True):
            copy[place] = text
        for column in judged if index in changed else ():
            for copy, set_ in zip(copies, _deal(row[column], changed[index]), strict=False):
                copy[column] = set_
        if id_:
            for copy in copies[1:]:
                copy[table.header.index(id_)] = new_id(row[table.header.index(id_)].strip())
        rows += copies
        numbers += [number] * len(copies)
    table.rows, table.numbers = rows, numbers

    sizes = [len(each.forms) for each in changed.values()]
    sheet.notes.append(
        f"Split {count(sum(size > 1 for size in sizes), 'cell')} with several forms, stripped "
        f"notes from {sum(each.has_notes for each in parsed.values()):,}, and skipped "
        f"{sizes.count(0):,} with no form."
    )
    if guessed := [cells[row] for row, each in changed.items() if each.is_guess]:
        sheet.notes.append(f"Cells read as alternatives, or by their IPA: {tally(guessed)}.")
    return sheet


def _parse(cells: list[str], rows_of: dict[str, list[int]], signs: str) -> dict[int, Cell]:
    """By row. In a language that looks like ASJP, `~` joins letters and parts no forms."""
    parsed = {row: forms_in(cells[row], signs) for rows in rows_of.values() for row in rows}
    if unsplit := {row: forms_in(cells[row], signs + "~") for row in parsed if "~" in cells[row]}:
        samples = {
            language: [form for row in rows for form in unsplit.get(row, parsed[row]).forms]
            for language, rows in rows_of.items()
        }
        for language in languages_in_asjp(samples, is_declared=False):
            parsed |= {row: unsplit[row] for row in rows_of[language] if row in unsplit}
    return parsed


def _deal(judgement: str, cell: Cell) -> list[str]:
    """A set for each form, if each has one. Else only the first is known to be judged."""
    sets = _BETWEEN_SETS.split(judgement.strip())
    for items in (cell.forms, cell.items):
        if len(sets) == len(items) > 1:
            return [sets[items.index(form)] for form in cell.forms]
    return [judgement] + [""] * len(cell.forms)


def _id_maker(ids: list[str]) -> Callable[[str], str]:
    """New IDs beside the given ones. LingPy and EDICTOR need numbers to stay numbers."""
    taken = set(filter(None, ids))
    if all(each.isdecimal() and len(each) < 18 for each in taken):
        numbers = count_from(max(map(int, taken), default=0) + 1)
        return lambda _: str(next(numbers))

    def beside(given: str) -> str:
        taken.add(new := next(e for n in count_from(2) if (e := f"{given}-{n}") not in taken))
        return new

    return beside
