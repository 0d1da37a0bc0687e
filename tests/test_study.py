"""A `Result` and the dataset that it writes are one study: all that takes them agrees."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cldf_iwsa import InputError, Model, detect, evaluate, export, merge, tree, write_report
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.data.judgements import COLUMNS
from cldf_iwsa.exports.api import WRITERS
from cldf_iwsa.methods.registry import REGISTRY
from cldf_iwsa.methods.sound_scores import MODELS
from cldf_iwsa.model import shipped_parameters
from cldf_iwsa.options import FORMATS, METHODS

from .datasets import checksums, example_rows, read_output, write_cldf
from .saved import edit_metadata, save, table_in, valid
from .test_merge import read
from .test_merge import save as save_review

STORED = Path(__file__).parent / "stored"
NEW = "DOCULECT\tCONCEPT\tTOKENS\nEnglish\tten\tt ɛ n\nGerman\tten\tts eː n\nEnglish\thand\th æ n\n"
VECTORS = MODELS / "phon2vec.txt"


@pytest.fixture(autouse=True)
def words(tmp_path, monkeypatch):
    """The dataset `words`: partly judged, and with a suffix on some forms."""
    monkeypatch.chdir(tmp_path)
    rows = example_rows()
    for number, row in enumerate(rows):
        row["Segments"] += " + ə n" * (number % 4 == 0)
        row["set"] *= row["Language_ID"] != "Dutch"
    write_cldf("words", rows)


def everything(study, folder):
    """The checksum of all that can be made of a study."""
    folder = Path(folder)
    for format in FORMATS:
        export(study, format, folder / format)
    export(study, "distances", folder / "by-words", distance="words", languages=["German", "Dutch"])
    for format in ("edictor", "phylip", "graphml", "correspondences"):
        export(study, format, folder / f"expert-{format}", cognates="expert")
    for distance in ("cognates", "words"):
        tree(study, bootstrap=5, distance=distance).write(folder / f"tree-{distance}", "cldf")
    write_report(study, folder / "report.html")
    write_report(study, folder / "expert.html", cognates="expert")
    save(folder / "scores", json.dumps(evaluate("words", study)))
    return checksums(folder)


def fitted(*arguments, **options):
    return detect("words", *arguments, **options).model


@pytest.mark.parametrize(
    "options",
    [
        lambda: {},
        lambda: {"method": "iwdsc", "cluster": "infomap", "pair_candidates": 1.2, "seed": 3},
        lambda: {"partial": True},
        lambda: {"extend": True, "threshold": 0.4},
        lambda: {"languages": ["German", "Dutch", "Spanish"], "concepts": ["hand", "foot", "dog"]},
        lambda: {"scorer": "rnn"},
        lambda: {"scorer": VECTORS},
        lambda: {"method": "nwd", "scorer": VECTORS, "partial": True},
        lambda: {"model": fitted(extend=True, scorer="pmi")},
        lambda: {"model": fitted("iwdsc", concepts=["hand", "foot"])},
    ],
)
def test_all_that_takes_a_study_gives_the_same_for_a_result_and_for_its_dataset(options):
    result = detect("words", **options())
    valid(result.write("out/words"))  # The folder's name is the report's title.
    assert everything(result, "a") == everything("out/words", "b")

    rows = read("a/edictor")
    rows["German-hand"]["CONFIRMED"] = "yes"
    merged, stored = (merge(each, save_review(rows)) for each in (result, "out/words"))
    merged.write("merged/words")
    stored.write("stored/words")
    assert merged.summary() == stored.summary() and merged.changes
    assert (
        everything(merged, "c")
        == everything("merged/words", "d")
        == everything("stored/words", "e")
    )


def test_a_review_of_a_result_merges_into_its_dataset_without_alignments():
    result = detect("words")
    result.write("bare", alignments=False)
    assert merge("bare", export(result, "edictor", "review.tsv").path).changes == {}


def test_a_review_file_of_format_1_still_merges():
    merged = merge(STORED / "output-1", STORED / "review-1.tsv")
    assert [move[1:] for move in merged.moves] == [("foot-2", "foot-1")]


@pytest.mark.parametrize(
    ("name", "row", "move", "corrected"),
    [
        ("typed", 3, ("Chand", "?", "3"), ("kuɾi", "kuɾa")),
        ("restart", 3, ("3", "2", "1"), ("p e s\t2", "p e s\t1")),
        ("partial", 2, ("2", "-1", "1"), ("ŋ u + t a", "ŋ u + t e")),
    ],
)
def test_a_review_of_format_1_merges_into_an_input_that_now_reads_otherwise(
    name, row, move, corrected
):
    words, review = (STORED / "reviews-1" / f"{name}{end}.tsv" for end in ("", "-review"))
    assert merge(words, review).changes == {}
    rows = [line.split("\t") for line in review.read_text("utf-8").split("\n")]
    rows[row][5] = "1"
    merged = merge(words, save("edited.tsv", "\n".join(map("\t".join, rows))))
    assert merged.moves == [move] and merged.write("merged").is_file()
    changed = save("changed.tsv", words.read_text("utf-8").replace(*corrected))
    if name == "restart":  # There it is a set that has changed, and no word.
        with pytest.raises(InputError, match="not the one that was exported"):
            merge(changed, review)
    else:
        assert "word has changed" in merge(changed, review).notes[0]


def test_distances_behind_an_output_of_format_1_are_those_of_its_model():
    def without_edition(metadata):
        used = metadata["prov:wasGeneratedBy"][-1]["prov:used"]
        used["rdf:value"] = used["rdf:value"].replace(', "edition": 2', "")

    edit_metadata(detect("words").write("old"), without_edition)
    found = Study.open("old").comparison.matrix(0)[1]
    first = detect("words", model=Model("calibrated", shipped_parameters(1)))
    assert (found == first.comparison.matrix(0)[1]).all()
    assert (found != detect("words").comparison.matrix(0)[1]).any()


@pytest.mark.parametrize("method", ["calibrated", "iwdsc"])
def test_a_models_own_words_stay_out_of_the_dataset_so_the_report_asks_for_it(method):
    fitted(method).save("saved.zip")
    result = detect(save("new.tsv", NEW), model="saved.zip", scorer=VECTORS)
    page = write_report(result, "result.html").read_text("utf-8")
    result.write("new")
    with zipfile.ZipFile("new/iwsa-model.zip") as kept:
        assert json.loads(kept.read("description.json"))["words"] == []
    with pytest.raises(InputError, match="is not a cldf_iwsa model"):
        Model.load("new/iwsa-model.zip")
    with pytest.raises(InputError, match="is the input"):
        write_report("new", "new/iwsa-model.zip", force=True)
    assert write_report("new", "dataset.html").read_text("utf-8") == page

    shutil.copytree("new", "sent/new")
    export("sent/new", "splitstree", "needs-no-model.nex")
    with pytest.raises(InputError, match=r"Put that model at .*sent.saved\.zip"):
        write_report("sent/new", "sent.html")
    fitted(method, languages=["English", "German"]).save("sent/saved.zip")
    with pytest.raises(InputError, match="Another model lies at"):
        write_report("sent/new", "sent.html")


@pytest.mark.parametrize(("key", "file"), [("model", "old.zip"), ("scorer", "vectors.txt")])
def test_an_output_of_format_1_names_the_file_that_it_lacks(key, file):
    def with_file(metadata):
        used = metadata["prov:wasGeneratedBy"][-1]["prov:used"]
        used["rdf:value"] = json.dumps(
            {**json.loads(used["rdf:value"]), "method": "iwdsc", key: file}
        )

    shutil.copytree(STORED / "output-1", "old")
    edit_metadata(Path("old/Wordlist-metadata.json"), with_file)
    with pytest.raises(InputError, match=f"the {key} {file}, which the dataset does not hold"):
        write_report("old", "old.html")
    if key == "model":
        shutil.copy(STORED / "model-1-iwdsc.zip", "old/old.zip")
        assert write_report("old", "old.html").is_file()


@pytest.mark.parametrize(
    "options",
    [{"scorer": "rnn"}, {"scorer": VECTORS}, {"method": "iwdsc", "pair_candidates": 1.2}],
)
def test_a_saved_model_remembers_how_it_was_fitted(options):
    first = detect("words", **options)
    first.model.save("saved.zip")
    plain = detect("words", options.get("method")).distances("tooth").matrix
    again = detect("words", model="saved.zip").distances("tooth").matrix
    assert again == pytest.approx(first.distances("tooth").matrix, abs=1e-5)
    assert again != pytest.approx(plain, abs=1e-3)


@pytest.mark.parametrize("method", ["calibrated", "iwd"])
def test_a_scorer_that_is_asked_for_replaces_a_models_own(method):
    found = detect("words", model=fitted(method, scorer="rnn"), scorer="sca")
    wanted = detect("words", method, scorer="sca").distances("tooth").matrix
    assert found.distances("tooth").matrix == pytest.approx(wanted, abs=1e-5)


def test_the_information_export_follows_the_method():
    result = detect("words", "iwdsc")
    lines = export(result, "information", "i.csv").path.read_text("utf-8").splitlines()
    found = [float(line.split(",")[-1]) for line in lines if line.startswith("German-hand,")]
    assert found == pytest.approx([nats for _, nats in result.information("German-hand")], abs=1e-3)


def test_correspondences_of_a_dataset_without_sets_follow_partial():
    rows = [{**row, "Segments": row["Segments"] + " + ə n"} for row in example_rows()]
    bare = write_cldf("bare", rows, judged=False)
    export(bare, "correspondences", "a/partial", partial=True)
    export(detect(bare, partial=True), "correspondences", "b/partial")
    export(bare, "correspondences", "c/partial")
    assert checksums("a") == checksums("b") != checksums("c")


@pytest.mark.parametrize(
    "rows",
    [
        [("h a n d e", "h a n d ( e - - )"), ("h a n t ə n", "h a n t ( - ə n )")],
        [("h a n d e", "h a n d ( e - - )"), ("h a n t", "h a n t ( - - - )")],
        [("c/k a t", "k a t -"), ("k a t u", "k a t u")],
    ],
)
@pytest.mark.parametrize("command", [("align", "--keep"), ("cognates", "--extend")])
def test_an_experts_alignment_is_kept_as_written_and_a_newcomer_is_fitted_in(iwsa, command, rows):
    rows = [*rows, (rows[1][0], "")]
    lines = [f"{n},L{n},hand,{word},1,{cells}" for n, (word, cells) in enumerate(rows, 1)]
    save(
        "in/forms.csv", "\n".join(["ID,Language_ID,Parameter_ID,Segments,COGID,ALIGNMENT", *lines])
    )
    assert iwsa(command[0], "in", "--output", "out", command[1]).status == 0
    found = [" ".join(row["Alignment"]) for row in read_output("out")["CognateTable"]]
    assert found == [rows[0][1], rows[1][1], rows[1][1]]


def test_a_newcomer_gets_no_brackets_that_only_some_rows_have(iwsa):
    rows = ("A,x,n e w,1,n e w ( - )", "B,x,n e w a,1,n e w a - -", "C,x,n e w o s,1,")
    save("in/forms.csv", "\n".join(["DOCULECT,CONCEPT,TOKENS,COGID,ALIGNMENT", *rows]))
    assert iwsa("align", "in", "--output", "out", "--keep").status == 0
    newcomer = [*read_output("out")["CognateTable"]][2]["Alignment"]
    assert [cell for cell in newcomer if cell != "-"] == list("newos")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: export("words", "phylip", "x", partial=True), "takes no --partial"),
        (lambda: tree(detect("words"), partial=True), "takes no --partial"),
        (lambda: tree(detect("words"), profile="profile.tsv"), "read already"),
        (lambda: tree(save("new.tsv", NEW), distance="words", labels="glottocode"), "Glottocode"),
        (lambda: detect("words", pair_candidates=1.2), "does not apply to the method calibrated"),
        (lambda: detect("words", scorer=""), "no scorer or file"),
        (lambda: detect("words", ""), "no method ''"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("format", ["information", "graphml"])
def test_an_export_says_that_it_follows_the_runs_selection(format):
    notes = export(detect("words", languages=["German", "Dutch"]), format, "x").notes
    assert any("that the run did not select" in note for note in notes)


def test_keep_names_the_sets_that_it_had_to_change(iwsa):
    save("in.csv", "DOCULECT,CONCEPT,TOKENS,COGID,ALIGNMENT\nA,x,t a,7,t a\nB,x,a t a,7,a t a\n")
    assert "did not: 7" in iwsa("align", "in.csv", "--output", "out.csv", "--keep").out


def test_an_earlier_output_with_fewer_columns_is_replaced_and_one_with_more_is_kept():
    def with_columns(folder, change):
        shutil.copytree(STORED / "output-1", folder)
        table, metadata = Path(folder, "iwsa-cognates.csv"), Path(folder, "Wordlist-metadata.json")
        rows = [change(line.split(",")) for line in table.read_text("utf-8").splitlines()]
        save(table, "".join(",".join(row) + "\n" for row in rows))

        def declare(described):
            schema = table_in(described, table.name)["tableSchema"]
            known = {column["name"]: column for column in schema["columns"]}
            schema["columns"] = [known.get(name, {"name": name}) for name in rows[0]]

        edit_metadata(metadata, declare)
        return detect(folder).write(f"{folder}-again").with_name("iwsa-cognates-2.csv").exists()

    assert not with_columns("fewer", lambda row: row[:6] + row[7:])
    assert with_columns("more", lambda row: [*row, "Note"])


def test_each_column_of_the_judgements_comes_back_as_it_was_written():
    result = detect("words", partial=True)
    stored = Study.open(result.write("out")).judgements
    assert all(stored.listed(name) == result.aligned.listed(name) for name in ("form", *COLUMNS))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "bogus"}, "method does not apply"),
        ({"threshold": 0.3}, "threshold does not apply"),
        ({"threshhold": 7}, "no option 'threshhold'"),
        ({"languages": ["german"]}, "Did you mean 'German'"),
    ],
)
def test_evaluate_ignores_no_option(options, message):
    with pytest.raises(InputError, match=message):
        evaluate("words", "words", **options)


def test_each_name_on_the_command_line_has_its_entry():
    assert (set(FORMATS), set(METHODS)) == (set(WRITERS), set(REGISTRY))


def test_exports_of_stored_sets_load_no_compiler():
    script = (
        "import sys, cldf_iwsa\n"
        "for name in ('mrbayes', 'distances', 'beast-xml'): cldf_iwsa.export('words', name, name)\n"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
