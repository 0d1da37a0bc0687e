"""A wide workbook of 200 concepts by 100 languages, as a whole command."""

import csv
import tempfile
from collections import defaultdict
from pathlib import Path

import openpyxl

from .common import CLDFBENCH, print_table, process
from .scale import simulate


def write_workbook(folder: Path, languages: int, concepts: int) -> Path:
    simulate(folder / "long.tsv", languages, concepts)
    words: dict[str, dict[str, str]] = defaultdict(dict)
    with (folder / "long.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            words[row["CONCEPT"]][row["DOCULECT"]] = row["TOKENS"].replace(" ", "")
    book = openpyxl.Workbook()
    book.active.append(["Concept", *next(iter(words.values()))])
    for concept, forms in words.items():
        book.active.append([concept, *forms.values()])
    book.save(folder / "wide.xlsx")
    return folder / "wide.xlsx"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = write_workbook(Path(folder), 100, 200), Path(folder, "long.tsv")
        rows = ((path.name, *process(CLDFBENCH, "iwsa.cognates", path)) for path in paths)
        print_table(["Input", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
