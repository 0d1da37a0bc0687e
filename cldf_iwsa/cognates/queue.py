"""The order in which an expert's time on concepts removes the most error."""

import numpy as np

from ..data.judgements import Judgements
from ..data.wordlist import Wordlist

_UNRATED = 0.5  # the doubt about a row of another program's, which states none


def concepts_to_review(wordlist: Wordlist, judgements: Judgements) -> list[str]:
    """By the number of words that are expected to be in a wrong set. Settled concepts drop out.

    Only stored confidences count, so no words are compared again.
    """
    is_open = ~judgements.is_expert
    doubt = np.nan_to_num(1 - judgements.confidence.round(3), nan=_UNRATED)[is_open]
    # A word that could have a set, but has none, is as open as one of unknown confidence.
    unplaced = np.setdiff1d(wordlist.compared, judgements.form)
    concept = wordlist.concept[np.append(judgements.form[is_open], unplaced)]
    expected = np.bincount(concept, np.append(doubt, np.full(len(unplaced), _UNRATED)))
    ids, expected = wordlist.concepts.ids, expected.round(3)  # Sums depend on the rows' order.
    ranked = sorted((-expected[each], ids[each]) for each in np.unique(concept).tolist())
    return [id_ for _, id_ in ranked]
