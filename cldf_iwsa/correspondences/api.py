"""Correspondence patterns, irregular words and missing words, from Python."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from .._compute.arrays import Array, offsets_of
from .._compute.parallel import Workers, paused_collector
from ..alignment.api import Word
from ..cognates.study import Studied, Study
from ..data.wordlist import MAX_SEGMENTS
from ..errors import InputError, count, some
from ..methods.calibrated.network import Network
from ..options import FilePath, Kind, Reading, as_names
from .contexts import usual_contexts
from .cover import ABSENT, Cover, find_cover
from .forecast import Forecaster, Missing, Prediction
from .irregular import LEAST_WORDS, Deviations, find_deviations
from .predictor import shipped_ranker
from .sites import find_sites


class Pattern(NamedTuple):
    """Columns of alignments in which no language has two different sounds."""

    number: int  # from 1, the best attested first
    sounds: dict[str, str]  # by language ID; `∅` is a gap
    context: str  # such as `#_V`; empty if none is usual
    sets: int  # how many attest it
    sites: list[tuple[str, int]]  # each a set's ID, and a column of its alignment, counted from 1


class Irregular(NamedTuple):
    """A sound that is not the one which the other sets lead one to expect."""

    form: str
    language: str
    cognateset: str
    column: int  # of the set's alignment, counted from 1
    expected: str
    found: str
    pattern: int  # one that has the expected sound, and fits the other languages
    surprise: float
    row: int  # of `study.aligned`


class Patterns:
    """The correspondence patterns of a study. Iterate over it, or index it by a pattern's number.

    Everything is computed when it is first asked for.
    """

    def __init__(
        self, study: Study, languages: Iterable[str] | None = None, ranker: Network | None = None,
        is_loan: Array | None = None,
    ) -> None:  # fmt: skip
        self.study, wordlist = study, study.wordlist
        self._is_chosen = wordlist.languages.chosen(languages, "language")
        counts = self._is_chosen[wordlist.language] & ~(
            study.is_loan if is_loan is None else is_loan
        )
        self.sites = find_sites(wordlist, study.aligned, study.traces, counts)
        self._forecaster = Forecaster(study, self.sites, ranker or shipped_ranker())

    @cached_property
    def cover(self) -> Cover:
        return find_cover(self.sites)

    def __len__(self) -> int:
        return len(self.cover.sets) - 1

    def __repr__(self) -> str:
        return f"<{count(len(self), 'correspondence pattern')}>"

    def __iter__(self) -> Iterator[Pattern]:
        return map(self.__getitem__, range(1, len(self) + 1))

    def __getitem__(self, number: int) -> Pattern:
        if not 1 <= number <= len(self):
            raise IndexError(f"The patterns are numbered from 1 to {len(self)}.")
        own = self.cover.sounds[number, self._places]
        present, names = np.flatnonzero(own != ABSENT), self.sites.sounds
        pairs = zip(present.tolist(), own[present].tolist(), strict=True)
        sounds = {self.languages[language]: names[sound] for language, sound in pairs}
        starts, sites = self._attestations
        attested = int(self.cover.sets[number]), sites[starts[number] : starts[number + 1]]
        return Pattern(number, sounds, self.contexts[number], *attested)

    @cached_property
    def _places(self) -> Array:
        return np.argsort(self.sites.languages)[self._is_chosen]

    @cached_property
    def languages(self) -> list[str]:
        """The IDs of the chosen languages, in the dataset's order."""
        ids = self.study.wordlist.languages.ids
        return [ids[each] for each in np.flatnonzero(self._is_chosen).tolist()]

    @cached_property
    def contexts(self) -> list[str]:
        """For each pattern's number."""
        return usual_contexts(self.sites, self.cover)

    @cached_property
    def _attestations(self) -> tuple[list[int], list[tuple[str, int]]]:
        sites, pattern = self.sites, self.cover.of_slot
        row = np.minimum.reduceat(sites.row, sites.blocks.rows[:-1])[sites.set_of_slot]
        slots = np.flatnonzero(pattern)
        slots = slots[np.lexsort((row[slots], pattern[slots]))]
        names = map(self.study.aligned.cognateset.__getitem__, row[slots].tolist())
        starts = offsets_of(np.bincount(pattern[slots], minlength=len(self) + 1))
        return starts.tolist(), list(zip(names, (sites.column[slots] + 1).tolist(), strict=True))

    @cached_property
    def of_cells(self) -> Array:
        """For each cell of `study.traces`, the number of its column's pattern, or 0.

        A loan or a further synonym has its column's number too, whatever its own sound.
        """
        return self.cover.of_traces(self.sites)

    @cached_property
    def _deviations(self) -> Deviations:
        return find_deviations(self._forecaster, self.cover)

    @cached_property
    def surprise(self) -> Array:
        """For each row of `study.aligned`, that of its least regular sound; NaN if it is unchecked.

        It is minus infinity if every sound is the expected one.
        """
        surprise = np.full(len(self.study.aligned), np.nan)
        surprise[self.sites.row] = self._deviations.of_rows
        return surprise

    @cached_property
    def irregular(self) -> list[Irregular]:
        """The irregular sounds, word by word, the worst first.

        Each is the cell `study.traces.offsets[row] + column - 1` of the traces.
        """
        sites, aligned, wordlist = self.sites, self.study.aligned, self.study.wordlist
        cell, expected, surprise, pattern, _ = self._deviations
        own = sites.row_of_cell[cell]
        worst = np.zeros(len(sites.row))
        np.maximum.at(worst, own, surprise)
        row = sites.row[own]
        form = aligned.form[row]
        columns = (
            form, wordlist.language[form], row, sites.column[sites.slot_of_cell[cell]] + 1,
            expected, sites.blocks.sound[cell], pattern, surprise,
        )  # fmt: skip
        order = np.lexsort((cell, -surprise, own, -worst[own]))
        rows = zip(*(each[order].tolist() for each in columns), strict=True)
        return [
            Irregular(
                wordlist.form_ids[form], wordlist.languages.ids[language], aligned.cognateset[row],
                column, sites.sounds[expected], sites.sounds[found], pattern, surprise, row,
            )
            for form, language, row, column, expected, found, pattern, surprise in rows
        ]  # fmt: skip

    @property
    def evidence_notes(self) -> list[str]:
        """What the user should know of the reading, and of what was no evidence."""
        study = self.study
        loans = int((study.is_loan & self._is_chosen[study.wordlist.language]).sum())
        notes = [f"Took no evidence from {count(loans, 'loan')}."] * bool(loans)
        if unaligned := study.aligned.alignment.count(""):
            notes.append(
                f"Left out {count(unaligned, 'word')} with no segments, or over {MAX_SEGMENTS}."
            )
        return [*notes, *study.stored_loans.notes, *study.source.notes]

    @property
    def unchecked_notes(self) -> list[str]:
        """Which languages could not be checked for irregular words."""
        is_poor = self._forecaster.shared_words[self._places] < LEAST_WORDS
        poor = [self.languages[each] for each in np.flatnonzero(is_poor).tolist()]
        note = (
            f"Too few words to learn from, so none is called irregular: {some(poor)}. "
            f"A language must share {LEAST_WORDS} sets with others."
        )
        return [note] * bool(poor)

    def predict(self, words: Mapping[str, Word], language: str) -> list[Prediction]:
        """The words that a language is expected to have, the likeliest first.

        words: cognate words by their languages' IDs or names. Each is a list of segments, segments
            parted by spaces, or unsegmented IPA.
        language: the ID or name of another language, which may be a proto-language.
        """
        return self._forecaster.predict(words, language)

    def missing(self, languages: str | Iterable[str]) -> Iterator[Missing]:
        """For each of these languages, the sets in which it has no word, with the expected ones."""
        targets = [self._forecaster.target(name) for name in as_names(languages) or ()]
        return chain.from_iterable(map(self._forecaster.missing, dict.fromkeys(targets)))

    def write(self, output: FilePath, force: bool = False) -> Path:
        """Write the patterns and irregular words as a CLDF dataset, and return its metadata file.

        output: a new folder, or with `force` one that holds an earlier output.
        """
        from .tables import write_patterns

        with paused_collector():
            return write_patterns(self, Path(output), force)


def patterns(
    source: Studied, *, cognates: Kind | None = None, partial: bool = False,
    languages: Iterable[str] | None = None, threads: int | None = None, progress: bool = False,
    **reading: Unpack[Reading],
) -> Patterns:  # fmt: skip
    """Find the sound correspondence patterns (List 2019) of a dataset's cognate sets.

    What is not aligned is aligned. Loans and bracketed columns are no evidence.

    source: a dataset's path, a pycldf Dataset, a LingPy Wordlist, or what `detect` or `merge` gave.
    cognates: the `inferred` or `expert` sets, or a method's; by default, the CognateTable's.
    languages: the IDs or names of those to compare; by default, all.
    partial, threads, progress, reading: as for `detect`; `partial` prefers a table's COGIDS.
    """
    study = Study.open(source, cognates, partial, Workers(threads, progress), **reading)
    found = Patterns(study, languages)
    if not found.sites.is_shared.any():
        raise InputError(
            f"{study.source} has no cognate set with words of two languages"
            f"{'' if languages is None else ' among those chosen'}, not counting loans."
        )
    return found
