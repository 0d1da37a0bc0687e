"""Whatever the user names as a dataset, opened in the one way that all commands share."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import csvw
import numpy as np
import pycldf

from .._compute.parallel import paused_collector
from ..data.judgements import EXPERT, Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError, check_choice, listed
from ..options import LAYOUTS, FilePath, Kind, Reading
from .cldf import schema
from .cldf.cognates import all_expert_rows, has_expert_rows, judgement_tables, read_codings
from .cldf.forms import read_wordlist
from .cldf.package import Component, Package, as_json, module_of
from .cldf.provenance import KEPT_MODEL
from .files.tables import stored_file
from .locating import dataset_file
from .sheets import long
from .sheets.reader import read_sheet
from .sheets.sheet import Sheet
from .sheets.splitting import split_cells

if TYPE_CHECKING:
    import lingpy

log = logging.getLogger("cldf_iwsa")

type Readable = FilePath | pycldf.Dataset | lingpy.Wordlist | Wordlist | Source
# Sets that span concepts exist, but none spans this many: it is a placeholder for "not judged".
_CONCEPTS_OF_A_PLACEHOLDER = 2


@dataclass(frozen=True, eq=False)
class Source:
    """An input dataset: its wordlist, and everything else that must reach the output."""

    name: str  # for the names of output files
    path: Path | None
    package: Package
    wordlist: Wordlist
    notes: list[str]  # about the reading. Those on judgements come when these are read.
    reading: Reading = field(default_factory=Reading)
    parts: Sequence[Source] = ()  # the datasets that were joined into this one
    # Earlier outputs that were found to hold no expert judgement that it lacks, with their stamps.
    may_replace: set[tuple[Path, int]] = field(default_factory=set, init=False)
    _codings: dict[str, list[Judgements]] = field(default_factory=dict, init=False)

    def __str__(self) -> str:
        return str(self.path or " + ".join(map(str, self.parts)) or "The wordlist")

    @property
    def files(self) -> list[Path | None]:
        """What was read, and so must not be written over."""
        package, profile = self.package, self.reading.get("profile")
        files = [self.path, Path(profile) if profile else None]
        if package.metadata_path:
            urls = (package.bibliography, *package.dataset.tablegroup.tabledict, KEPT_MODEL)
            files += map(package.locate, filter(package.holds, urls))
        of_parts = (file for part in self.parts for file in part.files)
        return [*(path and stored_file(path) for path in files), *of_parts]

    @property
    def forms(self) -> Component:
        """The FormTable, whose rows are the wordlist's forms."""
        forms = self.package.component("FormTable")
        if forms is None:
            raise InputError("This needs a dataset, but these words did not come from one.")
        return forms

    def language_column(self, term: str) -> dict[str, str]:
        """A column of the LanguageTable by language ID; empty if there is none."""
        table = self.package.component("LanguageTable")
        cells = table.first_items(term) if table else None
        return dict(zip(table.ids("language"), cells, strict=True)) if table and cells else {}

    def codings(self, spec: csvw.Table) -> list[Judgements]:
        """A table's judgements, method by method, the experts' first."""
        if (url := str(spec.url)) not in self._codings:
            table = self.package.read(spec)
            self._codings[url], notes = read_codings(self.package, table, self.forms, self.wordlist)
            self.notes.extend(notes)
        return self._codings[url]

    def all_codings(self) -> Iterator[Judgements]:
        return chain.from_iterable(map(self.codings, judgement_tables(self.package)))

    def find_judgements(
        self, kind: Kind | None = None, as_written: bool = False, newest: Judgements | None = None
    ) -> Judgements | None:
        """The experts' judgements, inferred ones or a method's; by default the first coding.

        A set `0` that runs across concepts is dropped as a placeholder, unless `as_written`.
        `newest` is read as if it had been written to the dataset.
        """
        codings = chain(filter(None, [newest]), self.all_codings())
        with paused_collector():
            if kind is None:
                found = newest or self._default_coding()
            elif kind == EXPERT:
                found = all_expert_rows(codings)
            elif kind == "inferred":
                found = next((each for each in codings if not each.is_expert.all()), None)
            else:
                found = next((e for e in codings if kind.lower() in _methods([e])), None)
        return found if found is None or as_written else self.without_placeholder(found)

    def _default_coding(self) -> Judgements | None:
        for first, *others in filter(None, map(self.codings, judgement_tables(self.package))):
            note = (
                f"Took the {first.method[0]} sets; --cognates can name {listed(_methods(others))}."
            )
            if others and note not in self.notes:
                self.notes.append(note)
            return first
        return None

    def judgements(self, kind: Kind | None = None, as_written: bool = False) -> Judgements:
        found = self.find_judgements(kind, as_written)
        if found is None:
            raise self.no_sets(kind)
        return found

    def optional_experts(self, newest: Judgements | None = None) -> Judgements | None:
        """For work that can do without them, and so is not stopped by a fault in them."""
        try:
            return self.find_judgements(EXPERT, newest=newest)
        except InputError as error:
            log.warning("Going on without the experts' sets. %s", error)
            return None

    @property
    def has_experts(self) -> bool:
        for spec in judgement_tables(self.package):
            with suppress(InputError):
                if has_expert_rows(self.package.read(spec)):
                    return True
        return False

    def no_sets(self, kind: Kind | None) -> InputError:
        remedy = "" if kind == EXPERT else " Run `cldfbench iwsa.cognates` on it first."
        if kind not in (None, EXPERT, "inferred") and (methods := _methods([*self.all_codings()])):
            remedy = f" Choose from {listed(methods)}."
        return InputError(f"{self} has no {kind + ' ' if kind else ''}cognate sets.{remedy}")

    def without_placeholder(self, found: Judgements) -> Judgements:
        is_zero = np.array([set_ == "0" for set_ in found.cognateset])
        concepts = np.unique(self.wordlist.concept[found.form[is_zero]])
        if len(concepts) <= _CONCEPTS_OF_A_PLACEHOLDER:
            return found
        return found.take(np.flatnonzero(~is_zero))


def _methods(codings: Sequence[Judgements]) -> list[str]:
    return sorted({method.lower() for each in codings for method in set(each.method)})


def check_options(reading: Reading) -> None:
    for name in reading:
        check_choice(name, Reading.__annotations__, "option")
    if layout := reading.get("layout"):
        check_choice(layout, LAYOUTS, "layout")


def open_source(given: Readable, partial: bool = False, **reading: Unpack[Reading]) -> Source:
    """Open a path, a pycldf Dataset or a LingPy Wordlist.

    Of a flat file's columns COGID and COGIDS, `partial` prefers the second.
    """
    check_options(reading)
    for name, value in reading.items():
        used = given.reading.get(name) if isinstance(given, Source) else value
        if value and Path(str(value)) != Path(str(used)):
            raise InputError(f"These words are read already. Give the {name} to `detect`.")
    if isinstance(given, Source):
        return given
    if isinstance(given, Wordlist):
        no_tables = Package.in_memory(schema.dataset("Wordlist", []), {})
        return Source("wordlist", None, no_tables, given, [])
    path: Path | None = None
    with paused_collector():
        if isinstance(given, pycldf.Dataset):
            path, package = _open_dataset(given, partial, reading)
        elif isinstance(given, str | os.PathLike):
            path = dataset_file(given, reading.get("entry_point"))
            package = _open_file(path, partial, reading)
        elif hasattr(given, "header") and hasattr(given, "iter_rows"):
            package = long.as_package(
                split_cells(Sheet(long.lingpy_table(given)), reading), partial
            )
        else:
            raise TypeError(
                f"Expected a path, a pycldf Dataset or a LingPy Wordlist, not {type(given)}."
            )
        if not package.specs("FormTable"):
            module = module_of(package.properties) or "dataset"
            raise InputError(f"{path} is a {module} with no FormTable, not a Wordlist.")
        return Source(_name(path), path, package, *read_wordlist(package, reading), reading)


def _open_file(path: Path, partial: bool, reading: Reading) -> Package:
    if path.suffix.lower() == ".json":
        return Package.from_metadata(path)
    folder = path.parent if path.name == "forms.csv" else None
    return long.as_package(split_cells(read_sheet(path, reading), reading), partial, folder)


def _open_dataset(dataset: pycldf.Dataset, partial: bool, reading: Reading) -> tuple[Path, Package]:
    """pycldf keeps rows on disk, but metadata and sources in memory, where they may change."""
    if not isinstance(dataset.directory, Path):
        raise InputError("The dataset is not in a folder on this computer. Save it in one first.")
    path, metadata = dataset.directory / dataset.filename, as_json(dataset)
    if not path.exists() and metadata == as_json(pycldf.Wordlist.from_metadata(dataset.directory)):
        path = path.with_name("forms.csv")
        return path, _open_file(path, partial, reading)
    package = Package.from_metadata(path, metadata)
    # Its public `sources` would parse the whole bibliography, even if nobody has touched it.
    package.loaded_sources = getattr(dataset, "_sources", None)
    return path, package


def _name(path: Path | None) -> str:
    if path is None:
        return "wordlist"
    if path.suffix.lower() != ".json" and path.stem != "forms":
        return path.stem
    folder = path.resolve().parent
    return (folder.parent.name if folder.name == "cldf" else folder.name) or "wordlist"
