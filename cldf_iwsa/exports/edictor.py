"""A wordlist for EDICTOR, which `iwsa.merge` takes back."""

from pathlib import Path

from ..formats.edictor import lines_of, no_judgements, write_lines
from ..formats.source import Source
from ..judgements import Judgements
from ..memory import paused_collector


def write(source: Source, judgements: Judgements | None, path: Path) -> None:
    with paused_collector():
        write_lines(path, list(lines_of(source, judgements or no_judgements())))
