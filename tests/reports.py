"""Fixtures for the tests of the report, each of which runs in Chromium and in Firefox."""

import pytest

from cldf_iwsa import detect, write_report

from . import browser
from .test_export_tools import require


@pytest.fixture(scope="session", params=browser.PROGRAMS)
def _window(request, tmp_path_factory):
    require(browser.is_installed(request.param), " or ".join(browser.PROGRAMS[request.param]))
    downloads = tmp_path_factory.mktemp("downloads")
    with browser.start(request.param, downloads) as started:
        yield browser.Page(started, downloads)


@pytest.fixture
def page(_window):
    yield _window
    errors = _window.errors.copy()
    _window.reset()
    assert errors == []


@pytest.fixture(scope="session")
def ours(tmp_path_factory):
    """Our sets for the example, and the folder with them and their report."""
    folder = tmp_path_factory.mktemp("report")
    result = detect("example")
    write_report(result.write(folder / "sets"), folder / "report.html")
    return result, folder


@pytest.fixture
def example(page, ours):
    return page.open(ours[1] / "report.html")
