"""
Draft an orthography profile from a dataset's forms, to correct and then use with --profile.
"""

import argparse

from cldf_iwsa import cli_util
from cldf_iwsa.errors import InputError, count, listed


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_output(parser, "FILE", "the profile, as .tsv or .csv", required=True)
    parser.add_argument(
        "--languages", nargs="+", metavar="ID", help="only these languages, by ID or name"
    )


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.files.destination import check_file
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.formats.profile_draft import spelt_forms, write_draft

    if args.profile or args.asjp:
        raise InputError("A draft is made from the forms alone, so takes no --profile or --asjp.")
    source = open_sources(args.dataset, **cli_util.reading(args))
    check_file(args.output, args.force, source.files)
    forms = spelt_forms(source, args.languages)
    notes = write_draft(forms, args.output, args.force)
    print(
        *source.notes,
        f"Found {count(len(notes), 'grapheme')} in {count(len(forms), 'form')}.",
        sep="\n",
    )
    if unsure := [repr(grapheme) for grapheme, note in notes.items() if note]:
        print(f"Not IPA, so guessed or left as they are: {listed(unsure)}")
    print(f"Wrote {args.output}. Correct its column IPA, and name it with --profile.")
