"""What the writer of a character that is not IPA probably meant."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from ..errors import listed
from . import sounds

_PAIRS = (
    "ↄɔ ͻɔ ᴐɔ єɛ ԑɛ ϵɛ ꜫɛ зɜ ∂ə ηŋ ƞŋ ղŋ ßs ȝʒ ιɪ ƚɬ ɉɟ νv οo κk τt μm ωʊ ∧ʌ "
    "аa бb вv гg дd еe жʒ иi іi йj јj кk лl мm нn оo пp рr сs тt уu фf хx шʃ ыɨ эɛ өɵ үy ңŋ "
    "šʃ žʒ ñɲ äæ öø üy åɔ şʃ ğɣ čtʃ цts чtʃ"
)
DIGRAPHS = {"ch": "tʃ", "sh": "ʃ", "zh": "ʒ", "ck": "k"}
_LIKELY = {pair[0]: pair[1:] for pair in _PAIRS.split()} | DIGRAPHS
# What people type where the keyboard has no such letter.
STAND_INS = dict.fromkeys("?'’‘`7", "ʔ") | {"|": "ǀ"}
_KNOWN = re.compile("|".join(_LIKELY))
PROFILE_ADVICE = "draft a --profile with `cldfbench iwsa.profile`"


def likely_ipa(grapheme: str) -> str | None:
    """The grapheme itself if it is IPA; None if nothing is likely."""
    if grapheme in STAND_INS:
        return STAND_INS[grapheme]
    plain = unicodedata.normalize("NFC", grapheme.lower())
    guess = _KNOWN.sub(lambda match: _LIKELY[match[0]], plain)
    guesses = (guess, unicodedata.normalize("NFKC", guess))
    return next((each for each in guesses if not sounds.unknown_letters(each)), None)


def advice(graphemes: Iterable[str]) -> str:
    """For a message: the most frequent of these, their likely IPA, and what to do."""

    def describe(grapheme: str) -> str:
        guess = likely_ipa(grapheme)
        return repr(grapheme[:20]) + (f" for {guess!r}" if guess and guess != grapheme else "")

    counts = Counter(graphemes)
    named = listed(map(describe, sorted(counts, key=lambda each: (-counts[each], each))))
    return f"({named}; {PROFILE_ADVICE})" if named else f"({PROFILE_ADVICE})"
