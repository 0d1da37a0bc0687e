"""A first orthography profile, for its user to correct."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress
from pathlib import Path

from segments import Tokenizer

from ..errors import InputError
from ..phonetics import sounds
from ..phonetics.cells import first_form
from ..phonetics.lookalikes import DIGRAPHS, STAND_INS, likely_ipa
from ..phonetics.segmentation import is_affricate, signs_of_spelling
from .cldf.segmenter import MAX_CHARACTERS
from .files.destination import new_file
from .files.escapes import as_text
from .files.tables import write_rows
from .source import Source

_HEADER = ("Grapheme", "IPA", "Frequency", "Codepoints", "Examples", "Note")
_EXAMPLES = 3


def spelt_forms(source: Source, languages: Iterable[str] | None) -> list[str]:
    """The forms of these languages, as a profile will get them."""
    wordlist = source.wordlist
    is_chosen = wordlist.languages.chosen(languages, "language")[wordlist.language]
    cells = compress(source.forms.cells("form") or [], is_chosen)
    forms = [form for cell in cells if len(cell) <= MAX_CHARACTERS and (form := first_form(cell))]
    if not forms:
        raise InputError(f"{source} has no forms to make a profile from.")
    return forms


def write_draft(forms: Iterable[str], path: Path, force: bool) -> dict[str, str]:
    """Write a row for each grapheme, the most frequent first, and return each one's note."""
    tokenizer, counts = Tokenizer(), Counter[str]()
    examples: dict[str, dict[str, None]] = defaultdict(dict)
    for form, number in Counter(unicodedata.normalize("NFC", form) for form in forms).items():
        for grapheme in (each for word in form.split() for each in _graphemes(tokenizer, word)):
            counts[grapheme] += number
            if len(examples[grapheme]) < _EXAMPLES:
                examples[grapheme][form] = None
    rows, notes = [], {}
    for grapheme in sorted(counts, key=lambda each: (-counts[each], each)):
        sound, notes[grapheme] = _guess(grapheme)
        points = " ".join(f"U+{ord(each):04X}" for each in grapheme)
        cells = grapheme, sound, str(counts[grapheme]), points, ", ".join(examples[grapheme])
        rows.append([*map(as_text, cells), notes[grapheme]])
    with new_file(path, force) as draft:
        write_rows(draft, _HEADER, rows, "," if path.suffix.lower() == ".csv" else "\t")
    return notes


def _graphemes(tokenizer: Tokenizer, word: str) -> Iterator[str]:
    """The library's, with `ts`, `sh` and the like as one."""
    graphemes = tokenizer.grapheme_clusters(word)
    with suppress(IndexError):  # It stumbles over a mark with no letter, or drops it.
        combined = tokenizer.combine_modifiers(graphemes)
        graphemes = combined if "".join(combined) == word else graphemes
    last = graphemes[0]
    for grapheme in graphemes[1:]:
        if (last + grapheme[0]).lower() in DIGRAPHS or is_affricate(last, grapheme[0]):
            last += grapheme
        else:
            yield last
            last = grapheme
    yield last


def _guess(grapheme: str) -> tuple[str, str]:
    """One with no likely sound stands for itself, so that its forms stay unjudged."""
    parsed, guess = sounds.parse(grapheme), likely_ipa(grapheme)
    if sounds.is_boundary(grapheme):
        return "+", ""
    if not (parsed or grapheme in STAND_INS):
        return "NULL", "a guess"
    if guess is None:
        return grapheme, "not IPA"
    is_guess = guess != grapheme or signs_of_spelling(grapheme)
    return guess, "a guess" if is_guess else ""
