import json
import subprocess
import sys

import pycldf
import pytest

from cldf_iwsa import __version__, detect
from cldf_iwsa.options import DEFAULT_METHOD

from .datasets import checksums, partition, read_output, write_cldf, written_sets


def test_the_example_gives_valid_cldf_and_a_summary(iwsa):
    run = iwsa("cognates", "example")
    assert run.status == 0
    assert "among 180 forms of 6 languages and 30 concepts" in run.out
    assert "example-cognates" in run.out
    dataset = read_output("example-cognates")
    assert dataset.validate()
    assert written_sets("example-cognates") == partition(detect("example").set_of)
    assert {row["Cognate_Detection_Method"] for row in dataset["CognateTable"]} == {DEFAULT_METHOD}
    (record,) = dataset.properties["prov:wasGeneratedBy"]
    assert record["dc:hasVersion"] == __version__
    assert json.loads(record["prov:used"]["rdf:value"])["method"] == DEFAULT_METHOD
    assert "Dellert" in record["dc:bibliographicCitation"]


def test_everything_in_the_input_survives_and_the_input_is_untouched(iwsa, tmp_path):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path / "in"))
    dataset.properties["dc:license"] = "CC-BY-4.0"
    reference = {
        "name": "Set",
        "propertyUrl": "http://cldf.clld.org/v1.0/terms.rdf#cognatesetReference",
    }
    dataset.add_table("notes/etymologies.csv", "ID", reference)
    (tmp_path / "in/notes").mkdir()
    dataset.add_sources("@book{key, title={A grammar}}")
    dataset.write(**{"notes/etymologies.csv": [{"ID": "1", "Set": "2"}]})
    (tmp_path / "in/LICENSE").write_text("terms")
    (tmp_path / "in/salaries.csv").write_text("private")
    before = checksums("in")
    assert iwsa("cognates", "in", "--output", "out").status == 0
    assert checksums("in") == before
    lost = before.items() - checksums("out").items()
    assert {name for name, _ in lost} == {"Wordlist-metadata.json", "salaries.csv"}
    output = read_output("out")
    assert output.validate()
    assert output.properties["dc:license"] == "CC-BY-4.0"
    (key,) = output["notes/etymologies.csv"].tableSchema.foreignKeys
    assert str(key.reference.resource) == "cognatesets.csv"


def test_running_on_an_output_replaces_our_sets_and_keeps_the_experts(iwsa):
    write_cldf("in")
    iwsa("cognates", "in", "--output", "first")
    assert iwsa("cognates", "first", "--output", "second", "--method", "ned").status == 0
    assert checksums("second").keys() == checksums("first").keys()
    assert read_output("second").validate()
    assert iwsa("evaluate", "second", "first").out == iwsa("evaluate", "in", "first").out


def test_the_same_bytes_on_any_number_of_threads(iwsa):
    for threads in (1, 4):
        iwsa("cognates", "example", "--output", f"out{threads}", "--threads", threads)
    assert checksums("out1") == checksums("out4")


def test_only_force_replaces_and_only_our_own_output(iwsa, tmp_path):
    iwsa("cognates", "example", "--output", "out", "--method", "ned")
    first = checksums("out")
    refused = iwsa("cognates", "example", "--output", "out")
    assert (refused.status, "--force" in refused.err, checksums("out")) == (1, True, first)
    assert iwsa("cognates", "example", "--output", "out", "--force").status == 0
    assert checksums("out") != first
    assert iwsa("cognates", "out", "--output", "out", "--force").status == 1
    (tmp_path / "out/thesis.txt").write_text("ten years")
    assert "thesis.txt" in iwsa("cognates", "example", "--output", "out", "--force").err
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_cldfbench_module_is_a_dataset(iwsa, tmp_path):
    (tmp_path / "cldfbench_toy.py").write_text(
        "import pathlib, cldfbench\n"
        "class Dataset(cldfbench.Dataset):\n"
        "    dir, id = pathlib.Path(__file__).parent, 'toy'\n"
    )
    assert "makecldf" in iwsa("cognates", "cldfbench_toy.py").err
    write_cldf(tmp_path / "cldf")
    assert iwsa("cognates", "cldfbench_toy.py", "--output", "out").status == 0
    assert len(list(read_output("out")["CognateTable"])) == 180


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Dutch-hand,", "German-hand,", "row 4: the form ID 'German-hand' occurs twice"),
        (",Dutch,hand", ",Duch,hand", "row 4: the language 'Duch' is not in languages.csv"),
        (",Dutch,hand", ',"Dutch,hand', "row 4: unexpected end of data"),
    ],
)
def test_bad_input_names_file_row_and_cause(iwsa, tmp_path, old, new, message):
    forms = write_cldf(tmp_path / "in").with_name("forms.csv")
    forms.write_text(forms.read_text("utf-8").replace(old, new), "utf-8")
    run = iwsa("cognates", "in", "--output", "out")
    assert run.status == 1
    assert f"forms.csv, {message}" in run.err
    assert not (tmp_path / "out").exists()


def test_listing_the_commands_imports_nothing_heavy():
    script = (
        "import importlib, pkgutil, sys, cldf_iwsa_commands as c\n"
        "for m in pkgutil.iter_modules(c.__path__):\n"
        "    importlib.import_module(f'{c.__name__}.{m.name}')\n"
        "print({'numpy', 'numba', 'lingpy', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
