"""
Align the cognate sets of a dataset, or the words of a .psa or .msa file.
"""

import argparse
from pathlib import Path

from cldf_iwsa import cli_util
from cldf_iwsa.cli_util import FILES_HELP
from cldf_iwsa.errors import InputError, some
from cldf_iwsa.options import ALIGNERS, DEFAULT_ALIGNER


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="INPUT", help=f"a .psa or .msa file, or else {cli_util.DATASET_HELP}"
    )
    cli_util.add_reading(parser)
    cli_util.add_output(parser, "PATH", "of the input's kind: a file, or a folder for CLDF", True)
    parser.add_argument(
        "--scorer",
        default=DEFAULT_ALIGNER,
        metavar="S",
        help=f"one of {', '.join(ALIGNERS)}; {FILES_HELP}",
    )
    cli_util.add_cognates_choice(parser)
    parser.add_argument(
        "--keep", action="store_true", help="leave a dataset's sets that are aligned as they are"
    )
    cli_util.add_threads(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.bdpa import SUFFIXES

    is_file = Path(args.input).suffix.lower() in SUFFIXES
    print(*(_align_file(args) if is_file else _align_dataset(args)), sep="\n")


def _scorer_file(args: argparse.Namespace) -> Path:
    return Path(args.scorer.removeprefix("phoible:"))


def _align_file(args: argparse.Namespace) -> list[str]:
    from cldf_iwsa.alignment.api import align_file
    from cldf_iwsa.formats.bdpa import read_alignments, write_alignments
    from cldf_iwsa.formats.files.destination import check_file

    path = Path(args.input)
    if args.cognates or args.keep or cli_util.reading(args):
        raise InputError(
            f"--cognates, --keep, --profile and the like are for datasets, not for {path}."
        )
    check_file(args.output, args.force, [path, _scorer_file(args)])
    file = align_file(read_alignments(path), args.scorer, args.threads)
    write_alignments(args.output, file, args.force)
    words = sum(len(block.rows) for block in file.blocks)
    return [f"Aligned {words:,} words.", f"Wrote {args.output}"]


def _align_dataset(args: argparse.Namespace) -> list[str]:
    from cldf_iwsa._compute.parallel import Workers
    from cldf_iwsa.alignment.sets import align_judgements
    from cldf_iwsa.cognates.study import Study
    from cldf_iwsa.data.wordlist import MAX_SEGMENTS
    from cldf_iwsa.formats.aligned_table import (
        alignment_cells,
        is_one_table,
        with_aligned_sets,
        write_aligned_table,
    )
    from cldf_iwsa.formats.cldf.provenance import new_record
    from cldf_iwsa.formats.files.destination import check_file
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.formats.output import check_output, written_lines

    workers = Workers(args.threads, progress=True)
    source = open_sources(args.input, **cli_util.reading(args))
    written = [f"Wrote {args.output}"]
    if is_one_table(source):
        check_file(args.output, args.force, [*source.files, _scorer_file(args)])
        source = with_aligned_sets(source) if args.keep else source
    else:
        check_output(source, args.output, args.force)
    given = source.judgements(args.cognates)
    aligned = align_judgements(source.wordlist, given, workers, args.scorer, args.keep)
    if is_one_table(source):
        cells = alignment_cells(source, given, aligned)
        write_aligned_table(source, cells, args.output, args.force)
    else:
        scorer = Path(args.scorer).name  # A file's folder is the user's own affair.
        description = f"Cognate sets aligned automatically with the scorer {scorer}."
        options = {"scorer": scorer, "cognates": args.cognates, "keep": args.keep}
        metadata = Study(
            source, workers, unwritten=aligned, steps=[new_record(description, options)]
        ).write(args.output, args.force)
        written = written_lines(source, metadata)
    sets = {id_ for id_, text in zip(aligned.cognateset, aligned.alignment, strict=True) if text}
    lines = [f"Aligned {len(sets):,} cognate sets."]
    rows = zip(given.cognateset, given.alignment, aligned.alignment, strict=True)
    if args.keep and (
        changed := dict.fromkeys(id_ for id_, old, new in rows if old and old != new)
    ):
        lines.append(f"Fitted together, since their rows did not: {some(changed)}")
    if left := aligned.alignment.count(""):
        lines.append(f"Left out {left:,} forms with no segments, or more than {MAX_SEGMENTS}.")
    return [*lines, *source.notes, *written]
