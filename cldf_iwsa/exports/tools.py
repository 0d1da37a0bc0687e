"""Lines for a shell, which run each tool on an export."""

import re
import shlex
import shutil
from pathlib import Path

# MrBayes 3.2.7 reads a path as one word of its own language, and of under 100 characters.
_MRBAYES_PATH = re.compile(r"[A-Za-z0-9_./][A-Za-z0-9_./-]{0,89}")


def beauti(path: Path) -> list[str]:
    return [f"{_installed('beauti', 'beauti2')} -nex {_quoted(path)}"]


def beast(path: Path) -> list[str]:
    """BEAST writes its logs into the current folder."""
    program, copy = _installed("beast", "beast2-mcmc"), re.sub(r"\s", "_", path.name)
    run = f"{program} {_quoted(Path(copy))}"
    if copy != path.name:  # Debian's launcher splits its arguments at spaces.
        run = f"cp -i {_quoted(Path(path.name))} {_quoted(Path(copy))} && {run}"
    return [run if path.parent == Path() else f"cd {_quoted(path.parent)} && {run}"]


def likelihood(path: Path) -> list[str]:
    file, run = _quoted(path), shlex.quote(re.sub(r"[^A-Za-z0-9_]", "_", path.stem))
    return [
        f"{_installed('iqtree2', 'iqtree3', 'iqtree')} -s {file} -st BIN -m GTR2+FO+G4+ASC",
        f"raxmlHPC -s {file} -m ASC_BINGAMMA --asc-corr=lewis -p 1 -n {run}",
    ]


def splitstree(path: Path) -> list[str]:
    return [f"SplitsTree -i {_quoted(path)}"]


def gephi(path: Path) -> list[str]:
    return [f"gephi {_quoted(path)}"]


def cldf(path: Path) -> list[str]:
    return [f"cldf stats {_quoted(path / 'StructureDataset-metadata.json')}"]


def _installed(*names: str) -> str:
    """Versions and distributions name one program differently."""
    return next(filter(shutil.which, names), names[0])


def _quoted(path: Path) -> str:
    return shlex.quote(f"./{path}" if str(path).startswith("-") else str(path))


def mrbayes(path: Path) -> list[str]:
    if _MRBAYES_PATH.fullmatch(str(path)):
        return [f"mb -i {path}"]
    if _MRBAYES_PATH.fullmatch(path.name):
        return [f"cd {_quoted(path.parent)} && mb -i {path.name}"]
    copy = re.sub(r"[^A-Za-z0-9_]", "_", path.stem)[:60] + "-copy.nex"
    return [f"cp -i {_quoted(path)} {copy} && mb -i {copy}"]
