"""Files for other programs, from a dataset's cognate sets."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Unpack

from .._compute.parallel import Workers
from ..cognates.study import Studied, Study
from ..errors import InputError, check_choice
from ..formats.output import check_derived
from ..options import DEFAULT_CHAIN_LENGTH, Coding, FilePath, Kind, Reading
from . import edictor, graphml, matrices, tables, tools
from .job import Export, Job


class Format(NamedTuple):
    write: Callable[[Job], Export]
    options: Collection[str] = ()  # the fields of `Coding` that it honours
    commands: Callable[[Path], list[str]] = lambda path: []
    is_folder: bool = False


_FORMS = ("languages", "concepts", "min_language_coverage", "min_concept_coverage", "synonyms")
_SETS = (*_FORMS, "loans", "doubtful", "morphemes")
_CHARACTERS = (*_SETS, "singletons", "spanning")
_ANALYSIS = ("substitution", "clock", "tree_prior", "chain_length", "calibrations", "ascertainment")
# `options.FORMATS` has the names, for the command line.
WRITERS = {
    "mrbayes": Format(matrices.write_mrbayes, (*_CHARACTERS, "labels"), tools.mrbayes),
    "beast-xml": Format(
        matrices.write_xml, (*_SETS, *_ANALYSIS, "spanning", "labels"), tools.beast
    ),
    "beast": Format(matrices.write_beast, (*_CHARACTERS, "labels", "ascertainment"), tools.beauti),
    "phylip": Format(matrices.write_phylip, (*_CHARACTERS, "labels"), tools.likelihood),
    "splitstree": Format(matrices.write_splitstree, (*_CHARACTERS, "labels"), tools.splitstree),
    "cldf": Format(matrices.write_cldf, _CHARACTERS, tools.cldf, is_folder=True),
    "distances": Format(matrices.write_distances, (*_SETS, "labels", "distance"), tools.splitstree),
    "graphml": Format(graphml.write_network, (*_FORMS, "threshold"), tools.gephi),
    "edictor": Format(edictor.write_edictor),
    "correspondences": Format(tables.write_correspondences, ("languages",)),
    "information": Format(tables.write_information),
}


def export(
    source: Studied,
    format: str,
    output: FilePath,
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
    ascertainment: str = "concept",
    distance: str = "cognates",
    threshold: float | None = None,
    labels: str = "name",
    morphemes: str = "each",
    substitution: str = "covarion",
    clock: str = "relaxed",
    tree_prior: str | None = None,
    chain_length: int = DEFAULT_CHAIN_LENGTH,
    calibrations: FilePath | None = None,
    threads: int | None = None,
    progress: bool = False,
    force: bool = False,
    **reading: Unpack[Reading],
) -> Export:
    """Write cognate sets for another program. An option that the format cannot honour is refused.

    source: a dataset's path, a pycldf Dataset, a LingPy Wordlist, or what `detect` or `merge` gave.
    format: `mrbayes`, `beast-xml`, `beast`, `phylip`, `splitstree`, `cldf`, `distances`, `graphml`,
        `edictor`, `correspondences` or `information`.
    output: the new file, or for `cldf` a folder. An existing one is replaced only with `force`.
    cognates: the `inferred` or `expert` sets, or a method's; by default, the CognateTable's.
    partial, threads, progress, reading: as for `detect`; `partial` prefers a table's COGIDS.
    languages, concepts: IDs or names. The two coverages, from 0 to 1, leave out sparse ones.
    loans: marked loans are `missing`, each a `singleton`, or like any word (`keep`).
    synonyms: `all` or the `first`. doubtful: `keep` such judgements, or have them `missing`.
    distance: languages differ by their `cognates`, or by how alike their `words` are.
    labels: taxa go by `name`, `id` or `glottocode`.
    singletons: `keep` or `drop` the sets that only one language has.
    spanning: a set across concepts is a character in each (`split`), or one (`merge`).
    morphemes: `each` is a character, or words are in `strict`, `loose` or `common` sets.
    ascertainment: for BEAST, a column of zeros for each `concept`, or one `overall`.
    substitution, clock, tree_prior, chain_length, calibrations: for `beast-xml`. `covarion` or
        `ctmc`; `relaxed` or `strict`; `birth-death`, `yule` or `coalescent`; steps; ages.
    threshold: for `graphml`, the longest edge; by default the method's threshold.
    """
    check_choice(format, WRITERS, "format")
    coding = Coding(
        languages, concepts, min_language_coverage, min_concept_coverage, loans, synonyms, doubtful,
        distance, labels, singletons, spanning, ascertainment, threshold, morphemes,
        substitution, clock, tree_prior, chain_length, calibrations,
    )  # fmt: skip
    writer, path = WRITERS[format], Path(output)
    # An option that was silently ignored would make the file seem to be what it is not.
    if idle := [name.replace("_", "-") for name in coding.chosen if name not in writer.options]:
        raise InputError(f"--{idle[0]} does not apply to the format {format}.")
    study = Study.open(source, cognates, partial, Workers(threads, progress), **reading)
    ages = None if calibrations is None else Path(calibrations)
    check_derived(study.source, path, writer.is_folder, force, ages)
    done = writer.write(Job(study, coding, path, force))
    return replace(done, notes=[*done.notes, *study.source.notes], commands=writer.commands(path))
