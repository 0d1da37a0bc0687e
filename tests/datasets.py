"""Small datasets for tests, and ways to read results back with pycldf."""

import csv
import hashlib
from pathlib import Path

import pycldf

from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.formats.locating import EXAMPLE


def example_rows():
    """The bundled example as dicts with CLDF's column names, and `set` for its cognate sets."""
    lines = [line for line in EXAMPLE.read_text("utf-8").splitlines() if not line.startswith("#")]
    return [
        {
            "ID": f"{row['DOCULECT']}-{row['CONCEPT']}",
            "Language_ID": row["DOCULECT"],
            "Parameter_ID": row["CONCEPT"],
            "Form": row["IPA"],
            "Segments": row["TOKENS"],
            "set": row["COGID"],
        }
        for row in csv.DictReader(lines, delimiter="\t")
    ]


def as_wordlist(rows):
    columns = ([row[name] for row in rows] for name in ("ID", "Language_ID", "Parameter_ID"))
    return Wordlist.from_columns(*columns, [row["Segments"].split() for row in rows])


def write_cldf(folder, rows=None, judged=True):
    """Write a CLDF Wordlist, with the `set`s as expert judgements, and return its metadata."""
    rows = example_rows() if rows is None else rows
    dataset = pycldf.Wordlist.in_dir(folder)
    tables = {
        "FormTable": [
            {**{k: v for k, v in row.items() if k != "set"}, "Segments": row["Segments"].split()}
            for row in rows
        ]
    }
    for component, column in (("LanguageTable", "Language_ID"), ("ParameterTable", "Parameter_ID")):
        ids = dict.fromkeys(row[column] for row in rows)
        tables[component] = [{"ID": id_, "Name": id_} for id_ in ids]
    if judged:
        sets = dict.fromkeys(row["set"] for row in rows if row.get("set"))
        tables["CognatesetTable"] = [{"ID": id_} for id_ in sets]
        tables["CognateTable"] = [
            {"ID": row["ID"], "Form_ID": row["ID"], "Cognateset_ID": row["set"]}
            for row in rows
            if row.get("set")
        ]
    for component in list(tables)[1:]:
        dataset.add_component(component)
    return Path(dataset.write(**tables))


def read_output(folder):
    return next(d for d in pycldf.iter_datasets(folder) if d.module == "Wordlist")


def partition(set_of):
    """The sets alone, without their names."""
    sets = {}
    for form, set_ in set_of.items():
        sets.setdefault(set_, set()).add(form)
    return {frozenset(forms) for forms in sets.values()}


def written_sets(folder):
    rows = read_output(folder)["CognateTable"]
    return partition({row["Form_ID"]: row["Cognateset_ID"] for row in rows})


def checksums(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(p.relative_to(folder)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}
