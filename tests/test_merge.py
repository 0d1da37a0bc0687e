"""To EDICTOR and back."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, export
from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.alignment.sets import align_judgements
from cldf_iwsa.data.judgements import Judgements
from cldf_iwsa.formats.cldf.provenance import new_record
from cldf_iwsa.formats.output import write_dataset
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.review.merging import merge

from . import browser as browsers
from .datasets import as_wordlist, checksums, example_rows, partition, read_output, write_cldf
from .test_export_tools import require


def read(path):
    lines = [line for line in Path(path).read_text("utf-8").splitlines() if line[0] != "#"]
    header, *rows = (line.split("\t") for line in lines)
    return {row["_KEY"]: row for row in (dict(zip(header, cells, strict=True)) for cells in rows)}


def save(rows, path="edited.tsv"):
    lines = [next(iter(rows.values())), *(row.values() for row in rows.values())]
    Path(path).write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")
    return path


def cognates(folder):
    return [dict(row) for row in read_output(folder)["CognateTable"]]


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """Automatic, aligned sets, which are the example's own whatever the model finds."""
    folder = tmp_path_factory.mktemp("merge")
    write_cldf(folder / "in")
    source = open_source(folder / "in")
    sets = source.judgements()
    sets = replace(sets, method=["calibrated"] * len(sets), confidence=sets.form / 1000)
    write_dataset(
        source,
        align_judgements(source.wordlist, sets, Workers()),
        None,
        folder / "sets",
        [new_record("", {})],
        force=False,
        add_files=lambda folder: None,
    )
    export(folder / "sets", "edictor", folder / "sets.tsv")
    return folder / "sets"


@pytest.fixture
def rows(ours):
    return read(ours.with_suffix(".tsv"))


def merged(iwsa, dataset, rows):
    run = iwsa("merge", dataset, save(rows), "--output", "out")
    assert run.status == 0, run.err
    return run.out, {row["Form_ID"]: row for row in cognates("out")}


def experts(by_form):
    return {form for form, row in by_form.items() if row["Cognate_Detection_Method"] == "expert"}


def hands(*languages):
    return {f"{language}-hand" for language in languages}


GERMANIC = hands("English", "German", "Dutch", "Swedish")


@pytest.mark.parametrize("options", [(), ("--partial",)])
def test_no_edit_changes_nothing(iwsa, options):
    marked = [{**row, "Segments": f"{row['Segments']} + ə n"} for row in example_rows()]
    marked[0]["Segments"], marked[1]["Segments"] = "", "+ h a n t - <a> ( x/- ə )"
    run = iwsa("cognates", write_cldf("in", marked, judged=False), "--output", "sets", *options)
    assert run.status == 0, run.err
    before = checksums("sets")
    iwsa("export", "sets", "--format", "edictor", "--output", "e.tsv")
    assert "No set or alignment changed" in iwsa("merge", "sets", "e.tsv", "--output", "out").out
    assert cognates("out") == cognates("sets") and checksums("sets") == before


def test_a_moved_form_makes_both_its_sets_expert(iwsa, ours, rows):
    rows["Swedish-hand"]["COGID"] = rows["Spanish-hand"]["COGID"]
    out, after = merged(iwsa, ours, rows)
    assert "1 form moved: Swedish-hand (1 to 2)" in out
    assert experts(after) == GERMANIC | hands("Spanish", "Italian")
    assert after["Swedish-hand"]["Confidence"] is None
    assert cognates("out")[6:] == cognates(ours)[6:]
    assert read_output("out").validate()


def test_confirming_realigning_and_unjudging(iwsa, ours, rows):
    rows["Dutch-hand"]["CONFIRMED"] = "Yes"
    rows["Spanish-hand"]["ALIGNMENT"] = "m a n ( o - )"
    rows["Italian-hand"]["ALIGNMENT"] = "m a n ( - o )"
    for language in ("English", "German", "Dutch", "Swedish"):
        rows[f"{language}-foot"]["COGID"] = "0"
    out, after = merged(iwsa, ours, rows)
    assert experts(after) >= GERMANIC | hands("Spanish", "Italian")
    assert " ".join(after["Italian-hand"]["Alignment"]) == "m a n ( - o )"
    assert "Dutch-foot" not in after
    assert "1 set realigned: 2" in out and "1 set confirmed: 1" in out


def test_new_numbers_another_order_and_absent_rows_are_no_change(iwsa, ours, rows):
    renumbered = {key: {**row, "COGID": str(int(row["COGID"]) + 1)} for key, row in rows.items()}
    del renumbered["Dutch-hand"]
    out, _ = merged(iwsa, ours, dict(reversed(renumbered.items())))
    assert cognates("out") == cognates(ours) and "left as before: 1 form" in out


def test_one_morpheme_can_be_split_off(iwsa):
    Path("in.tsv").write_text(
        "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS\n"
        "7\tA\tsun\tt a + m i\t1 2\n8\tB\tsun\tt a + n i\t1 2\n9\tC\tsun\tk u + t a\t0 1\n"
    )
    iwsa("export", "in.tsv", "--format", "edictor", "--output", "e.tsv")
    rows = read("e.tsv")
    assert (rows["9"]["ID"], rows["9"]["COGIDS"]) == ("9", "0 1")
    rows["8"]["COGIDS"], rows["9"]["COGIDS"] = "1 5", "6 1"
    merged(iwsa, "in.tsv", rows)
    assert {(r["Form_ID"], *r["Segment_Slice"]): r["Cognateset_ID"] for r in cognates("out")} == {
        ("7", "1:2"): "1", ("7", "4:5"): "2", ("8", "1:2"): "1", ("8", "4:5"): "sun-1",
        ("9", "1:2"): "sun-2", ("9", "4:5"): "1",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        ("COGID", "1 2", "one whole number"),
        ("TOKENS", "", "must hold the word's segments"),
        ("CONCEPT", "foot", "CONCEPT was changed"),
        ("LOAN", "perhaps", "Write 1 or 0"),
        ("ALIGNMENT", "h - a n", "is not the row's TOKENS"),
        ("CONFIRMED", "maybe", "Write yes"),
        ("ID", "1", "occurs twice"),
        ("_CHECK", "", "was added"),
    ],
)
def test_a_bad_cell_is_refused_with_its_row(iwsa, ours, rows, column, cell, cause):
    rows["German-hand"][column] = cell
    run = iwsa("merge", ours, save(rows), "--output", "out")
    assert run.status == 1 and "edited.tsv, row 3" in run.err and cause in run.err
    assert not Path("out").exists()


def test_a_file_from_another_dataset_or_other_sets_is_refused(iwsa, ours, rows):
    write_cldf("other", [{**row, "Segments": row["Segments"] + " a"} for row in example_rows()])
    assert "another dataset" in iwsa("merge", "other", save(rows)).err
    detect(write_cldf("same", judged=False)).write("rerun")
    assert "not the one that was exported" in iwsa("merge", "rerun", "edited.tsv").err


@given(st.dictionaries(st.integers(0, 17), st.sampled_from(["1", "2", "3", "900", "901"])))
def test_any_regrouping_comes_back_aligned(ours, moves):
    rows = read(ours.with_suffix(".tsv"))
    before = partition({key: row["COGID"] for key, row in rows.items()})
    for place, number in moves.items():
        list(rows.values())[place]["COGID"] = number
    result = merge(ours, save(rows, ours.with_name("edited.tsv")))
    found = result.judgements
    forms = [result.source.wordlist.form_ids[form] for form in found.form]
    sets = partition(dict(zip(forms, found.cognateset, strict=True)))
    assert sets == partition({key: row["COGID"] for key, row in rows.items()})
    for members in sets:
        places = [forms.index(form) for form in members]
        assert set(found.is_expert[places]) == {members not in before}
        aligned = [found.alignment[place].split() for place in places]
        assert all(set(column) != {"-"} for column in zip(*aligned, strict=True))
        for form, cells in zip(members, aligned, strict=True):
            assert [cell for cell in cells if cell != "-"] == rows[form]["TOKENS"].split()


def test_a_newcomer_leaves_the_others_columns_alone():
    rows = [
        {**example_rows()[n], "Segments": word} for n, word in enumerate(["a b", "a b", "x a b"])
    ]
    sets = Judgements.of(range(3), cognateset="111", alignment=["a b -", "a - b", ""])
    aligned = align_judgements(as_wordlist(rows), sets, Workers(), keep=True)
    assert aligned.alignment == ["- a b -", "- a - b", "x a b -"]


def test_edictor_itself_reads_edits_and_saves_the_file(iwsa, ours):
    require(browsers.is_installed("chromium"), "chromium or chromium-driver")
    with browsers.start("chromium", Path.cwd()) as browser:
        browser.get(Path(str(files("edictor") / "app" / "edictor.html")).as_uri())
        read_back, saved = browser.execute_script(
            """
            STORE = arguments[0];
            csvToArrays(STORE, "\\t", "#", "@");
            const seen = [WLS.width, WLS.height, CFG.formatter, WLS.etyma[1].length,
                          WLS[1][CFG._segments], WLS[1][CFG._alignments]];
            WLS[4][CFG._cognates] = get_new_cogid();
            refreshFile();
            return [seen, STORE];
            """,
            ours.with_suffix(".tsv").read_text("utf-8"),
        )
    assert read_back == [6, 30, "COGID", 4, "h æ n d", "h æ n d"]
    Path("saved.tsv").write_text(saved, "utf-8")
    result = merge(ours, "saved.tsv")
    assert result.changes == {"1": "regrouped", "hand-1": "new"}
    assert result.moves == [("Swedish-hand", "1", "hand-1")]


def test_an_unjudged_dataset_can_be_judged_in_edictor(iwsa):
    iwsa("export", write_cldf("in", judged=False), "--format", "edictor", "--output", "e.tsv")
    rows = read("e.tsv")
    assert merge("in", "e.tsv").write("unchanged").is_file()
    for form in GERMANIC:
        rows[form]["COGID"] = "5"
    _, after = merged(iwsa, "in", rows)
    assert experts(after) == set(after) == GERMANIC
    assert {row["Cognateset_ID"] for row in after.values()} == {"hand-1"}
