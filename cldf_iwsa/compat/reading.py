"""Tables that LingPy cannot read, or would misread, as our commands read them."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import lingpy

from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.cldf.labels import (
    SETS_OF_MORPHEMES,
    Label,
    labels_by_part,
    remarks_among,
    restarting_sets,
)
from ..formats.cldf.segmenter import NO_FORM, REMARK, WHY_NOT
from ..formats.names import header_key
from ..formats.sheets.headers import HEADERS, column_for
from ..formats.source import Readable, open_source
from ..phonetics import asjp, cells
from ..phonetics.segmentation import word_size
from .columns import column

log = logging.getLogger("cldf_iwsa")

_READ_AS_NUMBERS = ("cogid", "cognateset", *SETS_OF_MORPHEMES)  # by LingPy
_NUMBER = re.compile("[0-9]{1,18}")


def is_misread(table: lingpy.Wordlist) -> bool:
    """Whether its tokens are whole words, its forms have notes, or both go by other headers."""
    if "tokens" in table.header:
        forms = column(table, "tokens")
        return 2 * sum(len(each) == 1 and word_size(each[0]) > 0 for each in forms) > len(forms)
    if "ipa" in table.header:
        texts = set(map(str, column(table, "ipa")))
        return any(cells.forms_in(e).forms != [e] or cells.may_be_remark(e) for e in texts)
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
    columns = {name: table.column(name) for name in ("Form", *others)}
    for name in others:
        if (kind := header_key(name)) in _READ_AS_NUMBERS:
            concepts = wordlist.concept.tolist()
            columns[name] = _as_numbers(columns[name], concepts, kind in SETS_OF_MORPHEMES)
    for row, (form, *rest) in enumerate(zip(*columns.values(), strict=True)):
        if form and wordlist.left_out.get(row) not in (NO_FORM, REMARK):
            key = wordlist.form_ids[row] if are_numbers else str(row + 1)
            language = wordlist.languages.names[wordlist.language[row]]
            concept = wordlist.concepts.names[wordlist.concept[row]]
            tokens = wordlist.segments_of(row) or lingpy.ipa2tokens("_".join(form.split()))
            lines.append([key, language, concept, form, " ".join(tokens), *rest])
    rows = ("\t".join(" ".join(cell.split()) for cell in line) + "\n" for line in lines)
    path.write_text("".join(rows), encoding="utf-8")
    for note in source.notes:
        log.warning(note)


def _as_numbers(texts: list[str], concepts: list[int], by_morpheme: bool) -> list[str]:
    """The first set of each form or morpheme, or 0. Names get numbers that no other set has."""
    rows = list(zip(labels_by_part(texts, by_morpheme), concepts, strict=True))
    pairs = {(part[0].name, concept) for parts, concept in rows for part in parts if part}
    remarks = remarks_among([name for name, _ in pairs], [concept for _, concept in pairs])
    restarting = restarting_sets(pairs)
    given = {name: int(name) for name, _ in pairs if _NUMBER.fullmatch(name)}
    given |= dict.fromkeys(() if by_morpheme else remarks, 0)
    new: dict[tuple[str, int], int] = defaultdict(count(max([0, *given.values()]) + 1).__next__)

    def number(label: Label, concept: int) -> str:
        name = label.name
        found = given[name] if name in given else new[name, concept if name in restarting else -1]
        return str(-found if label.is_loan else found)

    return [" ".join(number(p[0], c) if p else "0" for p in parts) or "0" for parts, c in rows]


def placeholders(forms: Sequence[Sequence[str]]) -> dict[int, str]:
    return {row: NO_FORM for row, each in enumerate(forms) if " ".join(each) in cells.NO_FORM}


def refuse_asjp(wordlist: Wordlist) -> None:
    if asjp.has_signs(wordlist.segment_types):
        forms = ["".join(wordlist.segments_of(form)) for form in range(len(wordlist))]
        if asjp.languages_in_asjp({"all": forms}, is_declared=False):
            raise InputError("The tokens look like ASJP's code. If so, call rc(schema='asjp').")
