"""Cognate sets as people and other programs write them, and experts' work that must not be lost."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, export
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source

from .datasets import checksums, example_rows, partition, write_cldf
from .saved import edit, edit_metadata, few_rows, save, table_in


def table(*rows, columns="COGID", path="words.tsv"):
    """Each row is a concept, tokens and further cells, parted by `|`, in a language of its own."""
    lines = [f"DOCULECT|CONCEPT|TOKENS|{columns}", *(f"L{n}|{r}" for n, r in enumerate(rows))]
    return save(path, "\n".join(lines).replace("|", "\t") + "\n")


@pytest.mark.parametrize(
    ("cell", "sets", "is_doubtful", "is_loan"),
    [
        *((sign, [], False, False) for sign in ("?", "-", "0", "n/a", "NA", "#N/A", "")),
        ("1,2", ["1", "2"], False, False),
        ("1; 2", ["1", "2"], False, False),
        ("1/2", ["1", "2"], False, False),
        ("2.00E+00", ["2"], False, False),
        ("２", ["2"], False, False),
        ("2?", ["2"], True, False),
        ("(2)", ["2"], True, False),
        ("-2", ["2"], False, True),
    ],
)
def test_the_sets_of_a_cell(cell, sets, is_doubtful, is_loan, iwsa):
    result = detect(table(f"x|t a|{cell}", "x|t a|1", "x|m u|2"))
    found = result.source.judgements("expert")
    assert found.cognateset == [*sets, "1", "2"]
    assert (found.doubt[0], result.is_loan[0]) == (is_doubtful, is_loan)


def test_a_negative_number_is_a_loan_among_morphemes_too(iwsa):
    path = table("x|t a + m u|1 -2", "x|m u|2", "x|t a|1", columns="COGIDS")
    assert open_source(path).judgements().cognateset == ["1", "2", "2", "1"]
    assert detect(path).is_loan.tolist() == [True, False, False]


@pytest.mark.parametrize(
    "columns", ["COGID|COGIDS", "COGID|PARTIAL_COGNATE_SETS", "COGID|LEXSTATID"]
)
def test_a_column_of_zeros_gives_way(columns, iwsa):
    path = table("x|t a|0|1", "x|t a|0|1", "x|m u|0|2", columns=columns)
    assert open_source(path).judgements().labels(open_source(path).wordlist).tolist() == [0, 0, 1]


@given(st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=4), min_size=3, max_size=8))
def test_numbers_that_restart_make_sets_within_each_concept(tmp_path_factory, concepts):
    pairs = [(c, n) for c, each in enumerate(concepts) for n in range(1, len(set(each)) + 1)] * 2
    path = table(*(f"c{c}|t a|{n}" for c, n in pairs), path=tmp_path_factory.mktemp("t") / "w.tsv")
    found = open_source(path).judgements().cognateset
    assert partition(dict(enumerate(found))) == partition(dict(enumerate(pairs)))


def test_a_set_may_still_span_two_concepts(iwsa):
    rows = ["arm|r u k a|1", "hand|r u k a|1", "hand|m a n|2", "leg|n o g a|3", "eye|o k o|4"]
    assert open_source(table(*rows)).judgements().cognateset == ["1", "1", "2", "3", "4"]


def test_codings_are_never_mixed(iwsa):
    metadata = write_cldf("in", few_rows())
    column = {"name": "Cognate_Detection_Method"}
    edit_metadata(
        metadata, lambda m: table_in(m, "cognates.csv")["tableSchema"]["columns"].append(column)
    )
    lines = [f"a{n},{row['ID']},{n},LexStat" for n, row in enumerate(few_rows())]
    lines += [f"{row['ID']},{row['ID']},{row['set']},expert" for row in few_rows()]
    save("in/cognates.csv", "\n".join([f"ID,Form_ID,Cognateset_ID,{column['name']}", *lines]))
    sets = len({row["set"] for row in few_rows()})
    run = iwsa("export", "in", "--format", "mrbayes", "--output", "experts.nex")
    assert f" {sets} characters" in run.out
    assert "Took the expert sets; --cognates can name lexstat." in run.out
    assert " 30 characters" in export("in", "mrbayes", "x.nex", cognates="lexstat").notes[0]
    assert "Choose from expert, lexstat" in iwsa("tree", "in", "--cognates", "sca").err
    export("in", "edictor", "review.tsv", cognates="lexstat")
    assert iwsa("merge", "in", "review.tsv").status == 0


def test_a_bad_row_is_left_out_and_a_bad_table_stops_only_what_needs_it(iwsa, caplog):
    write_cldf("in", few_rows())
    edit(Path("in/cognates.csv"), ",German-hand,", ",nobody,")
    assert len(open_source("in").judgements()) == 29
    assert "cognates.csv, row 3: the form 'nobody'" in caplog.text
    edit(Path("in/cognates.csv"), "-", "_")
    assert "Most rows of" in iwsa("tree", "in").err
    assert iwsa("cognates", "in", "--output", "sets").status == 0
    assert iwsa("report", "sets").status == iwsa("tree", "sets").status == 0


@pytest.mark.parametrize(("cells", "unit"), [(",1,", "morphemes"), (",1:2,", "segments")])
def test_the_unit_of_slices_is_told(cells, unit, iwsa):
    write_cldf("in", few_rows())
    edit(Path("in/cognates.csv"), ",,,", f"{cells},")
    assert f"slices in cognates.csv to count {unit}" in iwsa("tree", "in").out


@pytest.mark.parametrize(
    ("columns", "rows"),
    [
        ("COGID", ["x|t a|0|t - a", "x|t a|1|- t a", "x|s t a|1|s t a"]),
        ("COGIDS", ["x|t a + m u|0 1|t - a + m u -", "x|m u n|1|m u n"]),
        ("COGID", ["x|t a|-3|t - a", "x|t r a|3|t r a"]),
        ("COGID|COGIDS", ["x|t a + m u|1|1 2|t a + m u -", "x|m u n|1|2|m u n", "x|t a|2|1|t a"]),
        ("COGID|COGIDS", ["x|t a + m u|1|1 2|t a + m u -", "x|m u n|1|2|- - - m u n"]),
    ],
)
def test_keep_leaves_a_table_of_good_alignments_as_it_is(columns, rows, iwsa):
    path = table(*rows, columns=f"{columns}|ALIGNMENT")
    assert iwsa("align", path, "--keep", "--output", "out.tsv").status == 0
    assert Path("out.tsv").read_text("utf-8") == path.read_text("utf-8")


def test_force_does_not_replace_a_review_with_less(iwsa):
    write_cldf("in", few_rows(), judged=False)
    iwsa("cognates", "in", "--output", "sets")
    export("sets", "edictor", "blank.tsv")
    text = Path("blank.tsv").read_text("utf-8")
    save("review.tsv", text.replace("\t\tautomatic", "\tyes\tautomatic", 1))
    iwsa("merge", "sets", "review.tsv", "--output", "reviewed")
    before, again = checksums("reviewed"), ("--output", "reviewed", "--force")
    for command in (("cognates", "in"), ("align", "sets"), ("merge", "sets", "blank.tsv")):
        assert "expert judgements that the new output would lack" in iwsa(*command, *again).err
    assert checksums("reviewed") == before
    assert iwsa("merge", "sets", "review.tsv", *again).status == 0
    assert "Ignored the dataset's expert judgements. --extend" in iwsa("cognates", "reviewed").out
    assert "--extend" not in iwsa("cognates", "sets").out


@pytest.mark.parametrize("options", [(), ("--extend",)])
def test_force_replaces_an_output_whose_experts_are_in_the_input(options, iwsa):
    table("x|t a|1", "x|m u|2", "y|k i|1", "y|k i|", "z|s o|1")
    assert iwsa("cognates", "words.tsv", *options).status == 0
    assert iwsa("cognates", "words.tsv", "--force").status == 0
    assert iwsa("cognates", "words.tsv", "--force", "--extend").status == 0


def test_a_result_whose_dataset_was_replaced_writes_nothing(iwsa):
    write_cldf("in", few_rows())
    result = detect("in")
    shutil.rmtree("in")
    write_cldf("in", example_rows()[30:])
    with pytest.raises(InputError, match="has changed or moved since the dataset was read"):
        result.write("out")
    assert not Path("out").exists()
