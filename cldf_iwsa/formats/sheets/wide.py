"""Tables with a concept in each row and a language in each column, or the reverse."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, islice, pairwise

from ...errors import InputError, count, listed
from ...phonetics.cells import is_placeholder
from ...phonetics.segmentation import is_clearly_ipa, phonetic_share
from ..files.tables import Table, make_table
from ..names import distinct_identifiers, find_column, header_key
from .headers import HEADERS, column_for
from .sheet import NoWordlist, Sheet

IN_COLUMNS, IN_ROWS = "languages-in-columns", "languages-in-rows"
_ROWS_ARE = {IN_COLUMNS: "Parameter_ID", IN_ROWS: "Language_ID"}
# The headers of the column that names the rows, best first.
_LABELS = {
    **dict.fromkeys(("concept", "gloss", "meaning", "englishgloss", "concepts"), IN_COLUMNS),
    **dict.fromkeys(("glosses", "glosa", "glose", "parameter", "parameterid"), IN_COLUMNS),
    **dict.fromkeys((*HEADERS["Language_ID"], "village", "site"), IN_ROWS),
    **dict.fromkeys(("conceptid", "english", "word", "item"), IN_COLUMNS),
}
_REMARK = re.compile(
    r"\b(notes?|comments?|remarks?|gloss(es)?|translation|id|nr|iso|iso ?639\w*|glotto\w+|pos"
    r"|concepticon|latitude|longitude|cog|cogids?|cognacy|cognates?|swadesh|semantic"
    r"|definition|description|notas?|observa\w+|comm?entai?r\w+|remarques?|\w*merkung\w*)\b"
)
# No language is called so, but a concept may be.
_REMARK_OR_CONCEPT = re.compile(
    r"\b(no|number|sources?|references?|family|(sub)?group|branch|region|location|country|area"
    r"|speakers?|date|category|domain|field|class|code|meaning|concept|language|loans?|speech"
    r"|village|site|name|place)\b"
)
# In their spelling, among columns in IPA, these are translations of the concept.
_LANGUAGES_OF_GLOSSES = {
    *("english", "french", "français", "spanish", "español", "castellano", "portuguese", "german"),
    *("português", "deutsch", "russian", "chinese", "mandarin", "indonesian", "malay", "swahili"),
    *("tok pisin", "bislama", "hindi", "nepali", "arabic", "thai", "vietnamese", "latin"),
}
_BASIC_CONCEPTS = {
    *("hand", "eye", "tooth", "tongue", "blood", "water", "fire", "stone", "sun", "moon", "night"),
    *("dog", "fish", "two", "three", "eat", "die", "mano", "ojo", "agua", "fuego", "eau", "feu"),
}
_SAMPLE = 60  # rows and columns, whose words show the layout
_NAME = re.compile("[A-Z]")
_COMMENT = re.compile(r"# +\S")
_NUMBER = re.compile(r"[A-Za-z]?\W*\d[\d\W]*[a-z]?")
_PROSE = re.compile(r"\b[A-Za-z]{3,},? [A-Za-z ]*[A-Za-z]{3,}\b")


def melt(name: str, rows: list[list[str]], layout: str | None) -> Sheet:
    """One row for each cell that holds words."""
    table, comments = _find_table(name, rows)
    header = table.header
    columns = [[row[place].strip() for row in table.rows] for place in range(len(header))]
    texts = [place for place, cells in enumerate(columns) if _holds_text(cells)]
    if len(texts) < 2:
        raise NoWordlist(name)
    label, named = _label_column(header, columns, texts, layout)
    if not layout and _is_long(header, columns[label]):
        raise NoWordlist(name)
    others = [place for place in texts if place != label and header[place]]
    choices = {each: _word_columns(header, columns, others, label, each) for each in _ROWS_ARE}
    layout = layout or _layout_by_concepts(header, columns[label])
    layout = layout or _layout(name, named, [columns[p] for p in choices[named or IN_ROWS]])
    if not (words := choices[layout]):
        raise NoWordlist(name)
    taken = {label, *words}
    rest = [p for p, cells in enumerate(columns) if p not in taken and any(cells)]
    labels = _row_labels(columns[label], table, [columns[p] for p in rest if p < label])

    row_ids = dict(zip(labels, _identifiers(labels), strict=True))
    column_ids = _identifiers([header[place] for place in words])
    found = Table(name, ["ID", "Language", "Concept", "Form"], [], [])
    numbers, seen, asides = [], Counter[str](), []
    for number, row, own in zip(table.numbers, table.rows, labels, strict=True):
        cells = [row[place].strip() for place in words]
        is_remark = own is None or own == header[label] or _is_about_languages(own, cells)
        if is_remark or all(not cell or _NUMBER.fullmatch(cell) for cell in cells):
            comments.append("\t".join(row).strip())
            asides.append(str(number))
            continue
        for place, id_, cell in compress(zip(words, column_ids, cells, strict=True), cells):
            names, ids = [header[place], own or ""], [id_, row_ids[own]]
            order = 1 if layout == IN_COLUMNS else -1
            seen[id_ := "-".join(ids[::order])] += 1
            found.rows.append([f"{id_}--{seen[id_]}".removesuffix("--1"), *names[::order], cell])
            numbers.append(number)
    found.numbers = numbers

    languages, concepts = (list(dict.fromkeys(found.column(n))) for n in ("Language", "Concept"))
    notes = [
        f"Took {count(len(languages), 'language')} from the {layout.rpartition('-')[2]}, with "
        f"{count(len(concepts), 'concept')}: {listed(languages)}."
    ]
    titles = [header[place] or f"column {place + 1}" for place in rest]
    notes += [f"Columns not read as words: {listed(titles)}."] * bool(rest)
    notes += [f"Rows not read as words, and kept as comments: {listed(asides)}."] * bool(asides)
    about = Table(name, titles, [[row[p] for p in rest] for row in table.rows], table.numbers)
    return Sheet(found, comments, notes, {_ROWS_ARE[layout]: about})


def _find_table(name: str, rows: list[list[str]]) -> tuple[Table, list[str]]:
    """The table under its header, and the titles above it."""
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    least = max(2, max(filled, default=0) / 2)
    is_full = (n >= least and not _COMMENT.match(r[0]) for n, r in zip(filled, rows, strict=True))
    full = list(islice(compress(range(len(rows)), is_full), 3))
    if len(full) < 2:
        raise NoWordlist(name)
    # Above the header there may be one for groups of columns. `word` may well be a concept.
    labelled = (n for n in full if any(map(_is_label, rows[n][:4])))
    distinct = (n for n in full if 2 * len(set(rows[n]) - {""}) >= filled[n])
    start = next(chain(labelled, distinct), full[0])
    header = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in rows[start]]
    table = make_table(name, header, rows[start + 1 :], range(start + 2, len(rows) + 1))
    return table, [text for row in rows[:start] if (text := "\t".join(row).strip())]


def _corner_key(header: str) -> str:
    """Of `Concept \\ Language`, the part that is about the rows."""
    return header_key(re.split(r"[/\\(]", header)[0])


def _is_label(header: str) -> bool:
    return _corner_key(header) in _LABELS.keys() - {"word", "item", "village", "site", "english"}


def _words(header: str) -> str:
    return re.sub(r"(?<=\S) *\([^()]*\)|[\W_]+", " ", header.lower()).strip()


def _holds_text(cells: list[str]) -> bool:
    texts = [cell for cell in cells if cell and not _NUMBER.fullmatch(cell)]
    return len(texts) - sum(map(is_placeholder, texts)) > sum(map(bool, cells)) - len(texts)


def _label_column(
    header: list[str], columns: list[list[str]], texts: list[int], layout: str | None
) -> tuple[int, str | None]:
    """The column that names the rows, and the layout that its header suggests."""
    first = texts[0]
    keys = {place: _corner_key(header[place]) for place in texts[:4] + texts[-1:]}
    named = [p for p, key in keys.items() if key in _LABELS and layout in (None, _LABELS[key])]
    # Further right, `English` is a language and `word` a concept.
    named = [p for p in named if p == first or header[first] and _is_label(header[p])]
    # Numbers name the rows if words follow at once, or if only their header says so.
    numbers = max((p for p in range(first) if any(columns[p])), default=None)
    are_words = is_clearly_ipa(columns[first]) and not any(_is_label(header[p]) for p in named)
    if numbers is not None and (are_words or _is_label(header[numbers]) and not named):
        return numbers, _LABELS.get(_corner_key(header[numbers]))
    if not named:
        return first, None
    layout = _LABELS[keys[named[0]]]
    alike = (place for place in named if _LABELS[keys[place]] == layout)
    return min(alike, key=lambda place: list(_LABELS).index(keys[place])), layout


def _is_long(header: list[str], labels: list[str]) -> bool:
    """Whether it has one form in each row, under headers that we do not know."""
    filled = list(filter(None, labels))
    has_forms = find_column(header[1:], "ipa", "form", "transcription") and len(header) < 12
    return bool(has_forms or column_for(header, "Segments")) or len(set(filled)) <= len(filled) / 2


def _word_columns(
    header: list[str], columns: list[list[str]], places: list[int], label: int, layout: str
) -> list[int]:
    if layout == IN_ROWS:
        return [p for p in places if not _is_about_languages(header[p], columns[p])]
    places = [p for p in places if columns[p] != columns[label] and not _is_category(columns[p])]
    places = [p for p in places if not _REMARK.search(_words(header[p]))]
    plain = [p for p in places if not _shows_ipa(columns[p])]
    asides = {p for p in plain if _REMARK_OR_CONCEPT.search(_words(header[p]))}
    if 2 * len(plain) < len(places):
        asides.update(p for p in plain if _words(header[p]) in _LANGUAGES_OF_GLOSSES)
    prose = [p for p in places if _is_mostly(_PROSE, columns[p])]
    asides.update(prose if 2 * len(prose) < len(places) else ())
    return [p for p in places if p not in asides]


def _is_about_languages(name: str, cells: list[str]) -> bool:
    """Whether what has the place of a concept, with a cell for each language, is none."""
    if _REMARK_OR_CONCEPT.fullmatch(_words(name)):
        return not _shows_ipa(cells) and _is_mostly(_NAME, cells)
    return bool(_REMARK.match(_words(name)))


def _shows_ipa(cells: list[str]) -> bool:
    return phonetic_share(list(filter(None, cells))) > 0.05


def _is_mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return 2 * sum(map(bool, map(pattern.match, cells))) > sum(map(bool, cells))


def _is_category(cells: list[str]) -> bool:
    filled = [cell for cell in cells if not is_placeholder(cell)]
    return 3 * len(set(filled)) < len(filled)


def _layout_by_concepts(header: list[str], labels: list[str]) -> str | None:
    across, down = (_BASIC_CONCEPTS & set(_words(" ".join(e)).split()) for e in (header, labels))
    return None if across and down or len(across | down) < 3 else IN_ROWS if across else IN_COLUMNS


def _layout(name: str, named: str | None, columns: list[list[str]]) -> str:
    """By the header and by the words, since those of one concept are more often alike."""
    pairs = [[_bigrams(cell) for cell in cells[:_SAMPLE]] for cells in columns[:_SAMPLE]]
    across, down = _alike(list(zip(*pairs, strict=True))), _alike(pairs)
    shown = IN_COLUMNS if across > 3 * down + 0.1 else IN_ROWS if down > 3 * across + 0.1 else None
    if len(found := {named, shown} - {None}) == 1:
        return str(found.pop())
    raise InputError(
        f"{name}: it is not clear whether the languages are its columns or its rows. "
        f"Say which with --layout {IN_COLUMNS} or --layout {IN_ROWS}."
    )


def _bigrams(cell: str) -> set[tuple[str, str]]:
    return set() if is_placeholder(cell) else set(pairwise(f" {cell[:20]} "))


def _alike(lines: Sequence[Sequence[set[tuple[str, str]]]]) -> float:
    """The share of neighbours that have half of their bigrams in common, drawn towards 0."""
    neighbours = (pair for line in lines for pair in pairwise(filter(None, line)))
    alike = [4 * len(a & b) >= len(a) + len(b) for a, b in neighbours]
    return sum(alike) / (len(alike) + 20)


def _row_labels(cells: list[str], table: Table, before: list[list[str]]) -> list[str | None]:
    """A row with no name and no number of its own goes on with the one above. None is no row's."""
    labels: list[str | None] = []
    for row, cell in enumerate(cells):
        goes_on = row and table.numbers[row] == table.numbers[row - 1] + 1
        is_numbered = any(column[row] for column in before)
        labels.append(cell or (labels[-1] if goes_on and not is_numbered else None))
    return labels


def _identifiers(names: Sequence[str | None]) -> list[str]:
    distinct = [name or "" for name in dict.fromkeys(names)]
    id_of = dict(zip(distinct, distinct_identifiers(distinct, "x", "_"), strict=True))
    return [id_of[name or ""] for name in names]
