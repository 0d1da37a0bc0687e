"""A one-table wordlist as the user gave it, with an ALIGNMENT column."""

from collections.abc import Sequence
from pathlib import Path

from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from .files.destination import new_file
from .files.tables import write_rows
from .names import find_column
from .sheets.long import read_flat
from .source import Source


def is_one_table(source: Source) -> bool:
    """Whether it is a LingPy wordlist or a spreadsheet, and not CLDF with or without metadata."""
    return bool(source.path and not source.package.metadata_path and source.path.stem != "forms")


def write_aligned_table(source: Source, judgements: Judgements, path: Path, force: bool) -> None:
    assert source.path
    table, notes = read_flat(source.path)
    wordlist = source.wordlist

    def fill(header: str, cells: Sequence[str]) -> None:
        cell_of = dict(zip(source.forms.table.numbers, cells, strict=True))
        table.set_column(header, (cell_of.get(number, "") for number in table.numbers))

    if not find_column(table.header, "segments", "tokens", "ipatokens", "tokenizedcounterpart"):
        fill("TOKENS", [" ".join(wordlist.segments_of(form)) for form in range(len(wordlist))])
    fill(find_column(table.header, "alignment") or "ALIGNMENT", _by_form(wordlist, judgements))
    with new_file(path, force) as draft:
        if source.path.suffix.lower() == ".csv":
            write_rows(
                draft, table.header, [*table.rows, *([f"# {n.lstrip('# ')}"] for n in notes)]
            )
        else:
            lines = [*notes, *map(_line, (table.header, *table.rows))]
            draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _line(cells: Sequence[str]) -> str:
    """LingPy knows no quoting, so only a cell that cannot do without it is quoted."""
    return "\t".join(
        '"' + cell.replace('"', '""') + '"' if "\t" in cell or "\n" in cell else cell
        for cell in cells
    )


def _by_form(wordlist: Wordlist, judgements: Judgements) -> list[str]:
    """Each form's segments, in which each judged stretch gives way to its alignment."""
    cells = [wordlist.segments_of(form) for form in range(len(wordlist))]
    rows = zip(judgements.form.tolist(), judgements.slice, judgements.alignment, strict=True)
    for form, part, alignment in rows:
        for place, position in enumerate((part or range(len(cells[form]))) if alignment else ()):
            cells[form][position] = "" if place else alignment
    return [" ".join(filter(None, each)) for each in cells]
