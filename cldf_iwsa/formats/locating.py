"""From what the user names as a dataset to the file to read."""

import os
import re
from pathlib import Path

from ..errors import InputError
from .cldf.package import Package, module_in
from .files.tables import stored_file
from .sheets.reader import WORKBOOKS

EXAMPLE = Path(__file__).parents[1] / "example" / "example.tsv"
_ENTRY_POINTS = ("cldfbench.dataset", "lexibank.dataset")


def dataset_file(given: str | os.PathLike[str], entry_point: str | None = None) -> Path:
    if "://" in str(given):
        raise InputError(f"{given} is an address. Download the dataset, and name its folder.")
    path = Path(given)
    if given == "example" and not path.exists():
        return EXAMPLE
    if path.is_dir():
        return _file_in_folder(path)
    if path.suffix == ".py" and path.is_file() or not stored_file(path):
        return _file_in_folder(_cldfbench_folder(str(given), entry_point))
    path = path.with_suffix("") if path.name.lower().endswith((".csv.zip", ".tsv.zip")) else path
    if path.suffix.lower() in (".numbers", ".zip"):
        remedy = "Unzip it" if path.suffix.lower() == ".zip" else "Export it to Excel"
        raise InputError(f"{path} cannot be read as it is. {remedy} first.")
    return _metadata_describing(path) or path


def _wordlists_in(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.glob("*.json") if not path.name.startswith("."))
    # Any name is allowed, but other JSON files are common: cldfbench's metadata.json, say.
    found = [path for path in files if path.name.endswith("-metadata.json")]
    found = found or [path for path in files if module_in(path)]
    if len(found) > 1:
        found = [path for path in found if module_in(path) == "Wordlist"] or found[:1]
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
    # Excel keeps a lock file `~$name` beside an open workbook.
    files = [path for path in folder.iterdir() if not path.name.startswith((".", "~$"))]
    kinds = ([p for p in files if p.suffix.lower() in s] for s in ([".tsv"], [".csv"], WORKBOOKS))
    tables = next(filter(None, kinds), [])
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


def _cldfbench_folder(spec: str, entry_point: str | None) -> Path:
    import cldfbench

    try:
        groups = [entry_point] if entry_point else _ENTRY_POINTS
        may_be_one = Path(spec).is_file() or re.fullmatch(r"[\w-]+", spec)
        found = (cldfbench.get_dataset(spec, ep=group) for group in groups if may_be_one)
        dataset = next(filter(None, found), None)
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
