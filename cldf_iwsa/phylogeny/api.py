"""A quick tree of the languages."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._compute.arrays import Array
from ..data.judgements import Judgements
from ..data.wordlist import Wordlist
from ..errors import InputError, check_choice, count, some
from ..formats.cldf.derived import write_tree_dataset
from ..formats.files.destination import new_file, new_folder
from ..formats.source import Kind
from ..formats.trees import read_tree
from ..options import ALGORITHMS, DEFAULT_BOOTSTRAP, TREE_FORMATS, Coding, tree_format
from .bootstrap import resampled_trees, support
from .building import build
from .distances import by_cognates, mean_distances
from .drawing import as_newick, as_svg, as_text
from .quartets import Reference, match_reference
from .sample import Sample, take_sample
from .subject import Subject, checked_workers
from .topology import Branch, Topology

MAX_BOOTSTRAP = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """What `tree` found. Printed, it is a drawing."""

    subject: Subject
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
        lines = [self.description, *self.sample.notes]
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
        check_choice(format, TREE_FORMATS[:-1], "a tree as text")
        return str(self) if format == "text" else getattr(self, format)

    def write(
        self, output: str | os.PathLike[str], format: str | None = None, force: bool = False
    ) -> Path:
        """Write a file, or for `cldf` a folder. The format defaults to the one of the suffix."""
        path = Path(output)
        format = tree_format(format, path)
        self.subject.check_output(path, format == "cldf", force)
        if format == "cldf":
            languages = self.subject.language_table(self.sample)
            # CLDF takes a node's label for a language, so the support is a comment.
            comments = {node: f"[&support={value}]" for node, value in self.node_support.items()}
            newick = as_newick(self.topology, languages["ID"], comments)
            origin = self.subject.dataset.package.properties
            with new_folder(path, force) as folder:
                write_tree_dataset(
                    folder, languages, newick, self.is_rooted, origin, self.description
                )
        else:
            with new_file(path, force) as draft:
                draft.write_text(self.text(format) + "\n", encoding="utf-8")
        return path

    @property
    def _shown_names(self) -> list[str]:
        return self.subject.shown_names(self.sample, self.labels)


def tree(
    source: Any,
    algorithm: str = ALGORITHMS[0],
    *,
    bootstrap: int = DEFAULT_BOOTSTRAP,
    reference: str | os.PathLike[str] | None = None,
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
    profile: Any = None,
    seed: int = 0,
    threads: int | None = None,
    progress: bool = False,
) -> Tree:
    """A distance tree of the languages in a dataset or a `Result`.

    The arguments are those of `cldfbench iwsa.tree`.
    """
    check_choice(algorithm, ALGORITHMS, "algorithm")
    if not 0 <= bootstrap <= MAX_BOOTSTRAP:
        raise InputError(f"Choose 0 to {MAX_BOOTSTRAP:,} bootstrap samples, not {bootstrap:,}.")
    if seed < 0:
        raise InputError(f"The seed must not be negative, but is {seed}.")
    if outgroup and algorithm == "upgma":
        raise InputError("UPGMA places the root itself. An outgroup is for neighbour joining.")
    coverage = (min_language_coverage, min_concept_coverage)
    coding = Coding(languages, concepts, *coverage, loans, synonyms, doubtful)
    workers = checked_workers(threads, progress)
    nodes = None if reference is None else read_tree(reference)
    subject = Subject.open(source, cognates, partial, profile)
    sample, forms = subject.distances(distance, coding, workers)
    taxa = subject.taxa(sample, labels)
    matched = None
    if nodes:
        spellings = [subject.language_column(sample, "glottocode"), sample.language_names]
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
    return Tree(
        subject=subject,
        sample=sample,
        topology=topology,
        labels=labels,
        taxa=taxa,
        distances=matrix,
        replicates=replicates,
        node_support=support(topology, replicates, rooted=algorithm == "upgma"),
        is_rooted=algorithm == "upgma" or bool(outgroup),
        description=description,
        reference=matched,
    )


def _outgroup_branch(topology: Topology, sample: Sample, outgroup: Iterable[str]) -> Branch:
    names = [outgroup] if isinstance(outgroup, str) else list(outgroup)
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


def language_distances(wordlist: Wordlist, judgements: Judgements) -> tuple[Array, Array]:
    """The judged languages, as indices, and the share of their common concepts with no cognate.

    It is NaN for two languages that have no concept in common.
    """
    sample = take_sample(wordlist, judgements, Coding())
    return sample.languages, mean_distances(sample, by_cognates(sample))


def leaf_order(wordlist: Wordlist, judgements: Judgements) -> Array:
    """The languages of `language_distances`, from the top of `tree_svg` to its bottom."""
    languages, matrix = language_distances(wordlist, judgements)
    return languages[_overview(matrix).leaf_order] if len(languages) > 1 else languages


def tree_svg(wordlist: Wordlist, judgements: Judgements) -> str:
    """The neighbour-joining tree as an <svg> element; empty for fewer than two languages."""
    languages, matrix = language_distances(wordlist, judgements)
    names = [wordlist.languages.names[each] for each in languages]
    return as_svg(_overview(matrix), names, {}) if len(languages) > 1 else ""


def _overview(matrix: Array) -> Topology:
    unrooted = build(matrix, "nj")
    return unrooted.rooted_at(unrooted.midpoint())
