"""What the trained aligner knows of a segment and of a place in a word."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise
from ..data.wordlist import GAP
from ..phonetics import sounds
from ..phonetics.sounds import head_sound

KINDS = ("edge", "boundary", "tone", "vowel", "glide", "liquid", "nasal", "obstruent", "laryngeal")
# How a sound of each kind counts as a neighbour: as an edge, a vowel, a sonorant or an obstruent.
AS_NEIGHBOUR = np.array([0, 0, 0, 1, 2, 2, 2, 3, 3], np.int32)
NEIGHBOURS = 4
TONE, VOWEL = KINDS.index("tone"), KINDS.index("vowel")
# A context is a sound's kind, its two neighbours, and whether a vowel precedes and follows it.
CONTEXT_SHAPE = (len(KINDS), NEIGHBOURS, NEIGHBOURS, 2, 2)

# Each zone is two neighbouring places of the chart.
_ZONES = ("labial", "coronal", "back coronal", "palatal", "dorsal", "guttural")
_ZONE = {place: _ZONES[number // 2] for number, place in enumerate(sounds.PLACES)}
_MANNER = {
    "implosive": "stop", "click": "stop", "lateral affricate": "affricate", "trill": "rhotic",
    "tap": "rhotic", "lateral fricative": "lateral",
}  # fmt: skip
# Groups of ASJP's classes.
_FAMILIES = ("pbfv", "td8", "szSZ", "kgqGxXcCjT", "n4N5", "lLr", "h7", "ieE", "3auo")
_MARKS = {
    "ʲ": "palatalised", "ʷ": "labialised", "ʰ": "aspirated", sounds.NASALISED: "nasalised",
    "\u0329": "syllabic", "\u032f": "non-syllabic", "\u0306": "short", "˞": "rhotacised",
}  # fmt: skip
# A segment's main letter. The first four stand for a gap, a boundary, a tone and any other sign.
LETTERS = (GAP, "+", "¹", "∅", *sounds.CONSONANTS, *sounds.VOWELS)
OTHER_SIGN = 3


class Description(NamedTuple):
    kind: int
    letter: int
    traits: tuple[tuple[str, float], ...]  # General ones count for more, and so are learnt first.
    sign: str = ""  # what tells apart segments that are not IPA


def _kind(sound: sounds.Sound) -> str:
    if sound.kind != "consonant":
        return sound.kind if sound.kind in KINDS else "laryngeal"
    manner, place, _ = sounds.CONSONANTS[sound.letter]
    if sounds.ASJP_CLASS[sound.letter] in "rlL" or sound.letter == "ʁ":
        return "liquid"
    if place == "glottal":
        return "laryngeal"
    return {"approximant": "glide", "nasal": "nasal"}.get(manner, "obstruent")


def articulation_of(sound: sounds.Sound) -> tuple[str, str, str]:
    """Manner, zone and voice; for a vowel, height, backness and rounding."""
    if sound.kind == "vowel":
        height, backness, rounded = sounds.VOWELS[sound.letter]
        level = ("close", "close", "mid", "schwa", "mid", "open", "open")[height]
        return level, ("front", "central", "back")[backness], "rounded" if rounded else "spread"
    if sound.kind == "consonant":
        manner, place, voiced = sounds.CONSONANTS[sound.letter]
        return _MANNER.get(manner, manner), _ZONE[place], "voiced" if voiced else "voiceless"
    return sound.kind, sound.kind, sound.kind


@lru_cache(maxsize=1 << 14)
def describe(symbol: str) -> Description:
    if symbol == GAP:
        return Description(0, 0, (("any", 1), ("edge", 1)))
    parsed = sounds.parse(symbol)
    head = head_sound(symbol)
    spoken = [sound for sound in parsed if sound.is_spoken] or [head]
    last = spoken[-1]
    kind, articulation = _kind(head), articulation_of(head)
    name = sounds.ASJP_CLASS[head.letter] if head.is_spoken else head.kind
    traits = {"any": 1.0, head.kind: 1.0, kind: 1.0, f"class {name}": 0.6}
    traits |= dict.fromkeys(articulation, 0.7)
    traits |= {_MARKS[mark]: 0.7 for sound in spoken for mark in sound.marks if mark in _MARKS}
    if any(sound.long for sound in spoken):
        traits[f"long {head.kind}"] = 0.7
    if len(spoken) > 1:
        traits[f"complex {head.kind}"] = 1.0
        traits |= {f"ends {trait}": 0.7 for trait in articulation_of(last)[:2]}
    if head.is_spoken or head.kind in KINDS:
        letter = LETTERS.index(head.letter) if head.is_spoken else KINDS.index(kind)
        return Description(KINDS.index(kind), letter, tuple(sorted(traits.items())))
    return Description(KINDS.index(kind), OTHER_SIGN, (("any", 1), (kind, 1)), symbol)


@cache
def letter_groups() -> tuple[Array, Array]:
    """For each of `LETTERS`: its ASJP class; and its sort, such as vowel, consonant or tone."""
    classes = factorise(sounds.ASJP_CLASS.get(letter, letter) for letter in LETTERS)[1]
    return classes, np.minimum([describe(letter).kind for letter in LETTERS], VOWEL + 1)


@cache
def letter_families() -> Array:
    """For each of `LETTERS`, a number from 1 that it shares with those it often turns into."""
    names = (sounds.ASJP_CLASS.get(letter, letter) for letter in LETTERS)
    family = {name: each for each in _FAMILIES for name in each}
    return factorise(family.get(name, name) for name in names)[1] + 1


def trait_matrix(alphabet: Sequence[str], names: Sequence[str]) -> Array:
    column = {name: index for index, name in enumerate(names)}
    matrix = np.zeros((len(alphabet), len(names)), np.float32)
    for row, symbol in enumerate(alphabet):
        for name, value in describe(symbol).traits:
            if name in column:
                matrix[row, column[name]] = value
    return matrix


@cache
def context_traits() -> Array:
    """A row for each context, in the order of `CONTEXT_SHAPE`."""
    kind, before, after, late, early = np.array(list(product(*map(range, CONTEXT_SHAPE)))).T
    broad = AS_NEIGHBOUR[kind]
    codings = (
        (kind * 0, 1.0),
        (kind, 1.0),
        (before, 1.0),
        (after, 1.0),
        (broad * NEIGHBOURS + before, 0.7),
        (broad * NEIGHBOURS + after, 0.7),
        (broad * 2 + late, 0.7),
        (broad * 2 + early, 0.7),
    )
    return np.hstack([np.eye(c.max() + 1, dtype=np.float32)[c] * value for c, value in codings])
