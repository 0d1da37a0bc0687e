"""Taking an expert's corrections back from EDICTOR."""

import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count as count_from
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .._compute.parallel import Workers, paused_collector
from ..alignment.columns import judged_positions
from ..alignment.repair import repaired
from ..alignment.sets import align_judgements
from ..data.judgements import EXPERT, Judgements, Slice
from ..data.wordlist import Wordlist
from ..errors import count, some
from ..formats.names import distinct_identifiers
from ..formats.output import write_dataset
from ..formats.source import Source, open_source
from .edictor import set_numbers
from .edits import Edit, Edited, read_edits

_SET_CHANGES = {
    "regrouped": "with other members than before",
    "new": "new",
    "dissolved": "dissolved",
    "realigned": "realigned",
    "confirmed": "confirmed",
}


class Move(NamedTuple):
    form: str
    old: str | None  # the set's ID; None for no set
    new: str | None


class _Row(NamedTuple):
    """A row of `Judgements`, in the order of its columns."""

    form: int
    cognateset: str
    method: str
    slice: Slice
    alignment: str
    confidence: float
    doubt: bool


@dataclass(frozen=True, eq=False, repr=False)
class Merged:
    source: Source
    judgements: Judgements
    changes: dict[str, str]  # for each set that was touched, a key of `_SET_CHANGES`
    moves: list[Move]
    notes: list[str]

    def summary(self) -> list[str]:
        lines = []
        for change, words in _SET_CHANGES.items():
            if sets := [id_ for id_, each in self.changes.items() if each == change]:
                lines.append(f"{count(len(sets), 'set')} {words}: {some(sets)}")
        if self.moves:
            moves = [f"{m.form} ({m.old or 'no set'} to {m.new or 'no set'})" for m in self.moves]
            lines.append(f"{count(len(moves), 'form')} moved: {some(moves)}")
        experts = int(self.judgements.is_expert.sum())
        return [
            *(lines or ["No set or alignment changed."]),
            f"The dataset has {count(experts, 'expert judgement')} and "
            f"{len(self.judgements) - experts:,} automatic.",
            *self.notes,
        ]

    def write(self, output: str | os.PathLike[str], force: bool = False) -> Path:
        """Write the dataset with the merged judgements, and return its metadata file."""
        tally = Counter(self.changes.values())
        confirmed = tally.pop("confirmed", 0)
        description = (
            f"Reviewed in EDICTOR, where {count(tally.total(), 'set')} changed and "
            f"{confirmed:,} more were confirmed."
        )
        return write_dataset(self.source, self.judgements, Path(output), description, {}, force)


def merge(
    source: Any, edited: str | os.PathLike[str], *, partial: bool = False, profile: Any = None
) -> Merged:
    """Apply a file from `iwsa.export --format edictor`, since edited, to its dataset.

    Sets whose members or alignments changed, and confirmed ones, become expert judgements.
    """
    opened = open_source(source, partial, profile)
    with paused_collector():
        return _apply(opened, read_edits(opened, Path(edited)))


def _apply(source: Source, read: Edited) -> Merged:
    wordlist, old = source.wordlist, read.judgements
    groups: dict[int, list[Edit]] = defaultdict(list)
    for edit in read.edits:
        groups[edit.number].append(edit)
    unplaced = groups.pop(0, [])
    shown = Counter(_old_set(old, edit) for edit in read.edits)
    ids = _set_ids(wordlist, old, groups)

    rows = dict(enumerate(_rows(old)))
    new_keys = count_from(len(old))
    changes: dict[str, str] = {}
    trusted: dict[str, dict[int, list[str]]] = {}
    for number, edits in groups.items():
        id_ = ids[number]
        change = _change(edits, [_old_set(old, edit) for edit in edits], id_, shown[id_])
        if change is None:
            continue
        changes[id_] = change
        keys = [next(new_keys) if edit.unit.row is None else edit.unit.row for edit in edits]
        for key, (unit, *_) in zip(keys, edits, strict=True):
            row = rows.get(key) or _Row(unit.form, "", "", unit.slice, "", np.nan, False)
            doubt = row.doubt and row.method == EXPERT and row.cognateset == id_
            rows[key] = row._replace(cognateset=id_, method=EXPERT, confidence=np.nan, doubt=doubt)
        if change != "confirmed":
            trusted[id_] = _trusted_alignments(old, dict(zip(keys, edits, strict=True)))
    for edit in unplaced:
        if edit.unit.row is not None:
            del rows[edit.unit.row]
    _repair_alignments(wordlist, rows, trusted)

    remaining = {row.cognateset for row in rows.values()}
    changes |= {id_: "dissolved" for id_ in old.cognateset if id_ not in remaining}
    moves = [
        Move(wordlist.form_ids[edit.unit.form], _old_set(old, edit), ids.get(edit.number))
        for edit in read.edits
        if _old_set(old, edit) != ids.get(edit.number)
    ]
    merged = _judgements(list(rows.values()))
    return Merged(source, merged, changes, moves, _notes(wordlist, read, merged))


def _old_set(old: Judgements, edit: Edit) -> str | None:
    return None if edit.unit.row is None else old.cognateset[edit.unit.row]


def _change(edits: list[Edit], origins: list[str | None], id_: str, before: int) -> str | None:
    if not before:
        return "new"
    if origins != [id_] * before:
        return "regrouped"
    if any(edit.is_realigned for edit in edits):
        return "realigned"
    return "confirmed" if any(edit.is_confirmed for edit in edits) else None


def _set_ids(wordlist: Wordlist, old: Judgements, groups: dict[int, list[Edit]]) -> dict[int, str]:
    """A set keeps the ID of the one that it continues, even if all sets were numbered anew."""
    numbers = set_numbers(old)
    claims = [
        (-members, numbers[id_] != number, number, id_)
        for number, edits in groups.items()
        for id_, members in Counter(_old_set(old, edit) for edit in edits).items()
        if id_ is not None
    ]
    ids: dict[int, str] = {}
    taken = set()
    # First the sets that kept their number and some of their members; then the largest overlaps.
    for _, _, number, id_ in sorted(claims, key=lambda claim: (claim[1], claim)):
        if number not in ids and id_ not in taken:
            ids[number] = id_
            taken.add(id_)
    stems = distinct_identifiers(wordlist.concepts.ids, "concept")
    taken = set(numbers)
    for number in sorted(groups.keys() - ids.keys()):
        stem = stems[wordlist.concept[groups[number][0].unit.form]]
        ids[number] = next(id_ for n in count_from(1) if (id_ := f"{stem}-{n}") not in taken)
        taken.add(ids[number])
    return ids


def _trusted_alignments(old: Judgements, edits: dict[int, Edit]) -> dict[int, list[str]]:
    """The rows of a changed set that are known to be aligned with each other."""
    origins = Counter(_old_set(old, edit) for edit in edits.values() if edit.unit.alignment)
    main = origins.most_common(1)[0][0] if origins else None
    widths = {len(edit.alignment) for edit in edits.values() if edit.is_realigned}
    return {
        key: edit.alignment
        for key, edit in edits.items()
        if len(edit.alignment) in widths or (edit.unit.alignment and _old_set(old, edit) == main)
    }


def _repair_alignments(
    wordlist: Wordlist, rows: dict[int, _Row], trusted: dict[str, dict[int, list[str]]]
) -> None:
    members = defaultdict(list)
    for key, row in rows.items():
        if row.cognateset in trusted:
            members[row.cognateset].append(key)
    keys = [key for each in members.values() for key in each]
    if not keys:
        return
    changed = replace(_judgements([rows[key] for key in keys]), alignment=[""] * len(keys))
    fresh = dict(zip(keys, align_judgements(wordlist, changed, Workers()).alignment, strict=True))
    segments = {
        key: [wordlist.segment_types[wordlist.segments[position]] for position in positions]
        for key, positions in zip(keys, judged_positions(wordlist, changed), strict=True)
    }
    for id_, own in members.items():
        aligned = repaired(
            {key: segments[key] for key in own},
            trusted[id_],
            {key: fresh[key].split() for key in own},
        )
        for key in own:
            rows[key] = rows[key]._replace(alignment=" ".join(aligned.get(key, [])))


def _rows(judgements: Judgements) -> list[_Row]:
    columns = [getattr(judgements, name) for name in _Row._fields]
    listed = (each.tolist() if isinstance(each, np.ndarray) else each for each in columns)
    return [_Row(*cells) for cells in zip(*listed, strict=True)]


def _judgements(rows: Sequence[_Row]) -> Judgements:
    types = {"form": np.int64, "confidence": float, "doubt": bool}
    columns: dict[str, Any] = {name: [getattr(row, name) for row in rows] for name in _Row._fields}
    columns |= {name: np.array(columns[name], kind) for name, kind in types.items()}
    return Judgements(**columns)


def _notes(wordlist: Wordlist, read: Edited, merged: Judgements) -> list[str]:
    def spanning(judgements: Judgements) -> set[str]:
        concepts = wordlist.concept[judgements.form].tolist()
        parts = Counter(id_ for id_, _ in set(zip(judgements.cognateset, concepts, strict=True)))
        return {id_ for id_, number in parts.items() if number > 1}

    notes = []
    if spread := sorted(spanning(merged) - spanning(read.judgements)):
        notes.append(f"Now spanning several concepts, in case a number was reused: {some(spread)}")
    if read.absent_forms:
        notes.append(f"Not in the file, and left as before: {count(read.absent_forms, 'form')}.")
    if read.other_columns:
        notes.append(f"Columns that were not merged: {', '.join(read.other_columns)}")
    return notes
