"""Cutting unsegmented forms into segments, where they are IPA and not a spelling."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain, zip_longest

from . import sounds
from .cells import first_form

# Letters and accents that orthographies use and the IPA does not.
_SPELLING = re.compile("[A-Złđþı]|[a-z][\u0323\u0328\u0326\u0307\u031b]|[cszjnrl][\u030c\u0301]"
                       "|n\u0303|[aou]\u0308|a\u030a|s\u0327|g\u0306|ch|sh|ck|zh")  # fmt: skip
# A few odd forms do not make a transcription a spelling, nor a spelling a transcription.
_TELLING_SHARE = 0.05
_MOSTLY = 0.3
_STOPS = "pbtdʈɖcɟkgɡqɢ"
_VOWEL = f"[{''.join(sounds.VOWELS)}]"
# Where these are not a doubt, stress or an ejective, they stand for a glottal stop or a click.
_STAND_IN = re.compile(rf"(?<=[^\s?])\?(?=\w)|(?<={_VOWEL})['’‘`](?={_VOWEL})|\|")
_DIGIT_FOR_LETTER = re.compile(r"7|[0-9](?=[^\W\d])")
_MARK = re.compile("[\u0300-\u036fː:]")
_TONE_NUMBER = re.compile("[1-6]")


def segment_ipa(form: str) -> list[str]:
    """The segments of a form in IPA. Spaces and hyphens become `+`."""
    words = [_segment_word(word) for word in first_form(form).split()]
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
    letters = unicodedata.normalize("NFD", word.rstrip("!"))  # Elsewhere, `!` is a click.
    for character, following in zip_longest(letters, letters[1:], fillvalue=""):
        last = segments[-1] if segments else "+"
        in_tone = last[-1] in sounds.TONE_LETTERS
        if character in sounds.BOUNDARY_MARKS:
            segments.append("+")
        elif character in sounds.TONE_LETTERS:
            segments.append(segments.pop() + character if in_tone else character)
        elif character in "ˈˌ":
            pending += character
        elif sounds.is_mark(character) or character in ":∶’":
            if last == "+" or in_tone or pending or _leans_forward(last, character, following):
                pending += character
            else:
                segments[-1] += character
        elif sounds.parse(character):
            is_apart = pending or previous == "."
            if not is_apart and (last[-1] in sounds.TIES or is_affricate(last, character)):
                segments[-1] += character
            else:
                segments.append(pending + character)
                pending = ""
        previous = character
    return segments


def _leans_forward(segment: str, mark: str, following: str) -> bool:
    """Whether a mark prenasalises or pre-aspirates the next letter, as in `aᵐba` and `aʰta`."""
    if sounds.normalise(following)[:1] not in sounds.CONSONANTS:
        return False
    if mark in sounds.PRENASALS:
        return mark != "ⁿ" or segment[-1] not in _STOPS  # After a stop, it is a nasal release.
    return mark in "ʰʱ" and sounds.head_sound(segment).kind == "vowel"


def is_affricate(segment: str, letter: str) -> bool:
    # Only the sibilants: untied `kx` or `bv` is far more often two sounds than one.
    stop = segment[-1]
    return stop in "tdʈɖ" and letter in "szʃʒɕʑʂʐɬ" and len(sounds.parse(stop + letter)) == 1


def word_size(segment: str) -> int:
    """How many sounds a segment has if it is a word, with consonants and vowels; else 0."""
    kinds = [sound.kind for sound in sounds.parse(segment) if sound.is_spoken]
    return len(kinds) if len(set(kinds)) > 1 and "/" not in segment else 0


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
        phonetic = phonetic_share(texts)
        foreign = sum(map(bool, map(signs_of_spelling, texts))) / len(texts)
        if foreign > _TELLING_SHARE and foreign * len(texts) > 1:
            (mixed if phonetic >= max(_MOSTLY, 2 * foreign) else spelt).add(language)
        elif phonetic > _TELLING_SHARE:
            transcribed.add(language)
    if len(spelt) > len(transcribed | mixed):
        return transcribed
    return transcribed | mixed if others_are_segmented else set(forms) - spelt


def is_clearly_ipa(forms: Sequence[str]) -> bool:
    return phonetic_share(forms) >= _MOSTLY


def phonetic_share(forms: Sequence[str]) -> float:
    """The share of forms with a letter that only the IPA has."""
    return sum(map(bool, map(sounds.IPA_ONLY.search, forms))) / max(len(forms), 1)


def stand_ins(forms: Sequence[str]) -> list[list[str]]:
    """For each form of a language, the signs that were probably typed in place of a letter."""
    has_tones = sum(map(bool, map(_TONE_NUMBER.search, forms))) > _MOSTLY * len(forms)
    return [
        _STAND_IN.findall(_without_marks(form))
        + ([] if has_tones else _DIGIT_FOR_LETTER.findall(form))
        for form in forms
    ]


def _without_marks(form: str) -> str:
    return _MARK.sub("", unicodedata.normalize("NFD", form))


def signs_of_spelling(form: str) -> list[str]:
    """The letters, and groups of letters, that the IPA has not."""
    decomposed = unicodedata.normalize("NFD", form)
    signs = [unicodedata.normalize("NFC", each) for each in _SPELLING.findall(decomposed)]
    return signs or list(filter(_is_unknown, decomposed))


@lru_cache(maxsize=1 << 12)
def _is_unknown(character: str) -> bool:
    return not character.isspace() and bool(sounds.unknown_letters(character))
