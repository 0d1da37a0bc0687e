"""Loans: accuracy, calibration and false alarms, with no label of a scored family in training."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cldf_iwsa import detect
from cldf_iwsa.cognates.borrowing import LoanSearch
from cldf_iwsa.cognates.evaluation import expert_labels
from cldf_iwsa.cognates.loan_scores import by_word
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.cognates.study import Study
from cldf_iwsa.formats.joining import open_sources

from .common import parser_for, print_table
from .held_out import model_without

_OF_SABOR = ("Indo-European", "Otomanguean", "Quechua", "Uto-Aztecan")
# Each is of families on different continents.
_WITHOUT_CONTACT = (
    ("families/mcelhanonhuon", "families/galuciotupi", "families/syrjaenenuralic"),
    ("families/sidwellbahnaric", "more/tuled", "more/rutul"),
    ("families/leeainu", "more/kahdarawan", "large/bowernpny"),
    ("families/walworthpolynesian", "families/savelyevturkic", "families/blumpanotacana"),
    # The networks for loans saw no word of these.
    ("families/dunnielex", "more/kahdharakmbut", "families/houchinese"),
    ("families/starostinpie", "families/crossandean", "families/lieberherrkhobwa"),
    ("families/leeainu", "families/utoaztecan", "more/lairgyalrong"),
)
_BINS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)


def column(dataset: Path, name: str) -> np.ndarray:
    with (dataset / "forms.csv").open(encoding="utf-8", newline="") as file:
        return np.array([row[name] for row in csv.DictReader(file)])


def by_form(result, of_words: np.ndarray) -> np.ndarray:
    values = np.zeros(len(result.wordlist))
    values[result.comparison.words.spans.form] = of_words
    return values


def from_donor(dataset: Path, donor: str, model, truth, scored=True):
    """The experts' marks, whether we found a loan, and its probability."""
    result = detect(dataset, donors=[donor], model=model)
    wordlist = result.wordlist
    scored = scored & ~wordlist.languages.chosen([donor], "language")[wordlist.language]
    loans = result.inferred_loans
    found = np.isin(np.arange(len(wordlist)), loans.target[loans.is_received])
    probability = by_form(result, LoanSearch(result.comparison).lent.probability)
    return truth[scored], found[scored], probability[scored]


def tasks(data: Path) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    dataset = data / "loans/seabor-half"
    result = detect(dataset, model=model_without(data, "Sino-Tibetan"))
    forms, gold = len(result.wordlist), Study.open(dataset).stored_loans.experts
    sets = bcubed(expert_labels(result.source), result.found.labels(result.wordlist))["f"]
    groups = bcubed(gold.groups(forms), result.inferred_loans.groups(forms))["f"]
    print(f"seabor-half, B-cubed F: sets {sets:.4f}, shared groups {groups:.4f}")
    words = result.comparison.words
    first, label = np.unique(result.found.labels(result.wordlist)[words.spans.form], True, True)[1:]
    probability = by_form(result, LoanSearch(result.comparison).shared(first[label])[1].probability)
    shared = (np.isin(np.arange(forms), each.target) for each in (gold, result.inferred_loans))
    yield "seabor-half, shared words", *shared, probability

    dataset, model = data / "loans/sabor", model_without(data, *_OF_SABOR)
    truth = column(dataset, "Donor_Language") == "Spanish"
    yield "sabor, from Spanish", *from_donor(dataset, "Spanish", model, truth)

    dataset, model = data / "more/listsamplesize", model_without(data, "Indo-European")
    truth, scored = column(dataset, "Loan") == "true", column(dataset, "Language_ID") == "english"
    yield "English, from French", *from_donor(dataset, "French", model, truth, scored)

    dataset = data / "loans/iecor"
    lenders, is_loan = column(dataset, "Source_languoid"), column(dataset, "Loan") == "true"
    for donor, lender in (("Persian: Tehran", "Persian"), ("Latin", "Latin")):
        scored = ~is_loan | (lenders == lender)
        yield f"iecor, from {lender}", *from_donor(dataset, donor, model, lenders == lender, scored)


def false_alarms(data: Path) -> Iterator[tuple[str, int, str]]:
    for names in _WITHOUT_CONTACT:
        source = open_sources([data / name for name in names])
        wordlist = source.wordlist
        # A dataset's few languages of other families are its neighbours.
        family = wordlist.family[wordlist.language]
        main = [np.bincount(family[wordlist.origin == n] + 1).argmax() - 1 for n in range(3)]
        kept = np.compress(np.isin(wordlist.family, main), wordlist.languages.ids).tolist()
        result = detect(source, languages=kept)
        forms = len(result.selected.usable)
        label = ", ".join(Path(name).name for name in names)
        yield label, forms, f"{len(result.loans) / forms:.2%}"


def with_marks(data: Path) -> Iterator[tuple[str, float, float]]:
    """F1 on one half of the concepts, without and with the experts' marks for the other half."""
    for name, donor, families, header, mark in (
        ("loans/sabor", "Spanish", _OF_SABOR, "Donor_Language", "Spanish"),
        ("loans/iecor", "Persian: Tehran", ["Indo-European"], "Source_languoid", "Persian"),
    ):
        truth = column(data / name, header) == mark
        result = detect(data / name, donors=[donor], model=model_without(data, *families))
        wordlist, form = result.wordlist, result.comparison.words.spans.form
        is_shown = wordlist.concept % 2 == 0
        scored = ~is_shown & ~wordlist.languages.chosen([donor], "language")[wordlist.language]
        marks = result.stored_loans._replace(
            is_marked=truth & is_shown, is_cleared=~truth & is_shown
        )
        scores = []
        for stored in (None, marks):
            found = np.zeros(len(wordlist), bool)
            found[form] = LoanSearch(result.comparison, stored).lent.donor >= 0
            scores.append(by_word(truth[scored], found[scored])["f"])
        yield name, *scores


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    found = list(tasks(data))
    rows = (
        (name, int(truth.sum()), *by_word(truth, ours).values()) for name, truth, ours, _ in found
    )
    print_table(["Task", "Marked", "Precision", "Recall", "F1"], rows)

    def shares(truth: np.ndarray, probability: np.ndarray) -> Iterator[str]:
        for low, high in zip(_BINS, _BINS[1:], strict=False):
            inside = truth[(probability >= low) & (probability < high)]
            yield f"{inside.mean():.2f} of {len(inside):,}" if len(inside) else ""

    bins = [f"From {low}" for low in _BINS[:-1]]
    print_table(["Task", *bins], ((name, *shares(truth, p)) for name, truth, _, p in found))
    print_table(["Dataset", "F1, plain", "Half the concepts marked"], with_marks(data))
    print_table(["Families without contact", "Forms", "In a loan group"], false_alarms(data))


if __name__ == "__main__":
    main()
