"""Which of a dataset's forms and sets the rows of a reviewer's file were exported from."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ..cognates.study import Study
from ..data.judgements import Judgements
from ..errors import InputError
from ..formats.cldf.cognates import judgement_tables, read_judgements
from ..formats.files.tables import Table
from ..formats.names import find_column, header_key
from .earlier import with_earlier_names, with_earlier_segments
from .edictor import (
    Check,
    Line,
    in_morphemes,
    lines_of,
    loan_marks,
    plain,
    state_check,
)


class Origin(NamedTuple):
    study: Study  # as the file shows it
    judgements: Judgements  # those that were exported
    table: Table
    lines: dict[int, Line]  # for each row that can be merged, what the dataset would export now
    other_words: list[int]  # rows whose form has since been changed or removed
    other_sets: list[int]  # rows whose form has another set or alignment now
    realigned: set[int]  # rows that can be merged, though the dataset's alignment is newer

    @property
    def misfit(self) -> tuple[int, int]:
        return len(self.other_words) + len(self.other_sets), len(self.realigned)


def column(table: Table, name: str) -> list[str]:
    header = find_column(table.header, header_key(name))
    if header is None:
        raise InputError(f"{table.name}: the column {name} is missing.")
    return table.column(header)


def find_origin(study: Study, table: Table) -> Origin:
    """A few words may have been corrected since. Other words, or other sets, are refused."""
    _check_rows(table)
    found = _best(study, _exportable(study), table)
    if any(found.misfit) and (earlier := _as_exported_earlier(study, table)):
        found = min(found, earlier, key=lambda each: each.misfit)
    name = study.source.path or study.source.name
    if 2 * len(found.other_words) > len(table.rows):
        cause = f"this form is not in {name}, nor are most. The file comes from another dataset."
        raise table.error(found.other_words[0], cause)
    # A new run on corrected words changes some sets. With the same words, it is the wrong dataset.
    is_explained = found.other_words and 2 * len(found.other_sets) <= len(found.lines)
    if found.other_sets and not is_explained:
        raise table.error(
            found.other_sets[0],
            f"this form's set or alignment in {name} is not the one that was exported. "
            "Merge the file into the dataset that it was exported from.",
        )
    return found


def _check_rows(table: Table) -> None:
    first_row: dict[str, int] = {}
    for row, (id_, check) in enumerate(
        zip(column(table, "ID"), column(table, "_CHECK"), strict=True)
    ):
        if first_row.setdefault(id_, row) != row:
            raise table.error(row, f"the ID {id_} occurs twice.")
        if not Check.of(check).state:
            raise _added(table, row)


def _added(table: Table, row: int) -> InputError:
    return table.error(row, "this row was added. New forms belong in the dataset itself.")


def _best(study: Study, candidates: Iterator[Judgements], table: Table) -> Origin:
    tried = []
    for judgements in candidates:
        tried.append(found := _matched(study, judgements, table))
        if not (found.other_sets or found.realigned):
            break
    return min(tried, key=lambda each: each.misfit)


def _matched(study: Study, judgements: Judgements, table: Table) -> Origin:
    lines = _lines_of_rows(list(lines_of(study.source, judgements, loan_marks(study))), table)
    other_words = [row for row in range(len(table.rows)) if row not in lines]
    found = Origin(study, judgements, table, {}, other_words, [], set())
    # A new run may give the same set another ID.
    names = _exported_names(judgements, lines, table) if other_words else {}
    checks, alignments = column(table, "_CHECK"), column(table, "ALIGNMENT")
    partial = judgements.is_partial
    for row, line in lines.items():
        state = Check.of(checks[row]).state
        if line.check.state != state:
            sets = [names.get(set_, set_) for set_ in _sets(judgements, line)]
            parts = zip(line.units, in_morphemes(alignments[row].split(), partial), strict=False)
            as_in_file = [unit._replace(alignment=part) for unit, part in parts]
            if state_check(judgements, as_in_file, sets) == state:
                found.realigned.add(row)
            elif state_check(judgements, line.units, sets) != state:
                found.other_sets.append(row)
                continue
        found.lines[row] = line
    return found


def _lines_of_rows(lines: list[Line], table: Table) -> dict[int, Line]:
    """For each row whose word is still in the dataset, its line."""
    by_id = {each.cells["ID"]: each for each in lines}
    by_key = cache(lambda: {plain(each.cells["_KEY"]): each for each in lines})
    rows = zip(column(table, "ID"), _optional(table, "_KEY"), column(table, "_CHECK"), strict=True)
    found, seen = {}, set()
    for row, (id_, key, check) in enumerate(rows):
        # An ID may be a row's number, which shifts when the dataset gains or loses a form.
        line, word = by_id.get(id_), Check.of(check).word
        if not (line and line.check.word == word):
            line = by_key().get(plain(key))
        if line and line.check.word == word:
            if line.form in seen:
                raise _added(table, row)
            seen.add(line.form)
            found[row] = line
    return found


def _exported_names(judgements: Judgements, lines: dict[int, Line], table: Table) -> dict[str, str]:
    """For each set that has the same rows as one in the file, the name of that."""
    cells = _optional(table, "_SET")
    pairs = {
        pair
        for row, line in lines.items()
        for pair in zip(_sets(judgements, line), plain(cells[row]).split(), strict=False)
    }
    now, then = Counter(set_ for set_, _ in pairs), Counter(name for _, name in pairs)
    return {set_: name for set_, name in pairs if now[set_] == then[name] == 1}


def _sets(judgements: Judgements, line: Line) -> list[str]:
    return [judgements.cognateset[unit.row] for unit in line.units if unit.row is not None]


def _optional(table: Table, name: str) -> list[str]:
    header = find_column(table.header, header_key(name))
    return table.column(header) if header else [""] * len(table.rows)


def _as_exported_earlier(study: Study, table: Table) -> Origin | None:
    if study.unwritten or not {"_KEY", "_SET", "_CHECK", "TOKENS", "IPA"} <= set(table.header):
        return None
    table = replace(table, rows=list(map(list, table.rows)))
    source, forms = with_earlier_segments(study.source, table)
    study = Study(source, study.workers)
    return _best(study, (with_earlier_names(e, forms, table) for e in _exportable(study)), table)


def _exportable(study: Study) -> Iterator[Judgements]:
    yield study.find(None) or Judgements.of()
    yield study.source.optional_experts(study.unwritten) or Judgements.of()
    if study.found:  # A `Result` shows its alignments, even if it was written without them.
        yield study.aligned
    source, package = study.source, study.source.package
    yield from map(source.without_placeholder, source.all_codings())
    for table in map(package.read, judgement_tables(package)):  # Version 0.1.0 took a table whole.
        whole = read_judgements(package, table, source.forms, source.wordlist).judgements
        yield source.without_placeholder(whole)
