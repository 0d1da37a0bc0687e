"""Which concepts of several datasets are the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..errors import InputError, count, some
from .names import distinct_identifiers, find_column, loosely
from .source import Source


class _Concept(NamedTuple):
    id: str
    name: str
    concepticon: str
    gloss: str  # Concepticon's


def match_concepts(
    sources: Sequence[Source], names: Sequence[str]
) -> tuple[list[list[str]], list[str]]:
    """For each dataset's concepts, their IDs once joined; and how many matched."""
    joined: list[_Concept] = []
    places: list[list[int]] = []
    notes = []
    for source, name in zip(sources, names, strict=True):
        own = _concepts(source)
        found = _matches(own, joined)
        by_id = sum(bool(own[a].concepticon and joined[b].concepticon) for a, b in found.items())
        if places:
            left = some(each.name for n, each in enumerate(own) if n not in found and each.id)
            notes.append(
                f"Matched {len(found):,} of {count(len(own), 'concept')} of {name}: {by_id:,} by "
                f"Concepticon ID and {len(found) - by_id:,} by name."
                + f" Not matched: {left}."
                * bool(left)
            )
        for index, concept in enumerate(own):
            if found.setdefault(index, len(joined)) == len(joined):
                joined.append(concept)
            elif not joined[found[index]].concepticon:
                joined[found[index]] = joined[found[index]]._replace(
                    concepticon=concept.concepticon
                )
        places.append([found[index] for index in range(len(own))])
    spread = Counter(place for each in places for place in each)
    for source, each in zip(sources, places, strict=True):
        if all(spread[place] == 1 for place in each):
            raise InputError(
                f"{source} shares no concept with another dataset. Give the concepts the same "
                "names, or a column Concepticon_ID."
            )
    ids = distinct_identifiers((each.id for each in joined), "concept")
    return [[joined[place].id and ids[place] for place in each] for each in places], notes


def _matches(own: list[_Concept], earlier: list[_Concept]) -> dict[int, int]:
    """One to one, by the surest keys first. Two Concepticon IDs that differ never match."""
    found: dict[int, int] = {}
    for keys in _KEYS:
        taken = set(found.values())
        groups: dict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, (concepts, done) in enumerate(((own, found), (earlier, taken))):
            for index, concept in enumerate(concepts):
                for key in filter(None, keys(concept)) if index not in done else ():
                    groups[key][side].append(index)
        for mine, theirs in groups.values():
            # A name that two concepts have may mean either, but an ID means the same in both.
            if mine and theirs and (keys is _by_id or len(mine) == len(theirs) == 1):
                a, b = mine[0], theirs[0]
                ids = {own[a].concepticon, earlier[b].concepticon} - {""}
                if len(ids) < 2 and a not in found and b not in taken:
                    found[a] = b
                    taken.add(b)
    return found


def _by_id(concept: _Concept) -> set[object]:
    return {concept.concepticon}


_KEYS: tuple[Callable[[_Concept], set[object]], ...] = (
    lambda each: {each.concepticon and (each.concepticon, loosely(each.name))},
    _by_id,
    lambda each: {each.id and (each.id, each.name)},
    lambda each: {each.name},
    lambda each: {loosely(each.name)},
    lambda each: {loosely(each.name), loosely(each.gloss)},
)


def _concepts(source: Source) -> list[_Concept]:
    catalogue = source.wordlist.concepts
    numbers = _column(source, "concepticonReference", "concepticonid", "concepticon")
    glosses = _column(source, "Concepticon_Gloss", "concepticongloss")
    numbers = {
        id_: n.rpartition("/")[2].removesuffix(".0").lstrip("0") for id_, n in numbers.items()
    }
    return [
        _Concept(id_, name, number * number.isdigit(), glosses.get(id_, ""))
        for id_, name in zip(catalogue.ids, catalogue.names, strict=True)
        for number in [numbers.get(id_, "")]
    ]


def _column(source: Source, term: str, *keys: str) -> dict[str, str]:
    """By concept ID, from the ParameterTable or else from beside the forms."""
    parameters, wordlist = source.package.component("ParameterTable"), source.wordlist
    of_forms = [wordlist.concepts.ids[each] for each in wordlist.concept.tolist()]
    for table in filter(None, (parameters, source.forms)):
        header = find_column(table.table.header, *keys)
        if cells := table.cells(term) or header and table.table.column(header):
            ids = table.present("id") if table is parameters else of_forms
            return {id_: cell for id_, cell in zip(ids, cells, strict=True) if cell}
    return {}
