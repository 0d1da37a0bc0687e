"""
Predict the words that a language or a proto-language lacks, from its cognate sets.
"""

import argparse

from cldf_iwsa import cli_util
from cldf_iwsa.errors import count

from .patterns import add_sets, open_study


def register(parser: argparse.ArgumentParser) -> None:
    add_sets(parser)
    parser.add_argument(
        "--languages", nargs="+", metavar="ID", required=True, help="whose words, by ID or name"
    )
    cli_util.add_output(parser, "FILE", "a new CSV file", required=True)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.correspondences.api import patterns
    from cldf_iwsa.correspondences.tables import write_predictions

    study = open_study(args, is_folder=False)
    found = patterns(study)
    tally = write_predictions(study, found.missing(args.languages), args.output, args.force)
    print(
        f"Predicted {count(tally['words'], 'missing word')}, {tally['likely']:,} of them likely "
        f"(0.5 or more). For {tally['matched']:,}, the language has a word that matches."
    )
    print(*found.evidence_notes, f"Wrote {args.output}", sep="\n")
