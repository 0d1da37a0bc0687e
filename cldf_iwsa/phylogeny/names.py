"""Names for taxa and concepts that every phylogenetic program accepts without quotes."""

import re
import unicodedata
from collections.abc import Iterable

from ..formats.names import distinct_identifiers

_LONGEST = 60  # MrBayes takes 99 characters, and a number may still be added.
_KEYWORDS = {"begin", "end", "endblock", "matrix", "prior", "posterior", "likelihood"}


def taxon_names(candidates: Iterable[Iterable[str]]) -> list[str]:
    """For each language, the first of its candidates that ASCII leaves readable."""
    stems = [_readable(each) or "language" for each in candidates]
    # A number would be taken for a taxon's position, and a keyword for the end of the matrix.
    stems = [f"L_{s}" if s[0].isdigit() or s.lower() in _KEYWORDS else s for s in stems]
    return distinct_identifiers(stems, "language", "_")


def charset_names(candidates: Iterable[Iterable[str]]) -> list[str]:
    """The prefix keeps concepts such as "all", "end" and "2" from being read as commands."""
    stems = [f"c_{_readable(each) or 'concept'}" for each in candidates]
    return distinct_identifiers(stems, "concept", "_")


def _readable(candidates: Iterable[str]) -> str:
    for candidate in candidates:
        plain = [
            c for c in unicodedata.normalize("NFKD", candidate) if not unicodedata.combining(c)
        ]
        letters = [c for c in plain if c.isalnum()]
        if 2 * sum(map(str.isascii, letters)) > len(letters):
            return "_".join(re.findall("[A-Za-z0-9]+", "".join(plain)))[:_LONGEST]
    return ""
