import random
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import newick
import numpy as np
import pycldf
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pycldf.trees import TreeTable
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from cldf_iwsa import InputError, detect, tree
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.formats.trees import Node
from cldf_iwsa.phylogeny import distances
from cldf_iwsa.phylogeny.api import overview
from cldf_iwsa.phylogeny.building import build
from cldf_iwsa.phylogeny.drawing import as_newick, as_svg, as_text
from cldf_iwsa.phylogeny.quartets import match_reference
from cldf_iwsa.phylogeny.topology import Topology

from .datasets import example_rows, write_cldf
from .phylogeny import AWKWARD_NAMES, write_awkward, write_tsv

GERMANIC = frozenset({"English", "German", "Dutch", "Swedish"})
ROMANCE = frozenset({"Spanish", "Italian"})
seeds = st.integers(0, 2**32)


def random_topology(tips, rng):
    live, children = list(range(tips)), []
    while len(live) > 1:
        rng.shuffle(live)
        children.append((live.pop(), live.pop()))
        live.append(tips + len(children) - 1)
    return Topology(children, [rng.uniform(0.05, 1) for _ in range(2 * tips - 2)] + [0.0])


def path_lengths(topology):
    below = np.array([[c >> tip & 1 for c in topology.clades] for tip in range(topology.tips)])
    return (below[:, None] != below) @ np.array(topology.lengths)


def svg_texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall("{*}text")]


@given(st.integers(2, 25), seeds)
def test_neighbour_joining_recovers_any_tree_from_its_path_lengths(tips, seed):
    true = random_topology(tips, random.Random(seed))
    found = build(path_lengths(true), "nj")
    assert set(found.splits) == set(true.splits)
    assert path_lengths(found) == pytest.approx(path_lengths(true))


@given(st.integers(2, 25), seeds)
def test_upgma_matches_scipy(tips, seed):
    condensed = pdist(np.random.default_rng(seed).random((tips, 3)))
    expected = squareform(cophenet(linkage(condensed, "average")))
    assert path_lengths(build(squareform(condensed), "upgma")) == pytest.approx(expected, abs=1e-5)


@given(st.integers(2, 25), seeds)
def test_the_midpoint_root_halves_the_longest_path_and_changes_none(tips, seed):
    before = random_topology(tips, random.Random(seed))
    after = before.rooted_at(before.midpoint())
    assert path_lengths(after) == pytest.approx(path_lengths(before))
    assert max(after.depths) == pytest.approx(path_lengths(before).max() / 2)


@given(st.integers(5, 11), seeds)
def test_quartet_distance_matches_counting_each_quartet(tips, seed):
    rng = random.Random(seed)
    ours = random_topology(tips, rng)
    # Any nodes may be languages, one language is absent, and there are forks of any width.
    parents = [-1, *(rng.randrange(node) for node in range(1, tips + 4))]
    labels = [f"t{tip}" for tip in range(1, tips)] + ["other"] * 5
    rng.shuffle(labels)
    nodes = [Node(labels[n], parent, n not in parents) for n, parent in enumerate(parents)]
    clades = [{int(label[1:])} if label != "other" else set() for label in labels]
    for node in range(len(nodes) - 1, 0, -1):
        clades[parents[node]] |= clades[node]
    our_clades = [{tip for tip in range(tips) if clade >> tip & 1} for clade in ours.clades]

    def pairings(groups, four):
        halves = (frozenset(group & four) for group in groups if len(group & four) == 2)
        return {frozenset((half, frozenset(four - half))) for half in halves}

    differs = [
        pairings(our_clades, four) != pairings(clades, four)
        for four in map(set, combinations(range(1, tips), 4))
        if pairings(clades, four)
    ]
    assume(differs)
    reference = match_reference(nodes, [[f"t{tip}" for tip in range(tips)]], "reference")
    assert reference.resolved == len(differs)
    assert reference.distance(ours) == pytest.approx(np.mean(differs))


@pytest.mark.parametrize("options", [{}, {"algorithm": "upgma"}, {"distance": "words"}])
def test_the_example_parts_germanic_from_romance(options):
    for source in ("example", detect("example")):
        found = tree(source, **options)
        assert found.support[GERMANIC] == found.support[ROMANCE] == 100


def test_support_is_the_chance_of_drawing_the_deciding_concept(tmp_path):
    rows = [(name, concept, 1) for name in "ABCD" for concept in "wxy"]
    rows += zip("ABCD", "zzzz", (1, 1, 2, 2), strict=True)
    found = tree(write_tsv(tmp_path / "a.tsv", rows), bootstrap=2000)
    assert found.support[frozenset("AB")] == pytest.approx(100 * (1 - 0.75**4), abs=4)


def test_only_the_seed_changes_the_result(tmp_path, monkeypatch):
    rows = example_rows()
    expected = tree(write_cldf(tmp_path / "a", rows), threads=2).newick
    assert tree("example", seed=1).newick != expected
    monkeypatch.setattr(distances, "_CELLS_AT_ONCE", 7 * 36)
    assert tree(write_cldf(tmp_path / "b", rows[::-1]), threads=1).newick == expected


def test_the_terminal_drawing():
    topology = Topology([(0, 1), (2, 3), (4, 5)], [1] * 7)
    assert as_text(topology, ["A", "B\x1b", "C", "D"], {4: 100, 5: 7}).splitlines() == [
        "┬100┬─ A",
        "│   └─ B ",
        "└─7─┬─ C",
        "    └─ D",
    ]


def test_a_very_deep_tree_is_rooted_and_drawn():
    tips = 1500
    ladder = Topology([(n + 1, tips + n - 1 if n else 0) for n in range(tips - 1)], [1] * 2999)
    names, rooted = list(map(str, range(tips))), ladder.rooted_at((0, 0.5))
    assert as_newick(rooted, names, {}).count(",") == as_text(rooted, names, {}).count("\n") == 1499
    assert set(names) <= set(svg_texts(as_svg(rooted, names, {})))


def test_newick_svg_and_cldf_with_awkward_names(iwsa):
    write_awkward("a.tsv")
    piped = iwsa("tree", "a.tsv", "--format", "newick")
    for options in (["t.nwk"], ["t.svg"], ["t", "--format", "cldf"]):
        assert iwsa("tree", "a.tsv", "--output", *options).status == 0
        assert "--force" in iwsa("tree", "a.tsv", "--output", *options).err
    assert Path("t.nwk").read_text() == piped.out
    assert len(set(newick.loads(piped.out)[0].get_leaf_names())) == len(AWKWARD_NAMES)
    assert set(map(str.strip, AWKWARD_NAMES)) <= set(svg_texts(Path("t.svg").read_bytes()))
    dataset = next(pycldf.iter_datasets("t"))
    assert dataset.validate()
    (stored,) = TreeTable(dataset)
    assert set(stored.newick().get_leaf_names()) == set(open_source("a.tsv").wordlist.languages.ids)
    assert (
        "quartet distance to the reference: 0.0000"
        in iwsa("tree", "a.tsv", "--reference", "t.nwk").out
    )


def test_a_tree_table_is_valid_for_ids_that_cldf_forbids(iwsa):
    lines = [f"{n},{name},x,ta,{n % 2 + 1}" for n, name in enumerate(["a b", "a_b", "北京"])]
    header = "ID,Language_ID,Parameter_ID,Form,Cognateset_ID"
    Path("forms.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    assert iwsa("tree", "forms.csv", "--format", "cldf", "--output", "t").status == 0
    dataset = next(pycldf.iter_datasets("t"))
    assert dataset.validate()
    assert len({row["ID"] for row in dataset["LanguageTable"]}) == 3


def test_an_outgroup_is_one_side_of_the_root():
    assert tree("example", outgroup="Swedish").leaf_order[0] == "Swedish"
    assert set(tree("example", outgroup=GERMANIC).leaf_order[:2]) == ROMANCE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("((English,German,Dutch,Swedish),(Spanish,Italian,French));", 0),
        ("((Spanish,German),(Italian,Dutch));", 1),
        ("(('A [stan1295][deu]-l-':1,'B [dutc1256]':1)'C [west2793]':1,(Spanish,Italian));", 0),
        ("((dutc1256)stan1295,Spanish,Italian);", 0),
        (
            "#NEXUS\nbegin trees; translate 1 German, 2 Dutch, 3 Spanish, 4 Italian; "
            "tree t = ((1,3),(2,4)); end;",
            1,
        ),
    ],
)
def test_references_by_name_glottocode_and_in_nexus(tmp_path, text, expected):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path / "in"))
    codes = {"German": "stan1295", "Dutch": "dutc1256"}
    rows = [{**row, "Glottocode": codes.get(row["ID"])} for row in dataset["LanguageTable"]]
    dataset.write(LanguageTable=rows)
    (tmp_path / "ref").write_text(text)
    found = tree(dataset, bootstrap=3, reference=tmp_path / "ref")
    assert [found.quartet_distance, *found.bootstrap_quartet_distances] == [expected] * 4


@pytest.mark.parametrize(
    ("options", "reference", "message"),
    [
        ("--reference ref", "((a,b),(c,d));", "has 0 of the languages"),
        ("--reference ref", "(German,Dutch,English,Italian);", "splits no four"),
        ("--reference ref", "((German,Dutch),(English,German),Italian);", "'German' 2 times"),
        ("--reference ref", "((German,Dutch", "is not a tree"),
        ("--reference ref", "(a,b);(a,b);", "holds 2 trees"),
        ("--reference absent", "", "does not exist"),
        ("--reference ref --output ref --force", "(a,b);", "is the input"),
        ("--outgroup German Italian", "", "No branch parts"),
        ("--outgroup German --algorithm upgma", "", "UPGMA places the root"),
        ("--bootstrap -1", "", "bootstrap samples"),
        ("--format cldf", "", "--output"),
        ("--languages German", "", "at least two languages"),
    ],
)
def test_bad_input_gets_one_message(iwsa, options, reference, message):
    Path("ref").write_text(reference)
    done = iwsa("tree", "example", *options.split())
    assert done.status == 1 and message in done.err


def test_a_dataset_without_sets_says_what_to_run(tmp_path):
    with pytest.raises(InputError, match="iwsa.cognates"):
        tree(write_cldf(tmp_path, judged=False))


def test_the_overview_keeps_a_language_that_shares_nothing(tmp_path):
    rows = [("A", "x", 1), ("B", "x", 2), ("C", "x", 1), ("<D>", "y", 3)]
    source = open_source(write_tsv(tmp_path / "a.tsv", rows))
    given, names = (source.wordlist, source.judgements()), source.wordlist.languages.names
    languages, matrix, svg = overview(*given)
    shown = [names[each] for each in languages]
    assert svg_texts(svg)[:4] == shown and sorted(shown) == ["<D>", "A", "B", "C"]
    np.testing.assert_array_equal(matrix[shown.index("A"), np.argsort(shown)], [np.nan, 0, 1, 0])
