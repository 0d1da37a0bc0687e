"""Tables that LingPy cannot read, or would misread, as our commands read them."""

import logging
from collections.abc import Sequence
from pathlib import Path

import lingpy

from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.cldf.segmenter import NO_FORM, WHY_NOT
from ..formats.sheets.headers import HEADERS, column_for
from ..formats.source import Readable, open_source
from ..phonetics import asjp, cells
from ..phonetics.segmentation import word_size
from .columns import column

log = logging.getLogger("cldf_iwsa")


def is_misread(table: lingpy.Wordlist) -> bool:
    """Whether its tokens are whole words, its forms have notes, or both go by other headers."""
    if "tokens" in table.header:
        forms = column(table, "tokens")
        return 2 * sum(len(each) == 1 and word_size(each[0]) > 0 for each in forms) > len(forms)
    if "ipa" in table.header:
        return any(cells.forms_in(e)[0] != [e] for e in set(map(str, column(table, "ipa"))))
    return any(column_for(list(table.header), role) for role in ("Segments", "Form"))


def write_as_read(given: Readable, path: Path) -> None:
    """A LingPy wordlist with a row for each form. LingPy can hold no row without one."""
    source = open_source(given)
    if source.package.metadata_path:
        raise InputError(f"{source} is a CLDF dataset. Read it with `from_cldf`.")
    wordlist, table = source.wordlist, source.forms.table
    others = [name for name in table.header if name not in (*HEADERS, WHY_NOT)]
    are_numbers = all(map(str.isdecimal, wordlist.form_ids))
    lines = [["ID", "DOCULECT", "CONCEPT", "IPA", "TOKENS", *others]]
    for row, (form, *rest) in enumerate(zip(*map(table.column, ["Form", *others]), strict=True)):
        if form and wordlist.left_out.get(row) != NO_FORM:
            key = wordlist.form_ids[row] if are_numbers else str(row + 1)
            language = wordlist.languages.names[wordlist.language[row]]
            concept = wordlist.concepts.names[wordlist.concept[row]]
            tokens = wordlist.segments_of(row) or lingpy.ipa2tokens("_".join(form.split()))
            lines.append([key, language, concept, form, " ".join(tokens), *rest])
    rows = ("\t".join(" ".join(cell.split()) for cell in line) + "\n" for line in lines)
    path.write_text("".join(rows), encoding="utf-8")
    for note in source.notes:
        log.warning(note)


def placeholders(forms: Sequence[Sequence[str]]) -> dict[int, str]:
    return {row: NO_FORM for row, each in enumerate(forms) if " ".join(each) in cells.NO_FORM}


def refuse_asjp(wordlist: Wordlist) -> None:
    if asjp.has_signs(wordlist.segment_types):
        forms = ["".join(wordlist.segments_of(form)) for form in range(len(wordlist))]
        if asjp.languages_in_asjp({"all": forms}, is_declared=False):
            raise InputError("The tokens look like ASJP's code. If so, call rc(schema='asjp').")
