"""From LingPy's tokens to our segments, one for one, so that a position means the same in both."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from lingpy.sequence.sound_classes import tokens2morphemes

from ..phonetics.segmentation import segment_ipa
from ..phonetics.sounds import is_boundary

Slices = list[tuple[int, int]]


def with_affricates(tokens: Sequence[str]) -> list[str]:
    """LingPy cuts an untied `ts` in two, and our commands do not: join them, and leave a blank."""
    segments = list(tokens)
    for place in range(1, len(segments)):
        if _is_one_segment(segments[place - 1], segments[place]):
            segments[place - 1 : place + 1] = segments[place - 1] + segments[place], ""
    return segments


@cache
def _is_one_segment(first: str, second: str) -> bool:
    both = first + second
    return len(segment_ipa(both)) < len(segment_ipa(first)) + len(segment_ipa(second))


def morpheme_slices(tokens: Sequence[str], split_on_tones: bool) -> Slices:
    """Where the morphemes that LingPy counts in a form start and stop."""
    if split_on_tones:
        morphemes = tokens2morphemes(tokens)
    elif "+" in tokens:
        morphemes = [part.split(" ") for part in " ".join(tokens).split(" + ")]
    else:
        return [(0, len(tokens))]
    slices, start = [], 0
    for morpheme in morphemes:
        start = tokens.index(morpheme[0], start)
        slices.append((start, start + len(morpheme)))
        start += len(morpheme) + (not split_on_tones)
    return slices


def cut_at(segments: Sequence[str], slices: Slices) -> list[str]:
    """Segments in which our pipeline finds just these morphemes, and no others."""
    if len(slices) == 1 and not any(map(is_boundary, segments)):
        return list(segments)
    marked = ["+"] * len(segments)
    for start, stop in slices:
        marked[start:stop] = ["" if is_boundary(each) else each for each in segments[start:stop]]
    for (_, stop), (start, _) in pairwise(slices):
        if stop == start:
            marked[stop - 1] += "+"
    return marked
