"""Each kernel against its slow twin."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.data.wordlist import Wordlist
from cldf_iwsa.methods import paper as correspondences
from cldf_iwsa.pairwise import pairs as pairs_module
from cldf_iwsa.pairwise.information import information_content
from cldf_iwsa.pairwise.layout import Layout
from cldf_iwsa.pairwise.pairs import Pairs, PairStore, sample_same_concept
from cldf_iwsa.pairwise.words import encode
from cldf_iwsa.phonetics import sounds

from . import naive

seeds = st.integers(0, 2**31)


@st.composite
def wordlists(draw):
    word = st.lists(st.sampled_from("ptkmaiu"), min_size=1, max_size=9)
    rows = draw(
        st.lists(
            st.tuples(st.sampled_from("ABCD"), st.sampled_from("xy"), word), min_size=2, max_size=9
        )
    )
    wordlist = Wordlist.from_columns([str(i) for i in range(len(rows))], *zip(*rows, strict=True))
    return encode(wordlist, sounds.simplified_symbols)


def of_word(values, words, word):
    return values[words.offsets[word] + 1 : words.offsets[word + 1]].tolist()


def all_pairs(words):
    return Pairs(*np.array(list(product(range(len(words)), repeat=2)), np.int32).T.copy())


def scored(words, seed):
    """A layout, an asymmetric table, its scores as a function, and the words for `naive`."""
    weights = information_content(words)
    table = np.random.default_rng(seed).normal(size=(len(words.alphabet),) * 2).astype(np.float32)
    plain = [
        list(zip(of_word(words.symbols, words, i), of_word(weights, words, i), strict=True))
        for i in range(len(words))
    ]
    return Layout.over_alphabet(words, weights), table, lambda a, b: float(table[b, a]), plain


@given(wordlists())
def test_information_content(words):
    found = information_content(words)
    for word in range(len(words)):
        language = [
            of_word(words.symbols, words, i) for i in words.of_language(words.language[word])
        ]
        wanted = naive.information(of_word(words.symbols, words, word), language)
        assert of_word(found, words, word) == pytest.approx(wanted, rel=1e-5)


@given(wordlists(), seeds)
def test_alignment_is_the_best_one_and_its_columns_are_counted(words, seed):
    layout, table, score, plain = scored(words, seed)
    pairs = all_pairs(words)
    scores, lengths, path = layout.align(table, pairs, trace=True)
    sides = [
        (int(s), float(w)) if s else None
        for s, w in zip(words.symbols, layout.weights, strict=True)
    ]
    wanted_counts = np.zeros(table.shape)
    for a, b, found, steps in zip(
        *pairs, scores, np.split(path, np.cumsum(lengths)[:-1]), strict=True
    ):
        columns = [(sides[p], sides[q]) for p, q in steps]
        assert found == pytest.approx(naive.best_score(plain[a], plain[b], score), abs=1e-4)
        assert found == pytest.approx(sum(naive.column_score(*c, score) for c in columns), abs=1e-4)
        assert [x for x, _ in columns if x] == plain[a]
        assert [y for _, y in columns if y] == plain[b]
        for x, y in columns:
            wanted_counts[y[0] if y else 0, x[0] if x else 0] += naive.column_weight(x, y)
    counts = np.zeros_like(table)
    layout.count(path, counts)
    assert counts == pytest.approx(wanted_counts, rel=1e-4)
    assert layout.align(table, pairs).scores.tolist() == scores.tolist()


@given(wordlists(), seeds)
def test_local_scores(words, seed):
    layout, table, score, plain = scored(words, seed)
    pairs = all_pairs(words)
    wanted = [
        naive.best_local_score(plain[a], plain[b], score, -0.5) for a, b in zip(*pairs, strict=True)
    ]
    assert layout.local_scores(table, pairs, -0.5) == pytest.approx(wanted, abs=1e-4)


@given(wordlists(), seeds)
def test_distances(words, seed):
    layout, table, _, _ = scored(words, seed)
    pairs = all_pairs(words)
    selves = np.random.default_rng(seed).uniform(1, 3, len(words)).astype(np.float32)
    scores, lengths, _ = layout.align(table, pairs)
    wanted = naive.distance(scores, lengths, selves[pairs.first], selves[pairs.second])
    assert correspondences.distances(layout, table, pairs, selves) == pytest.approx(
        wanted, abs=1e-5
    )


@given(wordlists())
def test_edit_distances(words):
    layout = Layout.over_alphabet(words, correspondences.unit_weights(words))
    pairs = all_pairs(words)
    found = correspondences.edit_distances(
        layout, correspondences.edit_costs(len(words.alphabet)), pairs
    )
    spelt = [of_word(words.symbols, words, word) for word in range(len(words))]
    assert found == pytest.approx(
        [naive.edit_distance(spelt[a], spelt[b]) for a, b in zip(*pairs, strict=True)]
    )


@given(seeds)
def test_pmi_of_each_block(seed):
    observed, expected = np.random.default_rng(seed).exponential(size=(2, 9, 5)).astype(np.float32)
    observed[7:] = 0
    found = correspondences.pmi(observed, expected, np.array([0, 3, 7, 9], np.int32), 4)
    for rows in (slice(0, 3), slice(3, 7)):
        wanted = naive.pmi(observed[rows, :4].tolist(), expected[rows, :4].tolist())
        assert found[rows, :4] == pytest.approx(np.array(wanted), abs=1e-5)
    assert not found[7:].any()


@given(wordlists(), st.integers(1, 40))
def test_sampled_pairs_share_a_concept_and_no_language(words, most):
    wanted = {
        (a, b)
        for a, b in combinations(range(len(words)), 2)
        if words.concept[a] == words.concept[b] and words.language[a] != words.language[b]
    }
    found = list(zip(*sample_same_concept(words, most, np.random.default_rng(0)), strict=True))
    assert len(found) == min(most, len(wanted))
    assert set(found) == wanted if most >= len(wanted) else set(found) <= wanted


@given(wordlists(), st.sampled_from([1, 4, 1000]))
def test_store_returns_each_pair_its_value_in_memory_or_on_disk(words, in_memory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs_module, "PAIRS_IN_MEMORY", in_memory)
        store = PairStore(words)
    concepts = range(len(words.concepts))
    store.fill(lambda tile, pairs, _: 100 * pairs.first, Workers(2), "")
    store.write(concepts, store.read(concepts) + 0.5)
    store.fill(lambda tile, pairs, earlier: earlier + pairs.second, Workers(2), "")
    pairs = [
        (a, b)
        for a, b in combinations(range(len(words)), 2)
        if words.concept[a] == words.concept[b]
    ]
    assert store.read(concepts).tolist() == [100 * a + b + 0.5 for a, b in pairs]
