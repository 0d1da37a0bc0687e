"""Orthography profiles (Moran and Cysouw 2018), which turn a spelling into segments."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from segments import Profile, Tokenizer
from segments.tree import Tree

from ..errors import InputError
from ..phonetics.segmentation import first_variant
from .files.tables import make_table, read_text, split_sheet
from .names import find_column

_SOUNDS = "IPA"
# Lexibank's profiles mark the ends of a form with ^ and $.
_UNLESS_LISTED = {"^": None, "$": None, "-": "+", "+": "+"}


class MissingGrapheme(Exception):
    """The profile does not list this character."""


class Orthography:
    def __init__(self, path: Path) -> None:
        sounds = {**_UNLESS_LISTED, **_read_sounds(path)}
        profile = Profile(*({Profile.GRAPHEME_COL: g, _SOUNDS: s} for g, s in sounds.items()))
        profile.tree = _GreedyTree(sounds)
        self._tokenizer = Tokenizer(profile, errors_strict=_raise_missing)

    def segment(self, form: str) -> list[str]:
        try:
            return self._segment(form)
        except MissingGrapheme:  # Perhaps only the comma before a second variant.
            return self._segment(first_variant(form))

    def _segment(self, form: str) -> list[str]:
        marked = f"^{unicodedata.normalize('NFC', form)}$"
        return self._tokenizer(marked, column=_SOUNDS, separator=" + ", errors="strict").split()


def orthographies(path: Path, languages: Iterable[str]) -> dict[str, Orthography]:
    """One profile for all these language IDs, or each one's own from a folder of `ID.tsv` files."""
    if not path.is_dir():
        return dict.fromkeys(languages, Orthography(path))
    files = {file.stem: file for file in path.glob("*.tsv")}
    found = {id_: Orthography(files[id_]) for id_ in languages if id_ in files}
    if not found:
        raise InputError(f"{path} holds no profile named after a language's ID, as in ID.tsv.")
    return found


def _read_sounds(path: Path) -> dict[str, str | None]:
    text = unicodedata.normalize("NFC", read_text(path))
    separator = re.search("[\t;,]", text.partition("\n")[0])
    header, *rows = split_sheet(str(path), text, separator[0] if separator else "\t") or [[]]
    graphemes, sounds = find_column(header, "grapheme"), find_column(header, "ipa", "mapping")
    if not graphemes or not (sounds or len(header) == 1):
        raise InputError(f"{path}: an orthography profile needs the columns Grapheme and IPA.")
    table = make_table(str(path), header, rows, range(2, len(rows) + 2))
    found: dict[str, str | None] = {}
    pairs = zip(table.column(graphemes), table.column(sounds or graphemes), strict=True)
    for row, (grapheme, cell) in enumerate(pairs):
        sound = None if cell in ("", Profile.NULL) else cell
        if not grapheme:
            raise table.error(row, "the grapheme is empty.")
        if found.setdefault(grapheme, sound) != sound:
            raise table.error(row, f"the grapheme {grapheme!r} already has another sound.")
    return found


def _raise_missing(character: str) -> NoReturn:
    raise MissingGrapheme(character)


class _GreedyTree(Tree):
    """The library's reading, longest grapheme first, without its exponential time."""

    def __init__(self, graphemes: Iterable[str]) -> None:
        longest_first = map(re.escape, sorted(graphemes, key=len, reverse=True))
        self._pattern = re.compile(f"({'|'.join(longest_first)})|(.)")

    def parse(self, line: str, error: Callable[[str], str]) -> list[str]:
        return [known or error(other) for known, other in self._pattern.findall(line)]
