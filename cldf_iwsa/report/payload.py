"""All that the page shows, which `data.js` reads."""

from typing import Any, NamedTuple

import numpy as np

from .._compute.arrays import Array, factorise
from ..cognates.study import Study
from ..correspondences.attested import sounds_of
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..formats.files.tables import Table
from ..formats.names import find_column
from ..pairwise.information import by_segment
from .colours import CLASSES, sound_class
from .corrections import correctable
from .entries import Entries, list_entries
from .evidence import NEAREST, disagreements, expert_sets, weigh_entries
from .labels import concept_labels, labels
from .loans import loan_groups
from .methods import methods_text
from .patterns import pattern_tables

# Segments fade between these percentiles of the dataset's information content.
_SHADING = (10, 70)
_AUTOMATIC, _EXPERT, _UNJUDGED = range(3)


class Payload(NamedTuple):
    data: dict[str, Any]
    arrays: dict[str, Array]  # They join `data` in the page, as whole numbers.
    rows: str  # of a corrections file, packed. The page unpacks them only to save one.


def payload(study: Study, judged: Array, distances: Array, is_for_the_page: bool) -> Payload:
    """`judged` are the languages with sets, in the order to show, and `distances` are theirs."""
    comparison, judgements, source = study.comparison, study.judgements, study.source
    wordlist, workers, options = study.selected, study.workers, study.options
    order = np.append(judged, np.setdiff1d(np.arange(len(wordlist.languages)), judged))
    shares = np.full((len(order), len(order)), np.nan)
    shares[np.ix_(judged, judged)] = 1 - distances
    entries = list_entries(wordlist, judgements, study.traces, comparison.words, np.argsort(order))
    evidence = weigh_entries(entries, comparison, workers)
    experts = study.source.optional_experts(study.unwritten)
    corrections = correctable(study, entries, is_stored=not is_for_the_page)
    is_loan = corrections.arrays["loan"]
    disputes = disagreements(entries, experts, comparison, is_loan) if experts else []
    information = by_segment(wordlist, comparison.words, comparison.information)
    faint, full = np.nanpercentile(information, _SHADING) * 10
    sounds, sound_of_type = sounds_of(wordlist)
    reasons, reason = _reasons(wordlist, judgements)
    written = source.forms.cells("form") or [""] * len(wordlist)
    values = source.forms.cells("value") or _undeclared_values(source.forms.table) or written
    on_loans, loans = loan_groups(study)
    on_patterns, patterns = pattern_tables(study, entries, is_loan, sounds)
    arrays = {
        **corrections.arrays,
        **loans,
        **patterns,
        "language": wordlist.language,
        "concept": wordlist.concept,
        "formStarts": wordlist.offsets,
        "segments": wordlist.segments,
        "information": information * 10,
        "reason": reason,
        "soundOfType": sound_of_type,
        "classOfType": np.array([sound_class(each) for each in wordlist.segment_types]),
        "shared": shares * 100,
        **_entry_arrays(wordlist, judgements, entries),
        "nearest": evidence.nearest,
        "nearestProbability": evidence.nearest_probability * 100,
        "own": evidence.own_probability * 100,
        "rival": evidence.rival,
        "rivalProbability": evidence.rival_probability * 100,
    }
    inferred = "These sets were inferred for this report, and are not stored in the dataset."
    is_calibrated = comparison.method.gives_probabilities
    similarity = f"the similarity by {options.method}, which is no probability"
    title = source.package.properties.get("dc:title")
    data = {
        **corrections.data,
        **on_loans,
        **on_patterns,
        "title": title if title and isinstance(title, str) else source.name,
        "notes": [inferred] * is_for_the_page + source.notes,
        "figures": [
            ("languages", len(wordlist.languages)),
            ("concepts", len(wordlist.concepts)),
            ("forms", len(wordlist)),
            ("cognate sets", len(entries.set_ids)),
            ("expert judgements", len(experts or ()) or int(judgements.is_expert.sum())),
            ("doubtful", int(judgements.doubt.sum())),
            ("forms unjudged", int((reason >= 0).sum())),
        ],
        "methods": methods_text(study),
        "measure": "the probability of being cognate" if is_calibrated else similarity,
        "languages": labels(wordlist.languages),
        "languageIds": list(wordlist.languages.ids),
        "languageOrder": order.tolist(),
        "concepts": concept_labels(source),
        "conceptIds": list(wordlist.concepts.ids),
        "queue": _queue(study),
        "formIds": list(wordlist.form_ids),
        "written": written,
        "values": [value * (value != form) for value, form in zip(values, written, strict=True)],
        "sharesMorphemes": judgements.is_by_morpheme,
        "hasTwins": _has_twins(judgements),
        "segmentTypes": list(wordlist.segment_types),
        "sounds": sounds,
        "classes": list(CLASSES.items()),
        "shading": [float(faint), float(max(full, faint + 1))],
        "sets": entries.set_ids,
        "reasons": reasons,
        "nearestCount": NEAREST,
        "hasExperts": experts is not None,
        "disagreements": [each._asdict() for each in disputes],
        "expertSets": expert_sets(entries, experts, comparison, disputes) if experts else [],
    }
    return Payload(data, arrays, corrections.rows)


def _undeclared_values(table: Table) -> list[str]:
    header = find_column(table.header, "value")
    return table.column(header) if header else []


def _queue(study: Study) -> list[int]:
    """Of the concepts to review, those with a set to confirm."""
    wordlist, judgements = study.wordlist, study.judgements
    is_open = set(wordlist.concept[judgements.form[~judgements.is_expert]].tolist())
    concepts = (wordlist.concepts.index(id_, "concept") for id_ in study.concepts_to_review)
    return [concept for concept in concepts if concept in is_open]


def _has_twins(judgements: Judgements) -> bool:
    """Whether two judgements begin at the same segment, so that only their sets tell them apart."""
    starts = (part[0] if part else 0 for part in judgements.slice)
    return len(set(zip(judgements.form.tolist(), starts, strict=True))) < len(judgements)


def _entry_arrays(wordlist: Wordlist, judgements: Judgements, entries: Entries) -> dict[str, Array]:
    cells, offsets = entries.traces
    form_start = np.repeat(wordlist.offsets[entries.form], np.diff(offsets))
    status = np.where(judgements.is_expert, _EXPERT, _AUTOMATIC)
    # An entry with no row takes the value that is appended last.
    return {
        "conceptStarts": entries.concept_starts,
        "form": entries.form,
        "set": entries.set,
        "status": np.append(status, _UNJUDGED)[entries.row],
        "confidence": np.append(judgements.confidence.clip(0, 1) * 1000, np.nan)[entries.row],
        "doubt": np.append(judgements.doubt, False)[entries.row],
        "cells": np.where(cells < 0, cells, cells - form_start),
        "cellStarts": offsets,
    }


def _reasons(wordlist: Wordlist, judgements: Judgements) -> tuple[list[str], Array]:
    """Why forms are in no set, and for each form an index into those reasons, or -1."""
    left = np.setdiff1d(np.arange(len(wordlist)), judgements.form)
    reason = np.full(len(wordlist), -1)
    reasons, reason[left] = factorise(
        wordlist.unjudged.get(form, "the dataset has no judgement") for form in left.tolist()
    )
    return reasons, reason
