"""Loans, whoever found them, column by column."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, components, factorise
from .wordlist import Wordlist

UNKNOWN = -1
UNLISTED = -2  # a donor that is not among the languages


class Loan(NamedTuple):
    """A word that is a loan, or that is shared across families. All go by their IDs."""

    form: str
    source: str | None  # the word that it came from
    donor: str | None  # that word's language; None where the direction is unknown
    cluster: str  # what it has in common with the other copies of the same word
    confidence: float


class Borrowings(NamedTuple):
    """The rows of a BorrowingTable."""

    target: Array  # an index into the wordlist
    source: Array  # the same, or `UNKNOWN`
    donor: Array  # an index into the languages, `UNKNOWN` or `UNLISTED`
    cluster: Array  # of strings, which may be empty
    confidence: Array  # NaN where there is none

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, int, str, float]] = ()) -> Borrowings:
        columns = zip(*rows, strict=True) if rows else [()] * len(cls._fields)
        return cls(
            *map(np.array, columns, (np.int64, np.int64, np.int64, object, float), strict=True)
        )

    def joined(self, other: Borrowings) -> Borrowings:
        return Borrowings(*map(np.append, self, other, strict=True))

    def take(self, rows: Array) -> Borrowings:
        return Borrowings(*(column[rows] for column in self))

    @property
    def is_received(self) -> Array:
        """For each row: whether its word is the borrower. In a cluster it may be the lender."""
        return (self.donor != UNKNOWN) | (self.cluster == "")

    def groups(self, forms: int) -> Array:
        """For each form a number, which it shares with its cluster and with its source."""
        is_named, has_source = self.cluster != "", self.source != UNKNOWN
        cluster = forms + factorise(self.cluster.tolist())[1]
        targets = np.append(self.target[is_named], self.target[has_source])
        others = np.append(cluster[is_named], self.source[has_source])
        return components(forms + len(cluster), targets, others)[:forms]

    def named(self, wordlist: Wordlist) -> Iterator[Loan]:
        forms, languages = [*wordlist.form_ids, None], [*wordlist.languages.ids, None, None]
        for target, source, donor, *rest in zip(*(each.tolist() for each in self), strict=True):
            yield Loan(wordlist.form_ids[target], forms[source], languages[donor], *rest)
