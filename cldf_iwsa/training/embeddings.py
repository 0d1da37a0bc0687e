"""Sofroniev and Çöltekin's three ways to learn sound vectors from a wordlist."""

import logging
from dataclasses import replace

import numpy as np

from .._compute.arrays import Array
from ..alignment.aligner import TableAligner
from ..alignment.sequences import Sequences, pronounced
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..methods.paper import edit_costs
from ..pairwise.pairs import Pairs, sample_same_concept
from ..pairwise.words import encode
from ..phonetics import sounds
from ..phonetics.vectors import vector_name
from .schedule import Schedule

COGNATE_DISTANCE = 0.5
MOST_COMPARED_PAIRS = 10_000_000
LEAST_COUNT = 5
# The paper's epochs suit its 800,000 segments. A short wordlist gets more, up to this much work.
_PHON2VEC_EPOCHS, _LEAST_PHON2VEC_SEGMENTS = 5, 1_000_000


def train_vectors(
    wordlist: Wordlist, method: str, *, epochs: int | None = None, seed: int = 0,
    progress: bool = False,
) -> dict[str, Array]:  # fmt: skip
    """A vector for each segment, from the most frequent to the rarest."""
    if epochs is not None and epochs < 1:
        raise InputError(f"At least one epoch is needed, not {epochs}.")
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must lie between 0 and {2**32 - 1}, but is {seed}.")
    if not len(wordlist.usable):
        raise InputError("The wordlist has no forms in IPA to learn from.")
    schedule = Schedule(epochs, seed, progress)
    words = encode(wordlist, sounds.detailed_symbols)  # for its order, which no row order affects
    names = [vector_name(pronounced(segment)) for segment in wordlist.segment_types]
    sequences = replace(Sequences.of_forms(wordlist, words.spans.form), types=names)
    alphabet, symbols, _ = sequences.spelt
    if method == "phon2vec":
        vectors = _phon2vec(sequences, schedule)
    else:
        from . import sound_networks

        cognates = None
        if method == "rnn":
            compared = sample_same_concept(words, MOST_COMPARED_PAIRS, np.random.default_rng(seed))
            cognates = _probable_cognates(sequences, compared.by_length(words))
        vectors = dict(enumerate(sound_networks.embed(sequences, cognates, schedule)))
    by_frequency = np.argsort(-np.bincount(symbols), kind="stable").tolist()
    return {vector_name(alphabet[s]): vectors[s] for s in by_frequency if s and s in vectors}


def _phon2vec(sequences: Sequences, schedule: Schedule) -> dict[int, Array]:
    from gensim.models import Word2Vec

    logging.getLogger("gensim").setLevel(logging.ERROR)  # cldfbench shows what any library logs.

    _, symbols, offsets = sequences.spelt
    if np.bincount(symbols)[1:].max() < LEAST_COUNT:
        raise InputError(f"phon2vec needs segments that occur {LEAST_COUNT} times, but none does.")
    words = [list(map(str, word[1:].tolist())) for word in np.split(symbols, offsets[1:])[:-1]]
    np.random.default_rng(schedule.seed).shuffle(words)
    epochs = schedule.epochs_for(_PHON2VEC_EPOCHS, len(symbols), _LEAST_PHON2VEC_SEGMENTS)
    # With more than one worker, gensim's result would differ from run to run. Its sampling would
    # drop most of a small inventory's sounds, as it does a text's most frequent words.
    model = Word2Vec(
        words, vector_size=15, window=1, negative=1, sg=0, min_count=LEAST_COUNT, epochs=epochs,
        sample=0, seed=schedule.seed, workers=1,
    )  # fmt: skip
    return {int(symbol): model.wv[symbol] for symbol in model.wv.index_to_key}


def _probable_cognates(sequences: Sequences, pairs: Pairs) -> Pairs:
    edits = -TableAligner(sequences, edit_costs(len(sequences.spelt.alphabet))).scores(pairs)
    longer = np.maximum(sequences.lengths[pairs.first], sequences.lengths[pairs.second])
    close = pairs.where(edits < COGNATE_DISTANCE * longer)
    if not len(close.first):
        raise InputError(
            "rnn learns from similar words for one concept in two languages, but there are none."
        )
    return close
