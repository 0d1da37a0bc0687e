"""Taking an expert's corrections back from EDICTOR."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count as count_from
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from .._compute.parallel import paused_collector
from ..alignment.sets import align_judgements
from ..cognates.study import Studied, Study
from ..data.judgements import EXPERT, Judgements, Slice
from ..data.wordlist import GAP, Wordlist
from ..errors import count, listed, some
from ..formats.cldf.corrections import (
    NO_LOAN,
    Correction,
    follow_corrections,
    store_corrections,
    with_own_forms,
)
from ..formats.cldf.provenance import REVIEWED, new_record
from ..formats.names import distinct_identifiers
from ..formats.source import Source
from ..options import FilePath, Reading
from .edictor import set_numbers
from .edits import Edit, Edited, read_edits
from .respelling import moved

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


class Merged(Study):
    """A dataset with an expert's corrections, which `write` stores.

    `changes` says what happened to each set that was touched, `moves` lists the forms that
    changed their set, and `corrections` the segments, loan marks and notes that changed.
    """

    def __init__(
        self, before: Study, source: Source, judgements: Judgements, changes: dict[str, str],
        moves: list[Move], corrections: list[Correction], notes: list[str],
    ) -> None:  # fmt: skip
        tally = Counter(changes.values())
        confirmed = tally.pop("confirmed", 0)
        description = (
            f"{REVIEWED}, where {count(tally.total(), 'set')} changed and "
            f"{confirmed:,} more were confirmed."
        )
        record = new_record(description, {"corrections": corrections} if corrections else {})
        steps = [*before.steps, record]
        self.found, self.changes, self.moves, self.notes = judgements, changes, moves, notes
        self.corrections, loans = corrections, before.unwritten_loans
        if unmarked := [source.wordlist.form_index[form] for form in self.unmarked]:
            loans = before.inferred_loans
            loans = loans.take(~np.isin(loans.target, unmarked))
        state = judgements, steps, before.start, loans
        super().__init__(source, before.workers, None, False, *state)

    @property
    def unmarked(self) -> list[str]:
        """The IDs of the forms whose loan mark the expert took away."""
        return [e.form for e in self.corrections if (e.what, e.new) == ("loan", NO_LOAN)]

    def summary(self) -> list[str]:
        """What changed, in a few lines."""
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
            *self._corrected(),
            f"The dataset has {count(experts, 'expert judgement')} and "
            f"{len(self.judgements) - experts:,} automatic.",
            *self.notes,
        ]

    def _corrected(self) -> list[str]:
        forms: dict[str, list[str]] = defaultdict(list)
        for form, what, old, new in self.corrections:
            if what == "segments":
                forms["with corrected segments"].append(f"{form} ({old or 'none'} to {new})")
            elif what == "note":
                forms["with a changed note" if old else "with a new note"].append(form)
            else:
                forms["no longer a loan" if new == NO_LOAN else "marked as a loan"].append(form)
        return [f"{count(len(e), 'form')} {words}: {listed(e)}" for words, e in forms.items()]


def merge(
    source: Studied, edited: FilePath, *, partial: bool = False, **reading: Unpack[Reading]
) -> Merged:
    """Take an expert's corrections back. Changed and confirmed sets become expert judgements.

    source: the dataset or the `Result` that was exported in the format `edictor`.
    edited: that file, since edited, or the report's corrections. One from other words or other
        sets raises `InputError`; a few words that were corrected meanwhile are passed over.
    partial, reading: as they were for the export.
    """
    study = Study.open(source, None, partial, **reading)
    with paused_collector():
        return _apply(read_edits(study, Path(edited)))


def _apply(read: Edited) -> Merged:
    study, source, old = read.study, _corrected_source(read), read.judgements
    wordlist = source.wordlist
    groups: dict[int, list[Edit]] = defaultdict(list)
    for edit in read.edits:
        groups[edit.number].append(edit)
    unplaced = groups.pop(0, [])
    shown = Counter(_old_set(old, edit) for edit in read.edits if not edit.is_gone)
    ids = _set_ids(wordlist, old, groups)

    added = [edit.unit for edits in groups.values() for edit in edits if edit.unit.row is None]
    rows = Judgements.joined(
        old, Judgements.of([unit.form for unit in added], slice=[unit.slice for unit in added])
    )
    sets, methods, alignments = map(rows.listed, ("cognateset", "method", "alignment"))
    new_rows, changes, trusted = count_from(len(old)), {}, dict[int, str]()
    for number, edits in groups.items():
        id_ = ids[number]
        if change := _change(edits, [_old_set(old, edit) for edit in edits], id_, shown[id_]):
            changes[id_] = change
            own = {next(new_rows) if e.unit.row is None else e.unit.row: e for e in edits}
            for row in own:
                rows.doubt[row] &= methods[row] == EXPERT and sets[row] == id_
                sets[row], methods[row], rows.confidence[row] = id_, EXPERT, np.nan
            trusted |= {} if change == "confirmed" else _trusted_alignments(old, own)
    kept = np.delete(np.arange(len(rows)), [e.unit.row for e in unplaced if e.unit.row is not None])
    altered = {id_ for id_, change in changes.items() if change != "confirmed"}
    # A corrected word is fitted into its set again, which vouches for nothing.
    refitted = {sets[r] for r in kept.tolist() if rows.form[r] in read.respelt} - altered
    trusted |= {row: alignments[row] for row in kept.tolist() if sets[row] in refitted}
    stale = np.array([r for r in kept.tolist() if sets[r] in altered or sets[r] in refitted], int)
    rows = replace(rows, cognateset=sets, method=methods)
    changed = replace(rows.take(stale), alignment=[trusted.get(row, "") for row in stale.tolist()])
    mended = align_judgements(wordlist, changed, study.workers, keep=True)
    for row, alignment in zip(stale.tolist(), mended.alignment, strict=True):
        alignments[row] = alignment
    merged = replace(rows, alignment=alignments).take(kept)

    remaining = set(merged.cognateset)
    changes |= {id_: "dissolved" for id_ in old.cognateset if id_ not in remaining}
    moves = [
        Move(wordlist.form_ids[edit.unit.form], _old_set(old, edit), ids.get(edit.number))
        for edit in read.edits
        if _old_set(old, edit) != ids.get(edit.number)
    ]
    notes = _notes(wordlist, read, merged)
    if not old.is_expert.any() and study.source.has_experts:
        notes.append(
            "It also holds earlier expert sets. For the words that this review did not vouch for, "
            "--extend keeps to those, and never joins them with the reviewed sets."
        )
    return Merged(study, source, merged, changes, moves, read.corrections, notes)


def _corrected_source(read: Edited) -> Source:
    source = read.study.source
    if not read.corrections:
        return source
    package, forms = with_own_forms(source.package)
    wordlist = store_corrections(forms, source.wordlist, read.corrections)

    def now(form: int, part: Slice) -> Slice:
        if not (part and form in read.respelt):
            return part
        return moved(part, source.wordlist.segments_of(form), wordlist.segments_of(form))

    if read.respelt:
        follow_corrections(source.package, source.wordlist, package, wordlist, now)
    return replace(source, package=package, wordlist=wordlist, notes=list(source.notes))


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


def _trusted_alignments(old: Judgements, edits: dict[int, Edit]) -> dict[int, str]:
    """The rows of a changed set that are known to be aligned with each other."""
    origins = Counter(_old_set(old, edit) for edit in edits.values() if edit.unit.alignment)
    main = origins.most_common(1)[0][0] if origins else None
    widths = {len(edit.alignment) for edit in edits.values() if edit.is_realigned}
    trusted = {
        row: old.alignment[row].split()
        if edit.unit.alignment and not edit.is_realigned
        else edit.alignment
        for row, edit in edits.items()
        if len(edit.alignment) in widths or (edit.unit.alignment and _old_set(old, edit) == main)
    }
    width = max(map(len, trusted.values()), default=0)
    return {row: " ".join(cells + [GAP] * (width - len(cells))) for row, cells in trusted.items()}


def _notes(wordlist: Wordlist, read: Edited, merged: Judgements) -> list[str]:
    def spanning(judgements: Judgements) -> set[str]:
        concepts = wordlist.concept[judgements.form].tolist()
        parts = Counter(id_ for id_, _ in set(zip(judgements.cognateset, concepts, strict=True)))
        return {id_ for id_, number in parts.items() if number > 1}

    notes = []
    if spread := sorted(spanning(merged) - spanning(read.judgements)):
        notes.append(f"Now spanning several concepts, in case a number was reused: {some(spread)}")
    for forms, what in ((read.other_words, "word"), (read.other_sets, "set or alignment")):
        if forms:
            notes.append(f"Not merged, since the dataset's {what} has changed: {', '.join(forms)}")
    if read.other_ipa:
        notes.append(f"IPA that is not the dataset's, which stays: {', '.join(read.other_ipa)}")
    for form in sorted(read.respelt.keys() & wordlist.unjudged.keys()):
        notes.append(f"A run will leave out {wordlist.form_ids[form]}: {wordlist.unjudged[form]}")
    if read.absent_forms:
        notes.append(f"Not in the file, and left as before: {count(read.absent_forms, 'form')}.")
    if read.other_columns:
        notes.append(f"Columns that were not merged: {', '.join(read.other_columns)}")
    return notes
