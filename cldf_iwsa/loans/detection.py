"""From the evidence to loans: which words donors lent, and which sets are shared by families."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array, components
from ..data.borrowings import UNKNOWN
from .donors import Suspects
from .evidence import Compared
from .links import candidate_links
from .networks import LoanNetworks, probabilities

# Above a half, since a false loan takes a word out of a tree, and a false link joins two groups.
LIKELY = 0.6
_ODDS_OF_A_MARK = 10  # About one word in ten is a loan.
_RIGHT_UNDER_ANOTHER_MEANING = 0.7  # of the sources that the networks do not see


class Marks(NamedTuple):
    """For each word, whether experts say that it is a loan, and whether that it is none."""

    is_loan: Array
    is_none: Array

    def imposed(self, words: Array, probability: Array) -> Array:
        return np.where(self.is_loan[words], 1, probability * ~self.is_none[words])


class Origins(NamedTuple):
    """For each word."""

    probability: Array  # that it is a loan, or shared with another family
    donor: Array  # a language, where the word is known to be the receiver; else `UNKNOWN`
    source: Array  # a word, or `UNKNOWN`

    @classmethod
    def unknown(cls, words: int) -> Origins:
        return cls(np.zeros(words), *np.full((2, words), UNKNOWN))


def lent_words(compared: Compared, is_donor: Array, marks: Marks, nets: LoanNetworks) -> Origins:
    """Each word goes to the donor that it most probably came from."""
    found = Origins.unknown(len(compared.words))

    def examine(donor: int) -> tuple[Array, Array, Array]:
        suspects = Suspects(compared, donor, is_donor)
        word, belief = suspects.word, suspects.first_belief
        for network in (nets.first_look, nets.second_look):
            belief = probabilities(network, suspects.given(marks.imposed(word, belief)))
        belief *= ~marks.is_none[word]
        rows = np.flatnonzero((belief > LIKELY) | marks.is_loan[word])
        source = np.full(len(word), UNKNOWN)
        source[rows] = suspects.sources(rows)
        # A mark does not say who lent the word, but with a source it raises the odds.
        is_traced, concept = marks.is_loan[word] & (source != UNKNOWN), compared.words.concept
        odds = np.where(is_traced, _ODDS_OF_A_MARK, 1)
        belief = belief * odds / (belief * odds + 1 - belief)
        is_shifted = is_traced & (concept[source] != concept[word])
        return word, np.maximum(belief, _RIGHT_UNDER_ANOTHER_MEANING * is_shifted), source

    donors = np.flatnonzero(is_donor).tolist()
    examined = compared.workers.map(examine, donors, "Looking for the donors' words")
    for donor, (word, belief, source) in zip(donors, examined, strict=True):
        is_best = belief > found.probability[word]
        found.probability[word[is_best]], found.source[word[is_best]] = (
            belief[is_best],
            source[is_best],
        )
        found.donor[word[is_best & (belief > LIKELY)]] = donor
    return found


def shared_words(
    compared: Compared, sets: Array, is_donor: Array, marks: Marks, nets: LoanNetworks
) -> tuple[Origins, Array]:
    """Each word has its set's best link. Also two words for each link that is likely.

    What is shared with a donor is left to `lent_words`.
    """
    language, found = compared.words.language, Origins.unknown(len(sets))
    links = candidate_links(compared, sets)
    ends, probability = np.array(links.nearest), probabilities(nets.links, links.features)
    probability *= ~np.isin(sets[ends], sets[is_donor[language]]).any(axis=0)
    order = np.argsort(-probability, kind="stable")
    own, other = ends[:, order].T.ravel(), ends[::-1, order].T.ravel()
    linked, best = np.unique(sets[own], return_index=True)
    found.probability[linked], found.source[linked] = probability[order][best // 2], other[best]
    of_words, partner = found.probability[sets], found.source[sets]
    is_received = (of_words > LIKELY) & marks.is_loan & marks.is_none[partner]
    donor, source = (np.where(is_received, each, UNKNOWN) for each in (language[partner], partner))
    return Origins(of_words, donor, source), ends[:, probability > LIKELY]


def clusters(sets: Array, joined: Array) -> Array:
    """For each word, the first word of all the sets that pairs of `joined` words connect."""
    return components(len(sets), *sets[joined])[sets]
