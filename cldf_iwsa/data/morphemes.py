"""Where the morphemes of a form begin and end."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from .._compute.arrays import Array, row_sums
from ..phonetics import sounds
from ..phonetics.sounds import is_boundary
from .judgements import Slice
from .wordlist import Spans, Wordlist

_NEARLY_ALL = 0.8


def marked_morphemes(segments: Sequence[str]) -> list[Slice]:
    """The positions of each morpheme between the form's boundary marks."""
    morphemes: list[list[int]] = [[]]
    for position, segment in enumerate(segments):
        if is_boundary(segment):
            morphemes.append([])
        else:
            morphemes[-1].append(position)
    return [tuple(morpheme) for morpheme in morphemes if morpheme]


def syllables(segments: Sequence[str]) -> list[Slice]:
    """Morphemes as LingPy counts them where marks are missing: each tone ends one too."""
    found: list[Slice] = []
    for morpheme in marked_morphemes(segments):
        ends = (n for n, place in enumerate(morpheme, 1) if _ends_in_a_tone(segments[place]))
        found += (morpheme[a:b] for a, b in pairwise(sorted({0, *ends, len(morpheme)})))
    return found


def _ends_in_a_tone(segment: str) -> bool:
    return any(sound.kind == "tone" for sound in sounds.parse(segment)[-1:])


def _segments_where(wordlist: Wordlist, holds: Callable[[tuple[sounds.Sound, ...]], bool]) -> Array:
    parsed = map(sounds.parse, wordlist.segment_types)
    return np.array([bool(each) and holds(each) for each in parsed], bool)[wordlist.segments]


def boundaries(wordlist: Wordlist) -> tuple[Array, Array]:
    """For each of the wordlist's `segments`, whether it begins, and ends, with a boundary mark."""
    return (
        _segments_where(wordlist, lambda parsed: parsed[0].kind == "boundary"),
        _segments_where(wordlist, lambda parsed: parsed[-1].kind == "boundary"),
    )


def closing_tones(wordlist: Wordlist) -> Array:
    """For each of the wordlist's `segments`, whether it is a tone that stands for a boundary mark.

    So it does in a language that has no such marks, and ends nearly every form with a tone.
    """
    is_tone = _segments_where(wordlist, lambda parsed: parsed[-1].kind == "tone")
    if not is_tone.any():
        return is_tone
    forms, count = wordlist.usable, len(wordlist.languages)
    language, marks = wordlist.language[forms], np.logical_or(*boundaries(wordlist))
    toned = np.bincount(language, is_tone[wordlist.offsets[forms + 1] - 1], count)
    is_marked = np.bincount(language, row_sums(marks, wordlist.offsets)[forms], count) > 0
    is_isolating = ~is_marked & (toned > _NEARLY_ALL * np.bincount(language, minlength=count))
    return is_tone & is_isolating[wordlist.language[wordlist.form_of_segments()]]


def morpheme_spans(wordlist: Wordlist) -> Spans:
    """The morphemes of all usable forms, between boundary marks.

    A wordlist with no such mark at all is cut after each tone, as is usual for South-East Asia.
    """
    form = wordlist.form_of_segments()
    opens, closes = boundaries(wordlist)
    if not (opens | closes).any():
        closes = _segments_where(wordlist, lambda parsed: parsed[-1].kind == "tone")
    starts = np.flatnonzero(opens | np.roll(closes, 1) | (np.diff(form, prepend=-1) > 0))
    offsets = np.append(starts, len(form))
    is_spoken = _segments_where(wordlist, lambda parsed: any(sound.is_spoken for sound in parsed))
    kept = (row_sums(is_spoken, offsets) > 0) & np.isin(form[starts], wordlist.usable)
    return Spans(form[starts[kept]], starts[kept], offsets[1:][kept])
