"""Time every feature through every interface, beside LingPy."""

import logging
import pkgutil
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from cldf_iwsa import detect

from ..common import parser_for, print_table
from . import Case

AREAS = [m.name for m in pkgutil.iter_modules([str(Path(__file__).parent)]) if m.name != "__main__"]
# Neither was used to tune speed or accuracy.
DATASETS = ("standard/huon", "standard/austroasiatic")


def table(case: Case, areas: list[str]) -> Iterator[list[str]]:
    for area in areas:
        for row in import_module(f".{area}", __package__).rows(case):
            peer = row.lingpy_seconds
            yield [
                row.feature,
                row.interface,
                f"{row.seconds:.3g}",
                f"{peer:.4g}" if peer else "",
                f"{peer / row.seconds:.1f}" if peer else "",
                f"{row.peak_mb:.0f}" if row.peak_mb else "",
            ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--datasets", nargs="+", default=DATASETS)
    parser.add_argument("--areas", nargs="+", choices=AREAS, default=AREAS)
    parser.add_argument(
        "--reuse", action="store_true", help="take LexStat's times from its last run"
    )
    args = parser.parse_args()
    logging.disable(logging.CRITICAL)
    for name in args.datasets:
        dataset = (args.data / name).resolve()
        with tempfile.TemporaryDirectory() as folder:
            result = detect(dataset)
            judged = result.write(Path(folder) / "judged").parent
            print(f"\n{name}: {len(result.wordlist):,} forms")
            header = ("Feature", "Interface", "Seconds", "LingPy", "Times as fast", "Peak MB")
            print_table(
                header, table(Case(args.data.resolve(), dataset, judged, args.reuse), args.areas)
            )


main()
