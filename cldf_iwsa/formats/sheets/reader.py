"""From a text file or a workbook to a table with one form in each row."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from ...errors import InputError, listed
from ...options import Reading
from ..files.tables import Table, make_table, read_text, split_sheet
from ..names import header_key
from .headers import HEADERS, column_for, column_of_forms
from .sheet import NoWordlist, Sheet
from .wide import melt

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SEPARATORS = "\t,;|"
_LINES_BEFORE_HEADER = 10_000
_LINE_END = re.compile(r"\r\n|\r|\n")
# LingPy keeps scorers, trees and other data between such tags.
_TAG = re.compile(r"^<(/?)(\w+)(?: [^>\t\n]*)?>[ \t\r]*$", re.MULTILINE)
_KEYS = ("Language_ID", "Parameter_ID")


def read_sheet(path: Path, reading: Reading) -> Sheet:
    layout = reading.get("layout")
    if path.suffix.lower() in WORKBOOKS:
        return _read_workbook(path, reading.get("sheet"), layout)
    text, blocks = _without_blocks(read_text(path))
    lines = _LINE_END.split(text, _LINES_BEFORE_HEADER)[:_LINES_BEFORE_HEADER]
    headers = (
        (number, each)
        for number, line in enumerate(lines)
        for each in _SEPARATORS
        if _is_header(line.split(each))
    )
    start, separator = next(headers, None) or _start_of_cells(lines)
    # A title may hold anything, such as a lone quotation mark.
    body = _LINE_END.split(text, start)[-1] if start else text
    rows = split_sheet(str(path), "\n" * start + body, separator)
    rows[:start] = (line.split(separator) for line in lines[:start])
    sheet = _from_rows(str(path), rows, separator, layout)
    sheet.comments[:0] = blocks
    return sheet


def read_plain_table(path: Path, keys: Collection[str]) -> Table:
    """A table that is no wordlist. Its header is the first row with one of these `header_key`s."""
    if path.suffix.lower() in WORKBOOKS:
        from ..files.workbooks import read_sheets

        sheets = {name: rows for name, rows in read_sheets(path, None) if _start(rows, keys)}
        if len(sheets) > 1:
            raise InputError(f"{path} has tables in the sheets {listed(sheets)}. Put them in one.")
        rows = next(iter(sheets.values()), [])
    else:
        text = read_text(path)
        lines = _LINE_END.split(text)[:_LINES_BEFORE_HEADER]
        fits = (each for each in _SEPARATORS if _start([e.split(each) for e in lines], keys))
        rows = split_sheet(str(path), text, next(fits, ","))
    if not (start := _start(rows, keys)):
        return Table(str(path), [], [], [])
    body = [[] if row and row[0].startswith("#") else row for row in rows[start:]]
    header = list(map(str.strip, rows[start - 1]))
    return make_table(str(path), header, body, range(start + 1, len(rows) + 1))


def _start(rows: list[list[str]], keys: Collection[str]) -> int:
    """The number of the row that has one of these keys among several cells, or 0."""
    for number, cells in enumerate(rows[:_LINES_BEFORE_HEADER], 1):
        if sum(map(bool, cells)) > 1 and any(header_key(cell) in keys for cell in cells):
            return number
    return 0


def _read_workbook(path: Path, wanted: str | None, layout: str | None) -> Sheet:
    from ..files.workbooks import read_sheets

    found, refusals = {}, {}
    for name, rows in read_sheets(path, wanted):
        try:
            found[name] = _from_rows(f"{path}, sheet {name!r}", rows, "\t", layout)
        except InputError as error:
            if rows:
                refusals[name] = error
    # A faulty sheet with a table in it may well be the one that is meant.
    rivals = [name for name, error in refusals.items() if not isinstance(error, NoWordlist)]
    if len(found) == 1 and not rivals:
        ((name, sheet),) = found.items()
        if refusals:
            sheet.notes.insert(0, f"Read the sheet {name!r}, not {listed(map(repr, refusals))}.")
        return sheet
    if len(found) + len(rivals) > 1:
        names = listed(map(repr, [*found, *rivals]))
        raise InputError(f"{path} has tables in the sheets {names}. Choose one with --sheet.")
    raise next(map(refusals.__getitem__, [*rivals, *refusals]), InputError(f"{path} is empty."))


def _without_blocks(text: str) -> tuple[str, list[str]]:
    """The text with empty lines for its tagged blocks, and those blocks."""
    kept, blocks, done, opening = [], [], 0, None
    for tag in _TAG.finditer(text) if "</" in text else ():
        if not tag[1]:
            opening = tag
        elif opening and opening[2] == tag[2]:
            blocks.append(text[opening.start() : tag.end()])
            kept += [text[done : opening.start()], "\n" * blocks[-1].count("\n")]
            done, opening = tag.end(), None
    return "".join([*kept, text[done:]]), blocks


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2 or cells[0].startswith(("# ", "@")):
        return False
    keys = set(map(header_key, set(cells)))
    return all(keys.intersection(HEADERS[name]) for name in _KEYS)


def _start_of_cells(lines: list[str]) -> tuple[int, str]:
    """The first line with a separator: the one that gives most lines the same number of cells."""
    bare = [re.sub(r'"[^"]*"', "", line) for line in lines]

    def regularity(separator: str) -> tuple[int, int]:
        counts = Counter(line.count(separator) for line in bare if separator in line)
        return max(counts.values(), default=0), counts.total()

    # Cells often hold commas, and hardly ever tabs.
    has_tabs = 2 * regularity("\t")[1] > sum(map(bool, bare))
    separator = "\t" if has_tabs else max(_SEPARATORS, key=regularity)
    return next((n for n, line in enumerate(lines) if separator in line), 0), separator


def _from_rows(name: str, rows: list[list[str]], separator: str, layout: str | None) -> Sheet:
    start = next((n for n, row in enumerate(rows[:_LINES_BEFORE_HEADER]) if _is_header(row)), None)
    if start is not None and (layout == "long" or not (layout or _is_wide(*rows[start:]))):
        return _long_sheet(name, rows, start, separator)
    if layout == "long":
        raise NoWordlist(name)
    return melt(name, rows, layout)


def _is_wide(header: list[str], *rows: list[str]) -> bool:
    """Whether it has a language in each row, and `meaning` is only one of its many concepts."""
    language, gloss = (header.index(column_for(header, role) or "") for role in _KEYS)
    if gloss < language + 4 or column_for(header, "Segments"):
        return False
    pairs = [(row[language], row[gloss]) for row in rows if row[gloss:] and row[language].strip()]
    return len(dict(pairs)) == len(pairs) and len({cell for _, cell in pairs}) > 1


def _long_sheet(name: str, rows: list[list[str]], start: int, separator: str) -> Sheet:
    comments = [separator.join(row).rstrip(separator) for row in rows[:start]]
    header, *rows = rows[start:]
    # LingPy comments a whole row out with a sign before its ID. Elsewhere that may be data.
    is_lingpy = separator == "\t" and header_key(header[0]) == "id"
    names = set(header)
    for number, row in enumerate(rows, start + 2):
        if row == header:  # Left from joining two files.
            row.clear()
        elif row and row[0] in names and set(row) == names:
            raise InputError(
                f"{name}, row {number}: it repeats the header in another order. Put each column "
                "under one header, or save the parts as two files and name both."
            )
        elif row and row[0].startswith(("#", "@")) and (is_lingpy or not any(row[1:])):
            comments.append(separator.join(row).rstrip(separator))
            row.clear()
    header = [unicodedata.normalize("NFC", each).strip() for each in header]
    table = make_table(name, header, rows, range(start + 2, start + 2 + len(rows)))
    sheet = Sheet(table, [each for each in comments if each.strip("# " + _SEPARATORS)])
    sheet.notes += _choices(table) + _fill_down(table)
    return sheet


def _choices(table: Table) -> list[str]:
    """Which of several columns was taken. Beside Segments, that of the forms does not matter."""
    header, notes = table.header, []
    chosen = {"Parameter_ID": column_for(header, "Parameter_ID"), "Form": column_of_forms(table)}
    for role, taken in list(chosen.items())[: 1 if column_for(header, "Segments") else 2]:
        keys = set(HEADERS[role]) - {"value", "conceptid"}
        if others := [each for each in header if each != taken and header_key(each) in keys]:
            notes.append(f"Read the column {taken}, not {listed(others)}.")
    return notes


def _fill_down(table: Table) -> list[str]:
    """A name that stands once above each run of rows, as in merged cells, is that of them all."""
    keys = {name: table.column(name) for role in _KEYS if (name := column_for(table.header, role))}
    runs = [name for name, cells in keys.items() if _names_runs(cells)]
    form = column_of_forms(table) or column_for(table.header, "Segments")
    if not (runs and form):
        return []
    numbers, words, filled = table.numbers, table.column(form), {}
    for row in range(1, len(numbers)):
        # A lone cell is a heading or a footer, unless it is a word right under another.
        is_synonym = words[row] and words[row - 1] and numbers[row] == numbers[row - 1] + 1
        is_form = is_synonym or sum(map(bool, table.rows[row])) > 1
        is_unnamed = not any(cells[row] for cells in keys.values())
        for name, cells in keys.items():
            if not cells[row] and (is_unnamed or name in runs):
                cells[row] = cells[row - 1]
                if is_form:
                    table.rows[row][table.header.index(name)] = filled[name] = cells[row]
    return [f"Read empty cells of the column {name} as the one above them." for name in filled]


def _names_runs(cells: list[str]) -> bool:
    """Whether gaps are the rule and names seldom recur. Else a gap is a name that is missing."""
    names = list(filter(None, cells))
    return any(cells[:1]) and 3 * len(names) <= 2 * len(cells) and 2 * len(set(names)) > len(names)
