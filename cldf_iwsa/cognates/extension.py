"""Extending experts' judgements: their sets stay as they are, and the other words are placed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from .._compute.arrays import Array, factorise
from ..data.judgements import COLUMNS, UNJUDGED, Judgements
from ..data.wordlist import Wordlist
from ..pairwise.words import Words

# No average over a concept's words brings this down to a threshold.
_APART = 1e12


@dataclass(frozen=True, eq=False)
class Given:
    """The experts' judgements, and how they bear on the words that are compared."""

    judgements: Judgements
    rows: Array  # for each word, the first of the judgements that covers it, or `UNJUDGED`
    labels: Array  # for each word, a number for that row's set within its concept
    origin: Array  # for each judgement, 0 or the number of a further dataset that has its set

    @classmethod
    def of(cls, judgements: Judgements, wordlist: Wordlist, words: Words) -> Given:
        """Only one dataset's sets get labels: nobody has said that another's differ from them."""
        rows = judgements.row_of_segments(wordlist)[words.spans.start]
        origin = _origins(judgements, wordlist)
        judged = np.flatnonzero(np.append(origin, 1)[rows] == 0)
        sets = (judgements.cognateset[row] for row in rows[judged].tolist())
        labels = np.full(len(words), UNJUDGED)
        labels[judged] = factorise(zip(words.concept[judged].tolist(), sets, strict=True))[1]
        return cls(judgements, rows, labels, origin)

    def extended(self, inferred: Judgements, words: Array) -> Judgements:
        """All the experts' rows, and the inferred ones of the words that they left unjudged.

        `words` has each inferred row's word. A set with an expert's word in it takes that ID.
        """
        experts, rows = self.judgements, self.rows[words]
        names = {
            inferred.cognateset[index]: experts.cognateset[rows[index]]
            for index in np.flatnonzero(self.labels[words] != UNJUDGED).tolist()
        }
        experts = replace(experts, confidence=np.nan_to_num(experts.confidence, nan=1.0))
        if self.origin.any():
            experts = self._linked(experts, inferred, rows, names)
        new = inferred.take(np.flatnonzero(rows == UNJUDGED))
        taken = {*experts.cognateset, *new.cognateset}
        for id_ in sorted(set(experts.cognateset).intersection(new.cognateset).difference(names)):
            names[id_] = id_
            while names[id_] in taken:
                names[id_] += "a"
            taken.add(names[id_])
        both = Judgements.joined(
            experts, replace(new, cognateset=[names.get(id_, id_) for id_ in new.cognateset])
        )
        starts = np.array([part[0] if part else 0 for part in both.slice])
        return both.take(np.lexsort((starts, both.form)))

    def _linked(
        self, experts: Judgements, inferred: Judgements, rows: Array, names: dict[str, str]
    ) -> Judgements:
        """Each set of a further dataset goes, whole, where at least half of its words went.

        Two sets of one dataset never meet. Rows that join another's set count as inferred.
        """
        origin = dict(zip(experts.cognateset, self.origin.tolist(), strict=True))
        votes = defaultdict(list)
        for index in np.flatnonzero(np.append(self.origin, 0)[rows]).tolist():
            votes[experts.cognateset[rows[index]], inferred.cognateset[index]].append(index)
        sizes = Counter(set_ for (set_, _), voters in votes.items() for _ in voters)
        columns = {name: experts.listed(name) for name in COLUMNS}
        now: dict[str, str] = {}  # the ID of each set that has found its place
        holds = set(origin.items())
        for set_, found in sorted(votes, key=lambda pair: (-len(votes[pair]), pair)):
            voters, target = votes[set_, found], names.setdefault(found, now.get(set_, set_))
            is_free = (target, origin[set_]) not in holds and 2 * len(voters) >= sizes[set_]
            if set_ not in now and is_free:
                now[set_] = target
                holds.add((target, origin[set_]))
                surest = max(voters, key=inferred.confidence.__getitem__)
                link = replace(inferred.take(np.array([surest])), cognateset=[target])
                for name, row in product(COLUMNS.keys() - {"slice"}, experts.rows_of_sets[set_]):
                    columns[name][row] = link.listed(name)[0]
            now.setdefault(set_, set_)
        return Judgements.of(experts.form, **columns)


def _origins(judgements: Judgements, wordlist: Wordlist) -> Array:
    """0 for the dataset with the most judgements, and for each set that has a word of it."""
    if wordlist.origin is None:
        return np.zeros(len(judgements), int)
    origin, sets = wordlist.origin[judgements.form] + 1, factorise(judgements.cognateset)[1]
    origin[origin == np.bincount(origin).argmax()] = 0
    of_set = np.full(len(judgements), origin.max())
    np.minimum.at(of_set, sets, origin)
    return of_set[sets]


def constrained(distances: Array, labels: Array, closed: bool) -> Array:
    """Distances under which UPGMA joins each given set first, and never two of them.

    `closed` sets take no other word either.
    """
    is_given = labels != UNJUDGED
    fixed = (np.logical_or if closed else np.logical_and).outer(is_given, is_given)
    known = np.where(np.equal.outer(labels, labels), -1, _APART)
    return np.where(fixed, known, distances).astype(np.float32)
