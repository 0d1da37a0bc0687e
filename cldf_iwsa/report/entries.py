"""What the page lists: every judgement, and every word that has none."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of, ranges
from ..data.judgements import UNJUDGED, Judgements
from ..data.traces import Traces
from ..data.wordlist import Wordlist
from ..pairwise.words import Words

NO_WORD = -1


class Entries(NamedTuple):
    """Sorted by concept, then from its largest set to its unjudged words, then by language."""

    form: Array
    row: Array  # among the judgements, or `UNJUDGED`
    set: Array  # an index into `set_ids`, or `UNJUDGED`
    word: Array  # among the compared words, or `NO_WORD`
    traces: Traces
    concept_starts: Array
    set_ids: list[str]


def list_entries(
    wordlist: Wordlist, judgements: Judgements, traces: Traces, words: Words, language_rank: Array
) -> Entries:
    set_ids, sets = factorise(judgements.cognateset)
    word = words_of(wordlist, judgements, words)

    is_covered = np.zeros(len(wordlist.segments), bool)
    is_covered[traces.cells[traces.cells >= 0]] = True
    free = np.setdiff1d(np.flatnonzero(~is_covered[words.spans.start]), word)
    is_listed = np.zeros(len(wordlist), bool)
    is_listed[judgements.form] = is_listed[words.spans.form] = True
    unusable = np.flatnonzero(~is_listed)
    starts = np.concatenate([words.spans.start[free], wordlist.offsets[unusable]])
    stops = np.concatenate([words.spans.stop[free], wordlist.offsets[unusable + 1]])

    unjudged = np.full(len(starts), UNJUDGED)
    form = np.concatenate([judgements.form, words.spans.form[free], unusable])
    row = np.concatenate([np.arange(len(judgements)), unjudged])
    sets = np.concatenate([sets, unjudged])
    word = np.concatenate([word, free, np.full(len(unusable), NO_WORD)])
    cells = np.concatenate([traces.cells, ranges(starts, stops - starts)])
    widths = np.concatenate([traces.widths, stops - starts])

    concept = wordlist.concept[form]
    keys = concept * np.int64(len(set_ids) + 1) + sets + 1
    _, group, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    size = sizes[group] * (sets != UNJUDGED)
    order = np.lexsort((form, language_rank[wordlist.language[form]], sets, -size, concept))
    return Entries(
        form[order],
        row[order],
        sets[order],
        word[order],
        Traces(cells, offsets_of(widths)).take(order),
        offsets_of(np.bincount(concept, minlength=len(wordlist.concepts))),
        set_ids,
    )


def words_of(wordlist: Wordlist, judgements: Judgements, words: Words) -> Array:
    """For each row, the first compared word that lies in its part of the form, or `NO_WORD`."""
    by_start = np.argsort(words.spans.start)
    base, end = wordlist.offsets[judgements.form], wordlist.offsets[judgements.form + 1]
    start = base + np.array([part[0] if part else 0 for part in judgements.slice], np.int64)
    length = np.array([part[-1] + 1 if part else 0 for part in judgements.slice], np.int64)
    stop = np.where(length > 0, base + length, end)
    place = np.searchsorted(words.spans.stop[by_start], start, side="right")
    word = by_start[place.clip(max=len(words) - 1)]
    overlaps = (words.spans.start[word] < stop) & (words.spans.stop[word] > start)
    return np.where(overlaps & (words.spans.form[word] == judgements.form), word, NO_WORD)
