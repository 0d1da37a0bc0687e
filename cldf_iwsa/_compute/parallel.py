"""Threads and progress for kernels that release the GIL, and pauses of Python's collector."""

import atexit
import gc
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from ..errors import InputError

_SECONDS_BEFORE_PROGRESS = 1.0
_JOBS_AHEAD_PER_THREAD = 8


@dataclass(frozen=True)
class Workers:
    threads: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.threads is not None and self.threads < 1:
            raise InputError(f"At least one thread is needed, not {self.threads}.")

    def map[Job, Output](
        self, work: Callable[[Job], Output], jobs: Sequence[Job], title: str = ""
    ) -> Iterator[Output]:
        """The jobs' results in the jobs' order, so that sums never depend on the threads."""
        results = self._in_order(work, jobs)
        if not (self.progress and title):
            return results
        return _with_bar(results, title, len(jobs))

    def run[Job](self, work: Callable[[Job], object], jobs: Sequence[Job], title: str = "") -> None:
        deque(self.map(work, jobs, title), maxlen=0)

    def _in_order[Job, Output](
        self, work: Callable[[Job], Output], jobs: Sequence[Job]
    ) -> Iterator[Output]:
        threads = min(self.threads or os.process_cpu_count() or 1, len(jobs))
        if threads <= 1:
            yield from map(work, jobs)
            return
        pool = ThreadPoolExecutor(threads)
        waiting = iter(jobs)
        running: deque[Future[Output]] = deque()
        try:
            # Running only a few jobs ahead bounds the memory that their results take.
            running += (
                pool.submit(work, job) for job in islice(waiting, _JOBS_AHEAD_PER_THREAD * threads)
            )
            while running:
                yield running.popleft().result()
                running += (pool.submit(work, job) for job in islice(waiting, 1))
        finally:
            pool.shutdown(cancel_futures=True)


def _with_bar[Output](results: Iterator[Output], title: str, jobs: int) -> Iterator[Output]:
    """Its clock starts after the first job, which may have had to compile."""
    from tqdm import tqdm

    yield from islice(results, 1)
    layout = "{desc}: {percentage:3.0f}% |{bar:30}| {remaining} left"
    timing = {"delay": _SECONDS_BEFORE_PROGRESS, "mininterval": 0.5}
    yield from tqdm(results, title, jobs, initial=1, leave=False, bar_format=layout, **timing)


@contextmanager
def paused_collector() -> Iterator[None]:
    """Making many small lists costs twice as much while the cycle collector looks on."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def rare_collections() -> Iterator[None]:
    """For a whole command, whose imports make many objects that never become garbage."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # Nor is it any use to search them as the process ends.
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
