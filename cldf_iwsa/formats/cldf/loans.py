"""A dataset's loans: those that experts marked, and the BorrowingTable that a run writes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import csvw
import numpy as np

from ..._compute.arrays import Array
from ...data.borrowings import UNKNOWN, UNLISTED, Borrowings
from ...data.judgements import COLUMNS, names_experts
from ...data.wordlist import Wordlist
from ...errors import some
from ...options import CALIBRATED
from ..files.tables import stored_file
from ..names import find_column, header_key
from . import schema
from .labels import SETS_OF_FORMS, SETS_OF_MORPHEMES, labels_by_part
from .package import Component, Package, is_ours

_TRUE = {
    "true",
    "1",
    "1.0",
    "yes",
    "y",
    "t",
    "x",
    "+",
    "✓",
    "loan",
    "loanword",
    "borrowed",
    "borrowing",
}
_FALSE = {"false", "0", "0.0", "no", "n", "f", "-", "native", "inherited"}
_FROM = re.compile(r"(from|<|←) ?\S")
_LEAST_SHARE_OF_LOANS = 0.01
_CLUSTER, _DONOR, _METHOD = "Xenolog_Cluster_ID", "Source_Language_ID", "Borrowing_Detection_Method"
_CONFIDENCE = COLUMNS["confidence"]
BORROWING_COLUMNS = [
    schema.column("ID", "id", required=True),
    schema.column("Target_Form_ID", "targetFormReference", required=True),
    schema.column("Source_Form_ID", "sourceFormReference"),
    schema.column(_DONOR),
    schema.column(_CLUSTER),
    schema.column(_CONFIDENCE.header, None, **_CONFIDENCE.csvw),
    schema.column(_METHOD),
]


class StoredLoans(NamedTuple):
    experts: Borrowings
    inferred: Borrowings  # by the last run
    is_marked: Array  # for each form, whether experts say that it is a loan
    is_cleared: Array  # or that it is none
    notes: list[str]


def read_loans(package: Package, wordlist: Wordlist) -> StoredLoans:
    """A mark is Lexibank's column Loan, a row of a BorrowingTable, or LingPy's negative set."""
    forms, notes = package.component("FormTable"), list[str]()
    is_marked, is_cleared, is_unmarked = _column_of_marks(forms, wordlist, notes)
    is_marked |= _negative_sets(forms, len(wordlist))
    experts = inferred = Borrowings.of()
    current = package.specs("BorrowingTable")
    for spec in (*current, *package.specs("BorrowingTable", schema.FORMER_ROLE)):
        if package.metadata_path and not stored_file(package.locate(str(spec.url))):
            notes.append(f"The BorrowingTable {spec.url} is absent, so it marks no loans.")
            continue
        rows, is_inferred = _read_table(package, spec, wordlist)
        experts = experts.joined(rows.take(~is_inferred))
        inferred = inferred.joined(rows.take(is_inferred & (spec in current)))
    experts = experts.take(~is_unmarked[experts.target])
    is_marked[experts.target[experts.is_received]] = True
    is_marked &= ~is_unmarked
    return StoredLoans(experts, inferred, is_marked, is_cleared & ~is_marked, notes)


def _column_of_marks(forms: Component | None, wordlist: Wordlist, notes: list[str]) -> Array:
    """For each form: whether it is a loan; whether it is none; and whether a review said so."""
    found = is_loan, is_none, is_unmarked = np.zeros((3, len(wordlist)), bool)
    header = forms and find_column(forms.table.header, "loan")
    if not (forms and header):
        return found
    cells = [cell.lower() for cell in forms.cells(header) or forms.table.column(header)]
    languages = {name.lower() for name in (*wordlist.languages.ids, *wordlist.languages.names)}
    marks = {each for each in set(cells) if each in _TRUE | languages or _FROM.match(each)} - _FALSE
    if unread := sorted(set(cells) - marks - _FALSE - {""}):
        notes.append(f"Not taken for a mark in the column {header}, so write true: {some(unread)}")
    is_loan[:], is_none[:] = [cell in marks for cell in cells], [cell in _FALSE for cell in cells]
    is_reviewed = np.array(forms.cells("Replaced_Loan") or [""] * len(cells), object) != ""
    is_unmarked[:] = is_none & is_reviewed
    # Where nearly every cell is false, that is the column's default, and nobody's judgement.
    if (is_none | is_reviewed).mean() > 1 - _LEAST_SHARE_OF_LOANS:
        is_none &= is_reviewed
    return found


def _negative_sets(forms: Component | None, count: int) -> Array:
    is_loan = np.zeros(count, bool)
    for header in forms.table.header if forms else ():
        if forms and (key := header_key(header)) in (*SETS_OF_FORMS, *SETS_OF_MORPHEMES):
            parts = labels_by_part(forms.table.column(header), key in SETS_OF_MORPHEMES)
            is_loan |= [any(label.is_loan for part in each for label in part) for each in parts]
    return is_loan


def inferred_rows(table: Component) -> list[bool]:
    """For each row, whether a run wrote it. An expert may have added to its table."""
    methods = table.cells(_METHOD) if is_ours(table.spec) else None
    return [not names_experts(each) for each in methods or [""] * len(table.table.rows)]


def _read_table(package: Package, spec: csvw.Table, wordlist: Wordlist) -> tuple[Borrowings, Array]:
    table, index, term = package.read(spec), wordlist.form_index, "targetFormReference"
    rows, ids = table.items(term) if table.cells(term) else ([], [])
    marks = list(zip(rows, package.resolved(table, term, "FormTable", ids), strict=True))
    unknown = {row: id_ for row, id_ in marks if id_ and id_ not in index}
    faults = {row: f"the form {id_!r} is not in the FormTable." for row, id_ in unknown.items()}
    table.report(faults, len(set(rows)))

    def column(name: str) -> list[str]:
        return table.first_items(name) or [""] * len(table.table.rows)

    term = "sourceFormReference"
    sources = package.resolved(table, term, "FormTable", column(term))
    languages = {id_: number for number, id_ in enumerate(wordlist.languages.ids)}
    donors, clusters, confidences = map(column, (_DONOR, _CLUSTER, _CONFIDENCE.header))
    found: list[tuple] = []
    targets = [(row, index[id_]) for row, id_ in marks if id_ in index]
    for row, target in targets:
        source = index.get(sources[row], UNKNOWN)
        named = languages.get(donors[row], UNLISTED) if donors[row] else UNKNOWN
        donor = named if source < 0 else wordlist.language[source]
        found.append((target, source, donor, clusters[row], _CONFIDENCE.parse(confidences[row])))
    return Borrowings.of(found), np.array(inferred_rows(table), bool)[[r for r, _ in targets]]


def borrowing_rows(loans: Borrowings, wordlist: Wordlist) -> Iterator[tuple[str, ...]]:
    """The cells under `BORROWING_COLUMNS`."""
    for number, (form, source, donor, cluster, confidence) in enumerate(loans.named(wordlist), 1):
        yield str(number), form, source or "", donor or "", cluster, f"{confidence:.3f}", CALIBRATED
