"""The report, the tables of its evidence, and the way to EDICTOR and back."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from selenium.webdriver import Keys

from cldf_iwsa import export
from cldf_iwsa.report.api import write_report
from cldf_iwsa.review.merging import merge
from tests import browser

from ..common import CLDFBENCH, process, seconds
from . import Case, Row

_CONCEPTS = 5  # from the head of the queue
# Move, undo, new set, undo, join, loan, and confirm the concept.
_DECISIONS = "musuJlC"
# A timer that is set in an animation frame fires when that frame has been drawn.
_NEXT_FRAME = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
_TIME_KEYS = """addEventListener("keydown", ({ timeStamp }) => requestAnimationFrame(() =>
    setTimeout(() => (window.untilDrawn = performance.now() - timeStamp))), true)"""


def rows(case: Case) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        page, edited = Path(folder) / "report.html", Path(folder) / "edited.tsv"
        in_process = seconds(partial(write_report, case.judged, page, force=True))
        whole = process(CLDFBENCH, "iwsa.report", case.judged)
        name = f"report of {page.stat().st_size / 1e6:.1f} MB"
        yield Row(name, "command", whole.seconds, None, whole.peak_mb)
        yield Row(name, "Python", in_process)
        for program in filter(browser.is_installed, browser.PROGRAMS):
            yield from _in_browser(program, page)
        for format in ("correspondences", "information", "edictor"):
            options = ("--format", format, "--output", "out")
            whole = process(CLDFBENCH, "iwsa.export", case.judged, *options)
            yield Row(f"export, {format}", "command", whole.seconds, None, whole.peak_mb)
        export(case.judged, "edictor", edited)
        whole = process(CLDFBENCH, "iwsa.merge", case.judged, edited)
        yield Row("merge", "command", whole.seconds, None, whole.peak_mb)
        yield Row("merge", "Python", seconds(partial(merge, case.judged, edited)))


def _in_browser(program: str, path: Path) -> Iterator[Row]:
    with browser.start(program, path.parent) as started:
        page, name = browser.Page(started, path.parent), program.capitalize()
        opening = [page.open(path).browser.execute_async_script(_NEXT_FRAME) for _ in range(3)]
        yield Row("report, until its overview is drawn", name, median(opening) / 1000)
        page.run(_TIME_KEYS)
        times = []
        for _ in range(_CONCEPTS):
            page.press("n").settle()
            for key in _DECISIONS:
                page.press(key).settle()
                if page.texts("dialog"):
                    page.press(Keys.ENTER).settle()
                times.append(page.run("return window.untilDrawn") / 1000)
        assert not page.errors and "Confirmed" in page.text("#message")
        yield Row("a decision, until it is drawn: the median", name, median(times))
        yield Row("a decision, until it is drawn: the slowest", name, max(times))
