"""Carrying an input dataset's files over into the output."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import csvw
import pycldf

from ...errors import InputError
from ..files.tables import Table, stored_file, write_rows
from . import schema
from .package import Component, Package, module_of, read_metadata, titles_of, write_metadata
from .schema import TERMS, Json

_DOCUMENT = re.compile(
    r"((readme|licen[cs]e|copying)(-[\w-]+)?|citation|contributors|authors|changelog|source|notes"
    r"|requirements)(\.(md|txt|rst|cff))?",
    re.IGNORECASE,
)
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


def check_readable(package: Package) -> None:
    """Raise now what `carry_over` would raise after the work."""
    for spec in package.dataset.tables:
        _read(package, spec)
    for url in _media(package):
        package.locate(url)


def carry_over(package: Package, metadata: Json, folder: Path) -> None:
    """Copy the files of the tables in `metadata`, and all else that belongs to the dataset.

    A table that had to be mended is written anew, and its description changed to match.
    """
    dialects = {}
    for description in metadata["tables"]:
        url = description["url"]
        component = _read(package, package.dataset.tablegroup.tabledict[url])
        mend_table(component, description)
        if component.table.changed:
            dialects[url] = _rewrite(package, component, description, folder / url)
        else:
            _copy(package, url, folder)
    if package.folder is None:
        return
    loaded = package.loaded_sources
    if loaded and _entries(loaded) != _entries(
        pycldf.Sources.from_file(package.locate(package.bibliography))
    ):
        (folder / package.bibliography).parent.mkdir(parents=True, exist_ok=True)
        loaded.write(folder / package.bibliography)
    documents = (p.name for p in package.folder.iterdir() if _DOCUMENT.fullmatch(p.name))
    for url in (*filter(package.holds, (package.bibliography, *documents)), *_media(package)):
        _copy(package, url, folder)
    for path, other in _other_datasets(package):
        _carry_other(path, other, folder, dialects)


def _entries(sources: pycldf.Sources) -> list[str]:
    return [source.bibtex() for source in sources]


def _read(package: Package, spec: csvw.Table) -> Component:
    url = str(spec.url)
    if url in package.tables or stored_file(package.locate(url)):
        return package.read(spec)
    # Declared but absent: an empty table keeps the metadata true.
    header = [column.header for column in spec.tableSchema.columns if not column.virtual]
    return Component(spec, Table(url, header, [], [], changed=True))


def _rewrite(package: Package, component: Component, description: Json, path: Path) -> Json:
    """Write a table as plain CSV, and return its new dialect."""
    spec, table = component.spec, component.table
    titles = titles_of(spec)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_rows(path, [titles.get(name) or name for name in table.header], table.rows)
    if table.comments:
        description["notes"] = [*spec.notes, *({"rdfs:comment": text} for text in table.comments)]
    dialect = package.dialect(spec)
    trim = {"trim": dialect.trim} if dialect.trim != "false" else {}
    description["dialect"] = {**schema.PLAIN_CSV, **trim}
    return description["dialect"]


def _media(package: Package) -> Iterator[str]:
    """The local files that the MediaTable names."""
    for spec in package.specs("MediaTable"):
        for url in _read(package, spec).cells("downloadUrl") or []:
            if url and not _REMOTE.match(url):
                yield unquote(url.removeprefix("file:")).lstrip("/")


def _other_datasets(package: Package) -> Iterator[tuple[Path, Package]]:
    """Those of other kinds in the same folder. A second Wordlist would make ours ambiguous."""
    assert package.folder
    for path in sorted(package.folder.glob("[!.]*-metadata.json")) if package.metadata_path else ():
        if path != package.metadata_path and package.holds(path.name):
            with suppress(InputError):  # A broken neighbour is no fault of this dataset.
                other = Package.from_metadata(path)
                media = list(_media(other))
                if module_of(other.properties) != "Wordlist" and all(map(other.holds, media)):
                    yield path, other


def _carry_other(path: Path, other: Package, folder: Path, dialects: dict[str, Json]) -> None:
    metadata = read_metadata(path)
    for url in (path.name, other.bibliography, *other.dataset.tablegroup.tabledict, *_media(other)):
        if url not in dialects:
            _copy(other, url, folder)
    if shared := [table for table in metadata["tables"] if table["url"] in dialects]:
        for table in shared:
            table["dialect"] = dialects[table["url"]]
        write_metadata(folder / path.name, metadata)


def _copy(package: Package, url: str, folder: Path) -> None:
    """Copy a file, or the zip in its place, unless the output has it already."""
    stored = stored_file(package.locate(url))
    if stored and not stored_file(folder / url):
        target = (folder / url).with_name(stored.name)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stored, target)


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
