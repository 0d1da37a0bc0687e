"""Training sound vectors."""

from collections.abc import Iterator

from ..common import CLDFBENCH, process
from . import Case, Row


def rows(case: Case) -> Iterator[Row]:
    for method in ("phon2vec", "nn", "rnn"):
        options = "--method", method, "--output", "vectors.txt"
        whole = process(CLDFBENCH, "iwsa.embed", case.dataset, *options, repeats=1)
        yield Row(f"embed, {method}", "command", whole.seconds, None, whole.peak_mb)
