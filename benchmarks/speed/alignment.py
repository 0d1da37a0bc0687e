"""Aligning pairs and cognate sets."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice

from lingpy import Multiple, Pairwise

from cldf_iwsa import align_pairs
from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.alignment.sets import align_judgements
from cldf_iwsa.formats.source import open_source

from ..alignment.gold import pairwise_alignments, words
from ..common import CLDFBENCH, process, seconds
from . import Case, Row

MOST_PAIRS = 50_000


def pair_rows(name: str, pairs: list[list[list[str]]]) -> Iterator[Row]:
    spaced = [tuple(map(" ".join, pair)) for pair in pairs]
    peer = seconds(lambda: Pairwise(spaced).align())
    feature = f"align {len(pairs):,} pairs of {name}"
    yield Row(feature, "Python", seconds(partial(align_pairs, pairs), repeats=20), peer)
    as_lists = seconds(lambda: list(align_pairs(pairs)), repeats=20)
    yield Row(f"{feature}, and list the rows", "Python", as_lists, peer)


def rows(case: Case) -> Iterator[Row]:
    yield from pair_rows("global.psa", list(map(words, pairwise_alignments(case.data, "global"))))
    source = open_source(case.judged)
    wordlist, judgements = source.wordlist, source.judgements()
    concepts = defaultdict(list)
    for form in wordlist.usable.tolist():
        concepts[wordlist.concept[form]].append(wordlist.segments_of(form))
    pairs = (list(pair) for forms in concepts.values() for pair in combinations(forms, 2))
    yield from pair_rows("same-concept words", list(islice(pairs, MOST_PAIRS)))

    sets = defaultdict(list)
    for form, set_ in zip(judgements.form.tolist(), judgements.cognateset, strict=True):
        sets[set_].append(wordlist.segments_of(form))
    peer = seconds(lambda: [Multiple(each).prog_align() for each in sets.values() if len(each) > 1])
    for scorer in ("trained", "iwdsc", "rnn"):
        work = partial(align_judgements, wordlist, judgements, Workers(), scorer)
        yield Row(f"align all sets, {scorer}", "Python", seconds(work, repeats=10), peer)
    whole = process(CLDFBENCH, "iwsa.align", case.judged, "--output", "aligned")
    yield Row("align all sets", "command", whole.seconds, None, whole.peak_mb)
