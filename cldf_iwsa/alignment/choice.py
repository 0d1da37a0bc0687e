"""From the name of a scorer to its aligner."""

from ..methods.sound_scores import sound_similarities
from ..options import DEFAULT_ALIGNER, FilePath
from .aligner import Aligner, TableAligner
from .sequences import Sequences
from .trained import TrainedAligner, Weights


def aligner_for(sequences: Sequences, scorer: FilePath | Weights | None) -> Aligner:
    if isinstance(scorer, Weights):
        return TrainedAligner(sequences, scorer)
    if scorer is None or scorer == DEFAULT_ALIGNER:
        return TrainedAligner(sequences)
    if scorer == "iwdsc":
        from .iwdsc import CorrespondenceAligner

        return CorrespondenceAligner(sequences)
    return TableAligner(sequences, sound_similarities(scorer, sequences.spelt.alphabet))
