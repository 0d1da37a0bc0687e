"""Wordlists of shapes that judged datasets rarely have, made from those that they do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED
from ..data.wordlist import Wordlist
from ..phonetics import sounds

_TELLING_LENGTH = 5  # segments
_MORE_THAN_ANY_SET = 2**24


class Judged(NamedTuple):
    wordlist: Wordlist
    labels: Array  # for each form, its expert set or `UNJUDGED`
    family: str

    def cut(self, random: Generator, languages: int, concepts: int | None = None) -> Judged:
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


class Rows(NamedTuple):
    """The usable forms of a wordlist, as lists to change."""

    language: list[int]
    concept: list[int]
    segments: list[list[str]]
    label: list[int]

    @classmethod
    def of(cls, judged: Judged) -> Rows:
        wordlist, forms = judged.wordlist, judged.wordlist.usable
        segments = list(map(wordlist.segments_of, forms.tolist()))
        language, concept = wordlist.language[forms].tolist(), wordlist.concept[forms].tolist()
        return cls(language, concept, segments, judged.labels[forms].tolist())

    def by_cell(self) -> dict[tuple[int, int], int]:
        """A row for each language and concept."""
        return {cell: row for row, cell in enumerate(zip(self.language, self.concept, strict=True))}

    def add(self, language: int, concept: int, segments: list[str], label: int) -> None:
        self.language.append(language)
        self.concept.append(concept)
        self.segments.append(segments)
        self.label.append(label)

    def judged(self, family: str) -> Judged:
        ids = [str(form) for form in range(len(self.label))]
        columns = ids, map(str, self.language), map(str, self.concept), self.segments
        return Judged(Wordlist.from_columns(*columns), np.array(self.label), family)


def mixed(parts: Sequence[Judged]) -> Judged:
    """Unrelated wordlists as one. It does not matter which concepts meet: no words are cognate."""
    rows = Rows([], [], [], [])
    for number, part in enumerate(map(Rows.of, parts)):
        rows.language.extend(each * len(parts) + number for each in part.language)
        rows.concept.extend(np.unique(part.concept, return_inverse=True)[1].tolist())
        rows.segments.extend(part.segments)
        rows.label.extend(n if n == UNJUDGED else n * len(parts) + number for n in part.label)
    return rows.judged(parts[0].family)


def diluted(judged: Judged, times: int, random: Generator) -> Judged:
    """With further, unjudged concepts in which less is cognate, as there are many in a long list.

    A new word is the start of an old one, whose cognates it keeps, and the end of another. It
    starts as the word of one concept does, or else, like a replaced word, as that of any.
    """
    rows = Rows.of(judged)
    row_of, kept = rows.by_cell(), random.uniform(0.1, 0.6)
    languages, concepts = sorted(set(rows.language)), sorted(set(rows.concept))
    for new in range(1, times * len(concepts) + 1):
        usual, *ends = random.choice(concepts, 8).tolist()
        is_kept = random.random(len(languages)) < random.beta(3 * kept, 3 - 3 * kept)
        starts = np.where(is_kept, usual, random.choice(concepts, len(languages))).tolist()
        for language, start in zip(languages, starts, strict=True):
            a = row_of.get((language, start))
            b = None if a is None else row_of.get((language, ends[rows.label[a] % len(ends)]))
            if a is not None and b is not None:
                head, tail = rows.segments[a], rows.segments[b]
                word = head[: -(len(head) // 3) or None] + tail[-(len(tail) // 3 or 1) :]
                rows.add(language, -new, word, UNJUDGED)
    return rows.judged(judged.family)


def doubled(judged: Judged, random: Generator) -> Judged:
    """With some words once more in their own language, as they are or nearly so."""
    rows = Rows.of(judged)
    count = len(rows.label)
    for row in np.flatnonzero(random.random(count) < random.uniform(0.05, 0.3)).tolist():
        copy = _changed(rows.segments[row], rows.segments[random.integers(count)], random)
        rows.add(rows.language[row], rows.concept[row], copy, rows.label[row])
    return rows.judged(judged.family)


def borrowed(judged: Judged, random: Generator) -> Judged:
    """With some words in place of another language's, if too long to be alike by chance."""
    rows = Rows.of(judged)
    (language, concept, segments, label), row_of, count = rows, rows.by_cell(), len(rows.label)
    for row in np.flatnonzero(random.random(count) < random.uniform(0.03, 0.3)).tolist():
        taker = row_of.get((language[random.integers(count)], concept[row]))
        word = _changed(segments[row], segments[random.integers(count)], random)
        # A changed word must be longer to tell.
        if taker is not None and len(word) >= _TELLING_LENGTH + 2 * (word != segments[row]):
            segments[taker], label[taker] = word, label[row]
    return rows.judged(judged.family)


def lengthened(judged: Judged, random: Generator) -> Judged:
    """With a new long word for each set of some concepts, which each language changes its way."""
    rows = Rows.of(judged)
    old = list(rows.segments)
    is_long = random.random(len(judged.wordlist.concepts)) < random.uniform(0.05, 0.3)
    roots: dict[int, list[str]] = {}
    for row in np.flatnonzero(is_long[rows.concept]).tolist():
        donor, *parts = (
            old[each] for each in random.integers(len(old), size=random.integers(3, 6))
        )
        root = roots.setdefault(rows.label[row], [segment for part in parts for segment in part])
        rows.segments[row] = _changed(root, donor, random)
    return rows.judged(judged.family)


def lumped(judged: Judged, random: Generator) -> Judged:
    """With some concepts taken for one, so that each language has many synonyms."""
    rows = Rows.of(judged)
    concepts = random.permutation(sorted(set(rows.concept))).tolist()
    sizes = random.integers(2, 8, 3).tolist() + [int(random.integers(8, 30))]
    lump_of = dict(zip(concepts, np.repeat([-1, -2, -3, -4], sizes).tolist(), strict=False))
    rows.concept[:] = [lump_of.get(concept, concept) for concept in rows.concept]
    return rows.judged(judged.family)


def _changed(word: list[str], donor: list[str], random: Generator) -> list[str]:
    """With up to a third of its segments lost, or replaced or joined by the donor's."""
    word = list(word)
    for _ in range(random.integers(len(word) // 3 + 1)):
        place, sound = int(random.integers(len(word))), donor[random.integers(len(donor))]
        edits: list[list[str]] = [[sound], [sound, word[place]], []]
        word[place : place + 1] = edits[random.integers(len(edits))]
    return word


def reduplicated(judged: Judged, random: Generator) -> Judged:
    """With the words of some concepts said twice, in some languages or in all."""
    rows = Rows.of(judged)
    shares = random.choice([0, 0, 0, 0.3, 1], len(judged.wordlist.concepts))
    for row in np.flatnonzero(random.random(len(rows.label)) < shares[rows.concept]).tolist():
        rows.segments[row] += ["+"] * (random.random() < 0.3) + rows.segments[row]
    return rows.judged(judged.family)


def compounded(judged: Judged, random: Generator) -> Judged:
    """With marked compounds of two words, which are cognate only if both parts are."""
    parts, rows = Rows.of(judged), Rows.of(judged)
    row_of, partner = parts.by_cell(), random.permutation(len(judged.wordlist.concepts))
    is_compound = random.random(len(partner)) < random.uniform(0.3, 0.8)
    for row in np.flatnonzero(is_compound[rows.concept]).tolist():
        if (other := row_of.get((rows.language[row], partner[rows.concept[row]]))) is not None:
            rows.segments[row] += ["+", *parts.segments[other]]
            own, added = parts.label[row], parts.label[other]
            is_judged = UNJUDGED not in (own, added)
            rows.label[row] = (own + 1) * _MORE_THAN_ANY_SET + added if is_judged else UNJUDGED
    return rows.judged(judged.family)


def affixed(judged: Judged, random: Generator) -> Judged:
    """With a few affixes on the words of some concepts. They leave the cognate sets as they were.

    An affix is the end of each language's word for one concept, so it varies as real ones do.
    """
    rows = Rows.of(judged)
    (language, concept, segments, _), stems, row_of = rows, list(rows.segments), rows.by_cell()
    for source in random.choice(concept, 3).tolist():
        length, is_suffix = random.integers(2, 5), random.random() < 0.7
        mark = ["+"] * random.integers(2)
        takes_it = random.random(len(judged.wordlist.concepts)) < random.uniform(0.03, 0.3)
        has_it = takes_it[concept] & (random.random(len(stems)) < random.uniform(0.5, 1))
        for row in np.flatnonzero(has_it).tolist():
            if (giver := row_of.get((language[row], source))) is not None:
                word, affix = segments[row], stems[giver][-length:]
                segments[row] = word + mark + affix if is_suffix else affix + mark + word
    return rows.judged(judged.family)


def shifted(judged: Judged, random: Generator) -> Judged:
    """With regular sound changes in each language, as if the family were older."""
    rows = Rows.of(judged)
    used = {segment for word in rows.segments for segment in word}
    kinds = {segment: [sound.kind for sound in sounds.parse(segment)] for segment in sorted(used)}
    series = [[each for each in kinds if kinds[each] == [kind]] for kind in ("consonant", "vowel")]
    rate = random.uniform(0.05, 0.3)
    shifts = {
        (each, segment): alike[random.integers(len(alike))]
        for each in sorted(set(rows.language))
        for alike in series
        for segment in alike
        if random.random() < rate
    }
    for language, word in zip(rows.language, rows.segments, strict=True):
        word[:] = [shifts.get((language, segment), segment) for segment in word]
    return rows.judged(judged.family)


def variants(whole: Judged, others: Sequence[Judged], random: Generator) -> Iterator[Judged]:
    """The wordlist cut small, among unrelated languages, and changed in each of the ways above."""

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
    for _ in range(2):
        yield diluted(whole.cut(random, between(4, 14), 200), between(1, 6), random)
    apart = [each.cut(random, between(1, 2), 200) for each in (whole, *list(drawn)[:4])]
    yield borrowed(mixed(apart), random)
    yield borrowed(whole.cut(random, between(2, 8)), random)
    yield doubled(whole.cut(random, between(2, 8)), random)
    yield lumped(whole.cut(random, between(2, 6), 120), random)
    yield reduplicated(whole.cut(random, between(3, 12)), random)
    for change in [lengthened] + [compounded] * 3 + [affixed] * 4 + [shifted] * 2:
        yield change(whole.cut(random, between(6, 16)), random)
