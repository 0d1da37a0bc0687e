"""For each two sets of different families, the evidence that they hold the same word."""

from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..data.wordlist import NO_FAMILY
from ..pairwise.pairs import Pairs, concept_groups
from .evidence import Compared, Features, logit, numbered, odds_of_signs, of_others

_WORTH_A_LOOK = 0.1  # the probability of a pair of words
_PAIRS_IN_JOB = 500_000


class Links(NamedTuple):
    nearest: Pairs  # the two sets' most alike words
    features: Features


def candidate_links(compared: Compared, sets: Array) -> Links:
    """`sets` gives each word the first word of its set."""
    words = compared.words
    family = compared.family[words.language]
    parts = compared.workers.map(
        lambda concepts: _alike_sets(compared, sets, family, concepts),
        concept_groups(words, _PAIRS_IN_JOB),
        "Looking for loans",
    )
    a, b, best, total, *best_of_words = map(np.concatenate, zip(*parts, strict=True))
    ends = np.array([a, b], np.int32)
    nearest, language = Pairs(*ends), words.language[ends]
    sizes = np.bincount(sets, family != NO_FAMILY)[sets[ends]]
    mean = total / sizes.prod(axis=0)
    strength = mean * best
    alike, path, pair = compared.describe(nearest)

    # Words are shared in numbers or not at all, so what counts most is the other concepts.
    with_family = [of_others(strength, numbered(language[n], family[ends[1 - n]])) for n in (0, 1)]
    families, cell = numbered(*family[ends]), numbered(words.concept, family)
    words_in_cell = np.bincount(cell)[cell]
    concepts = np.bincount(family - NO_FAMILY, 1 / words_in_cell)[family[ends] - NO_FAMILY].min(0)
    between = of_others(strength, families) + 0.5
    of_each_end = {
        "size": np.log(sizes),
        "spread": sizes / words_in_cell[ends],
        "mean_best": np.array(best_of_words) / sizes,
        "contact": np.log((np.array(with_family) + 0.5) / np.bincount(words.language)[language]),
        "self": compared.selves[ends].clip(max=30),
        **{
            name: np.array([alike.pop(f"first_{name}"), alike.pop(f"second_{name}")])
            for name in ("local", "length")
        },
    }
    likeness = compared.likeness[*language]
    features = alike | {
        **{f"lesser_{name}": both.min(axis=0) for name, both in of_each_end.items()},
        **{f"greater_{name}": both.max(axis=0) for name, both in of_each_end.items()},
        **{f"likeness_{n}": values for n, values in enumerate(likeness.T)},
        **{"best": best, "best_odds": logit(best), "mean": mean, "mean_odds": logit(mean)},
        "families_contact": np.log(between / concepts),
        "families_strong": np.log((of_others(strength > 0.5, families) + 0.5) / concepts),
        "families_mean": between / (np.bincount(families)[families] + 3),
        "substitutions": odds_of_signs(
            numbered(*compared.classes[path.T]), pair, families, strength
        ),
    }
    return Links(nearest, features)


def _alike_sets(compared: Compared, sets: Array, family: Array, concepts: range) -> list[Array]:
    """For each two sets with words that are at all alike: the nearest two, their probability,
    its sum over all pairs, and for either set the sum of each word's best."""
    found = []
    for concept in concepts:
        members, distances = compared.matrix(concept)
        own = family[members]
        is_across = (own[:, None] < own) & (own[:, None] != NO_FAMILY)
        a, b = np.nonzero(is_across & (distances < 1 - _WORTH_A_LOOK))
        found.append((members[a], members[b], 1 - distances[a, b]))
    a, b, probability = map(np.concatenate, zip(*found, strict=True))
    order = np.argsort(-probability, kind="stable")
    a, b, probability = a[order], b[order], probability[order]
    _, best, link = np.unique(sets[a] * len(sets) + sets[b], True, True)
    is_across = sets[a[best]] != sets[b[best]]  # Experts' sets may hold several families.

    def sum_of_best(word: Array) -> Array:
        first = np.unique(link * len(sets) + word, return_index=True)[1]
        return np.bincount(link[first], probability[first], len(best))

    sums = np.bincount(link, probability, len(best)), sum_of_best(a), sum_of_best(b)
    return [each[is_across] for each in (a[best], b[best], probability[best], *sums)]
