"""The ASCII code of the Automated Similarity Judgment Program (Brown et al. 2008)."""

import re
from collections.abc import Iterable, Mapping, Sequence

from . import sounds

MARKS = '~$*"'
# A class is its own letter if it holds that, and else its first. `4` and the marks are in none.
_TO_IPA = str.maketrans(
    {
        **{name: letter for letter, name in reversed(sounds.ASJP_CLASS.items())},
        **{name: name for letter, name in sounds.ASJP_CLASS.items() if letter == name},
        **{"4": "n", "*": sounds.NASALISED, '"': "ʼ", "~": "", "$": ""},
    }
)
_CODE = re.compile(f"[{re.escape(''.join(sounds.ASJP_CLASSES) + MARKS)}4% +_-]+")
# `~` makes one sound of the two letters before it, and `$` of three. `%` marks a loan.
_SEGMENT = re.compile(r'(?:[^ ~$%*"][*"]*){3}\$[*"]*|(?:[^ ~$%*"][*"]*){2}~[*"]*|[^~$%*"][*"]*')
# What is neither a name's capital, nor the number of a tone, nor a tilde between two variants.
_TELLING = re.compile(
    r"\S[ESZCTNLGX]|[78]|^[45][a-z]|^[^aeiouE]+3|[^\W\daeiouE]3[a-z]"
    r"|(?:[^\WaeiouE][hwy]|\b(?:mb|nd|Ng))~\w"
)
_SIGNS = frozenset("ESZCTNLGX34578")


def has_signs(segments: Iterable[str]) -> bool:
    """A quick test, which spares most wordlists in IPA a look at each form."""
    return any(each.isascii() and not _SIGNS.isdisjoint(each) for each in segments)


def from_asjp(tokens: Sequence[str]) -> list[str]:
    return [token.translate(_TO_IPA) for token in tokens]


def segment_asjp(form: str) -> list[str]:
    """The segments in IPA. Spaces become `+`, unless they stand between all the sounds."""
    words = [_SEGMENT.findall(word) for word in form.split()]
    between = ["+"] * any(len(word) > 1 for word in words)
    return from_asjp([each for word in words for each in between + word][len(between) :])


def languages_in_asjp(forms: Mapping[str, Sequence[str]], is_declared: bool) -> set[str]:
    """Those that keep to its letters. Unless declared, enough forms must have its own letters."""
    possible = {
        language
        for language, each in forms.items()
        if sum(map(bool, map(_CODE.fullmatch, each))) >= 0.8 * len(each)
    }
    words = [form for language in possible for form in forms[language]]
    telling = sum(bool(_TELLING.search(word)) for word in words)
    return possible if is_declared or telling > max(1, 0.05 * len(words)) else set()
