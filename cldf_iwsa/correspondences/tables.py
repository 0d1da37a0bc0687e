"""Patterns, irregular words and predictions as tables, whose cells a spreadsheet takes as text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..cognates.study import Study
from ..errors import count
from ..formats.cldf.derived import PlainTable, derived_from, language_columns, write_generic_dataset
from ..formats.files.destination import new_file, new_folder
from ..formats.files.escapes import as_text
from ..formats.files.tables import write_rows
from ..formats.names import distinct_identifiers
from ..formats.output import check_derived
from .forecast import Missing

if TYPE_CHECKING:
    from .api import Patterns

Row = Sequence[object]

RANKS = 5
_COGNATES_SHOWN = 5
_OF_PATTERNS = ("ID", "Sets", "Context", "Sites")
_OF_IRREGULAR = (
    "ID", "Form_ID", "Language_ID", "Concept", "Alignment", "Cognateset_ID", "Column", "Expected",
    "Found", "Pattern_ID", "Surprise",
)  # fmt: skip
_OF_ALIGNMENTS = (
    "ID",
    "Cognateset_ID",
    "Form_ID",
    "Language_ID",
    "Concept",
    "Alignment",
    "Patterns",
)
_OF_PREDICTIONS = (
    "Language_ID", "Cognateset_ID", "Concept", "Rank", "Prediction", "Probability", "Cognates",
    "Matching_Form_IDs", "Matching_Words",
)  # fmt: skip
_INTEGER = {"datatype": "integer"}
_TYPES = dict.fromkeys(("Sets", "Column"), _INTEGER) | {"Surprise": {"datatype": "decimal"}}


def write_patterns(found: "Patterns", output: Path, force: bool) -> Path:
    study, catalogue = found.study, found.study.wordlist.languages
    check_derived(study.source, output, True, force)
    names = [catalogue.names[catalogue.index(id_, "language")] for id_ in found.languages]
    languages = language_columns(study.source.language_column, found.languages, names)
    ids = dict(zip(found.languages, map(as_text, languages["ID"]), strict=True))
    for name in languages.keys() & {"ID", "Name", "Original_ID"}:
        languages[name] = list(map(as_text, languages[name]))
    # A language's column must not pass for another one.
    headers = distinct_identifiers(ids.values(), "language", reserved={*_OF_PATTERNS, *_TYPES})
    about = {
        header: {"dc:description": f"The sound of {name}; ∅ is a gap"}
        for header, name in zip(headers, names, strict=True)
    }
    by_language, by_pattern = {"Language_ID": "languages.csv"}, {"Pattern_ID": "patterns.csv"}
    tables = {
        "patterns.csv": PlainTable(
            [*_OF_PATTERNS[:-1], *headers, _OF_PATTERNS[-1]], _patterns(found), _TYPES | about
        ),
        "irregular.csv": PlainTable(
            _OF_IRREGULAR, _irregular(found, ids), _TYPES, by_language | by_pattern
        ),
        "alignments.csv": PlainTable(_OF_ALIGNMENTS, _alignments(found, ids), {}, by_language),
    }
    description = f"{count(len(found), 'sound correspondence pattern')} of the cognate sets."
    credit = derived_from(study.source.package.properties, study.records, description)
    with new_folder(output, force) as folder:
        name = write_generic_dataset(folder, languages, tables, credit).name
    return output / name


def _patterns(found: "Patterns") -> Iterator[Row]:
    cells = {sound: as_text(sound) for sound in found.sites.sounds}
    empty = dict.fromkeys(found.languages, "")
    for number, sounds, context, sets, sites in found:
        own = empty | {language: cells[sound] for language, sound in sounds.items()}
        listed = " ".join(f"{set_}:{column}" for set_, column in sites)
        yield number, sets, as_text(context), *own.values(), as_text(listed)


def _concepts(study: Study) -> list[str]:
    """For each row of the judgements."""
    wordlist = study.wordlist
    concepts = wordlist.concept[study.aligned.form].tolist()
    return list(map(wordlist.concepts.names.__getitem__, concepts))


def _irregular(found: "Patterns", ids: dict[str, str]) -> Iterator[Row]:
    concepts, alignments = _concepts(found.study), found.study.aligned.alignment
    for number, each in enumerate(found.irregular, 1):
        texts = map(as_text, (concepts[each.row], alignments[each.row], each.cognateset))
        yield (
            number, as_text(each.form), ids[each.language], *texts, each.column,
            as_text(each.expected), as_text(each.found), each.pattern, f"{each.surprise:.1f}",
        )  # fmt: skip


def _alignments(found: "Patterns", ids: dict[str, str]) -> Iterator[Row]:
    """The rows that are evidence, set by set."""
    study, wordlist, aligned = found.study, found.study.wordlist, found.study.aligned
    is_shown = np.zeros(len(aligned), bool)
    is_shown[found.sites.row[found.sites.is_shared]] = True
    bounds = list(pairwise(study.traces.offsets.tolist()))
    concepts, forms = _concepts(study), aligned.form.tolist()
    for set_, rows in aligned.rows_of_sets.items():
        if shown := [row for row in rows if is_shown[row]]:
            numbers = " ".join(map(str, found.of_cells[slice(*bounds[shown[0]])].tolist()))
        for row in shown:
            language = ids[wordlist.languages.ids[wordlist.language[forms[row]]]]
            texts = map(as_text, (concepts[row], aligned.alignment[row]))
            yield (
                row + 1,
                as_text(set_),
                as_text(wordlist.form_ids[forms[row]]),
                language,
                *texts,
                numbers,
            )


def write_predictions(
    study: Study, missing: Iterable[Missing], output: Path, force: bool
) -> Counter[str]:
    """Return how many `words` there are, and how many are `likely` or `matched`."""
    tally: Counter[str] = Counter()
    with new_file(output, force) as draft:
        separator = "\t" if output.suffix.lower() == ".tsv" else ","
        write_rows(draft, _OF_PREDICTIONS, _predictions(study, missing, tally), separator)
    return tally


def _predictions(study: Study, missing: Iterable[Missing], tally: Counter[str]) -> Iterator[Row]:
    wordlist, aligned, concepts = study.wordlist, study.aligned, _concepts(study)

    def cognate(row: int) -> str:
        language = wordlist.languages.names[wordlist.language[aligned.form[row]]]
        return (
            f"{language} {''.join(cell for cell in aligned.alignment[row].split() if cell != '-')}"
        )

    def glossed(id_: str) -> str:
        form = wordlist.form_index[id_]
        gloss = wordlist.concepts.names[wordlist.concept[form]]
        return f"{''.join(wordlist.segments_of(form))} ‘{gloss}’"

    for each in missing:
        is_likely = any(word.probability >= 0.5 for word in each.predictions)
        tally.update(words=1, likely=int(is_likely), matched=int(any(each.matches)))
        meanings = dict.fromkeys(concepts[row] for row in aligned.rows_of_sets[each.cognateset])
        set_ = list(map(as_text, (each.language, each.cognateset, "; ".join(meanings))))
        cognates = as_text("; ".join(map(cognate, each.witnesses[:_COGNATES_SHOWN])))
        for rank, (word, ids) in enumerate(zip(each.predictions, each.matches, strict=True), 1):
            if rank <= RANKS or ids:
                matches = as_text(" ".join(ids)), as_text("; ".join(map(glossed, ids)))
                text = as_text(" ".join(word.segments))
                yield *set_, rank, text, f"{word.probability:.3f}", cognates, *matches
