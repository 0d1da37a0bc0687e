"""The order in which concepts are offered for review."""

import random
from pathlib import Path

import numpy as np
import pytest

from cldf_iwsa import detect, export, merge
from cldf_iwsa.cognates.evaluation import expert_labels
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.formats.source import open_source

from .datasets import example_rows, write_cldf
from .test_merge import read, save

pytestmark = pytest.mark.usefixtures("iwsa")


@pytest.mark.parametrize("options", [{}, {"partial": True}, {"concepts": ["hand", "dog"]}])
def test_a_result_and_its_dataset_have_the_same_queue(options):
    result = detect("example", **options)
    queue = result.concepts_to_review
    assert sorted(queue) == sorted(options.get("concepts", result.wordlist.concepts.ids))
    assert Study.open(result.write("out")).concepts_to_review == queue


def test_the_queue_does_not_depend_on_the_order_of_rows():
    rows = example_rows()
    shuffled = random.Random(0).sample(rows, len(rows))
    first, second = detect(write_cldf("a", rows)), detect(write_cldf("b", shuffled))
    assert first.concepts_to_review == second.concepts_to_review


def test_settled_concepts_drop_out():
    result = detect(write_cldf("in", judged=False))
    first, *rest = result.concepts_to_review
    rows = read(export(result, "edictor", "review.tsv").path)
    for row in rows.values():
        row["CONFIRMED"] = "yes" * (row["CONCEPT"] == first)
    merged = merge(result, save(rows))
    assert merged.concepts_to_review == rest
    assert Study.open(merged.write("out")).concepts_to_review == rest
    assert sorted(detect("out", extend=True).concepts_to_review) == sorted(rest)


def test_of_experts_sets_only_concepts_with_unjudged_words_are_open():
    rows = "A\tx\tt a\t1\nB\tx\tt a\t1\nA\ty\tk u\t2\nB\ty\tk o\t\nA\tz\tm i\t\nB\tz\tm e\t\n"
    Path("in.tsv").write_text("DOCULECT\tCONCEPT\tTOKENS\tCOGID\n" + rows, "utf-8")
    assert Study.open("in.tsv").concepts_to_review == ["z", "y"]


def test_the_queue_begins_with_more_error_than_it_ends_with(shared):
    source = open_source(shared / "data/standard/pamanyungan")
    wordlist, truth, result = source.wordlist, expert_labels(source), detect(source)
    found = result.judgements.labels(wordlist)
    queue = [wordlist.concepts.index(id_, "concept") for id_ in result.concepts_to_review]
    first, last = (np.isin(wordlist.concept, part) for part in (queue[:36], queue[-36:]))
    assert bcubed(truth[first], found[first])["f"] < bcubed(truth[last], found[last])["f"]
