"""
Write a dataset's cognate sets for MrBayes, BEAST, IQ-TREE, RAxML, SplitsTree, EDICTOR and others.
"""

import argparse

from cldf_iwsa import cli_util
from cldf_iwsa.options import DEFAULT_CHAIN_LENGTH, FORMATS, TREE_PRIORS

_CHOICES = ("singletons", "spanning", "ascertainment", "substitution", "clock")


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument("--format", choices=FORMATS, required=True, help="what to write")
    cli_util.add_output(parser, "PATH", "the new file; for cldf, a folder", required=True)
    cli_util.add_shared_options(parser)
    for name in _CHOICES:
        cli_util.add_coding_choice(parser, name)
    parser.add_argument(
        "--tree-prior",
        choices=TREE_PRIORS,
        help="for beast-xml; if not given, birth-death, or with ancient languages coalescent",
    )
    parser.add_argument(
        "--chain-length", type=int, default=DEFAULT_CHAIN_LENGTH, metavar="N", help="for beast-xml"
    )
    parser.add_argument(
        "--calibrations",
        metavar="FILE",
        help="for beast-xml: a table of ages, with the columns Languages, Min and Max",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="T",
        help="for graphml: the longest edge, from 0 to 1; if not given, the method's threshold",
    )


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.exports.api import export

    own = (*_CHOICES, "tree_prior", "chain_length", "calibrations", "threshold", "force")
    done = export(args.dataset, args.format, args.output, **cli_util.shared_options(args, *own))
    print(*done.notes, *(f"Wrote {path}" for path in (done.path, *done.side_tables)), sep="\n")
    if done.commands:
        print("Next, run:", *done.commands, sep="\n    ")
