"""What an output holds besides the new sets."""

import json
from pathlib import Path

import pycldf
import pytest

from cldf_iwsa.cognates.study import Study
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source

from .datasets import checksums, write_cldf
from .saved import edit, edit_metadata, few_rows, save, table_in, valid, write_output

STORED = Path(__file__).parent / "stored" / "output-1"


@pytest.fixture
def metadata(tmp_path):
    return write_cldf(tmp_path / "in", few_rows())


def test_media_sources_and_documents_are_copied(metadata, tmp_path):
    dataset = pycldf.Dataset.from_metadata(metadata)
    dataset.add_component("MediaTable")
    dataset.properties["dc:source"] = "refs/all.bib"
    urls = ["audio/a%20b.wav", "file:///audio/c.wav", "data:text/plain;base64,YQ=="]
    media = [
        {"ID": n, "Media_Type": "audio/wav", "Download_URL": url} for n, url in enumerate(urls)
    ]
    private = ("notes.txt", "readme-private.txt", "audio/d.wav")
    for name in (
        "audio/a b.wav",
        "audio/c.wav",
        "refs/all.bib",
        "README.MD",
        "LICENSE.txt",
        *private,
    ):
        save(tmp_path / "in" / name, f"% {name}")
    dataset.write(MediaTable=media)
    output = write_output(metadata, tmp_path / "out")
    valid(output)
    lost = checksums(metadata.parent).items() - checksums(output.parent).items()
    assert {name for name, _ in lost} == {metadata.name, *private}


def test_a_mended_table_keeps_its_comments_and_a_second_dataset_stays_behind(metadata, tmp_path):
    other = pycldf.StructureDataset.in_dir(metadata.parent)
    other.add_component("LanguageTable")
    other.write(ValueTable=[{"ID": "1", "Language_ID": "Dutch", "Parameter_ID": "p", "Value": "1"}])
    dialect = {"delimiter": ";", "commentPrefix": "#"}
    for path in (metadata, metadata.with_name(other.filename)):
        edit_metadata(path, lambda m: table_in(m, "languages.csv").update(dialect=dialect))
    languages = metadata.with_name("languages.csv")
    save(languages, languages.read_text("utf-8").replace(",", ";") + "# to do: Frisian\n\n")
    save(metadata.with_name("broken-metadata.json"), "{")
    output = write_output(metadata.parent, tmp_path / "out")
    assert valid(output)["LanguageTable"].notes == [{"rdfs:comment": "# to do: Frisian"}]
    assert not output.with_name(other.filename).exists()
    assert open_source(output.parent).path == output


def test_earlier_sets_of_ours_are_kept_if_the_user_has_added_to_them(metadata, tmp_path):
    first = write_output(metadata, tmp_path / "first", label="old")
    edit(first.with_name("iwsa-cognates.csv"), "false,test\n2,", "false,expert\n2,")
    second = write_output(first, tmp_path / "second", label="new")
    dataset = valid(second)
    assert {row["Cognateset_ID"] for row in dataset["CognateTable"]} == {"new"}
    assert {row["Cognateset_ID"] for row in dataset["iwsa-cognates.csv"]} == {"old"}
    assert len(dataset.properties["prov:wasGeneratedBy"]) == 2


def test_a_faulty_table_that_is_not_needed_is_named_and_copied(iwsa, metadata, caplog):
    edit(metadata.with_name("cognatesets.csv"), "\n2,", '\n"2,')
    assert iwsa("cognates", metadata, "--output", "out").status == 0
    assert "cognatesets.csv, row 3" in caplog.text
    assert checksums("out")["cognatesets.csv"] == checksums("in")["cognatesets.csv"]


def test_an_output_of_format_1_still_opens(tmp_path):
    source = open_source(STORED)
    inferred, expert = source.judgements("inferred"), source.judgements("expert")
    assert source.wordlist.segments_of(0) == ["h", "æ", "n", "d"]
    assert inferred.cognateset == ["hand-1", "hand-1", "hand-2", "foot-1", "foot-1", "foot-2"]
    assert expert.cognateset == ["1", "1", "2", "3", "3", "3"]
    assert Study.open(STORED).options.method == "ned"
    assert open_source(write_output(STORED, tmp_path / "out")).judgements("expert").cognateset


def test_force_knows_an_output_of_format_1(tmp_path):
    for path in STORED.iterdir():
        save(tmp_path / "out" / path.name, path.read_bytes())
    with pytest.raises(InputError, match="holds an earlier result"):
        write_output("example", tmp_path / "out")
    metadata = write_output("example", tmp_path / "out", force=True)
    assert json.loads(metadata.read_text("utf-8"))["prov:wasGeneratedBy"][0]["dc:format"] == 1
