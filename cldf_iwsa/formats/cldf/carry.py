"""Carrying an input dataset's files over into the output."""

import logging
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import csvw
import pycldf

from ...errors import InputError, listed
from ..files.tables import Table, stored_file, write_rows
from . import schema
from .package import Component, Package, is_ours, titles_of
from .provenance import all_records
from .schema import TERMS, Json

log = logging.getLogger("cldf_iwsa")

_DOCUMENT = re.compile(r"(readme|licen[cs]e|citation)(\.(md|txt|rst|cff))?", re.IGNORECASE)
_REMOTE = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


def documents(package: Package) -> dict[str, Path]:
    """The README, LICENSE and CITATION beside the metadata, and the bibliography, by URL."""
    if package.folder is None:
        return package.attached
    beside = sorted(package.folder.iterdir()) if package.metadata_path else []
    urls = [*(path.name for path in beside if _DOCUMENT.fullmatch(path.name)), package.bibliography]
    for spec in filter(is_ours, package.specs("ContributionTable")):  # those of joined datasets
        related = spec.common_props.get("dc:relation")
        urls += map(str, related if isinstance(related, list) else ())
    return _files(package, urls)


def other_files(package: Package) -> dict[str, Path]:
    """All that is copied beside the tables: `documents`, and what the metadata names."""
    records = (each for each in all_records(package.properties) if isinstance(each, dict))
    named = [*(each.get("dc:relation") for each in records), *_media(package)]
    return documents(package) | _files(package, [url for url in named if isinstance(url, str)])


def _files(package: Package, urls: list[str]) -> dict[str, Path]:
    found = ((url, stored_file(package.locate(url))) for url in urls if package.holds(url))
    return {url: path for url, path in found if path}


def carry_over(package: Package, metadata: Json, folder: Path) -> None:
    """Copy the files of the tables in `metadata`, and the `other_files`.

    A table that had to be mended is written anew, and its description changed to match.
    """
    for description in metadata["tables"]:
        url = description["url"]
        component, fault = _read(package, package.dataset.tablegroup.tabledict[url])
        if fault:
            log.warning("Copied as it is, though faulty: %s", fault)
        else:
            mend_table(component, description)
        if component.table.changed and not fault:
            _rewrite(package, component, description, folder / url)
        else:
            _copy(_files(package, [url]), folder)
    if outside := [url for url in _media(package) if not package.holds(url)]:
        log.warning("Not copied, since outside the dataset's folder: %s", listed(outside))
    loaded = package.loaded_sources
    if loaded and _entries(loaded) != _entries(
        pycldf.Sources.from_file(package.locate(package.bibliography))
    ):
        (folder / package.bibliography).parent.mkdir(parents=True, exist_ok=True)
        loaded.write(folder / package.bibliography)
    _copy(other_files(package), folder)
    package.check_unchanged()


def _entries(sources: pycldf.Sources) -> list[str]:
    return [source.bibtex() for source in sources]


def _read(package: Package, spec: csvw.Table) -> tuple[Component, str | None]:
    """The table and its first fault. One that is absent or cannot be read has no rows."""
    url, fault = str(spec.url), None
    try:
        if url in package.tables or stored_file(package.locate(url)):
            component = package.read(spec)
            return component, next(iter(component.table.faults), None)
    except InputError as error:
        package.check_unchanged()
        fault = str(error)
    header = [column.header for column in spec.tableSchema.columns if not column.virtual]
    return Component(spec, Table(url, header, [], [], changed=True)), fault


def _rewrite(package: Package, component: Component, description: Json, path: Path) -> None:
    """Write a table as plain CSV."""
    spec, table = component.spec, component.table
    titles = titles_of(spec)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_rows(path, [titles.get(name) or name for name in table.header], table.rows)
    if table.comments:
        description["notes"] = [*spec.notes, *({"rdfs:comment": text} for text in table.comments)]
    dialect = package.dialect(spec)
    trim = {"trim": dialect.trim} if dialect.trim != "false" else {}
    description["dialect"] = {**schema.PLAIN_CSV, **trim}


def _media(package: Package) -> Iterator[str]:
    """The local files that the MediaTable names, where pycldf looks for them."""
    for spec in package.specs("MediaTable"):
        media = _read(package, spec)[0]
        urls, id_ = media.cells("downloadUrl"), media.declared("id")
        if urls is None and id_ and id_.valueUrl:
            urls = media.expanded(id_.valueUrl)
        for url in urls or []:
            if url and not _REMOTE.match(url):
                yield unquote(re.split("[?#]", url.removeprefix("file:"))[0]).lstrip("/")


def _copy(files: dict[str, Path], folder: Path) -> None:
    """Copy each file, or the zip in its place, unless the output has it already."""
    for url, stored in files.items():
        if not stored_file(folder / url):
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
