"""
Train the calibrated method on datasets with experts' judgements, for use with --model.
"""

import argparse

from cldf_iwsa import cli_util


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("datasets", metavar="DATASET", nargs="+", help=cli_util.DATASET_HELP)
    cli_util.add_reading(parser)
    cli_util.add_output(parser, "FILE", "the model file to write", required=True)
    parser.add_argument(
        "--without-families",
        nargs="+",
        default=(),
        metavar="FAMILY",
        help="leave out the languages of these families, so that the model can be tested on them",
    )
    cli_util.add_seed(parser)
    cli_util.add_threads(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.files.destination import check_file
    from cldf_iwsa.formats.source import open_source
    from cldf_iwsa.training.corpus import train_model

    sources = [open_source(dataset, **cli_util.reading(args)) for dataset in args.datasets]
    check_file(args.output, args.force, (file for source in sources for file in source.files))
    model = train_model(
        sources,
        without_families=args.without_families,
        seed=args.seed,
        threads=args.threads,
        progress=True,
    )
    model.save(args.output, args.force)
    notes = (f"{source.name}: {note}" for source in sources for note in source.notes)
    print(*notes, f"Wrote {args.output}", sep="\n")
