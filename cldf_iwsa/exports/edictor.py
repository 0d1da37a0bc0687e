"""The file for EDICTOR, with every set aligned and a pattern's number for each column."""

from collections.abc import Iterable, Iterator

from .._compute.arrays import offsets_of
from .._compute.parallel import paused_collector
from ..cognates.study import Study
from ..formats.files.destination import new_file
from ..review.edictor import Line, exported_lines, joined, loan_marks, proposing, write_lines
from .job import Export, Job


def write_edictor(job: Job) -> Export:
    study = job.study
    with new_file(job.path, job.force) as draft, paused_collector():
        lines = exported_lines(study)
        write_lines(draft, list(_with_patterns(study, lines)) if study.found else lines)
    return Export(job.path)


def _with_patterns(study: Study, lines: Iterable[Line]) -> Iterator[Line]:
    """EDICTOR reads a set's first row, counts no bracketed column, and takes 0 for none."""
    from ..correspondences.cover import find_cover
    from ..correspondences.sites import find_sites

    aligned, traces = study.aligned, study.traces
    sites = find_sites(study.wordlist, aligned, traces, ~loan_marks(study))
    is_counted = ~traces.bracketed
    numbers = list(map(str, find_cover(sites).of_traces(sites)[is_counted].tolist()))
    starts = offsets_of(is_counted)[traces.offsets].tolist()
    for line in lines:
        own = (
            unit.row is not None and numbers[starts[unit.row] : starts[unit.row + 1]]
            for unit in line.units
        )
        parts = [each or ["0"] * len(u.tokens) for each, u in zip(own, line.units, strict=True)]
        line = proposing(line, aligned)
        yield line._replace(cells=line.cells | {"PATTERNS": joined(parts)})
