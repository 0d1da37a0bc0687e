"""Time and memory on large simulated families, and the fixed costs of starting up."""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from cldf_iwsa import detect, evaluate
from cldf_iwsa.pairwise.layout import Layout
from cldf_iwsa.pairwise.pairs import Tile

from .common import CLDFBENCH, print_table, process, seconds

CONSONANTS = "p b f v m w t d θ s z n r l ts ʃ tʃ dʒ ɲ j k g x ɣ ŋ q h ʔ".split()  # noqa: SIM905
VOWELS = "i ɪ e ɛ æ a ɑ ɔ o ʊ u ɨ ə".split()  # noqa: SIM905
SIZES = ("200x200", "200x2000", "2000x200")
# Importing our commands, once cldfbench has imported all that it needs itself.
_START_UP = """
import importlib, pkgutil, time, cldfbench.__main__
started = time.perf_counter()
import cldf_iwsa_commands as commands
for module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{module.name}")
print(time.perf_counter() - started)
"""


def simulate(path: Path, languages: int, concepts: int) -> None:
    """A random tree, on whose every branch some sounds shift and some words are replaced."""
    draw, sets = random.Random(0), iter(range(1, sys.maxsize))
    turnover = [draw.uniform(0.005, 0.08) for _ in range(concepts)]

    def coin() -> tuple[int, list[str]]:
        shape = draw.choice(("CVC", "CVCV", "CVCVC", "CVCCV", "CVCVCV", "CVCVCVC"))
        return next(sets), [draw.choice(CONSONANTS if kind == "C" else VOWELS) for kind in shape]

    def descend(words: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
        shifts = {}
        for series in (CONSONANTS, CONSONANTS, VOWELS):
            place = draw.randrange(len(series))
            shifts[series[place]] = series[(place + draw.choice((-1, 1))) % len(series)]
        lost = draw.choice(CONSONANTS + VOWELS)
        return [
            coin()
            if draw.random() < rate
            else (
                set_,
                [
                    shifts.get(s, s)
                    for s in word[: -1 if word[-1] == lost and len(word) > 2 else None]
                ],
            )
            for (set_, word), rate in zip(words, turnover, strict=True)
        ]

    family = [[coin() for _ in range(concepts)]]
    while len(family) < languages:
        parent = family.pop(draw.randrange(len(family)))
        family += [descend(parent), descend(parent)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        writer.writerow(["DOCULECT", "CONCEPT", "TOKENS", "COGID"])
        for language, words in enumerate(family):
            writer.writerows(
                (f"l{language}", f"c{c}", " ".join(word), set_)
                for c, (set_, word) in enumerate(words)
            )


def scaling(folder: Path, sizes: list[str]) -> Iterator[list[str]]:
    for size in sizes:
        languages, concepts = map(int, size.split("x"))
        words, output = folder / f"{size}.tsv", folder / size
        simulate(words, languages, concepts)
        run = process(CLDFBENCH, "iwsa.cognates", words, "--output", output, repeats=1)
        pairs = languages * (languages - 1) // 2 * concepts
        f = evaluate(words, output)["f"]
        yield [
            size,
            f"{pairs:,}",
            f"{run.seconds:.1f}",
            f"{run.seconds / pairs * 1e6:.2f}",
            f"{run.peak_mb:.0f}",
            f"{f:.3f}",
        ]


def fixed_costs(folder: Path) -> Iterator[list[str]]:
    for method in ("calibrated", "iwdsc"):
        cold = {"NUMBA_CACHE_DIR": str(folder / method)}
        run = process(
            CLDFBENCH, "iwsa.cognates", "example", "--method", method, repeats=1, environment=cold
        )
        yield [f"First run of {method}, with compilation", f"{run.seconds:.1f} s"]
    simulate(folder / "small.tsv", 10, 200)
    yield [
        "Whole command on 2,000 forms",
        f"{process(CLDFBENCH, 'iwsa.cognates', folder / 'small.tsv').seconds:.2f} s",
    ]
    added = min(
        float(subprocess.check_output([sys.executable, "-P", "-c", _START_UP])) for _ in range(5)
    )
    yield ["Added to `cldfbench --help`", f"{added * 1000:.0f} ms"]
    simulate(folder / "kernel.tsv", 33, 500)
    comparison = detect(folder / "kernel.tsv", "iwd").comparison
    words, pairs = comparison.words, Tile(0, 1, 33).pairs(comparison.words)
    layout = Layout.over_alphabet(words, comparison.information)
    cells = int(np.sum(words.lengths[pairs.first] * words.lengths[pairs.second]))
    best = seconds(partial(layout.align, comparison.scorer.global_scores, pairs), repeats=200)
    yield ["Scoring kernel, one core", f"{cells / best / 1e9:.2f} billion cells a second"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="*", default=SIZES, metavar="LANGUAGESxCONCEPTS")
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as folder:
        print_table(("Fixed cost", "Measured"), fixed_costs(Path(folder)))
        rows = list(scaling(Path(folder), sizes))
    header = ("Size", "Pairs", "Seconds", "µs for each pair", "Peak MB")
    print_table(header, (row[:-1] for row in rows))
    print_table(("Size", "F"), ((row[0], row[-1]) for row in rows))


if __name__ == "__main__":
    main()
