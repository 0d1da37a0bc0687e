"""The calibrated method's parameters, from wordlists that experts have judged."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from .. import sounds
from ..alignment.batch import Layout
from ..arrays import Array, ranges
from ..calibrated import evidence, graph, positions
from ..calibrated.confidence import confidence
from ..calibrated.parameters import Parameters
from ..calibrated.scorer import CalibratedScorer
from ..clustering import square, upgma_labels
from ..errors import InputError
from ..evaluation import misplaced
from ..information import information_content
from ..judgements import UNJUDGED
from ..options import Options
from ..pairs import Pairs, PairStore, Tile, concept_groups, sample_same_concept
from ..parallel import Workers
from ..scoring.correspondences import unit_weights
from ..wordlist import Wordlist
from ..words import encode
from .networks import Examples, fit_network, fit_pair_network

T = dict(n=10_000, most=45, gap=0.5, fam=0.25)
_LEAST_PAIRS = 100
_GAP_BONUS = 0.5


class Judged(NamedTuple):
    wordlist: Wordlist
    labels: Array  # for each form, its expert set or `UNJUDGED`
    family: str


@dataclass(eq=False)
class _Lesson:
    """One wordlist, made ready to learn from."""

    def __init__(self, judged: Judged, weight: float, random: np.random.Generator) -> None:
        wordlist = judged.wordlist
        usable = wordlist.usable
        languages = np.unique(wordlist.language[usable[judged.labels[usable] != UNJUDGED]])
        if len(languages) > T["most"]:
            languages = random.choice(languages, T["most"], replace=False)
        self.wordlist = wordlist.select([wordlist.languages.ids[each] for each in languages])
        self.words = encode(self.wordlist, sounds.detailed_symbols)
        self.labels = judged.labels[self.words.spans.form]
        self.random = random
        sizes = np.bincount(self.words.concept, self.labels != UNJUDGED)
        self.pairs = int(sizes @ (sizes - 1)) // 2
        self.rate = T["n"] / max(self.pairs, 1)
        # A wordlist with fewer pairs than the others give counts for less, but not in proportion.
        self.weight = weight * max(self.rate, 1) ** 0.5

    def draw(self, pairs: Pairs, rate: float) -> tuple[Array, Array]:
        """Which of the pairs to learn from, and whether each of those is cognate."""
        first, second = self.labels[pairs.first], self.labels[pairs.second]
        drawn = (first != UNJUDGED) & (second != UNJUDGED) & (self.random.random(len(first)) < rate)
        return drawn, (first == second)[drawn]

    def examples(self, features: Array, labels: Array) -> Examples:
        return Examples(features, labels, np.full(len(labels), self.weight))


def train(wordlists: Sequence[Judged], seed: int = 0, workers: Workers | None = None) -> Parameters:
    """Each stage learns from what the stages before it make of the training words."""
    workers = workers or Workers()
    in_family = Counter(each.family for each in wordlists)
    randoms = np.random.default_rng(seed).spawn(len(wordlists))
    lessons = [
        _Lesson(each, in_family[each.family] ** -T["fam"], random)
        for each, random in zip(wordlists, randoms, strict=True)
    ]
    if sum(lesson.pairs for lesson in lessons) < _LEAST_PAIRS:
        raise InputError(
            f"Training needs at least {_LEAST_PAIRS} judged pairs of words for the same concept."
        )
    parameters = Parameters.untrained(_count_prior(lessons))
    scorers = [
        CalibratedScorer(
            each.wordlist, each.words, information_content(each.words), parameters, Workers(1)
        )
        for each in lessons
    ]
    jobs = list(zip(lessons, scorers, strict=True))

    def adopt(**learnt: object) -> Parameters:
        for scorer in scorers:
            scorer.parameters = replace(scorer.parameters, **learnt)  # type: ignore[arg-type]
        return scorers[0].parameters

    by_tile = [
        tile
        for tiles in workers.map(lambda job: _pair_examples(*job), jobs, "Aligning")
        for tile in tiles
    ]
    examples, columns, lengths = zip(*by_tile, strict=True)
    column_layer, network = fit_pair_network(
        _joined(examples),
        np.concatenate(columns),
        np.concatenate(lengths),
        seed,
        (evidence.COLUMN_FEATURES, evidence.PAIR_FEATURES),
    )
    adopt(column_layer=column_layer, pair_network=network)
    examples = workers.map(lambda job: _graph_examples(*job), jobs, "Weighing pairs")
    adopt(graph_network=fit_network(_joined(list(examples)), seed, graph.FEATURES))
    if T.get("quick"):
        return scorers[0].parameters
    examples = workers.map(lambda job: _confidence_examples(*job), jobs, "Clustering")
    return adopt(confidence_network=fit_network(_joined(list(examples)), seed))


def _joined(parts: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _count_prior(lessons: Sequence[_Lesson]) -> Array:
    """Log odds for sound classes, from cognates that are aligned first by identity, then by these."""
    size = len(positions.CLASSES)
    is_vowel = np.arange(size) >= positions.FIRST_VOWEL
    table = (np.where(np.equal.outer(is_vowel, is_vowel), -0.5, -4) + 2.5 * np.eye(size)).astype(
        np.float32
    )
    table[0] = table[:, 0] = -1.5
    cognates = []
    for lesson in lessons:
        classes = positions.classes_of(lesson.words.alphabet)[lesson.words.symbols]
        words = replace(lesson.words, alphabet=positions.CLASSES, symbols=classes)
        pairs = sample_same_concept(words, 2 * T["n"], lesson.random)
        drawn, is_cognate = lesson.draw(pairs, 1)
        cognates.append(
            (Layout.over_alphabet(words, unit_weights(words)), pairs.where(drawn).where(is_cognate))
        )
    for _ in range(2):
        joint = np.zeros((size, size))
        for lesson, (layout, pairs) in zip(lessons, cognates, strict=True):
            counts = np.zeros((size, size), np.float32)
            layout.count(layout.align(table, pairs, trace=True).path, counts)
            joint += lesson.weight * (counts + counts.T) / max(counts.sum(), 1000)
        if not joint.any():
            raise InputError(
                "No two words of different languages are judged cognate, so there is nothing to learn."
            )
        joint /= joint.sum()
        margin = joint.sum(axis=1) + 1e-4
        joint += 0.02 * np.outer(margin, margin) + 1e-4 * np.eye(size)
        margin = joint.sum(axis=1)
        margin[0], margin[1:] = 1, margin[1:] / margin[1:].sum()
        table = np.log(joint / np.outer(margin, margin)).astype(np.float32)
        table[0] = table[:, 0] = table[0] + T["gap"]
    return table


def _pair_examples(
    lesson: _Lesson, scorer: CalibratedScorer
) -> list[tuple[Examples, Array, Array]]:
    found = []

    def record(tile: Tile, pairs: Pairs, unchanged: Array) -> Array:
        weighed = scorer.weigh(tile, pairs, record=True)
        drawn, labels = lesson.draw(pairs, lesson.rate)
        columns = weighed.column_features[np.repeat(drawn, weighed.lengths)]
        found.append(
            (lesson.examples(weighed.pair_features[drawn], labels), columns, weighed.lengths[drawn])
        )
        return unchanged

    PairStore(lesson.words).fill(record, Workers(1), "")
    return found


def _graph_examples(lesson: _Lesson, scorer: CalibratedScorer) -> Examples:
    words, store, found = lesson.words, scorer.weigh_all(), []
    for concepts in concept_groups(words):
        members = np.arange(*words.concept_starts[[concepts.start, concepts.stop]])
        later = words.concept_starts[words.concept[members] + 1] - members - 1
        drawn, labels = lesson.draw(
            Pairs(np.repeat(members, later), ranges(members + 1, later)), 2 * lesson.rate
        )
        features = scorer.revise(concepts, store.read(concepts), record=True)[1]
        found.append(lesson.examples(features[drawn], labels))
    return _joined(found)


def _confidence_examples(lesson: _Lesson, scorer: CalibratedScorer) -> Examples:
    words, store = lesson.words, scorer.score()
    sets, features = [], []
    for concept, (start, stop) in enumerate(
        zip(words.concept_starts, words.concept_starts[1:], strict=False)
    ):
        matrix = square(store.read(range(concept, concept + 1)), stop - start)
        labels = upgma_labels(matrix, Options().cutoff)
        sets.append(start + labels)
        features.append(confidence(matrix, labels, scorer.parameters.confidence_network)[1])
    is_right = ~misplaced(lesson.labels, np.concatenate(sets))
    weights = np.full(len(is_right), len(is_right) ** -0.5)
    return Examples(np.concatenate(features)[lesson.labels != UNJUDGED], is_right, weights)
