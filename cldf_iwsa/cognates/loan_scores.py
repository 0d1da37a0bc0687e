"""Scores for inferred loans, against experts' marks."""

import numpy as np

from .._compute.arrays import Array
from ..data.borrowings import UNKNOWN
from ..data.wordlist import Wordlist
from .measures import bcubed
from .study import Study


def has_loans(gold: Study) -> bool:
    return bool(gold.is_loan.any() or len(gold.borrowings.target))


def score_loans(selected: Wordlist, gold: Study, inferred: Study) -> dict[str, float]:
    """Nothing, unless loans were sought and the experts mark some.

    With donors, a word counts if it is found to be the receiver; without, if it is shared at all.
    """
    options, found = inferred.options, inferred.inferred_loans
    is_sought = options.donors or not options.across_families and inferred.selected.family.max() > 0
    if not (is_sought and inferred.run and has_loans(gold)):
        return {}
    own, marked = inferred.wordlist, gold.borrowings
    is_scored = np.isin(np.arange(len(own)), inferred.selected.usable)
    is_scored &= ~own.languages.chosen(options.donors or [], "language")[own.language]
    form = np.array([selected.form_index.get(id_, UNKNOWN) for id_ in own.form_ids])
    scored = np.flatnonzero(is_scored & np.isin(form, selected.usable))
    form = form[scored]
    if options.donors:
        truth, ours = gold.is_loan[form], np.isin(scored, found.target[found.is_received])
    else:
        truth, ours = (
            gold.is_loan[form] | np.isin(form, marked.target),
            np.isin(scored, found.target),
        )
    if not truth.any():
        return {}
    scores = {f"loan_{name}": value for name, value in by_word(truth, ours).items()}
    if not options.donors and ((marked.cluster != "") | (marked.source != UNKNOWN)).any():
        groups = marked.groups(len(selected))[form], found.groups(len(own))[scored]
        scores |= {f"shared_{name}": value for name, value in bcubed(*groups).items()}
    return scores


def by_word(truth: Array, found: Array) -> dict[str, float]:
    hits, marked, claimed = (int(each.sum()) for each in (truth & found, truth, found))
    precision, recall = hits / max(claimed, 1), hits / marked
    return {"precision": precision, "recall": recall, "f": 2 * hits / (marked + claimed)}
