"""The calibrated method's parameters, from wordlists that experts have judged."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..clustering import square, upgma_labels
from ..cognates.measures import misplaced
from ..data.judgements import UNJUDGED
from ..errors import InputError, check_seed
from ..methods.calibrated import evidence, graph, positions
from ..methods.calibrated.confidence import confidence
from ..methods.calibrated.examples import Examples, Lesson
from ..methods.calibrated.parameters import Parameters
from ..methods.calibrated.scorer import CalibratedScorer
from ..methods.registry import REGISTRY
from ..options import CALIBRATED, Options
from ..pairwise.information import information_content
from .networks import fit_network, fit_pair_network
from .variants import Judged, variants

_WORDLIST, _VARIANT = (10_000, 2.0), (1_500, 1.0)  # pairs to draw, and the weight of each
MOST_LANGUAGES = 45
LEAST_PAIRS = 100
_OPTIONS = Options(CALIBRATED)
_GAP_BONUS = 0.5
# On families that it has not seen, the model's log odds run low by about this much.
_NEW_FAMILY_BONUS = 0.1


def train(
    wordlists: Sequence[Judged],
    seed: int = 0,
    workers: Workers | None = None,
    hidden: Sequence[str] = (),
) -> Parameters:
    """Each stage learns from what the stages before it make of the training words.

    The networks are kept from seeing features whose names contain one of `hidden`.
    """
    check_seed(seed)
    workers, random = workers or Workers(), np.random.default_rng(seed)
    cuts = [(n, each.cut(random, MOST_LANGUAGES)) for n, each in enumerate(wordlists)]
    cuts += [
        (n, cut) for n, each in enumerate(wordlists) for cut in variants(each, wordlists, random)
    ]
    in_family = Counter(each.family for each in wordlists)
    lessons: list[Lesson] = []
    for _, cut in cuts:
        words = REGISTRY[CALIBRATED].encode(cut.wordlist, partial=False)
        wanted, importance = _WORDLIST if len(lessons) < len(wordlists) else _VARIANT
        # A family with many datasets counts for more, but not in proportion.
        importance *= in_family[cut.family] ** -0.25
        lessons.append(Lesson(words, cut.labels[words.spans.form], wanted, seed, importance))
    if sum(lesson.judged_pairs for lesson in lessons[: len(wordlists)]) < LEAST_PAIRS:
        raise InputError(
            f"Training needs at least {LEAST_PAIRS} judged pairs of words for the same concept."
        )
    parameters = Parameters.untrained(_count_prior(lessons[: len(wordlists)]))
    jobs = []
    for (_, cut), lesson in zip(cuts, lessons, strict=True):
        encoded = lesson.words, information_content(lesson.words)
        jobs.append((lesson, CalibratedScorer(cut.wordlist, *encoded, parameters, Workers(1))))

    def from_each[Output](
        make: Callable[[Lesson, CalibratedScorer], Output], title: str
    ) -> list[Output]:
        return list(workers.map(lambda job: make(*job), jobs, title))

    def adopt(**learnt: Any) -> Parameters:
        for _, scorer in jobs:
            scorer.parameters = replace(scorer.parameters, **learnt)
        return scorer.parameters

    def unseen(features: Any) -> list[int]:
        return [
            n for n, name in enumerate(features._fields) if any(part in name for part in hidden)
        ]

    def joined(parts: Sequence[Examples]) -> tuple[Examples, Array]:
        datasets = np.repeat([n for n, _ in cuts], [len(part.labels) for part in parts])
        return Examples.joined(parts), datasets

    examples, columns, lengths = zip(*from_each(Lesson.pair_examples, "Aligning"), strict=True)
    pairs, datasets = joined(examples)
    column_layer, network = fit_pair_network(
        pairs._replace(features=pairs.features[:, : len(evidence.PAIR_FEATURES)]),
        datasets,
        np.concatenate(columns),
        np.concatenate(lengths),
        seed,
        unseen(evidence.PAIR_FEATURES),
        unseen(evidence.COLUMN_FEATURES),
    )
    adopt(column_layer=column_layer, pair_network=network)
    graphs = from_each(
        lambda lesson, scorer: lesson.graph_examples(scorer, scorer.weigh_all()), "Weighing pairs"
    )
    network = fit_network(*joined(graphs), seed, unseen(graph.FEATURES))
    network.output[-1] += _NEW_FAMILY_BONUS
    adopt(graph_network=network)
    placements = joined(from_each(_confidence_examples, "Clustering"))
    return adopt(confidence_network=fit_network(*placements, seed))


def _count_prior(lessons: Sequence[Lesson]) -> Array:
    """Log odds for sound classes, from cognates aligned by identity and then by these odds."""
    size = len(positions.CLASSES)
    is_vowel = np.arange(size) >= positions.FIRST_VOWEL
    table = np.where(np.equal.outer(is_vowel, is_vowel), -0.5, -4) + 2.5 * np.eye(size)
    table[0] = table[:, 0] = -1.5
    for _ in range(2):
        joint = np.zeros((size, size))
        for lesson in lessons:
            classes = positions.classes_of(lesson.words.alphabet)[lesson.words.symbols]
            in_classes = replace(lesson.words, alphabet=positions.CLASSES, symbols=classes)
            counts = lesson.cognate_columns(in_classes, table.astype(np.float32))
            joint += lesson.importance * counts / max(counts.sum(), 2000)
        if not joint.any():
            raise InputError(
                "No words of different languages are judged cognate, so there is nothing to learn."
            )
        joint /= joint.sum()
        margin = joint.sum(axis=1) + 1e-4
        joint += 0.02 * np.outer(margin, margin) + 1e-4 * np.eye(size)
        margin = joint.sum(axis=1)
        margin[0], margin[1:] = 1, margin[1:] / margin[1:].sum()
        table = np.log(joint / np.outer(margin, margin))
        table[0] = table[:, 0] = table[0] + _GAP_BONUS
    return table.astype(np.float32)


def _confidence_examples(lesson: Lesson, scorer: CalibratedScorer) -> Examples:
    store = scorer.score()
    sets, features = [], []
    for concept, (start, stop) in enumerate(pairwise(lesson.words.concept_starts.tolist())):
        matrix = square(store.read(range(concept, concept + 1)), stop - start)
        labels = upgma_labels(matrix, _OPTIONS.cutoff)
        sets.append(start + labels)
        features.append(confidence(matrix, labels, scorer.parameters.confidence_network)[1])
    is_right = ~misplaced(lesson.labels, np.concatenate(sets))
    weights = np.full(len(is_right), (lesson.wanted / len(is_right)) ** 0.5)
    return Examples(np.concatenate(features)[lesson.labels != UNJUDGED], is_right, weights)
