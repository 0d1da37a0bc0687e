"""Running part of a test in a child process, which may be killed or limited."""

import ctypes
import multiprocessing
import os
import sys
from pathlib import Path

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process limits")
_SECONDS_BEFORE_GIVING_UP = 300


class Child:
    def __init__(self, work):
        context = multiprocessing.get_context("fork")
        self._receiver, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=lambda: sender.send(work()), daemon=True)
        self._process.start()
        sender.close()

    def result(self):
        """What the work returned, or None if the child died first."""
        try:
            assert self._receiver.poll(_SECONDS_BEFORE_GIVING_UP)
            return self._receiver.recv()
        except EOFError:
            return None
        finally:
            self._process.kill()
            self._process.join()


def obey_permissions():
    """Give up all capabilities, since root would write to a read-only folder anyway."""
    version_3 = 0x20080522
    header, none = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    assert ctypes.CDLL(None).capset(header, none) == 0


def cap_memory(megabytes):
    """Allow so much beyond what the process has now."""
    import resource

    used = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    resource.setrlimit(resource.RLIMIT_AS, (used + (megabytes << 20),) * 2)
