"""A quick tree of the languages."""

from ..arrays import Array
from ..judgements import Judgements
from ..wordlist import Wordlist
from .building import build
from .distances import by_cognates, mean_distances
from .drawing import as_svg
from .options import Coding
from .sample import take_sample
from .topology import Topology


def language_distances(wordlist: Wordlist, judgements: Judgements) -> tuple[Array, Array]:
    """The judged languages, as indices, and the share of their common concepts with no cognate.

    It is NaN for two languages that have no concept in common.
    """
    sample = take_sample(wordlist, judgements, Coding())
    return sample.languages, mean_distances(sample, by_cognates(sample))


def leaf_order(wordlist: Wordlist, judgements: Judgements) -> Array:
    """The languages of `language_distances`, from the top of `tree_svg` to its bottom."""
    languages, matrix = language_distances(wordlist, judgements)
    return languages[_overview(matrix).leaf_order] if len(languages) > 1 else languages


def tree_svg(wordlist: Wordlist, judgements: Judgements) -> str:
    """The neighbour-joining tree as an <svg> element; empty for fewer than two languages."""
    languages, matrix = language_distances(wordlist, judgements)
    names = [wordlist.languages.names[each] for each in languages]
    return as_svg(_overview(matrix), names, {}) if len(languages) > 1 else ""


def _overview(matrix: Array) -> Topology:
    unrooted = build(matrix, "nj")
    return unrooted.rooted_at(unrooted.midpoint())
