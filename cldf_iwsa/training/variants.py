"""Wordlists of shapes that judged datasets rarely have, cut and joined from those that they do."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Array
from ..judgements import UNJUDGED
from ..wordlist import Wordlist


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
    languages, concepts, segments, labels = [], [], [], []
    for number, (wordlist, sets, _) in enumerate(parts):
        forms = wordlist.usable
        languages += (wordlist.language[forms] * len(parts) + number).tolist()
        concepts += np.unique(wordlist.concept[forms], return_inverse=True)[1].tolist()
        segments += map(wordlist.segments_of, forms.tolist())
        labels.append(
            np.where(sets[forms] == UNJUDGED, UNJUDGED, sets[forms] * len(parts) + number)
        )
    ids = [str(form) for form in range(len(segments))]
    wordlist = Wordlist.from_columns(ids, map(str, languages), map(str, concepts), segments)
    return Judged(wordlist, np.concatenate(labels), parts[0].family)


def variants(
    whole: Judged, others: Sequence[Judged], random: np.random.Generator
) -> Iterator[Judged]:
    """The wordlist with very few languages, with few concepts, and among unrelated languages."""
    yield whole.cut(random, 2)
    yield whole.cut(random, int(random.integers(3, 6)))
    yield whole.cut(random, int(random.integers(3, 16)), int(random.integers(10, 50)))
    strangers = [each for each in others if each.family != whole.family]
    drawn = {
        each.family: each
        for each in map(strangers.__getitem__, random.permutation(len(strangers))[:3])
    }
    if drawn:
        yield mixed(
            [
                each.cut(random, int(random.integers(4, 16)), 150)
                for each in (whole, *drawn.values())
            ]
        )
