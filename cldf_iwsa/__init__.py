"""Cognate detection for multilingual wordlists."""
# ruff: noqa: F401

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .alignment.api import align, align_pairs
    from .clustering import infomap, upgma
    from .cognates.detection import detect
    from .cognates.evaluation import evaluate
    from .cognates.result import Result
    from .compat.alignments import Alignments
    from .compat.lexstat import IWDSC, LexStat
    from .compat.partial import Partial
    from .correspondences.api import patterns
    from .errors import InputError
    from .exports.api import export
    from .model import Model
    from .phylogeny.api import tree
    from .report.api import write_report
    from .review.merging import merge

__version__ = "0.2.0"

# Every start of cldfbench imports this package, so the public names load on first use.
_MODULE_OF = {
    "detect": "cognates.detection",
    "Result": "cognates.result",
    "Model": "model",
    "evaluate": "cognates.evaluation",
    "upgma": "clustering",
    "infomap": "clustering",
    "InputError": "errors",
    "align": "alignment.api",
    "align_pairs": "alignment.api",
    "LexStat": "compat.lexstat",
    "IWDSC": "compat.lexstat",
    "Alignments": "compat.alignments",
    "Partial": "compat.partial",
    "patterns": "correspondences.api",
    "export": "exports.api",
    "tree": "phylogeny.api",
    "merge": "review.merging",
    "write_report": "report.api",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
