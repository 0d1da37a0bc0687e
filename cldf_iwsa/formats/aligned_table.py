"""A one-table wordlist as the user gave it, with an ALIGNMENT column."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..data.judgements import Judgements, Slice
from ..data.traces import trace
from ..data.wordlist import GAP
from ..errors import InputError
from ..phonetics.sounds import is_boundary
from .cldf.labels import SETS_OF_FORMS, SETS_OF_MORPHEMES
from .files.destination import new_file
from .files.tables import write_rows
from .names import find_column, header_key
from .sheets.headers import column_for
from .sheets.reader import WORKBOOKS, read_sheet
from .sheets.splitting import split_cells
from .source import Source, open_source


def is_one_table(source: Source) -> bool:
    """Whether it is a LingPy wordlist or a spreadsheet, and not CLDF with or without metadata."""
    return bool(source.path and not source.package.metadata_path and source.path.stem != "forms")


def write_aligned_table(source: Source, cells: Sequence[str], path: Path, force: bool) -> None:
    """`cells` has the ALIGNMENT of each form."""
    assert source.path
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path}: the table is written as text. Name a .tsv or .csv file.")
    sheet = split_cells(read_sheet(source.path, source.reading), source.reading)
    table, notes = sheet.table, sheet.comments
    with_forms = set(source.forms.table.numbers)

    def fill(header: str, cells: Sequence[str]) -> None:
        each = iter(cells)
        old = table.raw_column(header) if header in table.header else [""] * len(table.rows)
        rows = zip(table.numbers, old, strict=True)
        table.set_column(header, [next(each) if n in with_forms else cell for n, cell in rows])

    if not column_for(table.header, "ID") and len(with_forms) < len(cells):
        fill("ID", source.wordlist.form_ids)  # Split cells would shift the rows' numbers.
    # An alignment is valid only beside the segments that it aligns.
    if replaced := source.forms.cells("Replaced_Segments"):
        fill("REPLACED_SEGMENTS", replaced)
    fill(column_for(table.header, "Segments") or "TOKENS", source.forms.raw_cells("segments"))
    fill(find_column(table.header, "alignment") or "ALIGNMENT", cells)
    like = path if source.path.suffix.lower() in WORKBOOKS else source.path
    with new_file(path, force) as draft:
        if like.suffix.lower() == ".csv":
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


def with_aligned_sets(source: Source) -> Source:
    """Of a table's COGID and COGIDS, the one whose sets its ALIGNMENT aligns."""
    keys = set(map(header_key, source.forms.table.header))
    if keys.isdisjoint(SETS_OF_FORMS) or keys.isdisjoint(SETS_OF_MORPHEMES):
        return source
    assert source.path
    return min(source, open_source(source.path, True, **source.reading), key=_ragged_forms)


def _ragged_forms(source: Source) -> int:
    """How many forms are in a set whose stored rows differ in length, or all have the same gap."""
    found, ragged = source.find_judgements() or Judgements.of(), set()
    for rows in found.rows_of_sets.values():
        cells = [found.alignment[row].split() for row in rows if found.alignment[row]]
        if len(set(map(len, cells))) > 1 or (GAP,) * len(cells) in zip(*cells, strict=True):
            ragged.update(found.form[rows].tolist())
    return len(ragged)


def _stored_alignments(source: Source) -> list[str]:
    table = source.forms.table
    header = find_column(table.header, "alignment")
    return table.column(header) if header else [""] * len(table.rows)


def alignment_cells(source: Source, given: Judgements, aligned: Judgements) -> list[str]:
    """For each form, its stored alignment with each stretch that has a new one replaced."""
    cells, parts_of = _stored_alignments(source), defaultdict[int, dict[Slice, str]](dict)
    stale = {form for form, cell in enumerate(cells) if not cell}
    rows = zip(given.form.tolist(), given.slice, given.alignment, aligned.alignment, strict=True)
    for form, part, old, new in rows:
        if new and part not in parts_of[form]:  # Of a form's several sets, the first has the cell.
            parts_of[form][part] = new
            stale.update([form] * (new != old))
    for form in stale:
        pieces = _pieces(cells[form].split(), source.wordlist.segments_of(form))
        for part, alignment in parts_of[form].items():
            for place, position in enumerate(part or range(len(pieces))):
                pieces[position] = "" if place else alignment
        cells[form] = " ".join(filter(None, pieces))
    return cells


def _pieces(cells: list[str], segments: list[str]) -> list[str]:
    """Each segment with the gaps that follow it, and at a morpheme's start those before it."""
    traced = trace(cells, segments)
    if traced is None:
        return segments
    pieces: list[list[str]] = [[] for _ in segments]
    owner = 0
    for cell, position in zip(cells, traced, strict=True):
        pieces[position if position >= 0 else owner].append(cell)
        if position >= 0:
            owner = min(position + is_boundary(segments[position]), len(segments) - 1)
    return list(map(" ".join, pieces))
