"""One row for each form in a cell, without its notes."""

import re
from collections.abc import Callable
from itertools import compress
from itertools import count as count_from

from ...errors import count
from ...options import Reading
from ...phonetics.cells import forms_in
from ..cldf.labels import SETS_OF_FORMS, SETS_OF_MORPHEMES
from ..cldf.segmenter import MAX_CHARACTERS, WHOLE_CELL, spelling_signs
from ..names import find_column, header_key
from .headers import column_for
from .sheet import Sheet

_JUDGEMENTS = {*SETS_OF_FORMS, *SETS_OF_MORPHEMES, "alignment"}
_BETWEEN_SETS = re.compile(r" ?[,;/~] ?")


def split_cells(sheet: Sheet, reading: Reading) -> Sheet:
    """In the languages that have no Segments. The cell as it was goes into the column Value."""
    table = sheet.table
    roles = ("Language_ID", "Form", "Segments", "ID")
    language, form, segments, id_ = (column_for(table.header, role) for role in roles)
    if not (language and form):
        return sheet
    languages, cells = table.column(language), table.column(form)
    done = {"", *(compress(languages, table.column(segments)) if segments else ())}
    signs = spelling_signs(reading)
    parsed = {
        row: forms_in(cell, signs)
        for row, (own, cell) in enumerate(zip(languages, cells, strict=True))
        if own not in done and 0 < len(cell) <= MAX_CHARACTERS
    }
    changed = {row: forms for row, (forms, _) in parsed.items() if forms != [cells[row]]}
    if not changed:
        return sheet

    # A heading or a footer must stay a row with one cell.
    whole = [own and cell for own, cell in zip(languages, cells, strict=True)]
    if (value := find_column(table.header, "value")) != form:
        table.set_column(WHOLE_CELL if value else "Value", whole)
    if header_key(column_for(table.header, "Form") or "") == "value":  # It outranks `Word`.
        table.set_column(form := "Form", whole)
    place = table.header.index(form)
    judged = [n for n, name in enumerate(table.header) if header_key(name) in _JUDGEMENTS]
    new_id = _id_maker(table.column(id_) if id_ else [])
    rows, numbers = [], []
    for index, (number, row) in enumerate(zip(table.numbers, table.rows, strict=True)):
        forms = changed.get(index, [row[place]]) or [""]
        copies = [row, *(list(row) for _ in forms[1:])]
        for copy, text in zip(copies, forms, strict=True):
            copy[place] = text
        for column in judged if forms[1:] else ():
            # Sets are dealt out if each form has one. Else only the first is known to be judged.
            sets = _BETWEEN_SETS.split(row[column].strip())
            sets = sets if len(sets) == len(forms) else [row[column]] + [""] * len(forms)
            for copy, set_ in zip(copies, sets, strict=False):
                copy[column] = set_
        if id_:
            for copy in copies[1:]:
                copy[table.header.index(id_)] = new_id(row[table.header.index(id_)].strip())
        rows += copies
        numbers += [number] * len(copies)
    table.rows, table.numbers = rows, numbers

    sizes = list(map(len, changed.values()))
    sheet.notes.append(
        f"Split {count(sum(size > 1 for size in sizes), 'cell')} with several forms, stripped "
        f"notes from {sum(has_notes for _, has_notes in parsed.values()):,}, and skipped "
        f"{sizes.count(0):,} with no form."
    )
    return sheet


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
