"""Reading zip files without trusting what they say about their size."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from ...errors import InputError

MAX_BYTES = 1 << 30
MAX_EXPANSION = 100
_SMALL_BYTES = 1 << 24


def read_members(path: Path, is_wanted: Callable[[str], bool]) -> dict[str, bytes]:
    """The contents of the wanted members, by name."""
    limit = min(MAX_BYTES, max(_SMALL_BYTES, MAX_EXPANSION * path.stat().st_size))
    with path.open("rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            members = [each for each in archive.infolist() if is_wanted(each.filename)]
            if (size := sum(member.file_size for member in members)) > limit:
                raise InputError(
                    f"{path} would expand to {size >> 20:,} MB, far more than a file of its kind "
                    "and size does. If it is a table that you trust, unzip it first."
                )
            return {member.filename: _read(archive, member) for member in members}
        except InputError:
            raise
        except Exception as error:  # zipfile lets the decompressor's own errors through.
            raise InputError(f"{path} is damaged, or is not a zip file ({error}).") from None


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # zipfile unpacks bzip2 and LZMA without a bound, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(
            f"{archive.filename} uses an unusual compression. Unzip it, or zip it the usual way."
        )
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)
