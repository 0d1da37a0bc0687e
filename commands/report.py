"""
Write one HTML page, which works offline, with a dataset's cognate sets and their evidence.

If the dataset has no sets, they are inferred for the page.
"""

import argparse
import os
from pathlib import Path

from cldf_iwsa import cli_util


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_output(parser, "FILE", "the page; if not given, NAME-report.html")
    cli_util.add_cognates_choice(parser)
    parser.add_argument(
        "--partial",
        action="store_true",
        help="prefer a TSV's COGIDS to its COGID; with no sets, judge each morpheme on its own",
    )
    cli_util.add_threads(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.report.api import write_report

    source = open_sources(args.dataset, args.partial, **cli_util.reading(args))
    path = write_report(
        source,
        args.output or Path(f"{source.name}-report.html"),
        cognates=args.cognates,
        partial=args.partial,
        threads=args.threads,
        progress=True,
        force=args.force,
        merge_arguments=_merge_arguments(args),
    )
    print(*source.notes, f"Wrote {path}", sep="\n")


def _merge_arguments(args: argparse.Namespace) -> list[str]:
    options = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={_relative(value)}")
        for name, value in {**cli_util.reading(args), "partial": args.partial}.items()
        if value
    ]
    path = Path(args.dataset)
    dataset = _relative(path) if path.is_absolute() else args.dataset
    return [f"./{dataset}" if dataset.startswith("-") else dataset, *options]


def _relative(value: object) -> str:
    """A page is made to be sent, so it does not tell where the user's folders lie."""
    if isinstance(value, Path) and value.is_absolute():
        return os.path.relpath(value) if value.anchor == Path.cwd().anchor else value.name
    return str(value)
