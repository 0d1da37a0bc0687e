"""Output that appears whole or not at all.

A run writes into a hidden workspace beside its target, and moves the result into place at the end.
It holds a lock on the workspace, so a later run can tell what a killed one left behind.
"""

import errno
import glob
import json
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

from ...errors import InputError
from .tables import read_text, stored_file

_NEW, _EARLIER = "new", "earlier"
_RANDOM_BYTES = 4


def check_file(target: Path, force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any work is done, a file that could not be written or would harm another."""
    if target.exists() and any(path and path.exists() and path.samefile(target) for path in inputs):
        raise InputError(f"{target} is the input, which is never changed. Name another file.")
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file.")
    if target.exists() and not target.is_file():
        raise InputError(f"{target} is a device or a pipe. Name a file.")
    if target.exists() and (metadata := _wordlist_with(_real(target))):
        raise InputError(
            f"{target} is part of the dataset {metadata}, so not even --force replaces it. "
            "Name another file."
        )
    if target.exists() and not force:
        raise InputError(f"{target} exists. Use --force to replace it.")
    check_writable(target)


def _wordlist_with(file: Path) -> Path | None:
    """The metadata of a CLDF Wordlist that would lose this table, and perhaps experts' work."""
    for path in (each for folder in file.parents[:2] for each in folder.glob("*.json")):
        # Such a file may hold anything.
        with suppress(InputError, OSError, ValueError, LookupError, TypeError, RecursionError):
            metadata = json.loads(read_text(path))
            if str(metadata["dc:conformsTo"]).endswith("#Wordlist"):
                tables = (path.parent / unquote(table["url"]) for table in metadata["tables"])
                if file in map(_real, filter(None, map(stored_file, [path, *tables]))):
                    return path
    return None


def check_writable(target: Path) -> None:
    """Say now, and not after the work, that `target` cannot be put in place."""
    place = _real(target)
    parent = next((each for each in place.parents if each.exists()), place)
    if not parent.is_dir():
        raise InputError(f"{target} cannot be written, since {parent} is a file.")
    for path in (parent, place):
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only. Name another place with --output.")
    if os.path.ismount(place) or (place.is_dir() and place.samefile(os.curdir)):
        raise InputError(
            f"{target} is the current folder or a drive, which cannot be replaced as a whole. "
            "Name a new folder inside it."
        )


@contextmanager
def new_file(target: Path, force: bool) -> Iterator[Path]:
    """A path to write to, which becomes `target` once the block ends without an error."""
    check_file(target, force)
    with _workspace(target) as workspace:
        draft = workspace / f"{_NEW}{target.suffix}"
        draft.touch()
        yield draft
        _flush(draft)
        if not force:
            with suppress(OSError):  # Unlike a rename, a link replaces nothing. Not all disks can.
                os.link(draft, _real(target))
                return
        check_file(target, force)
        draft.replace(_real(target))


@contextmanager
def new_folder(target: Path, force: bool) -> Iterator[Path]:
    """As `new_file`, for a folder. The caller has checked that an existing one may go."""
    place = _real(target)
    with _workspace(target) as workspace:
        draft = workspace / _NEW
        draft.mkdir()
        yield draft
        if force and place.exists():
            for path in draft.rglob("*"):
                _flush(path)
            with suppress(FileNotFoundError):  # Another run has just moved it.
                place.rename(workspace / _EARLIER)
        with suppress(OSError):  # Windows renames nothing onto a folder, even an empty one.
            place.rmdir()
        try:
            draft.rename(place)
        except OSError as error:
            if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
                raise InputError(f"Another run has just written {target}.") from None
            raise


def clear_leftovers(target: Path) -> None:
    """Remove the workspaces of killed runs, and put back an output that one had moved aside."""
    place = _real(target)
    for workspace in place.parent.glob(
        glob.escape(_prefix(place)) + "[0-9a-f]" * 2 * _RANDOM_BYTES
    ):
        # A run locks its workspace before it puts anything there, so an empty one may be in use.
        with suppress(OSError):
            if not workspace.is_symlink() and any(workspace.iterdir()):
                with _lock(workspace) as is_abandoned:
                    if is_abandoned:
                        _clear(workspace, place)


def _real(target: Path) -> Path:
    return Path(os.path.realpath(target))


def _prefix(place: Path) -> str:
    return f".{place.name}.unfinished-"


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    place = _real(target)
    place.parent.mkdir(parents=True, exist_ok=True)
    clear_leftovers(target)
    workspace = place.with_name(_prefix(place) + secrets.token_hex(_RANDOM_BYTES))
    try:
        workspace.mkdir()
        with _lock(workspace):
            try:
                yield workspace
            finally:
                _clear(workspace, place)
    except OSError as error:
        # A full disk names no file, and the workspace means nothing to the user.
        named = [str(name) for name in (error.filename, error.filename2) if name]
        if error.errno and (not named or any(workspace.name in name for name in named)):
            raise OSError(error.errno, error.strerror, str(target)) from None
        raise


def _clear(workspace: Path, place: Path) -> None:
    was_between_renames = (workspace / _EARLIER).exists() and (workspace / _NEW).exists()
    if was_between_renames and not place.exists():
        (workspace / _EARLIER).rename(place)
    shutil.rmtree(workspace, ignore_errors=True)


@contextmanager
def _lock(folder: Path) -> Iterator[bool]:
    """Whether this process got the folder's lock, which the system frees however it ends."""
    if sys.platform == "win32":
        yield False
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        is_ours = False
        with suppress(OSError):  # Another run has it, or the disk has no locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = True
        yield is_ours
    finally:
        os.close(descriptor)


def _flush(path: Path) -> None:
    """What replaces earlier work must be on the disk first."""
    if path.is_file():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
