"""From segments as users write them to sounds, and from sounds to symbols and features."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

PLACES = (
    "bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex", "alveolopalatal",
    "palatal", "velar", "uvular", "pharyngeal", "glottal",
)  # fmt: skip

# One cell for each place, as in the IPA chart. A comma parts voiceless from voiced letters.
_CONSONANT_CHART = {
    "stop": "p,b - - t,d - ʈ,ɖ ȶ,ȡ c,ɟ k,g q,ɢ ʡ, ʔ,",
    "implosive": ",ɓ - - ,ɗ - ,ᶑ - ,ʄ ,ɠ ,ʛ - -",
    "affricate": "pɸ,bβ pf,bv tθ,dð ts,dz tʃ,dʒ ʈʂ,ɖʐ tɕ,dʑ cç,ɟʝ kx,gɣ qχ,ɢʁ - -",
    "fricative": "ɸ,β f,v θ,ð s,z ʃ,ʒ ʂ,ʐ ɕ,ʑ ç,ʝ x,ɣ χ,ʁ ħ,ʕ h,ɦ",
    "nasal": ",m ,ɱ - ,n - ,ɳ ,ȵ ,ɲ ,ŋ ,ɴ - -",
    "trill": ",ʙ - - ,r - - - - - ,ʀ ʜ,ʢ -",
    "tap": "- ,ⱱ - ,ɾ - ,ɽ - - - - - -",
    "approximant": "ʍ,w ,ʋ - ,ɹ - ,ɻ ,ɥ ,j ,ɰ - - -",
    "lateral": "- - ,ɫ ,l ,ɺ ,ɭ ,ȴ ,ʎ ,ʟ - - -",
    "lateral fricative": "- - - ɬ,ɮ - - - - - - - -",
    "lateral affricate": "- - - tɬ,dɮ - - - - - - - -",
    "click": "ʘ, - ǀ, ǃ, ǁ, - - ǂ, - - - -",
}
# From close to open; front, central and back; a comma parts unrounded from rounded letters.
_VOWEL_CHART = (
    "i,y ɨ,ʉ ɯ,u",
    "ɪ,ʏ ɿ,ʮ ,ʊ",
    "e,ø ɘ,ɵ ɤ,o",
    "- ə, -",
    "ɛ,œ ɜ,ɞ ʌ,ɔ",
    "æ, ɐ, -",
    ",ɶ a, ɑ,ɒ",
)


class Consonant(NamedTuple):
    manner: str
    place: str
    voiced: bool


class Vowel(NamedTuple):
    height: int  # 0 (close) to 6 (open)
    backness: int  # 0 (front) to 2 (back)
    rounded: bool


CONSONANTS = {
    letter: Consonant(manner, place, bool(voiced))
    for manner, row in _CONSONANT_CHART.items()
    for place, cell in zip(PLACES, row.split(), strict=True)
    for voiced, letter in enumerate(cell.strip("-").split(","))
    if letter
}
VOWELS = {
    letter: Vowel(height, backness, bool(rounded))
    for height, row in enumerate(_VOWEL_CHART)
    for backness, cell in enumerate(row.split())
    for rounded, letter in enumerate(cell.strip("-").split(","))
    if letter
}

# The sound classes of the Automated Similarity Judgment Program (Brown et al. 2008).
_ASJP_LETTERS = {
    "p": "p ɸ pɸ pf", "b": "b β ɓ bβ bv ʙ", "f": "f", "v": "v ⱱ", "m": "m ɱ", "w": "w ʍ ʋ ɰ",
    "8": "θ ð tθ dð", "t": "t ʈ", "d": "d ɖ ɗ ᶑ", "s": "s", "z": "z", "c": "ts dz", "n": "n ɳ",
    "r": "r ɾ ɽ ɹ ɻ ʀ ɺ", "l": "l ɫ", "S": "ʃ ʂ ɕ ç", "Z": "ʒ ʐ ʑ ʝ", "C": "tʃ ʈʂ tɕ",
    "j": "dʒ ɖʐ dʑ", "T": "c ɟ ȶ ȡ ʄ cç ɟʝ", "5": "ɲ ȵ", "y": "j ɥ", "k": "k kx", "g": "g ɠ gɣ",
    "x": "x ɣ", "N": "ŋ ɴ", "q": "q qχ", "G": "ɢ ʛ ɢʁ", "X": "χ ʁ ħ ʕ ʜ ʢ", "7": "ʔ ʡ", "h": "h ɦ",
    "L": "ɭ ȴ ʎ ʟ ɬ ɮ tɬ dɮ", "!": "ʘ ǀ ǃ ǁ ǂ", "i": "i ɪ y ʏ", "e": "e ø", "E": "æ ɛ œ ɶ",
    "3": "ɨ ɘ ə ɜ ʉ ɵ ɞ ɿ ʮ", "a": "a ɐ ɑ", "u": "ɯ u ʊ", "o": "ɤ ʌ o ɔ ɒ",
}  # fmt: skip
ASJP_CLASSES = tuple(_ASJP_LETTERS)
ASJP_CLASS = {letter: name for name, letters in _ASJP_LETTERS.items() for letter in letters.split()}

NASALISED = "\u0303"
TIES = "\u0361\u035c"
LENGTH_MARKS = "ːˑ"
TONE_LETTERS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆0123456789˩˨˧˦˥↑↓ꜛꜜ"
BOUNDARY_MARKS = "+_#◦·=-‿‐‑–—→←"
IPA_ONLY = re.compile("[\u0250-\u02b8\u02c8\u02cc\u02d0\u02d1\u02e0-\u02e9ŋθβχ\u0361\u035c⁰¹²³⁴⁵]")
PRENASALS = {"ⁿ": "n", "ᵐ": "m", "ᵑ": "ŋ", "ᶮ": "ɲ", "ᶯ": "ɳ", "ᶬ": "ɱ"}
# Stress, tone accents, ties and editors' signs say nothing about which sound a letter is.
_IGNORED = "ˈˌ'ʹ\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u0311\u0309\u034f" + TIES
_IGNORED += '\u1dc4\u1dc5\u1dc6\u1dc7\u1dc8\u1dc9*()[]{}<>|,;?!~∅Ø†‖↗↘′"“”⟨⟩◌'
_IGNORED += "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
# The marks that Dellert's simplified IPA keeps, as symbols of their own.
_MARKS_AS_SYMBOLS = "ʲʰʷʼˠˤˀ" + NASALISED

_SAME_SOUND = {
    "ɡ": "g", ":": "ː", "ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ",
    "tʂ": "ʈʂ", "dʐ": "ɖʐ", "ǝ": "ə", "ε": "ɛ", "ı": "ɪ", "ɩ": "ɪ", "ɷ": "ʊ", "ᴀ": "a", "ᴇ": "ɛ",
    "ɚ": "ə˞", "ɝ": "ɜ˞", "ʅ": "ɿ˞", "ʯ": "ʮ˞", "Ɂ": "ʔ", "ɂ": "ʔ", "ǥ": "ɣ", "γ": "ɣ", "φ": "ɸ",
    "ɧ": "ʃˠ", "ʆ": "ɕ", "ʓ": "ʑ", "∫": "ʃ", "l\u0334": "ɫ", "ł": "ɫ", "đ": "ð", "þ": "θ",
    "ƛ": "tɬ", "’": "ʼ", "ʻ": "ʰ", "ʽ": "ʰ", "ʱ": "ʰ", "ˁ": "ˤ", "∼": NASALISED, "ᵻ": "ɨ",
    "ᵿ": "ʉ", "\u030a": "\u0325", "\u030d": "\u0329", "c\u0327": "ç", "s\u030c": "ʃ",
    "z\u030c": "ʒ", "c\u030c": "tʃ", "j\u030c": "dʒ", "ʒ\u030c": "dʒ", "n\u0303": "ɲ",
    "ә": "ə", "ӡ": "ʒ", "α": "ɑ", "ϑ": "θ", "ϕ": "ɸ", "ꞵ": "β", "ꭓ": "χ", "ᴜ": "ʊ", "ꞌ": "ʔ",
    "꞉": "ː", "∶": "ː", "˔": "\u031d", "˕": "\u031e", "˳": "\u0325",
    "ᵬ": "v", "ƀ": "v", "υ": "ʋ", "ʚ": "ɞ", "ʸ": "ʲ", "g\u030c": "dʒ", "ʇ": "ǀ", "ʗ": "ǃ", "ʖ": "ǁ",
    "\uf180": "ᵐ", "\uf182": "ᵑ",
}  # fmt: skip
_VARIANT = re.compile("|".join(map(re.escape, sorted(_SAME_SOUND, key=len, reverse=True))))
# A dot groups sounds, unless it ends the spelling in `o./o`.
_GROUPING_DOT = re.compile(r"\.(?!/)")
# Lexibank writes `<x>` for what its profile could not read.
_UNREAD = re.compile("<[^<>]+>|<<.+>>")
_MAX_CHARACTERS = 300
_DROP_TIES = str.maketrans("", "", TIES)
_TONE_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆˩˨˧˦˥", "0123456789012345612345")


class Sound(NamedTuple):
    """A letter of the chart with its marks; or a tone, a boundary, or an unknown character."""

    kind: str  # "consonant", "vowel", "mark" (with no letter), "tone", "boundary" or "unknown"
    letter: str
    marks: str = ""
    long: bool = False

    @property
    def is_spoken(self) -> bool:
        return self.kind in ("consonant", "vowel")


def is_mark(character: str) -> bool:
    return unicodedata.category(character) in ("Mn", "Lm", "Sk") and character not in TONE_LETTERS


def normalise(text: str) -> str:
    """One spelling for each sound, in decomposed Unicode and without tie bars."""
    decomposed = unicodedata.normalize("NFD", text).translate(_DROP_TIES)
    return _VARIANT.sub(lambda match: _SAME_SOUND[match[0]], decomposed)


def spoken_part(segment: str) -> str:
    """A segment as it was written, without the spelling of each `spelling/sound` pair."""
    return ".".join(part.rpartition("/")[2] for part in _GROUPING_DOT.split(segment))


@lru_cache(maxsize=1 << 16)
def parse(segment: str) -> tuple[Sound, ...]:
    """The sounds of one segment: `ou/aɪ` has two, `x/` has none, `+t` is a boundary and a sound."""
    if len(segment) > _MAX_CHARACTERS or _UNREAD.fullmatch(segment) and segment not in _clts():
        return (Sound("unknown", segment[:_MAX_CHARACTERS]),)
    parts = spoken_part(segment).split(".")
    return tuple(sound for part in parts for sound in _parse_aliased(part))


def unknown_letters(segment: str) -> list[str]:
    return [sound.letter for sound in parse(segment) if sound.kind == "unknown"]


@cache
def _clts() -> dict[str, str]:
    """Every grapheme that CLTS lists (Anderson et al. 2018), with its usual spelling."""
    from linse.util import get_CLTS

    return get_CLTS()[0]


def _parse_aliased(text: str) -> list[Sound]:
    """By our chart or, where that has no answer, by what CLTS takes the letters for."""
    sounds = _parse_part(normalise(text))
    unknown = {sound.letter for sound in sounds if sound.kind == "unknown"}
    if not (unknown or "!" in text or "<" in text):
        return sounds
    # A capital is known only in the graphemes that are listed: `Sch` is a spelling.
    letters = (
        _clts().get(c, c) if c in unknown and not c.isascii() else c for c in normalise(text)
    )
    usual = _clts().get(text) or _clts().get(unicodedata.normalize("NFD", text)) or "".join(letters)
    return _parse_part(normalise(usual))


def _parse_part(text: str) -> list[Sound]:
    sounds: list[Sound] = []
    early_marks = ""
    for place, character in enumerate(text, 1):
        last = sounds[-1] if sounds else Sound("boundary", "")
        if character == "'" and last.kind == "consonant" and place == len(text):
            character = "ʼ"  # At the end of a segment it cannot mark stress.
        if character in _IGNORED:
            continue
        if character in BOUNDARY_MARKS:
            sounds.append(Sound("boundary", "+"))
        elif character in TONE_LETTERS:
            earlier = sounds.pop().letter if last.kind == "tone" else ""
            sounds.append(Sound("tone", earlier + character.translate(_TONE_DIGITS)))
        elif character in PRENASALS and not last.is_spoken:
            sounds.append(Sound("consonant", PRENASALS[character]))
        elif is_mark(character):
            if not last.is_spoken:
                early_marks += character
            elif character in LENGTH_MARKS:
                sounds[-1] = last._replace(long=last.long or character == "ː")
            else:
                sounds[-1] = last._replace(marks="".join(sorted({*last.marks, character})))
        elif last.kind == "consonant" and last.letter + character in CONSONANTS:
            sounds[-1] = last._replace(letter=last.letter + character)
        elif character in CONSONANTS or character in VOWELS:
            kind = "vowel" if character in VOWELS else "consonant"
            sounds.append(Sound(kind, character, "".join(sorted(set(early_marks)))))
            early_marks = ""
        else:
            sounds.append(Sound("unknown", character))
    if early_marks:
        sounds.append(Sound("mark", "", early_marks))
    return sounds


def simplified_symbols(sound: Sound) -> list[str]:
    """Dellert's simplified IPA: a long sound twice, some marks apart, no tones or boundaries."""
    letters = [sound.letter] * (1 + sound.long) if sound.is_spoken else []
    return letters + [mark for mark in sound.marks if mark in _MARKS_AS_SYMBOLS]


def detailed_symbols(sound: Sound) -> list[str]:
    """One symbol for each consonant or vowel, with its marks but not its length."""
    return [sound.letter + sound.marks] if sound.is_spoken else []


@lru_cache(maxsize=1 << 16)
def is_boundary(segment: str) -> bool:
    parsed = parse(segment)
    return bool(parsed) and all(sound.kind == "boundary" for sound in parsed)


def head_sound(segment: str) -> Sound:
    """The sound that stands for a whole segment: the first, unless that only prenasalises."""
    parsed = parse(segment)
    spoken = [sound for sound in parsed if sound.is_spoken]
    if len(spoken) > 1 and segment[0] in PRENASALS:
        return spoken[1]
    return (spoken or parsed or [Sound("mark", "")])[0]
