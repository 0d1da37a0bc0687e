"""Morpheme-level B-cubed F beside LingPy's Partial at its best setting for each dataset."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from cldf_iwsa import evaluate
from cldf_iwsa.cognates.evaluation import score_sets
from cldf_iwsa.data.judgements import Judgements
from cldf_iwsa.formats.source import Source, open_source

from .common import parser_for, print_table, read_tsv
from .held_out import model_without
from .lingpy_partial import lingpy_partial


def lingpy_scores(dataset: Path, source: Source) -> dict[str, float]:
    record, wordlist = lingpy_partial(dataset), source.wordlist
    experts = source.judgements("expert")
    parts = [
        (id_, tuple(range(*part))) for id_, slices in record["slices"].items() for part in slices
    ]
    forms = np.array([wordlist.form_index[id_] for id_, _ in parts])
    scores = {}
    for setting, sets in record["sets"].items():
        ids = [str(set_) for id_ in record["slices"] for set_ in sets[id_]]
        found = replace(
            Judgements.of_whole_forms(forms, ids, "lingpy"), slice=[part for _, part in parts]
        )
        scores[setting] = score_sets(wordlist, experts, found)["f"]
    return scores


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    logging.disable(logging.CRITICAL)

    def rows() -> Iterator[list]:
        ours, peers = [], []
        for name, row in read_tsv(data / "index.tsv").items():
            if name.startswith("partial/"):
                source = open_source(data / name)
                ours.append(
                    evaluate(
                        source, model=model_without(data, row["family"]), across_families=True
                    )["f"]
                )
                peers.append(lingpy_scores(data / name, source))
                best = max(peers[-1], key=peers[-1].__getitem__)
                yield [name, ours[-1], peers[-1][best], best]
        means = {setting: np.mean([peer[setting] for peer in peers]) for setting in peers[0]}
        best = max(means, key=means.__getitem__)
        yield [
            "mean",
            np.mean(ours),
            np.mean([max(peer.values()) for peer in peers]),
            "each its own",
        ]
        yield ["mean", np.mean(ours), means[best], best]

    print_table(("Dataset", "Ours", "LingPy", "Its setting"), rows())


if __name__ == "__main__":
    main()
