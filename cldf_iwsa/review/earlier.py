"""Files that version 0.1.0 exported from an input which it read otherwise.

Such a file holds the segments and the names of sets as they were read then, and its checksums
vouch for them. So a review is merged into the dataset as the reviewer saw it.
"""

import unicodedata
from dataclasses import replace

import numpy as np

from ..data.judgements import EXPERT, Judgements
from ..formats.cldf.corrections import with_own_forms
from ..formats.cldf.forms import with_segments
from ..formats.cldf.labels import labels_in
from ..formats.files.tables import Table
from ..formats.source import Source
from ..phonetics.segmentation import segment_ipa
from .edictor import lines_of, origin_check, plain, shown


def with_earlier_segments(source: Source, table: Table) -> tuple[Source, list[int]]:
    """Also each row's form, or -1 if it is gone. The table gets today's IPA."""
    no_loans = np.zeros(len(source.wordlist), bool)
    lines, wordlist = list(lines_of(source, Judgements.of(), no_loans)), source.wordlist
    form_of = {plain(line.cells["_KEY"]): form for form, line in enumerate(lines)}
    forms = [form_of.get(plain(key), -1) for key in table.column("_KEY")]
    written = source.forms.cells("form") or [""] * len(lines)
    whole = source.forms.cells("value") or written
    unspaced = source.forms.cells("Replaced_Segments") or [""] * len(lines)
    earlier, spellings = {}, table.column("IPA")
    rows = zip(forms, *map(table.column, ("_CHECK", "TOKENS")), strict=True)
    for row, (form, check, cell) in enumerate(rows):
        if form < 0:
            continue
        if plain(spellings[row]) == plain(shown(whole[form])):
            spellings[row] = lines[form].cells["IPA"]
        tokens, today = cell.split(), wordlist.segments_of(form)
        # A word that the user has corrected since is no matter of reading.
        is_same = plain(spellings[row]) == plain(lines[form].cells["IPA"])
        if tokens != today and check.startswith(origin_check(wordlist, form, tokens)):
            is_ours = is_same and today in ([], segment_ipa(written[form]))
            if is_ours and _spells(whole[form], tokens) or unspaced[form] == cell:
                earlier[form] = tokens
    table.set_column("IPA", spellings)
    package, own = with_own_forms(source.package)
    return replace(source, package=package, wordlist=with_segments(own, wordlist, earlier)), forms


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
        (form, name)
        for form, cell in cells
        for name in (cell.split() if found.is_partial else [cell])
        if name and form >= 0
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
