"""Cognate detection for multilingual wordlists."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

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
    "Partial": "compat.partial",
    "export": "exports.api",
    "tree": "phylogeny.api",
    "merge": "review.merging",
    "write_report": "report.api",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
