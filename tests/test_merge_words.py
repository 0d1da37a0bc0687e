"""What a review changes of the words themselves, and words that changed while it was away."""

import json
import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, export, merge
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.review.edictor import exported_lines

from . import browser as browsers
from .datasets import checksums, read_output
from .test_export_tools import require
from .test_merge import GERMANIC, cognates, experts, hands, merged, ours, read, rows, save

__all__ = ["ours", "rows"]  # fixtures
pytestmark = pytest.mark.usefixtures("iwsa")
STORED = Path(__file__).parent / "stored"
PARTIAL = (
    "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS\n"
    "7\tA\tsun\tt a _ m i\t1 2\n8\tB\tsun\tt a n i\t1\n9\tC\tsun\tk u + t a\t3 1\n"
)


def forms(folder="out"):
    return {row["ID"]: row for row in read_output(folder)["FormTable"]}


def exported(dataset, path="e.tsv"):
    return read(export(dataset, "edictor", path, force=True).path)


def flat(text, name="in.tsv"):
    Path(name).write_text(text, "utf-8")
    return exported(name)


def rewrite(path, old, new):
    text = Path(path).read_text("utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("tokens", "alignment"),
    [("h a n d", "h a n t"), ("h a n d", "h a n d"), ("h a n + t", "h a n t"), ("a n t", "a n t")],
)
def test_corrected_segments_are_taken_and_vouch_for_no_set(iwsa, ours, rows, tokens, alignment):
    rows["German-hand"] |= {"TOKENS": tokens, "ALIGNMENT": alignment}
    out, after = merged(iwsa, ours, rows)
    assert f"1 form with corrected segments: German-hand (h a n t to {tokens})" in out
    form = forms()["German-hand"]
    assert (form["Segments"], form["Replaced_Segments"]) == (tokens.split(), "h a n t")
    assert [cell for cell in after["German-hand"]["Alignment"] if cell != "-"] == tokens.split()
    assert len({len(after[each]["Alignment"]) for each in GERMANIC}) == 1
    assert not experts(after) and cognates("out")[6:] == cognates(ours)[6:]
    assert read_output("out").validate()


def test_every_earlier_value_survives_further_rounds(iwsa, ours, rows):
    rows["German-hand"] |= {"TOKENS": "h a n d", "NOTE": "first", "LOAN": "1"}
    merge(ours, save(rows)).write("once")
    rows = exported("once")
    assert (rows["German-hand"]["NOTE"], rows["German-hand"]["LOAN"]) == ("first", "1")
    rows["German-hand"] |= {"TOKENS": "h o n d", "NOTE": "second", "LOAN": "0"}
    result = merge("once", save(rows))
    assert result.unmarked == ["German-hand"] and not result.is_loan.any()
    assert "1 form no longer a loan: German-hand" in result.summary()
    result.write("out")
    wanted = {
        "Replaced_Segments": "h a n t", "Replaced_Segments_": "h a n d", "Loan": False,
        "Replaced_Loan": "true", "Comment": "second", "Replaced_Comment": "first",
    }  # fmt: skip
    assert wanted.items() <= forms()["German-hand"].items()
    assert read_output("out").validate()


def test_a_merge_leaves_the_result_that_it_was_given_alone():
    result = detect("example")
    result.write("before")
    rows = exported(result)
    rows["2"] |= {"TOKENS": "x a", "NOTE": "n", "LOAN": "1"}
    assert len(merge(result, save(rows)).corrections) == 3
    result.write("after")
    assert checksums("before") == checksums("after")


def test_a_negative_set_is_a_loan_in_that_set(iwsa, ours, rows):
    rows["Swedish-hand"]["COGID"] = "-1"
    rows["Dutch-foot"]["COGID"] = rows["Dutch-dog"]["COGID"] = "-1"  # the set of another concept
    out, after = merged(iwsa, ours, rows)
    assert "3 forms marked as a loan" in out and "spanning" not in out
    sets = [after[each]["Cognateset_ID"] for each in ("Swedish-hand", "Dutch-foot", "Dutch-dog")]
    assert sets == ["1", "foot-1", "dog-1"] and not experts(after) & GERMANIC
    assert Study.open("out").is_loan.sum() == 3 and forms()["Swedish-hand"]["Loan"] is True


def test_the_export_carries_marks_and_notes_which_come_back_as_they_were():
    rows = flat(
        "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tNOTES\n"
        "1\tA\tsun\tt a\t1\t=a <b> | c\n2\tB\tsun\tt a\t-1\t\n3\tC\tsun\tk u\t2\told\n"
    )
    assert [row["LOAN"] for row in rows.values()] == ["0", "1", "0"]
    assert rows["1"]["NOTE"] == "'=a ‹b› ¦ c"
    assert merge("in.tsv", "e.tsv").corrections == []
    rows["1"]["NOTE"] += "<br>more"
    rows["2"]["LOAN"], rows["3"]["NOTE"] = "0", ""
    result = merge("in.tsv", save(rows))
    assert [each.new for each in result.corrections] == ["=a <b> | c\nmore", "false", ""]
    assert not result.is_loan.any() and not Study.open(result.write("out")).is_loan.any()


def test_marks_and_notes_that_the_dataset_gained_meanwhile_stay():
    head = "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\tLOAN\tNOTE\n"
    rows = flat(head + "1\tA\tsun\tt a\t1\t\told\n2\tB\tsun\tt a\t1\t1\t\n")
    flat(head + "1\tA\tsun\tt a\t1\t1\tnew\n2\tB\tsun\tt a\t1\t\tours\n")
    rows["2"]["NOTE"] = "theirs"
    assert merge("in.tsv", save(rows)).corrections == [("2", "note", "ours", "ours; theirs")]


@pytest.mark.parametrize(
    ("datatype", "old"),
    [({"base": "boolean", "format": "Y|N"}, "N"), ("decimal", "0.5"), ("string", "no")],
)
def test_a_mark_fits_the_column_that_the_dataset_declares(ours, rows, datatype, old):
    shutil.copytree(ours, "in")
    path = Path("in/Wordlist-metadata.json")
    metadata = json.loads(path.read_text("utf-8"))
    metadata["tables"][0]["tableSchema"]["columns"].append({"name": "Loan", "datatype": datatype})
    path.write_text(json.dumps(metadata), "utf-8")
    header, *lines = Path("in/forms.csv").read_text("utf-8").splitlines()
    Path("in/forms.csv").write_text(f"{header},Loan\n" + f",{old}\n".join([*lines, ""]), "utf-8")
    rows["Dutch-hand"]["LOAN"] = "1"
    merge("in", save(rows)).write("out")
    assert read_output("out").validate() and Study.open("out").is_loan.sum() == 1
    assert forms()["Dutch-hand"]["Replaced_Loan"] == old


@pytest.mark.parametrize(
    ("form", "tokens", "sets", "segments", "slices"),
    [
        ("8", "t a + n i", "1 2", "t a + n i", {"1:2": "1", "4:5": "2"}),
        ("8", "t + a n i", "1", "t + a n i", {"3:5": "1"}),
        ("9", "k u t a", "1", "k u t a", {"1:4": "1"}),
        ("7", "t a a + m i", "1 2", "t a a _ m i", {"1:3": "1", "5:6": "2"}),
        ("7", "t + a + m i", "1 0 2", "t + a _ m i", {"1:1": "1", "5:6": "2"}),
    ],
)
def test_morphemes_follow_their_segments(iwsa, form, tokens, sets, segments, slices):
    rows = flat(PARTIAL)
    rows[form] |= {"TOKENS": tokens, "COGIDS": sets}
    merged(iwsa, "in.tsv", rows)
    own = [row for row in cognates("out") if row["Form_ID"] == form]
    assert {row["Segment_Slice"][0]: row["Cognateset_ID"] for row in own} == slices
    assert forms()[form]["Segments"] == segments.split()


def test_where_tones_part_morphemes_no_mark_is_stored():
    rows = flat("DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\nA\tsun\tt a ⁵ m i ²\t1 2\nB\tsun\tt a ⁵\t1\n")
    rows["1"] |= {"TOKENS": "t a ⁵ + m + e ²", "COGIDS": "1 7 2"}
    result = merge("in.tsv", save(rows))
    assert result.wordlist.segments_of(0) == ["t", "a", "⁵", "m", "e", "²"]
    assert exported(result)["1"]["TOKENS"] == "t a ⁵ + m + e ²"


@pytest.fixture(scope="module")
def partial(tmp_path_factory):
    path = tmp_path_factory.mktemp("partial") / "in.tsv"
    path.write_text(PARTIAL, "utf-8")
    return path


@given(
    st.sampled_from("789"),
    st.lists(st.lists(st.sampled_from("tamiku"), min_size=1, max_size=3), min_size=1, max_size=3),
    st.lists(st.integers(1, 5), min_size=3, max_size=3),
)
def test_any_new_morphemes_are_exported_as_they_were_typed(partial, form, parts, numbers):
    rows = {line.cells["_KEY"]: line.cells for line in exported_lines(Study.open(partial))}
    tokens = " + ".join(map(" ".join, parts))
    rows[form] |= {"TOKENS": tokens, "COGIDS": " ".join(map(str, numbers[: len(parts)]))}
    lines = exported_lines(merge(partial, save(rows, partial.with_name("edited.tsv"))))
    assert [line.cells["TOKENS"] for line in lines] == [row["TOKENS"] for row in rows.values()]
    typed = " ".join(row["COGIDS"] for row in rows.values()).split()
    found = " ".join(line.cells["COGIDS"] for line in lines).split()
    assert list(map(typed.index, typed)) == list(map(found.index, found))


def test_a_word_corrected_meanwhile_is_named_and_the_rest_merged(iwsa, ours, rows):
    shutil.copytree(ours, "sets")
    rewrite("sets/forms.csv", ",h a n t,", ",h a n d ə,")
    rows["German-hand"]["CONFIRMED"] = "yes"
    rows["Dutch-foot"]["COGID"] = "900"
    out, after = merged(iwsa, "sets", rows)
    assert "Not merged, since the dataset's word has changed: German-hand (row 3)" in out
    assert experts(after) & GERMANIC == hands("English", "Dutch", "Swedish")
    assert after["Dutch-foot"]["Cognateset_ID"] == "foot-1"
    assert forms()["German-hand"]["Segments"] == ["h", "a", "n", "d", "ə"]


def test_a_review_merges_into_a_new_run_on_corrected_words():
    shutil.copy(str(files("cldf_iwsa") / "example" / "example.tsv"), "in.tsv")
    rows = exported(detect("in.tsv"))
    rewrite("in.tsv", "\th a n t\t", "\th a n t ə\t")
    rows["3"]["COGID"] = "900"
    result = merge(detect("in.tsv"), save(rows))
    assert result.moves == [("3", "hand-1", "hand-3")] and "realigned" not in str(result.changes)
    assert result.notes[0] == "Not merged, since the dataset's word has changed: 2 (row 3)"
    assert "earlier expert sets" in result.notes[1]


def test_a_longer_spelling_is_not_taken_for_an_earlier_reading():
    text = "DOCULECT\tCONCEPT\tIPA\tCOGID\nA\tx\tmanɔ\t1\nB\tx\tmɛn\t1\nC\tx\tʃuŋ\t2\n"
    rows = flat(text)
    flat(text.replace("manɔ", "manɔs"))
    assert merge("in.tsv", save(rows)).wordlist.segments_of(0) == ["m", "a", "n", "ɔ", "s"]


def test_a_file_with_only_some_concepts_is_merged_and_extended(iwsa, ours):
    lines = exported_lines(Study.open(ours))
    rows = {each.cells["_KEY"]: each.cells for each in lines if each.cells["CONCEPT"] == "hand"}
    for row in rows.values():
        row["CONFIRMED"] = "yes"
    rows["Dutch-hand"]["COGID"] = "900"
    _, after = merged(iwsa, ours, rows)
    assert experts(after) == set(rows) and cognates("out")[6:] == cognates(ours)[6:]
    assert detect("out", extend=True).sets["hand-1"] == ["Dutch-hand"]


def test_columns_added_to_a_file_of_format_1_are_merged():
    rows = {k: {**row, "LOAN": "", "NOTE": ""} for k, row in read(STORED / "review-1.tsv").items()}
    key = next(iter(rows))
    rows[key] |= {"LOAN": "1", "NOTE": "see Kluge"}
    result = merge(STORED / "output-1", save(rows))
    assert result.corrections == [(key, "loan", "false", "true"), (key, "note", "", "see Kluge")]


def test_force_does_not_replace_a_review_of_notes_alone(iwsa, ours, rows):
    blank = save(rows, "blank.tsv")
    rows["Dutch-hand"] |= {"NOTE": "see Kluge", "LOAN": "1"}
    merged(iwsa, ours, rows)
    again = ("--output", "out", "--force")
    assert "holds 2 corrections" in iwsa("merge", ours, blank, *again).err
    assert iwsa("merge", ours, "edited.tsv", *again).status == 0


def test_edictor_itself_corrects_segments_and_writes_notes(ours):
    require(browsers.is_installed("chromium"), "chromium or chromium-driver")
    with browsers.start("chromium", Path.cwd()) as browser:
        browser.get(Path(str(files("edictor") / "app" / "edictor.html")).as_uri())
        saved = browser.execute_script(
            """
            STORE = arguments[0];
            CFG.load_new_file = true;
            showWLS(1);
            const type = (row, name, text) => {
                WLS.rows = [row];
                showWLS(1);
                modifyEntry("click", row, WLS.header.indexOf(name) + 1, text);
            };
            type(2, "TOKENS", "h a n d");
            type(3, "TOKENS", "h a n + t");
            type(4, "COGID", "-1");
            type(5, "LOAN", "1");
            WLS[6][CFG._note] = COMMENTS.escape_text("two\\nlines");
            refreshFile();
            return STORE;
            """,
            ours.with_suffix(".tsv").read_text("utf-8"),
        )
    Path("saved.tsv").write_text(saved, "utf-8")
    result = merge(ours, "saved.tsv")
    new = [each.new for each in result.corrections]
    assert new == ["h a n d", "h a n + t", "true", "true", "two\nlines"] and not result.changes


def test_the_kept_expert_coding_follows_a_morpheme_that_a_correction_moved():
    Path("in.tsv").write_text(PARTIAL, "utf-8")
    detect("in.tsv", partial=True).write("sets")
    rows = exported("sets")
    rows["9"] |= {"TOKENS": "o + k u + t a", "COGIDS": f"0 {rows['9']['COGIDS']}"}
    rows["7"] |= {"TOKENS": "t a", "COGIDS": rows["7"]["COGIDS"].split()[0], "ALIGNMENT": ""}
    kept = Study.open(merge("sets", save(rows)).write("out"), "expert")
    found, wordlist = kept.judgements, kept.wordlist
    morphemes = [
        (set_, "".join(wordlist.segments_of(form)[n] for n in part))
        for form, set_, part in zip(found.form, found.cognateset, found.slice, strict=True)
    ]
    assert sorted(morphemes) == [("1", "ta"), ("1", "ta"), ("1", "tani"), ("3", "ku")]


def test_removing_a_boundary_vouches_for_no_set():
    Path("in.tsv").write_text(PARTIAL + "10\tD\tsun\tk u + t a\t3 1\n", "utf-8")
    result = detect("in.tsv", partial=True)
    rows = exported(result)
    rows["9"]["TOKENS"] = "k u t a"
    assert not merge(result, save(rows)).judgements.is_expert.any()
