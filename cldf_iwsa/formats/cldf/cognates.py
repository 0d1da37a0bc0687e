"""From a dataset's cognate tables to `Judgements`, and back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import csvw
import numpy as np

from ...data.judgements import COLUMNS, EXPERT, Judgements, Slice, names_experts
from ...data.wordlist import Wordlist
from ...errors import count, listed, tally
from ..names import distinct_identifiers
from . import schema
from .forms import split_segments
from .labels import Label, is_no_set, labels_in, left_out, notes_on, remarks_among, restarting_sets
from .package import Component, Package, is_ours
from .schema import FORMER_ROLE
from .slices import read_slices, slice_cells

COGNATE_COLUMNS = [
    schema.column("ID", "id", required=True),
    schema.column("Form_ID", "formReference", required=True),
    *(schema.column(each.header, each.term, **each.csvw) for each in COLUMNS.values()),
]
_TYPED = re.compile(r"[,;?*(]| or ")


class Read(NamedTuple):
    judgements: Judgements
    rows: list[int]  # for each, its row in the table
    notes: list[str]


def judgement_tables(package: Package) -> list[csvw.Table]:
    """Where judgements may be, the current ones first."""
    specs = [*package.specs("CognateTable"), *package.specs("CognateTable", FORMER_ROLE)[::-1]]
    forms, are_ours = package.component("FormTable"), all(map(is_ours, specs))
    if forms and (forms.declared("cognatesetReference") or forms.declared("Cognacy") and are_ours):
        specs.append(forms.spec)
    return specs


def has_expert_rows(table: Component) -> bool:
    """Far quicker than reading them."""
    sets = table.cells(_term_of_sets(table)) or []
    methods = table.cells(COLUMNS["method"].header) or [""] * len(sets)
    by_hand = set(filter(names_experts, set(methods)))
    return any(by in by_hand and not is_no_set(s) for s, by in zip(sets, methods, strict=False))


def all_expert_rows(tables: Iterable[Judgements]) -> Judgements | None:
    """The expert rows of tables that come newest first; for each form, those of the newest.

    A table whose rows mostly recur in newer ones was their starting point. It adds only the forms
    that all of those have in an inferred set, since a reviewer may have struck the others out.
    """
    found: Judgements | None = None
    for table in tables:
        rows, inferred = table.take(np.flatnonzero(table.is_expert)), table.form[~table.is_expert]
        if found is None:
            found, undecided = rows if len(rows) else None, inferred
        elif len(rows):
            newer = set(zip(found.form.tolist(), found.cognateset, strict=True))
            recurring = sum(
                map(newer.__contains__, zip(rows.form.tolist(), rows.cognateset, strict=True))
            )
            is_new = ~np.isin(rows.form, found.form)
            if 2 * recurring >= len(rows):
                is_new &= np.isin(rows.form, undecided)
            rows, undecided = rows.take(np.flatnonzero(is_new)), np.intersect1d(undecided, inferred)
            taken = set(found.cognateset)
            sets = [f"{set_}-earlier" if set_ in taken else set_ for set_ in rows.cognateset]
            found = Judgements.joined(found, replace(rows, cognateset=sets))
    return found


def read_codings(
    package: Package, table: Component, forms: Component, wordlist: Wordlist
) -> tuple[list[Judgements], list[str]]:
    """The rows of each method: the experts' first, then by size. A table of ours is one coding."""
    found, _, notes = read_judgements(package, table, forms, wordlist)
    found = _with_experts_united(found, notes)
    if is_ours(table.spec):
        found = _within_concepts(found, wordlist, []) if EXPERT in found.method else found
        return [found] if len(found) else [], notes
    rows_of = _rows_of_methods(found)
    if len(rows_of) > 1:
        sizes = (f"{method} ({count(len(rows), 'row')})" for method, rows in rows_of.items())
        notes.append(f"The codings of {table.spec.url} are never mixed: {listed(sizes)}.")
    codings = [found.take(np.array(r)) if len(rows_of) > 1 else found for r in rows_of.values()]
    # A set that a table of its own lists is one set, however many concepts it spans.
    if not table.foreign_key("cognatesetReference"):
        codings = [_without_remarks(each, wordlist, notes) for each in codings]
        codings = [_within_concepts(each, wordlist, notes) for each in codings]
    return codings, notes


def _rows_of_methods(found: Judgements) -> dict[str, list[int]]:
    """The experts' first, then by size."""
    rows_of: dict[str, list[int]] = {}
    for row, method in enumerate(found.method):
        rows_of.setdefault(method, []).append(row)
    return dict(sorted(rows_of.items(), key=lambda e: (e[0] != EXPERT, -len(e[1]), e[0])))


def _with_experts_united(found: Judgements, notes: list[str]) -> Judgements:
    """Their rows under one name, apart from a second opinion on forms that are judged already."""
    if not any(map(names_experts, set(found.method) - {EXPERT})):
        return found
    judged: set[int] = set()
    names = {}
    for method, rows in _rows_of_methods(found).items():
        forms = set(found.form[rows].tolist())
        if names_experts(method) and 2 * len(forms & judged) < len(forms):
            judged |= forms
            names[method] = EXPERT
    if others := [repr(method) for method in names if method != EXPERT]:
        notes.append(f"Took the rows of {listed(others)} for the experts'.")
    return replace(found, method=[names.get(method, method) for method in found.method])


def _without_remarks(coding: Judgements, wordlist: Wordlist, notes: list[str]) -> Judgements:
    """A morpheme that is named by a word may well recur in many concepts, so those stay."""
    remarks = remarks_among(coding.cognateset, wordlist.concept[coding.form].tolist())
    if not remarks or coding.is_partial:
        return coding
    notes.append(left_out([set_ for set_ in coding.cognateset if set_ in remarks]))
    return coding.take(np.flatnonzero([set_ not in remarks for set_ in coding.cognateset]))


def _within_concepts(coding: Judgements, wordlist: Wordlist, notes: list[str]) -> Judgements:
    pairs = list(zip(coding.cognateset, wordlist.concept[coding.form].tolist(), strict=True))
    # `0` stays as it is, to be known for a placeholder.
    distinct = {pair for pair in pairs if pair[0] != "0"}
    names, spread = restarting_sets(distinct), Counter(set_ for set_, _ in distinct)
    if spanning := sorted(set_ for set_, n in spread.items() if n > 1 and set_ not in names):
        notes.append(f"Sets that span concepts: {tally(spanning)}.")
    if not names:
        return coding
    concepts = {concept for set_, concept in pairs if set_ in names}
    notes.append(
        f"The {coding.method[0]} sets restart in {count(len(concepts), 'concept')}, "
        "so none of those spans two."
    )
    stems = distinct_identifiers(wordlist.concepts.ids, "concept", "_")
    return replace(coding, cognateset=[f"{stems[c]}-{s}" if s in names else s for s, c in pairs])


def read_judgements(
    package: Package, table: Component, forms: Component, wordlist: Wordlist
) -> Read:
    """One judgement for each form and set that a row names. Faulty rows are left out."""
    notes: list[str] = []
    rows, sets, doubtful = _sets(table, table.table is forms.table, notes)
    form = rows
    slices: list[Slice | str] = [()] * len(rows)
    if table.table is not forms.table:
        faults: dict[int, str] = {}
        kept, form = _forms(package, table, rows, wordlist, faults)
        slices, unit = read_slices(table, _at(kept, rows), form, forms, wordlist)
        notes += unit
        faults |= {rows[n]: s for n, s in zip(kept, slices, strict=True) if isinstance(s, str)}
        table.report(faults, len(set(rows)))
        if faults:
            good = [place for place, each in enumerate(slices) if not isinstance(each, str)]
            form, slices, kept = _at(good, form), _at(good, slices), _at(good, kept)
        rows, sets, doubtful = _at(kept, rows), _at(kept, sets), _at(kept, doubtful)
    columns: dict[str, Any] = {"cognateset": sets, "slice": slices}
    for name, column in COLUMNS.items():
        term = column.term or column.header
        if name not in columns and (cells := table.cells(term)):
            if "separator" in column.csvw:
                separator = table.separator(term) or " "
                cells = [cell and " ".join(split_segments(cell, separator)) for cell in cells]
            columns[name] = list(map(column.parse, map(cells.__getitem__, rows)))
    columns["doubt"] = np.logical_or(columns.get("doubt", False), doubtful)
    return Read(Judgements.of(form, **columns), rows, notes)


def _at[Item](places: list[int], items: list[Item]) -> list[Item]:
    return list(map(items.__getitem__, places))


def _term_of_sets(table: Component) -> str:
    return "cognatesetReference" if table.declared("cognatesetReference") else "Cognacy"


def _sets(
    table: Component, in_forms: bool, notes: list[str]
) -> tuple[list[int], list[str], list[bool]]:
    """The row, the name and the doubt of each set that the table names."""
    term = _term_of_sets(table)
    rows, cells = table.items(term) if table.cells(term) else ([], [])
    distinct = list(dict.fromkeys(cells))
    # A CognateTable holds IDs, such as `-10`, unless they show that somebody typed more.
    is_typed = not (table.foreign_key(term) or is_ours(table.spec))
    labels: dict[str, list[Label]] = {cell: [] for cell in distinct if is_no_set(cell)}
    if is_typed and (in_forms or any(map(_TYPED.search, distinct))):
        pairs = zip(cells, labels_in(cells), strict=True)
        typed = [(cell, each) for cell, each in pairs if in_forms or _TYPED.search(cell)]
        labels.update(typed)
        notes += notes_on(typed)
    # A dataset may code the same morphemes twice, broadly and finely; the broad sets are cognacy.
    codings = table.cells("Cognate_Coding")
    if not (labels or codings):
        return rows, cells, [False] * len(rows)
    found = [
        (row, label)
        for row, cell in zip(rows, cells, strict=True)
        if not (codings and codings[row]) or "broad" in codings[row]
        for label in labels.get(cell, [Label(cell)])
    ]
    return [r for r, _ in found], [e.name for _, e in found], [e.is_doubtful for _, e in found]


def _forms(
    package: Package, table: Component, rows: list[int], wordlist: Wordlist, faults: dict[int, str]
) -> tuple[list[int], list[int]]:
    """For each form that these rows name: the row's place among them, and the form."""
    places, ids = table.items("formReference")
    ids = package.resolved(table, "formReference", "FormTable", ids)
    if places == rows == list(range(len(rows))) and wordlist.form_index.keys() >= set(ids):
        return places, list(map(wordlist.form_index.__getitem__, ids))
    ids_of: dict[int, list[str]] = {}
    for row, id_ in zip(places, ids, strict=True):
        ids_of.setdefault(row, []).append(id_)
    kept, form = [], []
    for place, row in enumerate(rows):
        for id_ in ids_of.get(row, [""]):
            if id_ in wordlist.form_index:
                kept.append(place)
                form.append(wordlist.form_index[id_])
            else:
                faults[row] = f"the form {id_!r} is not in the FormTable."
    return kept, form


def cognate_rows(
    judgements: Judgements, forms: Component, form_ids: Sequence[str]
) -> Iterator[tuple[str, ...]]:
    """The cells under `COGNATE_COLUMNS`."""
    form = judgements.form.tolist()
    cells = {name: judgements.listed(name) for name in COLUMNS}
    cells["slice"] = slice_cells(forms, form, judgements.slice)
    texts = (map(c.format, cells[name]) if c.format else cells[name] for name, c in COLUMNS.items())
    numbers = map(str, range(1, len(form) + 1))
    return zip(numbers, map(form_ids.__getitem__, form), *texts, strict=True)
