"""The one data model: a wordlist's forms as flat arrays, in the order that the user gave them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from .._compute.arrays import Array, factorise, offsets_of, row_sums
from ..errors import InputError, did_you_mean
from ..options import as_names
from ..phonetics import sounds
from ..phonetics.lookalikes import advice

GAP = "-"
NOT_SELECTED = "not selected"
NO_FAMILY = -1
MAX_LANGUAGES = 3_000  # for all that keeps a value for each two of them
MAX_SEGMENTS = 100
MAX_SYMBOLS_IN_FORM = 2 * MAX_SEGMENTS  # The paper's methods align length and some marks apart.
NO_SEGMENTS, NOT_IPA = "no segments", "segments that are not IPA"
# With Glottolog's names for what is no family.
_NO_FAMILY_NAME = re.compile(
    "|unclassified|unclassifiable|unattested|unknown|none|na|nan|null|other"
    "|bookkeeping|pidgin|creole|mixedlanguage|artificiallanguage|speechregister"
)
_ISOLATE = re.compile("(?:language)?isolate[sd]?(?:language)?")


def unrelated(family: Array) -> Array:
    """For each two items, whether they are known to be of different families."""
    is_known = family != NO_FAMILY
    return np.not_equal.outer(family, family) & is_known & is_known[:, None]


@dataclass(frozen=True)
class Catalogue:
    """The languages or the concepts of a wordlist."""

    ids: Sequence[str]
    names: Sequence[str]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return {id_: index for index, id_ in enumerate(self.ids)}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            found.setdefault(normalize("NFC", str(name)), []).append(index)
        return found

    def find(self, wanted: str, what: str) -> list[int]:
        """The entry with this ID, or else all entries with this name."""
        if wanted in self._by_id:
            return [self._by_id[wanted]]
        if named := self._by_name.get(normalize("NFC", str(wanted))):
            return list(named)
        hint = did_you_mean(wanted, [*self.ids, *self.names])
        raise InputError(f"The wordlist has no forms for a {what} {wanted!r}.{hint}")

    def chosen(self, names: Iterable[str] | None, what: str) -> Array:
        """For each entry, whether it is among these IDs or names. None chooses all."""
        is_chosen = np.full(len(self), names is None)
        for name in as_names(names) or ():
            is_chosen[self.find(name, what)] = True
        return is_chosen

    def index(self, wanted: str, what: str) -> int:
        found = self.find(wanted, what)
        if len(found) > 1:
            ids = ", ".join(self.ids[index] for index in found)
            raise InputError(f"Several {what}s are named {wanted!r}. Use one of the IDs {ids}.")
        return found[0]


@dataclass(frozen=True, eq=False)
class Wordlist:
    form_ids: Sequence[str]
    languages: Catalogue
    concepts: Catalogue
    language: Array  # for each form, an index into `languages`
    concept: Array
    segment_types: Sequence[str]  # exactly as the user wrote them
    segments: Array  # indices into `segment_types`, form after form
    offsets: Array
    left_out: Mapping[int, str] = field(default_factory=dict)  # form -> why, where a reader knows
    origin: Array | None = None  # where datasets were joined, a number for each form's dataset
    families: Mapping[str, str] = field(default_factory=dict)  # by language ID, as they are written

    @classmethod
    def from_columns(
        cls,
        form_ids: Sequence[str],
        languages: Iterable[str],
        concepts: Iterable[str],
        segments: Sequence[Sequence[str]],
        language_names: Mapping[str, str] | None = None,
        concept_names: Mapping[str, str] | None = None,
        left_out: Mapping[int, str] | None = None,
    ) -> Wordlist:
        language_ids, language = factorise(languages)
        concept_ids, concept = factorise(concepts)
        segment_types, flat = factorise(chain.from_iterable(segments))
        return cls(
            form_ids,
            _catalogue(language_ids, language_names or {}),
            _catalogue(concept_ids, concept_names or {}),
            language,
            concept,
            segment_types,
            flat,
            offsets_of(np.fromiter(map(len, segments), np.int64, len(segments))),
            left_out or {},
        )

    def __len__(self) -> int:
        return len(self.form_ids)

    def segments_of(self, form: int) -> list[str]:
        types = self.segments[self.offsets[form] : self.offsets[form + 1]].tolist()
        return [self.segment_types[index] for index in types]

    def form_of_segments(self) -> Array:
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    @cached_property
    def family(self) -> Array:
        """For each language a number for its family, or `NO_FAMILY`. Each isolate has its own."""
        keys = [family_key(self.families.get(id_, ""), id_) for id_ in self.languages.ids]
        return factorise([None, *keys])[1][1:] + NO_FAMILY

    @cached_property
    def form_index(self) -> dict[str, int]:
        return {id_: index for index, id_ in enumerate(self.form_ids)}

    @cached_property
    def unjudged(self) -> dict[int, str]:
        """The forms that cannot be compared, or were not asked for, each with the reason."""
        parsed = [sounds.parse(segment) for segment in self.segment_types]

        def count_in_forms(counts: list[int]) -> Array:
            return row_sums(np.array(counts, np.int64)[self.segments], self.offsets)

        spoken = count_in_forms([sum(sound.is_spoken for sound in each) for each in parsed])
        unknown = count_in_forms([sum(s.kind == "unknown" for s in each) for each in parsed])
        symbols = count_in_forms(
            [sum(len(sounds.simplified_symbols(s)) for s in each) for each in parsed]
        )
        lengths = np.diff(self.offsets)
        strange = (sound.letter for each in parsed for sound in each if sound.kind == "unknown")
        reasons: dict[int, str] = {}
        for faulty, reason in (
            (spoken == 0, "no consonant or vowel"),
            (lengths == 0, NO_SEGMENTS),
            (unknown > 0, f"{NOT_IPA} {advice(strange)}"),
            (symbols > MAX_SYMBOLS_IN_FORM, f"more than {MAX_SYMBOLS_IN_FORM} letters and marks"),
            (np.maximum(lengths, spoken) > MAX_SEGMENTS, f"more than {MAX_SEGMENTS} segments"),
        ):
            reasons.update(dict.fromkeys(np.flatnonzero(faulty).tolist(), reason))
        return dict(sorted({**reasons, **self.left_out}.items()))

    @cached_property
    def usable(self) -> Array:
        """The forms that can be judged."""
        return np.delete(np.arange(len(self)), list(self.unjudged))

    @cached_property
    def compared(self) -> Array:
        """The usable forms of concepts that at least two languages have."""
        language, concept = self.language[self.usable], self.concept[self.usable]
        one_language = np.zeros(len(self.concepts), language.dtype)
        one_language[concept] = language
        is_shared = np.bincount(concept, language != one_language[concept]) > 0
        return self.usable[is_shared[concept]]

    def select(
        self, languages: Iterable[str] | None = None, concepts: Iterable[str] | None = None
    ) -> Wordlist:
        """The same forms, with all but these languages and concepts (IDs or names) left out."""
        wanted = self.languages.chosen(languages, "language")[self.language]
        wanted &= self.concepts.chosen(concepts, "concept")[self.concept]
        if wanted.all():
            return self
        others = dict.fromkeys(np.flatnonzero(~wanted).tolist(), NOT_SELECTED)
        return replace(self, left_out={**self.left_out, **others})


def family_key(name: str, language: str) -> object:
    """`Austro-Asiatic` is `austroasiatic`."""
    letters = "".join(filter(str.isalnum, normalize("NFKD", name).casefold()))
    if _NO_FAMILY_NAME.fullmatch(letters):
        return None
    return (language,) if _ISOLATE.fullmatch(letters) else letters


def _catalogue(ids: list[str], names: Mapping[str, str]) -> Catalogue:
    return Catalogue(ids, [names.get(id_) or id_ for id_ in ids])


class Spans(NamedTuple):
    """Stretches of forms that are compared as words: whole forms, or their morphemes."""

    form: Array
    start: Array  # in the wordlist's flat `segments`
    stop: Array

    @classmethod
    def whole_forms(cls, wordlist: Wordlist) -> Spans:
        forms = wordlist.usable
        return cls(forms, wordlist.offsets[forms], wordlist.offsets[forms + 1])
