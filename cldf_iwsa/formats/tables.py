"""Delimited text as rows of strings, with the row numbers that messages need."""

import csv
import io
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from pathlib import Path
from typing import Any

import webencodings
from csvw.dsv_dialects import Dialect

from ..errors import InputError

MAX_TABLE_BYTES = 1 << 30
MAX_ZIP_EXPANSION = 200
_SMALL_BYTES = 1 << 24


@dataclass
class Table:
    name: str  # the file, as messages call it
    header: list[str]
    rows: list[list[str]]  # all as wide as the header
    numbers: Sequence[int]  # each row's number in the file, as a spreadsheet shows it
    changed: bool = False  # whether the rows differ from the file, which a copy would then not do

    def column(self, name: str) -> list[str]:
        """The cells of a column, without padding."""
        return list(map(str.strip, map(itemgetter(self.header.index(name)), self.rows)))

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
    if stored.stat().st_size > MAX_TABLE_BYTES:
        raise InputError(f"{stored} is larger than the limit of {MAX_TABLE_BYTES >> 30} GB.")
    data = stored.read_bytes() if stored == path else _unzip(stored, path.name)
    try:
        if encoding and encoding.lower() not in ("utf-8", "utf8", "utf-8-sig", "utf-8-bom"):
            return data.decode(encoding)
        return webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(
            f"{path}, line {line}: the text is not {encoding or 'UTF-8'}. Save the file as UTF-8."
        ) from None
    except LookupError:
        raise InputError(f"{path}: the declared encoding {encoding!r} is unknown.") from None


def _unzip(archive: Path, name: str) -> bytes:
    limit = min(MAX_TABLE_BYTES, max(_SMALL_BYTES, MAX_ZIP_EXPANSION * archive.stat().st_size))
    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [each for each in zipped.infolist() if Path(each.filename).name == name]
            if not members:
                raise InputError(f"{archive} holds no {name}.")
            if members[0].file_size > limit:
                raise InputError(
                    f"{archive} would expand to {members[0].file_size >> 20:,} MB, far more than "
                    "a table does. If it is one, unzip it first."
                )
            with zipped.open(members[0]) as member:
                return member.read(members[0].file_size + 1)
    except InputError:
        raise
    except Exception as error:  # zipfile lets each decompressor's own errors through.
        raise InputError(f"{archive} is not a readable zip file: {error}") from None


def split_rows(name: str, text: str, **formatting: Any) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), **{**formatting, "strict": True})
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


def make_table(
    name: str, header: list[str], rows: list[list[str]], numbers: Sequence[int]
) -> Table:
    """Drop the empty rows, and make the others as wide as the header."""
    filled = [bool(row and (row[0].strip() or "".join(row).strip())) for row in rows]
    table = Table(name, header, rows, numbers)
    if not all(filled):
        table = Table(name, header, [*compress(rows, filled)], [*compress(numbers, filled)], True)
    width = len(header)
    if set(map(len, table.rows)) - {width}:
        table.changed = True
        for index, row in enumerate(table.rows):
            if "".join(row[width:]).strip():
                raise table.error(index, f"it has {len(row)} cells, but the header has {width}.")
            row[:] = row[:width] + [""] * (width - len(row))
    return table


def read_declared(path: Path, dialect: Dialect, declared_header: list[str]) -> Table:
    """Read a table in the dialect that its metadata declares."""
    text = read_text(path, dialect.encoding)
    rows = split_rows(str(path), text, **dialect.as_python_formatting_parameters())
    numbers: Sequence[int] = range(dialect.skipRows + 1, len(rows) + 1)
    del rows[: dialect.skipRows]
    prefix = dialect.commentPrefix
    if prefix and prefix in text:
        is_data = [not (row and row[0].startswith(prefix)) for row in rows]
        rows, numbers = [*compress(rows, is_data)], [*compress(numbers, is_data)]
    if dialect.skipColumns:
        rows = [row[dialect.skipColumns :] for row in rows]
    if not dialect.header:
        return make_table(str(path), declared_header, rows, numbers)
    if not rows:
        raise InputError(f"{path} is empty.")
    start = dialect.headerRowCount
    table = make_table(str(path), [cell.strip() for cell in rows[0]], rows[start:], numbers[start:])
    # pycldf does not look for a byte order mark inside a zip, so such a file is written anew.
    table.changed |= stored_file(path) != path
    return table


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write plain CSV: UTF-8, commas, double quotes."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)
