"""Names for languages and concepts that tell namesakes apart."""

from collections import Counter
from collections.abc import Mapping

from ..data.wordlist import Catalogue
from ..formats.source import Source


def concept_labels(source: Source) -> list[str]:
    table = source.package.component("ParameterTable")
    cells = table and (table.cells("Concepticon_Gloss") or table.cells("description"))
    glosses = dict(zip(table.cells("id") or (), cells, strict=False)) if table and cells else {}
    return labels(source.wordlist.concepts, glosses)


def labels(catalogue: Catalogue, glosses: Mapping[str, str] = {}) -> list[str]:
    """A shared name is followed by its gloss or, if that is shared too, by its ID."""
    names = catalogue.names
    glossed = [(name, glosses.get(id_)) for id_, name in zip(catalogue.ids, names, strict=True)]
    namesakes, alike = Counter(names), Counter(glossed)
    return [
        name
        if namesakes[name] == 1
        else f"{name} ({gloss if gloss and alike[name, gloss] == 1 else id_})"
        for id_, (name, gloss) in zip(catalogue.ids, glossed, strict=True)
    ]
