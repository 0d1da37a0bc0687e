"""Names as people type them, and identifiers for them that other programs accept."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ..errors import listed


def distinct_identifiers(
    names: Iterable[str], fallback: str, allowed: str = "_-", reserved: Iterable[str] = ()
) -> list[str]:
    """For each name, ASCII letters, digits and `allowed`; no two are equal, even ignoring case."""
    unwanted = re.compile(f"[^A-Za-z0-9{re.escape(allowed)}]+")
    listed = list(names)
    stems = []
    for name in listed:
        letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        stems.append(unwanted.sub("_", "".join(letters)).strip("_-") or fallback)
    taken = {name.lower() for name in reserved}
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


def header_key(header: str) -> str:
    """What `Language_ID`, `language id` and `LANGUAGEID` have in common."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", header)).lower()


def unify_spellings(
    cells: Sequence[str], partners: Sequence[str], what: str
) -> tuple[list[str], list[str]]:
    """A column of languages or concepts with one spelling for each, and notes on what changed.

    `hand` and `Hand` become the more frequent of the two. `turkey` and `Turkey` stay apart, since
    the same languages (the `partners`) have a word for both.
    """
    tidy = {cell: " ".join(unicodedata.normalize("NFC", cell).split()) for cell in set(cells)}
    names = list(map(tidy.__getitem__, cells))
    alike = defaultdict(list)
    for name, _ in sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])):
        alike[loosely(name)].append(name)
    groups = [group for key, group in alike.items() if key and len(group) > 1]
    if not groups:
        return names, []
    partners_of = defaultdict(set)
    for name, partner in set(zip(names, partners, strict=True)):
        partners_of[name].add(loosely(partner))
    usual, apart = {}, []
    for first, *others in groups:
        for other in others:
            shared = len(partners_of[first] & partners_of[other])
            if shared > 1 and 2 * shared >= len(partners_of[other]):
                apart.append(f"{first!r} and {other!r}")
            else:
                usual[other] = first
    notes = []
    if usual:
        pairs = listed(f"{other!r} as {first!r}" for other, first in usual.items())
        notes.append(f"Read the {what} {pairs}.")
    if apart:
        notes.append(f"Kept as different {what}s: {listed(apart)}.")
    return [usual.get(name, name) for name in names], notes


def loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def find_column(header: list[str], *keys: str) -> str | None:
    return next((name for key in keys for name in header if header_key(name) == key), None)
