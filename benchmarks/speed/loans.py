"""Families and loans, beside `lingrex.borrowing`."""

from collections.abc import Iterator
from functools import partial

from lingpy import Wordlist

from cldf_iwsa import detect
from cldf_iwsa.formats.source import open_source

from ..common import CLDFBENCH, process, seconds
from ..lexstat import RUNS, lingpy_rows, open_dataset
from . import Case, Row

CONTACT = "loans/seabor-half"


def rows(case: Case) -> Iterator[Row]:
    from lingrex.borrowing import external_cognates, internal_cognates

    for name, flags in (("within families", []), ("across families", ["--across-families"])):
        whole = process(CLDFBENCH, "iwsa.cognates", case.dataset, *flags)
        yield Row(f"cognates, {name}", "command", whole.seconds, None, whole.peak_mb)

    dataset = case.data / CONTACT
    wordlist, (header, *forms) = (
        open_source(dataset).wordlist,
        lingpy_rows(open_dataset(dataset)).values(),
    )
    table = [[*header, "family"], *([*form, wordlist.families[form[1]]] for form in forms)]

    def by_lingrex() -> None:
        from lingrex.cognates import common_morpheme_cognates

        peer = Wordlist(dict(enumerate(table)))
        internal_cognates(peer, runs=RUNS, ref="cogids")
        common_morpheme_cognates(peer, cognates="cogids", ref="cogid", morphemes=None)
        external_cognates(peer, cognates="cogid", threshold=0.35)

    peer = seconds(by_lingrex, repeats=1)
    yield Row(
        f"sets and shared words of {CONTACT}", "Python", seconds(partial(detect, wordlist)), peer
    )
    whole = process(CLDFBENCH, "iwsa.cognates", dataset)
    yield Row(f"sets and shared words of {CONTACT}", "command", whole.seconds, peer, whole.peak_mb)
