"""Rankers that are trained as the shipped one is, but on no language of one family.

python -m benchmarks.patterns.rankers DATA rebuilds the shipped one.
"""

import zlib
from functools import cache
from pathlib import Path

from cldf_iwsa.correspondences.predictor import SHIPPED_RANKER, read_ranker, shipped_ranker
from cldf_iwsa.formats.source import open_source
from cldf_iwsa.methods.calibrated.network import Network
from cldf_iwsa.training.corpus import language_families
from cldf_iwsa.training.ranker import name_of, save_ranker, train_ranker

from ..common import RESULTS, parser_for

_AMONG_THE_TESTS = ("deepadungpalaung", "kesslersignificance")
SINO_TIBETAN, INDO_EUROPEAN = "Sino-Tibetan", "Indo-European"
# Of the tables in reflexes/.
FAMILY = {
    **dict.fromkeys(("abrahammonpa", "allenbai", "backstromnorthernpakistan"), SINO_TIBETAN),
    **dict.fromkeys(("beidazihui", "bodtkhobwa", "hillburmish", "wangbai"), SINO_TIBETAN),
    **dict.fromkeys(("luangthongkumkaren", "Bai", "Burmish", "Karen", "Lalo"), SINO_TIBETAN),
    **dict.fromkeys(("listsamplesize", "kesslersignificance", "Romance"), INDO_EUROPEAN),
    "castrosui": "Tai-Kadai",
    "davletshinaztecan": "Uto-Aztecan",
    "hantganbangime": "Dogon",
    "hattorijaponic": "Japonic",
    "bantubvd": "Atlantic-Congo",
    "birchallchapacuran": "Chapacuran",
    "bremerberta": "Berta",
    "deepadungpalaung": "Austroasiatic",
    "Purus": "Arawakan",
}


def training_sets(data: Path) -> list[Path]:
    tables = sorted(data.glob("reflexes/training/*/training-0.10.tsv"))
    taken = {*_AMONG_THE_TESTS, *map(name_of, tables)}
    return [*(path for path in sorted(data.glob("families/*")) if path.name not in taken), *tables]


@cache
def _families(dataset: Path) -> dict[str, str]:
    if dataset.is_file():
        return {"": FAMILY[name_of(dataset)]}
    return language_families(open_source(dataset))


@cache
def ranker_without(data: Path, family: str) -> Network:
    kept, is_known = {}, False
    for dataset in training_sets(data):
        families = _families(dataset)
        left_out = [language for language, own in families.items() if own == family]
        is_known |= bool(left_out)
        if len(left_out) < len(families):
            kept[dataset] = left_out
    if not is_known:
        return shipped_ranker()
    path = (
        RESULTS / f"rankers-{zlib.crc32(SHIPPED_RANKER.read_bytes()):x}" / f"without {family}.zip"
    )
    if not path.exists():
        save_ranker(train_ranker(kept), list(kept), path)
    return read_ranker(path)


if __name__ == "__main__":
    datasets = training_sets(parser_for(__doc__).parse_args().data)
    save_ranker(train_ranker(dict.fromkeys(datasets, ())), datasets, SHIPPED_RANKER)
