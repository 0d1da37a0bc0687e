"""The drop-in Partial, used as LingPy scripts use the original."""

from pathlib import Path

import lingpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lingpy.algorithm.clustering import flat_cluster
from lingpy.compare.partial import Partial as LingPyPartial
from lingpy.compare.partial import _get_slices
from lingpy.sequence.sound_classes import tokens2morphemes

from cldf_iwsa import LexStat, Partial, detect

from .datasets import example_rows, partition
from .test_dropin import table

pytestmark = pytest.mark.usefixtures("iwsa")  # for its empty folder


def compounds(joint=" + "):
    """The example, in which English puts another word's stem before each, and German after."""
    rows = example_rows()
    forms = []
    for row, other in zip(rows, rows[60:] + rows[:60], strict=True):
        parts = {"English": [other, row], "German": [row, other]}.get(row["Language_ID"], [row])
        tokens = joint.join(part["Segments"] for part in parts)
        forms.append((row["Language_ID"], row["Parameter_ID"], tokens))
    return table(*forms)


def sets(part, ref):
    return partition({(str(k), n): id_ for k in part for n, id_ in enumerate(part[k, ref])})


def command_sets(rows, **options):
    result = detect(lingpy.Wordlist(rows), partial=True, **options)
    found, forms = result.judgements, result.judgements.form.tolist()
    morphemes = [(result.wordlist.form_ids[f], forms[:n].count(f)) for n, f in enumerate(forms)]
    return partition(dict(zip(morphemes, found.cognateset, strict=True)))


@pytest.fixture
def part():
    part = Partial(compounds(), check=True)
    part.get_partial_scorer(runs=10000)
    part.partial_cluster(method="lexstat", threshold=0.55, cluster_method="upgma", ref="cogids")
    return part


@pytest.mark.parametrize("cluster", ["infomap", "upgma"])
@pytest.mark.parametrize(("joint", "on_tones"), [(" + ", False), (" + ", True), (" ⁵⁵ ", True)])
def test_the_sets_are_those_of_the_command(cluster, joint, on_tones):
    part = Partial(infile=compounds(joint))
    part.partial_cluster(
        "lexstat", 0.55, cluster_method=cluster, split_on_tones=on_tones, post_processing=False
    )
    expected = command_sets(compounds(joint), cluster=cluster, threshold=0.55)
    assert sets(part, "partial_cognate_sets") == expected


def test_stems_are_found_inside_compounds(part):
    assert isinstance(part, LexStat) and isinstance(part, LingPyPartial)
    assert part[1, "cogids"][1] == part[2, "cogids"][0] == part[3, "cogids"][0]
    part.add_cognate_ids("cogids", "strictid", idtype="strict")
    part.add_cognate_ids("cogids", "looseid", idtype="loose")
    assert part[1, "strictid"] != part[3, "strictid"] and part[1, "looseid"] == part[3, "looseid"]
    graph = part.graphs["hand"]
    assert any({a[1:], b[1:]} == {(1, 1), (2, 0)} for a, b in graph.edges)
    assert all(part[a[1], "cogids"][a[2]] == part[b[1], "cogids"][b[2]] for a, b in graph.edges)


TAILS = st.lists(st.sampled_from(["t", "a", "n", "⁵⁵", "+", "_", "+ m a", "k a"]), max_size=6)
FORMS = TAILS.map(lambda tail: " ".join(["k", "a", *tail]))


@given(
    st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("xy"), FORMS), min_size=1),
    st.booleans(),
)
def test_each_of_lingpys_morphemes_gets_an_id_of_its_own(rows, on_tones):
    part = Partial(table(*rows))
    part.partial_cluster("lexstat", 0.9, cluster_method="upgma", split_on_tones=on_tones, ref="ids")
    for key, tokens, ids in part.iter_rows("tokens", "ids"):
        assert part._slices[key] == _get_slices(tokens)
        count = len(tokens2morphemes(tokens) if on_tones else _get_slices(tokens))
        assert len(set(ids)) == len(ids) == count and min(ids) > 0


def test_of_a_repeated_morpheme_one_stays_in_the_set():
    rows = compounds()
    rows[3][2] = list("hɑnt+hɑnt")
    part = Partial(rows)
    part.partial_cluster("lexstat", 0.55, ref="plain", post_processing=False)
    part.partial_cluster("lexstat", 0.55, ref="processed")
    assert part[3, "plain"] == part[4, "plain"] * 2
    assert part[3, "processed"].count(part[4, "processed"][0]) == 1


def test_the_same_reduplicated_word_gets_the_same_sets():
    rows = compounds()
    for row in (3, 4, 5):
        rows[row][2] = list("laki+laki")
    part = Partial(rows)
    part.partial_cluster("lexstat", 0.55, ref="ids")
    assert part[3, "ids"] == part[4, "ids"] == part[5, "ids"] and len(set(part[3, "ids"])) == 2


@pytest.mark.parametrize("on_tones", [False, True])
def test_sca_gives_lingpys_results(on_tones):
    both = Partial(compounds(" ⁵⁵ + ")), LingPyPartial(compounds(" ⁵⁵ + "))
    for each in both:
        each.partial_cluster(cluster_method="upgma", split_on_tones=on_tones)
    assert both[0]._data == both[1]._data and both[0].graphs.keys() == both[1].graphs.keys()


def test_other_clusterings_run_on_our_distances(part):
    def upgma(threshold, matrix, taxa, revert):
        assert taxa == list(range(len(matrix)))
        return flat_cluster("upgma", threshold, matrix, revert=revert)

    part.partial_cluster("lexstat", 0.55, external_function=upgma, ref="own")
    assert sets(part, "own") == sets(part, "cogids")
    for name in ("single", "complete", "ward", "mcl"):
        part.partial_cluster("lexstat", 0.55, cluster_method=name, ref=name)
        assert part[1, name][1] == part[3, name][0] != part[1, name][0]
    for keywords in (
        {"method": "fuzzy"},
        {"cluster_method": "x"},
        {"method": "ned", "cluster_method": "x"},
    ):
        with pytest.raises(ValueError, match="no method|No suitable|no clustering"):
            part.partial_cluster(**keywords)


def test_matrices_are_traced_as_in_lingpy(part):
    ours, theirs = (part._get_partial_matrices(method=method) for method in ("lexstat", "sca"))
    for (concept, trace, matrix), expected in zip(ours, theirs, strict=True):
        assert (concept, trace, len(matrix)) == (*expected[:2], len(trace))


def test_a_cached_file_gives_the_same_sets_and_scorer(part):
    part.output("tsv", filename="cached", ignore=[])
    assert "COGIDS was inferred by the method calibrated" in Path("cached.tsv").read_text("utf-8")
    again = Partial(Path("cached.tsv"))
    again.partial_cluster("lexstat", 0.55, cluster_method="upgma", ref="again")
    assert sets(again, "again") == sets(again, "cogids") == sets(part, "cogids")
    assert again.cscorer.matrix == part.cscorer.matrix


@pytest.mark.parametrize("with_scorer", [False, True])
def test_lingrex_finds_correspondence_patterns(part, with_scorer):
    copar = pytest.importorskip("lingrex.copar")
    from lingrex.util import add_structure

    alignments = lingpy.Alignments(part, ref="cogids")
    alignments.align(**({"scoredict": part.cscorer} if with_scorer else {}))
    assert str(alignments[1, "alignment"].n[1]) == "h æ n d"
    add_structure(alignments, model="cv", ref="cogids")
    patterns = copar.CoPaR(alignments, ref="cogids", minrefs=2)
    patterns.get_sites()
    patterns.cluster_sites()
    patterns.sites_to_pattern()
    germanic = [patterns.cols.index(name) for name in ("Dutch", "English", "German", "Swedish")]
    assert ["h"] * 4 in [[pattern[i] for i in germanic] for _, pattern in patterns.clusters]
