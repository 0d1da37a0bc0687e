"""What the commands share. Every start of cldfbench imports this, so it imports nothing heavy."""

import argparse
import codecs
import functools
import io
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from ._compute.parallel import rare_collections
from .errors import InputError
from .options import (
    CLUSTERINGS,
    CODING_CHOICES,
    DEFAULT_METHOD,
    DEFAULT_PAIR_CANDIDATES,
    LAYOUTS,
    METHODS,
    SOUND_SCORERS,
    Reading,
)

Run = Callable[[argparse.Namespace], int | None]

DATASET_HELP = (
    "a CLDF metadata file or its folder, a workbook, a CSV or LingPy TSV file, "
    "a cldfbench dataset's module or ID, or `example` for the bundled wordlist"
)
_HOW_TO_INSTALL = {
    **dict.fromkeys(("torch", "matplotlib"), "Install cldf_iwsa with its extra [train]."),
    "gensim": "Install it from conda-forge, or cldf_iwsa with its extra [phon2vec].",
}
_DETECTION_OPTIONS = (
    *("method", "cluster", "threshold", "languages", "concepts", "partial", "scorer", "model"),
    *("pair_candidates", "seed", "threads", "donors", "across_families"),
)
FILES_HELP = "phoible:TABLE names PHOIBLE's feature table; or give a file from iwsa.embed"


def _plainly(error: UnicodeError) -> tuple[str, int]:
    """For a terminal that lacks a character: a tree's lines in ASCII, and else its escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_LINES)
    return text.encode("ascii", "backslashreplace").decode(), error.end


_LINES, _PLAINLY = str.maketrans("─│┬├└┌┼", "-|++`++"), "cldf_iwsa.plainly"
codecs.register_error(_PLAINLY, _plainly)


def command(run: Run) -> Run:
    """One message and a true exit status, where cldfbench would give a traceback or 0."""

    @functools.wraps(run)
    def guarded(args: argparse.Namespace) -> int:
        is_main = threading.current_thread() is threading.main_thread()
        # Being terminated then cleans up unfinished output, as Ctrl-C does.
        handler = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors=_PLAINLY)
        try:
            with rare_collections():
                return run(args) or 0
        except KeyboardInterrupt:
            return _fail("Interrupted.", 130)
        except InputError as error:
            return _fail(str(error))
        except ModuleNotFoundError as error:
            library = (error.name or "").partition(".")[0]
            if library not in _HOW_TO_INSTALL:
                raise
            return _fail(f"This needs {library}. {_HOW_TO_INSTALL[library]}")
        except MemoryError:
            return _fail(
                "Out of memory. Select fewer --languages or --concepts, or use fewer --threads."
            )
        except OSError as error:
            return _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        finally:
            if handler is not None:
                signal.signal(signal.SIGTERM, handler)

    return guarded


def _fail(message: str, status: int = 1) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return status


def add_dataset(parser: argparse.ArgumentParser, nargs: str | None = None) -> None:
    parser.add_argument("dataset", metavar="DATASET", nargs=nargs, help=DATASET_HELP)
    add_reading(parser)


def add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading a dataset").add_argument
    add("--sheet", metavar="NAME", help="a workbook's sheet, by name or number")
    add("--layout", choices=LAYOUTS, help="of a table; long has one form in each row")
    add("--profile", type=Path, metavar="FILE", help="an orthography profile, for a spelling")
    add("--asjp", action="store_true", help="the words are in ASJP's code")
    add("--entry-point", metavar="NAME", help="where cldfbench finds an installed dataset's ID")


def reading(args: argparse.Namespace) -> Reading:
    """Those of these options that were given."""
    given = {name: getattr(args, name) for name in Reading.__annotations__}
    return cast(Reading, {name: value for name, value in given.items() if value})


def add_output(
    parser: argparse.ArgumentParser, metavar: str, help: str, required: bool = False
) -> None:
    parser.add_argument("--output", metavar=metavar, type=Path, required=required, help=help)
    parser.add_argument("--force", action="store_true", help="replace an earlier output")


def add_cognates_choice(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cognates",
        metavar="WHOSE",
        help="which sets to use: expert, inferred, or a method's name; "
        "if not given, the CognateTable's",
    )


def add_selection(parser: argparse.ArgumentParser) -> None:
    for name in ("languages", "concepts"):
        parser.add_argument(
            f"--{name}", nargs="+", metavar="ID", help=f"only these {name}, by ID or name"
        )


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for random choices")


def add_threads(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--threads", type=int, metavar="N", help="if not given, all cores")


def add_detection_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", choices=METHODS, help=f"if not given, {DEFAULT_METHOD}")
    parser.add_argument(
        "--cluster", choices=CLUSTERINGS, default=CLUSTERINGS[0], help="the clustering"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="T",
        help="from 0 to 1; a higher one makes larger sets; if not given, the method's own",
    )
    parser.add_argument("--partial", action="store_true", help="judge each morpheme on its own")
    parser.add_argument(
        "--donors", nargs="+", metavar="LANGUAGE", help="languages that lent words, by ID or name"
    )
    parser.add_argument(
        "--across-families", action="store_true", help="let a set hold words of several families"
    )
    add_selection(parser)
    parser.add_argument(
        "--scorer",
        metavar="S",
        help=f"another sound model than the method's own: iwdsc, {', '.join(SOUND_SCORERS)}; "
        + FILES_HELP,
    )
    parser.add_argument("--model", type=Path, metavar="FILE", help="a trained or saved model")
    parser.add_argument(
        "--pair-candidates",
        type=float,
        metavar="D",
        help="nwdsc and iwdsc learn correspondences from words closer than this; "
        f"if not given, {DEFAULT_PAIR_CANDIDATES}; the paper has 1.2",
    )
    add_seed(parser)
    add_threads(parser)


def detection_options(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments for `detect`."""
    return {"progress": True, **{name: getattr(args, name) for name in _DETECTION_OPTIONS}}


_HELP = {
    "loans": "marked loans count as missing, as sets of their own, or like any word",
    "synonyms": "use all forms of a language for a concept, or the first in the dataset",
    "doubtful": "judgements marked as doubtful count like any other, or as missing",
    "distance": "languages differ by their cognate sets, or by how alike their words are",
    "labels": "what the taxa are named after",
    "ascertainment": "for BEAST: a column of zeros for each concept, or one for all",
    "morphemes": "partial sets count one by one, or join whole words that share all morphemes, "
    "any of them, or the concept's commonest",
    "substitution": "for beast-xml: binary covarion, or two states with gamma rates",
    "clock": "for beast-xml",
    "singletons": "what becomes of sets that only one language has",
    "spanning": "a set that spans concepts is a character in each, or one character",
}
_SHARED_CHOICES = ("loans", "synonyms", "doubtful", "distance", "labels", "morphemes")
_SHARED = (
    *_SHARED_CHOICES,
    *("cognates", "partial", "languages", "concepts", "threads"),
    *("min_language_coverage", "min_concept_coverage"),
)


def add_coding_choice(parser: argparse.ArgumentParser, name: str) -> None:
    choices = CODING_CHOICES[name]
    parser.add_argument(f"--{name}", choices=choices, default=choices[0], help=_HELP[name])


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    add_cognates_choice(parser)
    parser.add_argument(
        "--partial", action="store_true", help="of a TSV's columns COGID and COGIDS, use the second"
    )
    add_selection(parser)
    for own, other in (("language", "concepts"), ("concept", "languages")):
        parser.add_argument(
            f"--min-{own}-coverage",
            type=float,
            default=0,
            metavar="SHARE",
            help=f"leave out each {own} with forms for less than this share of the {other}, 0 to 1",
        )
    for name in _SHARED_CHOICES:
        add_coding_choice(parser, name)
    add_threads(parser)


def shared_options(args: argparse.Namespace, *others: str) -> dict[str, Any]:
    """The arguments for `export` or `tree`."""
    chosen = {name: getattr(args, name) for name in (*_SHARED, *others)}
    return {"progress": True, **chosen, **reading(args)}
