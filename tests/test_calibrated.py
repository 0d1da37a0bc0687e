"""The calibrated method's kernels against plain NumPy, and what it promises to users."""

import re
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, evaluate
from cldf_iwsa.methods.calibrated import evidence, graph
from cldf_iwsa.methods.calibrated.confidence import DOUBT_BELOW
from cldf_iwsa.methods.calibrated.examples import Examples
from cldf_iwsa.methods.calibrated.tuning import fine_tune
from cldf_iwsa.model import shipped_parameters
from cldf_iwsa.pairwise.pairs import Tile

from .datasets import as_wordlist, example_rows, read_output


def relu_layer(inputs, matrix):
    return np.maximum(inputs @ matrix[:-1] + matrix[-1], 0)


def forward(network, inputs):
    hidden = relu_layer(relu_layer(inputs, network.first), network.second)
    return (hidden @ network.output[:-1] + network.output[-1])[:, 0]


def sigmoid(logits):
    return 1 / (1 + np.exp(-logits))


@pytest.fixture(scope="module")
def weighed():
    scorer = detect("example").comparison.scorer
    tile = Tile(0, 1, 6)
    pairs = tile.pairs(scorer.words)
    return scorer, scorer.weigh(tile, pairs, np.arange(len(pairs.first)))


def test_the_pair_network_is_what_its_layers_say(weighed):
    scorer, (logits, aligned, columns, inputs) = weighed
    hidden = relu_layer(columns, scorer.parameters.column_layer)
    pooled = np.add.reduceat(hidden, np.cumsum(aligned.lengths) - aligned.lengths)
    assert inputs[:, len(evidence.PAIR_FEATURES) :] == pytest.approx(pooled, abs=1e-3)
    assert logits == pytest.approx(forward(scorer.parameters.pair_network, inputs), abs=1e-3)


def test_a_column_is_supported_only_by_other_columns(weighed):
    scorer, (_, aligned, columns, _) = weighed
    words = scorer.words
    pair = np.repeat(np.arange(len(aligned.lengths)), aligned.lengths)
    keys = np.column_stack([words.language[aligned.second][pair], words.symbols[aligned.path]])
    is_other = (keys[:, None] == keys).all(axis=2) & ~np.eye(len(keys), dtype=bool)
    found = columns[:, evidence.COLUMN_FEATURES.sounds_in_cognates]
    assert found == pytest.approx(np.log2(is_other @ aligned.belief[pair] + 0.25), abs=0.09)


@given(st.integers(2, 40), st.integers(0, 2**31))
def test_graph_features_and_their_network(count, seed):
    random = np.random.default_rng(seed)
    upper = np.triu_indices(count, 1)
    logits = random.normal(0, 3, len(upper[0])).astype(np.float32).clip(-8, 8)
    likeness = random.uniform(0.3, 1, (count, count, 3)).astype(np.float32)
    likeness = (likeness + likeness.transpose(1, 0, 2)) / 2
    languages = graph.Languages(likeness, np.zeros(count, np.float32))
    words, network = np.arange(count, dtype=np.int32), shipped_parameters().graph_network
    distances, features = graph.revise(
        logits, np.array([0, count]), words, words + 1, languages, network, True
    )
    assert distances == pytest.approx(sigmoid(-forward(network, features)), abs=1e-4)

    odds = np.zeros((count, count))
    odds[upper] = logits
    odds += odds.T
    apart = 1 - np.eye(count)
    probability, kinship = sigmoid(odds) * apart, likeness[:, :, 0] ** 4 * apart
    of_neighbours = (probability @ odds + odds) / (
        probability.sum(axis=1)[:, None] - probability + 1
    )
    of_relatives = (probability @ kinship) / (kinship.sum(axis=0) - kinship + 1e-3)
    wanted = {
        "best_path": np.minimum(probability[:, :, None], probability).max(axis=1),
        "shared_neighbours": np.sqrt(probability @ probability),
        "lesser_neighbours_odds": np.minimum(of_neighbours, of_neighbours.T),
        "greater_relatives_probability": np.maximum(of_relatives, of_relatives.T),
    }
    for name, matrix in wanted.items():
        assert features[:, getattr(graph.FEATURES, name)] == pytest.approx(matrix[upper], abs=1e-3)


def test_fine_tuning_moves_a_network_towards_new_labels():
    network = shipped_parameters().confidence_network
    features = (
        np.random.default_rng(0).normal(size=(20_000, len(network.first) - 1)).astype(np.float32)
    )
    logits = forward(network, features)
    labels = logits > np.percentile(logits, 90)
    tuned = fine_tune(network, Examples(features, labels, np.ones(len(labels))), 0)
    errors = [np.mean((forward(each, features) > 0) != labels) for each in (network, tuned)]
    assert errors[1] < errors[0] / 2


def test_the_default_is_no_worse_than_the_papers_method_on_the_example():
    assert evaluate("example")["f"] >= evaluate("example", method="iwdsc")["f"]


def test_two_languages_are_enough():
    set_of = detect(as_wordlist(example_rows()), languages=["English", "German"]).set_of
    together = {
        c
        for c in ("foot", "water", "swim", "tree", "dog", "black")
        if set_of[f"English-{c}"] == set_of[f"German-{c}"]
    }
    assert together == {"foot", "water", "swim"}


def test_tones_and_forms_that_nothing_compares_with_change_no_distance():
    rows = example_rows()
    toned = [{**row, "Segments": row["Segments"].replace("a ", "a ⁵⁵ ")} for row in rows]
    lonely = [
        {"ID": "x", "Language_ID": "German", "Parameter_ID": "hammer", "Segments": "h a m ɐ"},
        {"ID": "y", "Language_ID": "Finnish", "Parameter_ID": "lake", "Segments": "j æ r ʋ i"},
    ]
    wanted, found = detect(as_wordlist(rows)), detect(as_wordlist(toned + lonely))
    for concept in ("hand", "star", "bird"):
        assert found.distances(concept).matrix == pytest.approx(
            wanted.distances(concept).matrix, abs=1e-4
        )


@pytest.mark.parametrize("method", ["calibrated", "iwdsc", "ned"])
def test_each_row_has_a_confidence_a_doubt_and_an_alignment_of_its_segments(iwsa, method):
    iwsa("cognates", "example", "--output", "out", "--method", method)
    dataset = read_output("out")
    segments = {row["ID"]: row["Segments"] for row in dataset["FormTable"]}
    rows = list(dataset["CognateTable"])
    for row in rows:
        assert 0 <= row["Confidence"] <= 1
        assert row["Doubt"] == (float(row["Confidence"]) < DOUBT_BELOW)
        assert [cell for cell in row["Alignment"] if cell != "-"] == segments[row["Form_ID"]]
    for a, b in combinations(rows, 2):
        assert a["Cognateset_ID"] != b["Cognateset_ID"] or len(a["Alignment"]) == len(
            b["Alignment"]
        )
    assert 0 < sum(row["Doubt"] for row in rows) < len(rows) / 2


@pytest.mark.parametrize("method", ["calibrated", "iwdsc"])
@pytest.mark.parametrize("scorer", ["one-hot", "phon2vec", "nn", "rnn", "pmi", "sca"])
def test_any_scorer_can_be_the_sound_model(method, scorer):
    own, other = (detect(as_wordlist(example_rows()), method, scorer=s) for s in (None, scorer))
    assert (
        other.set_of["English-blood"]
        == other.set_of["Swedish-blood"]
        != other.set_of["Italian-blood"]
    )
    assert not np.allclose(own.distances("star").matrix, other.distances("star").matrix)


def test_the_shipped_parameters_credit_their_data():
    datasets = shipped_parameters().provenance["datasets"]
    assert len(datasets) > 30
    assert all(
        each["citation"] and re.search(r"/licenses/by/|^CC-BY-\d", each["licence"])
        for each in datasets
    )
