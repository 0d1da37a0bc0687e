"""Model files: a zip of NumPy arrays with a JSON description. Nothing in one is ever executed."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..._compute.arrays import Array
from ...errors import InputError
from .destination import new_file
from .zips import read_members

FORMAT_VERSION = 2
_DESCRIPTION = "description.json"


def write_archive(
    path: Path, kind: str, description: Mapping[str, Any], arrays: Mapping[str, Array], force: bool
) -> None:
    header = {"format": f"cldf_iwsa {kind}", "version": FORMAT_VERSION, **description}
    members = {_DESCRIPTION: json.dumps(header, indent=1, ensure_ascii=False).encode()}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        members[f"{name}.npy"] = buffer.getvalue()
    with new_file(path, force) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in members.items():
            # A bare ZipInfo has a fixed date, so equal models are equal files.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def read_archive(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, Array]]:
    if not path.is_file():
        raise InputError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.")
    members = read_members(path, lambda name: name == _DESCRIPTION or name.endswith(".npy"))
    try:
        description = json.loads(members.pop(_DESCRIPTION))
        if description["format"] != f"cldf_iwsa {kind}":
            raise InputError(f"{path} is not a cldf_iwsa {kind}, but a {description['format']}.")
        if description["version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer cldf_iwsa. Upgrade to read it.")
        return description, {name[:-4]: _array(data) for name, data in members.items()}
    except InputError:
        raise
    except Exception as error:  # json and numpy each have several ways to say so.
        raise damaged(path, kind, error) from None


def damaged(path: Path, kind: str, cause: object) -> InputError:
    return InputError(f"{path} is damaged, or is not a cldf_iwsa {kind} ({cause}).")


def _array(data: bytes) -> Array:
    """As `np.load`, which would allocate whatever size the header claims."""
    buffer = io.BytesIO(data)
    np.lib.format.read_magic(buffer)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(buffer)
    array = np.frombuffer(data, dtype, math.prod(shape), buffer.tell())
    if dtype.kind not in "biuf" or not np.isfinite(array).all():
        raise ValueError("an array holds something other than numbers")
    return np.array(array.reshape(shape, order="F" if is_fortran else "C"), order="C")
