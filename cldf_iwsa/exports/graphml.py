"""The word similarity network: forms as nodes, and an edge between close forms of one concept."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ..errors import InputError, count
from ..formats.files.destination import new_file
from ..formats.files.escapes import xml_text
from ..phylogeny.distances import FormDistances, by_words
from ..phylogeny.sample import Sample
from ..phylogeny.selection import compared_words
from .job import Export, Job

MAX_EDGES = 2_000_000


def write_network(job: Job) -> Export:
    import networkx

    judgements, coding = job.study.found, job.coding
    sample, comparison = compared_words(job.study, replace(coding, loans="keep"))
    cutoff = comparison.options.cutoff if coding.threshold is None else coding.threshold
    first, second, distances = _close_pairs(sample, by_words(sample, comparison), cutoff)
    sets = defaultdict(list)
    if judgements:
        for form, set_ in zip(judgements.form.tolist(), judgements.cognateset, strict=True):
            sets[form].append(set_)
    wordlist, graph = sample.wordlist, networkx.Graph()
    ids = [xml_text(wordlist.form_ids[form]) for form in sample.form.tolist()]
    for id_, form in zip(ids, sample.form.tolist(), strict=True):
        language, concept = wordlist.language[form], wordlist.concept[form]
        attributes = {
            "language": wordlist.languages.ids[language],
            "language_name": wordlist.languages.names[language],
            "concept": wordlist.concepts.ids[concept],
            "concept_name": wordlist.concepts.names[concept],
            "segments": " ".join(wordlist.segments_of(form)),
            "cognateset": " ".join(sets[form]),
        }
        graph.add_node(id_, **{name: xml_text(text) for name, text in attributes.items()})
    graph.add_edges_from(
        (ids[a], ids[b], {"distance": round(distance, 4), "weight": round(1 - distance, 4)})
        for a, b, distance in zip(first, second, distances, strict=True)
    )
    with new_file(job.path, job.force) as draft, draft.open("wb") as file:
        networkx.write_graphml(graph, file, named_key_ids=True)
    size = f"{len(graph):,} forms and {count(len(first), 'edge')} up to the distance {cutoff:g}."
    return Export(job.path, notes=[size, *sample.notes])


def _close_pairs(
    sample: Sample, forms: FormDistances, threshold: float
) -> tuple[list[int], list[int], list[float]]:
    first: list[int] = []
    second: list[int] = []
    distances: list[float] = []
    for concept in range(len(sample.concepts)):
        _, matrix = forms(concept)
        a, b = np.nonzero(np.triu(matrix <= np.float32(threshold), 1))
        if len(first) + len(a) > MAX_EDGES:
            raise InputError(
                f"The network has more than the limit of {MAX_EDGES:,} edges. Lower --threshold, "
                "or select fewer --languages or --concepts."
            )
        start = sample.rows_of(concept).start
        first += (a + start).tolist()
        second += (b + start).tolist()
        distances += matrix[a, b].tolist()
    return first, second, distances
