"""Where the morphemes of a form begin and end."""

from collections.abc import Sequence
from functools import lru_cache

from . import sounds
from .judgements import Slice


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
