"""How often the shipped aligner puts a short root under itself when words differ in affixes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from typing import NamedTuple

from cldf_iwsa import align
from cldf_iwsa.formats.source import open_source

from ..common import parser_for, print_table
from .gold import Rows, columns

# Experts judged their cognates morpheme by morpheme. Their branches are not in the BDPA.
DATASETS = (
    "more/kahdarawan-partial", "partial/mixtecansubgrouping", "more/tuled-partial",
    "more/dhakaltibetic-partial", "more/lairgyalrong", "partial/bodtkhobwa",
)  # fmt: skip
SETS_OF_SIZE = {2: 1000, 3: 500, 6: 300, 30: 60}
ROOT_LENGTHS = (2, 3, 4)
_CONSONANTS = [*"ptkbdgmnŋszʃxhlrwj", "tʃ", "kʰ"]
_VOWELS = [*"aaeiiouuə", "aː"]
_CHANGED = dict(zip("ptkbdgmnŋszʃxhlrwjaeiouə", "bdgptknmnʃsshxrlvʒɑɛeuoe", strict=True))


class Word(NamedTuple):
    prefix: list[str]
    root: list[str]
    suffix: list[str]

    def segments(self, is_marked: bool) -> list[str]:
        before, after = (["+"] * (is_marked and bool(each)) for each in (self.prefix, self.suffix))
        whole = [*self.prefix, *before, *self.root, *after, *self.suffix]
        return [segment for segment in whole if is_marked or segment != "+"]


def is_root_under_root(words: Sequence[Word], is_marked: bool, found: Rows) -> bool:
    starts = [len(word._replace(root=[], suffix=[]).segments(is_marked)) for word in words]
    wanted = {tuple(start + n + 1 for start in starts) for n in range(len(words[0].root))}
    return wanted <= set(columns(found))


def generated_set(random: Random, size: int, root_length: int, change: float = 0) -> list[Word]:
    """The first word has a prefix, the second a suffix, and the others either, both or none.

    Each word's root has one sound changed, with the probability `change`.
    """

    def morpheme(length: int, without: Sequence[str] = ()) -> list[str]:
        kinds = [each for each in _CONSONANTS if each not in without], _VOWELS
        start = random.random() < 0.25
        return [random.choice(kinds[(start + n) % 2]) for n in range(length)]

    root, words = morpheme(root_length), []
    for number in range(size):
        sides = ((1, 0), (0, 1))[number] if number < 2 else random.choices((0, 1), k=2)
        # An affix with the root's consonants could leave it open which part is the root.
        prefix, suffix = (morpheme(side * random.randint(1, 5), root) for side in sides)
        own, place = root.copy(), random.randrange(root_length)
        if random.random() < change:
            own[place] = _CHANGED.get(own[place], own[place][0])
        words.append(Word(prefix, own, suffix))
    return words


def real_sets(dataset: Path) -> Iterator[list[Word]]:
    """Words with a cognate morpheme that is spelt alike, and no other in common."""
    source = open_source(dataset)
    given, wordlist = source.judgements("expert"), source.wordlist
    cognates, holders = defaultdict(set), defaultdict(list)
    for form, set_, places in zip(given.form, given.cognateset, given.slice, strict=True):
        cognates[form].add(set_)
        segments = wordlist.segments_of(form)
        root = [segments[place] for place in places]
        if len(root) in ROOT_LENGTHS and "+" not in root:
            word = Word(segments[: max(places[0] - 1, 0)], root, segments[places[-1] + 2 :])
            holders[set_, *root].append((form, word))
    for (set_, *root), candidates in holders.items():
        words, taken = [], set[str]()
        for form, word in candidates:
            is_once = "".join(word.segments(False)).count("".join(root)) == 1
            if is_once and word not in words and not taken & cognates[form]:
                words.append(word)
                taken |= cognates[form] - {set_}
        if any(a.prefix and b.suffix and not b.prefix for a in words for b in words):
            yield words


def shares(sets: Sequence[list[Word]]) -> Iterator[str]:
    for is_marked in (False, True):
        found = (align([word.segments(is_marked) for word in words]).rows for words in sets)
        hits = map(is_root_under_root, sets, [is_marked] * len(sets), found, strict=True)
        yield f"{100 * fmean(hits):.1f}"


def main() -> None:
    data, random = parser_for(__doc__).parse_args().data, Random(0)
    groups = {
        f"{size} words, {name}": [
            generated_set(random, size, random.choice(ROOT_LENGTHS), change) for _ in range(count)
        ]
        for name, change in (("the same root", 0), ("half of the roots changed", 0.5))
        for size, count in SETS_OF_SIZE.items()
    }
    groups |= {name: list(real_sets(data / name)) for name in DATASETS}
    rows = ([name, len(sets), *shares(sets)] for name, sets in groups.items() if sets)
    print_table(["Root under root, %", "Sets", "Unmarked", "Marked with +"], rows)


if __name__ == "__main__":
    main()
