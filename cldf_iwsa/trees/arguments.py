"""The options that iwsa.export and iwsa.tree share. Commands import this at start-up."""

import argparse
from typing import Any

from .. import cli_util
from .options import CODING_CHOICES, DISTANCES, LABELS

_HELP = {
    "loans": "marked loans count as missing, as sets of their own, or like any word",
    "synonyms": "use all forms of a language for a concept, or the first in the dataset",
    "doubtful": "judgements marked as doubtful count like any other, or as missing",
    "singletons": "what becomes of sets that only one language has",
    "spanning": "a set that spans concepts is a character in each, or one character",
}
_SHARED_CHOICES = ("loans", "synonyms", "doubtful")
_SHARED = (
    *_SHARED_CHOICES,
    *("cognates", "partial", "languages", "concepts", "distance", "labels", "profile", "threads"),
    *("min_language_coverage", "min_concept_coverage"),
)


def add_coding_choice(parser: argparse.ArgumentParser, name: str) -> None:
    choices = CODING_CHOICES[name]
    parser.add_argument(f"--{name}", choices=choices, default=choices[0], help=_HELP[name])


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    cli_util.add_cognates_choice(parser)
    parser.add_argument(
        "--partial", action="store_true", help="of a TSV's columns COGID and COGIDS, use the second"
    )
    cli_util.add_selection(parser)
    for own, other in (("language", "concepts"), ("concept", "languages")):
        parser.add_argument(
            f"--min-{own}-coverage",
            type=float,
            default=0,
            metavar="SHARE",
            help=f"leave out each {own} with forms for less than this share of the {other}, 0 to 1",
        )
    for name in _SHARED_CHOICES:
        add_coding_choice(parser, name)
    parser.add_argument(
        "--distance",
        choices=DISTANCES,
        default=DISTANCES[0],
        help="languages differ by their cognate sets, or by how alike their words are",
    )
    parser.add_argument(
        "--labels", choices=LABELS, default=LABELS[0], help="what the taxa are named after"
    )
    cli_util.add_threads(parser)


def shared_options(args: argparse.Namespace, *others: str) -> dict[str, Any]:
    """The arguments for `export` or `tree`."""
    return {"progress": True, **{name: getattr(args, name) for name in (*_SHARED, *others)}}
