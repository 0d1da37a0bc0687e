"""Sound correspondences as the aligned cognate sets attest them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of, ranges
from ..data.judgements import Judgements
from ..data.traces import Traces
from ..data.wordlist import Wordlist
from .sites import SILENT, number_sounds


class Attested(NamedTuple):
    """The correspondences of two languages, the most frequent first."""

    languages: tuple[int, int]
    first: Array  # an index into the sounds
    second: Array
    counts: Array  # of alignment columns
    score: Array  # the log of how much more often than by chance the two sounds meet
    starts: Array  # where each one's pairs of forms begin in `forms`
    forms: Array


def sounds_of(wordlist: Wordlist) -> tuple[list[str], Array]:
    """The sounds, `NOTHING` first, and the one that each type of segment stands for."""
    names, sound = number_sounds(wordlist.segment_types)
    return [names[0], *names[SILENT + 1 :]], (sound - SILENT).clip(0)


def attested(
    wordlist: Wordlist, judgements: Judgements, traces: Traces, counts: Array
) -> Iterator[Attested]:
    """Each pair of languages that shares a set. Synonyms in one column attest a pair only once.

    `counts` says for each form whether it is evidence. A bracketed column is none.
    """
    names, sound_of_type = sounds_of(wordlist)
    widths = traces.widths
    _, sets = factorise(judgements.cognateset)
    form = np.repeat(judgements.form, widths)
    column = ranges(sets * widths.max(initial=0), widths)
    is_evidence = counts[form] & ~np.isin(column, column[traces.bracketed])
    form, column, cells = form[is_evidence], column[is_evidence], traces.cells[is_evidence]
    language = wordlist.language[form].astype(np.int64)
    sound = np.where(cells >= 0, sound_of_type[wordlist.segments[cells.clip(0)]], 0)
    place = column * len(wordlist.languages) + language
    _, kept = np.unique(place * len(names) + sound, return_index=True)
    form, column, language, sound, place = (a[kept] for a in (form, column, language, sound, place))

    later = np.searchsorted(place, place, side="right")
    partners = np.searchsorted(column, column, side="right") - later
    for own_language in np.unique(language).tolist():
        own = np.flatnonzero(language == own_language)
        a, b = np.repeat(own, partners[own]), ranges(later[own], partners[own])
        heard = np.flatnonzero(sound[a] | sound[b])
        heard = heard[np.argsort(language[b[heard]], kind="stable")]
        others, starts = np.unique(language[b[heard]], return_index=True)
        for other, pairs in zip(others.tolist(), np.split(heard, starts[1:]), strict=False):
            cells = np.column_stack([a[pairs], b[pairs]])
            yield _tally((own_language, other), sound[cells], form[cells], len(names))


def _tally(languages: tuple[int, int], sounds: Array, forms: Array, size: int) -> Attested:
    keys = sounds[:, 0] * np.int64(size) + sounds[:, 1]
    distinct, count = np.unique(keys, return_counts=True)
    first, second = np.divmod(distinct, size)
    by_chance = np.bincount(first, count)[first] * np.bincount(second, count)[second] / len(keys)
    order = np.lexsort((by_chance, -count))
    found = (first, second, count, np.log(count / by_chance), offsets_of(count)[:-1])
    first, second, count, score, starts = (each[order] for each in found)
    by_key = forms[np.argsort(keys, kind="stable")]
    return Attested(languages, first, second, count, score, starts, by_key)
