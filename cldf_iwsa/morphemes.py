"""Where the morphemes of a form begin and end."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from . import sounds
from .arrays import Array, row_sums
from .judgements import Slice
from .wordlist import Wordlist
from .words import Spans


@lru_cache(maxsize=1 << 16)
def is_boundary(segment: str) -> bool:
    parsed = sounds.parse(segment)
    return bool(parsed) and all(sound.kind == "boundary" for sound in parsed)


def marked_morphemes(segments: Sequence[str]) -> list[Slice]:
    """The positions of each morpheme between the form's boundary marks."""
    morphemes: list[list[int]] = [[]]
    for position, segment in enumerate(segments):
        if is_boundary(segment):
            morphemes.append([])
        else:
            morphemes[-1].append(position)
    return [tuple(morpheme) for morpheme in morphemes if morpheme]


def morpheme_spans(wordlist: Wordlist) -> Spans:
    """The morphemes of all usable forms, between boundary marks.

    A wordlist with no such mark at all is cut after each tone, as is usual for South-East Asia.
    """
    parsed = [sounds.parse(segment) for segment in wordlist.segment_types]

    def where(holds: list[bool]) -> Array:
        return np.array(holds, bool)[wordlist.segments]

    form = np.repeat(np.arange(len(wordlist)), np.diff(wordlist.offsets))
    marks = where([is_boundary(segment) for segment in wordlist.segment_types])
    opens = where([bool(each) and each[0].kind == "boundary" for each in parsed])
    closes = where([bool(each) and each[-1].kind == "boundary" for each in parsed])
    if not (opens | closes).any():
        closes = where([bool(each) and each[-1].kind == "tone" for each in parsed])
    begins = opens | np.roll(closes, 1) | (np.diff(form, prepend=-1) > 0)
    starts = np.flatnonzero(begins)
    stops = np.append(starts[1:], len(form))
    spoken = row_sums(
        where([any(s.is_spoken for s in each) for each in parsed]), np.append(starts, len(form))
    )
    kept = (spoken > 0) & ~marks[starts] & np.isin(form[starts], wordlist.usable)
    return Spans(form[starts[kept]], starts[kept], stops[kept])
