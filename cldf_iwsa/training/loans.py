"""The networks that find loans.

python -m cldf_iwsa.training.loans OUTPUT WOLD DATASET... [--without-families FAMILY ...]
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.linalg import block_diag
from scipy.sparse import csr_array

from .. import __version__
from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..cognates.borrowing import LoanSearch
from ..cognates.comparison import Comparison
from ..cognates.evaluation import expert_labels
from ..cognates.families import Descent
from ..cognates.grouping import find_sets
from ..data.judgements import UNJUDGED
from ..formats.source import Source, open_source
from ..loans.donors import Suspects
from ..loans.evidence import Compared
from ..loans.links import candidate_links
from ..loans.networks import LoanNetworks, as_inputs, probabilities
from ..methods.calibrated.examples import Examples
from ..methods.calibrated.network import Network
from ..options import Options
from .contacts import Contact, in_contact
from .corpus import credit_for, language_families
from .networks import fit_network
from .variants import Judged
from .wold import Wold

_CONTACTS_OF_A_DATASET = 40
_NETWORKS = 5  # One alone depends much on its seed.
# For wordlists with real loans and with made ones: about how many words to draw, and their weight.
_REAL, _MADE = (9_000, 4.0), (1_200, 1.0)
_WITHOUT_FAMILIES = 0.3  # of the words, so that the networks do not lean on those alone


def train_loans(real: Sequence[Contact], made: Sequence[Contact], seed: int = 0) -> LoanNetworks:
    random = np.random.default_rng(seed)
    links, lessons = [], []
    for contact, share in [*((e, _REAL) for e in real), *((e, _MADE) for e in made)]:
        comparison = Comparison(contact.wordlist, Options(donors=[contact.donor]), Workers(1))
        search = LoanSearch(comparison)
        compared, words = search.compared, comparison.words
        if compared.family.max() > 0:
            descent = Descent(compared.family[words.language], np.zeros(len(words), bool))
            sets = find_sets(comparison, comparison.options, comparison.workers, descent)[0]
            links.append(_link_examples(compared, sets, contact.etymon[words.spans.form]))
        suspects = Suspects(compared, int(search.is_donor.argmax()), search.is_donor)
        is_unknown = random.random(len(suspects.word)) < _WITHOUT_FAMILIES
        suspects.features["related"][is_unknown] = suspects.features["unrelated"][is_unknown] = 0
        if len(suspects.word):
            lessons.append((suspects, contact.is_lent[words.spans.form[suspects.word]], share))

    looks, beliefs = [], [suspects.first_belief for suspects, *_ in lessons]
    for _ in range(2):
        features = [each[0].given(belief) for each, belief in zip(lessons, beliefs, strict=True)]
        parts = (
            _drawn(as_inputs(each), labels, belief, *share, random)
            for each, belief, (_, labels, share) in zip(features, beliefs, lessons, strict=True)
        )
        looks.append(_fit(Examples.joined(parts), seed))
        beliefs = [probabilities(looks[-1], each) for each in features]
    return LoanNetworks(_fit(Examples.joined(links), seed), *looks)


def _link_examples(compared: Compared, sets: Array, etymon: Array) -> Examples:
    """A link is as true as the share of its pairs of words that have one etymon."""
    links, is_judged = candidate_links(compared, sets), etymon != UNJUDGED
    places = sets[is_judged], etymon[is_judged]
    counts = csr_array((np.ones(is_judged.sum()), places), (len(sets), etymon.max() + 1))
    ends = sets[np.array(links.nearest)]
    pairs, same = counts.sum(axis=1)[ends].prod(axis=0), (counts[ends[0]] * counts[ends[1]]).sum(1)
    kept, weights = pairs > 0, np.sqrt(np.bincount(sets)[ends].sum(axis=0))
    return Examples(as_inputs(links.features)[kept], same[kept] / pairs[kept], weights[kept])


def _drawn(
    inputs: Array, labels: Array, belief: Array, wanted: int, weight: float, random: Generator
) -> Examples:
    """Most words are plainly no loans, so fewer of those stand for the rest."""
    thinned = np.where((labels == 1) | (belief > 0.05), 1, 4)
    kept = (labels != UNJUDGED) & (random.random(len(labels)) * thinned < wanted / len(labels))
    return Examples(inputs[kept], labels[kept], weight * thinned[kept])


def _fit(examples: Examples, seed: int) -> Network:
    """Several networks side by side, as one that gives the mean of their log odds."""
    datasets = np.zeros(len(examples.labels), int)
    fitted = (fit_network(examples, datasets, seed * _NETWORKS + n) for n in range(_NETWORKS))
    first, second, output = zip(*fitted, strict=True)
    layers = (
        np.hstack(first),
        np.vstack([block_diag(*(e[:-1] for e in second)), np.hstack([e[-1] for e in second])]),
        np.vstack([*(e[:-1] for e in output), sum(e[-1] for e in output)]) / _NETWORKS,
    )
    return Network(*layers)


def main_family(source: Source) -> Judged:
    families = language_families(source)
    family = Counter(families.values()).most_common(1)[0][0]
    wordlist = source.wordlist.select(id_ for id_ in families if families[id_] == family)
    return Judged(wordlist, expert_labels(source, as_written=False), family)


def made_contacts(wordlists: Sequence[Judged], random: Generator) -> Iterator[Contact]:
    for judged in wordlists:
        strangers = [each for each in wordlists if each.family != judged.family]
        for number in range(_CONTACTS_OF_A_DATASET):
            stranger = strangers[random.integers(len(strangers))]
            yield in_contact(judged, stranger if number % 2 else None, random)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("wold")
    parser.add_argument("datasets", nargs="+", help="with experts' cognate sets")
    parser.add_argument("--without-families", nargs="+", default=[], help="of WOLD's languages")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    random = np.random.default_rng(args.seed)
    wold, *sources = map(open_source, [args.wold, *args.datasets])
    real = list(Wold(wold, args.without_families).contacts(random))
    made = list(made_contacts(list(map(main_family, sources)), random))
    about = {"trained by": f"cldf_iwsa {__version__}", "seed": args.seed}
    about |= {"without": args.without_families, "datasets": [*map(credit_for, [wold, *sources])]}
    train_loans(real, made, args.seed).save(args.output, about)


if __name__ == "__main__":
    main()
