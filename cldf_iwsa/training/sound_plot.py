"""A picture of sound vectors."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .._compute.arrays import Array
from ..errors import InputError
from ..formats.files.destination import new_file
from ..phonetics.sounds import head_sound

FORMATS = ("svg", "png", "pdf")
MOST_SOUNDS = 120
_COLOURS = {"vowel": "#b3261e", "consonant": "#1a4f8b"}


def check_plot(path: Path) -> None:
    if path.suffix.lower()[1:] not in FORMATS:
        raise InputError(f"{path}: a plot's name must end in one of .{', .'.join(FORMATS)}.")


def plot_sounds(vectors: Mapping[str, Array], path: Path, force: bool) -> None:
    """The first sounds, on the first two principal components of their directions."""
    names = list(vectors)[:MOST_SOUNDS]
    rows = np.array([vectors[name] / np.linalg.norm(vectors[name]) for name in names])
    rows -= rows.mean(axis=0)
    points = rows @ np.linalg.svd(rows)[2][:2].T
    figure = Figure(figsize=(9, 8), layout="constrained")
    axes = figure.subplots()
    axes.scatter(points[:, 0], points[:, 1], s=0)
    for name, (x, y) in zip(names, points, strict=True):
        colour = _COLOURS.get(head_sound(name).kind, "#555555")
        axes.text(x, y, name, color=colour, ha="center", va="center", parse_math=False)
    axes.set(
        title=f"The {len(names)} most frequent sounds: vowels in red, consonants in blue",
        xlabel="First principal component",
        ylabel="Second principal component",
    )
    with new_file(path, force) as draft:
        figure.savefig(draft, format=path.suffix.lower()[1:])
