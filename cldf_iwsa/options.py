"""What the user can choose. Commands import this at start-up, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import NamedTuple

from .errors import InputError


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
