"""Delimited text as rows of strings, with the row numbers that messages need."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from pathlib import Path
from typing import Any

import webencodings
from csvw.metadata import Dialect

from ...errors import InputError
from .zips import MAX_BYTES, read_members

MAX_LINES = 5_000_000
MAX_CELLS = 100_000_000


class NoSuchSheet(InputError):
    """A workbook lacks the sheet that was asked for."""


class Merged(str):
    """The text of a workbook's merged cell, in the further places that it covers."""


@dataclass
class Table:
    name: str  # the file, as messages call it
    header: list[str]
    rows: list[list[str]]  # all as wide as the header
    numbers: Sequence[int]  # each row's number in the file, as a spreadsheet shows it
    changed: bool = False  # whether the rows differ from the file, which a copy would then not do
    comments: list[str] = field(default_factory=list)  # the rows that the dialect skips
    faults: list[str] = field(default_factory=list)  # about the rows that could not be read

    def raw_column(self, name: str) -> list[str]:
        return list(map(itemgetter(self.header.index(name)), self.rows))

    def column(self, name: str) -> list[str]:
        """The cells of a column, without padding."""
        return list(map(str.strip, self.raw_column(name)))

    def set_column(self, name: str, cells: Iterable[str]) -> None:
        if name not in self.header:
            self.header.append(name)
        place = self.header.index(name)
        for row, cell in zip(self.rows, cells, strict=True):
            row[place : place + 1] = [cell]
        self.changed = True

    def error(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.name}, row {self.numbers[row]}: {cause}")


def stored_file(path: Path) -> Path | None:
    """The file itself, or the zip that CLDF allows in its place."""
    zipped = path.with_name(path.name + ".zip")
    return path if path.is_file() else zipped if zipped.is_file() else None


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text: in the declared encoding, else UTF-8 or what its byte order mark says."""
    stored = stored_file(path)
    if stored is None:
        raise InputError(f"{path} does not exist.")
    if stored.stat().st_size > MAX_BYTES:
        raise InputError(f"{stored} is larger than the limit of {MAX_BYTES >> 30} GB.")
    data = stored.read_bytes() if stored == path else _unzip(stored, path.name)
    try:
        if encoding and encoding.lower() not in ("utf-8", "utf8", "utf-8-sig", "utf-8-bom"):
            return data.decode(encoding)
        return webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(
            f"{path}, line {line}: the text is not {(encoding or 'utf-8').upper()}. "
            "Save the file as UTF-8."
        ) from None
    except LookupError, ValueError:
        raise InputError(f"{path}: the declared encoding {encoding!r} is unknown.") from None


def _unzip(archive: Path, name: str) -> bytes:
    members = read_members(archive, lambda member: Path(member).name == name)
    if not members:
        raise InputError(f"{archive} holds no {name}.")
    return next(iter(members.values()))


def split_rows(name: str, text: str, **formatting: Any) -> list[list[str]]:
    if len(text) > MAX_LINES and max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"{name} is longer than the limit of {MAX_LINES:,} lines.")
    try:
        reader = csv.reader(io.StringIO(text, newline=""), **{**formatting, "strict": True})
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: the declared dialect cannot be used: {error}.") from None
    rows: list[list[str]] = []
    limit = csv.field_size_limit(len(text) + 1)
    try:
        rows.extend(reader)
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: {error}. Is a quotation mark left open?"
        ) from None
    finally:
        csv.field_size_limit(limit)
    return rows


def split_sheet(name: str, text: str, separator: str) -> list[list[str]]:
    """The rows of a file that no metadata describes."""
    if separator != "\t":
        return split_rows(name, text, delimiter=separator, skipinitialspace=True)
    # Spreadsheets quote cells; LingPy does not, and its cells may begin with a quotation mark.
    with suppress(InputError):
        rows = split_rows(name, text, delimiter="\t")
        if '"' not in text:
            return rows
        width = max(map(len, rows))
        if not any("\t" in c and ("\n" in c or len(row) < width) for row in rows for c in row):
            return rows
    return split_rows(name, text, delimiter="\t", quoting=csv.QUOTE_NONE)


def make_table(
    name: str, header: list[str], rows: list[list[str]], numbers: Sequence[int],
    lenient: bool = False,
) -> Table:  # fmt: skip
    """Drop the empty rows, and make the others as wide as the header.

    A row with too many cells is an error or, if `lenient`, one of the table's `faults`.
    """
    filled = [bool(row and (row[0].strip() or "".join(row).strip())) for row in rows]
    table = Table(name, header, rows, numbers)
    if not all(filled):
        table = Table(name, header, [*compress(rows, filled)], [*compress(numbers, filled)], True)
    width = len(header)
    if width * len(table.rows) > MAX_CELLS:
        raise InputError(f"{name} has more than the limit of {MAX_CELLS:,} cells.")
    if set(map(len, table.rows)) - {width}:
        table.changed = True
        fits = [not "".join(row[width:]).strip() for row in table.rows]
        for index, row in enumerate(table.rows):
            if not fits[index]:
                error = table.error(
                    index,
                    f"it has {len(row)} cells, but the header has {width}. "
                    "Does a cell hold the separator, without quotation marks?",
                )
                if not lenient:
                    raise error
                table.faults.append(str(error))
            row[:] = row[:width] + [""] * (width - len(row))
        table.rows, table.numbers = [*compress(table.rows, fits)], [*compress(table.numbers, fits)]
    return table


def read_declared(path: Path, dialect: Dialect, declared_header: list[str], lenient: bool) -> Table:
    """Read a table in the dialect that its metadata declares."""
    text = read_text(path, dialect.python_encoding)
    rows = split_rows(str(path), text, **dialect.as_python_formatting_parameters())
    numbers: Sequence[int] = range(dialect.skipRows + 1, len(rows) + 1)
    skipped, rows = rows[: dialect.skipRows], rows[dialect.skipRows :]
    prefix = dialect.commentPrefix
    if prefix and isinstance(prefix, str) and prefix in text:
        is_data = [not (row and row[0].startswith(prefix)) for row in rows]
        skipped += (row for row, kept in zip(rows, is_data, strict=True) if not kept)
        rows, numbers = [*compress(rows, is_data)], [*compress(numbers, is_data)]
    if dialect.skipColumns:
        rows = [row[dialect.skipColumns :] for row in rows]
    header, start, is_tidy = declared_header, 0, True
    if dialect.header:
        first = next((place for place, row in enumerate(rows) if "".join(row).strip()), None)
        if first is None:
            return Table(str(path), declared_header, [], [], True)
        header = [cell.strip() for cell in rows[first]]
        start = first + (dialect.headerRowCount or 1)
        is_tidy = header == rows[0]
    table = make_table(str(path), header, rows[start:], numbers[start:], lenient)
    table.comments = [dialect.delimiter.join(row) for row in skipped]
    # pycldf takes no byte order mark inside a zip, and none but UTF-8's outside.
    table.changed |= not is_tidy or stored_file(path) != path or _is_utf_16(path)
    return table


def _is_utf_16(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def write_rows(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ","
) -> None:
    """Write plain CSV: UTF-8, commas, double quotes."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(header)
        writer.writerows(rows)
