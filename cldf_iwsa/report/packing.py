"""How data gets into the page: deflated and in base 64, so nothing that a user wrote is markup."""

import json
import zlib
from base64 import b64encode
from collections.abc import Mapping

import numpy as np

from .._compute.arrays import Array

_LEVEL = 4  # Higher ones take several times as long, for a few per cent.


def packed_json(value: object) -> str:
    return _packed(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def packed_arrays(arrays: Mapping[str, Array]) -> tuple[dict[str, tuple[str, int]], str]:
    """Each one's type and length, and all their bytes. The widest come first, to stay aligned."""
    narrow = {name: _narrowest(values) for name, values in arrays.items()}
    order = sorted(narrow, key=lambda name: -narrow[name].itemsize)
    layout = {name: (narrow[name].dtype.name, narrow[name].size) for name in order}
    return layout, _packed(b"".join(narrow[name].tobytes() for name in order))


def _narrowest(values: Array) -> Array:
    """Rounded to the narrowest integers that hold them, with -1 for NaN."""
    whole = np.nan_to_num(values.astype(float), nan=-1).round()
    return whole.astype(np.min_scalar_type(-int(whole.max(initial=0)) - 1).newbyteorder("<"))


def _packed(content: bytes) -> str:
    return b64encode(zlib.compress(content, _LEVEL)).decode()
