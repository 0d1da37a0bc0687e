"""One self-contained page that shows a dataset's cognate sets with their evidence."""

import html
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Unpack

from .._compute.parallel import Workers, paused_collector
from ..cognates.detection import with_sets
from ..cognates.study import Studied, Study
from ..formats.files.destination import new_file
from ..formats.output import check_derived
from ..options import FilePath, Kind, Reading
from ..phylogeny.api import overview
from .corrections import next_commands
from .packing import packed_arrays, packed_json
from .payload import Payload, payload

_FOLDER = Path(__file__).parent
# Each calls `addView`, and the tabs stand in this order.
_VIEWS = ("overview", "concepts", "pairs", "review", "patterns", "loans", "search")
_SCRIPTS = (
    *("data", "folding", "parts", "address", "filter", "words"),
    *("decisions", "actions", "chooser", "saving", "queue"),
    *("heatmap", "sets", "why", "disagreements"),
    *_VIEWS,
    *("keys", "app"),
)


def write_report(
    source: Studied,
    output: FilePath,
    *,
    cognates: Kind | None = None,
    partial: bool = False,
    threads: int | None = None,
    progress: bool = False,
    force: bool = False,
    merge_arguments: Sequence[str] = (),
    **reading: Unpack[Reading],
) -> Path:
    """Write one HTML page, which works offline, with cognate sets and their evidence.

    source: a dataset's path, a pycldf Dataset, a LingPy Wordlist, or what `detect` or `merge` gave.
        If it has no sets, they are inferred for the page.
    output: the new file, which is returned. An existing one is replaced only with `force`.
    cognates: the `inferred` or `expert` sets, or a method's; by default, the CognateTable's.
    merge_arguments: the dataset and its options, for the `iwsa.merge` that the page shows.
    partial, threads, progress, reading: as for `detect`; `partial` prefers a table's COGIDS.
    """
    path = Path(output)
    given = Study.open(source, cognates, partial, Workers(threads, progress), **reading)
    check_derived(given.source, path, False, force)
    study = with_sets(given)
    order, distances, tree = overview(study.wordlist, study.judgements)
    with paused_collector():
        shown = payload(study, order, distances, is_for_the_page=study is not given)
    shown.data["commands"] = next_commands(study, merge_arguments)
    page = _page(shown, tree)
    with new_file(path, force) as draft:
        draft.write_text(page, encoding="utf-8", newline="\n")
    return path


def _page(shown: Payload, tree: str) -> str:
    def read(name: str) -> str:
        return (_FOLDER / name).read_text(encoding="utf-8")

    script = "\n".join(read(f"{name}.js") for name in _SCRIPTS)
    layout, arrays = packed_arrays(shown.arrays)
    return Template(read("page.html")).substitute(
        title=html.escape(shown.data["title"]),
        style=read("page.css"),
        tree=tree,
        data=packed_json({**shown.data, "arrays": layout}),
        arrays=arrays,
        rows=shown.rows,
        script=script,
        script_hash="sha256-" + b64encode(sha256(script.encode()).digest()).decode(),
    )
