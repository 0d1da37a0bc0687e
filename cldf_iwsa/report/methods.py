"""The paragraphs that a paper can cite."""

import numpy as np

from ..cognates.study import Study
from ..errors import count
from ..formats.cldf.provenance import CITATION
from ..methods.calibrated.confidence import DOUBT_BELOW
from ..options import METHODS


def methods_text(study: Study) -> list[str]:
    source, judgements, options = study.source, study.judgements, study.options
    wordlist, experts = source.wordlist, int(judgements.is_expert.sum())
    automatic = len(judgements) - experts
    sentences = [
        f"The wordlist has {count(len(wordlist), 'form')} for "
        f"{count(len(wordlist.concepts), 'concept')} in "
        f"{count(len(wordlist.languages), 'language')}; "
        f"{len(np.unique(judgements.form)):,} of the forms are placed in "
        f"{count(len(set(judgements.cognateset)), 'cognate set')}"
        f"{', morpheme by morpheme' if options.partial else ''}."
    ]
    if experts:
        sentences.append(f"Experts made or confirmed {count(experts, 'judgement')}.")
    if automatic and study.run and options.method in judgements.method:
        sentences += [
            f"We inferred {count(automatic, 'judgement')} with cldf_iwsa, which builds on "
            "information-weighted sequence alignment (Dellert 2018), using the method "
            f"{options.method} and {options.cluster.replace('upgma', 'UPGMA')} clustering at the "
            f"threshold {options.cutoff:g}, with the seed {options.seed}.",
            f"Of these, {int(judgements.doubt[~judgements.is_expert].sum()):,} have a confidence "
            f"below {DOUBT_BELOW:g} and are marked as doubtful.",
        ]
    elif automatic:
        named = sorted(set(np.array(judgements.method)[~judgements.is_expert].tolist()))
        tools = [f"{name} (cldf_iwsa)" if name in METHODS else name for name in named]
        sentences.append(f"Inferred by {', '.join(tools)}: {count(automatic, 'judgement')}.")
    if automatic:
        sentences.append(_on_loans(study))
    paragraphs = [" ".join(sentences), CITATION]
    properties = source.package.properties
    if isinstance(cited := properties.get("dc:bibliographicCitation"), str):
        licence = properties.get("dc:license")
        paragraphs.append(f"Data: {cited}" + (f" Licence: {licence}" if licence else ""))
    if len(steps := [str(each.get("dc:description", "")) for each in study.records]) > 1:
        paragraphs.append("Steps, oldest first: " + " ".join(steps))
    return paragraphs


def _on_loans(study: Study) -> str:
    options, sentences = study.options, []
    if study.run and not options.across_families and study.selected.family.max() > 0:
        sentences.append("Sets were kept within families, and words that these share are listed.")
    if options.donors:
        sentences.append(f"Loans from {', '.join(options.donors)} were sought, and kept apart.")
    which = "Other loans" if sentences else "Loans"
    return " ".join([*sentences, f"{which} were not told from inherited words."])
