"""The forms that a dataset marks as borrowed."""

import numpy as np

from ..._compute.arrays import Array
from ...data.wordlist import Wordlist
from ..files.tables import stored_file
from ..names import find_column, header_key
from .labels import SETS_OF_FORMS, SETS_OF_MORPHEMES, labels_by_part
from .package import Package

_TRUE = {"true", "1", "yes"}


def read_loans(package: Package, wordlist: Wordlist) -> tuple[Array, list[str]]:
    """For each form, whether it is marked; and what the user should know.

    A mark is Lexibank's column Loan, a row of the BorrowingTable, or LingPy's negative set.
    """
    forms, is_loan = package.component("FormTable"), np.zeros(len(wordlist), bool)
    if forms is None:
        return is_loan, []
    if header := find_column(forms.table.header, "loan"):
        is_loan |= [c.lower() in _TRUE for c in forms.cells(header) or forms.table.column(header)]
    for header in forms.table.header:
        if (key := header_key(header)) in (*SETS_OF_FORMS, *SETS_OF_MORPHEMES):
            cells = forms.table.column(header)
            parts = labels_by_part(cells, key in SETS_OF_MORPHEMES)
            is_loan |= [any(label.is_loan for part in each for label in part) for each in parts]
    for spec in package.specs("BorrowingTable"):
        if package.metadata_path and not stored_file(package.locate(str(spec.url))):
            return is_loan, [f"The BorrowingTable {spec.url} is absent, so it marks no loans."]
        table, index, term = package.read(spec), wordlist.form_index, "targetFormReference"
        rows, ids = table.items(term) if table.cells(term) else ([], [])
        marks = list(zip(rows, package.resolved(table, term, "FormTable", ids), strict=True))
        unknown = {row: id_ for row, id_ in marks if id_ and id_ not in index}
        faults = {row: f"the form {id_!r} is not in the FormTable." for row, id_ in unknown.items()}
        table.report(faults, len(set(rows)))
        is_loan[[index[id_] for _, id_ in marks if id_ in index]] = True
    return is_loan, []
