"""Variants within a language, and long lists, each under a model that never saw the family."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import numpy as np
from lingpy import edit_dist

from cldf_iwsa import detect
from cldf_iwsa.cognates.measures import bcubed
from cldf_iwsa.data.judgements import UNJUDGED

from .common import parser_for, print_table, read_tsv
from .held_out import family_of, judged_wordlist, model_without

LEAST_PAIRS = 50
LIST_LENGTHS = (0, 300, 600, 2_000)


def variants(data: Path, name: str) -> list[int]:
    """Of the same words and then of experts' cognate variants: how many pairs, how many split."""
    wordlist, truth = judged_wordlist(data / name)
    model = model_without(data, family_of(data, name))
    found = detect(wordlist, model=model, across_families=True).found.labels(wordlist)
    cells, same, near = defaultdict(list), [], []
    for form in wordlist.usable.tolist():
        cells[wordlist.language[form], wordlist.concept[form]].append(form)
    for a, b in (pair for forms in cells.values() for pair in combinations(forms, 2)):
        first, second = wordlist.segments_of(a), wordlist.segments_of(b)
        edits = edit_dist(first, second)
        if not edits:
            same.append(found[a] != found[b])
        if 3 * edits <= max(len(first), len(second)) and truth[a] == truth[b] != UNJUDGED:
            near.append(found[a] != found[b])
    return [len(same), int(sum(same)), len(near), int(sum(near))]


def long_lists(data: Path, name: str = "large/northeuralex") -> Iterator[list]:
    """F on the judged words, as unjudged concepts are added in a random order."""
    wordlist, truth = judged_wordlist(data / name)
    model, ids = model_without(data, family_of(data, name)), wordlist.concepts.ids
    is_judged = np.bincount(wordlist.concept, truth != UNJUDGED) > 0
    order = np.lexsort((np.random.default_rng(0).random(len(ids)), ~is_judged))
    languages = [wordlist.languages.ids[n] for n in np.unique(wordlist.language[truth != UNJUDGED])]
    for length in LIST_LENGTHS:
        concepts = [ids[n] for n in order[: max(length, is_judged.sum())]]
        runs = (
            detect(wordlist, model=model, languages=e, concepts=concepts, across_families=True)
            for e in (languages, None)
        )
        yield [len(concepts), *(bcubed(truth, run.found.labels(wordlist))["f"] for run in runs)]


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    logging.disable(logging.CRITICAL)
    names = [n for n in read_tsv(data / "index.tsv") if n.startswith(("families/", "standard/"))]
    counts = {name: variants(data, name) for name in names}
    rows = [[name, *each] for name, each in counts.items() if each[2] >= LEAST_PAIRS]
    rows.append([f"all {len(names)}", *np.sum(list(counts.values()), axis=0).tolist()])
    print_table(("Dataset", "Same words", "Split", "Variants", "Split"), rows)
    print_table(("Concepts", "Judged languages", "All languages"), long_lists(data))


if __name__ == "__main__":
    main()
