"""What the writer of each format is given, and what it gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..cognates.study import Study
from ..options import Coding


@dataclass(frozen=True)
class Export:
    """What `export` wrote."""

    path: Path
    side_tables: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the file holds, and what was left out
    commands: list[str] = field(default_factory=list)  # each runs a tool on the file

    def __fspath__(self) -> str:
        return str(self.path)


class Job(NamedTuple):
    study: Study
    coding: Coding
    path: Path
    force: bool
