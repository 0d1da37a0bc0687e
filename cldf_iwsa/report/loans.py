"""Each loan with its source, and each word that families share, aligned as groups."""

from typing import Any

import numpy as np

from .._compute.arrays import Array, offsets_of
from ..alignment.sets import align_judgements, traces_of
from ..cognates.study import Study
from ..data.borrowings import UNKNOWN, Borrowings
from ..data.judgements import Judgements
from ..errors import InputError

_SOURCE, _RECEIVER, _SHARER = range(3)


def loan_groups(study: Study) -> tuple[dict[str, Any], dict[str, Array]]:
    """What `loans.js` reads. A group's source stands first."""
    wordlist = study.wordlist
    try:
        rows, is_loan = study.borrowings, study.is_loan
    except InputError:  # The corrections have warned of it.
        rows, is_loan = Borrowings.of(), np.zeros(len(wordlist), bool)
    role = np.full(len(wordlist), UNKNOWN)
    role[rows.target] = _SHARER
    role[rows.source[rows.source != UNKNOWN]] = _SOURCE
    role[is_loan] = _RECEIVER
    donor, confidence = np.full((2, len(wordlist)), float(UNKNOWN))
    for each in (rows, rows.take(rows.donor != UNKNOWN)):
        donor[each.target[::-1]] = each.donor[::-1]  # The experts' rows come first, and win.
    confidence[rows.target[::-1]] = rows.confidence[::-1] * 100
    forms = np.flatnonzero(role != UNKNOWN)
    group = np.unique(rows.groups(len(wordlist))[forms], return_inverse=True)[1]
    first_concept = np.full(len(forms), len(wordlist.concepts))
    np.minimum.at(first_concept, group, wordlist.concept[forms])
    family = wordlist.family[wordlist.language[forms]]
    order = np.lexsort((family, role[forms], group, first_concept[group]))
    forms, group = forms[order], group[order]
    members = Judgements.of_whole_forms(forms, list(map(str, group.tolist())), "")
    cells, offsets = traces_of(wordlist, align_judgements(wordlist, members, study.workers))
    form_start = np.repeat(wordlist.offsets[forms], np.diff(offsets))
    arrays = {
        "loanForm": forms,
        "loanRole": role[forms],
        "loanDonor": donor[forms],
        "loanConfidence": confidence[forms],
        "loanStarts": offsets_of(np.bincount(np.cumsum(np.diff(group, prepend=-1) != 0))[1:]),
        "loanCells": np.where(cells < 0, cells, cells - form_start),
        "loanCellStarts": offsets,
        "family": wordlist.family,
    }
    return {"families": [wordlist.families.get(id_, "") for id_ in wordlist.languages.ids]}, arrays
