"""Wordlists with known loans, made from families that experts have judged."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED
from ..data.wordlist import Wordlist
from ..phonetics import sounds
from ..phonetics.vectors import chart_distance
from .variants import Judged, Rows, affixed

# The share of the wordlists with any loan. Kin are searched only where the user expects some.
_STRANGERS_IN_CONTACT, _KIN_IN_CONTACT = 0.6, 0.85
_CLOSEST_TAKER = 0.6  # by its share of cognates with the donor


class Contact(NamedTuple):
    wordlist: Wordlist
    etymon: Array  # for each form, a number that its cognates and its loans share, or `UNJUDGED`
    donor: str
    is_lent: Array  # for each form: 1 if the donor lent it, 0 if not, or `UNJUDGED`


def _shares(rows: Rows, languages: Array) -> Array:
    """For each two languages, the share of their sets that both have."""
    has = np.zeros((len(languages), max(rows.label) + 2))
    has[np.searchsorted(languages, rows.language), rows.label] = 1
    shared = has[:, :-1] @ has[:, :-1].T
    return shared / np.maximum(np.minimum.outer(shared.diagonal(), shared.diagonal()), 1)


class _Speaker:
    """Says foreign words with a language's own sounds, and sometimes with its endings."""

    def __init__(self, rows: Rows, language: int, random: Generator) -> None:
        words = [w for w, own in zip(rows.segments, rows.language, strict=True) if own == language]
        self._random = random
        self._sounds = sorted(filter(_is_one, {segment for word in words for segment in word}))
        self._care = random.uniform(0, 0.3)  # how often it departs from the nearest sound
        self._clipping, self._suffixing = random.uniform(0, 0.4, 2).tolist()
        self._endings = [
            words[n][-random.integers(1, 4) :] for n in random.integers(len(words), size=3)
        ]
        self._heard_as: dict[str, list[str]] = {}

    def say(self, word: list[str]) -> list[str]:
        random, said = self._random, []
        for segment in word[: -1 if len(word) > 3 and random.random() < self._clipping else None]:
            choices = self._choices(segment)
            said.append(choices[random.integers(len(choices)) * (random.random() < self._care)])
        return said + self._endings[random.integers(3)] * (random.random() < self._suffixing)

    def _choices(self, segment: str) -> list[str]:
        if segment not in self._heard_as:
            near = [segment]
            if _is_one(segment):
                near = sorted(self._sounds, key=lambda own: _distance(segment, own))[:4] or near
            usual = self._random.integers(len(near)) * (self._random.random() < self._care)
            self._heard_as[segment] = [near[usual], *near]
        return self._heard_as[segment]


def _is_one(segment: str) -> bool:
    return [sound.is_spoken for sound in sounds.parse(segment)] == [True]


def _distance(a: str, b: str) -> float:
    (first,), (second,) = sounds.parse(a), sounds.parse(b)
    return chart_distance(first.letter, second.letter) + 0.01 * (a != b)


def in_contact(judged: Judged, stranger: Judged | None, random: Generator) -> Contact:
    """One branch of a family lends words to some of the other languages, or to none.

    With a `stranger`, the branch becomes another family, and has most of its words from that.
    """
    cut = judged.cut(random, int(np.exp(random.uniform(1.1, 4.8))), int(random.integers(80, 400)))
    rows = Rows.of(affixed(cut, random) if random.random() < 0.3 else cut)
    languages, concepts = np.unique(rows.language), sorted(set(rows.concept))
    shares = _shares(rows, languages)
    nearest = np.argsort(-shares[random.integers(len(languages))], kind="stable")
    branch, takers = np.split(nearest, [random.integers(1, len(languages) // 2 + 1)])
    # A word is often lent by a dialect, or an earlier stage, of the language that is named.
    donor, lender = languages[[branch[0], random.choice(branch[:3])]].tolist()
    borrowability = np.exp(random.normal(0, 0.8, len(concepts)))

    def drawn(share: float) -> list[int]:
        chance = share * borrowability / borrowability.mean()
        return np.compress(random.random(len(concepts)) < chance, concepts).tolist()

    has_contact = random.random() < (_STRANGERS_IN_CONTACT if stranger else _KIN_IN_CONTACT)
    # What a whole branch has from a relative cannot be told from what it inherited.
    reaches = [0, 0.5, 0.8, 0.95] if stranger else [0, 0, 0.5]
    if stranger is None:
        takers = takers[shares[branch[0], takers] < _CLOSEST_TAKER]
    else:
        kept = set(drawn(random.uniform(0, 0.9) * has_contact))
        rows = _estranged(rows, languages[branch].tolist(), kept, stranger, random)
        takers = takers[np.isin(languages[takers], rows.language)]
    row_of, is_lent = rows.by_cell(), np.zeros(len(rows.label), int)
    speakers = {each: _Speaker(rows, each, random) for each in languages[takers].tolist()}
    centres = min(int(random.integers(1, 4)), 1 + len(takers) // 4)
    for centre in random.choice(takers, centres * (has_contact and len(takers) > 0)):
        around = languages[takers[np.argsort(-shares[centre, takers], kind="stable")]].tolist()
        reach = random.choice(reaches)
        for concept in drawn(random.uniform(0.02, 0.25)):
            if (listed := row_of.get((donor, concept))) is None:
                continue
            given = row_of.get((lender, concept), listed)
            given = given if rows.label[given] == rows.label[listed] else listed
            for taker in around[: random.geometric(1 - reach)]:
                if (row := row_of.get((taker, concept))) is not None:
                    rows.segments[row] = speakers[taker].say(rows.segments[given])
                    rows.label[row], is_lent[row] = rows.label[given], 1

    wordlist, etymon, _ = rows.judged(judged.family)
    families = dict.fromkeys(map(str, languages), "takers")
    if stranger:
        families |= dict.fromkeys(map(str, languages[branch]), "givers")
        is_lent |= np.isin(etymon, etymon[np.equal(rows.language, donor)])
    is_lent[etymon == UNJUDGED] = UNJUDGED
    return Contact(replace(wordlist, families=families), etymon, str(donor), is_lent)


def _estranged(
    rows: Rows, branch: list[int], kept: set[int], stranger: Judged, random: Generator
) -> Rows:
    """The branch with a stranger's words, under any meaning, but for its cognates in `kept`.

    What it then still shares has undergone real sound changes, as old loans have.
    """
    old, new = list(zip(*rows, strict=True)), Rows([], [], [], [])
    outside = {label for language, *_, label in old if language not in branch} - {UNJUDGED}
    for language, concept, word, label in old:
        if language not in branch or concept in kept and label in outside:
            new.add(language, concept, word, label)
    foreign = Rows.of(stranger.cut(random, len(branch)))
    speaker = dict(zip(sorted(set(foreign.language)), branch, strict=False))
    concepts = (random.permutation(np.unique(each.concept)).tolist() for each in (foreign, rows))
    meaning, taken, beyond = dict(zip(*concepts, strict=False)), new.by_cell(), max(rows.label) + 1
    for language, concept, word, label in zip(*foreign, strict=True):
        if concept in meaning and (cell := (speaker[language], meaning[concept])) not in taken:
            new.add(*cell, word, label + beyond * (label != UNJUDGED))
    unfilled = set(rows.concept) - set(meaning.values())
    rest = zip(*new, strict=True)
    return Rows(*map(list, zip(*(row for row in rest if row[1] not in unfilled), strict=True)))
