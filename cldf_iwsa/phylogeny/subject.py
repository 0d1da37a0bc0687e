"""What an export or a tree is made of: a dataset, or the `Result` of `detect`."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._compute.parallel import Workers
from ..cli_util import protect_inputs
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError, check_choice, count, some
from ..formats.cldf.derived import LANGUAGE_TERMS, cldf_ids
from ..formats.cldf.loans import read_loans
from ..formats.cldf.package import module_of, read_metadata
from ..formats.cldf.provenance import recorded_options
from ..formats.files.destination import check_file
from ..formats.files.tables import stored_file
from ..formats.output import check_output
from ..formats.source import Kind, Source, open_source
from ..options import DISTANCES, LABELS, Coding, Options
from .distances import FormDistances, by_cognates, by_words
from .names import taxon_names
from .sample import Sample, take_sample

if TYPE_CHECKING:
    from ..cognates.comparison import Comparison
    from ..cognates.result import Result

MAX_LANGUAGES = 3_000


@dataclass(frozen=True, eq=False)
class Subject:
    source: Source | None  # None for a result whose words came from no dataset
    wordlist: Wordlist
    result: "Result | None"
    kind: Kind | None

    @classmethod
    def open(cls, given: Any, kind: Kind | None, partial: bool, profile: Any) -> "Subject":
        if kind is not None:
            check_choice(kind, ("inferred", "expert"), "cognates")
        if isinstance(given, cls):
            return given
        if hasattr(given, "comparison"):  # Importing `Result` to ask would load the compiler.
            return cls(given.source, given.wordlist, given, kind)
        source = open_source(given, partial, profile)
        return cls(source, source.wordlist, None, kind)

    @property
    def name(self) -> str:
        return str(self.source and self.source.path or "The wordlist")

    @property
    def dataset(self) -> Source:
        if self.source is None:
            raise InputError("This needs a dataset, but these words did not come from one.")
        return self.source

    def judgements(self) -> Judgements:
        if self.result and self.kind != "expert":
            return self.result.judgements
        return self.dataset.judgements(self.kind)

    def find_judgements(self) -> Judgements | None:
        """None if the dataset has no sets, and none were asked for."""
        return self.judgements() if self.result or self.kind else self.dataset.find_judgements()

    def sample(self, coding: Coding, judgements: Judgements | None = None) -> Sample:
        is_loan, notes = None, list[str]()
        if self.source and coding.loans != "keep":
            is_loan, notes = read_loans(self.source)
        chosen = self.judgements() if judgements is None else judgements
        sample = take_sample(self.wordlist, chosen, coding, is_loan)
        sample.notes.extend(notes)
        self.require_two_languages(sample)
        return sample

    def require_two_languages(self, sample: Sample) -> None:
        if len(sample.languages) < 2:
            found = f"only {sample.language_names[0]} is" if len(sample.languages) else "none is"
            problem = f"{self.name}: at least two languages are needed, but {found} left."
            raise InputError(" ".join([problem, *sample.notes]))

    def compared_words(self, coding: Coding, workers: Workers) -> tuple[Sample, "Comparison"]:
        """Whole forms, scored by the method that made the sets, or else by the default one."""
        from ..cognates.comparison import Comparison

        usable = self.wordlist.usable
        each_alone = Judgements.of_whole_forms(usable, list(map(str, usable.tolist())), "")
        sample = self.sample(coding, each_alone)
        if self.result and not self.result.comparison.options.partial:
            return sample, self.result.comparison
        options: Options = (
            self.result.comparison.options if self.result else recorded_options(self.dataset, None)
        )
        selected = self.wordlist.select(
            [self.wordlist.languages.ids[each] for each in sample.languages],
            [self.wordlist.concepts.ids[each] for each in sample.concepts],
        )
        return sample, Comparison(selected, replace(options, partial=False), workers)

    def distances(
        self, distance: str, coding: Coding, workers: Workers
    ) -> tuple[Sample, FormDistances]:
        """The languages that can be compared with another, and how their forms differ."""
        check_choice(distance, DISTANCES, "distance")
        if distance == "words":
            if coding.loans == "singleton" or coding.doubtful != "keep":
                raise InputError("--loans singleton and --doubtful do not apply to word distances.")
            sample, comparison = self.compared_words(coding, workers)
        else:
            sample, comparison = self.sample(coding), None
        is_linked = sample.known[:, sample.known.sum(axis=0) > 1].sum(axis=1) > 0
        sample = sample.with_languages(is_linked, "sharing no concept with any other")
        self.require_two_languages(sample)
        if len(sample.languages) > MAX_LANGUAGES:
            raise InputError(
                f"{self.name} has {len(sample.languages):,} languages; the limit for distances "
                f"and trees is {MAX_LANGUAGES:,}. Select some with --languages."
            )
        sample.notes.extend(self._notes_on_gaps(sample))
        return sample, by_words(sample, comparison) if comparison else by_cognates(sample)

    def _notes_on_gaps(self, sample: Sample) -> list[str]:
        """Refuse two languages whose distance not even a third one can estimate."""
        known, names = sample.known.astype(np.float32), sample.language_names
        overlap = (known @ known.T > 0).astype(np.float32)
        if overlap.all():
            return []
        for a, b in np.argwhere(overlap @ overlap == 0)[:1]:
            raise InputError(
                f"{self.name}: {names[a]} and {names[b]} have no concept in common, and no third "
                "language links them. Use --min-language-coverage, or select --languages."
            )
        gaps = [f"{names[a]}–{names[b]}" for a, b in np.argwhere(np.triu(overlap == 0)).tolist()]
        return [
            f"Estimated through a third language, for lack of a common concept, "
            f"{count(len(gaps), 'distance')}: {some(gaps)}"
        ]

    def language_column(self, sample: Sample, term: str) -> list[str]:
        """A column of the LanguageTable, empty where it has nothing."""
        table = self.source.package.component("LanguageTable") if self.source else None
        cells = table.first_items(term) if table else None
        cell_of = dict(zip(table.ids("language"), cells, strict=True)) if table and cells else {}
        return [cell_of.get(id_, "") for id_ in sample.language_ids]

    def taxa(self, sample: Sample, labels: str) -> list[str]:
        return taxon_names(zip(self._labels(sample, labels), sample.language_ids, strict=True))

    def shown_names(self, sample: Sample, labels: str) -> list[str]:
        """The labels in their own script, with the ID where two are the same."""
        names = self._labels(sample, labels)
        uses = Counter(names)
        pairs = zip(names, sample.language_ids, strict=True)
        return [name if uses[name] == 1 else f"{name} ({id_})" for name, id_ in pairs]

    def _labels(self, sample: Sample, labels: str) -> list[str]:
        check_choice(labels, LABELS, "labels")
        chosen = zip(self.language_column(sample, labels), sample.language_names, strict=True)
        return sample.language_ids if labels == "id" else [cell or name for cell, name in chosen]

    def language_table(self, sample: Sample) -> dict[str, list[str]]:
        """The columns of a LanguageTable for a dataset made from this one."""
        table = {"ID": cldf_ids(sample.language_ids), "Name": sample.language_names}
        if table["ID"] != sample.language_ids:
            table["Original_ID"] = sample.language_ids
        for name, term in LANGUAGE_TERMS.items():
            cells = self.language_column(sample, term)
            if any(cells) and (not name.endswith("itude") or all(map(_is_coordinate, cells))):
                table[name] = cells
        return table

    def check_output(self, output: Path, is_folder: bool, force: bool) -> None:
        """Refuse, before any work is done, an output that would harm existing files."""
        if is_folder:
            check_output(self.dataset, output, force)
            if any(module_of(read_metadata(p)) == "Wordlist" for p in output.glob("*.json")):
                raise InputError(f"{output} holds a wordlist. Name another folder.")
            return
        if self.source and self.source.path:
            package, inputs = self.source.package, [self.source.path]
            if package.metadata_path:
                urls = [package.dataset.bibname, *(str(t.url) for t in package.dataset.tables)]
                inputs += [package.metadata_path.parent / url for url in urls]
            protect_inputs(output, *map(stored_file, inputs))
        check_file(output, force)


def checked_workers(threads: int | None, progress: bool) -> Workers:
    if threads is not None and threads < 1:
        raise InputError(f"At least one thread is needed, not {threads}.")
    return Workers(threads, progress)


def _is_coordinate(cell: str) -> bool:
    try:
        return not cell or math.isfinite(float(cell))
    except ValueError:
        return False
