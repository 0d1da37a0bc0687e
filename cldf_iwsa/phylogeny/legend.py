"""The tables that lead from each taxon and character back to the dataset."""

from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from ..formats.cldf.derived import Columns, language_columns
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from ..formats.source import Source
from .characters import NO_CONCEPT, Characters
from .names import taxon_names
from .sample import Sample


def language_cells(source: Source, sample: Sample, term: str) -> list[str]:
    cell_of = source.language_column(term)
    return [cell_of.get(id_, "") for id_ in sample.language_ids]


def labels_of(source: Source, sample: Sample, labels: str) -> list[str]:
    cells = language_cells(source, sample, labels)
    if labels == "glottocode" and not any(cells):
        raise InputError(f"{source}: no language has a Glottocode. Choose other --labels.")
    chosen = zip(cells, sample.language_names, strict=True)
    return sample.language_ids if labels == "id" else [cell or name for cell, name in chosen]


def taxa_of(source: Source, sample: Sample, labels: str) -> list[str]:
    return taxon_names(zip(labels_of(source, sample, labels), sample.language_ids, strict=True))


def language_table(source: Source, sample: Sample) -> dict[str, list[str]]:
    """The columns of a LanguageTable for a dataset made from this one."""
    return language_columns(source.language_column, sample.language_ids, sample.language_names)


def taxon_table(source: Source, sample: Sample, taxa: Sequence[str]) -> Columns:
    return {
        "Taxon": taxa,
        "Language_ID": sample.language_ids,
        "Name": sample.language_names,
        "Glottocode": language_cells(source, sample, "glottocode"),
        "Concepts": sample.known.sum(axis=1).tolist(),
    }


def character_table(characters: Characters) -> Columns:
    wordlist = characters.sample.wordlist
    charset_of = {column: name for name, span in characters.charsets.items() for column in span}
    columns, concepts = range(len(characters.concept)), characters.concept.tolist()

    def of_concepts(values: Sequence[str]) -> list[str]:
        return ["" if each == NO_CONCEPT else values[each] for each in concepts]

    return {
        "Character": [column + 1 for column in columns],
        "Charset": [charset_of.get(column, "") for column in columns],
        "Parameter_ID": of_concepts(wordlist.concepts.ids),
        "Concept": of_concepts(wordlist.concepts.names),
        "Cognateset_ID": characters.set_ids,
        "Form_IDs": [
            " ".join(dict.fromkeys(map(wordlist.form_ids.__getitem__, forms.tolist())))
            for forms in characters.forms
        ],
    }


def parameter_table(characters: Characters) -> Columns:
    """The characters as the ParameterTable of a StructureDataset."""
    table = character_table(characters)
    sets = zip(table["Concept"], characters.set_ids, strict=True)
    return {
        "ID": [
            f"{name.removeprefix('c_')}-{number}"
            for name, span in characters.charsets.items()
            for number in range(1, len(span) + 1)
        ],
        "Name": [f"Set {set_} for '{concept}'" for concept, set_ in sets],
        "Concept_ID": table["Parameter_ID"],
        **{name: table[name] for name in ("Concept", "Cognateset_ID", "Form_IDs")},
    }


def write_table(path: Path, table: Columns) -> None:
    columns = ([as_text(str(cell)) for cell in column] for column in table.values())
    write_rows(path, list(table), zip(*columns, strict=True))
