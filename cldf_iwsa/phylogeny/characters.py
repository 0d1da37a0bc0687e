"""Cognate sets as binary characters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from .._compute.arrays import Array
from ..errors import InputError
from ..options import Coding
from .names import charset_names
from .sample import Sample

ABSENT, PRESENT, MISSING = b"01?"
MAX_CELLS = 500_000_000
NO_CONCEPT = -1


@dataclass(frozen=True, eq=False)
class Characters:
    """A concept's columns are adjacent. An ascertainment column is one without forms."""

    sample: Sample
    cells: Array  # for each language and character, the ASCII code of its state
    concept: Array  # for each character, its index in the wordlist, or `NO_CONCEPT`
    forms: Sequence[Array]  # for each character, the wordlist's forms in it
    set_ids: Sequence[str]

    def take(self, kept: Array, why_empty: str) -> Characters:
        """These columns, without the languages that then have no state at all."""
        places = np.flatnonzero(kept).tolist()
        if not places:
            raise InputError(f"No character is left {why_empty}.")
        cells = self.cells[:, kept]
        has_state = (cells != MISSING).any(axis=1)
        sample = self.sample.with_languages(has_state, f"with nothing but ? {why_empty}")
        return Characters(
            sample,
            cells[has_state],
            self.concept[kept],
            [self.forms[place] for place in places],
            [self.set_ids[place] for place in places],
        )

    def variable(self) -> Characters:
        """To a program that corrects for constant columns, one of only 1 and ? is constant."""
        return self.take((self.cells == ABSENT).any(axis=0), "once constant ones are dropped")

    @cached_property
    def charsets(self) -> dict[str, range]:
        concepts, catalogue = self.sample.concepts.tolist(), self.sample.wordlist.concepts
        names = charset_names((catalogue.names[each], catalogue.ids[each]) for each in concepts)
        name_of = dict(zip(concepts, names, strict=True))
        starts = self._starts.tolist()
        spans = starmap(range, pairwise([*starts, len(self.concept)]))
        named = zip(self.concept[starts].tolist(), spans, strict=True)
        return {name_of[concept]: span for concept, span in named if concept in name_of}

    @property
    def _starts(self) -> Array:
        return np.flatnonzero(np.diff(self.concept, prepend=NO_CONCEPT - 1))

    def with_ascertainment(self, by_concept: bool) -> Characters:
        """A column of zeros first: one in all, or one in each concept, ? where that is missing."""
        starts = self._starts if by_concept else np.zeros(1, np.int64)
        has_state = np.logical_or.reduceat(self.cells != MISSING, starts, axis=1)
        place = np.insert(np.arange(len(self.concept)), starts, -1).tolist()
        return replace(
            self,
            cells=np.insert(self.cells, starts, np.where(has_state, ABSENT, MISSING), axis=1),
            concept=np.insert(
                self.concept, starts, self.concept[starts] if by_concept else NO_CONCEPT
            ),
            forms=[self.forms[each] if each >= 0 else starts[:0] for each in place],
            set_ids=[self.set_ids[each] if each >= 0 else "" for each in place],
        )


def code(sample: Sample, coding: Coding) -> Characters:
    """1 for a form in the set; else 0 if the concept has a judged form, and ? if it has none."""
    # The sets in the order of their IDs, which the order of the rows does not affect.
    ids = sorted(sample.set_ids, key=lambda id_: (len(id_), id_))
    rank_of = {id_: rank for rank, id_ in enumerate(ids)}
    set_ = np.array([rank_of[id_] for id_ in sample.set_ids])[sample.cognateset]
    home = _main_concepts(sample, set_) if coding.spanning == "merge" else sample.concept
    keys, column = np.unique(home * len(ids) + set_, return_inverse=True)
    concept, set_of_column = np.divmod(keys, len(ids))
    if len(sample.languages) * len(keys) > MAX_CELLS:
        raise InputError(
            f"{len(sample.languages):,} languages and {len(keys):,} characters are more than the "
            f"limit of {MAX_CELLS:,} cells. Select fewer --languages or --concepts."
        )
    cells = np.where(sample.known, ABSENT, MISSING).astype(np.uint8)[:, concept]
    # A merged set is absent only from a language that has a judged form for each of its concepts.
    for place, other in np.unique(np.c_[column, sample.concept][home != sample.concept], axis=0):
        cells[~sample.known[:, other], place] = MISSING
    cells[sample.language, column] = PRESENT
    by_column = sample.form[np.argsort(column, kind="stable")]
    forms = np.split(by_column, np.bincount(column).cumsum()[:-1])
    set_ids = [ids[each] for each in set_of_column.tolist()]
    characters = Characters(sample, cells, sample.concepts[concept], forms, set_ids)
    if coding.singletons == "drop":
        return characters.take((cells == PRESENT).sum(axis=0) > 1, "once singletons are dropped")
    return characters


def _main_concepts(sample: Sample, set_: Array) -> Array:
    """For each judgement, the concept in which its set has most."""
    size = len(sample.concepts)
    keys, counts = np.unique(set_ * size + sample.concept, return_counts=True)
    sets, concepts = np.divmod(keys[np.argsort(-counts, kind="stable")], size)
    return concepts[np.unique(sets, return_index=True)[1]][set_]
