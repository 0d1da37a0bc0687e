"""
Score cognate sets against experts' judgements.

With INFERRED, its sets are scored. Without it, a method runs on GOLD's words and is scored.
"""

import argparse
import json
import sys

from cldf_iwsa import cli_util


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a dataset with experts' judgements")
    parser.add_argument(
        "inferred", metavar="INFERRED", nargs="?", help="a dataset with the same form IDs"
    )
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    parser.add_argument(
        "--differences", metavar="FILE", help="write a CSV table of where the two disagree"
    )
    parser.add_argument("--force", action="store_true", help="replace an earlier such table")
    cli_util.add_reading(parser)
    cli_util.add_detection_options(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.cognates.evaluation import evaluate
    from cldf_iwsa.formats.joining import open_sources

    reading = cli_util.reading(args)
    gold = open_sources(args.gold, args.partial, **reading)
    options = {**reading, **cli_util.detection_options(args)}
    scores = evaluate(
        gold, args.inferred, differences=args.differences, force=args.force, **options
    )
    sys.stderr.writelines(f"{note}\n" for note in gold.notes)
    if args.json:
        print(json.dumps(scores))
    else:
        for name, value in scores.items():
            print(f"{name:<18} {value:.4f}")
