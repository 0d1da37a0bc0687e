"""The sheets of an Excel or OpenDocument workbook, as text, with merged cells filled in."""

import datetime
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...errors import InputError, listed
from .tables import MAX_CELLS, Merged, NoSuchSheet
from .zips import read_members

_Place = tuple[int, int]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_sheets(path: Path, wanted: str | None) -> Iterator[tuple[str, list[list[str]]]]:
    """The name and rows of the wanted sheet, by name or number; or of each that is visible."""
    members = {}
    if zipfile.is_zipfile(path):  # The library unpacks without a bound.
        members = read_members(path, lambda name: name.endswith((".xml", ".bin")))
    # To find merged cells it parses a sheet twice, and it finds none in OpenDocument.
    is_binary = not members or "xl/workbook.bin" in members
    has_merges = is_binary or any(b"mergeCell " in data for data in members.values())
    content = members.get("content.xml", b"")
    del members
    with _reading(path), CalamineWorkbook.from_path(path) as book:
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        if wanted is None:
            names = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        else:
            names = [_sheet_named(path, str(wanted), [each.name for each in sheets])]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
                raise InputError(f"{path} has more than the limit of {MAX_CELLS:,} cells.")
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            texts = [[c if isinstance(c, str) else _text(c) for c in row] for row in rows]
            ranges = sheet.merged_cell_ranges if has_merges else _spans(content, name)
            _fill_merged(texts, list(ranges or ()))
            yield name, texts


def _spans(content: bytes, sheet: str) -> Iterator[tuple[_Place, _Place]]:
    """The first and last place of each merged cell in a sheet of OpenDocument."""

    def number(element: ElementTree.Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    tables = ElementTree.XML(content).iter(f"{_TABLE}table") if b"-spanned" in content else ()
    rows = (
        r for t in tables if t.get(f"{_TABLE}name") == sheet for r in t.iter(f"{_TABLE}table-row")
    )
    top = 0
    for row in rows:
        left = 0
        for cell in row:
            height, width = number(cell, "rows-spanned"), number(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += number(cell, "columns-repeated")
        top += number(row, "rows-repeated")


def _fill_merged(rows: list[list[str]], ranges: Sequence[tuple[_Place, _Place]]) -> None:
    """The only text of a row is a title or a heading, and stays one cell."""
    texts = [sum(bool(cell) and not cell.isdecimal() for cell in row) for row in rows if ranges]
    for (top, left), (bottom, right) in ranges:
        if top < len(rows) and left < len(rows[top]) and (left == right or texts[top] > 1):
            first, width = rows[top][left], len(rows[top][left : right + 1])
            for row in rows[top : bottom + 1]:
                row[left : left + width] = [Merged(first)] * width
            rows[top][left] = first


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError, KeyboardInterrupt, GeneratorExit, MemoryError:
        raise
    except BaseException as error:  # A panic in the library's Rust is no `Exception`.
        raise InputError(f"{path} cannot be read as a workbook: {error}.") from None


def _sheet_named(path: Path, wanted: str, names: list[str]) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.strip().casefold(): name for name in names}
    if found := known.get(wanted.strip().casefold()):
        return found
    raise NoSuchSheet(f"{path} has no sheet {wanted!r}. It has {listed(map(repr, names))}.")


def _text(value: object) -> str:
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # as many digits as spreadsheets keep
        case CellError():
            return value.value
        case datetime.date():
            return value.isoformat()
    return str(value)
