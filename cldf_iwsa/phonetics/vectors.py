"""A vector for any segment, from the vectors of those that are known."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from .._compute.arrays import Array
from . import sounds

_NOT_LOOKED_UP = str.maketrans("", "", sounds.TIES + "\u032f")
_NEIGHBOURS = 3


def vector_name(segment: str) -> str:
    """What a segment is trained and looked up as: without tie bars and the non-syllabic mark."""
    bare = unicodedata.normalize("NFD", segment).translate(_NOT_LOOKED_UP)
    return unicodedata.normalize("NFC", bare) or segment


def _plain(segment: str) -> tuple[sounds.Sound, ...]:
    return sounds.parse(vector_name(segment))


def chart_distance(a: str, b: str) -> float:
    """How far apart two letters are on the IPA chart."""
    if a in sounds.VOWELS and b in sounds.VOWELS:
        v, w = sounds.VOWELS[a], sounds.VOWELS[b]
        return (
            abs(v.height - w.height) / 2 + abs(v.backness - w.backness) + (v.rounded != w.rounded)
        )
    if a in sounds.CONSONANTS and b in sounds.CONSONANTS:
        c, d = sounds.CONSONANTS[a], sounds.CONSONANTS[b]
        places = abs(sounds.PLACES.index(c.place) - sounds.PLACES.index(d.place))
        classes = sounds.ASJP_CLASS[a] != sounds.ASJP_CLASS[b]
        return places / 2 + 1.5 * (c.manner != d.manner) + (c.voiced != d.voiced) + classes
    return np.inf


class SoundVectors:
    def __init__(self, known: Mapping[str, Array]) -> None:
        self.known = {vector_name(name): vector for name, vector in reversed(list(known.items()))}
        self.size = len(next(iter(known.values())))

    def matrix(self, alphabet: Sequence[str]) -> Array:
        """A row for each symbol. Tones, boundaries and other signs that have no vector get a
        dimension for their kind, so they resemble each other and nothing else.
        """
        rows = np.zeros((len(alphabet), self.size))
        others: dict[str, list[int]] = {}
        for row, symbol in enumerate(alphabet):
            vector = self.find(symbol)
            if vector is not None:
                rows[row] = vector
            else:
                kinds = {sound.kind for sound in sounds.parse(symbol)}
                kind = kinds.pop() if kinds in ({"tone"}, {"boundary"}) else f"sign {symbol}"
                others.setdefault(kind, []).append(row)
        own = np.zeros((len(alphabet), len(others)))
        for column, members in enumerate(others.values()):
            own[members, column] = self._typical_length
        return np.hstack([rows, own])

    def find(self, segment: str) -> Array | None:
        """Its own vector; that of another spelling; or the mean of its sounds' nearest ones."""
        if (name := vector_name(segment)) in self.known:
            return self.known[name]
        parsed = _plain(segment)
        if parsed in self._by_sounds:
            return self._by_sounds[parsed]
        parts = [self._nearest(sound) for sound in parsed if sound.is_spoken]
        found = [part for part in parts if part is not None]
        return np.mean(found, axis=0) if found else None

    def _nearest(self, sound: sounds.Sound) -> Array | None:
        bare = sound._replace(marks="", long=False)
        for simpler in (sound, sound._replace(long=False), sound._replace(marks=""), bare):
            if (simpler,) in self._by_sounds:
                return self._by_sounds[simpler,]
        ranked = sorted(
            (chart_distance(sound.letter, other.letter) + len(other.marks) + other.long, other)
            for other, *rest in self._by_sounds
            if not rest
        )
        near = [self._by_sounds[other,] for far, other in ranked[:_NEIGHBOURS] if far < np.inf]
        return np.mean(near, axis=0) if near else None

    @cached_property
    def _by_sounds(self) -> dict[tuple[sounds.Sound, ...], Array]:
        # Of two spellings, the earlier in the file stands; `known` is in reverse.
        return {_plain(name): vector for name, vector in self.known.items() if _plain(name)}

    @cached_property
    def _typical_length(self) -> float:
        return float(np.median(np.linalg.norm(list(self.known.values()), axis=1))) or 1.0
