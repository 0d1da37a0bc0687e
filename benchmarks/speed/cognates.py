"""Finding and scoring cognate sets."""

from collections.abc import Iterator
from functools import partial

from cldf_iwsa import detect
from cldf_iwsa.formats.source import open_source

from ..common import CLDFBENCH, lexstat, process, seconds
from . import Case, Row


def rows(case: Case) -> Iterator[Row]:
    peer = lexstat(case.dataset, case.reuse)
    yield Row("LexStat-Infomap itself", "script", peer["whole_seconds"], None, peer["peak_mb"])
    wordlist = open_source(case.dataset).wordlist
    for method in ("calibrated", "iwdsc"):
        whole = process(CLDFBENCH, "iwsa.cognates", case.dataset, "--method", method)
        yield Row(
            f"cognates, {method}", "command", whole.seconds, peer["whole_seconds"], whole.peak_mb
        )
        in_process = seconds(partial(detect, wordlist, method), repeats=5)
        yield Row(f"cognates, {method}", "Python", in_process, peer["process_seconds"])
    for name, options in (("one thread", {"threads": 1}), ("Infomap", {"cluster": "infomap"})):
        yield Row(
            f"cognates, {name}",
            "Python",
            seconds(partial(detect, wordlist, **options)),
            peer["process_seconds"],
        )
    whole = process(CLDFBENCH, "iwsa.evaluate", case.dataset, case.judged)
    yield Row("evaluate", "command", whole.seconds, None, whole.peak_mb)
