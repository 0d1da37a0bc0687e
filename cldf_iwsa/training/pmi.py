"""A PMI matrix over ASJP classes, learnt from a wordlist without any judgements.

python -m cldf_iwsa.training.pmi DATASET OUTPUT [--without LANGUAGE_ID ...]
"""

import argparse
from itertools import compress
from pathlib import Path

import numpy as np

from .. import __version__
from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..data.wordlist import Wordlist
from ..formats.files.archive import write_archive
from ..formats.source import open_source
from ..methods.calibrated.positions import CLASSES
from ..methods.paper import learn_global_scores, unit_weights
from ..methods.sound_scores import PMI_KIND
from ..pairwise.words import encode
from ..phonetics import sounds


def train_pmi(wordlist: Wordlist) -> Array:
    """Scores over `CLASSES`. A class that the wordlist lacks matches only itself."""
    words = encode(wordlist, lambda s: [sounds.ASJP_CLASS[s.letter]] if s.is_spoken else [])
    learnt = learn_global_scores(words, unit_weights(words), 0, Workers(1))
    scores = np.full((len(CLASSES), len(CLASSES)), np.median(learnt), np.float32)
    np.fill_diagonal(scores, np.median(learnt.diagonal()))
    scores[0] = scores[:, 0] = np.median(learnt[0])
    places = [CLASSES.index(symbol) for symbol in words.alphabet]
    scores[np.ix_(places, places)] = learnt
    return scores


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    parser.add_argument("output", type=Path)
    parser.add_argument("--without", nargs="+", default=[], metavar="LANGUAGE_ID")
    args = parser.parse_args()
    source = open_source(args.dataset)
    languages = source.wordlist.languages
    wordlist = source.wordlist.select(
        compress(languages.ids, ~languages.chosen(args.without, "language"))
    )
    about = {
        "without": args.without,
        "trained by": f"cldf_iwsa {__version__}",
        "dataset": source.name,
        "classes": CLASSES,
    }
    write_archive(args.output, PMI_KIND, about, {"scores": train_pmi(wordlist)}, force=True)
