"""Where two codings of the same words disagree, as a table to work through."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED, Judgements
from ..data.wordlist import Wordlist
from ..formats.files.destination import new_file
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows

_HEADER = (
    "Case", "Difference", "Parameter_ID", "Concept", "Language", "Form_ID", "Segments", "Morpheme",
    "Gold_Set", "Inferred_Set", "Confidence", "Differs",
)  # fmt: skip


class _Word(NamedTuple):
    """A form or a morpheme that is scored, with its row in each coding."""

    form: int
    gold_row: int
    inferred_row: int
    gold: str
    inferred: str | int  # a number of its own if it has no set
    differs: bool


def write_differences(
    path: Path, force: bool, wordlist: Wordlist, gold: Judgements, inferred: Judgements,
    starts: Array, differs: Array,
) -> None:  # fmt: skip
    """For each word that is scored: where in the `segments` it `starts`, and if it `differs`."""
    forms = wordlist.form_of_segments()[starts]
    rows = (
        each.row_of_segments(wordlist)[starts] if gold.is_by_morpheme else _first_rows(each, forms)
        for each in (gold, inferred)
    )
    columns = (each.tolist() for each in (forms, *rows, differs))
    words = [
        _Word(form, a, b, gold.cognateset[a], n if b == UNJUDGED else inferred.cognateset[b], odd)
        for n, (form, a, b, odd) in enumerate(zip(*columns, strict=True))
    ]
    cases = [case for case in _cases(wordlist, words) if any(word.differs for word in case)]
    cases.sort(key=lambda case: (-sum(word.differs for word in case), min(w[:2] for w in case)))
    lines = (
        [str(number), difference, *map(as_text, _cells(wordlist, gold, inferred, word))]
        for number, case in enumerate(cases, 1)
        for difference in [_difference(case)]
        for word in _in_order(case)
    )
    with new_file(path, force) as draft:
        write_rows(draft, _HEADER, lines)


def _first_rows(judgements: Judgements, forms: Array) -> Array:
    first = {form: row for row, form in reversed(list(enumerate(judgements.form.tolist())))}
    return np.array([first.get(form, UNJUDGED) for form in forms.tolist()], int)


def _cases(wordlist: Wordlist, words: list[_Word]) -> Iterator[list[_Word]]:
    """The words of one concept that sets of either coding link, however indirectly."""
    import networkx

    graph, words_of = networkx.Graph(), defaultdict(list)
    for word, concept in zip(words, wordlist.concept[[w.form for w in words]], strict=True):
        graph.add_edge((concept, "gold", word.gold), (concept, "inferred", word.inferred))
        words_of[concept, "gold", word.gold].append(word)
    for sets in networkx.connected_components(graph):
        yield [word for each in sets for word in words_of[each]]


def _difference(case: list[_Word]) -> str:
    if len({word.gold for word in case}) > 1:
        return "joined" if len({word.inferred for word in case}) == 1 else "regrouped"
    placed = {word.inferred for word in case if word.inferred_row != UNJUDGED}
    return "split" if len(placed) > 1 else "unjudged"


def _in_order(case: list[_Word]) -> list[_Word]:
    """The largest gold set first, and in it the words on which the codings agree."""
    sizes = Counter(word.gold for word in case)
    return sorted(case, key=lambda w: (-sizes[w.gold], w.gold, w.differs, str(w.inferred), w[:2]))


def _cells(wordlist: Wordlist, gold: Judgements, inferred: Judgements, word: _Word) -> list[str]:
    concept, segments = wordlist.concept[word.form], wordlist.segments_of(word.form)
    is_placed = word.inferred_row != UNJUDGED
    confidence = inferred.confidence[word.inferred_row] if is_placed else np.nan
    return [
        wordlist.concepts.ids[concept],
        wordlist.concepts.names[concept],
        wordlist.languages.names[wordlist.language[word.form]],
        wordlist.form_ids[word.form],
        " ".join(segments),
        " ".join(segments[position] for position in gold.slice[word.gold_row]),
        word.gold,
        str(word.inferred) if is_placed else "",
        "" if np.isnan(confidence) else f"{confidence:.3f}",
        "yes" if word.differs else "",
    ]
