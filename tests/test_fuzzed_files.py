"""Damaged files give a result or an InputError, never another exception.

The environment variable FUZZ_ROUNDS makes a longer run of the same seeded sequence.
"""

import json
import os
import random
import zipfile
from contextlib import suppress

import pytest

from cldf_iwsa import detect
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.model import Model

from .datasets import write_cldf
from .saved import TERMS, as_read, few_rows, save, sheet, valid, write_output

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
PIECES = [
    *'\t\n\r,;|"#@ +/.-:<>^$\\0ˈː⁵\0\x85\u00a0\u0303\u0361\ufeffж',
    "ID",
    "\n<a>\n",
    "\n</a>\n",
]
VALUES = [
    None,
    True,
    -1,
    2,
    1.5,
    "",
    " ",
    ".",
    "+",
    "ID",
    "forms.csv",
    "\ud800",
    [],
    ["ID"],
    [1],
    {},
]
VALUES += [{"a": 1}, TERMS + "id", TERMS + "FormTable", TERMS + "CognateTable", "integer"]
KEYS = ["dialect", "null", "default", "separator", "titles", "virtual", "required", "datatype"]
KEYS += ["delimiter", "quoteChar", "skipRows", "skipColumns", "header", "headerRowCount", "trim"]
KEYS += ["encoding", "commentPrefix", "lineTerminators", "doubleQuote", "notes", "tableSchema"]
KEYS += ["prov:wasGeneratedBy", "dc:source", "@base", "propertyUrl", "primaryKey", "dc:type"]
JUDGED = (
    "# Words\nID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\tCOGIDS\tALIGNMENT\n"
    "1\tA\tsun\tʃa-mi\tʃ a + m i\t1 2\tʃ a + m i\n"
    "2\tB\tsun\tsa⁵\ts a ⁵\t1\ts a ⁵\n"
    "3\tC\tsun\tt͡ʃaːŋ\t\t1\t\n"
)


def generators():
    return map(random.Random, range(ROUNDS))


def garbled(text, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(text) + 1)
        text = text[:start] + rng.choice(["", *PIECES]) + text[start + rng.choice([0, 0, 1, 9]) :]
    return text


def containers(value):
    if isinstance(value, dict | list):
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from containers(item)


def garbled_json(text, rng):
    root = json.loads(text)
    target = rng.choice([root, *filter(None, containers(root))])
    key = rng.choice([*target] if isinstance(target, dict) else range(len(target)))
    if rng.random() < 0.2:
        del target[key]
    else:
        is_new = isinstance(target, dict) and rng.random() < 0.5
        target[rng.choice(KEYS) if is_new else key] = rng.choice(VALUES)
    return json.dumps(root)


def read_and_write(path, output):
    """The output's metadata, or None if the input is refused. What we wrote, we can read."""
    try:
        source = open_source(path)
        metadata = write_output(source, output, force=True)
    except InputError:
        return None
    with suppress(InputError):
        source.find_judgements()
    assert as_read(metadata) == as_read(source)
    return metadata


@pytest.mark.parametrize("text", [JUDGED, sheet(few_rows()[:3])], ids=["tsv", "csv"])
def test_flat_files(text, tmp_path):
    written = 0
    for number, rng in enumerate(generators()):
        if output := read_and_write(save(tmp_path / "words", garbled(text, rng)), tmp_path / "out"):
            written += 1
            assert number % 5 or valid(output)
    assert 0 < written < ROUNDS


@pytest.mark.parametrize("part", ["tables", "metadata"])
def test_datasets(part, tmp_path):
    dataset = write_cldf(tmp_path / "first", few_rows()[:6])
    metadata = detect(dataset, "ned", partial=True).write(tmp_path / "in")
    files = sorted(metadata.parent.glob("*.csv")) if part == "tables" else [metadata]
    written = 0
    for rng in generators():
        path = rng.choice(files)
        text = path.read_text("utf-8")
        save(path, (garbled if part == "tables" else garbled_json)(text, rng))
        written += bool(read_and_write(metadata, tmp_path / "out"))
        save(path, text)
    assert 0 < written < ROUNDS


def test_profiles(tmp_path):
    words = save(tmp_path / "words", "DOCULECT,CONCEPT,FORM\nA,x,sha-a\nB,x,as ha\n")
    text = "Grapheme\tIPA\ns\ts\nsh\tʃ\nh\tNULL\na\ta\n^a\tʔ a\n"
    usable = set()
    for rng in generators():
        with suppress(InputError):
            usable.add(len(as_read(words, profile=save(tmp_path / "profile", garbled(text, rng)))))
    assert {0, 2} <= usable


@pytest.mark.parametrize("method", ["iwdsc", "calibrated"])
def test_models(method, tmp_path):
    words, path = save(tmp_path / "words", sheet(few_rows()[:6])), tmp_path / "model"
    detect(words, method).model.save(path)
    whole = path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    refused = 0
    for rng in generators():
        name = rng.choice(["", "description.json", rng.choice([*members])])
        data = members.get(name, whole)
        place = rng.randrange(min(len(data), 200) if name else len(data))
        data = data[:place] + rng.randbytes(1) + data[place + rng.choice([1, 1, len(data)]) :]
        if name == "description.json":
            data = garbled_json(members[name], rng)
        if name:
            with zipfile.ZipFile(path, "w") as archive:
                for member, content in {**members, name: data}.items():
                    archive.writestr(member, content)
        else:
            save(path, data)
        try:
            assert len(detect(words, model=Model.load(path), threads=1).set_of) == 6
        except InputError:
            refused += 1
    assert 0 < refused < ROUNDS
