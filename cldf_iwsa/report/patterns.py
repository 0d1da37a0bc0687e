"""The correspondence patterns, the columns that attest them, and the irregular sounds."""

from typing import Any

import numpy as np

from .._compute.arrays import Array, offsets_of, ranges
from ..cognates.study import Study
from ..correspondences.api import Patterns
from ..correspondences.cover import ABSENT
from ..correspondences.sites import SILENT
from ..data.judgements import UNJUDGED
from .entries import Entries


def pattern_tables(
    study: Study, entries: Entries, is_loan: Array, sounds: list[str]
) -> tuple[dict[str, Any], dict[str, Array]]:
    """What `patterns.js` reads. Sounds are indices into `sounds`."""
    found, traces = Patterns(study, is_loan=is_loan), study.traces
    entry_of = np.zeros(len(study.judgements), np.int64)
    judged = np.flatnonzero(entries.row != UNJUDGED)
    entry_of[entries.row[judged]] = judged
    # All aligned rows of a set have the same columns.
    by_width = judged[np.argsort(traces.widths[entries.row[judged]], kind="stable")]
    row_of_set = np.zeros(len(entries.set_ids), np.int64)
    row_of_set[entries.set[by_width]] = entries.row[by_width]
    widths = traces.widths[row_of_set]
    pattern, language = np.nonzero(found.cover.sounds[1:] != ABSENT)
    number = {sound: index for index, sound in enumerate(sounds)}
    irregular = [
        (entry_of[e.row], e.column - 1, number[e.expected], e.pattern, e.surprise * 10)
        for e in found.irregular
    ]
    arrays = {
        "patternOfColumn": found.of_cells[ranges(traces.offsets[row_of_set], widths)],
        "columnStarts": offsets_of(widths),
        "patternSets": found.cover.sets,
        "patternStarts": offsets_of(np.bincount(pattern + 1, minlength=len(found) + 1)),
        "patternLanguage": found.sites.languages[language],
        "patternSound": (found.cover.sounds[pattern + 1, language] - SILENT).clip(0),
        "irregular": np.array(irregular).ravel(),
    }
    return {"patternContexts": found.contexts, "patternNotes": found.unchecked_notes}, arrays
