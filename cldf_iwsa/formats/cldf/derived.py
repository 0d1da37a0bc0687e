"""CLDF datasets made from a wordlist: its characters, its tree and its patterns."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..._compute.arrays import Array
from ..files.tables import write_rows
from ..names import distinct_identifiers
from . import schema
from .package import write_metadata
from .provenance import add_records, new_record
from .schema import Json

Columns = Mapping[str, Sequence[object]]

LANGUAGE_TERMS = {
    "Glottocode": "glottocode",
    "ISO639P3code": "iso639P3code",
    "Latitude": "latitude",
    "Longitude": "longitude",
}
_TERMS = {
    "ID": "id",
    "Name": "name",
    "Description": "description",
    "Language_ID": "languageReference",
    "Parameter_ID": "parameterReference",
    "Value": "value",
    "Code_ID": "codeReference",
    "Media_ID": "mediaReference",
    "Media_Type": "mediaType",
    "Download_URL": "downloadUrl",
    "Tree_Is_Rooted": "treeIsRooted",
    "Tree_Type": "treeType",
    "Tree_Branch_Length_Unit": "treeBranchLengthUnit",
    **LANGUAGE_TERMS,
}
_PROPERTIES: dict[str, Json] = {
    "Value": {"null": ["?", ""]},
    "Latitude": {"datatype": "decimal"},
    "Longitude": {"datatype": "decimal"},
    "Download_URL": {"datatype": "anyURI"},
    "Tree_Is_Rooted": {"datatype": {"base": "boolean", "format": "Yes|No"}},
}
_FILES = {
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CodeTable": "codes.csv",
    "ValueTable": "values.csv",
    "MediaTable": "media.csv",
    "TreeTable": "trees.csv",
}
_REFERENCES = {
    "Language_ID": "LanguageTable",
    "Parameter_ID": "ParameterTable",
    "Code_ID": "CodeTable",
    "Media_ID": "MediaTable",
}
_CODES = {"0": "absent", "1": "present"}
_CREDITS = ("dc:title", "dc:bibliographicCitation", "dc:license", "dcat:accessURL")


def cldf_ids(ids: Sequence[str]) -> list[str]:
    """The dataset's own language IDs, if CLDF allows them all."""
    is_valid = all(re.fullmatch("[A-Za-z0-9_-]+", id_) for id_ in ids)
    return list(ids) if is_valid else distinct_identifiers(ids, "language")


def language_columns(
    column: Callable[[str], Mapping[str, str]], ids: Sequence[str], names: Sequence[str]
) -> dict[str, list[str]]:
    """A LanguageTable. `column` gives a term's cells in the wordlist's own, by language ID."""
    table = {"ID": cldf_ids(ids), "Name": list(names)}
    if table["ID"] != list(ids):
        table["Original_ID"] = list(ids)
    for name, term in LANGUAGE_TERMS.items():
        known = column(term)
        cells = [known.get(id_, "") for id_ in ids]
        if any(cells) and (not name.endswith("itude") or all(map(_is_coordinate, cells))):
            table[name] = cells
    return table


def _is_coordinate(cell: str) -> bool:
    try:
        return not cell or math.isfinite(float(cell))
    except ValueError:
        return False


class PlainTable(NamedTuple):
    """A table that is no component of CLDF. Its key is the column ID."""

    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    properties: Mapping[str, Json]  # of some columns
    references: Mapping[str, str] = {}  # for some columns, the file whose IDs they hold


def write_generic_dataset(
    folder: Path, languages: Columns, tables: Mapping[str, PlainTable], about: Json
) -> Path:
    described = [_write_table(folder, "LanguageTable", languages)]
    for url, (header, rows, properties, references) in tables.items():
        write_rows(folder / url, header, rows)
        terms = {name: _TERMS.get(name) for name in ("ID", *references)}
        columns = [schema.column(n, terms.get(n), **properties.get(n, {})) for n in header]
        keys = {name: (file, "ID") for name, file in references.items()}
        described.append(schema.table(url, "", columns, keys))
        del described[-1]["dc:conformsTo"]
    return _describe_dataset(folder, "Generic", described, about)


def write_structure_dataset(
    folder: Path, languages: Columns, parameters: Columns, cells: Array, about: Json
) -> None:
    """`cells` has the ASCII code of 0, 1 or ? for each language and parameter."""
    ids = parameters["ID"]
    codes: Columns = {
        "ID": [f"{id_}-{code}" for id_ in ids for code in _CODES],
        "Parameter_ID": [id_ for id_ in ids for _ in _CODES],
        "Name": [*_CODES] * len(ids),
        "Description": [*_CODES.values()] * len(ids),
    }
    tables = [
        _write_values(folder, languages["ID"], ids, cells),
        _write_table(folder, "LanguageTable", languages),
        _write_table(folder, "ParameterTable", parameters),
        _write_table(folder, "CodeTable", codes),
    ]
    _describe_dataset(folder, "StructureDataset", tables, about)


def write_tree_dataset(
    folder: Path, languages: Columns, newick: str, is_rooted: bool, about: Json
) -> None:
    (folder / "tree.nwk").write_text(newick + "\n", encoding="utf-8")
    media = {"ID": ["tree"], "Media_Type": ["text/x-nh"], "Download_URL": ["tree.nwk"]}
    trees = {
        "ID": ["tree"],
        "Name": ["1"],  # In a Newick file, a tree's name is its number.
        "Description": [about["prov:wasGeneratedBy"][-1]["dc:description"]],
        "Tree_Is_Rooted": ["Yes" if is_rooted else "No"],
        "Tree_Type": ["summary"],
        "Tree_Branch_Length_Unit": ["change"],
        "Media_ID": ["tree"],
    }
    contents = {"LanguageTable": languages, "MediaTable": media, "TreeTable": trees}
    tables = [_write_table(folder, name, columns) for name, columns in contents.items()]
    _describe_dataset(folder, "Generic", tables, about)


def _write_values(
    folder: Path, languages: Sequence[object], parameters: Sequence[object], cells: Array
) -> Json:
    """There are millions of rows and no cell needs quotes, so each is joined from two parts."""
    header = ["Language_ID", "ID", "Parameter_ID", "Value", "Code_ID"]
    endings = [
        {ord("?"): f"{id_},{id_},?,\r\n"}
        | {ord(code): f"{id_},{id_},{code},{id_}-{code}\r\n" for code in _CODES}
        for id_ in parameters
    ]
    with (folder / _FILES["ValueTable"]).open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\r\n")
        for number, (language, row) in enumerate(zip(languages, cells, strict=True), 1):
            start = f"{language},{number}-"
            file.write(
                start + start.join(map(dict.__getitem__, endings, row.tobytes(), strict=True))
            )
    return _describe("ValueTable", header)


def _write_table(folder: Path, component: str, columns: Columns) -> Json:
    write_rows(folder / _FILES[component], list(columns), zip(*columns.values(), strict=True))
    return _describe(component, list(columns))


def _describe(component: str, header: Iterable[str]) -> Json:
    columns = [schema.column(n, _TERMS.get(n), **_PROPERTIES.get(n, {})) for n in header]
    references = {n: (_FILES[_REFERENCES[n]], "ID") for n in header if n in _REFERENCES}
    return schema.table(_FILES[component], component, columns, references)


def credit_in(origin: Json) -> Json:
    return {key: origin[key] for key in _CREDITS if key in origin}


def derived_from(origin: Json, records: Sequence[Json], description: str) -> Json:
    """What a derived dataset says of itself. The wordlist's credit and licence go with its data."""
    credits = credit_in(origin)
    steps = [{key: each[key] for key in each if key != "dc:hasPart"} for each in records]
    derived = {"prov:wasDerivedFrom": [credits]} if credits else {}
    return {**derived, "prov:wasGeneratedBy": [*steps, new_record(description)]}


def _describe_dataset(folder: Path, module: str, tables: list[Json], about: Json) -> Path:
    path, metadata = folder / f"{module}-metadata.json", schema.dataset(module, tables) | about
    add_records(metadata, metadata.pop("prov:wasGeneratedBy"), path)
    write_metadata(path, metadata)
    return path
