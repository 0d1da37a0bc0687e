"""Whole words' sets from partial ones, beside LingPy's and LingRex's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lingpy.compare.partial import Partial

from cldf_iwsa import InputError, export, tree

from .datasets import partition
from .phylogeny import side_table, write_tsv

WORDS = st.lists(
    st.tuples(
        st.sampled_from("AbCd"), st.lists(st.integers(1, 7), min_size=2, max_size=2, unique=True)
    ),
    min_size=4,
    max_size=12,
).filter(lambda words: len(dict(words)) > 1)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("rule", ["strict", "loose", "common"])
@settings(max_examples=25)
@given(WORDS)
def test_the_sets_are_those_of_lingpy_and_lingrex(rule, words):
    rows = [(language, "hand", " ".join(map(str, sets))) for language, sets in words]
    peer = Partial(write_tsv("in.tsv", rows, "COGIDS"))
    if rule == "common":
        pytest.importorskip("lingrex.cognates").common_morpheme_cognates(peer, ref="whole")
    else:
        peer.add_cognate_ids("cogids", "whole", rule)
    export("in.tsv", "splitstree", "a.nex", morphemes=rule, force=True)
    characters = enumerate(side_table("a.nex", "characters"))
    ours = {form: number for number, row in characters for form in row["Form_IDs"].split()}
    assert partition(ours) == partition({str(n): peer[n, "whole"] for n in peer})


def test_a_loan_links_nothing_and_trees_take_the_rule_too():
    rows = [("A", "hand", "1 2"), ("B", "hand", "3 4"), ("C", "hand", "-2 3"), ("C", "hand", "1 5")]
    found = tree(write_tsv("in.tsv", rows, "COGIDS"), morphemes="loose", bootstrap=0)
    assert found.distances.tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    with pytest.raises(InputError, match="whole words already"):
        tree("example", morphemes="loose")


def test_a_compound_with_an_unjudged_part_is_not_strictly_the_same_as_another():
    rows = [("A", "hand", "1 0"), ("B", "hand", "0 1"), ("C", "hand", "1 0")]
    found = tree(write_tsv("in.tsv", rows, "COGIDS"), morphemes="strict", bootstrap=0)
    assert found.distances[0].tolist() == [0, 1, 0]
