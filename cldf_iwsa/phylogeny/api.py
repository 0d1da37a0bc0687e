"""A quick tree of the languages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

import numpy as np

from .._compute.arrays import Array
from .._compute.parallel import Workers
from ..cognates.study import Studied, Study
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError, check_choice, check_seed, count, some
from ..formats.cldf.derived import derived_from, write_tree_dataset
from ..formats.files.destination import new_file, new_folder
from ..formats.output import check_derived
from ..formats.trees import read_tree
from ..options import (
    ALGORITHMS,
    DEFAULT_BOOTSTRAP,
    TREE_FORMATS,
    Coding,
    FilePath,
    Kind,
    Reading,
    as_names,
    tree_format,
)
from .building import build, resampled_trees, support
from .distances import by_cognates, mean_distances
from .drawing import as_newick, as_svg, as_text
from .legend import labels_of, language_cells, language_table, taxa_of
from .quartets import Reference, match_reference
from .sample import Sample, take_sample
from .selection import form_distances
from .topology import Branch, Topology

MAX_BOOTSTRAP = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """What `tree` found. Printed, it is a drawing."""

    study: Study
    sample: Sample
    topology: Topology
    labels: str
    taxa: list[str]  # the tips' labels in Newick, in the order of `languages`
    distances: Array
    replicates: list[Topology]
    node_support: dict[int, int]
    is_rooted: bool  # False where the root is only the midpoint
    description: str
    reference: Reference | None

    def __repr__(self) -> str:
        return f"<Tree: {count(self.topology.tips, 'language')}>"

    def __str__(self) -> str:
        return as_text(self.topology, self._shown_names, self.node_support)

    @property
    def languages(self) -> list[str]:
        """The IDs of the rows and columns of `distances`."""
        return self.sample.language_ids

    @property
    def leaf_order(self) -> list[str]:
        """The languages' IDs, from the top of the drawings to the bottom."""
        return list(map(self.languages.__getitem__, self.topology.leaf_order))

    @property
    def support(self) -> dict[frozenset[str], int]:
        """For the IDs of each group of languages, its bootstrap support in per cent."""
        ids, clades = self.languages, self.topology.clades
        return {
            frozenset(id_ for tip, id_ in enumerate(ids) if clades[node] >> tip & 1): percent
            for node, percent in self.node_support.items()
        }

    @property
    def newick(self) -> str:
        return as_newick(self.topology, self.taxa, self.node_support)

    @property
    def svg(self) -> str:
        return as_svg(self.topology, self._shown_names, self.node_support)

    @property
    def quartet_distance(self) -> float | None:
        """The generalised quartet distance to the reference, if one was given."""
        return self.reference.distance(self.topology) if self.reference else None

    @property
    def bootstrap_quartet_distances(self) -> list[float]:
        return list(map(self.reference.distance, self.replicates)) if self.reference else []

    def summary(self) -> list[str]:
        lines = [self.description, *self.sample.notes, *self.study.source.notes]
        if self.reference:
            matched, names = self.reference.matched, self.sample.language_names
            lines.append(
                f"Generalised quartet distance to the reference: {self.quartet_distance:.4f}, over "
                f"{count(self.reference.resolved, 'quartet')} of {matched.sum():,} languages."
            )
            if absent := [name for name, found in zip(names, matched, strict=True) if not found]:
                lines.append(f"Not in the reference: {some(absent)}")
        return lines

    def text(self, format: str) -> str:
        check_choice(format, TREE_FORMATS[:-1], "format for a tree as text")
        return str(self) if format == "text" else getattr(self, format)

    def write(self, output: FilePath, format: str | None = None, force: bool = False) -> Path:
        """Write a file, or for `cldf` a folder. The format defaults to the one of the suffix."""
        path, source = Path(output), self.study.source
        format = tree_format(format, path)
        check_derived(source, path, format == "cldf", force)
        if format == "cldf":
            languages = language_table(source, self.sample)
            # CLDF takes a node's label for a language, so the support is a comment.
            comments = {node: f"[&support={value}]" for node, value in self.node_support.items()}
            newick = as_newick(self.topology, languages["ID"], comments)
            about = derived_from(source.package.properties, self.study.records, self.description)
            with new_folder(path, force) as folder:
                write_tree_dataset(folder, languages, newick, self.is_rooted, about)
        else:
            with new_file(path, force) as draft:
                draft.write_text(self.text(format) + "\n", encoding="utf-8")
        return path

    @property
    def _shown_names(self) -> list[str]:
        """The labels in their own script, with the ID where two are the same."""
        names = labels_of(self.study.source, self.sample, self.labels)
        uses, pairs = Counter(names), zip(names, self.languages, strict=True)
        return [name if uses[name] == 1 else f"{name} ({id_})" for name, id_ in pairs]


def tree(
    source: Studied,
    algorithm: str = ALGORITHMS[0],
    *,
    bootstrap: int = DEFAULT_BOOTSTRAP,
    reference: FilePath | None = None,
    outgroup: Iterable[str] | None = None,
    distance: str = "cognates",
    cognates: Kind | None = None,
    partial: bool = False,
    languages: Iterable[str] | None = None,
    concepts: Iterable[str] | None = None,
    min_language_coverage: float = 0,
    min_concept_coverage: float = 0,
    loans: str = "missing",
    synonyms: str = "all",
    doubtful: str = "keep",
    labels: str = "name",
    morphemes: str = "each",
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
    **reading: Unpack[Reading],
) -> Tree:
    """A quick distance tree of the languages, with bootstrap support.

    source: a dataset's path, a pycldf Dataset, a LingPy Wordlist, or what `detect` or `merge` gave.
    algorithm: `nj` for neighbour joining, or `upgma`.
    bootstrap, seed: how often the concepts are drawn with replacement, and the seed for that.
    reference: a Newick or NEXUS tree, to which the generalised quartet distance is measured.
    outgroup: the languages whose branch takes the root; by default it is the midpoint.
    cognates: the `inferred` or `expert` sets, or a method's; by default, the CognateTable's.
    partial, threads, progress, reading: as for `detect`; `partial` prefers a table's COGIDS.
    languages, concepts: IDs or names. The two coverages, from 0 to 1, leave out sparse ones.
    loans: marked loans are `missing`, each a `singleton`, or like any word (`keep`).
    synonyms: `all` or the `first`. doubtful: `keep` such judgements, or have them `missing`.
    distance: languages differ by their `cognates`, or by how alike their `words` are.
    labels: taxa go by `name`, `id` or `glottocode`.
    morphemes: `each` counts on its own, or words are in `strict`, `loose` or `common` sets.
    """
    check_choice(algorithm, ALGORITHMS, "algorithm")
    if not 0 <= bootstrap <= MAX_BOOTSTRAP:
        raise InputError(f"Choose 0 to {MAX_BOOTSTRAP:,} bootstrap samples, not {bootstrap:,}.")
    check_seed(seed)
    if outgroup and algorithm == "upgma":
        raise InputError("UPGMA places the root itself. An outgroup is for neighbour joining.")
    coverage = (min_language_coverage, min_concept_coverage)
    choices = loans, synonyms, doubtful, distance, labels
    coding = Coding(languages, concepts, *coverage, *choices, morphemes=morphemes)
    workers = Workers(threads, progress)
    nodes = None if reference is None else read_tree(reference)
    study = Study.open(source, cognates, partial, workers, **reading)
    sample, forms = form_distances(study, coding)
    taxa, matched = taxa_of(study.source, sample, labels), None
    if nodes:
        spellings = [language_cells(study.source, sample, "glottocode"), sample.language_names]
        matched = match_reference(nodes, [sample.language_ids, taxa, *spellings], str(reference))

    matrix = mean_distances(sample, forms)
    topology = build(matrix, algorithm)
    how = "UPGMA tree"
    if algorithm == "nj":
        place = _outgroup_branch(topology, sample, outgroup) if outgroup else topology.midpoint()
        topology = topology.rooted_at(place)
        how = f"Neighbour-joining tree, rooted at {'the outgroup' if outgroup else 'its midpoint'},"
    replicates = list(resampled_trees(sample, forms, algorithm, bootstrap, seed, workers))
    description = (
        f"{how} of {len(taxa):,} languages, from "
        f"{'word distances' if distance == 'words' else 'shared cognates'} in "
        f"{count(len(sample.concepts), 'concept')}."
        + (f" Support is in per cent of {count(bootstrap, 'bootstrap sample')}." * (bootstrap > 0))
    )
    is_clock = algorithm == "upgma"
    return Tree(
        study, sample, topology, labels, taxa, matrix, replicates,
        support(topology, replicates, is_clock), is_clock or bool(outgroup), description, matched,
    )  # fmt: skip


def _outgroup_branch(topology: Topology, sample: Sample, outgroup: Iterable[str]) -> Branch:
    names = as_names(outgroup) or []
    tips, clade = sample.languages.tolist(), 0
    for name in names:
        language = sample.wordlist.languages.index(name, "language")
        if language not in tips:
            raise InputError(f"The outgroup {name!r} is not among the tree's languages.")
        clade |= 1 << tips.index(language)
    for node in range(topology.root):
        if topology.clades[node] in (clade, clade ^ topology.clades[-1]):
            return node, topology.lengths[node] / 2
    raise InputError(f"No branch parts {some(names)} from all other languages. Name fewer.")


def overview(wordlist: Wordlist, judgements: Judgements) -> tuple[Array, Array, str]:
    """The judged languages from the top of their neighbour-joining tree to its bottom; for each
    two, the share of their common concepts with no cognate, or NaN; and the tree as an <svg>."""
    sample = take_sample(wordlist, judgements, Coding())
    matrix = mean_distances(sample, by_cognates(sample))
    if len(matrix) < 2:
        return sample.languages, matrix, ""
    unrooted = build(matrix, "nj")
    rooted = unrooted.rooted_at(unrooted.midpoint())
    order, svg = rooted.leaf_order, as_svg(rooted, sample.language_names, {})
    return sample.languages[order], matrix[np.ix_(order, order)], svg
