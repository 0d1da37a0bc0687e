"""A new CLDF Wordlist: all of the input, with our judgements as its cognate tables."""

import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from .. import __version__
from ..errors import InputError
from ..judgements import Judgements, Slice
from ..memory import paused_collector
from . import schema
from .atomic import new_folder
from .cldf import Package, module_of, read_metadata
from .cognates import listed_items, read_judgements
from .schema import FORMER_ROLE, TERMS, Json
from .source import Source
from .tables import stored_file, write_rows

FORMAT_VERSION = 1
CITATION = (
    "Dellert, Johannes. 2018. Combining information-weighted sequence alignment and sound "
    "correspondence models for improved cognate detection. Proceedings of COLING 2018. "
    f"As implemented and extended in cldf_iwsa {__version__}."
)
_DOCUMENTS = (
    "readme",
    "license",
    "licence",
    "copying",
    "citation",
    "contributors",
    "source",
    "notes",
)
_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_REPLACED_ROLES = {TERMS + "CognateTable", TERMS + "CognatesetTable"}


def check_output(source: Source, output: Path, force: bool) -> None:
    """Refuse, before any work is done, an output that would harm existing files."""
    if source.path and source.path.resolve().is_relative_to(output.resolve()):
        raise InputError(f"{output} holds the input, which is never changed. Name another folder.")
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Name a folder.")
    present = {
        path.relative_to(output).as_posix() for path in output.rglob("*") if not path.is_dir()
    }
    foreign = sorted(
        n
        for n in present - _files_of_our_output(output)
        if Path(n).name not in _LEFT_BY_FILE_MANAGERS
    )
    if foreign:
        raise InputError(
            f"{output} holds {foreign[0]}, which cldf_iwsa did not write, so not even --force "
            "replaces it. Name another folder."
        )
    if present and not force:
        raise InputError(f"{output} holds an earlier result. Use --force to replace it.")


def _files_of_our_output(folder: Path) -> set[str]:
    for path in folder.glob("*.json"):
        try:
            records = schema.our_records(read_metadata(path))
        except InputError:
            continue
        if records:
            return set(records[-1].get("dc:hasPart", []))
    return set()


def write_dataset(
    source: Source,
    judgements: Judgements,
    output: Path,
    description: str,
    options: dict[str, Any],
    force: bool = False,
) -> Path:
    """Write the dataset, and return its metadata file. `description` says what made the sets."""
    check_output(source, output, force)
    package = source.package
    metadata = json.loads(json.dumps(package.dataset.tablegroup.asdict(omit_defaults=True)))
    metadata["dc:conformsTo"] = TERMS + "Wordlist"
    _give_up_cognate_roles(source, metadata)
    name = package.metadata_path.name if package.metadata_path else "Wordlist-metadata.json"
    with new_folder(output, force) as folder, paused_collector():
        _carry_over(package, metadata, folder)
        metadata["tables"] += _write_cognate_tables(source, judgements, folder)
        files = [
            path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()
        ]
        record = {
            "dc:title": schema.GENERATOR,
            "dc:hasVersion": __version__,
            "dc:format": FORMAT_VERSION,
            "dc:description": description,
            "prov:used": {"dc:title": "options", "rdf:value": json.dumps(options)},
            "dc:bibliographicCitation": CITATION,
            "dc:hasPart": sorted({name, *files}),
        }
        earlier = metadata.get("prov:wasGeneratedBy", [])
        metadata["prov:wasGeneratedBy"] = [
            *(earlier if isinstance(earlier, list) else [earlier]),
            record,
        ]
        text = json.dumps(metadata, indent=4, ensure_ascii=False)
        (folder / name).write_text(text + "\n", encoding="utf-8")
    return output / name


def _give_up_cognate_roles(source: Source, metadata: Json) -> None:
    """Earlier cognate tables stay as plain tables, unless they hold only sets that we inferred."""
    ours = [table for table in metadata["tables"] if table.get("dc:creator") == schema.GENERATOR]
    current = [table for table in ours if table.get("dc:conformsTo") in _REPLACED_ROLES]
    urls = {table["url"] for table in current}
    is_referred_to = any(
        key["reference"].get("resource") in urls
        for table in metadata["tables"]
        if table not in current
        for key in table.get("tableSchema", {}).get("foreignKeys", [])
    )
    cognates = source.package.component("CognateTable") if current else None
    if cognates and not is_referred_to:
        has_experts = read_judgements(cognates, source.forms, source.wordlist).is_expert.any()
        if not has_experts and cognates.table.header == [c["name"] for c in _COGNATE_COLUMNS]:
            metadata["tables"] = [table for table in metadata["tables"] if table not in current]
    for table in metadata["tables"]:
        if table.get("dc:conformsTo") in _REPLACED_ROLES:
            table[FORMER_ROLE] = table.pop("dc:conformsTo")
        for column in table.get("tableSchema", {}).get("columns", []):
            # The property would now claim that the column refers to our sets.
            if column.get("propertyUrl") == TERMS + "cognatesetReference":
                column[FORMER_ROLE] = column.pop("propertyUrl")


def _carry_over(package: Package, metadata: Json, folder: Path) -> None:
    """Copy the input's files. A table that had to be repaired to be read is written anew."""
    for table_json in metadata["tables"]:
        url = table_json["url"]
        spec = package.dataset.tablegroup.tabledict[url]
        if package.metadata_path and not stored_file(package.locate(url)):
            # Declared but absent: an empty table keeps the metadata true.
            header, rows = [column.header for column in spec.tableSchema.columns], []
        else:
            table = package.read(spec).table
            for column, column_json in zip(
                spec.tableSchema.columns, table_json["tableSchema"]["columns"], strict=True
            ):
                if column.inherit("required") and column.header in table.header:
                    nulls = {"", *column.inherit_null()}
                    if not nulls.isdisjoint(table.column(column.header)):
                        column_json["required"] = False
            if not table.changed:
                _copy(package, url, folder)
                continue
            header, rows = table.header, table.rows
        table_json["dialect"] = dict(schema.PLAIN_CSV)
        (folder / url).parent.mkdir(parents=True, exist_ok=True)
        write_rows(folder / url, header, rows)
    if package.metadata_path:
        for url in _companions(package):
            if not stored_file(folder / url):
                _copy(package, url, folder)


def _companions(package: Package) -> Iterator[str]:
    """Sources, media, documents and other datasets in the folder, but no stray file."""
    assert package.metadata_path
    yield _bibliography(package)
    media = package.component("MediaTable")
    for url in (media.cells("downloadUrl") if media else None) or []:
        parts = urlparse(url)
        if url and parts.scheme in ("", "file") and not parts.netloc:
            yield unquote(parts.path).lstrip("/")
    for path in sorted(package.metadata_path.parent.iterdir()):
        if (
            path.is_file()
            and path.stem.lower() in _DOCUMENTS
            and path.suffix in ("", ".md", ".txt", ".cff")
        ):
            yield path.name
        elif path.name.endswith("-metadata.json") and path != package.metadata_path:
            other = Package.from_metadata(path)
            if module_of(other.properties) != "Wordlist":
                yield from (
                    path.name,
                    _bibliography(other),
                    *(str(t.url) for t in other.dataset.tables),
                )


def _bibliography(package: Package) -> str:
    named = package.properties.get("dc:source")
    return named if named and isinstance(named, str) and "://" not in named else "sources.bib"


def _copy(package: Package, url: str, folder: Path) -> None:
    path = package.locate(url)
    if stored := stored_file(path):
        target = (folder / url).with_name(stored.name)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(stored, target)


_COGNATE_COLUMNS = [
    schema.column("ID", "id", required=True),
    schema.column("Form_ID", "formReference", required=True),
    schema.column("Cognateset_ID", "cognatesetReference", required=True),
    schema.column("Segment_Slice", "segmentSlice", separator=" "),
    schema.column("Alignment", "alignment", separator=" "),
    schema.column("Confidence", datatype={"base": "decimal", "minimum": 0, "maximum": 1}),
    schema.column("Doubt", datatype="boolean"),
    schema.column("Cognate_Detection_Method"),
]
_SET_COLUMNS = [
    schema.column("ID", "id", required=True),
    schema.column("Description", "description"),
]


def _write_cognate_tables(source: Source, judgements: Judgements, folder: Path) -> list[Json]:
    suffix, number = "", 1
    while any(
        stored_file(folder / f"iwsa-{name}{suffix}.csv") for name in ("cognates", "cognatesets")
    ):
        number += 1
        suffix = f"-{number}"
    cognates_url, sets_url = f"iwsa-cognates{suffix}.csv", f"iwsa-cognatesets{suffix}.csv"
    wordlist = source.wordlist
    forms = judgements.form.tolist()
    rows = zip(
        range(1, len(forms) + 1),
        map(wordlist.form_ids.__getitem__, forms),
        judgements.cognateset,
        _slice_cells(source, forms, judgements.slice),
        judgements.alignment,
        ["" if value != value else f"{value:.3f}" for value in judgements.confidence.tolist()],
        ["true" if doubt else "false" for doubt in judgements.doubt.tolist()],
        judgements.method,
        strict=True,
    )
    write_rows(folder / cognates_url, [column["name"] for column in _COGNATE_COLUMNS], rows)
    concept_of = dict(
        zip(judgements.cognateset, wordlist.concept[judgements.form].tolist(), strict=True)
    )
    sets = (
        (id_, f"Words for '{wordlist.concepts.names[concept]}'")
        for id_, concept in concept_of.items()
    )
    write_rows(folder / sets_url, [column["name"] for column in _SET_COLUMNS], sets)

    form_key = source.forms.declared("id")
    assert form_key
    references = {
        "Form_ID": (str(source.forms.spec.url), form_key.header),
        "Cognateset_ID": (sets_url, "ID"),
    }
    tables = (
        schema.table(cognates_url, "CognateTable", _COGNATE_COLUMNS, references),
        schema.table(sets_url, "CognatesetTable", _SET_COLUMNS, {}),
    )
    return [{**table, "dc:creator": schema.GENERATOR} for table in tables]


def _slice_cells(source: Source, forms: list[int], slices: Sequence[Slice]) -> list[str]:
    if not any(slices):
        return [""] * len(forms)
    segments = source.forms.cells("segments") or []
    separator = source.forms.separator("segments") or " "
    known: dict[tuple[str, Slice], str] = {}
    for key in zip(map(segments.__getitem__, forms), slices, strict=True):
        if key not in known:
            items = listed_items(key[0], separator)
            known[key] = _as_ranges(
                [n for n, item in enumerate(items, 1) if item and item[0] in key[1]]
            )
    return [known[segments[form], part] for form, part in zip(forms, slices, strict=True)]


def _as_ranges(numbers: list[int]) -> str:
    starts = [number for number in numbers if number - 1 not in numbers]
    stops = [number for number in numbers if number + 1 not in numbers]
    return " ".join(f"{start}:{stop}" for start, stop in zip(starts, stops, strict=True))
