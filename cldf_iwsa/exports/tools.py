"""How each tool is run on an export."""

import re
import shlex
import shutil
from pathlib import Path

# MrBayes 3.2.7 reads a path as one word of its own language, and of under 100 characters.
_MRBAYES_PATH = re.compile(r"[A-Za-z0-9_./][A-Za-z0-9_./-]{0,89}")


def commands(format: str, path: Path) -> list[str]:
    """Lines for a shell."""
    file = _quoted(path)
    if format == "mrbayes":
        return [_mrbayes(path)]
    run = shlex.quote(re.sub(r"[^A-Za-z0-9_]", "_", path.stem))
    iqtree = _installed("iqtree2", "iqtree3", "iqtree")
    return {
        "beast": [f"{_installed('beauti', 'beauti2')} -nex {file}"],
        "phylip": [
            f"{iqtree} -s {file} -st BIN -m GTR2+FO+G4+ASC",
            f"raxmlHPC -s {file} -m ASC_BINGAMMA --asc-corr=lewis -p 1 -n {run}",
        ],
        "splitstree": [f"SplitsTree -i {file}"],
        "distances": [f"SplitsTree -i {file}"],
        "graphml": [f"gephi {file}"],
        "cldf": [f"cldf stats {_quoted(path / 'StructureDataset-metadata.json')}"],
    }.get(format, [])


def _installed(*names: str) -> str:
    """Versions and distributions name one program differently."""
    return next(filter(shutil.which, names), names[0])


def _quoted(path: Path) -> str:
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def _mrbayes(path: Path) -> str:
    if _MRBAYES_PATH.fullmatch(str(path)):
        return f"mb -i {path}"
    if _MRBAYES_PATH.fullmatch(path.name):
        return f"cd {_quoted(path.parent)} && mb -i {path.name}"
    copy = re.sub(r"[^A-Za-z0-9_]", "_", path.stem)[:60] + "-copy.nex"
    return f"cp -i {_quoted(path)} {copy} && mb -i {copy}"
