"""For each word, the evidence that it came from a language that the user names."""

from collections import defaultdict

import numpy as np

from .._compute.arrays import Array
from ..data.borrowings import UNKNOWN
from ..data.wordlist import unrelated
from ..pairwise.pairs import Pairs
from .evidence import Compared, Features, logit, numbered, odds_of_signs, of_others

# Above this mean probability of their words, a relative's loans look like what it inherited.
_TOO_ALIKE = 0.4
# From these, the donor's word for the same concept is the source more often than not.
_SOURCE_PROBABILITY, _SOURCE_SCORE = 0.3, 0.25
_SCORE_OF_ANOTHER_MEANING = 0.85
_RUNS = (1, 2, 3)  # the lengths of the sound sequences that are counted
_RARE = 3e-4  # as a share of a language's sound sequences


def too_alike(compared: Compared, donor: int) -> Array:
    """For each language, whether it is too close to the donor to be examined."""
    return (compared.likeness[donor, :, 0] > _TOO_ALIKE) & ~unrelated(compared.family)[donor]


class Suspects:
    """The words that one donor may have lent: none of a donor, or of a language `too_alike`."""

    def __init__(self, compared: Compared, donor: int, is_donor: Array) -> None:
        self._compared, self._donor, words = compared, donor, compared.words
        is_suspect = (~is_donor & ~too_alike(compared, donor))[words.language]
        self.word = word = np.flatnonzero(is_suspect).astype(np.int32)
        self._language = language = words.language[word]
        nearest, sibling, in_concept = _in_concepts(compared, donor, is_donor)
        self._nearest, sibling = nearest[word], sibling[word]
        features = {name: values[word] for name, values in in_concept.items()}

        has_partner = self._nearest != UNKNOWN
        alike, path, pair = compared.describe(self._paired(self._nearest))
        features |= {name: values * has_partner for name, values in alike.items()}
        self._substitutions = (
            numbered(*words.symbols[path[has_partner[pair]].T]),
            pair[has_partner[pair]],
        )
        at = np.flatnonzero(is_suspect[words.word_at])
        owner = np.searchsorted(word, words.word_at[at])
        self._sequences = [(_runs(words.symbols, length)[at], owner) for length in _RUNS]

        # Without a family, a language may have inherited what it shares with the donor.
        likeness, is_stranger = compared.likeness[donor], unrelated(compared.family)[donor]
        to_kin = compared.likeness[:, :, 0] * _others(is_donor)
        nearest_kin, closer = (
            to_kin.max(axis=1),
            (to_kin - likeness[:, :1]).clip(0) + 1e-9 * np.eye(len(to_kin)),
        )
        self.features = features | {
            "has_partner": has_partner,
            "donor_odds": logit(features["donor"]),
            "sibling_score": compared.relative(self._paired(sibling)) * (sibling != UNKNOWN),
            "related": ~is_stranger[language],
            "unrelated": is_stranger[language],
            **{f"likeness_{n}": values[language] for n, values in enumerate(likeness.T)},
            "nearest_kin": (nearest_kin - likeness[:, 0])[language],
            # Without loans, a language is no more like the donor than the rest of its branch is.
            "excess": (likeness[:, 0] - closer @ likeness[:, 0] / closer.sum(axis=1))[language],
            "donors_kin": nearest_kin[donor] - likeness[language, 0],
            "information": self._mean_of_sounds(compared.information),
            **{f"like_donor_{n}": self._mean_of_sounds(self._like_donor(n)) for n in _RUNS},
        }

    def _paired(self, partner: Array) -> Pairs:
        return Pairs(self.word, np.where(partner == UNKNOWN, self.word, partner).astype(np.int32))

    def _mean_of_sounds(self, values: Array) -> Array:
        words = self._compared.words
        return (np.add.reduceat(values, words.offsets[:-1]) / (words.lengths + 1))[self.word]

    def _like_donor(self, length: int) -> Array:
        """For each position: how much commoner its sound classes are in the donor than at home."""
        words = self._compared.words
        run, language = _runs(self._compared.classes, length), words.language[words.word_at]
        size = np.bincount(language)
        in_donor = np.bincount(run, language == self._donor)[run] / size[self._donor]
        at_home = of_others(np.ones(len(run)), numbered(run, language)) / size[language]
        return np.log((in_donor + _RARE) / (at_home + _RARE))

    @property
    def first_belief(self) -> Array:
        return self.features["donor"].astype(float) ** 2

    def given(self, belief: Array) -> Features:
        """All features, if the other words are loans as far as `belief` says."""
        language, concept = self._language, self._compared.words.concept[self.word]
        cell = numbered(concept, language)
        rate = (of_others(belief, language) + 0.2) / (np.bincount(language)[language] + 9)

        def in_other_languages(values: Array) -> Array:
            return of_others(values, concept) - of_others(values, cell) + 0.3

        return self.features | {
            "rate": logit(rate),
            "concept_rate": np.log(in_other_languages(belief) / in_other_languages(rate)),
            "synonyms": of_others(belief, cell),
            "substitutions": odds_of_signs(*self._substitutions, language, belief),
            **{
                f"sequences_{length}": odds_of_signs(*signs, language, belief)
                for length, signs in zip(_RUNS, self._sequences, strict=True)
            },
        }

    def sources(self, rows: Array) -> Array:
        """For these suspects, the donor's word that each came from, or `UNKNOWN`.

        A loan may change its meaning, so one that is unlike its translation is sought in the rest.
        """
        is_alike = self.features["donor"][rows] > _SOURCE_PROBABILITY
        is_alike |= self.features["relative_score"][rows] > _SOURCE_SCORE
        source = np.where(is_alike, self._nearest[rows], UNKNOWN)
        offered = self._compared.words.of_language(self._donor)
        for place in np.flatnonzero(~is_alike).tolist():
            pairs = Pairs(np.full_like(offered, self.word[rows[place]]), offered)
            if (scores := self._compared.relative(pairs)).max() > _SCORE_OF_ANOTHER_MEANING:
                source[place] = offered[scores.argmax()]
        return source


def _others(is_donor: Array) -> Array:
    """For each two languages, whether the second is neither the first nor a donor."""
    return ~is_donor & ~np.eye(len(is_donor), dtype=bool)


def _in_concepts(compared: Compared, donor: int, is_donor: Array) -> tuple[Array, Array, Features]:
    """For each word: the donor's nearest; the nearest of its own branch; who else has it.

    An inherited word is shared with the language's own branch. A loan is patchy there, and at
    home among the donor's relatives.
    """
    words, likeness, others = compared.words, compared.likeness[:, :, 0], _others(is_donor)
    to_donor = likeness[donor]
    voices = {
        "kin": likeness**4 * others,
        "own_side": (likeness - to_donor).clip(0) ** 2 * others,
        "closer": (likeness - to_donor[:, None]).clip(0) ** 2 * others,
        "donors_side": (to_donor - likeness).clip(0) ** 2 * others,
        "far": (1 - np.maximum(likeness, to_donor)) ** 4 * others,
    }
    nearest, sibling = np.full((2, len(words)), UNKNOWN)
    found: Features = defaultdict(lambda: np.zeros(len(words), np.float32))
    for concept in range(len(words.concepts)):
        members, distances = compared.matrix(concept)
        probability, language = 1 - distances, words.language[members]
        weights = {name: table[language][:, language] for name, table in voices.items()}
        for name, weight in weights.items():
            total = weight.sum(axis=1) + 1e-3
            found[name][members] = (weight * probability).sum(axis=1) / total
            found[f"{name}_weight"][members] = np.log(total)
        for name, best, among in (
            ("donor", nearest, probability * (language == donor)),
            ("sibling", sibling, probability * (weights["own_side"] > 0.01)),
        ):
            best[members] = np.where(among.any(axis=1), members[among.argmax(axis=1)], UNKNOWN)
            found[name][members] = among.max(axis=1)
        found["has_synonym"][members] = np.bincount(language)[language] > 1
    return nearest, sibling, found


def _runs(symbols: Array, length: int) -> Array:
    """For each position, a number for the sounds from there on. Gaps stand for words' edges."""
    columns = [np.roll(symbols, -step) for step in range(length)]
    for step in range(2, length):  # None runs on into the next word.
        columns[step] *= columns[step - 1] > 0
    return numbered(*columns)
