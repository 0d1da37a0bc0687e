from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cldf_iwsa

from . import naive


def graph_of(matrix):
    graph = nx.empty_graph(len(matrix))
    graph.add_edges_from((i, j, {"distance": matrix[i][j]}) for i, j in combinations(graph, 2))
    return graph


@given(st.integers(0, 12), st.integers(0, 2**31), st.floats(0, 1) | st.just(np.inf))
def test_upgma_equals_the_obvious_one(size, seed, threshold):
    upper = np.triu(np.random.default_rng(seed).random((size, size)), 1)
    matrix = (upper + upper.T).tolist()
    found = cldf_iwsa.upgma(graph_of(matrix), threshold)
    assert set(map(frozenset, found)) == naive.upgma(matrix, threshold)


def test_upgma_ends_when_all_distances_tie():
    assert cldf_iwsa.upgma(graph_of(np.full((9, 9), 0.55)), 0.55) == [set(range(9))]


def test_infomap_cuts_a_bridge_and_leaves_unlinked_words_alone():
    graph = nx.barbell_graph(5, 0)
    nx.set_edge_attributes(graph, 0.2, "distance")
    graph.add_edge("far", 0, distance=0.9)
    assert cldf_iwsa.infomap(graph) == [set(range(5)), set(range(5, 10)), {"far"}]


@pytest.mark.parametrize("cluster", [cldf_iwsa.upgma, cldf_iwsa.infomap])
def test_edges_need_a_distance_or_a_weight(cluster):
    assert cluster(nx.Graph([("a", "b", {"weight": 0.9}), ("b", "c", {"weight": 0.1})])) == [
        {"a", "b"},
        {"c"},
    ]
    with pytest.raises(cldf_iwsa.InputError, match="distance"):
        cluster(nx.path_graph(2))


@pytest.mark.parametrize("name", ["upgma", "infomap"])
def test_a_concepts_graph_clusters_into_its_sets(name):
    result = cldf_iwsa.detect("example", cluster=name, threshold=0.55)
    graph = result.graph("bird")
    assert graph.number_of_edges() == 15
    wanted = {frozenset(result.sets[set_]) for _, set_ in graph.nodes(data="cognateset")}
    assert set(map(frozenset, getattr(cldf_iwsa, name)(graph, 0.55))) == wanted
