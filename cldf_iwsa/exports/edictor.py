"""A wordlist for EDICTOR, which `iwsa.merge` takes back."""

from pathlib import Path

from .._compute.parallel import paused_collector
from ..data.judgements import Judgements
from ..formats.source import Source
from ..review.edictor import lines_of, no_judgements, write_lines


def write(source: Source, judgements: Judgements | None, path: Path) -> None:
    with paused_collector():
        write_lines(path, list(lines_of(source, judgements or no_judgements())))
