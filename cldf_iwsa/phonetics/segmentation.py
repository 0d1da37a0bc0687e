"""Cutting unsegmented forms into segments, where they are IPA and not a spelling."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from . import sounds

# Letters and accents that orthographies use and the IPA does not.
_SPELLING = re.compile("[A-Złđþı]|[a-z][\u0323\u0328\u0326\u0307\u031b]|[cszjnrl][\u030c\u0301]"
                       "|n\u0303|[aou]\u0308|a\u030a|s\u0327|g\u0306|ch|sh|ck|zh")  # fmt: skip
_IPA_ONLY = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u02d1\u02e0-\u02e9ŋθβχ\u0361\u035c⁰¹²³⁴⁵]")
# A few odd forms do not make a transcription a spelling, nor a spelling a transcription.
_TELLING_SHARE = 0.05
_MOSTLY = 0.3
_ENCLOSED = re.compile(r"/([^/]+)/|\[([^]]+)]")
_COMMENT = re.compile(r"\s[(\[{][^()[\]{}]*[)\]}](?!\S)")
_BETWEEN_VARIANTS = re.compile(r"[,;/]|\s~")


def first_variant(form: str) -> str:
    """The first word in `/ab/`, `ab, ac`, `ab ~ ac` or `ab (rare)`."""
    if enclosed := _ENCLOSED.fullmatch(form.strip()):
        form = enclosed[1] or enclosed[2]
    variants = _BETWEEN_VARIANTS.split(_COMMENT.sub("", form))
    return next(filter(None, map(str.strip, variants)), "")


def segment_ipa(form: str) -> list[str]:
    """The segments of a form in IPA. Spaces and hyphens become `+`."""
    words = [_segment_word(word) for word in first_variant(form).split()]
    # Spaces that stand mostly between single sounds part segments, not words.
    is_spaced = 2 * sum(len(word) == 1 for word in words) > len(words)
    segments: list[str] = []
    for segment in chain.from_iterable(word + ["+"] * (not is_spaced) for word in words):
        if segment != "+" or segments[-1:] not in ([], ["+"]):
            segments.append(unicodedata.normalize("NFC", segment))
    return segments[:-1] if segments[-1:] == ["+"] else segments


def _segment_word(word: str) -> list[str]:
    segments: list[str] = []
    previous = ""
    pending = ""  # Marks such as stress that come before their letter.
    for character in unicodedata.normalize("NFD", word):
        last = segments[-1] if segments else "+"
        in_tone = last[-1] in sounds.TONE_LETTERS
        if character in sounds.BOUNDARY_MARKS:
            segments.append("+")
        elif character in sounds.TONE_LETTERS:
            segments.append(segments.pop() + character if in_tone else character)
        elif character in "ˈˌ":
            pending += character
        elif sounds.is_mark(character) or character in ":∶’":
            if last == "+" or in_tone or pending:
                pending += character
            else:
                segments[-1] += character
        elif sounds.parse(character):
            is_apart = pending or previous == "."
            if not is_apart and (last[-1] in sounds.TIES or _is_affricate(last, character)):
                segments[-1] += character
            else:
                segments.append(pending + character)
                pending = ""
        previous = character
    return segments


def _is_affricate(segment: str, letter: str) -> bool:
    # Only the sibilants: untied `kx` or `bv` is far more often two sounds than one.
    return (
        segment[-1] in "tdʈɖ" and letter in "szʃʒɕʑʂʐɬ" and len(sounds.parse(segment + letter)) == 1
    )


def languages_in_ipa(forms: Mapping[str, Sequence[str]], others_are_segmented: bool) -> set[str]:
    """Which of these languages' forms are IPA, by the letters that each language uses.

    Plain ASCII may be either. It counts as IPA unless the company that it keeps says otherwise:
    most of the other languages are spelt, or the authors segmented others and left it out.
    Among spelt languages, a few IPA letters do not excuse the letters of a spelling either.
    """
    spelt: set[str] = set()
    transcribed: set[str] = set()
    mixed: set[str] = set()
    for language, texts in forms.items():
        phonetic, foreign = _shares(texts)
        if foreign > _TELLING_SHARE and foreign * len(texts) > 1:
            (mixed if phonetic >= max(_MOSTLY, 2 * foreign) else spelt).add(language)
        elif phonetic > _TELLING_SHARE:
            transcribed.add(language)
    if len(spelt) > len(transcribed | mixed):
        return transcribed
    return transcribed | mixed if others_are_segmented else set(forms) - spelt


def is_clearly_ipa(forms: Sequence[str]) -> bool:
    return _shares(forms)[0] >= _MOSTLY


def _shares(forms: Sequence[str]) -> tuple[float, float]:
    """The share of forms with a letter that only the IPA has, and with one that it has not."""
    decomposed = [unicodedata.normalize("NFD", first_variant(form)) for form in forms]
    phonetic = sum(bool(_IPA_ONLY.search(form)) for form in decomposed)
    foreign = sum(bool(_SPELLING.search(f)) or any(map(_is_unknown, f)) for f in decomposed)
    return phonetic / len(forms), foreign / len(forms)


@lru_cache(maxsize=1 << 12)
def _is_unknown(character: str) -> bool:
    return not character.isspace() and any(s.kind == "unknown" for s in sounds.parse(character))
