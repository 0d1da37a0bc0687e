"""Several datasets as one, with their concepts matched and all else kept apart."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain
from pathlib import Path
from typing import Unpack

import numpy as np

from ..data.judgements import Judgements
from ..errors import InputError, count, listed
from ..options import Reading
from .cldf import schema
from .cldf.carry import documents
from .cldf.cognates import COGNATE_COLUMNS, cognate_rows, judgement_tables
from .cldf.families import FAMILY_HEADERS
from .cldf.forms import read_wordlist
from .cldf.loans import read_loans
from .cldf.package import Component, Package, is_ours
from .cldf.schema import FORMER_ROLE
from .cldf.segmenter import CONVERTED, WHY_NOT
from .files.tables import Table
from .matching import match_concepts
from .names import distinct_identifiers, header_key
from .needs import open_as_needed
from .sheets.reader import WORKBOOKS
from .source import Readable, Source, open_source

log = logging.getLogger("cldf_iwsa")

Columns = dict[str, list[str]]

# The columns that keep their CLDF property. Any other is carried as plain text.
_TERMS = {
    **{"ID": "id", "Name": "name", "Form": "form", "Value": "value", "Segments": "segments"},
    **{"Language_ID": "languageReference", "Parameter_ID": "parameterReference"},
    **{"Glottocode": "glottocode", "ISO639P3code": "iso639P3code", "Citation": "citation"},
    **{"Latitude": "latitude", "Longitude": "longitude", "Description": "description"},
    **{"Concepticon_ID": "concepticonReference", "Contribution_ID": "contributionReference"},
}
_CREDITS = {
    **{"Name": "dc:title", "Citation": "dc:bibliographicCitation", "License": "dc:license"},
    **{"URL": "dcat:accessURL", "Description": "rdfs:comment"},
}
_URLS = {
    "FormTable": "forms.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "ContributionTable": "contributions.csv",
}


def open_sources(
    given: Readable | Sequence[Readable], partial: bool = False, **reading: Unpack[Reading]
) -> Source:
    """As `open_source`, but a list of datasets is joined."""
    if isinstance(given, Source):
        return open_source(given, partial, **reading)
    datasets = given if isinstance(given, list | tuple) else [given]
    sources = [
        open_as_needed(each, partial, reading)
        if datasets[1:]
        else open_source(each, partial, **reading)
        for each in datasets
    ]
    paths = [each.path.resolve() for each in sources if each.path]
    if not sources or len(set(paths)) < len(paths):
        raise InputError("Name at least one dataset, and each only once.")
    tables = [each.path for each in sources if each.path and not each.package.metadata_path]
    if reading.get("sheet") and not any(path.suffix.lower() in WORKBOOKS for path in tables):
        raise InputError(f"--sheet is for workbooks, not for {sources[0]}.")
    if reading.get("layout") and not tables:
        raise InputError(f"--layout is for single tables, not for {sources[0]}.")
    return _join(sources, reading) if sources[1:] else sources[0]


def _join(sources: list[Source], reading: Reading) -> Source:
    names = distinct_identifiers((each.name for each in sources), "dataset", "_")
    # IDs are ASCII, but people know a dataset by its file's name, unless two have the same.
    owners = Counter(each.name for each in sources)
    titles = {n: s.name if owners[s.name] == 1 else n for n, s in zip(names, sources, strict=True)}
    concepts, notes = match_concepts(sources, list(titles.values()))
    parts = map(_columns, sources, names, concepts, strict=True)
    stacked = {key: _stack(each) for key, each in zip(_URLS, zip(*parts, strict=True), strict=True)}
    _tell_languages_apart(stacked["LanguageTable"], titles)
    specs = [_spec(component, columns, reading) for component, columns in stacked.items()]
    tables = {_URLS[key]: _table(_URLS[key], columns) for key, columns in stacked.items()}
    metadata = schema.dataset("Wordlist", specs)
    if citations := list(filter(None, stacked["ContributionTable"].get("Citation", []))):
        metadata["dc:bibliographicCitation"] = "; ".join(citations)
    if len(experts := _experts(sources, names)):
        forms = Package.in_memory(metadata, tables).component("FormTable")
        assert forms
        rows = list(map(list, cognate_rows(experts, forms, stacked["FormTable"]["ID"])))
        header, key = [each["name"] for each in COGNATE_COLUMNS], {"Form_ID": ("forms.csv", "ID")}
        tables["cognates.csv"] = Table("cognates.csv", header, rows, range(2, len(rows) + 2), True)
        specs.append(schema.table("cognates.csv", "CognateTable", COGNATE_COLUMNS, key))
    for spec in specs[3:]:
        spec["dc:creator"] = schema.GENERATOR

    attached: dict[str, Path] = {}
    for name, source in zip(names, sources, strict=True):
        attached |= {f"{name}/{url}": path for url, path in documents(source.package).items()}
        remarks = (*source.notes, *_not_joined(source.package))
        notes += (f"{titles[name]}: {remark}" for remark in remarks)
    specs[3]["dc:relation"] = list(attached)  # So that later commands carry them on.
    package = replace(Package.in_memory(metadata, tables), attached=attached)
    notes.insert(0, f"Joined {count(len(sources), 'dataset')}: {listed(titles.values())}.")
    wordlist, _ = read_wordlist(package)
    name = "-".join(titles.values()).encode()[:100].decode(errors="ignore")
    return Source(name, None, package, wordlist, notes, reading, sources)


def _not_joined(package: Package) -> list[str]:
    joined = [*judgement_tables(package), *chain.from_iterable(map(package.specs, [*_URLS][:3]))]
    loans = [*package.specs("BorrowingTable"), *package.specs("BorrowingTable", FORMER_ROLE)]
    joined += (t for t in package.dataset.tables if is_ours(t) and t not in loans)
    others = [str(t.url) for t in package.dataset.tables if t not in joined]
    return [f"Tables that were not joined: {listed(others)}."] * bool(others)


def _loans(source: Source) -> list[str]:
    try:
        stored = read_loans(source.package, source.wordlist)
        return np.select([stored.is_marked, stored.is_cleared], ["true", "false"], "").tolist()
    except InputError as error:
        log.warning("Going on without the loan marks of %s. %s", source, error)
        return [""] * len(source.wordlist)


def _columns(source: Source, name: str, concept_ids: list[str]) -> tuple[Columns, ...]:
    """One dataset's share of each table in `_URLS`."""
    wordlist, package = source.wordlist, source.package
    language_ids = [f"{name}-{id_}" for id_ in wordlist.languages.ids]
    forms = _carried(source.forms, wordlist.form_ids)
    # A dataset that was itself joined brings its own contributions.
    earlier = package.component("ContributionTable") if wordlist.origin is not None else None
    if earlier:
        credits = _carried(earlier, earlier.present("id"))
        credits["ID"] = [f"{name}-{id_}" for id_ in credits["ID"]]
        origins = [f"{name}-{id_}" for id_ in forms["Contribution_ID"]]
    else:
        credits = {
            column: [str(package.properties.get(key, ""))] for column, key in _CREDITS.items()
        }
        credits, origins = {"ID": [name], **credits}, [name] * len(wordlist)
        credits["Name"] = [credits["Name"][0] or source.name]
    forms |= {
        "ID": [f"{name}-{id_}" for id_ in wordlist.form_ids],
        "Language_ID": [language_ids[each] for each in wordlist.language.tolist()],
        "Parameter_ID": [concept_ids[each] for each in wordlist.concept.tolist()],
        "Form": forms.get("Form", [""] * len(wordlist)),
        "Segments": [" ".join(wordlist.segments_of(form)) for form in range(len(wordlist))],
        "Contribution_ID": origins,
        "Loan": _loans(source),
        WHY_NOT: [wordlist.left_out.get(form, "") for form in range(len(wordlist))],
    }
    languages = _carried(package.component("LanguageTable"), wordlist.languages.ids)
    languages |= {"ID": language_ids, "Name": list(wordlist.languages.names)}
    families = [wordlist.families.get(id_, "") for id_ in wordlist.languages.ids]
    languages = {n: c for n, c in languages.items() if header_key(n) not in FAMILY_HEADERS}
    languages["Family"] = families
    concepts = _carried(package.component("ParameterTable"), wordlist.concepts.ids)
    concepts |= {"ID": concept_ids, "Name": list(wordlist.concepts.names)}
    return forms, languages, concepts, credits


def _carried(component: Component | None, ids: Sequence[str]) -> Columns:
    """Every column, for the rows with these IDs."""
    if component is None:
        return {"ID": list(ids)}
    declared = {name: found for name, term in _TERMS.items() if (found := component.declared(term))}
    columns = {name: cells for name, c in declared.items() if (cells := component.cells_of(c))}
    used = {column.header for column in declared.values()}
    others = [header for header in component.table.header if header not in used]
    # Under its own name, Cognacy would be read as sets that all the datasets share.
    names = distinct_identifiers(others, "Column", "_", reserved=[*_TERMS, "Cognacy"])
    columns |= zip(names, map(component.table.raw_column, others), strict=True)
    row_of = {id_: row for row, id_ in enumerate(component.present("id"))}
    rows = [row_of.get(id_, -1) for id_ in ids]
    return {name: list(map([*cells, ""].__getitem__, rows)) for name, cells in columns.items()}


def _stack(parts: Sequence[Columns]) -> Columns:
    """One under another, without empty columns. Rows with the same ID fill each other's gaps."""
    ids = dict.fromkeys(filter(None, chain.from_iterable(part["ID"] for part in parts)), "")
    stacked: dict[str, dict[str, str]] = {}
    for part in parts:
        for name, cells in part.items():
            filled = {id_: cell for id_, cell in zip(part["ID"], cells, strict=True) if cell}
            stacked[name] = filled | stacked.get(name, {})
    needed = (name for name, cells in stacked.items() if cells or name in ("Form", "Segments"))
    return {name: [stacked[name].get(id_, "") for id_ in ids] for name in needed}


def _tell_languages_apart(languages: Columns, titles: dict[str, str]) -> None:
    datasets = [titles[id_.partition("-")[0]] for id_ in languages["ID"]]
    pairs = list(zip(languages["Name"], datasets, strict=True))
    owners = Counter(name for name, _ in set(pairs))
    languages["Name"] = [name + f" ({own})" * (owners[name] > 1) for name, own in pairs]


def _spec(component: str, names: Columns, reading: Reading) -> schema.Json:
    own: dict[str, schema.Json] = {
        "Segments": {"separator": " ", **(CONVERTED if reading.get("asjp") else {})},
        **{name: {"datatype": "decimal"} for name in ("Latitude", "Longitude")},
    }
    is_forms = component == "FormTable"
    columns = [schema.column(name, _TERMS.get(name), **own.get(name, {})) for name in names]
    for column in () if is_forms else columns:  # The IDs that these held are gone.
        if column["name"] in ("Language_ID", "Parameter_ID", "Contribution_ID"):
            del column["propertyUrl"]
    keys = {key.replace("Table", "_ID"): (url, "ID") for key, url in list(_URLS.items())[1:]}
    return schema.table(_URLS[component], component, columns, keys if is_forms else {})


def _table(url: str, columns: Columns) -> Table:
    rows = list(map(list, zip(*columns.values(), strict=True)))
    return Table(url, list(columns), rows, range(2, len(rows) + 2), True)


def _experts(sources: list[Source], names: list[str]) -> Judgements:
    parts, start = [], 0
    for source, name in zip(sources, names, strict=True):
        if found := source.optional_experts():
            sets = [f"{name}-{set_}" for set_ in found.cognateset]
            parts.append(replace(found, form=found.form + start, cognateset=sets))
        start += len(source.wordlist)
    return reduce(Judgements.joined, parts, Judgements.of())
