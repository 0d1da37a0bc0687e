"""A CLDF dataset's metadata and tables, with columns found by their CLDF property."""

import json
import logging
import os
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path, PureWindowsPath
from typing import Any

import csvw
import pycldf
import pycldf.terms
from csvw.metadata import Dialect

from ...errors import InputError, count, some
from ..files.tables import Table, read_declared, read_text, stored_file
from ..names import header_key
from . import schema
from .schema import FORMER_ROLE, GENERATOR, TERMS

log = logging.getLogger("cldf_iwsa")

# Every row of these is needed. In any other table, a faulty row is left out.
_CORE = {TERMS + name for name in ("FormTable", "LanguageTable", "ParameterTable")}


@dataclass
class Component:
    """A table together with what the metadata says about it."""

    spec: csvw.Table
    table: Table

    def declared(self, term: str) -> csvw.Column | None:
        """The column with this CLDF property or, for columns that CLDF lacks, this name."""
        for column in self.spec.tableSchema.columns:
            role = column.propertyUrl.uri if column.propertyUrl else None
            if TERMS + term in (role, column.common_props.get(FORMER_ROLE)):
                return column
        named = (c for c in self.spec.tableSchema.columns if c.header.lower() == term.lower())
        return None if term in pycldf.terms.TERMS else next(named, None)

    def cells(self, term: str) -> list[str] | None:
        """A column's text, with the declared nulls empty; None if there is no such column."""
        column = self.declared(term)
        return self.cells_of(column) if column else None

    def cells_of(self, column: csvw.Column) -> list[str] | None:
        """As `cells`. Numbers and truths are spelt in one way, whatever their declared format."""
        if column.virtual and column.valueUrl:
            return self.expanded(column.valueUrl)
        if column.header not in self.table.header:
            return None
        cells = self.table.column(column.header)
        if default := column.inherit("default"):
            cells = [cell or default for cell in cells]
        if nulls := set(column.inherit_null()) - {""}:
            cells = ["" if cell in nulls else cell for cell in cells]
        datatype = column.inherit("datatype")
        if datatype and datatype.base != "string":
            spelt = {
                cell: _plain(column, cell) for cell in set(cells) if not _is_plain(cell, datatype)
            }
            cells = [spelt.get(cell, cell) for cell in cells] if spelt else cells
        return cells

    def expanded(self, template: csvw.URITemplate) -> list[str]:
        """A `valueUrl` for each row."""
        columns = (c for c in self.spec.tableSchema.columns if not c.virtual)
        used = {c.header: self.cells_of(c) for c in columns if c.header in template.variable_names}
        return [
            template.expand(**{name: cells[row] for name, cells in used.items() if cells})
            for row in range(len(self.table.rows))
        ]

    def foreign_key(self, term: str) -> csvw.ForeignKey | None:
        column, keys = self.declared(term), self.spec.tableSchema.foreignKeys
        return next(
            (key for key in keys if column and column.header in (key.columnReference or ())), None
        )

    def first_items(self, term: str) -> list[str] | None:
        """As `cells`, but a list gives its first item."""
        cells, separator = self.cells(term), self.separator(term)
        if cells is None or not separator:
            return cells
        return [cell.partition(separator)[0].strip() for cell in cells]

    def raw_cells(self, term: str) -> list[str]:
        """A column's text with its padding, which counts when CLDF numbers the items of a list."""
        column = self.declared(term)
        if column is None or column.header not in self.table.header:
            return [""] * len(self.table.rows)
        return self.table.raw_column(column.header)

    def items(self, term: str) -> tuple[list[int], list[str]]:
        """Each item of a column that must be there and may hold lists, and the item's row."""
        column, separator, cells = self.declared(term), self.separator(term), self.present(term)
        if not (column and separator):
            return list(range(len(cells))), cells
        nulls, lists = column.inherit_null(), (c.split(separator) for c in self.cells(term) or ())
        pairs = [
            (r, i.strip()) for r, each in enumerate(lists) for i in each if i and i not in nulls
        ]
        return [row for row, _ in pairs], [item for _, item in pairs]

    def separator(self, term: str) -> str | None:
        column = self.declared(term)
        return column.inherit("separator") if column else None

    def present(self, term: str) -> list[str]:
        """As `first_items`, for a column that the table must have."""
        cells = self.first_items(term)
        if cells is None:
            column = self.declared(term)
            cause = (
                f"the header has no column {column.header!r}. Does the file's separator match "
                "its metadata?"
                if column
                else f"the metadata gives no column the CLDF property {term}."
            )
            raise InputError(f"{self.table.name}: {cause}")
        return cells

    def report(self, faults: dict[int, str], rows: int) -> None:
        """Name the faulty ones of so many rows, or refuse a table that has little else."""
        named = self.table.faults + [str(self.table.error(*each)) for each in faults.items()]
        if 2 * len(named) > rows + len(self.table.faults):
            raise InputError(f"Most rows of {self.table.name} cannot be used. {named[0]}")
        if named:
            log.warning("Left out %s. %s", count(len(named), "faulty row"), some(named))

    def ids(self, what: str) -> list[str]:
        ids = self.present("id")
        if not all(ids):
            raise self.table.error(ids.index(""), f"the {what} ID is empty.")
        if len(set(ids)) < len(ids):
            seen: dict[str, int] = {}
            for row, id_ in enumerate(ids):
                if seen.setdefault(id_, row) != row:
                    earlier = self.table.numbers[seen[id_]]
                    raise self.table.error(
                        row, f"the {what} ID {id_!r} occurs twice, first in row {earlier}."
                    )
        return ids


@dataclass
class Package:
    """A CLDF dataset. One made from a flat file has all its tables in memory."""

    dataset: pycldf.Dataset
    metadata_path: Path | None
    tables: dict[str, Table] = field(default_factory=dict)  # by URL, as they are read
    notes: list[str] = field(default_factory=list)  # what the user should know about the reading
    folder: Path | None = None  # where the sources, media and documents are
    loaded_sources: pycldf.Sources | None = None  # in memory, where they may have changed
    attached: dict[str, Path] = field(default_factory=dict)  # joined datasets' files, by new URL
    stamps: dict[str, object] = field(default_factory=dict)  # of its files when it was opened

    @classmethod
    def in_memory(cls, metadata: schema.Json, tables: dict[str, Table]) -> Package:
        return cls(pycldf.Wordlist(csvw.TableGroup.fromvalue(metadata)), None, tables)

    @classmethod
    def from_metadata(cls, path: Path, metadata: schema.Json | None = None) -> Package:
        """The dataset that the file describes, or that `metadata` does in the file's place."""
        metadata = metadata or read_metadata(path)
        _check_tables(path, metadata)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                dataset = pycldf.Wordlist(csvw.TableGroup.from_file(path, data=metadata))
                package = cls(dataset, path, folder=path.parent)
                json.dumps(package.metadata(), ensure_ascii=False).encode()
        except Exception as error:  # csvw raises whatever a malformed value happens to cause.
            raise InputError(f"{path} is not valid CLDF metadata: {error}") from None
        for url in (package.bibliography, *dataset.tablegroup.tabledict):
            package.stamps[url] = package.stamp(url)
        return package

    def stamp(self, url: str) -> object:
        status = (file := stored_file(self.locate(url))) and file.stat()
        return status and (status.st_ino, status.st_size, status.st_mtime_ns)

    def check_unchanged(self) -> None:
        """Files are read and copied late, and must still fit the words that were read early."""
        for url, stamp in self.stamps.items():
            if self.stamp(url) != stamp:
                raise InputError(
                    f"{self.locate(url)} has changed or moved since the dataset was read. "
                    "Read the dataset again."
                )

    def metadata(self) -> schema.Json:
        """A copy of the metadata, with the keys that CLDF implies written out."""
        return as_json(self.dataset)

    def copy(self) -> Package:
        """With metadata of its own. csvw's objects cannot be copied, so they are built anew."""
        group = csvw.TableGroup.from_file(self.metadata_path or Path(), data=self.metadata())
        return replace(self, dataset=pycldf.Wordlist(group), tables=dict(self.tables))

    @property
    def properties(self) -> dict[str, Any]:
        return self.dataset.tablegroup.common_props

    def locate(self, url: str) -> Path:
        """Where a file of the dataset is. Nothing outside its folder is ever read."""
        assert self.folder
        if not self.holds(url):
            raise InputError(
                f"{self.metadata_path or self.folder}: the path {url!r} leads out of the "
                "dataset's folder. Move the file into the folder, and name it by a relative path."
            )
        return self.folder / url

    def holds(self, url: str) -> bool:
        """Whether a path stays inside the dataset's folder, on any system and through any link."""
        assert self.folder
        path = PureWindowsPath(url)  # It takes both kinds of slash, and knows of drives.
        if "://" in url or "\0" in url or path.anchor or not path.parts or ".." in path.parts:
            return False
        root = os.path.realpath(self.folder)
        places = (os.path.realpath(self.folder / name) for name in (url, url + ".zip"))
        return all(Path(place).is_relative_to(root) for place in places)

    def stored(self, name: str) -> Path | None:
        """A file beside the metadata, if it is there."""
        self.check_unchanged()
        is_there = self.metadata_path and self.holds(name) and self.locate(name).is_file()
        return self.locate(name) if is_there else None

    @property
    def bibliography(self) -> str:
        named = self.properties.get("dc:source")
        return named if named and isinstance(named, str) and "://" not in named else "sources.bib"

    def specs(self, component: str, role: str = "dc:conformsTo") -> list[csvw.Table]:
        return [t for t in self.dataset.tables if t.common_props.get(role) == TERMS + component]

    def component(self, name: str) -> Component | None:
        specs = self.specs(name)
        return self.read(specs[0]) if specs else None

    def dialect(self, spec: csvw.Table) -> Dialect:
        return spec.dialect or self.dataset.tablegroup.dialect or Dialect()

    def read(self, spec: csvw.Table) -> Component:
        url = str(spec.url)
        if url not in self.tables:
            self.check_unchanged()
            header = [column.header for column in spec.tableSchema.columns if not column.virtual]
            lenient = spec.common_props.get("dc:conformsTo") not in _CORE
            table = read_declared(self.locate(url), self.dialect(spec), header, lenient)
            # The file may head a column with its title, or with its name in another case.
            columns = map(spec.tableSchema.get_column, table.header)
            table.header = [
                column.header if column and name not in header else name
                for name, column in zip(table.header, columns, strict=True)
            ]
            absent = {header_key(name): name for name in header if name not in table.header}
            retyped = [n if n in header else absent.pop(header_key(n), n) for n in table.header]
            table.changed |= retyped != table.header
            table.header = retyped
            if twice := [name for name in header if table.header.count(name) > 1]:
                raise InputError(f"{table.name}: two columns are named {twice[0]!r}.")
            self.tables[url] = table
        return Component(spec, self.tables[url])

    def resolved(
        self, rows: Component, term: str, target: str, values: list[str] | None = None
    ) -> list[str]:
        """A column of references, or these `values` of it, as IDs of the component `target`.

        Its foreign key may lead to any column there.
        """
        values = rows.present(term) if values is None else values
        key, other = rows.foreign_key(term), self.component(target)
        if not (key and other and str(key.reference.resource) == str(other.spec.url)):
            return values
        pairs = dict(zip(key.columnReference, key.reference.columnReference or (), strict=False))
        own = rows.declared(term)
        column = other.spec.tableSchema.get_column(pairs.get(own.header if own else "", ""))
        keys = other.cells_of(column) if column and column is not other.declared("id") else None
        if not keys:
            return values
        id_of = dict(zip(keys, other.present("id"), strict=True))
        return [value and id_of.get(value, value) for value in values]


def _is_plain(cell: str, datatype: csvw.Datatype) -> bool:
    return not datatype.format and datatype.base != "boolean" and cell.isdigit() and cell[0] != "0"


def _plain(column: csvw.Column, cell: str) -> str:
    def text(value: object) -> str:
        if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 100:
            return f"{value.normalize():f}"
        return str(value).lower() if isinstance(value, bool) else str(value)

    with suppress(ValueError, ArithmeticError, TypeError):  # Then the text is all that there is.
        value = column.read(cell)
        items = [
            each for each in (value if isinstance(value, list) else [value]) if each is not None
        ]
        if all(isinstance(each, str | int | float | Decimal) for each in items):
            return (column.inherit("separator") or "").join(map(text, items))
    return cell


def is_ours(spec: csvw.Table) -> bool:
    return bool(spec.common_props.get("dc:creator") == GENERATOR)


def titles_of(spec: csvw.Table) -> dict[str, str]:
    """For each column that has one, the title that pycldf accepts in place of its name."""
    titles = ((c.header, (c.titles or {}).get(None)) for c in spec.tableSchema.columns)
    return {name: each[0] for name, each in titles if each}


def read_metadata(path: Path) -> schema.Json:
    try:
        metadata = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    except RecursionError, ValueError:
        raise InputError(f"{path} is not CLDF metadata: a value is too deep or long.") from None
    if not isinstance(metadata, dict) or not isinstance(metadata.get("tables"), list):
        raise InputError(f"{path} is not CLDF metadata: it lists no tables.")
    return metadata


def write_metadata(path: Path, metadata: schema.Json) -> None:
    path.write_text(json.dumps(metadata, indent=4, ensure_ascii=False) + "\n", encoding="utf-8")


def module_of(metadata: schema.Json) -> str:
    return str(metadata.get("dc:conformsTo", "")).rpartition("#")[2]


def module_in(path: Path) -> str:
    """As `module_of`, for a file that may be anything."""
    try:
        return module_of(read_metadata(path))
    except InputError:
        return ""


def as_json(dataset: pycldf.Dataset) -> schema.Json:
    group = dataset.tablegroup
    metadata = json.loads(json.dumps(group.asdict(omit_defaults=True)))
    # csvw omits a dialect that is its own default. But that is not the standard's default, and
    # a table without a dialect would take the group's.
    for part, description in zip(
        (group, *group.tables), (metadata, *metadata["tables"]), strict=True
    ):
        if part.dialect:
            description.setdefault("dialect", {})["commentPrefix"] = part.dialect.commentPrefix
    return metadata


def _check_tables(path: Path, metadata: schema.Json) -> None:
    """What csvw lets pass, though nothing can be read without it."""
    # csvw would fetch a schema or a dialect that is given as a link, from wherever it points.
    for part in (metadata, *metadata["tables"]):
        for key in ("tableSchema", "dialect"):
            if isinstance(part, dict) and isinstance(part.get(key), str):
                raise InputError(f"{path}: a {key} is a link. CLDF needs it written out in place.")
    seen = set()
    for number, table in enumerate(metadata["tables"], 1):
        match table:
            case {"url": str(url), "tableSchema": {"columns": [_, *_] as columns}}:
                if Path(url) in seen:
                    raise InputError(f"{path}: two tables are in the file {url!r}.")
                seen.add(Path(url))
                names = (isinstance(each, dict) and schema.column_name(each) for each in columns)
                if not all(name and isinstance(name, str) for name in names):
                    raise InputError(f"{path}: a column of {url} has no name.")
            case _:
                raise InputError(f"{path}: table {number} needs a url and a list of columns.")
