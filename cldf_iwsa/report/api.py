"""One self-contained page that shows a dataset's cognate sets with their evidence."""

import html
import json
import os
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from .._compute.parallel import Workers, paused_collector
from ..cognates.comparison import Comparison
from ..cognates.detection import detect
from ..data.judgements import Judgements
from ..errors import InputError
from ..formats.cldf.provenance import last_run, recorded_options
from ..formats.files.destination import new_file
from ..formats.source import Kind
from ..phylogeny.api import tree_svg
from ..phylogeny.subject import Subject, checked_workers
from .payload import payload, title_of

_FOLDER = Path(__file__).parent
_SCRIPTS = ("data", "parts", "overview", "concepts", "pairs", "review", "search", "app")


def write_report(
    source: Any,
    output: str | os.PathLike[str],
    *,
    cognates: Kind | None = None,
    partial: bool = False,
    profile: Any = None,
    threads: int | None = None,
    progress: bool = False,
    force: bool = False,
) -> Path:
    """Write the page for a dataset or a `Result`. The arguments are those of `iwsa.report`."""
    workers, path = checked_workers(threads, progress), Path(output)
    subject = Subject.open(source, cognates, partial, profile)
    subject.check_output(path, False, force)
    dataset, stored = subject.dataset, subject.find_judgements()
    if stored is None:
        result = detect(dataset, partial=partial, threads=threads, progress=progress)
        judgements, comparison = result.judgements, result.comparison
    else:
        judgements, comparison = stored, _comparison(subject, stored, workers)
    with paused_collector():
        data = payload(dataset, judgements, comparison, stored is not None and not subject.result)
    page = _page(title_of(dataset), data, tree_svg(dataset.wordlist, judgements))
    with new_file(path, force) as draft:
        draft.write_text(page, encoding="utf-8", newline="\n")
    return path


def _comparison(subject: Subject, judgements: Judgements, workers: Workers) -> Comparison:
    if subject.result:
        return subject.result.comparison
    source, wordlist = subject.dataset, subject.wordlist
    if len(set(wordlist.language[wordlist.usable].tolist())) < 2:
        raise InputError(f"{subject.name}: a report needs IPA segments in at least two languages.")
    experts = source.find_judgements("expert") if last_run(source).get("extend") else None
    return Comparison(wordlist, recorded_options(source, judgements), workers, experts=experts)


def _page(title: str, data: dict[str, Any], tree: str) -> str:
    def read(name: str) -> str:
        return (_FOLDER / name).read_text(encoding="utf-8")

    script = "\n".join(read(f"{name}.js") for name in _SCRIPTS)
    return Template(read("page.html")).substitute(
        title=html.escape(title),
        style=read("page.css"),
        tree=tree,
        # With no `<` in it, nothing that a user wrote can end the element.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
    )
