"""What `detect` found, by the names and IDs that the user gave."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..clustering import similarity_graph
from ..data.borrowings import Borrowings
from ..data.judgements import Judgements, Slice
from ..data.wordlist import Wordlist
from ..errors import InputError, count, listed, some
from ..formats.cldf.provenance import new_record
from ..formats.cldf.schema import Json
from ..formats.source import Source
from ..methods.calibrated.confidence import DOUBT_BELOW
from ..model import EDITION, Model, entries_of
from ..options import FilePath, Options
from ..pairwise.pairs import Tile
from .borrowing import LoanSearch, seeks_loans
from .comparison import Comparison
from .grouping import find_sets, group_ids
from .study import Study

if TYPE_CHECKING:
    import networkx


class Distances(NamedTuple):
    forms: list[str]
    matrix: Array


class Result(Study):
    """The cognate sets that `detect` found, with their evidence.

    Forms go by their IDs; languages and concepts by ID or name. `export`, `tree`, `write_report`
    and `merge` take it, and do with it what they would with the dataset that `write` makes.
    """

    def __init__(self, source: Source, comparison: Comparison) -> None:
        options, model = comparison.options, comparison.starting_model()
        record = _record(options, model, source.wordlist)
        super().__init__(source, comparison.workers, steps=[record], start=model)
        self.comparison, self.options, self.selected = comparison, options, comparison.wordlist
        search = None
        if seeks_loans(comparison):
            search = LoanSearch(comparison, self.stored_loans if options.extend else None)
        descent = search.descent(comparison) if search else None
        self._labels, self._sureness = find_sets(comparison, options, self.workers, descent)
        self.unwritten_loans = search.borrowings(self._labels) if search else Borrowings.of()
        self._on_loans = [_loan_counts(self.unwritten_loans), *search.notes()] if search else []

    def __repr__(self) -> str:
        found = self.found
        return f"<Result: {len(set(found.cognateset)):,} sets from {len(found):,} judgements>"

    @cached_property
    def found(self) -> Judgements:
        """One row for each judged form, or morpheme, in the order of the input; not yet aligned."""
        words, given = self.comparison.words, self.comparison.given
        judged = np.argsort(words.spans.start)
        sureness = self._sureness[judged].round(3)
        inferred = Judgements.of(
            words.spans.form[judged],
            cognateset=group_ids(self.wordlist, words, self._labels[judged]),
            method=[self.options.method] * len(judged),
            slice=self._slices(judged),
            confidence=sureness,
            doubt=sureness < DOUBT_BELOW,
        )
        return given.extended(inferred, judged) if given else inferred

    @property
    def unwritten(self) -> Judgements:
        return self.aligned

    def _slices(self, judged: Array) -> list[Slice]:
        if not self.options.partial:
            return [()] * len(judged)
        form, start, stop = (column[judged] for column in self.comparison.words.spans)
        base = self.wordlist.offsets[form]
        return list(
            map(tuple, map(range, (start - base).tolist(), (stop - base).tolist(), strict=True))
        )

    @cached_property
    def sets(self) -> dict[str, list[str]]:
        """For each set's ID, the IDs of its forms."""
        ids, sets = self._ids(self.found.form), self.found.rows_of_sets
        return {set_: [ids[row] for row in rows] for set_, rows in sets.items()}

    @cached_property
    def sets_of(self) -> dict[str, list[str]]:
        """For each judged form's ID, the IDs of its sets: one, or one for each morpheme."""
        sets: dict[str, list[str]] = {}
        for form, set_ in zip(self._ids(self.found.form), self.found.cognateset, strict=True):
            sets.setdefault(form, []).append(set_)
        return sets

    @cached_property
    def set_of(self) -> dict[str, str]:
        """For each judged form's ID, the ID of its first set."""
        return {form: sets[0] for form, sets in self.sets_of.items()}

    @cached_property
    def confidence(self) -> dict[str, float]:
        """For each judged form's ID, how sure its place is, or that of its least sure morpheme."""
        least: dict[str, float] = {}
        for form, value in zip(
            self._ids(self.found.form), self.found.listed("confidence"), strict=True
        ):
            least[form] = min(value, least.get(form, 1))
        return least

    def alignment(self, cognateset: str) -> list[tuple[str, list[str]]]:
        """Each form of a set, with its segments and gaps."""
        if cognateset not in self.sets:
            raise InputError(f"There is no set {cognateset!r}.")
        found = self.aligned
        return [
            (self.wordlist.form_ids[found.form[row]], found.alignment[row].split())
            for row in self.found.rows_of_sets[cognateset]
        ]

    @property
    def unjudged(self) -> dict[str, str]:
        """For each other form's ID, why it was left out."""
        given = self.comparison.given
        judged = set(given.judgements.form.tolist()) if given else set()
        ids = self.wordlist.form_ids
        return {ids[f]: why for f, why in self.selected.unjudged.items() if f not in judged}

    @cached_property
    def model(self) -> Model:
        """What was learnt from these words, to save and to judge others with. It holds them."""
        return self.comparison.fitted_model()

    def distances(self, concept: str) -> Distances:
        """A concept's forms, in the order of the input, and their distances from 0 to 1.

        With partial cognates, a form stands once for each of its morphemes.
        """
        members, matrix = self._matrix(concept)
        return Distances(self._ids(self.comparison.words.spans.form[members]), matrix)

    def graph(self, concept: str) -> "networkx.Graph":
        """A concept's forms as nodes, with a `distance` and a `weight` on the edge of each pair.

        With partial cognates, a node is a form's ID and a morpheme's number, from 1.
        """
        wordlist, spans = self.wordlist, self.comparison.words.spans
        members, matrix = self._matrix(concept)
        seen: Counter[str] = Counter()
        nodes = []
        for form, start, stop in zip(*(column[members].tolist() for column in spans), strict=True):
            id_ = wordlist.form_ids[form]
            seen[id_] += 1
            segments = (wordlist.segment_types[each] for each in wordlist.segments[start:stop])
            attributes = {
                "language": wordlist.languages.ids[wordlist.language[form]],
                "segments": " ".join(segments),
                "cognateset": self.found.cognateset[self._row_of_segments[start]],
            }
            nodes.append(((id_, seen[id_]) if self.options.partial else id_, attributes))
        return similarity_graph(nodes, matrix)

    @cached_property
    def _row_of_segments(self) -> Array:
        return self.found.row_of_segments(self.wordlist)

    def _matrix(self, concept: str) -> tuple[Array, Array]:
        words = self.comparison.words
        places = np.flatnonzero(words.concepts == self.wordlist.concepts.index(concept, "concept"))
        if not len(places):
            return places, np.zeros((0, 0), np.float32)
        members, matrix = self.comparison.matrix(int(places[0]))
        order = np.argsort(words.spans.start[members])
        return members[order], matrix[np.ix_(order, order)]

    def information(self, form: str) -> list[tuple[str, float]]:
        """Each symbol of a form, with its information content in nats."""
        if form not in self.set_of:
            raise InputError(
                f"The form {form!r} was not judged: {self.unjudged.get(form, 'no such ID')}."
            )
        words = self.comparison.words
        parts = np.flatnonzero(words.spans.form == self.wordlist.form_index[form])
        return [
            (words.alphabet[words.symbols[position]], float(self.comparison.information[position]))
            for word in sorted(parts, key=words.spans.start.__getitem__)
            for position in range(words.offsets[word] + 1, words.offsets[word + 1])
        ]

    def correspondences(self, first: str, second: str) -> dict[tuple[str, str], float]:
        """The score of each symbol of one language with each of another, best first."""
        words = self.comparison.scorer.words
        a, b = (self._language(name) for name in (first, second))
        table = self.comparison.scorer.tile_scores(Tile(min(a, b), max(a, b), max(a, b) + 1))
        symbols, starts, _ = words.inventories
        scores = {
            (words.alphabet[x], words.alphabet[y]): float(table[j, i] if a <= b else table[i, j])
            for i, x in enumerate(symbols[starts[a] : starts[a + 1]])
            for j, y in enumerate(symbols[starts[b] : starts[b + 1]])
            if x or y
        }
        return dict(sorted(scores.items(), key=lambda item: -item[1]))

    def write(self, output: FilePath, force: bool = False, alignments: bool = True) -> Path:
        """Write the input with these sets as a CLDF Wordlist, and return its metadata file.

        output: a new folder, or with `force` one that holds an earlier output.
        alignments: False leaves the column Alignment empty, but for the experts' own.
        """
        return self._write(self.aligned if alignments else self.found, output, force)

    def summary(self) -> list[str]:
        """What was found and left out, in a few lines."""
        wordlist, found = self.selected, self.found
        lines = [
            f"Found {count(len(set(found.cognateset)), 'cognate set')} among "
            f"{count(len(np.unique(found.form)), 'form')} of "
            f"{count(len(np.unique(wordlist.language[found.form])), 'language')} and "
            f"{count(len(np.unique(wordlist.concept[found.form])), 'concept')}.",
            f"Marked as doubtful: {count(int(found.doubt.sum()), 'judgement')}.",
        ]
        lines += self._on_loans
        with suppress(InputError):
            if not self.options.donors and (
                donors := Study(self.source, self.workers).options.donors
            ):
                lines.append(
                    f"Did not keep the last run's loans from {listed(donors)}. --donors seeks them."
                )
        if self.comparison.given:
            kept = int(found.is_expert.sum())
            lines.append(
                f"Kept {count(kept, 'expert judgement')}, and added {len(found) - kept:,}."
            )
        elif self.source.has_experts:
            lines.append("Ignored the dataset's expert judgements. --extend keeps to them.")
        forms_by_reason = defaultdict(list)
        for form, reason in self.unjudged.items():
            forms_by_reason[reason].append(form)
        for reason, forms in forms_by_reason.items():
            lines.append(f"Left {count(len(forms), 'form')} unjudged, {reason}: {some(forms)}")
        language = wordlist.language
        if len(isolated := np.setdiff1d(language[wordlist.usable], language[wordlist.compared])):
            names = some(wordlist.languages.names[each] for each in isolated)
            lines.append(f"Sharing no concept with any other language: {names}")
        return lines + self.source.notes

    def _ids(self, forms: Array) -> list[str]:
        return list(map(self.wordlist.form_ids.__getitem__, forms.tolist()))

    def _language(self, name: str) -> int:
        index = self.wordlist.languages.index(name, "language")
        places = np.flatnonzero(self.comparison.words.languages == index)
        if not len(places):
            raise InputError(f"No form of the language {name!r} was judged.")
        return int(places[0])


def _loan_counts(loans: Borrowings) -> str:
    shared = loans.cluster[~loans.is_received].tolist()
    return (
        f"Found {count(int(loans.is_received.sum()), 'loan')} with a known donor, and "
        f"{count(len(shared), 'form')} in {count(len(set(shared)), 'group')} that families share "
        "in an unknown direction."
    )


def _record(options: Options, model: Model | None, wordlist: Wordlist) -> Json:
    used = asdict(options) | {"edition": EDITION}
    # A file's folder says nothing about the sets, and may say much about the user.
    used |= {"threshold": options.cutoff, "scorer": options.scorer and Path(options.scorer).name}
    if model and model.entries and set(model.entries) - set(entries_of(wordlist, wordlist.usable)):
        used["model_words"] = model.words_checksum
    description = (
        f"Cognate sets inferred automatically by the method {options.method}, clustered by "
        f"{options.cluster} at the threshold {options.cutoff:g}"
        + (", around the experts' judgements, which are kept." if options.extend else ".")
    )
    return new_record(description, used)
