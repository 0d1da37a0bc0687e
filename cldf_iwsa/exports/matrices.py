"""Matrices of characters and of distances, for phylogenetic programs."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from ..errors import InputError, count
from ..formats import nexus, phylip
from ..formats.cldf.derived import Columns, derived_from, write_structure_dataset
from ..formats.files.destination import check_file, new_file, new_folder
from ..phylogeny import legend
from ..phylogeny.calibrations import Calibration, read_calibrations
from ..phylogeny.characters import MISSING, Characters, code
from ..phylogeny.distances import completed, mean_distances
from ..phylogeny.sample import Sample
from ..phylogeny.selection import form_distances, sample_of
from .beast_xml import Analysis
from .job import Export, Job

_FEWEST_TAXA = 4  # for MrBayes and RAxML


def write_mrbayes(job: Job) -> Export:
    found = _characters(job)
    coding = "noabsencesites" + "|nosingletonpresence" * (job.coding.singletons == "drop")
    lines = nexus.mrbayes(_taxa(job, found.sample), found.cells, found.charsets, coding)
    advice = ["MrBayes will load the data and the model. Type mcmc to start the run."]
    by_concept = {"concepts.nex": nexus.mrbayes_partition(found.charsets, coding)}
    return _write_characters(job, lines, found, advice + _on_few_taxa(found), scripts=by_concept)


def write_xml(job: Job) -> Export:
    coding, observed = job.coding, _characters(job)
    sample, by_concept = observed.sample, coding.ascertainment == "concept"
    if len(sample.languages) < 3:
        raise InputError("BEAST needs at least three languages.")
    ages: list[Calibration] = []
    on_ages = ["Without --calibrations, the tree's heights are in changes, and no dates."]
    if coding.calibrations:
        ages, on_ages = read_calibrations(Path(coding.calibrations), sample)
    has_ancient = any(len(each.tips) == 1 and each.oldest for each in ages)
    prior = coding.tree_prior or ("coalescent" if has_ancient else "birth-death")
    if has_ancient and prior != "coalescent":
        raise InputError(f"The {prior} prior takes no ancient languages. Use coalescent.")
    found = observed.with_ascertainment(by_concept)
    partitions = found.charsets if by_concept else {"whole": range(len(found.concept))}
    analysis = Analysis(_taxa(job, sample), found.cells, partitions, coding, prior, ages)
    why = ", which takes ancient languages" * has_ancient
    model = (
        f"The model is {coding.substitution}, with a {coding.clock} clock and a {prior} prior{why}."
    )
    return _write_characters(job, [analysis.text()], found, [model, *on_ages], _size(observed))


def write_beast(job: Job) -> Export:
    by_concept, observed = job.coding.ascertainment == "concept", _characters(job)
    found = observed.with_ascertainment(by_concept)
    # BEAUti makes a partition of each charset, and each would need a column of its own.
    lines = nexus.beast(_taxa(job, found.sample), found.cells, found.charsets if by_concept else {})
    first = "Each charset's" if by_concept else "The"
    advice = [f"{first} first column is for ascertainment: have BEAST exclude it."]
    return _write_characters(job, lines, found, advice + _on_singletons(job), _size(observed))


def write_phylip(job: Job) -> Export:
    every = _characters(job)
    found, advice = every.variable(), []
    if constant := len(every.concept) - len(found.concept):
        advice.append(f"Left out {count(constant, 'constant character')}, as +ASC needs.")
    lines = phylip.characters(_taxa(job, found.sample), found.cells)
    return _write_characters(job, lines, found, advice + _on_singletons(job) + _on_few_taxa(found))


def write_splitstree(job: Job) -> Export:
    found = _characters(job)
    return _write_characters(
        job, nexus.splitstree(_taxa(job, found.sample), found.cells), found, []
    )


def write_cldf(job: Job) -> Export:
    found, source = _characters(job), job.study.source
    description = f"Cognate sets as binary characters: {_size(found)}"
    about = derived_from(source.package.properties, job.study.records, description)
    languages, parameters = (
        legend.language_table(source, found.sample),
        legend.parameter_table(found),
    )
    with new_folder(job.path, job.force) as folder:
        write_structure_dataset(folder, languages, parameters, found.cells, about)
    return Export(job.path, notes=[_size(found), *found.sample.notes])


def write_distances(job: Job) -> Export:
    sample, forms = form_distances(job.study, job.coding)
    lines = phylip.distances(_taxa(job, sample), completed(mean_distances(sample, forms)))
    concepts = count(len(sample.concepts), "concept")
    size = f"{len(sample.languages):,} languages, compared in {concepts}."
    return Export(job.path, _write(job, lines, sample, {}), [size, *sample.notes])


def _characters(job: Job) -> Characters:
    return code(sample_of(job.study, job.coding), job.coding)


def _taxa(job: Job, sample: Sample) -> list[str]:
    return legend.taxa_of(job.study.source, sample, job.coding.labels)


def _on_few_taxa(characters: Characters) -> list[str]:
    are_few = len(characters.cells) < _FEWEST_TAXA
    return [f"Inferring a tree takes at least {_FEWEST_TAXA} languages."] * are_few


def _on_singletons(job: Job) -> list[str]:
    are_dropped = job.coding.singletons == "drop"
    return ["The ascertainment correction does not make up for dropped singletons."] * are_dropped


def _write_characters(
    job: Job, lines: Iterable[str], characters: Characters, advice: list[str], size: str = "",
    scripts: Mapping[str, Iterable[str]] = {},
) -> Export:  # fmt: skip
    tables = {"characters": legend.character_table(characters)}
    beside = _write(job, lines, characters.sample, tables, scripts)
    return Export(job.path, beside, [size or _size(characters), *characters.sample.notes, *advice])


def _write(
    job: Job, lines: Iterable[str], sample: Sample, more: dict[str, Columns],
    scripts: Mapping[str, Iterable[str]] = {},
) -> list[Path]:  # fmt: skip
    """The file and those beside it, none of which appears before all are whole."""
    source = job.study.source

    def beside(ending: str) -> Path:
        return job.path.with_name(f"{job.path.name}.{ending}")

    named = {"taxa": legend.taxon_table(source, sample, _taxa(job, sample)), **more}
    tables = {beside(f"{name}.csv"): table for name, table in named.items()}
    texts = {beside(ending): script for ending, script in scripts.items()}
    for path in (*tables, *texts):
        check_file(path, job.force, source.files)
    with ExitStack() as stack:
        for path, text in {job.path: lines, **texts}.items():
            draft = stack.enter_context(new_file(path, job.force))
            with draft.open("w", encoding="ascii", newline="\n") as file:
                file.writelines(line + "\n" for line in text)
        for path, table in tables.items():
            legend.write_table(stack.enter_context(new_file(path, job.force)), table)
    return [*tables, *texts]


def _size(characters: Characters) -> str:
    cells = characters.cells
    return (
        f"{count(len(cells), 'language')}, {count(cells.shape[1], 'character')} of "
        f"{count(len(characters.charsets), 'concept')}, "
        f"{np.count_nonzero(cells == MISSING) / cells.size:.1%} missing."
    )
