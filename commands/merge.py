"""
Take corrections back from EDICTOR or the report, and write them with the dataset as a new one.

Sets whose members or alignments were changed become expert judgements, and so do sets with `yes`
in the column CONFIRMED. All others keep their IDs and status. Corrected TOKENS, loan marks and
notes go into the forms, beside the values that they replace.
"""

import argparse
from pathlib import Path

from cldf_iwsa import cli_util


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument(
        "edited", metavar="EDITED", type=Path, help="the edited export, or the report's corrections"
    )
    cli_util.add_output(parser, "DIR", "the new dataset's folder; if not given, NAME-merged")
    parser.add_argument("--partial", action="store_true", help="if the export had this option")


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.formats.output import written_lines
    from cldf_iwsa.review.merging import merge

    source = open_sources(args.dataset, args.partial, **cli_util.reading(args))
    output = args.output or Path(f"{source.name}-merged")
    merged = merge(source, args.edited)
    metadata = merged.write(output, args.force)
    print(*merged.summary(), *written_lines(source, metadata), sep="\n")
