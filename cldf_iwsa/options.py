"""What the user can choose. Commands import this at start-up, so it imports nothing heavy."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple, TypedDict

from .errors import InputError, check_choice, check_seed, check_share

FilePath = str | os.PathLike[str]
Kind = str  # of sets: `expert`, `inferred`, or the name of one coding's method
LAYOUTS = ("long", "languages-in-columns", "languages-in-rows")


class Reading(TypedDict, total=False):
    """How to read a dataset. Every command, and every function that reads one, takes these."""

    profile: FilePath | None
    sheet: str | None
    layout: str | None
    asjp: bool
    entry_point: str | None


class Switches(NamedTuple):
    """The paper's methods are one pipeline with three switches."""

    learns_sounds: bool
    weighted: bool
    pair_models: bool
    thresholds: tuple[float, float]  # for each of `CLUSTERINGS`


DEFAULT_METHOD = CALIBRATED = "calibrated"
METHODS = {
    CALIBRATED: Switches(True, True, True, (0.55, 0.55)),
    "ned": Switches(False, False, False, (0.7, 0.65)),
    "nwd": Switches(True, False, False, (0.7, 0.5)),
    "nwdsc": Switches(True, False, True, (0.8, 0.6)),
    "iwd": Switches(True, True, False, (0.65, 0.45)),
    "iwdsc": Switches(True, True, True, (0.75, 0.55)),
}
CLUSTERINGS = ("upgma", "infomap")
DEFAULT_PAIR_CANDIDATES = 0.7

EMBEDDINGS = ("phon2vec", "nn", "rnn")
SOUND_SCORERS = ("one-hot", "phoible", *EMBEDDINGS, "pmi", "sca")
DEFAULT_ALIGNER = "trained"
# These two look at a sound's word and language too, so they have no one table of similarities.
ALIGNERS = (DEFAULT_ALIGNER, "iwdsc", *SOUND_SCORERS)

CHARACTER_FORMATS = ("mrbayes", "beast-xml", "beast", "phylip", "splitstree", "cldf")
FORMATS = (*CHARACTER_FORMATS, "distances", "graphml", "edictor", "correspondences", "information")
TREE_FORMATS = ("text", "newick", "svg", "cldf")
ALGORITHMS = ("nj", "upgma")
DEFAULT_BOOTSTRAP = 100
# The first of each is the default.
CODING_CHOICES = {
    "loans": ("missing", "singleton", "keep"),
    "synonyms": ("all", "first"),
    "doubtful": ("keep", "missing"),
    "distance": ("cognates", "words"),
    "labels": ("name", "id", "glottocode"),
    "singletons": ("keep", "drop"),
    "spanning": ("split", "merge"),
    "ascertainment": ("concept", "overall"),
    "morphemes": ("each", "strict", "loose", "common"),
    "substitution": ("covarion", "ctmc"),
    "clock": ("relaxed", "strict"),
}
TREE_PRIORS = ("birth-death", "yule", "coalescent")
DEFAULT_CHAIN_LENGTH = 20_000_000


@dataclass(frozen=True)
class Options:
    """Everything that affects the sets. An output dataset records it."""

    method: str = DEFAULT_METHOD
    cluster: str = CLUSTERINGS[0]
    threshold: float | None = None  # None: the method's own
    seed: int = 0
    pair_candidates: float = DEFAULT_PAIR_CANDIDATES
    partial: bool = False  # whether each morpheme is judged on its own
    scorer: str | None = None  # a sound scorer in place of the method's own sound model
    extend: bool = False
    languages: Sequence[str] | None = None
    concepts: Sequence[str] | None = None
    model: str | None = None  # the name of the user's model
    across_families: bool = False
    donors: Sequence[str] | None = None  # languages that lent words

    def __post_init__(self) -> None:
        check_choice(self.method, METHODS, "method")
        check_choice(self.cluster, CLUSTERINGS, "clustering")
        check_share(self.threshold, "threshold")
        check_seed(self.seed)
        if self.scorer and not self.switches.learns_sounds:
            raise InputError(f"The method {self.method} has no sound model, so takes no scorer.")
        if self.extend and self.method != CALIBRATED:
            raise InputError(f"Only the method {CALIBRATED} learns from experts, and can --extend.")
        if not self.pair_candidates > 0:
            raise InputError("The distance for cognate candidates must be above 0.")

    @property
    def switches(self) -> Switches:
        return METHODS[self.method]

    @property
    def cutoff(self) -> float:
        """The threshold in force."""
        own = self.switches.thresholds[CLUSTERINGS.index(self.cluster)]
        return own if self.threshold is None else self.threshold

    @property
    def has_pair_models(self) -> bool:
        """Whether it learns the paper's sound scores for each two languages."""
        return self.switches.pair_models and self.method != CALIBRATED

    @property
    def has_scorer_file(self) -> bool:
        return self.scorer not in (None, *ALIGNERS)


@dataclass(frozen=True)
class Coding:
    """Which judgements count in an export or a tree, and how they are shown."""

    languages: Iterable[str] | None = None
    concepts: Iterable[str] | None = None
    min_language_coverage: float = 0
    min_concept_coverage: float = 0
    loans: str = "missing"
    synonyms: str = "all"
    doubtful: str = "keep"
    distance: str = "cognates"
    labels: str = "name"
    singletons: str = "keep"
    spanning: str = "split"
    ascertainment: str = "concept"
    threshold: float | None = None
    morphemes: str = "each"
    substitution: str = "covarion"
    clock: str = "relaxed"
    tree_prior: str | None = None  # None: the first that suits the calibrations
    chain_length: int = DEFAULT_CHAIN_LENGTH
    calibrations: FilePath | None = None

    def __post_init__(self) -> None:
        check_choice(self.tree_prior or TREE_PRIORS[0], TREE_PRIORS, "tree prior")
        if not (isinstance(self.chain_length, int) and 0 < self.chain_length < 2**31):
            raise InputError("The chain's length must be a whole number from 1 to 2,147,483,647.")
        for name, known in CODING_CHOICES.items():
            check_choice(getattr(self, name), known, f"choice for {name}")
        check_share(self.min_language_coverage, "coverage")
        check_share(self.min_concept_coverage, "coverage")
        check_share(self.threshold, "threshold")

    @property
    def chosen(self) -> list[str]:
        """The options that differ from their defaults."""
        return [each.name for each in fields(self) if getattr(self, each.name) != each.default]


def as_names(chosen: Iterable[str] | None) -> list[str] | None:
    return None if chosen is None else [chosen] if isinstance(chosen, str) else list(chosen)


def tree_format(format: str | None, output: Path | None) -> str:
    """The chosen format, or else the one that suits the output."""
    by_suffix = {".svg": "svg", ".txt": "text"}
    format = format or (by_suffix.get(output.suffix.lower(), "newick") if output else "text")
    check_choice(format, TREE_FORMATS, "format")
    return format
