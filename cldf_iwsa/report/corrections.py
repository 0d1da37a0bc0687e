"""What the page needs to write a file that `iwsa.merge` takes, and to name the next commands."""

import json
import re
import shlex
from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..cognates.study import Study
from ..data.judgements import UNJUDGED, Judgements
from ..formats.cldf.corrections import read_notes
from ..formats.files.escapes import FORMULA_STARTS
from ..review.edictor import Line, exported_lines, lines_of, loan_marks, set_numbers, sets_header
from .entries import Entries
from .packing import packed_json

NO_UNIT = -1
_UNSTORED_MORPHEMES = (
    "These sets of morphemes are not stored, so they cannot be corrected here. "
    "Run iwsa.cognates with --partial, and make a report of its output."
)


class Correctable(NamedTuple):
    rows: str  # the export to EDICTOR, column by column, packed
    data: dict[str, Any]
    arrays: dict[str, Array]


def correctable(study: Study, entries: Entries, is_stored: bool) -> Correctable:
    """Sets that were inferred for the page are new to the dataset, whose rows then have none."""
    judgements, is_loan = study.judgements, loan_marks(study)
    stored = judgements if is_stored else Judgements.of()
    lines = exported_lines(study) if is_stored else list(lines_of(study.source, stored, is_loan))
    columns = dict(
        zip(lines[0].cells, zip(*(e.cells.values() for e in lines), strict=True), strict=True)
    )
    is_read_only = judgements.is_partial and not is_stored
    units = _units(study, entries, lines, is_stored)
    numbers = set_numbers(judgements)
    rows = packed_json(columns)
    identity = json.dumps([rows, entries.form.tolist(), entries.set.tolist(), entries.set_ids])
    data = {
        "fingerprint": sha256(identity.encode()).hexdigest(),
        "whyReadOnly": _UNSTORED_MORPHEMES * is_read_only,
        "setsHeader": sets_header(stored),
        "formulaStarts": FORMULA_STARTS,
        "formNotes": {f: note for f, note in enumerate(read_notes(study.source.forms)) if note},
    }
    arrays = {
        "unit": np.full_like(units, NO_UNIT) if is_read_only else units,
        "setNumber": np.array([numbers[id_] for id_ in entries.set_ids]),
        "loan": is_loan,
    }
    return Correctable(rows, data, arrays)


def _units(study: Study, entries: Entries, lines: Sequence[Line], is_stored: bool) -> Array:
    """For each entry, which of the set numbers in its form's row is its own, or `NO_UNIT`."""
    of_row, of_free_part = np.full(len(study.judgements) + 1, NO_UNIT), {}
    for line in lines:
        for number, unit in enumerate(line.units):
            if unit.row is None:
                of_free_part[unit.form, unit.slice] = number
            else:
                of_row[unit.row] = number
    units = of_row[entries.row]
    cells, offsets = entries.traces
    for entry in np.flatnonzero((entries.row == UNJUDGED) | (not is_stored)).tolist():
        form = int(entries.form[entry])
        part = cells[offsets[entry] : offsets[entry + 1]] - study.wordlist.offsets[form]
        whole = of_free_part.get((form, ()), NO_UNIT)
        units[entry] = of_free_part.get((form, tuple(part.tolist())), whole)
    return units


def next_commands(study: Study, arguments: Sequence[str]) -> dict[str, Any]:
    """The page puts the saved file's name between the two halves of `merge`."""
    stem = re.sub(r"[^A-Za-z0-9_-]+", "-", study.source.name).strip("-")[:60] or "wordlist"
    again = ["cldfbench", "iwsa.cognates", f"{stem}-reviewed", "--extend", *_run_options(study)]
    dataset, *options = arguments or ["DATASET"]
    return {
        "stem": stem,
        "merge": [
            shlex.join(["cldfbench", "iwsa.merge", dataset]),
            shlex.join([*options, "--output", f"{stem}-reviewed"]),
        ],
        "extend": [
            shlex.join([*again, "--output", f"{stem}-extended"]),
            f"cldfbench iwsa.report {stem}-extended",
        ],
        "namesDataset": bool(arguments),
    }


def _run_options(study: Study) -> list[str]:
    """Those that say which words may be cognate. Without them the next run would differ."""
    options, words = study.options, []
    if options.across_families and study.selected.family.max() > 0:
        words.append("--across-families")
    for name in ("donors", "languages", "concepts"):
        if chosen := getattr(options, name):
            words += [f"--{name}", *chosen]
    return words
