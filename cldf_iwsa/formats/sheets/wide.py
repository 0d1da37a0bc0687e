"""Tables with a concept in each row and a language in each column, or the reverse."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, product

from ...errors import count, listed
from ...phonetics.segmentation import is_clearly_ipa
from ..cldf.families import FAMILY_HEADERS
from ..files.tables import Merged, Table, make_table
from ..names import distinct_identifiers, find_column, header_key
from . import clues
from .clues import IN_COLUMNS, IN_ROWS, LABELS, corner_key, is_label
from .headers import column_for
from .heading import find_header
from .namesakes import VARIETIES, tell_apart
from .orientation import layout_by_concepts, layout_by_words
from .sheet import NoWordlist, Sheet

_ROWS_ARE = {IN_COLUMNS: "Parameter_ID", IN_ROWS: "Language_ID"}
Columns = list[list[str]]
Named = list[tuple[str, list[int]]]  # each language or concept, with its rows or columns


def melt(name: str, rows: list[list[str]], layout: str | None) -> Sheet:
    """One row for each cell that holds words."""
    top, header, subheaders, start = find_header(name, rows)
    table = make_table(name, header, rows[start:], range(start + 1, len(rows) + 1))
    columns = [[row[place].strip() for row in table.rows] for place in range(len(header))]
    layout, label, words = _roles(table, columns, layout)
    taken = {label, *words}
    rest = [p for p, cells in enumerate(columns) if p not in taken and any(cells)]
    # What stands before the words tells rows apart: best a variety, and last a number.
    details = [p for p in rest if p < words[0]]
    varieties = [p for p in details if layout == IN_ROWS and header_key(header[p]) in VARIETIES]
    details.sort(key=lambda p: (p not in varieties, not clues.holds_text(columns[p])))
    if varieties:  # A language's name may stand only beside its first variety.
        above: Iterable[str] = accumulate(columns[label], lambda last, cell: cell or last)
        cells = zip(above, columns[label], columns[varieties[0]], strict=True)
        columns[label] = [name if variety else own for name, own, variety in cells]

    down = _entries(table, columns, label, words, details, layout)
    across: list[list[int]] = []
    for place in words:  # The columns under one merged name are one, unless subheaders part them.
        is_merged = any(isinstance(cell, Merged) for cell in rows[top][place : place + 1])
        if (
            is_merged
            and across
            and all(row[place] == row[across[-1][0]] for row in (header, *subheaders))
        ):
            across[-1].append(place)
        else:
            across.append([place])
    row_entries, row_notes = _named(down, columns[label], [columns[p] for p in details])
    column_entries, column_notes = _named(across, header, subheaders)
    found = _forms(table, columns, row_entries, column_entries, layout)

    read = {top + 1, *(table.numbers[row] for entry in down for row in entry)}
    unread = {n: row for n, row in enumerate(rows, 1) if n not in read}
    if layout == IN_COLUMNS:
        _add_families(found, unread.values(), column_entries)
    texts = ((n, "\t".join(row).strip()) for n, row in unread.items())
    asides = {str(number): text for number, text in texts if text}
    languages, concepts = (list(dict.fromkeys(found.column(n))) for n in ("Language", "Concept"))
    title_of = [name or f"column {place}" for place, name in enumerate(header, 1)]
    titles = [title_of[place] for place in rest]
    notes = [
        f"Took {count(len(languages), 'language')} from the {layout.rpartition('-')[2]}, with "
        f"{count(len(concepts), 'concept')}: {listed(languages)}.",
        *row_notes,
        *column_notes,
    ]
    remarks = {
        "The column that names the rows": [title_of[label]] * bool(label),
        "Rows that continue the one above": [str(table.numbers[r]) for e in down for r in e[1:]],
        "Merged names, whose columns were read as one": [header[e[0]] for e in across if e[1:]],
        "Columns not read as words": titles,
        "Rows not read as words, and kept as comments": list(asides),
    }
    notes += (f"{what}: {listed(which)}." for what, which in remarks.items() if which)
    about = Table(name, titles, [[row[p] for p in rest] for row in table.rows], table.numbers)
    return Sheet(found, list(asides.values()), notes, {_ROWS_ARE[layout]: about})


def _roles(table: Table, columns: Columns, layout: str | None) -> tuple[str, int, list[int]]:
    """The layout, the column that names the rows, and the columns of words."""
    name, header = table.name, table.header
    texts = [place for place, cells in enumerate(columns) if clues.holds_text(cells)]
    if len(texts) < 2:
        raise NoWordlist(name)
    label, named = _label_column(header, columns, texts, layout)
    if not layout and _is_long(table, label):
        raise NoWordlist(name)
    others = [place for place in texts if place != label and header[place]]

    def word_columns(layout: str) -> list[int]:
        if layout == IN_ROWS:
            return [p for p in others if not clues.is_about_languages(header[p], columns[p])]
        return clues.languages_among(
            header, columns, [p for p in others if columns[p] != columns[label]]
        )

    layout = layout or layout_by_concepts(header, columns[label])
    if not layout:
        layout = layout_by_words(name, named, [columns[p] for p in word_columns(named or IN_ROWS)])
    words = word_columns(layout)
    # What stands before the names describes them, unless it is IPA or most words stand there.
    if 2 * sum(p < label for p in words) <= len(words):
        words = [p for p in words if p > label or clues.shows_ipa(columns[p])]
    # Beside languages that recur, `Village` is no concept.
    if layout == IN_ROWS and len(set(columns[label]) - {""}) < len(table.rows):
        words = [p for p in words if p != label + 1 or header_key(header[p]) not in VARIETIES]
    if not words:
        raise NoWordlist(name)
    return layout, label, words


def _label_column(
    header: list[str], columns: Columns, texts: list[int], layout: str | None
) -> tuple[int, str | None]:
    """The column that names the rows, and the layout that its header suggests."""
    first = _first_names(header, columns, texts)
    keys = {place: corner_key(header[place]) for place in texts[:4] + texts[-1:]}
    named = [p for p, key in keys.items() if key in LABELS and layout in (None, LABELS[key])]
    # Further right, `English` is a language and `word` a concept.
    named = [p for p in named if p == first or header[first] and is_label(header[p])]
    # Numbers name the rows if words follow at once, or if only their header says so.
    numbers = max((p for p in range(texts[0]) if any(columns[p])), default=None)
    are_words = is_clearly_ipa(columns[texts[0]]) and not any(is_label(header[p]) for p in named)
    if numbers is not None and (are_words or is_label(header[numbers]) and not named):
        return numbers, LABELS.get(corner_key(header[numbers]))
    if not named:
        return first, None
    layout = LABELS[keys[named[0]]]
    alike = (place for place in named if LABELS[keys[place]] == layout)
    return min(alike, key=lambda place: list(LABELS).index(keys[place])), layout


def _first_names(header: list[str], columns: Columns, texts: list[int]) -> int:
    """The first column of text, unless it holds categories or codes and glosses follow."""
    for before, place in zip(texts[:3], texts[1:-1], strict=False):
        groups = 3 * len(set(columns[before]) - {""}) <= 2 * len(set(columns[place]) - {""})
        describes = groups or clues.is_remark(header[before]) or clues.is_code(columns[before])
        if not describes or corner_key(header[before]) in LABELS or clues.lists_concepts(header):
            break
        if corner_key(header[place]) == "english" or clues.lists_concepts(columns[place]):
            return place
        later = [cell for p in texts if p > place for cell in columns[p]]
        if groups and clues.shows_ipa(later) and not clues.shows_ipa(columns[place]):
            return place
    return texts[0]


def _is_long(table: Table, label: int) -> bool:
    """Whether it has one form in each row, under headers that we do not know."""
    header = table.header
    variety = [p for p, name in enumerate(header[:4]) if header_key(name) in VARIETIES]
    named = (row for row in table.rows if row[label].strip() and not isinstance(row[label], Merged))
    names = [tuple(row[p] for p in (label, *variety)) for row in named]
    has_forms = find_column(header[1:], "ipa", "form", "transcription") and len(header) < 12
    return bool(has_forms or column_for(header, "Segments")) or len(set(names)) <= len(names) / 2


def _entries(
    table: Table, columns: Columns, label: int, words: list[int], details: list[int], layout: str
) -> list[list[int]]:
    """The rows of each concept or language. Headings, facts and footers are in none."""
    entries: list[list[int]] = []
    header = [table.header[place] for place in words]
    names, labels = set(header), columns[label]
    last = max((row for row, own in enumerate(labels) if own), default=0)
    for row, own in enumerate(labels):
        cells = [columns[place][row] for place in words]
        filled = list(filter(None, cells))
        if all(map(clues.NUMBER.fullmatch, filled)):
            continue
        # Where the header lists concepts, the words of a row `English` are the same.
        has_names = 2 * sum(map(names.__contains__, filled)) > len(filled)
        is_corner = own == table.header[label] != "" and not is_clearly_ipa(filled)
        if is_corner or has_names and (layout == IN_COLUMNS or not own):
            if any(cell not in ("", name) for cell, name in zip(cells, header, strict=True)):
                raise table.error(
                    row,
                    "it is a second header, and differs from the first. Put each column under one "
                    "header, or save the parts as two files and name both.",
                )
            continue
        if clues.is_about_languages(own, cells) or row > last and not clues.shows_ipa(cells):
            continue
        first = entries[-1][0] if entries else row
        follows = entries and table.numbers[entries[-1][-1]] + 1 == table.numbers[row]
        if follows and all(columns[p][row] in ("", columns[p][first]) for p in (label, *details)):
            entries[-1].append(row)
        elif own:
            entries.append([row])
    return entries


def _named(entries: list[list[int]], names: list[str], details: Columns) -> tuple[Named, list[str]]:
    firsts, *marks = ([cells[entry[0]] for entry in entries] for cells in (names, *details))
    distinct, notes = tell_apart(firsts, marks)
    return list(zip(distinct, entries, strict=True)), notes


def _add_families(forms: Table, rows: Iterable[list[str]], languages: Named) -> None:
    """A row `Family` over the languages' columns."""
    for row in rows:
        cells = dict(enumerate(row))
        if any(header_key(cell) in FAMILY_HEADERS for cell in row[: languages[0][1][0]]):
            family = {name: cells.get(places[0], "").strip() for name, places in languages}
            forms.set_column("Family", map(family.__getitem__, forms.column("Language")))


def _forms(table: Table, columns: Columns, down: Named, across: Named, layout: str) -> Table:
    row_ids, column_ids = (
        distinct_identifiers((name for name, _ in each), "x", "_") for each in (down, across)
    )
    places = [
        (p, name, id_) for (name, own), id_ in zip(across, column_ids, strict=True) for p in own
    ]
    forms, numbers = [], []
    for (row_name, rows), row_id in zip(down, row_ids, strict=True):
        seen: dict[str, set[str]] = defaultdict(set)  # A merged cell is one word.
        for row, (place, name, id_) in product(rows, places):
            cell, earlier = columns[place][row], seen[id_]
            if cell and cell not in earlier:
                further = f"--{len(earlier) + 1}" if earlier else ""
                earlier.add(cell)
                if layout == IN_COLUMNS:
                    forms.append([f"{id_}-{row_id}{further}", name, row_name, cell])
                else:
                    forms.append([f"{row_id}-{id_}{further}", row_name, name, cell])
                numbers.append(table.numbers[row])
    return Table(table.name, ["ID", "Language", "Concept", "Form"], forms, numbers)
