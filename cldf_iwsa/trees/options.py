"""What the user can choose for exports and trees. Commands import this at start-up."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError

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


def check_choice(value: object, known: Collection[str], what: str) -> None:
    if value not in known:
        raise InputError(f"{value!r} is no choice for {what}. Choose from {', '.join(known)}.")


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
