"""Each language pair's sound correspondences, with words that attest them, as CSV."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .._compute.parallel import Workers
from ..alignment.columns import columns_of
from ..cognates.detection import detect
from ..correspondences.attested import attested, sounds_of
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from ..formats.source import Source

HEADER = ("Language_A", "Language_B", "Sound_A", "Sound_B", "Count", "Score", "Examples")
EXAMPLES = 3


def write(source: Source, judgements: Judgements | None, path: Path) -> None:
    found = detect(source).judgements if judgements is None else judgements
    write_rows(path, HEADER, _rows(source.wordlist, found))


def _rows(wordlist: Wordlist, judgements: Judgements) -> Iterator[tuple[object, ...]]:
    sounds, sound_of_type = sounds_of(wordlist)
    cells = [as_text(name) for name in sounds]
    spoken = [sounds[each] if each else "" for each in sound_of_type.tolist()]
    letters = list(map(spoken.__getitem__, wordlist.segments.tolist()))
    words = ["".join(letters[a:b]) for a, b in pairwise(wordlist.offsets.tolist())]
    glosses = [wordlist.concepts.names[concept] for concept in wordlist.concept.tolist()]
    for pair in attested(wordlist, judgements, columns_of(wordlist, judgements, Workers())):
        languages = [as_text(wordlist.languages.ids[each]) for each in pair.languages]
        forms = pair.forms.tolist()
        columns = (pair.first, pair.second, pair.counts, pair.score, pair.starts)
        for a, b, count, score, start in zip(*(each.tolist() for each in columns), strict=True):
            examples = "; ".join(
                f"{words[x]} : {words[y]} ‘{glosses[x]}’"
                for x, y in forms[start : start + min(count, EXAMPLES)]
            )
            yield *languages, cells[a], cells[b], count, f"{score:z.2f}", as_text(examples)
