import json
import subprocess
import sys

import numpy as np
import pytest

from cldf_iwsa import evaluate
from cldf_iwsa.cognates.evaluation import misplaced, precision_recall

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
