"""Faults that the reader passes over, mended so that the output is valid all the same."""

from typing import Any

from . import schema
from .cldf import Component
from .schema import TERMS, Json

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
        primary = table["tableSchema"].get("primaryKey")
        if isinstance(primary, list) and not names[table["url"]].issuperset(map(str, primary)):
            del table["tableSchema"]["primaryKey"]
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
    references = description["tableSchema"].get("foreignKeys", [])
    keys = [spec.primaryKey, *(key["columnReference"] for key in references)]
    for column, column_json in zip(
        spec.columns, description["tableSchema"]["columns"], strict=True
    ):
        if column_json.get("propertyUrl") == TERMS + "segments" and not column.inherit("separator"):
            column_json["separator"] = " "
        is_key, is_required = [column.header] in keys, column.inherit("required")
        cells = [""]
        if (is_key or is_required) and column.header in table.header:
            raw = table.raw_column(column.header)
            cells = list(map(str.strip, raw))
            if is_key and cells != raw:
                table.set_column(column.header, cells)
        if is_required and any(null in cells for null in {"", *column.inherit_null()}):
            column_json["required"] = False
