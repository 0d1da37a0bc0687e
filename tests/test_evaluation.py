import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import evaluate
from cldf_iwsa.cognates.evaluation import precision_recall
from cldf_iwsa.cognates.measures import misplaced

from .datasets import example_rows, write_cldf


def with_sets(folder, sets):
    rows = example_rows()[: len(sets)]
    return write_cldf(
        folder, [{**row, "set": set_.strip()} for row, set_ in zip(rows, sets, strict=True)]
    )


def test_bcubed_by_hand(iwsa):
    # Six forms of one concept and one of the next, whose set is split off. Blanks are unjudged.
    gold, found = with_sets("gold", "aaabb a"), with_sets("found", "xx xxxx")
    scores = json.loads(iwsa("evaluate", gold, found, "--json").out)
    precision, recall = (4 * 1 / 2 + 1 + 1) / 6, (2 * 2 / 3 + 1 / 3 + 2 + 1) / 6
    f = 2 * precision * recall / (precision + recall)
    assert scores == pytest.approx({"precision": precision, "recall": recall, "f": f})


def test_ties_count_against_the_method():
    curve = precision_recall(np.array([0.1, 0.5, 0.5]), np.array([True, True, False]))
    assert curve.average_precision == pytest.approx((1 + 2 / 3) / 2)


def test_misplaced_forms():
    found = misplaced(np.array([0, 0, 0, 1, 1, 2]), np.array([5, 5, 6, 7, 7, 7]))
    assert found.tolist() == [False, False, True, False, False, True]


def test_a_method_scores_as_its_written_output_does(iwsa):
    direct = json.loads(iwsa("evaluate", "example", "--method", "iwd", "--json").out)
    assert list(direct) == ["precision", "recall", "f", "average_precision", "max_f"]
    iwsa("cognates", "example", "--method", "iwd", "--output", "out")
    assert evaluate("example", "out").items() <= direct.items()


def test_gold_needs_judgements(iwsa):
    assert "has no expert cognate sets" in iwsa("evaluate", write_cldf("in", judged=False)).err


@pytest.mark.parametrize(
    "name", ["families/dunnaslian", "families/blumpanotacana", "odd/peirosaustroasiatic"]
)
def test_scores_equal_the_independent_yardstick(iwsa, shared, name):
    gold = shared / "data" / name
    iwsa("cognates", gold, "--output", "out")
    printed = subprocess.check_output(
        [sys.executable, shared / "tools/score.py", gold, "out"], text=True
    )
    assert printed == "P {precision:.4f}  R {recall:.4f}  F {f:.4f}\n".format(
        **evaluate(gold, "out")
    )


def differences(path, *columns):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [tuple(row[name] for name in columns) for row in csv.DictReader(file)]


def test_differences_show_both_sides_of_each_case(iwsa):
    gold, found = with_sets("gold", "aaaabbccdeff"), with_sets("found", "xxyyzzuuvv w")
    assert iwsa("evaluate", gold, found, "--differences", "d.csv").status == 0
    assert differences("d.csv", "Case", "Difference", "Gold_Set", "Inferred_Set", "Differs") == [
        *[("1", "split", "a", "x", "")] * 2,
        *[("1", "split", "a", "y", "yes")] * 2,
        ("2", "joined", "d", "v", ""),
        ("2", "joined", "e", "v", "yes"),
        ("3", "unjudged", "f", "w", ""),
        ("3", "unjudged", "f", "", "yes"),
    ]
    again = ("evaluate", gold, gold, "--differences")
    assert "d.csv exists" in iwsa(*again, "d.csv").err
    assert "is the input" in iwsa(*again, "gold/forms.csv", "--force").err
    assert iwsa(*again, "d.csv", "--force").status == 0 and differences("d.csv") == []


def test_differences_of_morphemes_and_of_a_run(iwsa):
    text = "DOCULECT\tCONCEPT\tTOKENS\tCOGIDS\nA\t=x\tt a + m i\t1 2\nB\t=x\tt a + n i\t1 {}\n"
    Path("a.tsv").write_text(text.format(2), "utf-8")
    Path("b.tsv").write_text(text.format(3), "utf-8")
    evaluate("a.tsv", "b.tsv", differences="d.csv")
    assert differences("d.csv", "Concept", "Morpheme") == [("'=x", "m i"), ("'=x", "n i")]
    evaluate("example", threshold=0.0, differences="run.csv")
    rows = differences("run.csv", "Difference", "Confidence")
    assert rows and all(kind == "split" and 0 <= float(sure) <= 1 for kind, sure in rows)


@given(st.text("ab", min_size=6, max_size=6), st.text("xyz", min_size=6, max_size=6))
def test_differences_list_just_the_forms_whose_company_differs(tmp_path_factory, first, second):
    folder = tmp_path_factory.mktemp("codings")
    for name, sets in (("a.tsv", first), ("b.tsv", second)):
        lines = (f"{n}\tL{n}\tx\tt a\t{ord(set_)}\n" for n, set_ in enumerate(sets))
        (folder / name).write_text("ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGID\n" + "".join(lines))
    evaluate(folder / "a.tsv", folder / "b.tsv", differences=folder / "d.csv")
    company = [[[set_ == own for set_ in sets] for own in sets] for sets in (first, second)]
    expected = [(str(n),) for n, (a, b) in enumerate(zip(*company, strict=True)) if a != b]
    assert sorted(differences(folder / "d.csv", "Form_ID")) == expected
