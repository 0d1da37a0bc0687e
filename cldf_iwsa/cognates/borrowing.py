"""A run's search for loans, which goes before and after its clustering."""

from functools import cached_property

import numpy as np

from .._compute.arrays import Array, factorise
from ..data.borrowings import UNKNOWN, Borrowings
from ..data.wordlist import NO_FAMILY
from ..errors import count, listed
from ..formats.cldf.loans import StoredLoans
from ..loans.detection import LIKELY, Marks, Origins, clusters, lent_words, shared_words
from ..loans.donors import too_alike
from ..loans.evidence import Compared
from ..loans.networks import shipped_networks
from ..methods.calibrated.scorer import CalibratedScorer, prior_scores
from ..model import Model
from ..options import CALIBRATED, Options
from .comparison import Comparison
from .families import Descent
from .grouping import find_sets, group_ids

# Above this mean probability of their words, two languages are hardly of different families.
_SUSPICIOUSLY_ALIKE = 0.5


def families_of(comparison: Comparison) -> Array:
    """For each language of the words its family's number, in an order that no name affects."""
    family = comparison.wordlist.family[comparison.words.languages]
    if comparison.options.across_families:
        return np.full_like(family, NO_FAMILY)
    return factorise([NO_FAMILY, *family.tolist()])[1][1:] + NO_FAMILY


def seeks_loans(comparison: Comparison) -> bool:
    return bool(comparison.options.donors or families_of(comparison).max() > 0)


class LoanSearch:
    """`stored` has the experts' marks, if the run is to keep to them."""

    def __init__(self, comparison: Comparison, stored: StoredLoans | None = None) -> None:
        self._run, self._wordlist, options = comparison, comparison.wordlist, comparison.options
        if options.method != CALIBRATED or options.partial or options.scorer:
            # The networks know only the default method's probabilities for whole forms.
            plain = Options(across_families=options.across_families)
            model = Model(CALIBRATED, comparison.parameters)
            comparison = Comparison(self._wordlist, plain, comparison.workers, model)
        self._whole, words = comparison, comparison.words
        assert isinstance(comparison.scorer, CalibratedScorer)
        self.compared = Compared(
            words, comparison.information, comparison.at_own_words(comparison.scorer.weights),
            prior_scores(words.alphabet, comparison.parameters.prior),
            comparison.scorer.languages.likeness, comparison.matrix, families_of(comparison),
            comparison.workers,
        )  # fmt: skip
        self.is_donor = self._wordlist.languages.chosen(options.donors or [], "language")
        self.is_donor = self.is_donor[words.languages]
        marks = np.zeros((2, len(self._wordlist)), bool)
        if stored:
            marks[:] = stored.is_marked, stored.is_cleared
        self._marks = Marks(*marks[:, words.spans.form])

    @cached_property
    def lent(self) -> Origins:
        return lent_words(self.compared, self.is_donor, self._marks, shipped_networks())

    def descent(self, comparison: Comparison) -> Descent:
        """That of a comparison's words, which may be morphemes."""
        is_loan = np.zeros(len(self._wordlist), bool)
        is_loan[self._whole.words.spans.form] = self.lent.donor != UNKNOWN
        words = comparison.words
        return Descent(families_of(comparison)[words.language], is_loan[words.spans.form])

    def shared(self, sets: Array) -> tuple[Array, Origins, Array]:
        """Given the run's sets: those of whole forms, and their `shared_words`."""
        whole = self._whole
        if whole is not self._run:
            sets = find_sets(whole, whole.options, whole.workers, self.descent(whole))[0]
        return sets, *shared_words(
            self.compared, sets, self.is_donor, self._marks, shipped_networks()
        )

    def borrowings(self, sets: Array) -> Borrowings:
        """The loans and the shared words, in the order of the input."""
        words, lent = self._whole.words, self.lent
        sets, shared, links = self.shared(sets)
        is_lent = lent.donor != UNKNOWN
        found = Origins(*(np.where(is_lent, a, b) for a, b in zip(lent, shared, strict=True)))
        borrowed = np.flatnonzero(found.source != UNKNOWN)
        cluster = clusters(sets, np.hstack([links, [borrowed, found.source[borrowed]]]))
        rows = np.flatnonzero(found.probability > LIKELY)
        rows = rows[np.argsort(words.spans.form[rows])]
        form, language = (np.append(each, UNKNOWN) for each in (words.spans.form, words.languages))
        # A cluster may span concepts, and is named after that of its surest word.
        surest = rows[np.lexsort((rows, -found.probability[rows]))]
        labels, first = np.unique(cluster[surest], return_index=True)
        named = surest[first][np.searchsorted(labels, cluster[rows])]
        ids = group_ids(self._wordlist, words, named, "-loan-")
        columns = form[rows], form[found.source[rows]], language[found.donor[rows]]
        return Borrowings(*columns, np.array(ids, object), found.probability[rows].round(3))

    def notes(self) -> list[str]:
        """What the user should know about the families and the donors."""
        compared, family = self.compared, self.compared.family
        names = [self._wordlist.languages.names[each] for each in compared.words.languages]
        notes = []
        if family.max() > 0:
            notes.append(
                f"Kept the sets within each of {family.max() + 1:,} families. "
                "--across-families lets them cross."
            )
            if free := sorted(names[each] for each in np.flatnonzero(family == NO_FAMILY)):
                notes.append(f"Without a family, so free to join any: {listed(free)}")
        if self.is_donor.any() and (family == NO_FAMILY).any():
            notes.append(
                "A language without a Family may be the donor's relative, so only its clearest "
                "loans are found. Give the families to find more."
            )
        likeness = compared.likeness[:, :, 0] * (1 - np.eye(len(names), dtype=np.float32))
        nearest = likeness.argmax(axis=1)
        is_odd = (likeness.max(axis=1) > _SUSPICIOUSLY_ALIKE) & (family != family[nearest])
        is_odd &= (family != NO_FAMILY) & (family[nearest] != NO_FAMILY)
        pairs = (sorted((names[each], names[nearest[each]])) for each in np.flatnonzero(is_odd))
        if odd := sorted(set(map(" and ".join, pairs))):
            notes.append(
                "Of different families, yet most of their words are alike, so check their Family: "
                + listed(odd)
            )
        for donor in sorted(np.flatnonzero(self.is_donor).tolist(), key=names.__getitem__):
            close = np.flatnonzero(too_alike(compared, donor) & ~self.is_donor)
            if len(close):
                notes.append(
                    f"Not searched for loans from {names[donor]}, since most words are alike and "
                    f"may be inherited, {count(len(close), 'language')}: "
                    f"{listed(sorted(names[each] for each in close))}. "
                    "If one is unrelated, give both a Family."
                )
        return notes
