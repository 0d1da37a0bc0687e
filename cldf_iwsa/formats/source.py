"""Whatever the user names as a dataset, opened in the one way that all commands share."""

import os
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pycldf

from .._compute.parallel import paused_collector
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError
from ..options import FilePath, Kind
from .cldf import schema
from .cldf.cognates import all_expert_rows, judgement_tables, read_judgements
from .cldf.forms import read_wordlist
from .cldf.package import Component, Package, as_json, module_of, read_metadata
from .cldf.provenance import KEPT_MODEL
from .files.tables import stored_file
from .sheets import long

if TYPE_CHECKING:
    import lingpy

EXAMPLE = Path(__file__).parents[1] / "example" / "example.tsv"
Readable: TypeAlias = "FilePath | pycldf.Dataset | lingpy.Wordlist | Wordlist | Source"
# Sets that span concepts exist, but none spans this many: it is a placeholder for "not judged".
_CONCEPTS_OF_A_PLACEHOLDER = 2


@dataclass(frozen=True, eq=False)
class Source:
    """An input dataset: its wordlist, and everything else that must reach the output."""

    name: str  # for the names of output files
    path: Path | None
    package: Package
    wordlist: Wordlist
    notes: list[str]
    profile: Path | None = None

    def __str__(self) -> str:
        return str(self.path or "The wordlist")

    @property
    def files(self) -> list[Path | None]:
        """What was read, and so must not be written over."""
        package, files = self.package, [self.path, self.profile]
        if package.metadata_path:
            urls = (package.bibliography, *package.dataset.tablegroup.tabledict)
            files += [*map(package.locate, urls), package.stored(KEPT_MODEL)]
        return [path and stored_file(path) for path in files]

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

    def find_judgements(
        self, kind: Kind | None = None, as_written: bool = False, newest: Judgements | None = None
    ) -> Judgements | None:
        """The experts' judgements, the inferred ones, or by default the CognateTable's.

        A set `0` that runs across concepts is dropped as a placeholder, unless `as_written`.
        `newest` is read as if it had been written to the dataset.
        """
        stored = judgement_tables(self.package)
        read = (read_judgements(table, self.forms, self.wordlist) for table in stored)
        tables = filter(None, chain([newest], read))
        with paused_collector():
            if kind == "expert":
                found = all_expert_rows(tables)
            else:
                found = next((each for each in tables if not (kind and each.is_expert.all())), None)
        return found if found is None or as_written else self._without_placeholder(found)

    def judgements(self, kind: Kind | None = None, as_written: bool = False) -> Judgements:
        found = self.find_judgements(kind, as_written)
        if found is None:
            raise self.no_sets(kind)
        return found

    def no_sets(self, kind: Kind | None) -> InputError:
        remedy = "" if kind == "expert" else " Run `cldfbench iwsa.cognates` on it first."
        return InputError(f"{self} has no {kind + ' ' if kind else ''}cognate sets.{remedy}")

    def _without_placeholder(self, found: Judgements) -> Judgements:
        is_zero = np.array([set_ == "0" for set_ in found.cognateset])
        concepts = np.unique(self.wordlist.concept[found.form[is_zero]])
        if len(concepts) <= _CONCEPTS_OF_A_PLACEHOLDER:
            return found
        return found.take(np.flatnonzero(~is_zero))


def open_source(given: Readable, partial: bool = False, profile: FilePath | None = None) -> Source:
    """Open a path, a pycldf Dataset or a LingPy Wordlist.

    Of a flat file's columns COGID and COGIDS, `partial` prefers the second. `profile` is the path
    of an orthography profile, or of a folder with one for each language.
    """
    if isinstance(given, Source):
        return given
    if isinstance(given, Wordlist):
        no_tables = Package.in_memory(schema.dataset("Wordlist", []), {})
        return Source("wordlist", None, no_tables, given, [])
    path: Path | None = None
    with paused_collector():
        if isinstance(given, pycldf.Dataset):
            path, package = _open_dataset(given, partial)
        elif isinstance(given, str | os.PathLike):
            path = _dataset_file(given)
            package = _open_file(path, partial)
        elif hasattr(given, "header") and hasattr(given, "iter_rows"):
            package = long.as_package(long.lingpy_table(given), [], partial)
        else:
            raise TypeError(
                f"Expected a path, a pycldf Dataset or a LingPy Wordlist, not {type(given)}."
            )
        if not package.specs("FormTable"):
            module = module_of(package.properties) or "dataset"
            raise InputError(f"{path} is a {module} with no FormTable, not a Wordlist.")
        spelling = Path(profile) if profile else None
        return Source(_name(path), path, package, *read_wordlist(package, spelling), spelling)


def _open_file(path: Path, partial: bool) -> Package:
    if path.suffix.lower() == ".json":
        return Package.from_metadata(path)
    folder = path.parent if path.name == "forms.csv" else None
    return long.as_package(*long.read_flat(path), partial, folder)


def _open_dataset(dataset: pycldf.Dataset, partial: bool) -> tuple[Path, Package]:
    """pycldf keeps rows on disk, but metadata and sources in memory, where they may change."""
    if not isinstance(dataset.directory, Path):
        raise InputError("The dataset is not in a folder on this computer. Save it in one first.")
    path, metadata = dataset.directory / dataset.filename, as_json(dataset)
    if not path.exists() and metadata == as_json(pycldf.Wordlist.from_metadata(dataset.directory)):
        return path.with_name("forms.csv"), _open_file(path.with_name("forms.csv"), partial)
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


def _dataset_file(given: str | os.PathLike[str]) -> Path:
    if "://" in str(given):
        raise InputError(f"{given} is an address. Download the dataset, and name its folder.")
    path = Path(given)
    if given == "example" and not path.exists():
        return EXAMPLE
    if path.is_dir():
        return _file_in_folder(path)
    if path.suffix == ".py" and path.is_file() or not stored_file(path):
        return _file_in_folder(_cldfbench_folder(str(given)))
    path = path.with_suffix("") if path.name.lower().endswith((".csv.zip", ".tsv.zip")) else path
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers", ".zip"):
        remedy = "Unzip it" if path.suffix.lower() == ".zip" else "Save the sheet as CSV (UTF-8)"
        raise InputError(f"{path} cannot be read as it is. {remedy} first.")
    return _metadata_describing(path) or path


def _wordlists_in(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.glob("*.json") if not path.name.startswith("."))
    # Any name is allowed, but other JSON files are common: cldfbench's metadata.json, say.
    found = [path for path in files if path.name.endswith("-metadata.json")]
    found = found or [path for path in files if _module(path)]
    if len(found) > 1:
        found = [path for path in found if _module(path) == "Wordlist"] or found[:1]
    return found


def _module(path: Path) -> str:
    try:
        return module_of(read_metadata(path))
    except InputError:
        return ""


def _file_in_folder(folder: Path) -> Path:
    for place in (folder / "cldf", folder):
        found = _wordlists_in(place)
        if len(found) > 1:
            names = ", ".join(path.name for path in found)
            raise InputError(f"{place} holds several Wordlists. Name one of them: {names}.")
        if found:
            return found[0]
        if stored_file(place / "forms.csv"):
            return place / "forms.csv"
    tables = [path for path in folder.glob("*.[ct]sv") if not path.name.startswith(".")]
    tables = [path for path in tables if path.suffix == ".tsv"] or tables
    if len(tables) == 1:
        return tables[0]
    raise InputError(
        f"{folder} holds no CLDF metadata, no forms.csv and no single table. Name a file."
    )


def _metadata_describing(table: Path) -> Path | None:
    """A forms.csv that belongs to a dataset is read as that dataset, so nothing is left behind."""
    for path in table.parent.glob("*metadata.json"):
        try:
            package = Package.from_metadata(path)
        except InputError:
            continue
        if any(str(spec.url) == table.name for spec in package.specs("FormTable")):
            return path
    return None


def _cldfbench_folder(spec: str) -> Path:
    import cldfbench

    try:
        may_be_one = Path(spec).is_file() or spec.isidentifier()
        dataset = cldfbench.get_dataset(spec) if may_be_one else None
    except Exception as error:  # The module is the user's code, and may raise anything.
        if Path(spec).is_file():
            raise InputError(f"{spec} cannot be loaded as a cldfbench dataset: {error}") from None
        dataset = None
    if dataset is None:
        problem = "defines no cldfbench dataset" if Path(spec).is_file() else "does not exist"
        raise InputError(f"{spec} {problem}.")
    specs = list(dataset.cldf_specs_dict.values())
    folder = Path(next((each for each in specs if each.module == "Wordlist"), specs[0]).dir)
    if not _wordlists_in(folder):
        raise InputError(f"{spec} has no CLDF data yet. Run `cldfbench makecldf {spec}` first.")
    return folder
