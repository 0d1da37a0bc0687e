"""What of a study goes into a matrix or a tree, and the checks that it is enough."""

from typing import TYPE_CHECKING

import numpy as np

from ..cognates.study import Study
from ..data.judgements import Judgements
from ..data.wordlist import MAX_LANGUAGES
from ..errors import InputError, count, some
from ..options import Coding
from .distances import FormDistances, by_cognates, by_words
from .sample import Sample, take_sample

if TYPE_CHECKING:
    from ..cognates.comparison import Comparison


def sample_of(study: Study, coding: Coding, judgements: Judgements | None = None) -> Sample:
    chosen = study.judgements if judgements is None else judgements
    if coding.loans == "keep":
        return _of_two_languages(study, take_sample(study.wordlist, chosen, coding))
    sample = take_sample(study.wordlist, chosen, coding, study.is_loan)
    shared = np.intersect1d(study.borrowings.target, sample.form[~study.is_loan[sample.form]])
    kept = f"Kept {count(len(shared), 'form')} that families share in an unknown direction."
    sample.notes.extend([kept] * bool(len(shared)) + study.stored_loans.notes)
    return _of_two_languages(study, sample)


def _of_two_languages(study: Study, sample: Sample) -> Sample:
    if len(sample.languages) < 2:
        found = f"only {sample.language_names[0]} is" if len(sample.languages) else "none is"
        problem = f"{study.source}: at least two languages are needed, but {found} left."
        raise InputError(" ".join([problem, *sample.notes]))
    return sample


def compared_words(study: Study, coding: Coding) -> tuple[Sample, "Comparison"]:
    """Whole forms, scored by the method that made the sets, or else by the default one."""
    usable, concepts = study.selected.usable, study.wordlist.concepts.ids
    each_alone = Judgements.of(usable, cognateset=list(map(str, usable.tolist())))
    sample = sample_of(study, coding, each_alone)
    sample.notes.extend(study.selection_notes)
    return sample, study.compare_forms(sample.language_ids, [concepts[c] for c in sample.concepts])


def form_distances(study: Study, coding: Coding) -> tuple[Sample, FormDistances]:
    """The languages that can be compared with another, and how their forms differ."""
    if coding.distance == "words":
        if coding.loans == "singleton" or {"doubtful", "morphemes"}.intersection(coding.chosen):
            raise InputError(
                "--loans singleton, --doubtful and --morphemes do not apply to word distances."
            )
        sample, comparison = compared_words(study, coding)
    else:
        sample, comparison = sample_of(study, coding), None
    is_linked = sample.known[:, sample.known.sum(axis=0) > 1].sum(axis=1) > 0
    sample = sample.with_languages(is_linked, "sharing no concept with any other")
    if len(_of_two_languages(study, sample).languages) > MAX_LANGUAGES:
        raise InputError(
            f"{study.source} has {len(sample.languages):,} languages; the limit for distances "
            f"and trees is {MAX_LANGUAGES:,}. Select some with --languages."
        )
    sample.notes.extend(_notes_on_gaps(study, sample))
    return sample, by_words(sample, comparison) if comparison else by_cognates(sample)


def _notes_on_gaps(study: Study, sample: Sample) -> list[str]:
    """Refuse two languages whose distance not even a third one can estimate."""
    known, names = sample.known.astype(np.float32), sample.language_names
    overlap = (known @ known.T > 0).astype(np.float32)
    if overlap.all():
        return []
    for a, b in np.argwhere(overlap @ overlap == 0)[:1]:
        raise InputError(
            f"{study.source}: {names[a]} and {names[b]} have no concept in common, and no third "
            "language links them. Use --min-language-coverage, or select --languages."
        )
    gaps = [f"{names[a]}–{names[b]}" for a, b in np.argwhere(np.triu(overlap == 0)).tolist()]
    lack = "Estimated through a third language, for lack of a common concept"
    return [f"{lack}, {count(len(gaps), 'distance')}: {some(gaps)}"]
