"""The headers by which a table with one form in each row is read, as `header_key` spells them."""

from ..names import find_column

# For each column that we use: its name in CLDF, then the headers that mean it, best first.
HEADERS = {
    "ID": ("id",),
    "Language_ID": (
        *("languageid", "doculect", "language", "taxon", "taxa", "doculects", "languages"),
        *("languagename", "variety", "lect", "dialect"),
    ),
    "Parameter_ID": ("parameterid", "concept", "gloss", "concepts", "meaning", "conceptid"),
    "Form": (
        *("ipa", "form", "transcription", "phonetic", "phonemic", "pronunciation", "value"),
        *("counterpart", "word", "entry"),
    ),
    "Segments": ("segments", "tokens", "ipatokens", "tokenizedcounterpart"),
}


def column_for(header: list[str], role: str) -> str | None:
    return find_column(header, *HEADERS[role])
