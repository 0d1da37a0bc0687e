"""From LingPy's tokens to our segments, one for one, so that a position means the same in both."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from unicodedata import normalize

from lingpy.sequence.sound_classes import tokens2morphemes

from ..phonetics.segmentation import segment_ipa
from ..phonetics.sounds import is_boundary, is_mark

Slices = list[tuple[int, int]]


def recut(tokens: Sequence[str]) -> list[str]:
    """As our commands cut: LingPy's `t s` becomes `ts` and a blank, and its `aᵐ b` is `a ᵐb`."""
    segments = list(tokens)
    for place in range(1, len(segments)):
        segments[place - 1 : place + 1] = _recut_pair(segments[place - 1], segments[place])
    return segments


@cache
def _recut_pair(first: str, second: str) -> tuple[str, str]:
    both = segment_ipa(first + second)
    if len(both) < len(segment_ipa(first)) + len(segment_ipa(second)):
        return first + second, ""
    if first[1:] and is_mark(first[-1]) and both[-1:] == [normalize("NFC", first[-1] + second)]:
        return first[:-1], first[-1] + second
    return first, second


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
