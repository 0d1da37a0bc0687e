"""The one error that users are meant to see, and the wording that messages share."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place and the cause."""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Iterable[str], most: int = 3) -> str:
    items = list(names)
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


def tally(cells: Iterable[str]) -> str:
    """How many they are, and some of them."""
    quoted = [repr(cell[:40]) for cell in cells]
    return f"{len(quoted):,} ({listed(dict.fromkeys(quoted))})"


def listed(names: Iterable[str]) -> str:
    return some(names, 10)


def did_you_mean(name: object, known: Iterable[str]) -> str:
    spelling = {each.casefold(): each for each in known}
    close = get_close_matches(str(name).casefold(), spelling, n=1)
    return f" Did you mean {spelling[close[0]]!r}?" if close else ""


def check_choice(value: object, known: Collection[str], what: str) -> None:
    if value not in known:
        raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(known)}.")


def check_share(value: float | None, what: str) -> None:
    if value is not None and not 0 <= value <= 1:
        raise InputError(f"The {what} must lie between 0 and 1, but is {value:g}.")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"The seed must not be negative, but is {seed}.")
