"""Small inputs, changed as people and their programs change them."""

import csv
import io
import json
import logging
from pathlib import Path

import pycldf

from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.data.judgements import Judgements
from cldf_iwsa.formats.cldf.provenance import new_record
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.phonetics import sounds

from .datasets import example_rows

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
HEADER = ["ID", "Language_ID", "Parameter_ID", "Form", "Segments"]


def few_rows():
    """Five concepts of the example's six languages."""
    return example_rows()[:30]


def sheet(rows=None, header=HEADER, delimiter=",", **formatting):
    """The rows as the text of one table."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n", **formatting)
    writer.writerow(header)
    writer.writerows([row[name] for name in HEADER] for row in rows or few_rows())
    return text.getvalue()


def save(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    save(path, text.replace(old, new))


def edit_metadata(path, change):
    metadata = json.loads(path.read_text("utf-8"))
    change(metadata)
    save(path, json.dumps(metadata))


def table_in(metadata, url="forms.csv"):
    return next(table for table in metadata["tables"] if table["url"] == url)


def column_in(metadata, name, url="forms.csv"):
    return next(c for c in table_in(metadata, url)["tableSchema"]["columns"] if c["name"] == name)


def as_read(given, **options):
    """All that detection sees of each usable form: its language, its concept and its sounds."""
    wordlist = open_source(given, **options).wordlist
    return [
        (
            wordlist.language[form],
            wordlist.concept[form],
            [s for each in wordlist.segments_of(form) for s in sounds.parse(each) if s.is_spoken],
        )
        for form in wordlist.usable
    ]


def write_output(given, output, force=False, label="set"):
    """Write a result with all forms in one set, which spares the tests of files a detection."""
    source = open_source(given)
    forms = source.wordlist.usable
    judgements = Judgements.of_whole_forms(forms, [label] * len(forms), "test")
    study = Study(source, Workers(), unwritten=judgements, steps=[new_record("One set.", {})])
    return study.write(output, force)


def valid(metadata):
    """The dataset, if `cldf validate` passes it."""
    dataset = pycldf.Dataset.from_metadata(metadata)
    log = logging.Logger("validation")
    errors = []
    log.error = lambda message, *_: errors.append(message)
    assert dataset.validate(log=log) and not errors, errors
    return dataset
