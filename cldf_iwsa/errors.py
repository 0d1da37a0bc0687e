"""The one error that users are meant to see."""

from collections.abc import Collection, Sequence


class InputError(ValueError):
    """Input or options that cannot be used. The message names the place and the cause."""


_EXAMPLES = 3


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _EXAMPLES:,} more" if len(names) > _EXAMPLES else ""
    return ", ".join(names[:_EXAMPLES]) + more


def check_choice(value: object, known: Collection[str], what: str) -> None:
    if value not in known:
        raise InputError(f"{value!r} is no choice for {what}. Choose from {', '.join(known)}.")
