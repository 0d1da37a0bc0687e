"""Each segment's information content, as CSV."""

from collections.abc import Iterator
from pathlib import Path

from .._compute.arrays import Array
from ..cognates.comparison import encode_for
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..formats.cldf.provenance import recorded_options
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from ..formats.source import Source
from ..pairwise.information import by_segment, information_content

HEADER = ("Form_ID", "Language_ID", "Parameter_ID", "Concept", "Position", "Segment", "Information")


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
