"""Compiles the kernels that a first run needs late, while that run compiles the others."""

from ._compute.parallel import Workers, rare_collections
from .cognates.comparison import Encoding
from .cognates.study import Study
from .formats.locating import EXAMPLE
from .methods.calibrated.scorer import CalibratedScorer
from .model import EDITION, shipped_parameters
from .options import Options
from .pairwise.pairs import PairStore

if __name__ == "__main__":
    with rare_collections():
        workers = Workers(1)
        study = Study.open(EXAMPLE, workers=workers)
        read = Encoding(study.wordlist, Options())
        trained = shipped_parameters(EDITION)
        scorer = CalibratedScorer(study.wordlist, read.words, read.information, trained, workers)
        scorer.revise_all(PairStore(read.words))
        _ = study.aligned
