"""Orthography profiles (Moran and Cysouw 2018), which turn a spelling into segments."""

import json
import logging
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NoReturn

from segments import Profile, Tokenizer
from segments.tree import Tree

from ..errors import InputError
from .files.escapes import FORMULA_STARTS
from .files.tables import make_table, read_text, split_sheet
from .names import find_column, header_key

log = logging.getLogger("cldf_iwsa")

_SOUNDS = "IPA"
_SOUND_HEADERS = ("ipa", "mapping", "bipa", "clts")
# Lexibank's profiles mark the ends of a form with ^ and $.
_UNLESS_LISTED = {"^": None, "$": None, "-": "+", "+": "+"}
_REMARKS = re.compile("$|freq|count|example|code|unicode|comment|note|language|name|replace")


class MissingGrapheme(Exception):
    """The profile does not list this character."""


class Orthography:
    def __init__(self, path: Path) -> None:
        listed, repeated = _read_sounds(path)
        for grapheme in repeated:
            log.warning("%s lists %r twice. The first row counts.", path, grapheme)
        sounds = {**_UNLESS_LISTED, **listed}
        self._graphemes, self._characters = set(sounds), set("".join(sounds))
        profile = Profile(*({Profile.GRAPHEME_COL: g, _SOUNDS: s} for g, s in sounds.items()))
        profile.tree = _GreedyTree(sounds)
        self._tokenizer = Tokenizer(profile, errors_strict=_raise_missing)

    def segment(self, cell: str, form: str) -> list[str]:
        """`form` is the cell without its notes and variants, unless the profile lists it whole."""
        return self._segment(cell if f"^{cell}$" in self._graphemes else form)

    def _spelt(self, character: str) -> str:
        """A profile may list an accent apart from its letters."""
        parts = unicodedata.normalize("NFD", character)
        is_apart = character not in self._characters and self._characters.issuperset(parts)
        return parts if is_apart else character

    def _segment(self, form: str) -> list[str]:
        marked = "".join(map(self._spelt, unicodedata.normalize("NFC", f"^{form}$")))
        return self._tokenizer(marked, column=_SOUNDS, separator=" + ", errors="strict").split()


def orthographies(path: Path, languages: Iterable[str]) -> dict[str, Orthography]:
    """One profile for all these language IDs, or each one's own from a folder of `ID.tsv` files."""
    if not path.is_dir():
        return dict.fromkeys(languages, Orthography(path))
    files = {file.stem: file for file in path.glob("*.tsv")}
    if not files:
        raise InputError(f"{path} holds no profile named after a language's ID, as in ID.tsv.")
    return {id_: Orthography(files[id_]) for id_ in languages if id_ in files}


def characters_of(path: Path) -> str:
    """Those in the graphemes that have a sound, apart from whole words."""
    files = sorted(path.glob("*.tsv")) if path.is_dir() else [path]
    pairs = (pair for file in files for pair in _read_sounds(file)[0].items())
    spelt = (g for g, sound in pairs if (sound or "").strip("+_ ") and g[0] + g[-1] != "^$")
    return "".join(sorted(set("".join(spelt))))


def _described_file(path: Path) -> Path:
    """The table that a profile's CSVW metadata names, which must lie beside it."""
    try:
        metadata = json.loads(read_text(path))
        return path.with_name(metadata.get("tables", [metadata])[0]["url"])
    except AttributeError, LookupError, TypeError, ValueError, RecursionError:
        raise InputError(f"{path} does not describe a profile in the same folder.") from None


def _read_sounds(path: Path) -> tuple[dict[str, str | None], list[str]]:
    """The sound of each grapheme, and the graphemes that are listed again with another."""
    path = _described_file(path) if path.suffix.lower() == ".json" else path
    text = unicodedata.normalize("NFC", read_text(path))
    separator = re.search(r"(?im)([\t;,])\W?grapheme\b|grapheme\W?([\t;,])", text)
    rows = split_sheet(str(path), text, separator[1] or separator[2] if separator else "\t")
    start = next((n for n, row in enumerate(rows) if find_column(row, "grapheme")), 0)
    header, *rows = rows[start:] or [[]]
    graphemes = find_column(header, "grapheme")
    others = [n for n in header if n != graphemes and not _REMARKS.match(header_key(n))]
    sounds = find_column(header, *_SOUND_HEADERS) or [graphemes, *others][-1]
    if not (graphemes and sounds) or others[1:] and not find_column(others, *_SOUND_HEADERS):
        raise InputError(f"{path}: an orthography profile needs the columns Grapheme and IPA.")
    # Forms are cut at spaces before the profile applies, so a row for the space says nothing.
    rows = [[] if row and row[0].isspace() else row[: len(header)] for row in rows]
    table = make_table(str(path), header, rows, range(start + 2, start + len(rows) + 2))
    found: dict[str, str | None] = {}
    repeated = []
    pairs = zip(table.column(graphemes), table.column(sounds), strict=True)
    for row, (grapheme, cell) in enumerate(pairs):
        sound = None if cell in ("", Profile.NULL) else _unescaped(cell)
        if not grapheme:
            raise table.error(row, "the grapheme is empty.")
        found.setdefault(_unescaped(grapheme), sound)
        if found.setdefault(grapheme, sound) != sound:
            repeated.append(grapheme)
    return found, repeated


def _unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking `=` for a formula."""
    return cell[1:] if cell[0] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _raise_missing(character: str) -> NoReturn:
    raise MissingGrapheme(character)


class _GreedyTree(Tree):
    """The library's reading, longest grapheme first, without its exponential time."""

    def __init__(self, graphemes: Iterable[str]) -> None:
        longest_first = map(re.escape, sorted(graphemes, key=len, reverse=True))
        self._pattern = re.compile(f"({'|'.join(longest_first)})|(.)")

    def parse(self, line: str, error: Callable[[str], str]) -> list[str]:
        return [known or error(other) for known, other in self._pattern.findall(line)]
