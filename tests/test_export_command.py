import random
import re
from itertools import product
from pathlib import Path

import networkx
import pycldf
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cldf_iwsa import InputError, detect, export
from cldf_iwsa.options import FORMATS
from cldf_iwsa.phylogeny.names import charset_names, taxon_names

from .datasets import as_wordlist, checksums, example_rows, write_cldf
from .phylogeny import (
    AWKWARD_CONCEPTS,
    AWKWARD_NAMES,
    read_columns,
    read_distances,
    read_matrix,
    side_table,
    write_awkward,
    write_tsv,
)

# A has synonyms for hand, D's hand is unjudged, C's sun is a loan, and set 1 spans two concepts.
ROWS = [
    ("A", "hand", 2, ""),
    ("A", "hand", 1, ""),
    ("B", "hand", 1, ""),
    ("C", "hand", 2, ""),
    ("D", "hand", 0, ""),
    ("A", "arm", 3, ""),
    ("C", "arm", 1, ""),
    ("A", "sun", 4, "false"),
    ("B", "sun", 4, "false"),
    ("C", "sun", 4, "true"),
    ("D", "sun", 4, "false"),
]
COLUMNS = {
    ("arm", "1"): "0?1?",
    ("arm", "3"): "1?0?",
    ("hand", "1"): "110?",
    ("hand", "2"): "101?",
    ("sun", "4"): "11?1",
}


@pytest.fixture
def small(tmp_path):
    return write_tsv(tmp_path / "small.tsv", ROWS, "COGID", "LOAN")


@pytest.fixture
def run(iwsa):
    def exported(dataset, format, *options, output="out"):
        return iwsa("export", dataset, "--format", format, "--output", output, *options)

    return exported


@pytest.mark.parametrize("format", ["mrbayes", "splitstree"])
def test_default_coding(run, small, format):
    done = run(small, format)
    assert read_columns("out") == COLUMNS
    assert "Left out 1 loan." in done.out
    forms = [row["Form_IDs"] for row in side_table("out", "characters")]
    assert forms == ["7", "6", "2 3", "1 4", "8 9 11"]


@pytest.mark.parametrize(
    ("options", "changes"),
    [
        ("--loans keep", {("sun", "4"): "1111"}),
        ("--loans singleton", {("sun", "4"): "1101", ("sun", "loan 10"): "0010"}),
        ("--synonyms first", {("hand", "1"): "010?"}),
        ("--singletons drop", {("arm", "1"): None, ("arm", "3"): None}),
        ("--spanning merge", {("arm", "1"): None, ("hand", "1"): "111?"}),
        ("--min-concept-coverage 0.75", {("arm", "1"): None, ("arm", "3"): None}),
        ("--concepts hand sun", {("arm", "1"): None, ("arm", "3"): None}),
        ("--min-language-coverage 0.5", {key: column[:3] for key, column in COLUMNS.items()}),
    ],
)
def test_coding_options(run, small, options, changes):
    assert run(small, "mrbayes", *options.split()).status == 0
    assert read_columns("out") == {
        key: value for key, value in (COLUMNS | changes).items() if value
    }


def test_a_merged_set_is_absent_only_where_all_its_concepts_are_judged(run):
    rows = [("A", "x", 1), ("A", "y", 1), ("B", "x", 2), ("C", "x", 2), ("C", "y", 3)]
    run(write_tsv("a.tsv", rows), "mrbayes", "--spanning", "merge")
    assert read_columns("out")["x", "1"] == "1?0"


def test_beast_has_a_zero_column_for_each_concept_or_for_all(run, small):
    run(small, "beast")
    dummies = {("arm", ""): "0?0?", ("hand", ""): "000?", ("sun", ""): "00?0"}
    assert list(read_columns("out").items()) == sorted((COLUMNS | dummies).items())
    charsets = re.findall(r"charset (\w+) = (.*);", Path("out").read_text())
    assert charsets == [("c_arm", "1-3"), ("c_hand", "4-6"), ("c_sun", "7-8")]
    run(small, "beast", "--ascertainment", "overall", "--force")
    assert list(read_columns("out").items()) == [(("", ""), "0000"), *COLUMNS.items()]
    assert "charset" not in Path("out").read_text()


def test_phylip_has_no_constant_column_and_no_empty_taxon(run, small):
    done = run(small, "phylip")
    assert read_columns("out") == {key: v[:3] for key, v in COLUMNS.items() if key[0] != "sun"}
    assert re.search(r"Left out 1 language with nothing but \?.*: D", done.out)


def test_partial_sets_are_characters_and_count_by_their_share(run):
    rows = [("A", "moon", 7, "1 2"), ("B", "moon", 8, "1 3"), ("C", "moon", 9, "4")]
    write_tsv("a.tsv", rows, "COGID", "COGIDS")
    run("a.tsv", "mrbayes", "--partial")
    assert list(read_columns("out").values()) == ["110", "100", "010", "001"]
    run("a.tsv", "distances", "--partial", "--force")
    assert [read_distances("out")["A", other] for other in "ABC"] == [0, 0.5, 1]


def test_loans_by_borrowing_table_and_by_negative_cogid(run, tmp_path):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path / "in"))
    dataset.add_component("BorrowingTable")
    dataset.write(BorrowingTable=[{"ID": "1", "Target_Form_ID": "Dutch-hand"}])
    run("in", "mrbayes")
    assert read_columns("out")["hand", "1"] == "?11001"
    Path("in/borrowings.csv").unlink()
    assert "borrowings.csv is absent" in run("in", "mrbayes", "--force").out
    run(
        write_tsv("a.tsv", [("A", "x", 1), ("B", "x", 1), ("B", "y", -2), ("A", "y", 2)]),
        "mrbayes",
        "--force",
    )
    assert read_columns("out") == {("x", "1"): "11", ("y", "2"): "1?"}


@given(
    st.lists(
        st.tuples(st.sampled_from("ABCDE"), st.sampled_from("xyz"), st.integers(0, 4)), min_size=4
    ),
    st.randoms(),
)
def test_matrix_and_distances_follow_their_definitions_in_any_row_order(
    tmp_path_factory, rows, rng
):
    sets = {}
    for language, concept, set_ in rows:
        if set_:
            sets.setdefault((language, concept), set()).add(str(set_))
    languages = sorted({language for language, _ in sets})
    assume(len(languages) > 1)
    folder = tmp_path_factory.mktemp("random")
    dataset = write_tsv(folder / "a.tsv", rng.sample(rows, len(rows)))
    columns = read_columns(export(dataset, "mrbayes", folder / "m"))
    # Where the numbers restart in each concept, the sets are named after it.
    assert {(c, set_.removeprefix(f"{c}-")): each for (c, set_), each in columns.items()} == {
        (concept, set_): "".join(
            str(int(set_ in sets[each, concept])) if (each, concept) in sets else "?"
            for each in languages
        )
        for (_, concept), own in sets.items()
        for set_ in own
    }
    common = {
        (a, b): [c for c in "xyz" if (a, c) in sets and (b, c) in sets]
        for a, b in product(languages, repeat=2)
    }
    if all(common.values()):
        expected = {
            (a, b): sum(not sets[a, c] & sets[b, c] for c in both) / len(both)
            for (a, b), both in common.items()
        }
        written = export(dataset, "distances", folder / "d")
        assert read_distances(written) == pytest.approx(expected, abs=1e-6)


def test_row_order_does_not_change_the_file(run):
    rows = example_rows()
    run(write_cldf("a", rows), "beast", output="a.nex")
    run(write_cldf("b", random.Random(0).sample(rows, len(rows))), "beast", output="b.nex")
    assert Path("a.nex").read_bytes() == Path("b.nex").read_bytes()


def test_distances_without_a_common_concept_are_estimated_left_out_or_refused(run):
    rows = [("A", "x", 1), ("B", "x", 1), ("B", "y", 2), ("C", "y", 2), ("D", "z", 3)]
    done = run(write_tsv("a.tsv", rows), "distances")
    assert read_distances("out") == dict.fromkeys(product("ABC", repeat=2), 0)
    assert "1 distance: A–C" in done.out and "no concept with any other: D" in done.out
    done = run(write_tsv("b.tsv", [*rows, ("E", "z", 3)]), "distances", output="other")
    assert done.status == 1 and "A and D have no concept in common" in done.err


def test_word_distances_are_the_methods_and_need_no_sets(run):
    result = detect("example")
    pair = [result.distances(concept) for concept in result.wordlist.concepts.ids]
    expected = sum(matrix[1, 2] for _, matrix in pair) / len(pair)
    run(write_cldf("in", judged=False), "distances", "--distance", "words")
    assert read_distances("out")["German", "Dutch"] == pytest.approx(expected, abs=1e-5)
    export(detect("example", partial=True), "distances", "partial", distance="words")
    assert read_distances("partial") == pytest.approx(read_distances("out"), abs=1e-5)


def test_graphml_has_each_form_and_each_close_pair(run):
    result = detect("example")
    export(result, "graphml", "out", threshold=0.4)
    graph = networkx.read_graphml("out")
    assert dict(graph.nodes(data="cognateset")) == result.set_of
    expected = {
        frozenset((a, b)): distance
        for concept in result.wordlist.concepts.ids
        for a, b, distance in result.graph(concept).edges(data="distance")
        if distance <= 0.4
    }
    found = {frozenset((a, b)): distance for a, b, distance in graph.edges(data="distance")}
    assert found and found == pytest.approx(expected, abs=1e-4)


def test_graphml_keeps_markup_as_text(run):
    run(write_tsv("a.tsv", [("<a>&\x01", "x", 1), ("B", "x", 1)]), "graphml")
    assert networkx.read_graphml("out").nodes["1"]["language_name"] == "<a>&\ufffd"


def test_structure_dataset_is_valid_and_holds_the_matrix(run, small):
    run(small, "cldf")
    dataset = next(pycldf.iter_datasets("out"))
    assert dataset.module == "StructureDataset" and dataset.validate()
    key_of = {p["ID"]: (p["Concept"], p["Cognateset_ID"]) for p in dataset["ParameterTable"]}
    columns = dict.fromkeys(key_of.values(), "")
    for row in dataset["ValueTable"]:
        columns[key_of[row["Parameter_ID"]]] += row["Value"] or "?"
    assert columns == COLUMNS
    assert run(small, "cldf").status == 1
    assert run(write_awkward("a.tsv"), "cldf", "--force").status == 0
    assert next(pycldf.iter_datasets("out")).validate()


def test_awkward_names_stay_distinct_and_lead_back(run):
    run(write_awkward("a.tsv"), "mrbayes")
    taxa, characters = side_table("out", "taxa"), side_table("out", "characters")
    assert [row["Taxon"] for row in taxa] == list(read_matrix("out"))
    as_shown = {name.strip(): "'" * name.startswith("=") + name.strip() for name in AWKWARD_NAMES}
    assert {row["Name"] for row in taxa} == set(as_shown.values())
    concepts = {row["Charset"].lower(): row["Concept"].lstrip("'") for row in characters}
    assert len(concepts) == 30 and set(AWKWARD_CONCEPTS) <= set(concepts.values())


@given(st.lists(st.one_of(st.text(), st.sampled_from(["a", "A", "a_2", "1", "L_1", "end"]))))
def test_any_names_become_distinct_words(names):
    for make in (taxon_names, charset_names):
        made = make([name] for name in names)
        assert len({name.lower() for name in made}) == len(names)
        assert all(re.fullmatch("[A-Za-z][A-Za-z0-9_]{0,98}", name) for name in made)


def test_a_name_in_another_script_gives_way_to_the_id():
    assert taxon_names([("北京 A", "beijing"), ("Võro", "l2")]) == ["beijing", "Voro"]


def test_a_result_its_written_dataset_and_the_experts_sets(run, iwsa):
    result = detect("example", threshold=0.2)
    result.write("found")
    for name, source, options in (
        ("result", result, {}),
        ("folder", "found", {}),
        ("experts", "found", {"cognates": "expert"}),
        ("experts of the result", result, {"cognates": "expert"}),
        ("input", "example", {}),
        ("bare", detect(as_wordlist(example_rows()), threshold=0.2), {}),
        ("sure", result, {"doubtful": "missing"}),
    ):
        export(source, "mrbayes", name, **options)
    assert read_columns("result") == read_columns("folder") == read_columns("bare")
    assert read_columns("experts") == read_columns("experts of the result") == read_columns("input")
    assert read_matrix("result") != read_matrix("input")
    assert "".join(read_matrix("sure").values()).count("1") == (~result.judgements.doubt).sum()


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_spares_the_input_and_replaces_only_by_force(run, format):
    write_cldf("in")
    before = checksums("in")
    assert run("in", format).status == 0
    assert "--force" in run("in", format).err
    assert run("in", format, "--force").status == 0
    for output in ("in", "in/forms.csv", "in/Wordlist-metadata.json"):
        assert run("in", format, "--force", output=output).status == 1
    assert checksums("in") == before


def test_nothing_is_written_if_a_side_table_is_in_the_way(run):
    Path("out.characters.csv").write_text("mine")
    assert run("example", "mrbayes").status == 1
    assert [path.name for path in Path().iterdir()] == ["out.characters.csv"]


def test_a_structure_dataset_never_replaces_a_wordlist(run, iwsa):
    iwsa("cognates", "example", "--output", "out")
    assert "holds a wordlist" in run("example", "cldf", "--force").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("mrbayes --languages A", "at least two languages"),
        ("mrbayes --languages A Q", "no forms for a language 'Q'"),
        ("mrbayes --min-language-coverage 80", "between 0 and 1"),
        ("mrbayes --cognates inferred", "no inferred cognate sets"),
        ("mrbayes --ascertainment overall", "--ascertainment does not apply"),
        ("edictor --languages A B", "--languages does not apply"),
        ("phylip --concepts sun", "No character is left"),
        ("graphml --threshold 2", "between 0 and 1"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(run, small, options, message):
    done = run(small, *options.split())
    assert done.status == 1 and message in done.err and not list(Path().glob("*out*"))


def test_python_refuses_unknown_choices(tmp_path):
    with pytest.raises(InputError, match="Choose from mrbayes"):
        export("example", "paup", tmp_path / "out")
    with pytest.raises(InputError, match="Choose from missing"):
        export("example", "mrbayes", tmp_path / "out", loans="drop")


@pytest.mark.parametrize("name", ["odd/uralex", "odd/peirosaustroasiatic", "partial/liusinitic"])
def test_real_datasets(run, shared, name):
    assert run(shared / "data" / name, "phylip").status == 0
    columns = read_columns("out")
    assert len(columns) > 500 and all({"0", "1"} <= set(column) for column in columns.values())
    assert [set_ for _, set_ in columns].count("0") <= 1  # Across concepts, it is a placeholder.
