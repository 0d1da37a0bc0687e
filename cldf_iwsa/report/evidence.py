"""Why each word is where it is, and where the comparison contradicts the experts."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..clustering import upgma_labels
from ..cognates.borrowing import families_of
from ..cognates.comparison import Comparison
from ..cognates.families import Descent
from ..data.judgements import UNJUDGED, Judgements
from ..data.wordlist import unrelated
from .entries import NO_WORD, Entries, words_of

NEAREST = 5
NO_ENTRY = -1
# Two groups of words are confidently cognate above this mean probability, and not below 1 less it.
CONFIDENT = 0.8


class Evidence(NamedTuple):
    """For each entry. Others are counted from their concept's first, or are `NO_ENTRY`."""

    nearest: Array
    nearest_probability: Array
    own_probability: Array  # the mean over the other words of its set
    rival: Array  # the nearest entry of the next best set
    rival_probability: Array  # the mean over that set


class Disagreement(NamedTuple):
    joins: bool  # whether the experts keep the two groups apart, or else together
    percent: int
    few: list[int]  # entries
    many: list[int]
    sets: tuple[str, str]  # the experts'


def weigh_entries(entries: Entries, comparison: Comparison, workers: Workers) -> Evidence:
    """A set of another family is no word's next best."""
    size, families = len(entries.form), families_of(comparison)[comparison.words.language]
    found = Evidence(
        np.full((size, NEAREST), NO_ENTRY, np.int32),
        np.zeros((size, NEAREST), np.float32),
        np.full(size, np.nan, np.float32),
        np.full(size, NO_ENTRY, np.int32),
        np.zeros(size, np.float32),
    )

    def weigh_concept(concept: int) -> None:
        members, distances = comparison.matrix(concept)
        listed = comparison.words.concepts[concept]
        start, stop = entries.concept_starts[listed : listed + 2]
        places = np.flatnonzero(entries.word[start:stop] != NO_WORD)
        own = start + places
        word, sets = entries.word[own] - members[0], entries.set[own]
        is_other = word[:, None] != word
        probability = (1 - distances[word][:, word]) * is_other
        ranked = np.where(is_other, probability, -1)
        rows = np.arange(len(own))

        ids, group = np.unique(sets, return_inverse=True)
        starts = np.sort(np.unique(group, return_index=True)[1])  # A set's entries lie together.
        ids, group = ids[group[starts]], np.searchsorted(starts, rows, side="right") - 1
        others = np.add.reduceat(is_other, starts, axis=1, dtype=np.int32)
        means = np.add.reduceat(probability, starts, axis=1) / np.maximum(others, 1)
        means[(others == 0) | (ids == UNJUDGED)] = -1
        found.own_probability[own] = np.where(means[rows, group] < 0, np.nan, means[rows, group])
        means[rows, group] = -1
        means[np.logical_and.reduceat(unrelated(families[entries.word[own]]), starts, axis=1)] = -1
        best = means.argmax(axis=1)
        rival = np.where(group == best[:, None], ranked, -1).argmax(axis=1)
        found.rival[own] = np.where(means[rows, best] < 0, NO_ENTRY, places[rival])
        found.rival_probability[own] = means[rows, best].clip(0)

        for rank in range(NEAREST):
            near = ranked.argmax(axis=1)
            found.nearest[own, rank] = np.where(ranked[rows, near] < 0, NO_ENTRY, places[near])
            found.nearest_probability[own, rank] = ranked[rows, near].clip(0)
            ranked[rows, near] = -1

    workers.run(weigh_concept, range(len(comparison.words.concepts)), "Gathering the evidence")
    return found


def disagreements(
    entries: Entries, experts: Judgements, comparison: Comparison, is_loan: Array
) -> list[Disagreement]:
    """Groups of words that we would confidently join or part against the experts, surest first."""
    words = comparison.words
    entry_of = dict(zip(entries.word.tolist()[::-1], range(len(entries.word))[::-1], strict=True))
    sets_of: dict[int, list[str]] = {}
    judged = words_of(comparison.wordlist, experts, words).tolist()
    for word, id_ in zip(judged, experts.cognateset, strict=True):
        if word != NO_WORD and word in entry_of:
            sets_of.setdefault(word, []).append(id_)
    found = []
    descent = Descent(families_of(comparison)[words.language], is_loan[words.spans.form])
    for concept in np.unique(words.concept[list(sets_of)]).tolist():
        members, distances = comparison.matrix(concept)
        allowed = np.where(descent.of(members).apart(), np.float32(1), distances)
        labels = upgma_labels(allowed, float(comparison.options.cutoff)).tolist()
        # The words on which the experts and we agree, for each pair of their set and ours.
        groups: dict[tuple[str, int], list[int]] = {}
        for place, word in enumerate(members.tolist()):
            if len(sets_of.get(word, [])) == 1:
                groups.setdefault((sets_of[word][0], labels[place]), []).append(place)
        largest: dict[object, tuple[str, int]] = {}
        for key in sorted(groups, key=lambda key: -len(groups[key])):
            for joins, shared in enumerate(key):
                main = largest.setdefault(shared, key)
                mean = 1 - float(distances[np.ix_(groups[key], groups[main])].mean())
                if main != key and (mean if joins else 1 - mean) >= CONFIDENT:
                    few, many = ([entry_of[w] for w in members[groups[k]]] for k in (key, main))
                    sets = key[0], main[0]
                    found.append((mean, bool(joins), sorted(few), sorted(many), sets))
    found.sort(key=lambda each: -abs(each[0] - 0.5))
    return [Disagreement(joins, round(mean * 100), a, b, ids) for mean, joins, a, b, ids in found]


def expert_sets(
    entries: Entries, experts: Judgements, comparison: Comparison, disputes: list[Disagreement]
) -> list[tuple[str, list[int]]]:
    """Each of the experts' sets that a disagreement names, with all of its entries."""
    keys = zip(entries.form.tolist(), entries.word.tolist(), strict=True)
    entry_of: dict[tuple[int, int], int] = {}
    for entry, (form, word) in enumerate(keys):
        entry_of.setdefault((form, word), entry)
        entry_of.setdefault((form, NO_WORD), entry)
    forms = experts.form.tolist()
    words = words_of(comparison.wordlist, experts, comparison.words).tolist()

    def entry_in(row: int) -> int:
        return entry_of.get((forms[row], words[row]), entry_of[forms[row], NO_WORD])

    named = dict.fromkeys(id_ for each in disputes for id_ in each.sets)
    return [(id_, sorted(set(map(entry_in, experts.rows_of_sets[id_])))) for id_ in named]
