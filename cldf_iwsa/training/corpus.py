"""Training data from users' datasets, with the credit that is due to each."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from .. import __version__
from .._compute.parallel import Workers
from ..cognates.evaluation import expert_labels
from ..errors import InputError, did_you_mean
from ..formats.source import Readable, Source, open_source
from ..model import Model
from ..options import CALIBRATED
from .cognates import train
from .variants import Judged

_CREDITS = {"title": "dc:title", "citation": "dc:bibliographicCitation", "licence": "dc:license"}


def train_model(
    datasets: Sequence[Readable], *, without_families: Collection[str] = (), seed: int = 0,
    threads: int | None = None, progress: bool = False, hidden: Sequence[str] = (),
) -> Model:  # fmt: skip
    """Train the calibrated method on datasets with experts' judgements.

    `without_families` leaves out languages by the LanguageTable's Family. For `hidden`, see
    `train`.
    """
    wordlists, credits = [], []
    sources = [(source, language_families(source)) for source in map(open_source, datasets)]
    known = {family for _, families in sources for family in families.values()}
    for name in sorted(set(without_families) - known):
        raise InputError(f"No language is of the family {name!r}.{did_you_mean(name, known)}")
    for source, families in sources:
        kept = [id_ for id_, family in families.items() if family not in without_families]
        if len(kept) > 1:
            main_family = Counter(families[id_] for id_ in kept).most_common(1)[0][0]
            labels = expert_labels(source, as_written=False)
            wordlists.append(Judged(source.wordlist.select(kept), labels, main_family))
            credits.append({**credit_for(source), "family": main_family})
    parameters = train(wordlists, seed, Workers(threads, progress), hidden)
    provenance = {"trained by": f"cldf_iwsa {__version__}", "seed": seed, "datasets": credits}
    return Model(CALIBRATED, replace(parameters, provenance=provenance))


def credit_for(source: Source) -> dict[str, str]:
    properties = source.package.properties
    credit = {key: properties[name] for key, name in _CREDITS.items() if name in properties}
    return {"name": source.name, **credit}


def language_families(source: Source) -> dict[str, str]:
    """Each language's family. One that has none is taken to be of the dataset's largest."""
    listed = source.wordlist.families
    named = Counter(filter(None, map(listed.get, source.wordlist.languages.ids)))
    largest = named.most_common(1)[0][0] if named else source.name
    return {id_: listed.get(id_) or largest for id_ in source.wordlist.languages.ids}
