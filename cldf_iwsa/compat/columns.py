"""The columns and indexes that LingPy's LexStat adds to a wordlist, with LingPy's own values.

LingPy converts every token of every row afresh; here each distinct one is converted once.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import combinations_with_replacement, repeat
from typing import Any

from lingpy import Wordlist, util
from lingpy.sequence.sound_classes import prosodic_weights, token2class
from lingpy.settings import rcParams

from .._compute.parallel import paused_collector
from ..errors import InputError

UNKNOWN_CLASS = "0"


def column(table: Wordlist, name: str) -> list[Any]:
    place = table._header[name]
    return [row[place] for row in table._data.values()]


def append_column(table: Wordlist, name: str, values: Iterable[Any]) -> None:
    """As `add_entries`, which here only enters the name: it takes three calls for each cell."""
    rows, table._data = table._data, {}
    try:
        table.add_entries(name, {}, util.identity)
    finally:
        table._data = rows
    for row, value in zip(rows.values(), values, strict=True):
        row.append(value)


def write_column(table: Wordlist, name: str, values: list[Any]) -> None:
    if (place := table._header.get(name.lower())) is None:
        append_column(table, name, values)
        return
    for row, value in zip(table._data.values(), values, strict=True):
        row[place] = value


def with_numbers_as_text(table: Wordlist, names: Iterable[str]) -> dict[int, list[Any]]:
    """A copy of the rows with these columns' lists written out, which LingPy does slowly."""
    with paused_collector():
        rows = {key: list(row) for key, row in table._data.items()}
    for name in names:
        place, text = table._header[name], cache(lambda cell: " ".join(map(str, cell)))
        for row in rows.values():
            if type(row[place]) is list:
                row[place] = text(tuple(row[place]))
    return rows


def add_sound_columns(table: Wordlist, settings: Mapping[str, Any]) -> None:
    """Add those that the table lacks. `settings` are the keywords of LexStat's constructor."""

    def cells(setting: str) -> list[Any]:
        return column(table, settings[setting])

    def add(setting: str, values: Callable[[], Iterable[Any]]) -> None:
        if settings[setting].lower() not in table._header:
            append_column(table, settings[setting], list(values()))

    def classes(model: Any) -> list[list[str]]:
        return _sound_classes(table, cells("segments"), model, settings["cldf"])

    prostring = cache(lambda sonars: settings["get_prostring"](list(sonars)))
    weights = cache(prosodic_weights)
    langid = {name: str(number) for number, name in enumerate(table.cols, 1)}
    char = cache(lambda id_, name, place: util.charstring(id_, name, settings["transform"][place]))

    def numbers(id_: str, names: str, places: str) -> list[str]:
        return list(map(char, repeat(id_), names, places))

    add("sonars", lambda: (list(map(int, each)) for each in classes(rcParams["art"])))
    add("prostrings", lambda: map(prostring, map(tuple, cells("sonars"))))
    add("classes", lambda: map("".join, classes(settings["model"])))
    add("langid", lambda: map(langid.__getitem__, column(table, table._col_name)))
    add(
        "numbers",
        lambda: map(numbers, cells("langid"), cells("classes"), cells("prostrings"), strict=True),
    )
    add("weights", lambda: (list(weights(tuple(each))) for each in cells("prostrings")))
    add("transcription", lambda: map("".join, cells("segments")))
    add("duplicates", lambda: _duplicates(table, cells("transcription")))


def _sound_classes(table: Wordlist, forms: list[Any], model: Any, cldf: bool) -> list[list[str]]:
    class_of = cache(lambda token: token2class(token, model, cldf=cldf))
    converted = []
    for key, tokens in zip(table._data, forms, strict=True):
        if not isinstance(tokens, (list, tuple)):
            raise InputError(f"Row {key}: the tokens must be a list, but are {tokens!r}.")
        converted.append(classes := list(map(class_of, tokens)))
        if classes.count(UNKNOWN_CLASS) == len(classes):
            raise InputError(
                f"Row {key}: the tokens {' '.join(tokens)!r} hold no sound that LingPy knows. "
                "Correct or remove the row."
            )
    return converted


def _duplicates(table: Wordlist, words: list[str]) -> Iterable[int]:
    """For each row, 1 if its language has the same word earlier."""
    word_of = dict(zip(table._data, words, strict=True))
    repeated = {}
    for keys in table._array.T.tolist():
        first_with: dict[str, int] = {}
        for key in filter(None, keys):
            repeated[key] = int(first_with.setdefault(word_of[key], key) != key)
    return map(repeated.__getitem__, table._data)


def word_pairs(
    table: Wordlist, segments: str, duplicates: str
) -> dict[tuple[str, str], list[tuple[int, int]]]:
    """For two languages their same-concept rows, each pair of spellings once."""
    spelling = dict(zip(table._data, map("".join, column(table, segments)), strict=True))
    repeated = dict(zip(table._data, column(table, duplicates), strict=True))
    rows_of = {
        language: {c: list(map(int, keys)) for c, keys in sorted(table.get_dict(language).items())}
        for language in table.cols
    }
    pairs = {}
    for first, second in combinations_with_replacement(table.cols, 2):
        if first == second:
            own = (key for keys in rows_of[first].values() for key in keys)
            pairs[first, first] = [(key, key) for key in own if repeated[key] != 1]
            continue
        distinct: dict[tuple[str, str], tuple[int, int]] = {}
        for concept, keys in rows_of[first].items():
            for a in keys:
                for b in rows_of[second].get(concept, ()):
                    distinct.setdefault((spelling[a], spelling[b]), (a, b))
        pairs[first, second] = list(distinct.values())
    return pairs
