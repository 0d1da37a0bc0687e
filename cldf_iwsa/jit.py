"""The one place for numba's options."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from numba.core import event

_LANES_VERSION = crc32(Path(__file__).with_name("lanes.py").read_bytes())

log = logging.getLogger("cldf_iwsa")

# Kernels release the GIL and `parallel` spreads them over threads: numba's own `parallel=True`
# compiles several times slower, and can neither show progress nor be interrupted.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code for later runs."""
    # The cache watches only the kernel's own file, and names its entries after the function.
    function.__qualname__ += f"_{_LANES_VERSION:x}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither the installation nor the user's cache folder is writable.
        return numba.njit(**_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel that Python never calls.

    Keep it in its callers' file: numba's cache notices no edit to another file.
    """
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


class _CompilationNotice(event.Listener):
    announced = False

    def on_start(self, event: Any) -> None:
        module = event.data["dispatcher"].py_func.__module__
        if not self.announced and module.startswith("cldf_iwsa"):
            self.announced = True
            log.warning("Compiling for this machine. It takes some seconds, and only once.")

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
