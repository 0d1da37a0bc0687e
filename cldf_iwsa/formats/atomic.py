"""Output that appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError


def _beside(target: Path, state: str) -> Path:
    return target.with_name(f".{target.name}.{state}-{secrets.token_hex(4)}")


def check_file(target: Path, force: bool) -> None:
    if target.is_dir():
        raise InputError(f"{target} is a folder. Name a file.")
    if target.exists() and not force:
        raise InputError(f"{target} exists. Use --force to replace it.")


@contextmanager
def new_file(target: Path, force: bool) -> Iterator[Path]:
    """A path to write to, which becomes `target` once the block ends without an error."""
    check_file(target, force)
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = _beside(target, "unfinished")
    try:
        yield draft
        check_file(target, force)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(target: Path, force: bool) -> Iterator[Path]:
    """As `new_file`, for a folder. The caller has checked that an existing one may go."""
    target = Path(os.path.realpath(target))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, earlier = _beside(target, "unfinished"), _beside(target, "earlier")
    draft.mkdir()
    try:
        yield draft
        if target.exists() and force:
            target.rename(earlier)
        try:
            draft.rename(target)  # This fails if another run has filled the folder meanwhile.
        except OSError:
            if target.exists():
                raise InputError(f"Another run has just written {target}.") from None
            raise
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(earlier, ignore_errors=True)
        shutil.rmtree(draft, ignore_errors=True)
