"""The judgements that an export or a tree rests on, once the user's choices are applied."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of
from ..data.judgements import Judgements
from ..data.wordlist import Catalogue, Wordlist
from ..errors import InputError, count, some
from ..options import Coding
from .whole_words import whole_word_sets


@dataclass(frozen=True, eq=False)
class Sample:
    """Judgements sorted by concept, language and form. Both catalogues are sorted by name."""

    wordlist: Wordlist
    languages: Array  # for each language here, its index in the wordlist
    concepts: Array
    form: Array  # for each judgement
    language: Array  # an index into `languages`
    concept: Array
    cognateset: Array  # an index into `set_ids`
    set_ids: Sequence[str]
    is_partial: bool
    notes: list[str]  # what was left out

    @cached_property
    def _concept_starts(self) -> Array:
        return offsets_of(np.bincount(self.concept, minlength=len(self.concepts)))

    def rows_of(self, concept: int) -> slice:
        return slice(*self._concept_starts[concept : concept + 2].tolist())

    @cached_property
    def known(self) -> Array:
        """For each language and concept, whether there is a judged form."""
        known = np.zeros((len(self.languages), len(self.concepts)), bool)
        known[self.language, self.concept] = True
        return known

    @property
    def language_names(self) -> list[str]:
        return [self.wordlist.languages.names[each] for each in self.languages]

    @property
    def language_ids(self) -> list[str]:
        return [self.wordlist.languages.ids[each] for each in self.languages]

    def with_languages(self, kept: Array, why_not: str) -> Sample:
        """Only the languages that are `kept`, and the concepts that they have."""
        if kept.all():
            return self
        rows, concepts = kept[self.language], self.known[kept].sum(axis=0) > 0
        gone = self.languages[~kept].tolist()
        return replace(
            self,
            languages=self.languages[kept],
            concepts=self.concepts[concepts],
            form=self.form[rows],
            language=offsets_of(kept)[self.language[rows]],
            concept=offsets_of(concepts)[self.concept[rows]],
            cognateset=self.cognateset[rows],
            notes=[*self.notes, _left_out(self.wordlist.languages, gone, "language", why_not)],
        )


def take_sample(
    wordlist: Wordlist, judgements: Judgements, coding: Coding, is_loan: Array | None = None
) -> Sample:
    """`is_loan` has an entry for each form of the wordlist."""
    notes: list[str] = []
    form, by_morpheme = judgements.form, coding.morphemes == "each"
    if not (by_morpheme or judgements.is_partial):
        raise InputError("These sets are of whole words already, so --morphemes does not apply.")
    language, concept = wordlist.language[form], wordlist.concept[form]
    wanted = wordlist.languages.chosen(coding.languages, "language")
    kept = wanted[language] & wordlist.concepts.chosen(coding.concepts, "concept")[concept]
    if coding.doubtful == "missing":
        kept &= ~(judgements.doubt if by_morpheme else np.isin(form, form[judgements.doubt]))

    sets = list(judgements.cognateset)
    borrowed = np.flatnonzero(kept & is_loan[form]) if is_loan is not None else form[:0]
    if len(borrowed) and coding.loans != "keep":
        loans = count(len(np.unique(form[borrowed])), "loan")
        if coding.loans == "missing":
            kept[borrowed] = False
            notes.append(f"Left out {loans}.")
        else:
            for row in borrowed.tolist():
                sets[row] = f"loan {wordlist.form_ids[form[row]]}"
            notes.append(f"Put {loans} in sets of their own.")

    if coding.synonyms == "first":
        _, slot = np.unique(language * np.int64(len(wordlist.concepts)) + concept, False, True)
        first = np.full(len(slot), len(wordlist))
        np.minimum.at(first, slot[kept], form[kept])
        kept &= form == first[slot]

    if unjudged := np.setdiff1d(np.flatnonzero(wanted), language[kept]).tolist():
        notes.append(_left_out(wordlist.languages, unjudged, "language", "with no form to use"))
    for catalogue, own, other, least, what in (
        (wordlist.languages, language, concept, coding.min_language_coverage, "language"),
        (wordlist.concepts, concept, language, coding.min_concept_coverage, "concept"),
    ):
        if least and (sparse := _below_coverage(own[kept], other[kept], least)):
            kept &= ~np.isin(own, sparse)
            notes.append(_left_out(catalogue, sparse, what, f"with a coverage below {least:g}"))

    rows = np.flatnonzero(kept)
    if not by_morpheme:
        morphemes = replace(judgements, cognateset=sets).take(rows)
        set_of = whole_word_sets(wordlist, morphemes, coding.morphemes)
        sets = [set_of.get(each, "") for each in form.tolist()]
        rows = rows[np.unique(form[rows], return_index=True)[1]]
    languages, language = _by_name(wordlist.languages, language[rows])
    concepts, concept = _by_name(wordlist.concepts, concept[rows])
    order = np.lexsort((form[rows], language, concept))
    set_ids, cognateset = factorise([sets[row] for row in rows[order].tolist()])
    columns = (form[rows[order]], language[order], concept[order], cognateset)
    is_partial = judgements.is_partial and by_morpheme
    return Sample(wordlist, languages, concepts, *columns, set_ids, is_partial, notes)


def _below_coverage(own: Array, other: Array, least: float) -> list[int]:
    """Those of `own` that occur with less than this share of the `other`s."""
    pairs = np.unique(own.astype(np.int64) << 32 | other)
    entries, counts = np.unique(pairs >> 32, return_counts=True)
    return entries[counts / len(np.unique(other)) < least].tolist()


def _left_out(catalogue: Catalogue, entries: list[int], what: str, why: str) -> str:
    names = some([catalogue.names[each] for each in entries])
    return f"Left out {count(len(entries), what)} {why}: {names}"


def _by_name(catalogue: Catalogue, column: Array) -> tuple[Array, Array]:
    """The entries that occur, sorted so that row order has no effect, and each row's place."""
    used = sorted(np.unique(column).tolist(), key=lambda i: (catalogue.names[i], catalogue.ids[i]))
    place = np.zeros(len(catalogue), np.int64)
    place[used] = np.arange(len(used))
    return np.array(used, np.int64), place[column]
