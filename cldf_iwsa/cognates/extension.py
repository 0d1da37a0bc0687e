"""Extending experts' judgements: their sets stay as they are, and the other words are placed."""

from dataclasses import dataclass, replace

import numpy as np

from .._compute.arrays import Array, factorise
from ..data.judgements import UNJUDGED, Judgements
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

    @classmethod
    def of(cls, judgements: Judgements, wordlist: Wordlist, words: Words) -> "Given":
        rows = judgements.row_of_segments(wordlist)[words.spans.start]
        judged = np.flatnonzero(rows != UNJUDGED)
        sets = (judgements.cognateset[row] for row in rows[judged].tolist())
        labels = np.full(len(words), UNJUDGED)
        labels[judged] = factorise(zip(words.concept[judged].tolist(), sets, strict=True))[1]
        return cls(judgements, rows, labels)

    def extended(self, inferred: Judgements, words: Array) -> Judgements:
        """All the experts' rows, and the inferred ones of the words that they left unjudged.

        `words` has each inferred row's word. A set with an expert's word in it takes that ID.
        """
        experts, rows = self.judgements, self.rows[words]
        names = {
            inferred.cognateset[index]: experts.cognateset[rows[index]]
            for index in np.flatnonzero(rows != UNJUDGED).tolist()
        }
        new = inferred.take(np.flatnonzero(rows == UNJUDGED))
        taken = {*experts.cognateset, *new.cognateset}
        for id_ in sorted(set(experts.cognateset).intersection(new.cognateset).difference(names)):
            names[id_] = id_
            while names[id_] in taken:
                names[id_] += "a"
            taken.add(names[id_])
        both = Judgements.joined(
            replace(experts, confidence=np.nan_to_num(experts.confidence, nan=1.0)),
            replace(new, cognateset=[names.get(id_, id_) for id_ in new.cognateset]),
        )
        starts = np.array([part[0] if part else 0 for part in both.slice])
        return both.take(np.lexsort((starts, both.form)))


def constrained(distances: Array, labels: Array, closed: bool) -> Array:
    """Distances under which UPGMA joins each given set first, and never two of them.

    `closed` sets take no other word either.
    """
    is_given = labels != UNJUDGED
    fixed = (np.logical_or if closed else np.logical_and).outer(is_given, is_given)
    known = np.where(np.equal.outer(labels, labels), -1, _APART)
    return np.where(fixed, known, distances).astype(np.float32)
