"""Files for other programs, from a dataset's cognate sets."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from .._compute.parallel import Workers
from ..errors import InputError, check_choice, count
from ..formats import nexus, phylip
from ..formats.cldf.derived import Columns, write_structure_dataset
from ..formats.files.destination import new_file, new_folder
from ..formats.source import Kind
from ..options import ASCERTAINMENTS, CHARACTER_FORMATS, FORMATS, WORDLIST_FORMATS, Coding
from ..phylogeny import legend
from ..phylogeny.characters import MISSING, Characters, code
from ..phylogeny.distances import by_words, completed, mean_distances
from ..phylogeny.sample import Sample
from ..phylogeny.subject import Subject, checked_workers
from . import tools

_FEWEST_TAXA = 4  # for MrBayes and RAxML


@dataclass(frozen=True)
class Export:
    """What `export` wrote."""

    path: Path
    side_tables: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what the file holds, and what was left out
    commands: list[str] = field(default_factory=list)  # each runs a tool on the file

    def __fspath__(self) -> str:
        return str(self.path)


def export(
    source: Any,
    format: str,
    output: str | os.PathLike[str],
    *,
    cognates: Kind | None = None,
    partial: bool = False,
    languages: Iterable[str] | None = None,
    concepts: Iterable[str] | None = None,
    min_language_coverage: float = 0,
    min_concept_coverage: float = 0,
    loans: str = "missing",
    synonyms: str = "all",
    doubtful: str = "keep",
    singletons: str = "keep",
    spanning: str = "split",
    ascertainment: str = ASCERTAINMENTS[0],
    distance: str = "cognates",
    threshold: float | None = None,
    labels: str = "name",
    profile: Any = None,
    threads: int | None = None,
    progress: bool = False,
    force: bool = False,
) -> Export:
    """Write a dataset's sets, or those of a `Result`, for another program.

    The arguments are those of `cldfbench iwsa.export`.
    """
    check_choice(format, FORMATS, "format")
    check_choice(ascertainment, ASCERTAINMENTS, "ascertainment")
    coverage = (min_language_coverage, min_concept_coverage)
    coding = Coding(languages, concepts, *coverage, loans, synonyms, doubtful, singletons, spanning)
    chosen = [each.name for each in fields(coding) if getattr(coding, each.name) != each.default]
    chosen += ["ascertainment"] * (ascertainment != ASCERTAINMENTS[0])
    chosen += ["distance"] * (distance != "cognates") + ["threshold"] * (threshold is not None)
    _refuse_idle_options(format, chosen + ["labels"] * (labels != "name"))
    workers = checked_workers(threads, progress)
    subject = Subject.open(source, cognates, partial, profile)
    job = _Job(subject, format, Path(output), coding, labels, force)
    subject.check_output(job.path, format == "cldf", force)
    if format in WORDLIST_FORMATS:
        return job.wordlist()
    if format == "graphml":
        return job.network(threshold, workers)
    if format == "distances":
        return job.distances(distance, workers)
    characters = code(subject.sample(coding), coding)
    if format == "cldf":
        return job.structure_dataset(characters)
    return job.matrix(characters, by_concept=ascertainment == "concept")


def _refuse_idle_options(format: str, chosen: list[str]) -> None:
    """An option that was silently ignored would make the file seem to be what it is not."""
    judged = [*CHARACTER_FORMATS, "distances"]
    formats_of = {
        "loans": judged,
        "doubtful": judged,
        "singletons": CHARACTER_FORMATS,
        "spanning": CHARACTER_FORMATS,
        "ascertainment": ["beast"],
        "distance": ["distances"],
        "threshold": ["graphml"],
        "labels": [each for each in judged if each != "cldf"],
    }
    for name in chosen:
        if format not in formats_of.get(name, [*judged, "graphml"]):
            raise InputError(f"--{name.replace('_', '-')} does not apply to the format {format}.")


@dataclass(frozen=True)
class _Job:
    subject: Subject
    format: str
    path: Path
    coding: Coding
    labels: str
    force: bool

    def wordlist(self) -> Export:
        write = import_module(f".{self.format}", __package__).write
        source = replace(self.subject.dataset, wordlist=self.subject.wordlist)
        with new_file(self.path, self.force) as draft:
            write(source, self.subject.find_judgements(), draft)
        return Export(self.path)

    def network(self, threshold: float | None, workers: Workers) -> Export:
        import networkx

        from .graphml import word_network

        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold must lie between 0 and 1, but is {threshold}.")
        judgements = self.subject.find_judgements()
        sample, comparison = self.subject.compared_words(
            replace(self.coding, loans="keep"), workers
        )
        cutoff = comparison.options.cutoff if threshold is None else threshold
        graph = word_network(sample, by_words(sample, comparison), judgements, cutoff)
        with new_file(self.path, self.force) as draft, draft.open("wb") as file:
            networkx.write_graphml(graph, file, named_key_ids=True)
        edges = count(graph.number_of_edges(), "edge")
        return self._done(
            sample, f"{len(graph):,} forms and {edges} up to the distance {cutoff:g}."
        )

    def distances(self, distance: str, workers: Workers) -> Export:
        sample, forms = self.subject.distances(distance, self.coding, workers)
        taxa = self.subject.taxa(sample, self.labels)
        lines = phylip.distances(taxa, completed(mean_distances(sample, forms)))
        tables = self._write(lines, {"taxa": self._taxon_table(sample, taxa)})
        concepts = count(len(sample.concepts), "concept")
        return self._done(sample, f"{len(taxa):,} languages, compared in {concepts}.", tables)

    def structure_dataset(self, characters: Characters) -> Export:
        languages = self.subject.language_table(characters.sample)
        about = f"Cognate sets as binary characters: {_size(characters)}"
        origin = self.subject.dataset.package.properties
        with new_folder(self.path, self.force) as folder:
            parameters = legend.parameter_table(characters)
            write_structure_dataset(folder, languages, parameters, characters.cells, origin, about)
        return self._done(characters.sample, _size(characters))

    def matrix(self, characters: Characters, by_concept: bool) -> Export:
        advice = []
        if self.format == "phylip":
            every, characters = characters, characters.variable()
            if constant := len(every.concept) - len(characters.concept):
                advice.append(f"Left out {count(constant, 'constant character')}, as +ASC needs.")
        sample, size = characters.sample, _size(characters)
        if self.format == "beast":
            characters = characters.with_ascertainment(by_concept)
            first = "Each charset's" if by_concept else "The"
            advice.append(f"{first} first column is for ascertainment: have BEAST exclude it.")
        if self.format == "mrbayes":
            advice.append("MrBayes will load the data and the model. Type mcmc to start the run.")
        if self.format in ("beast", "phylip") and self.coding.singletons == "drop":
            advice.append("The ascertainment correction does not make up for dropped singletons.")
        if self.format in ("mrbayes", "phylip") and len(sample.languages) < _FEWEST_TAXA:
            advice.append(f"Inferring a tree takes at least {_FEWEST_TAXA} languages.")
        taxa = self.subject.taxa(sample, self.labels)
        tables = {
            "taxa": self._taxon_table(sample, taxa),
            "characters": legend.character_table(characters),
        }
        written = self._write(self._lines(characters, taxa, by_concept), tables)
        return self._done(sample, size, written, advice)

    def _lines(self, characters: Characters, taxa: list[str], by_concept: bool) -> Iterator[str]:
        cells = characters.cells
        if self.format == "mrbayes":
            coding = "noabsencesites" + "|nosingletonpresence" * (self.coding.singletons == "drop")
            return nexus.mrbayes(taxa, cells, characters.charsets, coding)
        if self.format == "beast":
            # BEAUti makes a partition of each charset, and each would need a column of its own.
            return nexus.beast(taxa, cells, characters.charsets if by_concept else {})
        return (phylip.characters if self.format == "phylip" else nexus.splitstree)(taxa, cells)

    def _taxon_table(self, sample: Sample, taxa: list[str]) -> Columns:
        return legend.taxon_table(sample, taxa, self.subject.language_column(sample, "glottocode"))

    def _write(self, lines: Iterable[str], tables: Mapping[str, Columns]) -> list[Path]:
        """The file and its side tables, none of which appears before all are whole."""
        paths = [self.path.with_name(f"{self.path.name}.{name}.csv") for name in tables]
        for path in paths:
            self.subject.check_output(path, False, self.force)
        with ExitStack() as stack:
            draft = stack.enter_context(new_file(self.path, self.force))
            with draft.open("w", encoding="ascii", newline="\n") as file:
                file.writelines(line + "\n" for line in lines)
            for path, table in zip(paths, tables.values(), strict=True):
                legend.write_table(stack.enter_context(new_file(path, self.force)), table)
        return paths

    def _done(
        self, sample: Sample, size: str, tables: Iterable[Path] = (), advice: Iterable[str] = ()
    ) -> Export:
        notes = [size, *sample.notes, *advice]
        return Export(self.path, list(tables), notes, tools.commands(self.format, self.path))


def _size(characters: Characters) -> str:
    cells = characters.cells
    return (
        f"{count(len(cells), 'language')}, {count(cells.shape[1], 'character')} of "
        f"{count(len(characters.charsets), 'concept')}, "
        f"{np.count_nonzero(cells == MISSING) / cells.size:.1%} missing."
    )
