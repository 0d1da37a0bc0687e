"""The evidence as CSV: sound correspondences, and information content."""

from collections.abc import Iterator
from itertools import pairwise

from .._compute.arrays import Array
from ..cognates.study import Study
from ..correspondences.attested import attested, sounds_of
from ..data.wordlist import Wordlist
from ..errors import InputError, count
from ..formats.files.destination import new_file
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from .job import Export, Job

_EXAMPLES = 3


def write_correspondences(job: Job) -> Export:
    """Each language pair's sound correspondences, with words that attest them."""
    from ..cognates.detection import with_sets

    header = ("Language_A", "Language_B", "Sound_A", "Sound_B", "Count", "Score", "Examples")
    wordlist = job.study.wordlist
    is_chosen = wordlist.languages.chosen(job.coding.languages, "language")
    if job.coding.languages is not None and is_chosen.sum() < 2:
        raise InputError("Correspondences are between languages, so name two or more.")
    study = with_sets(job.study)
    counts = is_chosen[wordlist.language] & ~study.is_loan
    loans = int((is_chosen[wordlist.language] & study.is_loan).sum())
    with new_file(job.path, job.force) as draft:
        write_rows(draft, header, _correspondences(study, counts))
    notes = [f"Took no evidence from {count(loans, 'loan')}."] * bool(loans)
    return Export(job.path, notes=[*notes, *study.stored_loans.notes])


def write_information(job: Job) -> Export:
    from ..cognates.comparison import Encoding
    from ..pairwise.information import by_segment

    study, wordlist = job.study, job.study.selected
    if not len(wordlist.usable):
        raise InputError(f"{study.source} has no forms with IPA segments.")
    encoded = Encoding(wordlist, study.options, study.run_model)
    rows = _information(wordlist, by_segment(wordlist, encoded.words, encoded.information))
    names = ("Form_ID", "Language_ID", "Parameter_ID", "Concept")
    with new_file(job.path, job.force) as draft:
        write_rows(draft, (*names, "Position", "Segment", "Information"), rows)
    return Export(job.path, notes=study.selection_notes)


def _correspondences(study: Study, counts: Array) -> Iterator[tuple[object, ...]]:
    wordlist = study.wordlist
    sounds, sound_of_type = sounds_of(wordlist)
    cells = [as_text(name) for name in sounds]
    spoken = [sounds[each] if each else "" for each in sound_of_type.tolist()]
    letters = list(map(spoken.__getitem__, wordlist.segments.tolist()))
    words = ["".join(letters[a:b]) for a, b in pairwise(wordlist.offsets.tolist())]
    glosses = [wordlist.concepts.names[concept] for concept in wordlist.concept.tolist()]
    for pair in attested(wordlist, study.aligned, study.traces, counts):
        languages = [as_text(wordlist.languages.ids[each]) for each in pair.languages]
        forms = pair.forms.tolist()
        columns = (pair.first, pair.second, pair.counts, pair.score, pair.starts)
        for a, b, times, score, start in zip(*(each.tolist() for each in columns), strict=True):
            examples = "; ".join(
                f"{words[x]} : {words[y]} ‘{glosses[x]}’"
                for x, y in forms[start : start + min(times, _EXAMPLES)]
            )
            yield *languages, cells[a], cells[b], times, f"{score:z.2f}", as_text(examples)


def _information(wordlist: Wordlist, information: Array) -> Iterator[tuple[object, ...]]:
    segments = [as_text(segment) for segment in wordlist.segment_types]
    for form in wordlist.usable.tolist():
        concept = wordlist.concept[form]
        names = (
            wordlist.form_ids[form],
            wordlist.languages.ids[wordlist.language[form]],
            wordlist.concepts.ids[concept],
            wordlist.concepts.names[concept],
        )
        cells = tuple(map(as_text, names))
        own = slice(*wordlist.offsets[form : form + 2])
        values = zip(wordlist.segments[own].tolist(), information[own].tolist(), strict=True)
        for position, (segment, nats) in enumerate(values, 1):
            yield *cells, position, segments[segment], "" if nats != nats else f"{nats:.3f}"
