"""
Train a vector for each sound of a wordlist, for use as a --scorer.
"""

import argparse
from pathlib import Path

from cldf_iwsa import cli_util
from cldf_iwsa.errors import InputError
from cldf_iwsa.options import EMBEDDINGS


def register(parser: argparse.ArgumentParser) -> None:
    cli_util.add_dataset(parser)
    parser.add_argument("--method", choices=EMBEDDINGS, default="rnn", help="the model to train")
    cli_util.add_output(parser, "FILE", "the vectors, in word2vec's text format", required=True)
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help="also draw the sounds, as .svg, .png or .pdf"
    )
    parser.add_argument(
        "--epochs",
        type=int,
        metavar="N",
        help="if not given, the paper's number, and more for a short wordlist",
    )
    cli_util.add_seed(parser)


@cli_util.command
def run(args: argparse.Namespace) -> None:
    from cldf_iwsa.formats.files.destination import check_file
    from cldf_iwsa.formats.joining import open_sources
    from cldf_iwsa.formats.vectors import write_vectors
    from cldf_iwsa.training.embeddings import train_vectors

    source = open_sources(args.dataset, **cli_util.reading(args))
    for output in filter(None, (args.output, args.plot)):
        check_file(output, args.force, source.files)
    if args.plot:
        from cldf_iwsa.training.sound_plot import check_plot, plot_sounds

        if args.plot.resolve() == args.output.resolve():
            raise InputError(f"{args.plot} cannot hold both the vectors and the plot.")
        check_plot(args.plot)
    vectors = train_vectors(
        source.wordlist, args.method, epochs=args.epochs, seed=args.seed, progress=True
    )
    write_vectors(args.output, vectors, args.force)
    print(*source.notes, f"Wrote vectors for {len(vectors):,} sounds to {args.output}", sep="\n")
    if args.plot:
        plot_sounds(vectors, args.plot, args.force)
        print(f"Wrote {args.plot}")
