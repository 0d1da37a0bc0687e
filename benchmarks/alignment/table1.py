"""Table 1 of Sofroniev and Çöltekin 2018, by the rule that its authors' program uses.

All tied best alignments are kept, and a pair scores the share of them that are gold.
"""

import logging
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from cldf_iwsa._compute.arrays import Array
from cldf_iwsa.formats.bdpa import Block
from cldf_iwsa.formats.vectors import read_features
from cldf_iwsa.methods.sound_scores import sound_similarities
from cldf_iwsa.phonetics import sounds

from ..common import parser_for, print_table
from .gold import SUBSETS, columns, pairwise_alignments

PUBLISHED = {
    "one-hot": 51.83, "phoible, the paper's look-up": 66.64, "phoible": None, "phon2vec": 66.99,
    "nn": 75.88, "rnn": 78.45, "pmi": None, "sca": None,
}  # fmt: skip
_TIE = 1e-5
_COMMON_AFFRICATE = re.compile("([td])\u0361([szʃʒʑ])")
_LETTERS = ("Ll", "Lo", "Lu")
_RESPELT = str.maketrans({
    "ˈ": "", "ˌ": "", "g": "ɡ", "ʦ": "t͡s", "ʣ": "d͡z", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ",
    "ɫ": "l̴", "ǝ": "ə", "ɚ": "ə˞", "ɝ": "ɜ˞",
})  # fmt: skip
Word = tuple[str, ...]
Gold = dict[tuple[str, str, Word, Word], set[tuple[tuple[int, ...], ...]]]


def as_read(token: str) -> str:
    """The authors' reading: no stress or ligatures, and a gap if there is no letter or tone."""
    if not any(unicodedata.category(c) in _LETTERS or c in sounds.TONE_LETTERS for c in token):
        return "-"
    return token.translate(_RESPELT)


def pooled(blocks: Sequence[Block]) -> Gold:
    """The gold alignments of each pair. One that is left with a column of gaps is never found."""
    gold: Gold = defaultdict(set)
    for block in blocks:
        rows = [list(map(as_read, row.cells)) for row in block.rows]
        a, b = (tuple(cell for cell in row if cell != "-") for row in rows)
        possible = gold[block.rows[0].language, block.rows[1].language, a, b]
        if len(columns(rows)) == len(rows[0]):
            possible.add(tuple(columns(rows)))
    return gold


def share_of_best(scores: list[list[float]], gold: set) -> float:
    """`scores[i][j]` is for the column of the ith and jth sounds, where 0 is a gap."""
    best = {(0, 0): (0.0, 1)}  # each cell's best score, and how many ways reach it
    for i, row in enumerate(scores):
        for j in range(i == 0, len(row)):
            steps = ((i - 1, j - 1), row[j]), ((i - 1, j), row[0]), ((i, j - 1), scores[0][j])
            ways = [(best[cell][0] + step, best[cell][1]) for cell, step in steps if cell in best]
            top = max(ways)[0]
            best[i, j] = top, sum(count for score, count in ways if score > top - _TIE)
    top, count = best[len(scores) - 1, len(scores[0]) - 1]
    return sum(sum(scores[i][j] for i, j in each) > top - _TIE for each in gold) / count


def percent(gold: Gold, similarities: Callable[[list[str]], Array]) -> float:
    alphabet = ["-", *sorted({token for key in gold for token in key[2] + key[3]})]
    index = {token: number for number, token in enumerate(alphabet)}
    table = similarities(alphabet).astype(float)
    shares = [
        share_of_best(table[np.ix_(*([0, *map(index.get, w)] for w in key[2:]))].tolist(), wanted)
        for key, wanted in gold.items()
    ]
    return 100 * float(np.mean(shares))


def with_tone_letters(segment: str) -> str:
    """Tones as PHOIBLE writes them: `˧˥` for `³⁵`, and `˥` for `⁵⁵`."""
    return re.sub(r"([˩˨˧˦˥])\1+", r"\1", segment.translate(str.maketrans("¹²³⁴⁵", "˩˨˧˦˥")))


def phoible_name(token: str) -> str:
    """The look-up that gives the published figures, which finds few affricates with a tie bar."""
    untied = _COMMON_AFFRICATE.sub(r"\1\2", with_tone_letters(token).replace("\u032f", ""))
    return unicodedata.normalize("NFD", untied)


def scorers(data: Path) -> list[Callable[[list[str]], Array]]:
    path = data / "phoible" / "phoible.tsv"
    features = read_features(path)
    unknown = 0 * next(iter(features.values()))

    def as_published(alphabet: list[str]) -> Array:
        rows = np.array([features.get(phoible_name(token), unknown) for token in alphabet])
        return rows @ rows.T

    def named(name: str) -> Callable[[list[str]], Array]:
        scorer = f"phoible:{path}" if name == "phoible" else name
        return lambda alphabet: sound_similarities(scorer, alphabet)

    return [as_published if "," in name else named(name) for name in PUBLISHED]


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    logging.disable(logging.CRITICAL)
    functions = scorers(data)
    rows = []
    for name in (*SUBSETS, "Covington", "Global"):
        gold = pooled(pairwise_alignments(data, name))
        rows.append([name, *(f"{percent(gold, each):.2f}" for each in functions)])
    rows.append(["Global, published", *(str(value or "") for value in PUBLISHED.values())])
    print_table(["", *PUBLISHED], rows)


if __name__ == "__main__":
    main()
