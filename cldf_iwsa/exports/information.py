"""Each segment's information content, as CSV."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..arrays import Array
from ..comparison import encode_for
from ..errors import InputError
from ..formats.source import Source
from ..formats.spreadsheet import as_text
from ..formats.tables import write_rows
from ..information import information_content
from ..judgements import Judgements
from ..recorded import recorded_options
from ..wordlist import Wordlist
from ..words import Words

HEADER = ("Form_ID", "Language_ID", "Parameter_ID", "Concept", "Position", "Segment", "Information")


def by_segment(wordlist: Wordlist, words: Words, content: Array) -> Array:
    """For each of the wordlist's segments, the sum over its symbols; NaN where it has none."""
    spelt, size = words.segment >= 0, len(wordlist.segments)
    sums = np.bincount(words.segment[spelt], content[spelt], size)
    return np.where(np.bincount(words.segment[spelt], minlength=size) > 0, sums, np.nan)


def write(source: Source, judgements: Judgements | None, path: Path) -> None:
    wordlist, options = source.wordlist, recorded_options(source, judgements)
    if not len(wordlist.usable):
        raise InputError(f"{source.path or source.name} has no forms with IPA segments.")
    words = encode_for(wordlist, options)
    write_rows(
        path, HEADER, _rows(wordlist, by_segment(wordlist, words, information_content(words)))
    )


def _rows(wordlist: Wordlist, information: Array) -> Iterator[tuple[object, ...]]:
    segments = [as_text(segment) for segment in wordlist.segment_types]
    for form in wordlist.usable.tolist():
        concept = wordlist.concept[form]
        names = (
            wordlist.form_ids[form],
            wordlist.languages.ids[wordlist.language[form]],
            wordlist.concepts.ids[concept],
            wordlist.concepts.names[concept],
        )
        cells = tuple(map(as_text, names))
        own = slice(*wordlist.offsets[form : form + 2])
        values = zip(wordlist.segments[own].tolist(), information[own].tolist(), strict=True)
        for position, (segment, nats) in enumerate(values, 1):
            yield *cells, position, segments[segment], "" if nats != nats else f"{nats:.3f}"
