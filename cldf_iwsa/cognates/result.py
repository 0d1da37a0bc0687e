"""What `detect` found, by the names and IDs that the user gave."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..clustering import similarity_graph
from ..data.judgements import Judgements, Slice
from ..data.wordlist import Wordlist
from ..errors import InputError, count, some
from ..formats.names import distinct_identifiers
from ..formats.output import write_dataset
from ..formats.source import Source
from ..methods.calibrated.confidence import DOUBT_BELOW
from ..model import Model
from ..pairwise.pairs import Tile
from .comparison import Comparison

if TYPE_CHECKING:
    import networkx


class Distances(NamedTuple):
    forms: list[str]
    matrix: Array


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    source: Source | None
    comparison: Comparison
    labels: Array  # for each of the comparison's words, as `find_sets` gives them
    sureness: Array
    choices: Mapping[str, object] = field(default_factory=dict)  # recorded beside the options

    def __repr__(self) -> str:
        found = self.judgements
        return f"<Result: {len(set(found.cognateset)):,} sets from {len(found):,} judgements>"

    @property
    def wordlist(self) -> Wordlist:
        return self.comparison.wordlist

    @cached_property
    def judgements(self) -> Judgements:
        """One row for each judged form, or morpheme, in the order of the input."""
        words = self.comparison.words
        judged = np.flatnonzero(self.labels >= 0)
        judged = judged[np.argsort(words.spans.start[judged])]
        sureness = self.sureness[judged].round(3)
        rows = len(judged)
        inferred = Judgements(
            words.spans.form[judged],
            self._set_ids(self.labels[judged]),
            [self.comparison.options.method] * rows,
            self._slices(judged),
            [""] * rows,
            sureness,
            sureness < DOUBT_BELOW,
        )
        given = self.comparison.given
        return given.extended(inferred, judged) if given else inferred

    @cached_property
    def aligned_judgements(self) -> Judgements:
        """The same rows, with the alignment of each set."""
        from ..alignment.repair import around_given
        from ..alignment.sets import align_judgements

        fresh = align_judgements(self.wordlist, self.judgements, self.comparison.workers)
        return around_given(self.judgements, fresh) if self.comparison.given else fresh

    def _slices(self, judged: Array) -> list[Slice]:
        if not self.comparison.options.partial:
            return [()] * len(judged)
        form, start, stop = (column[judged] for column in self.comparison.words.spans)
        base = self.wordlist.offsets[form]
        return list(map(tuple, map(range, (start - base).tolist(), (stop - base).tolist())))

    def _set_ids(self, labels: Array) -> list[str]:
        """`hand-1`, `hand-2` and so on, from the largest set of a concept to the smallest."""
        sets, set_of_row, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        concept = self.wordlist.concept[self.comparison.words.spans.form[sets]]
        order = np.lexsort((-sizes, concept))
        number = np.empty(len(sets), np.int64)
        number[order] = np.arange(len(sets)) - np.searchsorted(concept[order], concept[order]) + 1
        stems = distinct_identifiers(self.wordlist.concepts.ids, "concept")
        ids = [f"{stems[c]}-{n}" for c, n in zip(concept.tolist(), number.tolist(), strict=True)]
        return list(map(ids.__getitem__, set_of_row.tolist()))

    @cached_property
    def sets(self) -> dict[str, list[str]]:
        """For each set's ID, the IDs of its forms."""
        ids = self._ids(self.judgements.form)
        return {set_: [ids[row] for row in rows] for set_, rows in self._rows_of_sets.items()}

    @cached_property
    def sets_of(self) -> dict[str, list[str]]:
        """For each judged form's ID, the IDs of its sets: one, or one for each morpheme."""
        sets: dict[str, list[str]] = {}
        for form, set_ in zip(
            self._ids(self.judgements.form), self.judgements.cognateset, strict=True
        ):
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
            self._ids(self.judgements.form), self.judgements.confidence.tolist(), strict=True
        ):
            least[form] = min(value, least.get(form, 1))
        return least

    def alignment(self, cognateset: str) -> list[tuple[str, list[str]]]:
        """Each form of a set, with its segments and gaps."""
        if cognateset not in self.sets:
            raise InputError(f"There is no set {cognateset!r}.")
        found = self.aligned_judgements
        return [
            (self.wordlist.form_ids[found.form[row]], found.alignment[row].split())
            for row in self._rows_of_sets[cognateset]
        ]

    @cached_property
    def _rows_of_sets(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, set_ in enumerate(self.judgements.cognateset):
            rows.setdefault(set_, []).append(row)
        return rows

    @property
    def unjudged(self) -> dict[str, str]:
        """For each other form's ID, why it was left out."""
        given = self.comparison.given
        judged = set(given.judgements.form.tolist()) if given else set()
        ids = self.wordlist.form_ids
        return {
            ids[form]: why for form, why in self.wordlist.unjudged.items() if form not in judged
        }

    @cached_property
    def model(self) -> Model:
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
            attributes = {
                "language": wordlist.languages.ids[wordlist.language[form]],
                "segments": " ".join(
                    wordlist.segment_types[s] for s in wordlist.segments[start:stop]
                ),
                "cognateset": self.judgements.cognateset[self._row_of_segments[start]],
            }
            nodes.append(((id_, seen[id_]) if self.comparison.options.partial else id_, attributes))
        return similarity_graph(nodes, matrix)

    @cached_property
    def _row_of_segments(self) -> Array:
        return self.judgements.row_of_segments(self.wordlist)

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
        words = self.comparison.words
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

    def write(
        self, output: str | os.PathLike[str], force: bool = False, alignments: bool = True
    ) -> Path:
        """Write the input with these sets as a CLDF Wordlist, and return its metadata file."""
        if self.source is None:
            raise InputError("These words did not come from a dataset, so there is none to write.")
        options, is_extension = self.comparison.options, self.comparison.given is not None
        recorded = {
            **asdict(options),
            "threshold": options.cutoff,
            # A file's folder says nothing about the sets, and may say much about the user.
            "scorer": options.scorer and Path(options.scorer).name,
            "extend": is_extension,
            **self.choices,
        }
        description = (
            f"Cognate sets inferred automatically by the method {options.method}, clustered by "
            f"{options.cluster} at the threshold {options.cutoff:g}"
            + (", around the experts' judgements, which are kept." if is_extension else ".")
        )
        return write_dataset(
            self.source,
            self.aligned_judgements if alignments else self.judgements,
            Path(output),
            description,
            recorded,
            force,
        )

    def _ids(self, forms: Array) -> list[str]:
        ids: Sequence[str] = self.wordlist.form_ids
        return list(map(ids.__getitem__, forms.tolist()))

    def _language(self, name: str) -> int:
        index = self.wordlist.languages.index(name, "language")
        places = np.flatnonzero(self.comparison.words.languages == index)
        if not len(places):
            raise InputError(f"No form of the language {name!r} was judged.")
        return int(places[0])


def summarise(result: "Result") -> list[str]:
    wordlist, found = result.wordlist, result.judgements
    lines = [
        f"Found {count(len(set(found.cognateset)), 'cognate set')} among "
        f"{count(len(np.unique(found.form)), 'form')} of "
        f"{count(len(np.unique(wordlist.language[found.form])), 'language')} and "
        f"{count(len(np.unique(wordlist.concept[found.form])), 'concept')}.",
        f"Marked as doubtful: {count(int(found.doubt.sum()), 'judgement')}.",
    ]
    if result.comparison.given:
        kept = len(result.comparison.given.judgements)
        lines.append(f"Kept {count(kept, 'expert judgement')}, and added {len(found) - kept:,}.")
    forms_by_reason = defaultdict(list)
    for form, reason in result.unjudged.items():
        forms_by_reason[reason].append(form)
    for reason, forms in forms_by_reason.items():
        lines.append(f"Left {count(len(forms), 'form')} unjudged, {reason}: {some(forms)}")
    if isolated := isolated_languages(wordlist):
        lines.append(f"Sharing no concept with any other language: {some(isolated)}")
    return lines + (result.source.notes if result.source else [])


def isolated_languages(wordlist: Wordlist) -> list[str]:
    usable, compared = (
        wordlist.language[wordlist.usable],
        wordlist.language[wordlist.compared],
    )
    return [wordlist.languages.names[each] for each in np.setdiff1d(usable, compared)]
