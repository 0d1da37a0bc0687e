"""What a reviewer changes of the forms themselves: segments, loan marks and notes."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

import csvw

from ...data.judgements import Slice
from ...data.wordlist import Wordlist
from ...errors import InputError
from ..names import find_column
from .cognates import judgement_tables, read_judgements
from .forms import NO_CONCEPT, add_column, keep_replaced, with_segments
from .package import Component, Package
from .provenance import REVIEWED
from .schema import Json
from .segmenter import WHY_NOT
from .slices import rewrite_slices

What = Literal["segments", "loan", "note"]
NOTE_HEADERS = ("note", "notes", "comment", "comments")  # EDICTOR takes any of these
LOAN, NO_LOAN = "true", "false"


class Correction(NamedTuple):
    form: str  # its ID
    what: What
    old: str
    new: str


def recorded_corrections(records: Iterable[Json]) -> Iterator[Correction]:
    """Those of each merge among a dataset's records, oldest first."""
    for record in records:
        match record:
            case {"dc:description": str(text), "prov:used": {"rdf:value": str(used)}}:
                if text.startswith(REVIEWED):
                    yield from map(Correction._make, json.loads(used).get("corrections", ()))


def read_notes(forms: Component) -> list[str]:
    return _cells(forms, _header_of_notes(forms))


def read_marks(forms: Component) -> list[str]:
    """The column Loan alone, as it is written."""
    return _cells(forms, find_column(forms.table.header, "loan"))


def _cells(forms: Component, header: str | None) -> list[str]:
    if header is None:
        return [""] * len(forms.table.rows)
    return forms.cells(header) or forms.table.column(header)


def _header_of_notes(forms: Component) -> str | None:
    header, comment = forms.table.header, forms.declared("comment")
    declared = comment.header if comment and comment.header in header else None
    return find_column(header, "note") or declared or find_column(header, *NOTE_HEADERS)


def with_own_forms(package: Package) -> tuple[Package, Component]:
    """A copy, and its FormTable, which can be changed while others still use the original."""
    copy = package.copy()
    return copy, _own_table(copy, copy.specs("FormTable")[0])


def _own_table(package: Package, spec: csvw.Table) -> Component:
    table = package.read(spec).table
    own = replace(table, header=list(table.header), rows=list(map(list, table.rows)))
    package.tables[str(spec.url)] = own
    return package.read(spec)


def follow_corrections(
    original: Package, before: Wordlist, copy: Package, after: Wordlist,
    moved: Callable[[int, Slice], Slice],
) -> None:  # fmt: skip
    """Keep each judgement of the copy's tables on its morpheme, or strike it out with that."""
    old_forms, forms = original.component("FormTable"), copy.component("FormTable")
    assert old_forms and forms
    for old, spec in zip(judgement_tables(original), judgement_tables(copy), strict=True):
        try:
            found, rows, _ = read_judgements(original, original.read(old), old_forms, before)
        except InputError:  # A table that cannot be read is copied as it is.
            continue
        parts = zip(rows, form := found.form.tolist(), found.slice, strict=True)
        if new := {row: now for row, f, part in parts if (now := moved(f, part)) != part}:
            table = _own_table(copy, spec)
            rewrite_slices(
                table, rows, form, before, {r: e for r, e in new.items() if e}, forms, after
            )
            kept = [row for row in range(len(table.table.rows)) if new.get(row, True)]
            table.table.rows = [table.table.rows[row] for row in kept]
            table.table.numbers = [table.table.numbers[row] for row in kept]


def store_corrections(
    forms: Component, wordlist: Wordlist, corrections: Iterable[Correction]
) -> Wordlist:
    """Put them in the table, beside what they replace, and return the corrected words."""
    new: dict[What, dict[int, str]] = {"segments": {}, "loan": {}, "note": {}}
    for each in corrections:
        new[each.what][wordlist.form_index[each.form]] = each.new
    if new["loan"]:
        header = find_column(forms.table.header, "loan")
        _store(forms, header or _new_header(forms, "Loan", datatype="boolean"), "Loan", new["loan"])
    if new["note"]:
        header = _header_of_notes(forms) or _new_header(forms, "Comment", "comment")
        _store(forms, header, "Comment", new["note"])
    segments = {row: text.split() for row, text in new["segments"].items()}
    if segments and (column := forms.declared(WHY_NOT)):
        reasons = enumerate(forms.table.column(column.header))
        forms.table.set_column(column.header, ("" if r in segments else why for r, why in reasons))
    left_out = {
        row: why
        for row, why in wordlist.left_out.items()
        if row not in segments or why == NO_CONCEPT
    }
    return replace(with_segments(forms, wordlist, segments), left_out=left_out)


def _new_header(forms: Component, name: str, term: str | None = None, **more: str) -> str:
    """The metadata may declare a column that the file lacks."""
    column = forms.declared(term or name) or add_column(forms, name, term, **more)
    forms.table.set_column(column.header, [""] * len(forms.table.rows))
    return str(column.header)


def _store(forms: Component, header: str, name: str, new: Mapping[int, str]) -> None:
    cells, column = forms.table.raw_column(header), forms.spec.tableSchema.get_column(header)
    # A mark that is taken away may have stood in another table, which this cell then overrules.
    unmarked = {row: LOAN for row in new if name == "Loan" and new[row] == NO_LOAN}
    keep_replaced(forms, name, {row: cells[row] or unmarked.get(row, "") for row in new})
    datatype = column and column.inherit("datatype")
    is_truth = datatype and datatype.base == "boolean" and name == "Loan"
    if datatype and not is_truth:  # It may allow only numbers, or some words.
        column.datatype = csvw.Datatype.fromvalue("string")
    for row, text in new.items():
        cells[row] = datatype.formatted(text == LOAN) if is_truth else text
    forms.table.set_column(header, cells)
