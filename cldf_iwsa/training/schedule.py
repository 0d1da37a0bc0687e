"""How long an embedding trains."""

import math
from typing import NamedTuple


class Schedule(NamedTuple):
    epochs: int | None  # None: the method's own
    seed: int
    progress: bool

    def epochs_for(self, usual: int, size: int, least: int) -> int:
        return self.epochs or max(usual, math.ceil(least / size))
