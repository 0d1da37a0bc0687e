"""The calibrated method: weigh each pair's evidence, then revise it within its concept."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..._compute.arrays import Array
from ..._compute.parallel import Workers
from ...data.judgements import UNJUDGED
from ...data.morphemes import boundaries, closing_tones
from ...data.wordlist import Wordlist
from ...pairwise.layout import Layout
from ...pairwise.pairs import Pairs, PairStore, Tile, concept_groups
from ...pairwise.words import Words
from . import evidence, graph, positions
from .parameters import Parameters

LOCAL_GAP = -2.0
_SAME_SYMBOL = 0.5  # on top of the score of its class with itself
_SHORTEST_LIST, _LONGEST_LIST = 50, 1_200
_UNLIKE, _HOPELESS = 0.4, 0.04  # a rough belief, and a mean probability
_SAMPLED, _LEAST_SAMPLE = 24, 16


def prior_scores(alphabet: Sequence[str], prior: Array) -> Array:
    """The scores of sound classes, spread over an alphabet."""
    classes = positions.classes_of(alphabet)
    return prior[np.ix_(classes, classes)] + _SAME_SYMBOL * np.eye(len(classes), dtype=np.float32)


def updated_scores(prior: Array, seen: Array, prior_weight: float = 1) -> Array:
    """Log odds after counting columns: the mean of a gamma posterior for each two symbols."""
    down, across = seen.sum(axis=1), seen.sum(axis=0)
    # As in the prior, a gap's score is the log of how often its symbol faces one.
    down[0] = across[0] = columns = max(seen.sum(), 1)
    expected = np.outer(down, across) / columns
    return np.log((seen + prior_weight) / (expected + prior_weight * np.exp(-prior)))


class Weighed(NamedTuple):
    logits: Array
    alignments: evidence.Alignments
    column_inputs: Array = np.zeros(0)  # these two are empty unless they were asked for
    pair_inputs: Array = np.zeros(0)


class CalibratedScorer:
    """`labels` are experts' sets for some words. They say which pairs count as cognates."""

    def __init__(
        self, wordlist: Wordlist, words: Words, information: Array, parameters: Parameters,
        workers: Workers, global_scores: Array | None = None, labels: Array | None = None,
    ) -> None:  # fmt: skip
        self.words, self.parameters, self.workers = words, parameters, workers
        if global_scores is None:
            global_scores = prior_scores(words.alphabet, parameters.prior)
        self.global_scores = global_scores
        classes = positions.classes_of(words.alphabet)[words.symbols]
        self.weights = weights = positions.alignment_weights(words, information)
        (opens, closes), concepts = boundaries(wordlist), _list_lengths(words)
        begins = positions.morpheme_starts(words, opens, closes)
        parts = positions.morpheme_starts(words, opens, closes | closing_tones(wordlist))
        self._arrays = evidence.WordArrays(
            words.offsets,
            words.language,
            words.teaches.astype(np.float32),
            np.full(len(words), UNJUDGED) if labels is None else labels,
            positions.self_scores(words, global_scores, weights),
            np.log(concepts).astype(np.float32)[words.language],
            words.symbols,
            positions.describe(words, classes, parts, information, concepts),
            weights,
        )
        self._sounds = Layout.over_inventories(words, weights)
        self._contexts = Layout.over_inventories(
            positions.in_context(words, classes, begins), weights
        )
        self._lengths = np.minimum(words.lengths, parameters.longest).astype(np.int32)
        count = len(words.languages)
        # Languages whose words cannot be cognate, so that only their likely loans matter.
        self.strangers = np.zeros((count, count), bool)
        self.languages = graph.Languages(
            np.zeros((count, count, len(evidence.LIKENESS)), np.float32),
            np.zeros(count, np.float32),
        )

    def score(self) -> PairStore:
        return self.revise_all(self.weigh_all())

    def distances(self, stored: Array) -> Array:
        return stored

    def likeness(self, language: Array) -> Array:
        """For each two of these languages, the mean probability of their word pairs."""
        return self.languages.likeness[language[:, None], language, 0]

    def weigh_all(self) -> PairStore:
        """Each pair's log odds, before its concept's other words are heard."""
        store = PairStore(self.words)
        likeness, mean_likeness = self.languages

        def weigh(tile: Tile, pairs: Pairs, _: Array) -> Array:
            return self.weigh(tile, pairs).logits

        store.fill(weigh, self.workers, "Comparing languages")
        others = likeness[:, :, 0] * (1 - np.eye(len(likeness), dtype=np.float32))
        others *= np.bincount(self.words.language, self.words.teaches) > 0
        mean_likeness[:] = np.square(others).sum(axis=1) / np.maximum(others.sum(axis=1), 1e-6)
        return store

    def revise_all(self, store: PairStore) -> PairStore:
        """Turn the log odds of `weigh_all` into distances, in place."""

        def revise(concepts: range) -> None:
            store.write(concepts, self.revise(concepts, store.read(concepts))[0])

        self.workers.run(revise, concept_groups(self.words), "Comparing within concepts")
        return store

    def weigh(self, tile: Tile, pairs: Pairs, record: Array | None = None) -> Weighed:
        """With `record`, only those pairs are weighed, and the networks' inputs are kept."""
        layout, prior = self._sounds.for_tile(tile, self.global_scores)
        scores, lengths, path = layout.align(prior, pairs, trace=True)
        local = layout.local_scores(prior, pairs, LOCAL_GAP)
        partners = tile.start, tile.stop - tile.start
        beliefs = evidence.rough_beliefs(self._arrays, *pairs, scores, local, *partners)
        aligned = evidence.Alignments(*pairs, scores, local, lengths, path, *beliefs)
        tallies = evidence.Tallies(
            *_tabulate(self._sounds, tile, aligned),
            *_tabulate(self._contexts, tile, aligned),
            prior.ravel(),
        )
        sums, trained = evidence.partner_sums(self._arrays, aligned, *partners), self.parameters

        def by_networks(chosen: Array) -> tuple[Array, Array, Array]:
            return evidence.weigh(
                self._arrays, tallies, aligned, sums, tile.start, chosen, trained.column_layer,
                trained.pair_network, trained.longest, record is not None,
            )  # fmt: skip

        if record is not None:
            logits, *recorded = by_networks(record)
            return Weighed(logits, aligned, *recorded)
        if (strangers := self.strangers[tile.language, tile.start : tile.stop]).any():
            partner = self.words.language[pairs.second] - tile.start
            logits = _sampled(lambda each: by_networks(each)[0], aligned.belief, partner, strangers)
        else:
            logits = by_networks(np.arange(len(scores)))[0]
        likeness = evidence.likeness(self._arrays, aligned, logits, sums, tile.start)
        self.languages.likeness[tile.language, tile.start : tile.stop] = likeness
        self.languages.likeness[tile.start : tile.stop, tile.language] = likeness
        return Weighed(logits, aligned)

    def revise(self, concepts: range, logits: Array, record: bool = False) -> tuple[Array, Array]:
        """The distances of these concepts' pairs, and with `record` their features."""
        words = self.words
        starts = words.concept_starts[concepts.start : concepts.stop + 1]
        graphs = starts, words.language, self._lengths, self.languages
        return graph.revise(logits, *graphs, self.parameters.graph_network, record)

    def tile_scores(self, tile: Tile) -> Array:
        """The prior scores of a tile, updated by the columns of its likely cognates."""
        _, prior = self._sounds.for_tile(tile, self.global_scores)
        logits, aligned, _, _ = self.weigh(tile, tile.pairs(self.words))
        likely = (1 + np.tanh(logits / 2)) / 2 * (aligned.as_cognate + aligned.as_other)
        seen = _tabulate(self._sounds, tile, aligned._replace(as_cognate=likely))[1][:, 0]
        starts = self.words.inventories.starts[tile.start : tile.stop + 1]
        blocks = (
            np.split(table, starts[1:-1] - starts[0])
            for table in (prior, seen.reshape(prior.shape))
        )
        return np.vstack(list(map(updated_scores, *blocks, strict=True)))


def _sampled(
    weigh: Callable[[Array], Array], belief: Array, partner: Array, is_stranger: Array
) -> Array:
    """Log odds for all pairs. Of a stranger's unlike words, a sample stands for the rest.

    If that sample does not look hopeless, as between languages in close contact, all are weighed.
    """
    is_unlike = is_stranger[partner] & (belief < _UNLIKE)
    sample = np.flatnonzero(is_unlike)[::_SAMPLED].copy()  # The kernel is for contiguous arrays.
    sizes = np.bincount(partner[sample], minlength=len(is_stranger))
    probability = 1 / (1 + np.exp(-weigh(sample).clip(-20)))
    mean = (np.bincount(partner[sample], probability, len(sizes)) + 1e-3) / (sizes + 1)
    is_settled = is_unlike & ((mean < _HOPELESS) & (sizes >= _LEAST_SAMPLE))[partner]
    logits, chosen = (
        np.log(mean / (1 - mean)).astype(np.float32)[partner],
        np.flatnonzero(~is_settled),
    )
    logits[chosen] = weigh(chosen)
    return logits


def _list_lengths(words: Words) -> Array:
    """Each language's number of concepts, within the range that training covers."""
    cells = (words.concept * np.int64(len(words.languages)) + words.language)[words.teaches]
    language = words.language[words.teaches][np.diff(cells, prepend=-1) > 0]
    counts = np.bincount(language, minlength=len(words.languages))
    return counts.clip(_SHORTEST_LIST, _LONGEST_LIST)


def _tabulate(
    layout: Layout, tile: Tile, aligned: evidence.Alignments
) -> tuple[evidence.Channel, Array]:
    assert layout.inventories
    rows = layout.inventories.starts[tile.start : tile.stop + 1]
    start, stop = int(rows[0]) * layout.width, int(rows[-1]) * layout.width
    channel = evidence.Channel(layout.across, layout.down, start, layout.width, stop - start)
    return channel, evidence.tabulate(channel, rows - rows[0], aligned)
