"""CLDF datasets as people save them: each is read like the clean one, and written validly."""

import shutil
import unicodedata
import zipfile
from pathlib import Path

import pycldf
import pytest
from pycldf.sliceutil import multislice

from cldf_iwsa import detect
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source

from .datasets import partition, write_cldf
from .saved import (
    TERMS,
    as_read,
    column_in,
    edit,
    edit_metadata,
    few_rows,
    save,
    sheet,
    table_in,
    valid,
    write_output,
)

pytestmark = pytest.mark.filterwarnings("ignore:Unspecified column")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    metadata = write_cldf(tmp_path_factory.mktemp("clean"), few_rows())
    save(metadata.with_name("forms.csv"), sheet())
    return metadata


@pytest.fixture
def metadata(clean, tmp_path):
    return Path(shutil.copytree(clean.parent, tmp_path / "in")) / clean.name


def text(old, new):
    return lambda path: edit(path.with_name("forms.csv"), old, new)


def recoded(change):
    return lambda path: save(path.with_name("forms.csv"), change(sheet()))


def described(change):
    return lambda path: edit_metadata(path, change)


def column(name, /, **properties):
    return described(lambda metadata: column_in(metadata, name).update(properties))


def dialect(**properties):
    return described(lambda metadata: table_in(metadata).update(dialect=properties))


def zipped(path):
    forms = path.with_name("forms.csv")
    with zipfile.ZipFile(f"{forms}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(forms, forms.name)
    forms.unlink()


def without_segments(metadata):
    table_in(metadata)["tableSchema"]["columns"].remove(column_in(metadata, "Segments"))


def with_a_broken_key(metadata):
    reference = {"resource": "languages.csv", "columnReference": "ID"}
    keys = table_in(metadata)["tableSchema"]["foreignKeys"]
    keys.append({"columnReference": "Nothing", "reference": reference})


def with_a_virtual_column(metadata):
    link = {"name": "Link", "virtual": True, "valueUrl": "forms/{ID}"}
    table_in(metadata)["tableSchema"]["columns"].append(link)


def with_languages_by_name(metadata):
    for key in table_in(metadata)["tableSchema"]["foreignKeys"]:
        if key["reference"]["resource"] == "languages.csv":
            key["reference"]["columnReference"] = ["Name"]


def renamed_languages(path):
    edit(path.with_name("languages.csv"), "Dutch,Dutch", "nld,Dutch")


def with_an_absent_table(metadata):
    metadata["tables"].append({"url": "more/lost.csv", "tableSchema": {"columns": [{"name": "A"}]}})


SAME_AS_CLEAN = {
    "empty form": [text(",hænd,", ",,")],
    "boundaries": [text("h æ n d", "+ h æ + + n +d +")],
    "double space": [text("h æ n d", " h æ  n\u00a0d ")],
    "slashes and dots": [text("h æ n d", "h.a/æ n./n d e/")],
    "tones and stress": [text("h æ n d", "ˈh æ ⁵⁵ n d ˧˥")],
    "decomposed": [recoded(lambda forms: unicodedata.normalize("NFD", forms))],
    "lookalikes": [text("ː", ":")],
    "morphemes as items": [column("Segments", separator="+"), text("h æ n d", "h æ+n d")],
    "no separator": [column("Segments", separator=None)],
    "no segments": [
        described(without_segments),
        recoded(lambda forms: "\n".join(line.rpartition(",")[0] for line in forms.splitlines())),
    ],
    "other names": [column("Segments", name="Tokens"), text("Segments", "Tokens")],
    "titles": [column("Segments", titles="The sounds"), text("Segments", "The sounds")],
    "header case": [text("Form,Segments", "FORM,segments"), text("Language_ID", "language id")],
    "virtual column": [described(with_a_virtual_column)],
    "key to another column": [described(with_languages_by_name), renamed_languages],
    "listed concepts": [column("Parameter_ID", separator=";"), text(",hand,", ",hand;foot,")],
    "padded header": [text("ID,Language_ID", "ID , Language_ID")],
    "padded keys": [text("English-hand,English,", "English-hand , English,")],
    "tabs": [dialect(delimiter="\t"), text(",", "\t")],
    "declared encoding and no header": [
        dialect(header=False, encoding="utf-16"),
        recoded(lambda forms: forms.partition("\n")[2].encode("utf-16")),
    ],
    "byte order mark": [recoded(lambda forms: "\ufeff" + forms.replace("\n", "\r\n"))],
    "utf-16": [recoded(lambda forms: forms.encode("utf-16"))],
    "empty rows": [recoded(lambda forms: "\n" + forms.replace("\n", "\n\n", 3) + ",,,,\n")],
    "zipped with a mark": [recoded(lambda forms: "\ufeff" + forms), zipped],
    "list of concepts": [column("Parameter_ID", separator=";"), text(",hand,h", ",hand;foot,h")],
    "broken key": [described(with_a_broken_key)],
    "broken primary key": [column("ID", name="Word"), text("ID,Language", "Word,Language")],
    "absent table": [described(with_an_absent_table)],
    "inherited null": [described(lambda metadata: metadata.update(null=["?", ""], required=True))],
}


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_read_like_the_clean_dataset_and_written_validly(kind, clean, metadata, tmp_path):
    for change in SAME_AS_CLEAN[kind]:
        change(metadata)
    assert as_read(metadata) == as_read(clean)
    output = write_output(metadata, tmp_path / "out")
    assert len(list(valid(output)["FormTable"])) == 30
    assert as_read(output) == as_read(clean)
    assert open_source(output).judgements("expert").cognateset == [r["set"] for r in few_rows()]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([text("h æ n d", "")], "no segments"),
        ([text("hænd,h æ n d", ",")], "no segments"),
        ([column("Segments", null=["?"]), text("h æ n d", "?")], "no segments"),
        ([text("h æ n d", "+ ⁵⁵")], "no consonant or vowel"),
        ([text("h æ n d", "р у к а")], "segments that are not IPA"),
        ([text("h æ n d", "手")], "segments that are not IPA"),
        ([text("h æ n d", "h <?> n d")], "segments that are not IPA"),
        ([text("h æ n d", "t a " * 2500)], "more than 100 segments"),
        ([text("English,hand", "English,")], "no concept"),
    ],
)
def test_a_form_that_cannot_be_judged_is_reported_and_affects_nothing(changes, reason, metadata):
    for change in changes:
        change(metadata)
    result = detect(metadata)
    assert list(result.unjudged) == ["English-hand"]
    assert result.unjudged["English-hand"].startswith(reason)
    others = save(metadata.parent.with_name("others.csv"), sheet(few_rows()[1:]))
    assert partition(result.set_of) == partition(detect(others).set_of)


def test_a_form_without_a_concept_survives(metadata, tmp_path):
    text("English,hand", "English,")(metadata)
    first = next(iter(valid(write_output(metadata, tmp_path / "out"))["FormTable"]))
    assert (first["Form"], first["Parameter_ID"]) == ("hænd", None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (text(",English,hand", ",,hand"), "forms.csv, row 2: the language is empty"),
        (text("hænd", "hænd,a,b"), "forms.csv, row 2: it has 7 cells, but the header has 5"),
        (text(",", ";"), "forms.csv: the header has no column 'ID'"),
        (text("Form,", "Segments,"), "forms.csv: two columns are named 'Segments'"),
        (recoded(lambda forms: forms.encode("cp1252", "replace")), "line 2: the text is not UTF-8"),
        (recoded(lambda forms: ""), "forms.csv has no forms"),
        (dialect(delimiter="::"), "forms.csv: the declared dialect cannot be used"),
        (lambda path: path.with_name("forms.csv").unlink(), "forms.csv does not exist"),
        (lambda path: save(path, '{\n"tables": ['), "line 2: not valid JSON"),
        (lambda path: save(path, "[" * 100_000), "is not CLDF metadata"),
        (described(lambda metadata: table_in(metadata).pop("tableSchema")), "a list of columns"),
        (lambda path: edit(path, "#FormTable", "#ValueTable"), "not a Wordlist"),
    ],
)
def test_what_cannot_be_read_is_named(change, message, metadata):
    change(metadata)
    with pytest.raises(InputError, match=message):
        open_source(metadata)


def test_a_dataset_is_found_from_its_folder_and_its_forms(metadata):
    save(metadata.with_name("metadata.json"), '{"title": "not CLDF"}')
    save(metadata.with_name("._Wordlist-metadata.json"), b"\x00\x05\x16\x07")
    assert open_source(metadata.parent).path == metadata
    assert open_source(metadata.with_name("forms.csv")).path == metadata
    renamed = metadata.rename(metadata.with_name("words.json"))
    assert open_source(metadata.parent).path == renamed


def test_a_pycldf_dataset_is_read_as_it_is_in_memory(metadata, tmp_path):
    edit(metadata.with_name("forms.csv"), "h æ n d", "x")
    dataset = pycldf.Dataset.from_metadata(metadata)
    dataset["FormTable", "segments"].null = ["x"]
    dataset.remove_columns("FormTable", "Source")
    dataset.properties["dc:title"] = "Not saved"
    dataset.add_sources("@book{unsaved, title={A grammar}}")
    before = dataset.tablegroup.asdict()
    assert open_source(dataset).wordlist.unjudged == {0: "no segments"}
    output = valid(write_output(dataset, tmp_path / "out"))
    assert output.properties["dc:title"] == "Not saved"
    assert list(output.sources.keys()) == ["unsaved"]
    assert dataset.tablegroup.asdict() == before


def test_a_pycldf_dataset_without_metadata(clean, tmp_path):
    dataset = pycldf.Dataset.from_data(save(tmp_path / "forms.csv", sheet()))
    assert as_read(dataset) == as_read(clean)


def test_form_ids_that_are_numbers(tmp_path):
    metadata = write_cldf(tmp_path / "in", few_rows(), judged=False)
    rows = [{**row, "ID": number} for number, row in enumerate(few_rows())]
    save(metadata.with_name("forms.csv"), sheet(rows))
    column("ID", datatype="integer")(metadata)
    assert (
        next(iter(valid(write_output(metadata, tmp_path / "out"))["CognateTable"]))["Form_ID"] == 0
    )


def test_judgements_in_the_forms_survive(tmp_path):
    metadata = write_cldf(tmp_path / "in", few_rows(), judged=False)
    sets = {"name": "Set", "propertyUrl": TERMS + "cognatesetReference"}
    edit_metadata(metadata, lambda m: table_in(m)["tableSchema"]["columns"].append(sets))
    save(metadata.with_name("forms.csv"), sheet().replace("\n", ",a\n").replace(",a", ",Set", 1))
    output = write_output(metadata, tmp_path / "out")
    assert {row["Set"] for row in valid(output)["FormTable"]} == {"a"}
    assert open_source(output).judgements("expert").cognateset == [
        f"{row['Parameter_ID']}-a" for row in few_rows()
    ]


def test_slices_count_items_as_pycldf_does(metadata, tmp_path):
    edit(metadata.with_name("forms.csv"), "h æ n d", " h  æ + n d")
    output = detect(metadata, "ned", partial=True).write(tmp_path / "out")
    dataset = valid(output)
    segments = next(iter(dataset["FormTable"]))["Segments"]
    slices = [r["Segment_Slice"] for r in dataset["CognateTable"] if r["Form_ID"] == "English-hand"]
    first, second = (multislice(segments, *each) for each in slices)
    assert (first[:2], second) == (["h", "æ"], ["n", "d"])
    assert open_source(output).judgements().slice[1] == (3, 4)


@pytest.mark.parametrize(("prefix", "forms"), [(None, 30), ("#", 29)])
def test_a_row_is_a_comment_only_if_the_dialect_says_so(prefix, forms, metadata):
    edit_metadata(metadata, lambda m: m.pop("dialect", None))
    if prefix:
        dialect(commentPrefix=prefix)(metadata)
    text("English-hand", "#1")(metadata)
    assert len(open_source(metadata).wordlist) == forms


def test_a_table_keeps_its_own_dialect_through_two_runs(clean, metadata, tmp_path):
    def commas_only_in_forms(described):
        described["dialect"] = {"delimiter": "\t"}
        table_in(described)["dialect"] = {"delimiter": ","}

    edit_metadata(metadata, commas_only_in_forms)
    for path in set(metadata.parent.glob("*.csv")) - {metadata.with_name("forms.csv")}:
        edit(path, ",", "\t")
    second = write_output(write_output(metadata, tmp_path / "first"), tmp_path / "second")
    valid(second)
    assert as_read(second) == as_read(clean)


def test_slices_that_count_morphemes_in_a_column_without_its_property(metadata):
    edit_metadata(
        metadata, lambda m: column_in(m, "Segment_Slice", "cognates.csv").pop("propertyUrl")
    )
    text("h æ n d", "h æ + n d")(metadata)
    edit(metadata.with_name("cognates.csv"), "English-hand,1,", "English-hand,1,2")
    assert open_source(metadata).judgements().slice[:2] == [(3, 4), ()]


def test_typed_cells_and_lists_of_forms_are_read_as_pycldf_reads_them(metadata):
    def retype(metadata):
        number = {"base": "integer", "format": {"groupChar": "'"}}
        table_in(metadata, "cognates.csv")["tableSchema"]["columns"][2:] = [
            {"name": "Set", "propertyUrl": TERMS + "cognatesetReference", "datatype": number},
            {"name": "Doubt", "datatype": {"base": "boolean", "format": "ja|nein"}},
        ]
        table_in(metadata, "cognates.csv")["tableSchema"]["foreignKeys"] = []
        column_in(metadata, "Form_ID", "cognates.csv")["separator"] = " "

    edit_metadata(metadata, retype)
    rows = "1,English-hand Dutch-hand,1'000,ja\n2,German-hand,01000,nein\n"
    save(metadata.with_name("cognates.csv"), f"ID,Form_ID,Set,Doubt\n{rows}")
    source = open_source(metadata)
    found, ids = source.judgements(), source.wordlist.form_ids
    assert [*zip(map(ids.__getitem__, found.form), found.cognateset, found.doubt, strict=True)] == [
        (id_, str(row["Set"]), row["Doubt"])
        for row in pycldf.Dataset.from_metadata(metadata)["CognateTable"]
        for id_ in row["Form_ID"]
    ]


def test_media_by_their_value_url_are_copied_and_listed(metadata, iwsa):
    columns = [
        {"name": "ID", "propertyUrl": TERMS + "id", "valueUrl": "audio/{ID}.txt"},
        {"name": "Type", "propertyUrl": TERMS + "mediaType"},
    ]
    media = {
        "url": "m.csv",
        "dc:conformsTo": TERMS + "MediaTable",
        "tableSchema": {"columns": columns},
    }
    edit_metadata(metadata, lambda m: m["tables"].append(media))
    save("in/m.csv", "ID,Type\nhand,text/plain\n")
    save("in/audio/hand.txt", "hænd")
    assert "Copied beside the tables: audio/hand.txt" in iwsa("cognates", "in").out
    assert Path("in-cognates/audio/hand.txt").read_text("utf-8") == "hænd"


@pytest.mark.parametrize(
    ("group", "options"), [("lexibank.dataset", ()), ("own", ("--entry-point", "own"))]
)
def test_an_installed_dataset_is_found_by_its_id(group, options, iwsa, tmp_path, monkeypatch):
    module = f"dataset_in_{group.partition('.')[0]}"
    code = f"class Dataset(cldfbench.Dataset):\n    id, dir = 'words', {str(tmp_path / 'site')!r}\n"
    save(f"site/{module}.py", f"import cldfbench\n{code}")
    save("site/words-1.dist-info/METADATA", "Name: words\nVersion: 1\n")
    save("site/words-1.dist-info/entry_points.txt", f"[{group}]\nwords = {module}:Dataset\n")
    write_cldf("site/cldf", few_rows())
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert "among 30 forms" in iwsa("cognates", "words", *options).out
