"""The forms that a dataset marks as borrowed."""

import numpy as np

from ..._compute.arrays import Array
from ...data.wordlist import Wordlist
from ..files.tables import stored_file
from ..names import find_column
from .package import Package

_TRUE = {"true", "1", "yes"}


def read_loans(package: Package, wordlist: Wordlist) -> tuple[Array, list[str]]:
    """For each form, whether it is marked; and what the user should know.

    A mark is Lexibank's column Loan, a row of the BorrowingTable, or LingPy's negative COGID.
    """
    forms, is_loan = package.component("FormTable"), np.zeros(len(wordlist), bool)
    if forms is None:
        return is_loan, []
    if header := find_column(forms.table.header, "loan"):
        column = forms.declared(header)
        true = _TRUE
        if column and column.datatype and column.datatype.base == "boolean":
            true = {*true, str(column.datatype.format or "true").partition("|")[0].lower()}
        is_loan |= [cell.lower() in true for cell in forms.cells(header) or []]
    if header := find_column(forms.table.header, "cogid"):
        is_loan |= [cell[:1] == "-" and cell[1:].isdigit() for cell in forms.table.column(header)]
    for spec in package.specs("BorrowingTable"):
        if package.metadata_path and not stored_file(package.locate(str(spec.url))):
            return is_loan, [f"The BorrowingTable {spec.url} is absent, so it marks no loans."]
        borrowings, index = package.read(spec), wordlist.form_index
        for row, id_ in enumerate(borrowings.cells("targetFormReference") or []):
            if id_ in index:
                is_loan[index[id_]] = True
            elif id_:
                raise borrowings.table.error(row, f"the form {id_!r} is not in {forms.spec.url}.")
    return is_loan, []
