"""What the trained aligner knows of a segment, of two segments, and of a place in a word."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from .. import sounds
from ..arrays import Array, factorise
from ..scoring.similarities import head_sound, sound_similarities
from ..scoring.vectors import chart_distance
from ..words import GAP

KINDS = ("edge", "boundary", "tone", "vowel", "glide", "liquid", "nasal", "obstruent", "laryngeal")
# How a sound of each kind counts as a neighbour: as an edge, a vowel, a sonorant or an obstruent.
AS_NEIGHBOUR = np.array([0, 0, 0, 1, 2, 2, 2, 3, 3], np.int32)
NEIGHBOURS = 4
TONE, VOWEL = KINDS.index("tone"), KINDS.index("vowel")
# A context is a sound's kind, its two neighbours, and whether a vowel precedes and follows it.
CONTEXT_SHAPE = (len(KINDS), NEIGHBOURS, NEIGHBOURS, 2, 2)

_ZONES = ("labial",) * 2 + ("coronal",) * 2 + ("back coronal",) * 2 + ("palatal",) * 2
_ZONES += ("dorsal",) * 2 + ("guttural",) * 2
_ZONE = dict(zip(sounds.PLACES, _ZONES, strict=True))
_MANNER = {
    "implosive": "stop", "click": "stop", "lateral affricate": "affricate", "trill": "rhotic",
    "tap": "rhotic", "lateral fricative": "lateral",
}  # fmt: skip
_MARKS = {
    "ʲ": "palatalised", "ʷ": "labialised", "ʰ": "aspirated", sounds.NASALISED: "nasalised",
    "\u0329": "syllabic", "\u032f": "non-syllabic", "\u0306": "short", "˞": "rhotacised",
}  # fmt: skip
BY_CLASS = 2  # among `Description.groups`
_FOREIGN_MATCH, _TONE_MATCH, _TONE_WITHIN_SYLLABLE = -10, 3, -6
_LETTERS = ("", *sounds.CONSONANTS, *sounds.VOWELS)


class Description(NamedTuple):
    kind: int
    letter: int  # of its main sound, in `_LETTERS`
    last_letter: int
    traits: dict[str, float]  # general traits count for more, so that they are learnt first
    groups: tuple[str, ...]  # for each of several groupings, the group that it is in


def _kind(sound: sounds.Sound) -> str:
    if sound.kind != "consonant":
        return sound.kind if sound.kind in KINDS else "laryngeal"
    manner, place, _ = sounds.CONSONANTS[sound.letter]
    if sounds.ASJP_CLASS[sound.letter] in "rlL" or sound.letter == "ʁ":
        return "liquid"
    if place == "glottal":
        return "laryngeal"
    return {"approximant": "glide", "nasal": "nasal"}.get(manner, "obstruent")


def _articulation(sound: sounds.Sound) -> tuple[str, str, str]:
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
        return Description(0, 0, 0, {"any": 1, "edge": 1}, (GAP,) * 7)
    parsed = sounds.parse(symbol)
    head = head_sound(symbol)
    spoken = [sound for sound in parsed if sound.is_spoken] or [head]
    last = spoken[-1]
    kind, articulation = _kind(head), _articulation(head)
    name = sounds.ASJP_CLASS[head.letter] if head.is_spoken else head.kind
    traits = {"any": 1.0, head.kind: 1.0, kind: 1.0, f"class {name}": 0.6}
    traits |= dict.fromkeys(articulation, 0.7)
    traits |= {_MARKS[mark]: 0.7 for sound in spoken for mark in sound.marks if mark in _MARKS}
    if any(sound.long for sound in spoken):
        traits[f"long {head.kind}"] = 0.7
    if len(spoken) > 1:
        traits[f"complex {head.kind}"] = 1.0
        traits |= {f"ends {trait}": 0.7 for trait in _articulation(last)[:2]}
    if "ˈ" in symbol:
        traits["stressed"] = 0.5
    letter = head.letter if head.is_spoken else name if name in KINDS else symbol
    manner, zone, voice = articulation
    groups = (repr(parsed) if parsed else symbol, letter, name, manner, zone, manner + zone, voice)
    letters = (_LETTERS.index(s.letter) if s.is_spoken else 0 for s in (head, last))
    return Description(KINDS.index(kind), next(letters), next(letters), traits, groups)


def trait_matrix(alphabet: Sequence[str], names: Sequence[str]) -> Array:
    column = {name: index for index, name in enumerate(names)}
    matrix = np.zeros((len(alphabet), len(names)), np.float32)
    for row, symbol in enumerate(alphabet):
        for name, value in describe(symbol).traits.items():
            if name in column:
                matrix[row, column[name]] = value
    return matrix


@cache
def _letter_closeness() -> Array:
    far = np.array([[chart_distance(a, b) for b in _LETTERS] for a in _LETTERS], np.float32)
    return np.exp(-far / 2)


def likenesses(alphabet: Sequence[str]) -> Array:
    """Rows that are symmetric tables, each for one way in which two symbols can be alike."""
    described = [describe(symbol) for symbol in alphabet]
    tables = []
    for grouping in zip(*(each.groups for each in described), strict=True):
        group = factorise(grouping)[1]
        tables.append(group[:, None] == group)
    first = np.array([each.letter for each in described])
    last = np.array([each.last_letter for each in described])
    closeness = _letter_closeness()
    crossed = closeness[first][:, last]
    ends = closeness[last][:, last]
    tables += closeness[first][:, first], ends, np.maximum(crossed, crossed.T)
    tables.append(sound_similarities("pmi", alphabet) / 3)
    return np.array(tables, np.float32).reshape(len(tables), -1)


def prior_scores(alphabet: Sequence[str]) -> Array:
    """What is added to the sound tables without training, which may have seen no tones.

    A tone or a boundary belongs with its like, and a tone with no partner follows a whole syllable.
    """
    sorts = np.minimum([describe(symbol).kind for symbol in alphabet], VOWEL)
    scores = np.zeros((len(sorts), len(sorts), 3), np.float32)
    scores[sorts[:, None] != sorts, 0] = _FOREIGN_MATCH
    scores[np.ix_(sorts == TONE, sorts == TONE, [0])] = _TONE_MATCH
    scores[np.ix_(sorts == TONE, sorts == VOWEL, [1])] = _TONE_WITHIN_SYLLABLE
    return scores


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
