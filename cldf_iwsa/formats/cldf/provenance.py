"""The record that each command leaves in a dataset's metadata."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from ... import __version__
from .schema import GENERATOR, Json

FORMAT_VERSION = 1
KEPT_MODEL = "iwsa-model.zip"
REVIEWED = "Reviewed in EDICTOR"  # how the record of a merge begins
CITATION = (
    "Dellert, Johannes. 2018. Combining information-weighted sequence alignment and sound "
    "correspondence models for improved cognate detection. Proceedings of COLING 2018. "
    f"As implemented and extended in cldf_iwsa {__version__}."
)


def new_record(description: str, options: Mapping[str, object] | None = None) -> Json:
    about = {"dc:hasVersion": __version__, "dc:format": FORMAT_VERSION}
    record: Json = {"dc:title": GENERATOR, **about, "dc:description": description}
    if options is not None:
        record["prov:used"] = {"dc:title": "options", "rdf:value": json.dumps(options)}
        record["dc:bibliographicCitation"] = CITATION
    return record


def add_records(metadata: Json, records: Sequence[Json], file: Path) -> None:
    """The last record lists the files beside the metadata `file`, which --force may replace."""
    files = {p.relative_to(file.parent).as_posix() for p in file.parent.rglob("*") if p.is_file()}
    last = {**records[-1], "dc:hasPart": sorted({file.name, *files})}
    metadata["prov:wasGeneratedBy"] = [*all_records(metadata), *records[:-1], last]


def all_records(metadata: Json) -> list[object]:
    records = metadata.get("prov:wasGeneratedBy", [])
    return records if isinstance(records, list) else [records]


def our_records(metadata: Json) -> list[Json]:
    """What this package recorded in a dataset's metadata, oldest first."""
    records = all_records(metadata)
    return [
        each for each in records if isinstance(each, dict) and each.get("dc:title") == GENERATOR
    ]


def last_run(records: Sequence[Json]) -> Json:
    """The options of the last detection run; nothing if there was none."""
    used = (json.loads(record["prov:used"]["rdf:value"]) for record in reversed(records))
    return dict(next((each for each in used if "method" in each and "cluster" in each), {}))
