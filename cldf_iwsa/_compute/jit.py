"""The one place for numba's options."""

import atexit
import logging
import subprocess
import sys
from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any
from zlib import crc32

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

log = logging.getLogger("cldf_iwsa")

# Kernels release the GIL and `parallel` spreads them over threads: numba's own `parallel=True`
# compiles several times slower, and can neither show progress nor be interrupted.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}


@cache
def _checksum(path: str) -> int:
    return crc32(Path(path).read_bytes())


def _imported_code(function: Callable[..., Any]) -> set[str]:
    """The other files whose compiled code a function may call."""
    imported = (getattr(value, "py_func", None) for value in function.__globals__.values())
    files = {each.__code__.co_filename for each in imported if isinstance(each, FunctionType)}
    return {*files, str(Path(__file__).with_name("lanes.py"))} - {function.__code__.co_filename}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code for later runs."""
    # The cache watches only the kernel's own file, but names its entries after the function.
    function.__qualname__ += f"_{sum(map(_checksum, _imported_code(function))):x}"
    try:
        compiled = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # Neither the installation nor the user's cache folder is writable.
        return numba.njit(**_OPTIONS)(function)
    load_or_compile = compiled.compile

    def despite_damage(signature: Any) -> Any:
        with global_compiler_lock:
            try:
                return load_or_compile(signature)
            except numba.NumbaError:
                raise
            except Exception:  # A damaged cache file fails to unpickle in any number of ways.
                compiled.recompile()  # This empties the cache.
                return load_or_compile(signature)

    compiled.compile = despite_damage
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel that Python never calls."""
    return numba.njit(**_HELPER_OPTIONS, forceinline=True)(function)


def inner_loop(function: Callable[..., Any]) -> Callable[..., Any]:
    """As `helper`, for code that allocates nothing: it then counts no references to arrays."""
    # `_nrt` has no public counterpart, so setup.cfg bounds numba's version.
    return numba.njit(**{**_HELPER_OPTIONS, "_nrt": False})(function)


def slots(*names: str) -> Any:
    """Names for the places of a row: `out[slots("a", "b").b]` is `out[1]`, in kernels too."""
    return namedtuple("Slots", names)(*range(len(names)))


@contextmanager
def helped_by(module: str) -> Iterator[None]:
    """If anything has to be compiled meanwhile, a second process runs this module.

    numba compiles one function at a time, but processes share its cache.
    """
    _WATCH.helper = module
    try:
        yield
    finally:
        _WATCH.helper = ""


class _CompilationWatch(event.Listener):
    announced, helper = False, ""

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if self.announced or not dispatcher.py_func.__module__.startswith("cldf_iwsa"):
            return
        self.announced = True
        log.warning("Compiling for this machine. It takes some seconds, and only once.")
        if self.helper and dispatcher.stats.cache_path:
            with suppress(OSError):  # It only saves time.
                silent: Any = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
                command = [sys.executable, "-P", "-m", self.helper]
                atexit.register(_end, subprocess.Popen(command, **silent))

    def on_end(self, event: Any) -> None:
        pass


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    process.wait()


_WATCH = _CompilationWatch()
event.register("numba:compile", _WATCH)
