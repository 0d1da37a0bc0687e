"""Faults that the reader passes over, mended so that the output is valid all the same."""

from typing import Any

from . import schema
from .cldf import Component
from .schema import TERMS, Json
from .tables import Table

_INHERITED = ("datatype", "default", "null", "propertyUrl", "required", "separator", "valueUrl")


def mend_metadata(metadata: Json) -> None:
    """Make the metadata fit a new folder and new tables."""
    metadata.pop("@base", None)
    for inherited in _INHERITED:  # These would otherwise apply to our tables too.
        if inherited in metadata:
            value = metadata.pop(inherited)
            for table in metadata["tables"]:
                table.setdefault(inherited, value)
    names = {table["url"]: _column_names(table) for table in metadata["tables"]}
    for table in metadata["tables"]:
        if keys := table["tableSchema"].get("foreignKeys"):
            keys[:] = [key for key in keys if _links_columns(key, table["url"], names)]


def _links_columns(key: Json, url: str, names: dict[str, set[Any]]) -> bool:
    match key:
        case {
            "columnReference": [*own],
            "reference": {"resource": str(target), "columnReference": [*foreign]},
        }:
            has_target = names.get(target, set()).issuperset(map(str, foreign))
            return has_target and names[url].issuperset(map(str, own))
    return False


def _column_names(table: Json) -> set[Any]:
    return {schema.column_name(column) for column in table["tableSchema"]["columns"]}


def mend_table(component: Component, description: Json) -> None:
    """Bring a table and its description in line with each other."""
    table, spec = component.table, component.spec.tableSchema
    keys = {*(spec.primaryKey or []), *(n for k in spec.foreignKeys for n in k.columnReference)}
    for column, column_json in zip(
        spec.columns, description["tableSchema"]["columns"], strict=True
    ):
        is_present = column.header in table.header
        if column_json.get("propertyUrl") == TERMS + "segments" and not column.inherit("separator"):
            column_json["separator"] = " "
        if is_present and column.header in keys:
            _strip(table, column.header)
        if column.inherit("required"):
            cells = table.column(column.header) if is_present else [""]
            if not {"", *column.inherit_null()}.isdisjoint(cells):
                column_json["required"] = False


def _strip(table: Table, name: str) -> None:
    if (cells := table.column(name)) != table.raw_column(name):
        table.set_column(name, cells)
