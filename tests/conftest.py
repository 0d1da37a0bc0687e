import logging
from pathlib import Path
from typing import NamedTuple

import pytest
from cldfbench.__main__ import main
from hypothesis import HealthCheck, settings

# Seeded and quick; no deadline, since the first example may wait for a kernel to compile.
settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def iwsa(capsys, tmp_path, monkeypatch):
    """Run a command through cldfbench's own `main`, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(command, *arguments):
        capsys.readouterr()
        words = ["--no-config", f"iwsa.{command}", *map(str, arguments)]
        status = main(words, log=logging.getLogger("tests"))
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def shared():
    if not SHARED.is_dir():
        pytest.skip("the public datasets are not beside the checkout, in ../shared")
    return SHARED
