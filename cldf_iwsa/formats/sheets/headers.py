"""The headers by which a table with one form in each row is read, as `header_key` spells them."""

from ..files.tables import Table
from ..names import find_column, header_key

_SOUNDS = ("phonetic", "phonemic", "pronunciation")
# For each column that we use: its name in CLDF, then the headers that mean it, best first.
HEADERS = {
    "ID": ("id",),
    "Language_ID": (
        *("languageid", "doculect", "language", "taxon", "taxa", "doculects", "languages"),
        *("languagename", "variety", "lect", "dialect"),
    ),
    "Parameter_ID": ("parameterid", "concept", "gloss", "concepts", "meaning", "conceptid"),
    "Form": ("ipa", "form", "transcription", *_SOUNDS, "value", "counterpart", "word", "entry"),
    "Segments": ("segments", "tokens", "ipatokens", "tokenizedcounterpart"),
}


def column_for(header: list[str], role: str) -> str | None:
    return find_column(header, *HEADERS[role])


def column_of_forms(table: Table) -> str | None:
    """A `Pronunciation` that is given for only some words gives way to a fuller column."""
    header = table.header
    if header_key(column_for(header, "Form") or "") in _SOUNDS:
        rivals = (name for name in header if header_key(name) in HEADERS["Form"])
        filled = {name: sum(map(bool, table.column(name))) for name in rivals}
        header = [name for name in filled if filled[name] >= 0.8 * max(filled.values())]
    return column_for(header, "Form")
