"""Keeping Python's own memory management out of the way."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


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
