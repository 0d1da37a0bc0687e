"""The tables that lead from each taxon and character back to the dataset."""

from collections.abc import Sequence
from pathlib import Path

from ..formats.cldf.derived import Columns
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from .characters import NO_CONCEPT, Characters
from .sample import Sample


def taxon_table(sample: Sample, taxa: Sequence[str], glottocodes: Sequence[str]) -> Columns:
    return {
        "Taxon": taxa,
        "Language_ID": sample.language_ids,
        "Name": sample.language_names,
        "Glottocode": glottocodes,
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
