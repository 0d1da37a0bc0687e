"""Whatever the user names as a dataset, opened in the one way that all commands share."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pycldf

from ..errors import InputError
from ..judgements import Judgements
from ..memory import paused_collector
from ..wordlist import Wordlist
from . import flat
from .cldf import Component, Package, module_of, read_metadata
from .cognates import judgement_tables, read_judgements
from .forms import read_wordlist
from .tables import stored_file

EXAMPLE = Path(__file__).parent.parent / "example" / "example.tsv"
Kind = Literal["expert", "inferred"]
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

    @property
    def forms(self) -> Component:
        """The FormTable, whose rows are the wordlist's forms."""
        forms = self.package.component("FormTable")
        assert forms
        return forms

    def find_judgements(
        self, kind: Kind | None = None, as_written: bool = False
    ) -> Judgements | None:
        """The experts' judgements, the inferred ones, or by default the CognateTable's.

        A set `0` that runs across concepts is dropped as a placeholder, unless `as_written`.
        """
        for table in judgement_tables(self.package):
            with paused_collector():
                found = read_judgements(table, self.forms, self.wordlist)
            if kind == "expert":
                found = found.take(np.flatnonzero(found.is_expert))
            if len(found) and not (kind == "inferred" and found.is_expert.all()):
                return found if as_written else self._without_placeholder(found)
        return None

    def judgements(self, kind: Kind | None = None, as_written: bool = False) -> Judgements:
        found = self.find_judgements(kind, as_written)
        if found is None:
            remedy = "" if kind == "expert" else " Run `cldfbench iwsa.cognates` on it first."
            what = f"{kind} cognate sets" if kind else "cognate sets"
            raise InputError(f"{self.path or self.name} has no {what}.{remedy}")
        return found

    def _without_placeholder(self, found: Judgements) -> Judgements:
        is_zero = np.array([set_ == "0" for set_ in found.cognateset])
        concepts = np.unique(self.wordlist.concept[found.form[is_zero]])
        if len(concepts) <= _CONCEPTS_OF_A_PLACEHOLDER:
            return found
        return found.take(np.flatnonzero(~is_zero))


def open_source(given: Any, partial: bool = False, profile: Any = None) -> Source:
    """Open a path, a pycldf Dataset or a LingPy Wordlist.

    Of a flat file's columns COGID and COGIDS, `partial` prefers the second.
    """
    if isinstance(given, Source):
        return given
    path: Path | None = None
    with paused_collector():
        if isinstance(given, str | os.PathLike | pycldf.Dataset):
            path = _dataset_file(given)
            if path.suffix.lower() == ".json":
                package = _open_wordlist_metadata(path)
            else:
                package = flat.as_package(*flat.read_flat(path), partial)
        elif hasattr(given, "header") and hasattr(given, "iter_rows"):
            package = flat.as_package(flat.lingpy_table(given), [], partial)
        else:
            raise TypeError(
                f"Expected a path, a pycldf Dataset or a LingPy Wordlist, not {type(given)}."
            )
        return Source(_name(path), path, package, *read_wordlist(package))


def _name(path: Path | None) -> str:
    if path is None:
        return "wordlist"
    if path.suffix.lower() != ".json" and path.stem != "forms":
        return path.stem
    folder = path.resolve().parent
    return (folder.parent.name if folder.name == "cldf" else folder.name) or "wordlist"


def _dataset_file(given: str | os.PathLike[str] | pycldf.Dataset) -> Path:
    if isinstance(given, pycldf.Dataset):
        metadata = Path(given.directory) / given.filename
        if metadata.is_file() or "FormTable" not in given:
            return metadata
        return metadata.with_name(str(given["FormTable"].url))
    path = Path(given)
    if given == "example" and not path.exists():
        return EXAMPLE
    if path.is_dir():
        return _file_in_folder(path)
    if path.suffix == ".py" and path.is_file() or not stored_file(path):
        return _file_in_folder(_cldfbench_folder(str(given)))
    path = path.with_suffix("") if path.name.lower().endswith((".csv.zip", ".tsv.zip")) else path
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".zip"):
        remedy = "Unzip it" if path.suffix.lower() == ".zip" else "Save the sheet as CSV (UTF-8)"
        raise InputError(f"{path} cannot be read as it is. {remedy} first.")
    return _metadata_describing(path) or path


def _wordlists_in(folder: Path) -> list[Path]:
    found = sorted(folder.glob("*metadata.json"))
    if len(found) > 1:  # A cldfbench dataset's own metadata.json is not CLDF.
        found = [path for path in found if path.name != "metadata.json"]
    if len(found) > 1:
        found = [p for p in found if module_of(read_metadata(p)) == "Wordlist"] or found[:1]
    return found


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
    tables = sorted(folder.glob("*.tsv"))
    if len(tables) == 1:
        return tables[0]
    raise InputError(f"{folder} holds no CLDF metadata, no forms.csv and no single TSV wordlist.")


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
        dataset = (
            cldfbench.get_dataset(spec) if Path(spec).is_file() or spec.isidentifier() else None
        )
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


def _open_wordlist_metadata(path: Path) -> Package:
    package = Package.from_metadata(path)
    if not package.specs("FormTable"):
        module = module_of(package.properties) or "dataset"
        raise InputError(f"{path} is a {module} with no FormTable, not a Wordlist.")
    return package
