"""Every `sh` and `python` block of the manual runs, page by page, in an empty folder."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
NEEDED_FOR = {
    "torch": r"iwsa\.(train|embed)",
    "gensim": "--method phon2vec",
    "pylexibank": "lexibank",
}


def blocks_of(page):
    # Installing is the business of `.ci/run`.
    return [
        block for block in BLOCK.findall(page.read_text("utf-8")) if "pip install" not in block[1]
    ]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks_of(page)], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    names, skipped = {}, []
    for language, code in blocks_of(page):
        needs = [library for library, sign in NEEDED_FOR.items() if re.search(sign, code)]
        if missing := [library for library in needs if not find_spec(library)]:
            skipped += missing
        elif language == "python":
            exec(code, names)
        else:
            done = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
    if skipped:
        pytest.skip(f"ran all examples but those that need {skipped[0]}")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w\- ]", "", h.lower()).replace(" ", "-") for h in headings
            ]
