"""Input that is too large, or leads where it should not, gets a clear answer in little memory."""

import json
import struct
import zipfile
from itertools import product
from pathlib import Path

import pytest

from cldf_iwsa import detect
from cldf_iwsa.data.wordlist import MAX_SEGMENTS
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.model import Model
from cldf_iwsa.pairwise.words import MAX_FORMS_IN_CONCEPT, MAX_SYMBOLS
from cldf_iwsa.phonetics import sounds

from .children import Child, cap_memory, needs_linux
from .datasets import write_cldf
from .saved import TERMS, edit, edit_metadata, few_rows, save, table_in, write_output


@pytest.fixture
def metadata(tmp_path):
    save(tmp_path / "secret.csv", "ID\nsecret\n")
    return write_cldf(tmp_path / "in", few_rows())


@pytest.fixture
def capped(iwsa):
    """Run `iwsa.cognates` with 300 MB to spare."""
    iwsa("cognates", "example")  # Loads the kernels.

    def limited(*arguments):
        cap_memory(300)
        return iwsa("cognates", *arguments, "--output", "out", "--threads", 1)

    return lambda *arguments: Child(lambda: limited(*arguments)).result()


def words(forms):
    rows = (f"L{n % 2}\t{concept}\t{segments}\n" for n, (concept, segments) in enumerate(forms))
    return save("words.tsv", "DOCULECT\tCONCEPT\tTOKENS\n" + "".join(rows))


@pytest.mark.parametrize(
    "url", ["../secret.csv", "{folder}/secret.csv", "..\\secret.csv", "C:secret.csv", "link.csv"]
)
@pytest.mark.parametrize("what", ["table", "sources"])
def test_a_path_out_of_the_dataset_is_refused(url, what, metadata, tmp_path):
    url = url.format(folder=tmp_path)
    metadata.with_name("link.csv").symlink_to(tmp_path / "secret.csv")
    table = {"url": url, "tableSchema": {"columns": [{"name": "ID"}]}}
    changes = {
        "table": lambda m: m["tables"].append(table),
        "sources": lambda m: m.update({"dc:source": url}),
    }
    edit_metadata(metadata, changes[what])
    with pytest.raises(InputError, match="leads out of the dataset's folder"):
        open_source(metadata)


def test_media_outside_and_a_linked_document_are_not_copied(metadata, tmp_path):
    metadata.with_name("README").symlink_to(tmp_path / "secret.csv")
    assert not write_output(metadata, tmp_path / "out").with_name("README").exists()
    columns = [{"name": "URL", "propertyUrl": TERMS + "downloadUrl"}]
    media = {
        "url": "m.csv",
        "dc:conformsTo": TERMS + "MediaTable",
        "tableSchema": {"columns": columns},
    }
    edit_metadata(metadata, lambda m: m["tables"].append(media))
    save(metadata.with_name("m.csv"), "URL\n%2E%2E/secret.csv\n")
    assert not list(write_output(metadata, tmp_path / "deep/second").parents[1].rglob("secret*"))


@pytest.mark.parametrize("key", ["dialect", "tableSchema"])
def test_a_linked_part_of_the_metadata_is_not_followed(key, metadata):
    edit_metadata(metadata, lambda m: table_in(m).update({key: "../secret.csv"}))
    with pytest.raises(InputError, match=f"a {key} is a link"):
        open_source(metadata)


def zip_of_zeros(path, member, megabytes, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        archive.writestr(member, bytes(megabytes << 20))
    return Path(path)


@pytest.mark.parametrize(
    ("name", "member", "read"),
    [("forms.csv.zip", "forms.csv", open_source), ("model", "description.json", Model.load)],
)
def test_a_zip_is_unpacked_only_within_bounds(name, member, read, tmp_path):
    path = zip_of_zeros(tmp_path / name, member, 20)
    with pytest.raises(InputError, match="would expand to 20 MB"):
        read(path)
    save(path, path.read_bytes().replace(struct.pack("<I", 20 << 20), struct.pack("<I", 100)))
    with pytest.raises(InputError, match="is damaged"):
        read(path)
    with pytest.raises(InputError, match="unusual compression"):
        read(zip_of_zeros(path, member, 1, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "written by a newer cldf_iwsa"),
        ({"format": "cldf_iwsa vectors"}, "is not a cldf_iwsa model"),
        ({"alphabet": ["a"]}, "is damaged"),
        ({"words": 3}, "is damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(change, message, iwsa):
    detect("example", "iwd").model.save("model")
    with zipfile.ZipFile("model") as old, zipfile.ZipFile("changed", "w") as new:
        description = {**json.loads(old.read("description.json")), **change}
        new.writestr("description.json", json.dumps(description))
        new.writestr("global_scores.npy", old.read("global_scores.npy"))
    run = iwsa("cognates", "example", "--model", "changed")
    assert (run.status, message in run.err) == (1, True)


def test_a_slice_cannot_ask_for_a_million_segments(metadata, caplog):
    edit(metadata.with_name("cognates.csv"), "English-hand,1,", "English-hand,1,1:999999")
    assert 0 not in open_source(metadata).judgements().form
    assert "row 2: '1:999999' is not a slice" in caplog.text


@needs_linux
def test_long_forms_are_judged_up_to_the_limit(capped):
    longest = "tʰ " * MAX_SEGMENTS
    too_long = [longest + "a", "ta" * 51, "t a " * 500_000, "tʲʷʰː " * 50, "5" * 1_000_000]
    run = capped(words(("x", form) for form in [longest, longest, *too_long]))
    assert "among 2 forms" in run.out
    assert f"3 forms unjudged, more than {MAX_SEGMENTS} segments" in run.out
    assert "1 form unjudged, more than 200 letters and marks" in run.out


@needs_linux
def test_too_many_forms_in_a_concept(capped):
    run = capped(words([("x", "t a")] * (MAX_FORMS_IN_CONCEPT + 1)))
    assert (run.status, f"the limit is {MAX_FORMS_IN_CONCEPT:,}" in run.err) == (1, True)


@needs_linux
@pytest.mark.parametrize(
    ("languages", "concepts", "method", "limit"),
    [
        (14_000, 14_000, "ned", "3,000"),
        (5_000, 1, "calibrated", "3,000"),
        (1_001, 1, "iwdsc", "1,000"),
    ],
)
def test_too_many_languages(languages, concepts, method, limit, capped):
    rows = (f"L{n}\t{n % concepts}\tt a\n" for n in range(languages))
    run = capped(
        save("many.tsv", "DOCULECT\tCONCEPT\tTOKENS\n" + "".join(rows)), "--method", method
    )
    assert (run.status, f"{method} is {limit}." in run.err) == (1, True)


@needs_linux
def test_too_many_symbols(capped):
    marked = map("".join, product(sounds.CONSONANTS, "ʰʲʷˠˤʼ", "\u0325\u032a\u0329\u0330\u0324"))
    run = capped(words((n // 2, segment) for n, segment in enumerate(marked)))
    assert (run.status, f"the limit is {MAX_SYMBOLS:,}" in run.err) == (1, True)


@needs_linux
@pytest.mark.parametrize(
    ("columns", "row", "rows", "message"),
    [(0, "\n", 6_000_000, "5,000,000 lines"), (20_000, "a\tb\tc\n", 20_000, "100,000,000 cells")],
)
def test_too_large_a_table(columns, row, rows, message, capped):
    run = capped(save("words.tsv", "DOCULECT\tCONCEPT\tIPA" + "\t" * columns + "\n" + row * rows))
    assert (run.status, message in run.err) == (1, True)
