"""Files that version 0.1.0 exported from an input which it read otherwise.

Such a file holds the segments and the names of sets as they were read then, and its checksums
vouch for them. So a review is merged into the dataset as the reviewer saw it.
"""

import unicodedata
from dataclasses import replace

import numpy as np

from ..data.judgements import EXPERT, Judgements
from ..formats.cldf.forms import with_segments
from ..formats.cldf.labels import labels_in
from ..formats.files.tables import Table
from ..formats.source import Source
from ..phonetics.segmentation import segment_ipa
from .edictor import lines_of, origin_check, plain


def with_earlier_segments(source: Source, table: Table) -> tuple[Source, list[int]] | None:
    """Also each row's form; None if the words have changed. The table gets today's ID and IPA."""
    lines, wordlist = list(lines_of(source, Judgements.of())), source.wordlist
    form_of = {plain(line.cells["_KEY"]): form for form, line in enumerate(lines)}
    forms = [form_of.get(plain(key), -1) for key in table.column("_KEY")]
    written = source.forms.cells("form") or [""] * len(lines)
    whole = source.forms.cells("value") or written
    unspaced = source.forms.cells("Replaced_Segments") or [""] * len(lines)
    earlier = {}
    for form, check, cell in zip(forms, *map(table.column, ("_CHECK", "TOKENS")), strict=True):
        if form < 0:
            return None
        if not check.startswith(origin_check(wordlist, form, wordlist.segments_of(form))):
            tokens = earlier[form] = cell.split()
            # Segments that the user has corrected since are no matter of reading.
            is_ours = wordlist.segments_of(form) in ([], segment_ipa(written[form]))
            is_reading = is_ours and _spells(whole[form], tokens) or unspaced[form] == cell
            if not (is_reading and check.startswith(origin_check(wordlist, form, tokens))):
                return None
    if len(set(source.forms.table.numbers)) < len(lines):  # Split cells have shifted the rows.
        table.set_column("ID", (lines[form].cells["ID"] for form in forms))
    rows = zip(forms, table.column("IPA"), strict=True)
    table.set_column("IPA", [lines[f].cells["IPA"] if c == whole[f] else c for f, c in rows])
    return replace(source, wordlist=with_segments(source.forms, wordlist, earlier)), forms


def _spells(cell: str, tokens: list[str]) -> bool:
    letters = iter(unicodedata.normalize("NFD", cell))
    return all(
        each in letters for each in unicodedata.normalize("NFD", "".join(tokens)) if each != "+"
    )


def with_earlier_names(found: Judgements, forms: list[int], table: Table) -> Judgements:
    """Each set under the name in the file, such as `-3` or `?`, if today's is a reading of that."""
    rows_of: dict[int, list[int]] = {}
    for row, form in enumerate(found.form.tolist()):
        rows_of.setdefault(form, []).append(row)
    cells = zip(forms, map(plain, table.column("_SET")), strict=True)
    named = [
        (f, name) for f, c in cells for name in (c.split() if found.is_partial else [c]) if name
    ]
    sets, placeholders = found.listed("cognateset"), {}
    for (form, name), labels in zip(named, labels_in([name for _, name in named]), strict=True):
        rows = rows_of.get(form, [])
        if not (labels or rows):
            placeholders[form] = name
        elif labels and rows and f"-{sets[rows[0]]}".endswith(f"-{labels[0].name}"):
            sets[rows[0]] = name
            del rows[: len(labels)]
    added = Judgements.of_whole_forms(np.array([*placeholders]), [*placeholders.values()], EXPERT)
    return Judgements.joined(replace(found, cognateset=sets), added)
