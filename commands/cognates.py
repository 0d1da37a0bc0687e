"""
Find the cognate sets in a wordlist, and write them with it as a new CLDF dataset.

Several datasets are joined by their concepts.
"""

import argparse
from pathlib import Path

from cldf_iwsa import cli_util


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser, "+")
    cli_util.add_output(parser, "DIR", "the new dataset's folder; if not given, NAME-cognates")
    cli_util.add_detection_options(parser)
    parser.add_argument(
        "--extend",
        action="store_true",
        help="keep the experts' judgements, learn from them, and place the other forms",
    )
    parser.add_argument(
        "--no-alignments", action="store_true", help="leave the Alignment column empty"
    )


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.cognates.detection import detect
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.formats.output import check_output, written_lines

    source = open_sources(args.dataset, args.partial, **cli_util.reading(args))
    output = args.output or Path(f"{source.name}-cognates")
    check_output(source, output, args.force)
    result = detect(source, extend=args.extend, **cli_util.detection_options(args))
    metadata = result.write(output, args.force, alignments=not args.no_alignments)
    print(*result.summary(), *written_lines(source, metadata), sep="\n")
