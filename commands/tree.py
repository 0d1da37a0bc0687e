"""
Draw a quick neighbour-joining or UPGMA tree of the languages, with bootstrap support.
"""

import argparse
import sys
from pathlib import Path

from cldf_iwsa import cli_util
from cldf_iwsa.errors import InputError
from cldf_iwsa.options import ALGORITHMS, DEFAULT_BOOTSTRAP, TREE_FORMATS, tree_format


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument(
        "--algorithm", choices=ALGORITHMS, default=ALGORITHMS[0], help="neighbour joining or UPGMA"
    )
    parser.add_argument(
        "--bootstrap",
        type=int,
        default=DEFAULT_BOOTSTRAP,
        metavar="N",
        help="how often to resample the concepts; 0 for no support values",
    )
    parser.add_argument(
        "--outgroup", nargs="+", metavar="ID", help="root the tree here, and not at its midpoint"
    )
    parser.add_argument(
        "--reference",
        type=Path,
        metavar="FILE",
        help="a Newick or NEXUS tree, to which the generalised quartet distance is reported",
    )
    parser.add_argument(
        "--format",
        choices=TREE_FORMATS,
        help="if not given, by the suffix of --output: svg for .svg, text for .txt, else newick",
    )
    cli_util.add_output(parser, "PATH", "the new file; for cldf, a folder")
    cli_util.add_shared_options(parser)
    cli_util.add_seed(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa._compute.parallel import Workers
    from cldf_iwsa.cognates.study import Study
    from cldf_iwsa.formats.output import check_derived
    from cldf_iwsa.phylogeny.api import tree

    format = tree_format(args.format, args.output)
    if format == "cldf" and not args.output:
        raise InputError("A CLDF dataset is a folder. Name it with --output.")
    workers = Workers(args.threads, progress=True)
    study = Study.open(args.dataset, args.cognates, args.partial, workers, **cli_util.reading(args))
    if args.output:
        check_derived(study.source, args.output, format == "cldf", args.force, args.reference)
    own = ("algorithm", "bootstrap", "outgroup", "reference", "seed")
    found = tree(study, **cli_util.shared_options(args, *own))
    if args.output:
        found.write(args.output, format, args.force)
        print(found, *found.summary(), f"Wrote {args.output}", sep="\n")
    else:
        # Newick or SVG may go into a pipe, so nothing else goes with it.
        print(found.text(format))
        print(*found.summary(), sep="\n", file=sys.stdout if format == "text" else sys.stderr)
