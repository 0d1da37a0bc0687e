"""Small wordlists for exports and trees, and independent readers for what is written."""

import csv
import re
from pathlib import Path

from commonnexus import Nexus

from .datasets import example_rows

AWKWARD_NAMES = [
    "Xi'an",
    "Xian",
    "xian",
    "北京",
    "Русский",
    "Old [High] German; end;",
    "12",
    "End",
    "Matrix",
    "Wend",
    "=1+1 <b>&",
    "Ñähñu (Mezquital):0.1,",
    "very long " * 20,
    "very long " * 21,
]
AWKWARD_CONCEPTS = ["hand (n)", "hand n", "2", "all", "end", "matrix", "水", "=two", "Xian"]


def write_tsv(path, rows, *more_columns):
    """A row is a language, a concept and a set, and then a cell for each further column."""
    lines = ["\t".join(["ID", "TOKENS", "DOCULECT", "CONCEPT", *(more_columns or ["COGID"])])]
    lines += ["\t".join(map(str, [id_, "t a + k u", *row])) for id_, row in enumerate(rows, 1)]
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def write_awkward(path):
    """The example's sets under awkward names, with gaps, synonyms and constant characters."""
    example = example_rows()
    languages = list(dict.fromkeys(row["Language_ID"] for row in example))
    concepts = list(dict.fromkeys(row["Parameter_ID"] for row in example))
    renamed = dict(zip(concepts, AWKWARD_CONCEPTS, strict=False))
    rows = []
    for number, name in enumerate(AWKWARD_NAMES):
        own = [row for row in example if row["Language_ID"] == languages[number % len(languages)]]
        for place, row in enumerate(own):
            concept = renamed.get(row["Parameter_ID"], row["Parameter_ID"])
            if (place + number) % 11:
                rows.append((name, concept, row["set"]))
            if place == 2 * number:
                rows.append((name, concept, 1000 + number))
    return write_tsv(path, rows)


def side_table(path, name):
    with Path(f"{Path(path)}.{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_matrix(path):
    """For each taxon, its states."""
    text = Path(path).read_text("ascii")
    if not text.startswith("#NEXUS"):
        header, *lines = map(str.split, text.splitlines())
        assert [len(lines), len(lines[0][1])] == list(map(int, header))
        return dict(lines)
    # commonnexus knows only the standard's data types, not those of MrBayes and BEAST.
    text = re.sub("DATATYPE=(RESTRICTION|BINARY)", "DATATYPE=STANDARD", text)
    matrix = Nexus(text).characters.get_matrix()
    return {taxon: "".join(state or "?" for state in row.values()) for taxon, row in matrix.items()}


def read_columns(path):
    """For each concept and set, the states from the first taxon to the last."""
    columns = map("".join, zip(*read_matrix(path).values(), strict=True))
    keys = [(row["Concept"], row["Cognateset_ID"]) for row in side_table(path, "characters")]
    assert len(set(keys)) == len(keys)
    return dict(zip(keys, columns, strict=True))


def read_distances(path):
    size, *lines = map(str.split, Path(path).read_text("ascii").splitlines())
    assert size == [str(len(lines))]
    return {
        (line[0], other[0]): float(cell)
        for line in lines
        for other, cell in zip(lines, line[1:], strict=True)
    }
