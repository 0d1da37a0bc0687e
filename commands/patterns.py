"""
Find the sound correspondence patterns of a dataset's cognate sets, and its irregular words.
"""

import argparse
from itertools import islice
from typing import TYPE_CHECKING

from cldf_iwsa import cli_util
from cldf_iwsa.errors import count, some

if TYPE_CHECKING:
    from cldf_iwsa.cognates.study import Study

_SHOWN = 5


def register(parser: argparse.ArgumentParser) -> None:
    add_sets(parser)
    parser.add_argument(
        "--languages", nargs="+", metavar="ID", help="only these languages, by ID or name"
    )
    cli_util.add_output(parser, "FOLDER", "for the tables, as a CLDF dataset; else a summary only")


def add_sets(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    cli_util.add_cognates_choice(parser)
    parser.add_argument(
        "--partial", action="store_true", help="of a TSV's columns COGID and COGIDS, use the second"
    )
    cli_util.add_threads(parser)


def open_study(args: argparse.Namespace, is_folder: bool) -> "Study":
    """The dataset, once it is clear that the output can be written."""
    from cldf_iwsa._compute.parallel import Workers
    from cldf_iwsa.cognates.study import Study
    from cldf_iwsa.formats.output import check_derived

    workers = Workers(args.threads, progress=True)
    study = Study.open(args.dataset, args.cognates, args.partial, workers, **cli_util.reading(args))
    if args.output:
        check_derived(study.source, args.output, is_folder, args.force)
    return study


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.correspondences.api import patterns

    found = patterns(open_study(args, is_folder=True), languages=args.languages)
    written = f"Wrote {found.write(args.output, args.force)}" if args.output else None
    recurring = int((found.cover.sets > 1).sum())
    print(f"{count(len(found), 'pattern')}, of which {recurring:,} recur in two sets or more.")
    for pattern in islice(found, _SHOWN):
        sounds = some((f"{language} {sound}" for language, sound in pattern.sounds.items()), 6)
        context = f" / {pattern.context}" * bool(pattern.context)
        print(f"  {pattern.number}: {sounds}{context} ({count(pattern.sets, 'set')})")
    print(f"{count(len({each.form for each in found.irregular}), 'irregular word')}.")
    for each in found.irregular[:_SHOWN]:
        print(
            f"  {each.language} {found.study.aligned.alignment[each.row]} (form {each.form}): "
            f"{each.found} where pattern {each.pattern} has {each.expected}"
        )
    notes = *found.unchecked_notes, *found.evidence_notes
    print(*notes, written or "For all of them, name a folder with --output.", sep="\n")
