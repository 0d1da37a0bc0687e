"""Alignment under a dataset's own correspondences and information weights."""

import numpy as np

from .._compute.arrays import Array, factorise, mix, offsets_of, ranges
from .._compute.parallel import Workers
from ..data.wordlist import Catalogue, Spans, Wordlist
from ..methods.paper import PaperScorer
from ..options import Options
from ..pairwise.information import information_content
from ..pairwise.layout import Layout
from ..pairwise.pairs import Pairs, Tile
from ..pairwise.words import encode
from ..phonetics import sounds
from ..phonetics.sounds import head_sound
from .aligner import FIRST, MATCH, SECOND, Aligner, Paths, moves_of
from .sequences import Sequences

_MIRRORED = np.array([MATCH, SECOND, FIRST], np.int8)
_PARTNERS_IN_TILE = 16


def _stand_in(segment: str) -> str:
    """One sound for a segment, since an alignment never splits one."""
    head = head_sound(segment)
    return head.letter if head.is_spoken else {"tone": "¹", "boundary": "+"}.get(head.kind, "ʼ")


def _spell(sound: sounds.Sound) -> list[str]:
    return [sound.letter or sound.marks]


def _numbered(column: Array) -> Catalogue:
    numbers = [str(number) for number in range(column.max() + 1)]
    return Catalogue(numbers, numbers)


class CorrespondenceAligner(Aligner):
    """Dellert's IWDSC, learnt from all the sequences, whatever sets they are in."""

    def __init__(self, sequences: Sequences) -> None:
        super().__init__(sequences)
        types, codes = factorise(map(_stand_in, sequences.types))
        language, concept, offsets = sequences.language, sequences.concept, sequences.offsets
        wordlist = Wordlist(
            [""] * len(sequences), _numbered(language), _numbered(concept), language, concept,
            types, codes[sequences.segments], offsets,
        )  # fmt: skip
        spans = Spans(np.arange(len(sequences)), offsets[:-1], offsets[1:])
        self._words = words = encode(wordlist, _spell, spans)
        self._word_of = np.argsort(words.spans.form).astype(np.int32)
        information = information_content(words)
        self._scorer = PaperScorer(words, information, Options("iwdsc"), Workers(1))
        self._layout = Layout.over_inventories(words, information)
        self._tables: dict[int, tuple[Layout, Array]] = {}

    @property
    def identities(self) -> Array:
        return self.sequences.fingerprints + mix(self._words.language[self._word_of])

    def paths(self, pairs: Pairs) -> Paths:
        a, b = self._word_of[pairs.first], self._word_of[pairs.second]
        language = self._words.language
        is_turned = language[a] > language[b]
        turned = Pairs(np.where(is_turned, b, a), np.where(is_turned, a, b))
        own, other = language[turned.first].astype(np.int64), language[turned.second]
        keys = own << 32 | other - np.maximum(other - own - 1, 0) % _PARTNERS_IN_TILE
        order = np.argsort(keys, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
        found = [self._align(int(keys[group[0]]), turned.where(group)) for group in groups]
        scores, lengths, moves = map(np.concatenate, zip(*found, strict=True))
        back = np.argsort(order)
        moves = moves[ranges(offsets_of(lengths)[back], lengths[back])]
        mirrored = np.where(np.repeat(is_turned, lengths[back]), _MIRRORED[moves], moves)
        return Paths(scores[back], lengths[back], mirrored)

    def _align(self, key: int, pairs: Pairs) -> Paths:
        """Pairs of one tile, whose key holds its language and its first partner."""
        if key not in self._tables:
            first, second = divmod(key, 1 << 32)
            stop = min(second + _PARTNERS_IN_TILE, len(self._words.languages))
            tile = Tile.own(first) if first == second else Tile(first, second, stop)
            layout, _ = self._layout.for_tile(tile, self._scorer.global_scores)
            self._tables[key] = layout, self._scorer.tile_scores(tile)
        layout, table = self._tables[key]
        scores, lengths, positions = layout.align(table, pairs, trace=True)
        return Paths(scores, lengths, moves_of(self._words.symbols[positions]))
