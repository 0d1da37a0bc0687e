"""The columns of cognate sets in a table with one form in each row, as a CognateTable."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...data.judgements import COLUMNS, EXPERT
from ...options import METHODS
from ..cldf import schema
from ..cldf.labels import SETS_OF_FORMS, SETS_OF_MORPHEMES, Label, labels_by_part
from ..files.tables import Table
from ..names import find_column, header_key

# Where LingPy's classes, and ours in their place, write by default.
_INFERRED = {f"{name}id" for name in ("lexstat", "sca", "edit", "editdist", "turchin", *METHODS)}
_INFERRED_BY_MORPHEME = "partialcognatesets"
# Ours also say so in a comment, whatever the column's name.
_STAMP = re.compile(r"(\S+) was inferred by the method \S+ of cldf_iwsa")
_COLUMNS = [
    schema.column("ID", "id"),
    schema.column("Form_ID", "formReference"),
    schema.column("Cognateset_ID", "cognatesetReference"),
    schema.column("Morpheme_Index"),
    schema.column("Alignment", "alignment", separator=" "),
    schema.column("Doubt", datatype="boolean"),
    schema.column("Cognate_Detection_Method"),
]


def spec() -> schema.Json:
    return schema.table("cognates.csv", "CognateTable", _COLUMNS, {"Form_ID": ("forms.csv", "ID")})


def cognate_table(forms: Table, comments: list[str], partial: bool, notes: list[str]) -> Table:
    """One coding for the experts' column, and one for each column that a program wrote."""
    rows: list[list[str]] = []
    numbers = []
    aligned = find_column(forms.header, "alignment") if "Segments" in forms.header else None
    ids, blank = forms.column("ID"), [""] * len(forms.rows)
    for methods, by_morpheme, labels in _codings(forms, comments, partial, notes):
        is_first = not rows
        alignments = forms.column(aligned) if aligned and is_first else blank
        for row, own in enumerate(labels):
            method, alignment = methods[row], alignments[row]
            parts = _morphemes(alignment) if by_morpheme else [alignment]
            for index, each in enumerate(own):
                place, part = str(index + 1) * by_morpheme, "".join(parts[index : index + 1])
                for name, is_doubtful, *_ in each:
                    set_, doubt = name if is_first else f"{method}-{name}", str(is_doubtful).lower()
                    rows.append([str(len(rows) + 1), ids[row], set_, place, part, doubt, method])
                    numbers.append(forms.numbers[row])
    return Table(forms.name, [column["name"] for column in _COLUMNS], rows, numbers, True)


def _codings(
    forms: Table, comments: list[str], partial: bool, notes: list[str]
) -> Iterator[tuple[list[str], bool, list[list[list[Label]]]]]:
    """For each: the method of each row, whether it is by morpheme, and the sets of rows' parts."""
    experts = [*SETS_OF_FORMS, *SETS_OF_MORPHEMES]
    experts.sort(key=lambda key: (key in SETS_OF_MORPHEMES) != partial)
    named = find_column(forms.header, header_key(COLUMNS["method"].header))
    methods = forms.column(named) if named else [EXPERT] * len(forms.rows)
    for key in experts:
        if header := find_column(forms.header, key):
            labels = labels_by_part(forms.column(header), key in SETS_OF_MORPHEMES, notes)
            if any(map(any, labels)):
                yield methods, key in SETS_OF_MORPHEMES, labels
                break
    stamped = {header_key(found[1]) for line in comments if (found := _STAMP.search(line))}
    for header in forms.header:
        key = header_key(header)
        if key in {*_INFERRED, _INFERRED_BY_MORPHEME, *stamped}.difference(experts):
            cells = forms.column(header)
            by_morpheme = key == _INFERRED_BY_MORPHEME or any(" " in cell for cell in cells)
            yield [header.lower()] * len(cells), by_morpheme, labels_by_part(cells, by_morpheme)


def _morphemes(alignment: str) -> list[str]:
    groups = groupby(alignment.split(), {*"+_#◦"}.__contains__)
    return [" ".join(cells) for is_break, cells in groups if not is_break]
