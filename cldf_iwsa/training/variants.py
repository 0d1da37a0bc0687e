"""Wordlists of shapes that judged datasets rarely have, made from those that they do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED
from ..data.wordlist import Wordlist
from ..phonetics import sounds


class Judged(NamedTuple):
    wordlist: Wordlist
    labels: Array  # for each form, its expert set or `UNJUDGED`
    family: str

    def cut(
        self, random: np.random.Generator, languages: int, concepts: int | None = None
    ) -> "Judged":
        """At most so many of its judged languages and concepts, drawn at random."""
        wordlist = self.wordlist
        forms = wordlist.usable[self.labels[wordlist.usable] != UNJUDGED]

        def draw(column: Array, ids: Sequence[str], most: int | None) -> list[str]:
            return [ids[index] for index in random.permutation(np.unique(column[forms]))[:most]]

        return self._replace(
            wordlist=wordlist.select(
                draw(wordlist.language, wordlist.languages.ids, languages),
                draw(wordlist.concept, wordlist.concepts.ids, concepts),
            )
        )


def mixed(parts: Sequence[Judged]) -> Judged:
    """Unrelated wordlists as one. It does not matter which concepts meet: no words are cognate."""
    languages, concepts, labels = [], [], []
    segments: list[list[str]] = []
    for number, (wordlist, sets, _) in enumerate(parts):
        forms = wordlist.usable
        languages += (wordlist.language[forms] * len(parts) + number).tolist()
        concepts += np.unique(wordlist.concept[forms], return_inverse=True)[1].tolist()
        segments += map(wordlist.segments_of, forms.tolist())
        labels.append(
            np.where(sets[forms] == UNJUDGED, UNJUDGED, sets[forms] * len(parts) + number)
        )
    return Judged(_wordlist(languages, concepts, segments), np.concatenate(labels), parts[0].family)


def diluted(judged: Judged, times: int, random: np.random.Generator) -> Judged:
    """With further concepts in which nothing is cognate, as there are many in a long list.

    They hold each language's own words again, shuffled, and are left unjudged.
    """
    wordlist, forms = judged.wordlist, judged.wordlist.usable
    language, concept = wordlist.language[forms], wordlist.concept[forms]
    places = np.argsort(language, kind="stable")
    concepts = [concept]
    for copy in range(1, times + 1):
        concepts.append(np.empty_like(concept))
        shuffled = concept[np.lexsort((random.random(len(forms)), language))]
        concepts[-1][places] = shuffled + copy * len(wordlist.concepts)
    segments = list(map(wordlist.segments_of, forms.tolist())) * (times + 1)
    labels = np.pad(judged.labels[forms], (0, times * len(forms)), constant_values=UNJUDGED)
    longer = _wordlist(language.tolist() * (times + 1), np.concatenate(concepts).tolist(), segments)
    return Judged(longer, labels, judged.family)


def affixed(judged: Judged, random: np.random.Generator) -> Judged:
    """With a few affixes on the words of some concepts. They leave the cognate sets as they were.

    An affix is the end of each language's word for one concept, so it varies as real ones do.
    """
    wordlist, forms = judged.wordlist, judged.wordlist.usable
    language, concept = wordlist.language[forms].tolist(), wordlist.concept[forms].tolist()
    stems = list(map(wordlist.segments_of, forms.tolist()))
    segments = list(stems)
    for source in random.choice(concept, 3):
        length, is_suffix = random.integers(2, 5), random.random() < 0.7
        mark = ["+"] * random.integers(2)
        affixes = {
            language[i]: stems[i][-length:] for i in range(len(forms)) if concept[i] == source
        }
        takes_it = random.random(len(wordlist.concepts)) < random.uniform(0.03, 0.3)
        for i in np.flatnonzero(
            takes_it[concept] & (random.random(len(forms)) < random.uniform(0.5, 1))
        ):
            if affix := affixes.get(language[i]):
                segments[i] = (
                    segments[i] + mark + affix if is_suffix else affix + mark + segments[i]
                )
    return Judged(_wordlist(language, concept, segments), judged.labels[forms], judged.family)


def shifted(judged: Judged, random: np.random.Generator) -> Judged:
    """With regular sound changes in each language, as if the family were older."""
    wordlist, forms = judged.wordlist, judged.wordlist.usable
    language, concept = wordlist.language[forms].tolist(), wordlist.concept[forms].tolist()
    used = {segment for form in forms.tolist() for segment in wordlist.segments_of(form)}
    kinds = {segment: [sound.kind for sound in sounds.parse(segment)] for segment in sorted(used)}
    series = [[each for each in kinds if kinds[each] == [kind]] for kind in ("consonant", "vowel")]
    rate = random.uniform(0.05, 0.3)
    shifts = {
        (each, segment): alike[random.integers(len(alike))]
        for each in sorted(set(language))
        for alike in series
        for segment in alike
        if random.random() < rate
    }
    segments = [
        [shifts.get((each, segment), segment) for segment in wordlist.segments_of(form)]
        for each, form in zip(language, forms.tolist(), strict=True)
    ]
    return Judged(_wordlist(language, concept, segments), judged.labels[forms], judged.family)


def _wordlist(languages: list[int], concepts: list[int], segments: list[list[str]]) -> Wordlist:
    ids = [str(form) for form in range(len(segments))]
    return Wordlist.from_columns(ids, map(str, languages), map(str, concepts), segments)


def variants(
    whole: Judged, others: Sequence[Judged], random: np.random.Generator
) -> Iterator[Judged]:
    """The wordlist cut small, among unrelated languages, made long, affixed, and aged."""

    def between(least: int, most: int) -> int:
        return int(random.integers(least, most + 1))

    yield whole.cut(random, 2)
    yield whole.cut(random, between(3, 5))
    yield whole.cut(random, between(3, 15), between(10, 50))
    strangers = [each for each in others if each.family != whole.family]
    picked = random.permutation(len(strangers))[: between(1, 8)]
    drawn = {strangers[index].family: strangers[index] for index in picked}.values()
    own = whole.cut(random, between(6, 20), 120)
    yield mixed([own, *(each.cut(random, between(2, 10), 120) for each in drawn)])
    yield diluted(whole.cut(random, between(4, 14)), between(1, 3), random)
    for _ in range(4):
        yield affixed(whole.cut(random, between(6, 16)), random)
    for _ in range(2):
        yield shifted(whole.cut(random, between(6, 16)), random)
