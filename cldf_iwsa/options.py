"""What the user can choose. Commands import this at start-up, so it imports nothing heavy."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .errors import InputError, check_choice


class Method(NamedTuple):
    """The paper's methods are one pipeline with three switches."""

    learns_sounds: bool
    weighted: bool
    pair_models: bool
    thresholds: tuple[float, float]  # for each of `CLUSTERINGS`


CALIBRATED = "calibrated"
METHODS = {
    CALIBRATED: Method(True, True, True, (0.55, 0.55)),
    "ned": Method(False, False, False, (0.7, 0.65)),
    "nwd": Method(True, False, False, (0.7, 0.5)),
    "nwdsc": Method(True, False, True, (0.8, 0.6)),
    "iwd": Method(True, True, False, (0.65, 0.45)),
    "iwdsc": Method(True, True, True, (0.75, 0.55)),
}
DEFAULT_METHOD = CALIBRATED
CLUSTERINGS = ("upgma", "infomap")
DEFAULT_PAIR_CANDIDATES = 0.7


@dataclass(frozen=True)
class Options:
    """Everything that affects the sets."""

    method: str = DEFAULT_METHOD
    cluster: str = CLUSTERINGS[0]
    threshold: float | None = None  # None: the method's own
    seed: int = 0
    pair_candidates: float = DEFAULT_PAIR_CANDIDATES
    partial: bool = False  # whether each morpheme is judged on its own
    scorer: str | None = None  # a sound scorer in place of the method's own sound model

    def __post_init__(self) -> None:
        for value, known, what in (
            (self.method, METHODS, "method"),
            (self.cluster, CLUSTERINGS, "clustering"),
        ):
            if value not in known:
                raise InputError(f"There is no {what} {value!r}. Choose from {', '.join(known)}.")
        if not 0 <= self.cutoff <= 1:
            raise InputError(f"The threshold must lie between 0 and 1, but is {self.threshold}.")
        if self.scorer and not self.switches.learns_sounds:
            raise InputError(
                f"The method {self.method} has no sound model, and so takes no scorer."
            )
        if self.seed < 0:
            raise InputError(f"The seed must not be negative, but is {self.seed}.")
        if not self.pair_candidates > 0:
            raise InputError("The distance for cognate candidates must be above 0.")

    @property
    def switches(self) -> Method:
        return METHODS[self.method]

    @property
    def cutoff(self) -> float:
        """The threshold in force."""
        own = self.switches.thresholds[CLUSTERINGS.index(self.cluster)]
        return own if self.threshold is None else self.threshold


# The first of each is the default.
CODING_CHOICES = {
    "loans": ("missing", "singleton", "keep"),
    "synonyms": ("all", "first"),
    "doubtful": ("keep", "missing"),
    "singletons": ("keep", "drop"),
    "spanning": ("split", "merge"),
}
LABELS = ("name", "id", "glottocode")
DISTANCES = ("cognates", "words")
ALGORITHMS = ("nj", "upgma")
TREE_FORMATS = ("text", "newick", "svg", "cldf")
DEFAULT_BOOTSTRAP = 100


def tree_format(format: str | None, output: Path | None) -> str:
    """The chosen format, or else the one that suits the output."""
    by_suffix = {".svg": "svg", ".txt": "text"}
    format = format or (by_suffix.get(output.suffix.lower(), "newick") if output else "text")
    check_choice(format, TREE_FORMATS, "format")
    return format


@dataclass(frozen=True)
class Coding:
    """Which judgements count, and how they become characters."""

    languages: Iterable[str] | None = None
    concepts: Iterable[str] | None = None
    min_language_coverage: float = 0
    min_concept_coverage: float = 0
    loans: str = "missing"
    synonyms: str = "all"
    doubtful: str = "keep"
    singletons: str = "keep"
    spanning: str = "split"

    def __post_init__(self) -> None:
        for name, known in CODING_CHOICES.items():
            check_choice(getattr(self, name), known, name)
        for share in (self.min_language_coverage, self.min_concept_coverage):
            if not 0 <= share <= 1:
                raise InputError(f"A coverage is a share between 0 and 1, but {share:g} was given.")


EMBEDDINGS = ("phon2vec", "nn", "rnn")
SOUND_SCORERS = ("one-hot", "phoible", *EMBEDDINGS, "pmi", "sca")
DEFAULT_ALIGNER = "trained"
# These two look at a sound's word and language too, so they have no one table of similarities.
ALIGNERS = (DEFAULT_ALIGNER, "iwdsc", *SOUND_SCORERS)
FILES_HELP = "phoible:TABLE names PHOIBLE's feature table; or give a file from iwsa.embed"


CHARACTER_FORMATS = ("mrbayes", "beast", "phylip", "splitstree", "cldf")
# Each is a module of this package with `write(source, judgements, path)`.
WORDLIST_FORMATS = ("edictor", "correspondences", "information")
FORMATS = (*CHARACTER_FORMATS, "distances", "graphml", *WORDLIST_FORMATS)
ASCERTAINMENTS = ("concept", "overall")
