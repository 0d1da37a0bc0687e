"""Cutting unsegmented forms into segments, where they are IPA and not a spelling."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from . import sounds

# Letters and accents that orthographies use and the IPA does not.
_SPELLING = re.compile("[A-Złđþı]|[a-z][\u0323\u0328\u0326\u0307\u031b]|[cszjnrl][\u030c\u0301]"
                       "|n\u0303|[aou]\u0308|a\u030a|s\u0327|g\u0306|ch|sh|ck|zh")  # fmt: skip
_IPA_ONLY = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u02d1\u02e0-\u02e9ŋθβχ\u0361\u035c⁰¹²³⁴⁵]")
# A few odd forms do not make a transcription a spelling, nor a spelling a transcription.
_TELLING_SHARE = 0.05
_MOSTLY = 0.3


def segment_ipa(form: str) -> list[str]:
    """The segments of a form in IPA. Spaces and hyphens become `+`."""
    segments: list[str] = []
    pending = ""  # Marks such as stress that come before their letter.
    for character in unicodedata.normalize("NFD", form.strip()):
        last = segments[-1] if segments else "+"
        in_tone = last[-1] in sounds.TONE_LETTERS
        if character.isspace() or character in sounds.BOUNDARY_MARKS:
            segments += ["+"] * (last != "+")
        elif character in sounds.TONE_LETTERS:
            segments.append(segments.pop() + character if in_tone else character)
        elif character in "ˈˌ":
            pending += character
        elif sounds.is_mark(character) or character in ":’":
            if last == "+" or in_tone or pending:
                pending += character
            else:
                segments[-1] += character
        elif sounds.parse(character):
            if not pending and (last[-1] in sounds.TIES or _is_affricate(last, character)):
                segments[-1] += character
            else:
                segments.append(pending + character)
                pending = ""
    if segments[-1:] == ["+"]:
        segments.pop()
    return [unicodedata.normalize("NFC", segment) for segment in segments]


def _is_affricate(segment: str, letter: str) -> bool:
    # Only the sibilants: untied `kx` or `bv` is far more often two sounds than one.
    return (
        segment[-1] in "tdʈɖ" and letter in "szʃʒɕʑʂʐɬ" and len(sounds.parse(segment + letter)) == 1
    )


def languages_in_ipa(forms: Mapping[str, Sequence[str]], others_are_segmented: bool) -> set[str]:
    """Which of these languages' forms are IPA, by the letters that each language uses.

    Plain ASCII may be either. It counts as IPA unless the company that it keeps says otherwise:
    most of the other languages are spelt, or the authors segmented others and left it out.
    """
    spelt, transcribed = set(), set()
    for language, texts in forms.items():
        decomposed = [unicodedata.normalize("NFD", text) for text in texts]
        foreign = sum(map(_has_spelling, decomposed)) / len(texts)
        phonetic = sum(bool(_IPA_ONLY.search(text)) for text in decomposed) / len(texts)
        if phonetic >= max(_MOSTLY, 2 * foreign):
            transcribed.add(language)
        elif foreign > _TELLING_SHARE and foreign * len(texts) > 1:
            spelt.add(language)
        elif phonetic > _TELLING_SHARE:
            transcribed.add(language)
    if others_are_segmented or len(spelt) > len(transcribed):
        return transcribed
    return set(forms) - spelt


def _has_spelling(form: str) -> bool:
    return bool(_SPELLING.search(form)) or any(
        sound.kind == "unknown" for character in form for sound in sounds.parse(character)
    )
