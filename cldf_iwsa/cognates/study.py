"""A dataset with its cognate sets: what every export, tree, report and merge takes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.borrowings import Borrowings, Loan
from ..data.judgements import Judgements
from ..data.traces import Traces
from ..data.wordlist import Wordlist
from ..errors import InputError, count
from ..formats.cldf.loans import StoredLoans, read_loans
from ..formats.cldf.provenance import KEPT_MODEL, last_run, our_records
from ..formats.cldf.schema import Json
from ..formats.joining import open_sources
from ..formats.output import write_dataset
from ..formats.source import Readable, Source
from ..options import FilePath, Kind, Options, Reading
from .queue import concepts_to_review

# What needs kernels is imported late, so that an export of stored sets loads no compiler.
if TYPE_CHECKING:
    from ..model import Model
    from .comparison import Comparison

_KEPT_KIND = "record of a run"  # It may lack words, so it must not pass for a model.
UNNAMED_MODEL = "given in Python"
type Studied = Readable | Study


class Study:
    """One that has `unwritten` sets behaves in every way as the dataset that `write` makes.

    `steps` are the records that go with those sets, and `start` is their run's model.
    `unwritten_loans` take the place of those that an earlier run stored.
    `partial` says how to compare words where neither sets nor a run do.
    """

    def __init__(
        self, source: Source, workers: Workers, kind: Kind | None = None, partial: bool = False,
        unwritten: Judgements | None = None, steps: Sequence[Json] = (),
        start: "Model | None" = None, unwritten_loans: Borrowings | None = None,
    ) -> None:  # fmt: skip
        self.source, self.wordlist, self.workers, self.kind = source, source.wordlist, workers, kind
        self._partial, self._unwritten, self.steps, self.start = partial, unwritten, steps, start
        self.unwritten_loans = unwritten_loans

    @staticmethod
    def open(
        given: Studied, kind: Kind | None = None, partial: bool = False,
        workers: Workers | None = None, **reading: Unpack[Reading],
    ) -> Study:  # fmt: skip
        source = open_sources(
            given.source if isinstance(given, Study) else given, partial, **reading
        )
        if not isinstance(given, Study):
            study = Study(source, workers or Workers(), kind, partial)
        elif kind in (None, given.kind):
            study = given
        else:
            state = given.unwritten, given.steps, given.start, given.unwritten_loans
            study = Study(source, given.workers, kind, given._partial, *state)
        if partial and study.found and not study.found.is_partial:
            raise InputError(f"{study.source} has sets of whole forms, so takes no --partial.")
        return study

    @property
    def unwritten(self) -> Judgements | None:
        return self._unwritten

    def find(self, kind: Kind | None, as_written: bool = False) -> Judgements | None:
        """The rows of a kind, with their alignments, as the written dataset has them."""
        return self.source.find_judgements(kind, as_written, self.unwritten)

    @cached_property
    def found(self) -> Judgements | None:
        """The chosen sets; None if the dataset has none, and no kind was asked for."""
        found = self.find(self.kind)
        if found is None and self.kind:
            raise self.source.no_sets(self.kind)
        return found

    @property
    def judgements(self) -> Judgements:
        if self.found is None:
            raise self.source.no_sets(None)
        return self.found

    @cached_property
    def aligned(self) -> Judgements:
        """The judgements with an alignment for each set. What was aligned stays as it was."""
        from ..alignment.sets import align_judgements

        return align_judgements(self.wordlist, self.judgements, self.workers, keep=True)

    @cached_property
    def traces(self) -> Traces:
        from ..alignment.sets import traces_of

        return traces_of(self.wordlist, self.aligned)

    @cached_property
    def stored_loans(self) -> StoredLoans:
        return read_loans(self.source.package, self.wordlist)

    @cached_property
    def inferred_loans(self) -> Borrowings:
        """Those of the last run. The experts' sets go with the experts' loans alone."""
        if self.kind == "expert":
            return Borrowings.of()
        return self.stored_loans.inferred if self.unwritten_loans is None else self.unwritten_loans

    @property
    def borrowings(self) -> Borrowings:
        """The experts' rows, then the inferred ones."""
        return self.stored_loans.experts.joined(self.inferred_loans)

    @cached_property
    def loans(self) -> list[Loan]:
        """The loans that were inferred, and the words that families share, in the input's order."""
        return list(self.inferred_loans.named(self.wordlist))

    @cached_property
    def is_loan(self) -> Array:
        """For each form, whether it is known to be the receiver of a loan."""
        is_loan, inferred = self.stored_loans.is_marked.copy(), self.inferred_loans
        is_loan[inferred.target[inferred.is_received]] = True
        return is_loan

    @property
    def concepts_to_review(self) -> list[str]:
        """The IDs of the concepts that experts have not settled, the most useful to check first."""
        return concepts_to_review(self.selected, self.judgements)

    @property
    def records(self) -> list[Json]:
        """Each step that our commands took, oldest first."""
        return [*our_records(self.source.package.properties), *self.steps]

    @cached_property
    def run(self) -> Json:
        """What the last detection run recorded; nothing if there was none."""
        with self._reading_records():
            return last_run(self.records)

    @cached_property
    def options(self) -> Options:
        """Those of the last run, or else the defaults, fitted to the chosen sets."""
        run, found = self.run, self.found
        chosen = {each.name: run[each.name] for each in fields(Options) if each.name in run}
        chosen["scorer"] = run.get("scorer") or None
        chosen.setdefault("across_families", bool(run))  # as all sets were, in the first release
        chosen.setdefault("partial", self._partial and found is None)
        if found is not None:
            chosen["partial"] = found.is_by_morpheme or chosen["partial"] and found.is_partial
            if self.kind == "expert" or found.is_expert.all() and not run.get("extend"):
                chosen |= {"languages": None, "concepts": None}  # Experts' sets know no selection.
        with self._reading_records():
            return Options(**chosen)

    @contextmanager
    def _reading_records(self) -> Iterator[None]:
        try:
            yield
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{self.source}: the recorded options are damaged: {error}") from None

    @cached_property
    def selected(self) -> Wordlist:
        """The wordlist, with what the run did not select left out."""
        return self.wordlist.select(self.options.languages, self.options.concepts)

    @property
    def selection_notes(self) -> list[str]:
        left = len(self.wordlist.usable) - len(self.selected.usable)
        return [f"Left out {count(left, 'form')} that the run did not select."] * bool(left)

    @cached_property
    def comparison(self) -> "Comparison":
        """The distances between words, just as the run found them."""
        return self._compare(self.selected, self.options)

    def compare_forms(self, languages: Iterable[str], concepts: Iterable[str]) -> "Comparison":
        """Distances between whole forms: the run's if it has them, else among these alone."""
        if self.run and not self.options.partial:
            return self.comparison
        options = replace(self.options, partial=False, extend=False)
        return self._compare(self.selected.select(languages, concepts), options)

    def _compare(self, wordlist: Wordlist, options: Options) -> "Comparison":
        from ..model import EDITION, EDITIONS
        from .comparison import Comparison, require_two_languages

        require_two_languages(wordlist, self.source)
        experts = self.find("expert") if options.extend else None
        edition = self.run.get("edition", 1) if self.run else EDITION
        if edition not in list(EDITIONS):
            raise InputError(f"{self.source}: a later release found its sets. Upgrade cldf_iwsa.")
        return Comparison(wordlist, options, self.workers, self.run_model, experts, edition)

    @cached_property
    def run_model(self) -> "Model | None":
        """What the run started from, if not the shipped model alone."""
        kept, name, checksum = self._kept_model(), self.options.model, self.run.get("model_words")
        lacks_scorer = self.options.has_scorer_file and not kept
        if last_run(self.steps) or not (checksum or name and not kept or lacks_scorer):
            return kept
        file = "model.zip" if name == UNNAMED_MODEL else Path(str(name)).name
        # Private words stay outside the dataset. With no checksum, a file there could be any.
        folder = self.source.package.folder
        path = folder and (folder.resolve().parent if checksum else folder) / file
        own = _load(path) if path and path.is_file() and not lacks_scorer else None
        if own and checksum in (None, own.words_checksum):
            return replace(kept or own, entries=own.entries)
        missing = f"the scorer {self.options.scorer}" if lacks_scorer else f"the model {name}"
        remedy = f"{'Another model lies' if own else 'Put that model'} at {path}, "
        remedy += "so replace it, or run" if own else "or run"
        raise InputError(
            f"{self.source}: its sets were found with {missing}, which the dataset does not hold. "
            f"{'Run' if lacks_scorer else remedy} `cldfbench iwsa.cognates` again."
        )

    def _kept_model(self) -> "Model | None":
        if last_run(self.steps):
            return self.start
        path = self.source.package.stored(KEPT_MODEL)
        return _load(path, _KEPT_KIND) if path else None

    def write(self, output: FilePath, force: bool = False) -> Path:
        """Write the dataset with these sets as a CLDF Wordlist, and return its metadata file.

        output: a new folder, or with `force` one that holds an earlier output.
        """
        assert self.unwritten is not None
        return self._write(self.unwritten, output, force)

    def _write(self, rows: Judgements, output: FilePath, force: bool) -> Path:
        def keep_model(folder: Path) -> None:
            if model := self._kept_model():
                # Words of another wordlist may be private, and a dataset is made to be shared.
                entries = () if self.run.get("model_words") else model.entries
                replace(model, entries=entries).store(folder / KEPT_MODEL, _KEPT_KIND)

        return write_dataset(
            self.source, rows, self.unwritten_loans, Path(output), self.steps, force, keep_model
        )


def _load(path: Path, kind: str = "model") -> "Model":
    from ..model import Model

    return Model.stored(path, kind)
