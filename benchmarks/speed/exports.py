"""Exports and trees."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cldf_iwsa import export, tree
from cldf_iwsa.formats.source import Source, open_source
from cldf_iwsa.options import CHARACTER_FORMATS

from ..common import CLDFBENCH, process, seconds
from . import Case, Row

MATRIX_FORMATS = (*CHARACTER_FORMATS, "distances")


def lingpy_seconds(source: Source, output: Path) -> dict[str, float]:
    """LingPy's counterparts, on a wordlist that is already in memory, as ours is."""
    import lingpy
    from lingpy.convert.strings import write_nexus

    words, found = source.wordlist, source.judgements()
    columns = (
        words.language[found.form],
        words.concept[found.form],
        found.labels(words)[found.form],
    )
    table = {
        id_: [f"l{language}", f"c{concept}", int(set_) + 1]
        for id_, (language, concept, set_) in enumerate(zip(*columns, strict=True), 1)
    }

    def timed(work) -> float:
        # LingPy keeps its results in the wordlist, so each run needs a new one.
        fresh = [lingpy.Wordlist({0: ["doculect", "concept", "cogid"], **table}) for _ in range(3)]
        return seconds(lambda: work(fresh.pop()))

    return {
        "mrbayes": timed(partial(write_nexus, mode="mrbayes", filename=str(output))),
        "beast": timed(partial(write_nexus, mode="beastwords", filename=str(output))),
        "splitstree": timed(partial(write_nexus, mode="splitstree", filename=str(output))),
        "distances": timed(lambda wordlist: wordlist.calculate("dst")),
        "nj": timed(lambda wordlist: wordlist.calculate("tree", tree_calc="neighbor")),
        "upgma": timed(lambda wordlist: wordlist.calculate("tree", tree_calc="upgma")),
    }


def command_row(feature: str, *words: object) -> Row:
    whole = process(CLDFBENCH, *words)
    return Row(feature, "command", whole.seconds, None, whole.peak_mb)


def export_row(dataset: Path, format: str) -> Row:
    words = ("iwsa.export", dataset, "--format", format, "--output", "out")
    return command_row(f"export, {format}", *words)


def rows(case: Case) -> Iterator[Row]:
    source = open_source(case.judged)
    with tempfile.TemporaryDirectory() as folder:
        peer = lingpy_seconds(source, Path(folder) / "lingpy")
        for format in (*MATRIX_FORMATS, "graphml"):
            yield export_row(case.judged, format)
            work = partial(export, source, format, Path(folder) / format, force=True)
            yield Row(f"export, {format}", "Python", seconds(work), peer.get(format))
    for algorithm in ("nj", "upgma"):
        work = partial(tree, source, algorithm, bootstrap=0)
        yield Row(f"tree, {algorithm}, no bootstrap", "Python", seconds(work), peer[algorithm])
    yield command_row("tree, 100 bootstrap samples", "iwsa.tree", case.judged)


if __name__ == "__main__":
    # python -m benchmarks.speed.exports DATA: each matrix export of 424 languages, as a command.
    from ..common import parser_for, print_table

    bantu = parser_for(__doc__).parse_args().data.resolve() / "large" / "grollemundbantu"
    timings = (export_row(bantu, format) for format in MATRIX_FORMATS)
    lines = ([row.feature, f"{row.seconds:.2f}", f"{row.peak_mb:.0f}"] for row in timings)
    print_table(("large/grollemundbantu", "Seconds", "Peak MB"), lines)
