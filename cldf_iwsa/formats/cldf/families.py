"""The family of each language, from the LanguageTable or from beside the forms."""

from collections import defaultdict

from ...data.wordlist import family_key
from ...errors import listed
from ..names import find_column
from .package import Component

FAMILY_HEADERS = ("family", "languagefamily", "familyname")


def read_families(
    languages: Component | None, forms: Component, language_of_forms: list[str]
) -> tuple[dict[str, str], list[str]]:
    """The families by language ID, and what the user should know."""
    families: dict[str, str] = {}
    several = []
    for table in filter(None, (languages, forms)):
        if not (header := find_column(table.table.header, *FAMILY_HEADERS)):
            continue
        ids = language_of_forms if table is forms else table.present("id")
        given: dict[str, dict[object, str]] = defaultdict(dict)
        cells = table.cells(header) or table.table.column(header)
        for id_, name in dict.fromkeys(zip(ids, cells, strict=True)):
            if id_ not in families and (key := family_key(name, id_)):
                given[id_].setdefault(key, name)
        for id_, (name, *others) in ((id_, names.values()) for id_, names in given.items()):
            families[id_] = "" if others else name
            several += [f"{id_} ({', '.join([name, *others])})"] * bool(others)
    notes = [f"Given several families, so taken to have none: {listed(several)}."]
    return families, notes * bool(several)
