"""A CLDF dataset's metadata and tables, with columns found by their CLDF property."""

import json
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import csvw
import pycldf
from csvw.dsv_dialects import Dialect

from ..errors import InputError
from . import schema
from .schema import FORMER_ROLE, TERMS
from .tables import Table, read_declared, read_text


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
        return next((c for c in self.spec.tableSchema.columns if c.header == term), None)

    def cells(self, term: str) -> list[str] | None:
        """A column's text, with the declared nulls empty; None if there is no such column."""
        column = self.declared(term)
        if column is None or column.header not in self.table.header:
            return None
        cells = self.table.column(column.header)
        if default := column.inherit("default"):
            cells = [cell or default for cell in cells]
        if nulls := set(column.inherit_null()) - {""}:
            cells = ["" if cell in nulls else cell for cell in cells]
        return cells

    def first_items(self, term: str) -> list[str] | None:
        """As `cells`, but a list gives its first item."""
        cells, separator = self.cells(term), self.separator(term)
        if cells is None or not separator:
            return cells
        return [cell.partition(separator)[0].strip() for cell in cells]

    def separator(self, term: str) -> str | None:
        column = self.declared(term)
        return column.inherit("separator") if column else None

    def required(self, term: str, what: str) -> list[str]:
        """As `first_items`, for a column that every row must fill."""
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
        if not all(cells):
            raise self.table.error(cells.index(""), f"the {what} is empty.")
        return cells

    def ids(self, what: str) -> list[str]:
        ids = self.required("id", f"{what} ID")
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
    """A CLDF dataset. One made from a flat file has no folder, and all its tables in memory."""

    dataset: pycldf.Dataset
    metadata_path: Path | None
    tables: dict[str, Table] = field(default_factory=dict)  # by URL, as they are read

    @classmethod
    def in_memory(cls, metadata: schema.Json, tables: dict[str, Table]) -> "Package":
        return cls(pycldf.Wordlist(csvw.TableGroup.fromvalue(metadata)), None, tables)

    @classmethod
    def from_metadata(cls, path: Path) -> "Package":
        metadata = read_metadata(path)
        _refuse_linked_parts(path, metadata)
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                group = csvw.TableGroup.from_file(path, data=metadata)
        except Exception as error:  # csvw raises whatever a malformed value happens to cause.
            raise InputError(f"{path} is not valid CLDF metadata: {error}") from None
        return cls(pycldf.Wordlist(group), path)

    @property
    def properties(self) -> dict[str, Any]:
        return self.dataset.tablegroup.common_props

    def locate(self, url: str) -> Path:
        """Where a file of the dataset is. Nothing outside its folder is ever read."""
        assert self.metadata_path
        folder = self.metadata_path.parent
        path = folder / url
        places = (path, path.with_name(path.name + ".zip"))
        if (
            "://" in url
            or "\0" in url
            or Path(url).is_absolute()
            or ".." in Path(url).parts
            or not all(place.resolve().is_relative_to(folder.resolve()) for place in places)
        ):
            raise InputError(
                f"{self.metadata_path}: the path {url!r} leads out of the dataset's folder. "
                "Move the file into the folder, and name it by a relative path."
            )
        return path

    def specs(self, component: str, role: str = "dc:conformsTo") -> list[csvw.Table]:
        return [t for t in self.dataset.tables if t.common_props.get(role) == TERMS + component]

    def component(self, name: str) -> Component | None:
        specs = self.specs(name)
        return self.read(specs[0]) if specs else None

    def read(self, spec: csvw.Table) -> Component:
        url = str(spec.url)
        if url not in self.tables:
            dialect = spec.dialect or self.dataset.tablegroup.dialect or Dialect()
            header = [column.header for column in spec.tableSchema.columns if not column.virtual]
            self.tables[url] = read_declared(self.locate(url), dialect, header)
        return Component(spec, self.tables[url])


def read_metadata(path: Path) -> schema.Json:
    try:
        metadata = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}).") from None
    if not isinstance(metadata, dict) or not isinstance(metadata.get("tables"), list):
        raise InputError(f"{path} is not CLDF metadata: it lists no tables.")
    return metadata


def module_of(metadata: schema.Json) -> str:
    return str(metadata.get("dc:conformsTo", "")).rpartition("#")[2]


def _refuse_linked_parts(path: Path, metadata: schema.Json) -> None:
    """csvw would fetch a schema or a dialect that is given as a link, from wherever it points."""
    for part in (metadata, *metadata["tables"]):
        for key in ("tableSchema", "dialect"):
            if isinstance(part, dict) and isinstance(part.get(key), str):
                raise InputError(f"{path}: a {key} is a link. CLDF needs it written out in place.")
