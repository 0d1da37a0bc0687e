"""Identifiers that other programs accept, made from names in any script."""

import re
import unicodedata
from collections.abc import Iterable


def distinct_identifiers(names: Iterable[str], fallback: str, allowed: str = "_-") -> list[str]:
    """For each name, ASCII letters, digits and `allowed`; no two are equal, even ignoring case."""
    unwanted = re.compile(f"[^A-Za-z0-9{re.escape(allowed)}]+")
    listed = list(names)
    stems = []
    for name in listed:
        letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        stems.append(unwanted.sub("_", "".join(letters)).strip("_-") or fallback)
    taken: set[str] = set()
    last_number: dict[str, int] = {}
    identifiers = [""] * len(listed)
    # Names that need no change go first, so that they keep their spelling.
    for index in sorted(range(len(listed)), key=lambda i: (stems[i] != listed[i], listed[i])):
        identifier = stem = stems[index]
        while identifier.lower() in taken:
            last_number[stem] = last_number.get(stem, 1) + 1
            identifier = f"{stem}_{last_number[stem]}"
        taken.add(identifier.lower())
        identifiers[index] = identifier
    return identifiers
