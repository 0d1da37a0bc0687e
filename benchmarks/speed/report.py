"""The report, the tables of its evidence, and the way to EDICTOR and back."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cldf_iwsa import export
from cldf_iwsa.report.api import write_report
from cldf_iwsa.review.merging import merge
from tests import browser

from ..common import CLDFBENCH, process, seconds
from . import Case, Row


def rows(case: Case) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        page, edited = Path(folder) / "report.html", Path(folder) / "edited.tsv"
        in_process = seconds(partial(write_report, case.judged, page, force=True))
        whole = process(CLDFBENCH, "iwsa.report", case.judged)
        name = f"report of {page.stat().st_size / 1e6:.1f} MB"
        yield Row(name, "command", whole.seconds, None, whole.peak_mb)
        yield Row(name, "Python", in_process)
        if browser.is_installed():
            yield Row("report, until its overview is drawn", "Chromium", _opening_seconds(page))
        for format in ("correspondences", "information", "edictor"):
            options = ("--format", format, "--output", "out")
            whole = process(CLDFBENCH, "iwsa.export", case.judged, *options)
            yield Row(f"export, {format}", "command", whole.seconds, None, whole.peak_mb)
        export(case.judged, "edictor", edited)
        whole = process(CLDFBENCH, "iwsa.merge", case.judged, edited)
        yield Row("merge", "command", whole.seconds, None, whole.peak_mb)
        yield Row("merge", "Python", seconds(partial(merge, case.judged, edited)))


def _opening_seconds(page: Path) -> float:
    with browser.chromium() as chromium:
        chromium.get(page.as_uri())
        chromium.find_element("css selector", "canvas")
        after_a_frame = "requestAnimationFrame(() => arguments[0](performance.now()))"
        return chromium.execute_async_script(after_a_frame) / 1000
