"""What keeps words out of one set, however alike: different families, or a loan among them."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..data.wordlist import NO_FAMILY, unrelated


class Descent(NamedTuple):
    """For each word, its family's number or `NO_FAMILY`, and whether it is a loan."""

    family: Array
    is_loan: Array

    def of(self, members: Array) -> Descent:
        return Descent(self.family[members], self.is_loan[members])

    @property
    def has_bridges(self) -> bool:
        """Whether a word without a family, or a loan's variant, may link two that are `apart`."""
        return bool((self.family == NO_FAMILY).any() or self.is_loan.any())

    def apart(self) -> Array:
        """For each two words, whether they cannot be cognate."""
        return unrelated(self.family) | np.not_equal.outer(self.is_loan, self.is_loan)

    def parted(self, sets: Array, distances: Array, is_given: Array) -> Array:
        """A key for each word, so that its set holds none that is `apart` from it.

        Words without a family can lead from one family to another; they go with the nearest word
        that has one. Experts' sets stay whole, and take the families that they already have.
        """
        together = np.equal.outer(sets, sets)
        guides = together & (self.family != NO_FAMILY)
        nearest = np.where(guides, distances, np.inf).argmin(axis=1)
        follows = (self.family == NO_FAMILY) & guides.any(axis=1)
        kind = 2 * (np.where(follows, self.family[nearest], self.family) + 2) + self.is_loan
        stays = (together & np.equal.outer(kind, kind) & is_given).any(axis=1)
        return np.where(stays, 0, kind) * len(sets) + sets
