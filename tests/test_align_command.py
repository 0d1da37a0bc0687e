import csv
from pathlib import Path

import pytest

from cldf_iwsa.formats.source import open_source

from .datasets import checksums, example_rows, read_output, write_cldf, written_sets

PSA = "Test\ndaughter\nGerman.\tt\tɔ\tx\tt\tə\tr\nEnglish\t-\t-\td\tɔː\tt\tə\n# 1.0\n\n"
MSA = "Test\nnight\nGerman.\tn\ta\tx\tt\nEnglish\tn\taɪ\tt\t-\nSwedish\t-\tn\ta\tt\n"
MSA += "LOCAL..\t*\t*\t.\t*\n"
REALIGNED = "Test\nnight\nGerman.\tn\ta\tx\tt\nEnglish\tn\taɪ\t-\tt\nSwedish\tn\ta\t-\tt\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def lines_of(name):
    return Path(name).read_text("utf-8").splitlines()


def test_a_cldf_dataset_keeps_its_sets_and_gains_alignments(iwsa, tmp_path):
    write_cldf(tmp_path / "in")
    before = checksums("in")
    assert iwsa("align", "in", "--output", "out").status == 0
    dataset = read_output("out")
    assert dataset.validate()
    assert written_sets("out") == written_sets("in") and checksums("in") == before
    segments = {row["ID"]: row["Segments"].split() for row in example_rows()}
    widths = {}
    for row in dataset["CognateTable"]:
        assert [cell for cell in row["Alignment"] if cell != "-"] == segments[row["Form_ID"]]
        assert widths.setdefault(row["Cognateset_ID"], len(row["Alignment"])) == len(
            row["Alignment"]
        )
        assert row["Cognate_Detection_Method"] == "expert"


def test_the_user_chooses_between_expert_and_inferred_sets(iwsa, tmp_path):
    write_cldf(tmp_path / "in")
    iwsa("cognates", "in", "--output", "both", "--method", "ned", "--threshold", "0.1")
    assert written_sets("both") != written_sets("in")
    iwsa("align", "both", "--output", "default")
    iwsa("align", "both", "--output", "expert", "--cognates", "expert")
    assert written_sets("default") == written_sets("both")
    assert written_sets("expert") == written_sets("in")


def test_a_dataset_without_sets_is_refused(iwsa, tmp_path):
    run = iwsa("align", write_cldf(tmp_path / "in", judged=False), "--output", "out")
    assert run.status == 1 and "no cognate sets" in run.err and not Path("out").exists()


def test_a_lingpy_wordlist_stays_one(iwsa):
    header = "ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS\tNOTE"
    rows = ['1\tA\tglove\th a n t + ʃ uː\t1 2\t"sic', "2\tB\tglove\tæ n d + s ɔ k\t1 0\t"]
    write("in.tsv", "\n".join(["# mine", header, *rows]))
    assert iwsa("align", "in.tsv", "--output", "out.tsv").status == 0
    assert lines_of("out.tsv") == [
        "# mine",
        header + "\tALIGNMENT",
        rows[0] + "\th a n t + ʃ uː",
        rows[1] + "\t- æ n d + s ɔ k",
    ]


def test_a_sheet_of_unsegmented_forms_can_be_read_back(iwsa):
    write("in.csv", 'Language,Concept,IPA,COGID\nA,"hand, arm",hɑnt,1\nB,"hand, arm",ænd,1\n')
    assert iwsa("align", "in.csv", "--output", "out.csv").status == 0
    assert next(csv.DictReader(lines_of("out.csv")))["Concept"] == "hand, arm"
    assert open_source("out.csv").judgements().alignment == ["h ɑ n t", "- æ n d"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_pairs_are_aligned_anew(iwsa, newline):
    write("in.psa", PSA.replace("\n", newline))
    assert iwsa("align", "in.psa", "--output", "out.psa", "--scorer", "one-hot").status == 0
    assert iwsa("align", "out.psa", "--output", "again.psa").status == 0
    assert lines_of("out.psa")[4] == "# -2.00"
    assert lines_of("again.psa")[:4] == [*PSA.split("\n")[:3], "English\td\tɔː\t-\tt\tə\t-"]


def test_a_multiple_alignment_is_made_anew_without_its_annotations(iwsa):
    assert iwsa("align", write("in.msa", MSA), "--output", "out.msa").status == 0
    assert lines_of("out.msa") == REALIGNED.splitlines()


def test_lingpy_reads_what_is_written(iwsa):
    import lingpy

    iwsa("align", write("in.msa", MSA), "--output", "out.msa")
    iwsa("align", write("in.psa", PSA), "--output", "out.psa")
    assert lingpy.MSA("out.msa").alm_matrix[1] == ["n", "aɪ", "-", "t"]
    assert lingpy.PSA("out.psa").alignments[0][1] == ["d", "ɔː", "-", "t", "ə", "-"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("in.psa", "", "has no words"),
        ("in.msa", "Test\ntitle\n", "has no words"),
        ("in.psa", "Test\ntitle\nA\ta\n\n", "line 2: a pair has two words, not 1"),
        ("in.psa", "Test\ntitle\nA\ta\nB\ta\nC\ta\n", "line 2: a pair has two words, not 3"),
        ("in.msa", "Test\ntitle\nA\ta\nB\t-\n", "line 4: expected a name"),
        ("in.msa", "Test\ntitle\nA\ta\nB a\n", "line 4: expected a name"),
        ("in.msa", "A\ta\nB\ta\n", "line 1: the file must begin"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(iwsa, name, text, message):
    run = iwsa("align", write(name, text), "--output", "out")
    assert run.status == 1 and name in run.err and message in run.err
    assert not Path("out").exists()


def test_nothing_is_replaced_unasked_and_the_input_never(iwsa):
    write("in.msa", MSA), write("out.msa", "mine")
    assert "--force" in iwsa("align", "in.msa", "--output", "out.msa").err
    assert "is the input" in iwsa("align", "in.msa", "--output", "in.msa", "--force").err
    assert lines_of("out.msa") == ["mine"] and lines_of("in.msa") == MSA.splitlines()
    assert iwsa("align", "in.msa", "--output", "out.msa", "--force").status == 0


def test_the_benchmarks_measure_is_the_yardsticks(iwsa, shared):
    import runpy

    from benchmarks.alignment import gold
    from cldf_iwsa.formats.bdpa import read_alignments

    path = shared / "data" / "bdpa" / "pairwise" / "global.psa"
    assert iwsa("align", path, "--output", "out.psa", "--scorer", "pmi").status == 0
    found = map(gold.cells, read_alignments(Path("out.psa")).blocks)
    hits = gold.exact_pairs(read_alignments(path).blocks, list(found))
    yardstick = runpy.run_path(str(shared / "tools" / "score_alignments.py"))["accuracy"]
    assert sum(hits) / len(hits) == yardstick(path, Path("out.psa")) > 0.8
