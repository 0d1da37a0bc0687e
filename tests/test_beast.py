"""The real BEAST, run on our XML by the command that we print."""

import csv
import re
import shutil
from pathlib import Path

import newick
import numpy as np
import pytest
from scipy.linalg import expm

from cldf_iwsa import InputError, export

from .phylogeny import AWKWARD_NAMES, side_table, write_awkward, write_tsv
from .saved import save
from .test_export_tools import require, shell

WEST = "((A:1000,B:1000):1500,(C:1600,D:1600):900)"
TRUE_TREE = f"({WEST}:2500,((E:2000,F:1200):1500,(G:800,H:800):2700):1500)"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(dataset, output="a.xml", **options):
    """The rows of the log, and the trees with their taxa."""
    require(shutil.which("beast2-mcmc"), "beast2-mcmc")
    (command,) = export(dataset, "beast-xml", output, **options).commands
    printed = shell(command.replace("beast2-mcmc", "beast2-mcmc -seed 1"))
    assert "End likelihood" in printed and not re.search("cannot handle|Exception", printed), (
        printed[-2000:]
    )
    lines = Path(output).with_suffix(".log").read_text().splitlines()
    log = list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))
    text = Path(output).with_suffix(".trees").read_text()
    taxa = dict(re.findall(r"^\s+(\d+) (\w+),?$", text, re.MULTILINE))
    trees = re.findall(r"^tree \S+ = (.*)", text, re.MULTILINE)
    return log, trees, taxa


def covarion(present, alpha, switch):
    """Slow absent, slow present, fast absent, fast present; one change in a unit of time."""
    frequencies = np.array([1 - present, present])
    rates = np.kron(np.diag([alpha, 1]), np.tile(frequencies, (2, 1)) * (1 - np.eye(2)))
    stationary = np.tile(frequencies, 2) / 2
    changes = stationary @ rates.sum(axis=1)
    rates += switch * np.kron(1 - np.eye(2), np.eye(2))
    return (rates - np.diag(rates.sum(axis=1))) / changes, stationary


def test_the_likelihood_is_that_of_the_covarion_model_with_each_concepts_ascertainment():
    save("ages.csv", "Languages,Min,Max\nall,3000,5000\n")
    dataset = write_awkward("awkward.tsv")
    log, trees, taxa = run(dataset, "my folder/a.xml", chain_length=300, calibrations="ages.csv")
    assert len(taxa) == len(AWKWARD_NAMES)
    state = {name: float(value) for name, value in log[-1].items() if name}
    rates, stationary = covarion(
        state["state.frequency.2"], state["covarion.alpha"], state["covarion.switch"]
    )
    rows = dict(re.findall(r'taxon="(\w+)" value="([01?]+)"', Path("my folder/a.xml").read_text()))

    def below(node):
        if node.is_leaf:
            return np.array([[c != "1", c != "0"] * 2 for c in rows[taxa[node.name]]], float)
        steps = ((each, each.length * float(each.properties["rate"])) for each in node.descendants)
        return np.prod([below(each) @ expm(rates * length).T for each, length in steps], axis=0)

    chances = below(newick.loads(trees[-1])[0]) @ stationary
    total = 0
    for character, chance in zip(side_table("my folder/a.xml", "characters"), chances, strict=True):
        if character["Form_IDs"]:
            total += np.log(chance / (1 - unobservable))  # noqa: F821
        else:
            unobservable = chance  # noqa: F841
    assert "?" in "".join(rows.values()) and state["likelihood"] == pytest.approx(total, rel=1e-7)


def simulated(concepts=6, characters=600):
    random, (rates, stationary) = np.random.default_rng(0), covarion(0.3, 0.3, 0.5)

    def evolve(node, states):
        chances = expm(rates * node.length * 1e-4)[states].cumsum(axis=1)
        states = (chances < random.random((len(states), 1))).sum(axis=1)
        if node.is_leaf:
            for number in np.flatnonzero(states % 2).tolist():
                yield node.name, f"c{number % concepts}", number + 1
        for each in node.descendants:
            yield from evolve(each, states)

    start = random.choice(4, concepts * characters, p=stationary)
    return write_tsv("simulated.tsv", list(evolve(newick.loads(TRUE_TREE)[0], start)))


def clades(tree, name=str):
    return frozenset(frozenset(map(name, node.get_leaf_names())) for node in tree.walk())


def test_it_recovers_a_simulated_tree_and_the_age_of_its_root():
    save("ages.csv", "Name,Languages,Min,Max\nWest,A B C D,2400,2600\n,F,800,800\n,G;H,750,850\n")
    log, trees, taxa = run(simulated(), chain_length=30_000, calibrations="ages.csv")
    found = [clades(newick.loads(each)[0], taxa.get) for each in trees[len(trees) // 2 :: 50]]
    assert found.count(clades(newick.loads(TRUE_TREE)[0])) > 0.8 * len(found)
    ages = [float(row["mrca.date-backward(taxa.root)"]) for row in log[len(log) // 2 :]]
    low, middle, high = np.percentile(ages, [2.5, 50, 97.5])
    assert low < 5000 < high and 4500 < middle < 5500


@pytest.mark.parametrize(
    "options",
    [
        {"substitution": "ctmc", "clock": "strict", "tree_prior": "yule"},
        {"ascertainment": "overall", "calibrations": "ages.csv"},
    ],
)
def test_the_simpler_models_run(options):
    save("ages.csv", "Languages,Min,Max\nItalian,100,300\nItalian; Spanish,1500,2000\n")
    log, trees, taxa = run("example", chain_length=500, **options)
    assert len(log) == len(trees) == 501 and len(taxa) == 6
    assert ("clock.rate" in log[0]) == ("calibrations" in options)
    if "calibrations" in options:
        ages = {float(row["height(Italian)"]) for row in log}
        assert len(ages) > 1 and min(ages) >= 100 and max(ages) <= 300


@pytest.mark.parametrize(
    "text",
    [
        "My dates\n\nlanguages;MIN age (BP);max\n\n# English;1;2\ngerman, Dutch;1200;1600\n",
        'Max\tMin\tTaxa\tSource\r\n1600\t1200\tDutch German\t"Me, 2020"\r\n',
    ],
)
def test_a_table_of_ages_is_read_as_people_save_it(text):
    save("clean.csv", "Languages,Min,Max\nGerman;Dutch,1200,1600\n")
    save("saved.csv", text)
    files = (
        export("example", "beast-xml", f"{n}.xml", calibrations=f"{n}.csv")
        for n in ("clean", "saved")
    )
    first, second = (each.path.read_text() for each in files)
    assert first == second and 'mean="1400.0"' in first


@pytest.mark.parametrize(
    "rows, options, message",
    [
        ("German;Duch,1,2", {}, "row 2: .* Did you mean 'Dutch'"),
        ("German;Dutch,2,1", {}, "more than Max"),
        ("German;Dutch,2,2", {}, "never known exactly"),
        ("German;Dutch,1.500,2000", {}, "no plain age"),
        ("German;Dutch,500 BC,", {}, "no plain age"),
        ("German;Dutch,1,2\nDutch;English,1,2", {}, "row 2: no tree has both .* row 3"),
        ("German;Dutch,5,6\nall,1,2", {}, "older than its ancestor in row 3"),
        ("German,5,6\nGerman,5,6", {}, "same languages"),
        ("German,500,500", {"tree_prior": "birth-death"}, "takes no ancient"),
        ("German;Dutch,1,2", {"languages": ["German", "English", "Italian"]}, "exported .* Dutch"),
        ("German;Dutch,1.3,1.9\nall,3000,5000", {}, "another unit than row 3"),
        ("", {}, "a row for each age"),
    ],
)
def test_ages_that_cannot_hold_are_refused(rows, options, message):
    save("ages.csv", f"Languages,Min,Max\n{rows}\n")
    with pytest.raises(InputError, match=message):
        export("example", "beast-xml", "a.xml", calibrations="ages.csv", **options)
    assert not Path("a.xml").exists()


def test_a_column_that_may_change_what_the_ages_mean_is_refused():
    save("ages.csv", "Languages,Min,Max,Era\nItalian,100,200,BC\n")
    with pytest.raises(InputError, match="Remove the column Era"):
        export("example", "beast-xml", "a.xml", calibrations="ages.csv")


def test_the_summary_repeats_each_age_and_says_where_the_trees_count_from():
    save("ages.csv", "Language,Age\nEnglish,1000\nGerman,1200\nDutch,1100\n")
    options = {"languages": ["English", "German", "Dutch"], "calibrations": "ages.csv"}
    notes = "\n".join(export("example", "beast-xml", "a.xml", **options).notes)
    assert "Dated German: 1,200 years ago." in notes and "add 1,000 years" in notes
