"""Languages and concepts that are not the same, though a table gives them one name."""

from collections import defaultdict
from collections.abc import Sequence

from ...errors import listed
from ..files.tables import Table
from ..names import find_column, header_key
from .headers import column_for

VARIETIES = ("dialect", "variety", "lect", "village", "site")


def tell_apart(names: list[str], details: Sequence[Sequence[str]]) -> tuple[list[str], list[str]]:
    """Give equal names the first of the details in which they differ, or numbers; and a note."""
    places = defaultdict(list)
    for place, name in enumerate(names):
        places[name].append(place)
    new: dict[int, str] = {}
    for name, group in places.items():
        if group[1:]:
            choices = ([cells[place] for place in group] for cells in details)
            numbers = list(map(str, range(1, len(group) + 1)))
            marks = next((each for each in choices if len(set(each)) == len(group)), numbers)
            new |= zip(group, (_marked(name, mark) for mark in marks), strict=True)
    notes = [f"Kept apart, though they have one name: {listed(new.values())}."] * bool(new)
    return [new.get(place, name) for place, name in enumerate(names)], notes


def part_varieties(table: Table) -> list[str]:
    """In a long table, make languages of the varieties that have words for the same concept."""
    language, concept = (column_for(table.header, role) for role in ("Language_ID", "Parameter_ID"))
    variety = find_column([each for each in table.header if each != language], *VARIETIES)
    if not (language and concept and variety):
        return []
    rows = list(zip(*map(table.column, (language, variety, concept)), strict=True))
    varieties = defaultdict(set)
    for own, mark, meaning in rows:
        varieties[own, meaning].add(mark)
    mixed = dict.fromkeys(own for (own, _), marks in varieties.items() if len(marks) > 1)
    unmarked = {own for own, mark, _ in rows if not mark}
    # An ID or a doculect is one variety by definition.
    may_part = header_key(language) not in ("languageid", "doculect", "doculects")
    parted = {own: None for own in mixed if may_part and own not in unmarked}
    table.set_column(language, (_marked(own, mark * (own in parted)) for own, mark, _ in rows))
    whole = [own for own in mixed if own not in parted]
    notes = [f"Read each {variety} as a language of its own in: {listed(parted)}."] * bool(parted)
    return notes + [
        f"Read as one language, though its {variety} varies: {listed(whole)}. To part it, give "
        f"each variety its own {language}."
    ] * bool(whole)


def _marked(name: str, mark: str) -> str:
    return f"{name} ({mark})" if mark else name
