"""Correspondence patterns, irregular words and missing words, from Python."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from .._compute.arrays import Array, offsets_of
from .._compute.parallel import Workers
from ..alignment.api import Word
from ..cognates.study import Studied, Study
from ..errors import InputError, count
from ..methods.calibrated.network import Network
from ..options import FilePath, Kind, Reading
from .contexts import usual_contexts
from .cover import ABSENT, Cover, find_cover
from .forecast import Forecaster, Missing, Prediction
from .sites import Sites, find_sites
