"""What the name and the cells of a row or a column show about its part in a wide table."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from ...phonetics.cells import is_placeholder
from ...phonetics.segmentation import is_clearly_ipa, phonetic_share
from ..names import header_key
from .headers import HEADERS

IN_COLUMNS, IN_ROWS = "languages-in-columns", "languages-in-rows"
# The headers of the column that names the rows, best first.
LABELS = {
    **dict.fromkeys(("concept", "gloss", "meaning", "englishgloss", "concepts"), IN_COLUMNS),
    **dict.fromkeys(("glosses", "glosa", "glose", "parameter", "parameterid"), IN_COLUMNS),
    **dict.fromkeys((*HEADERS["Language_ID"], "village", "site"), IN_ROWS),
    **dict.fromkeys(("conceptid", "english", "word", "item"), IN_COLUMNS),
}
_REMARK = re.compile(
    r"\b(notes?|comments?|remarks?|gloss(es)?|translation|id|nr|iso|iso ?639\w*|glotto\w+|pos"
    r"|concepticon|latitude|longitude|cog|cogids?|cognacy|cognates?|swadesh|semantic"
    r"|definition|description|notas?|observa\w+|comm?entai?r\w+|remarques?|\w*merkung\w*"
    r"|informants?|consultants?|collectors?|transcribers?|recordings?|audio|checked|abbr\w*"
    r"|etymology|status|plural|researchers?|(collect|record|transcrib)ed by)\b"
)
# No language is called so, but a concept may be.
_REMARK_OR_CONCEPT = re.compile(
    r"\b(no|number|sources?|references?|family|(sub)?group|branch|region|location|country|area"
    r"|speakers?|date|category|domain|field|class|code|meaning|concept|language|loans?|speech"
    r"|village|site|name|place|district|province|sex|age)\b"
)
_NUMBERED_LANGUAGE = re.compile(r"(language|village|site|speaker|informant|consultant) (\w|\d+)")
# In their spelling, beside columns in IPA, these are translations of the concept.
_LANGUAGE_OF_GLOSSES = re.compile(
    r"english|ingl[eé]s|anglais|french|fran[cç]ais|spanish|espa[nñ]ol|castellano|portugu[eê]se?"
    r"|german|deutsch|italiano?|dutch|nederlands|russian|русский|chinese|mandarin|中文|汉语|malay"
    r"|indonesian?|bahasa( \w+)?|(ki)?swahili|tok pisin|bislama|hindi|nepali|arabic|thai"
    r"|vietnamese|latin"
)
_BASIC_CONCEPTS = {
    *("hand", "eye", "tooth", "tongue", "blood", "water", "fire", "stone", "sun", "moon", "night"),
    *("dog", "fish", "two", "three", "eat", "die", "mano", "ojo", "agua", "fuego", "eau", "feu"),
}
_FAMILY = re.compile(r"[a-z -]*([a-z]{3}(ic|an)|isolate|congo|kadai|mien)$")
_NAME = re.compile("[A-Z]")
# A small letter before digits is a word with its tone.
NUMBER = re.compile(r"[A-Z]?\W*\d[\d\W]*[a-z]?")
_MARK_OR_FILE = re.compile(r"(?i:[a-z]|yes|no|ok|true|false|.+\.(wav|mp[34]|flac|ogg|jpg|png))$")
_PROSE = re.compile(r"\b[A-Za-z]{3,} [A-Za-z ]*[A-Za-z]{3,}\b")


def corner_key(header: str) -> str:
    """Of `Concept \\ Language`, the part that is about the rows."""
    return header_key(re.split(r"[/\\(]", header)[0])


def is_label(header: str) -> bool:
    return corner_key(header) in LABELS.keys() - {"word", "item", "village", "site", "english"}


def _words(header: str) -> str:
    return re.sub(r"(?<=\S) *\([^()]*\)|[\W_]+", " ", header.lower()).strip()


def holds_text(cells: list[str]) -> bool:
    filled = list(filter(None, cells))
    texts = list(filterfalse(NUMBER.fullmatch, filled))
    return len(texts) - sum(map(is_placeholder, texts)) > len(filled) - len(texts)


def basic_concepts(names: Sequence[str]) -> set[str]:
    return _BASIC_CONCEPTS & set(_words(" ".join(names)).split())


def lists_concepts(names: Sequence[str]) -> bool:
    return len(basic_concepts(names)) > 2


def is_remark(name: str) -> bool:
    """Whether no language is called so."""
    return any(each.search(_words(name)) for each in (_REMARK, _REMARK_OR_CONCEPT))


def languages_among(header: list[str], columns: list[list[str]], places: list[int]) -> list[int]:
    """Those of these columns that hold a language's words."""
    places = [p for p in places if not (_is_category(columns[p]) or is_code(columns[p]))]
    places = [p for p in places if not _is_mostly(_MARK_OR_FILE, columns[p])]
    numbered = {p for p in places if _NUMBERED_LANGUAGE.fullmatch(_words(header[p]))}
    places = [p for p in places if p in numbered or not _REMARK.search(_words(header[p]))]
    plain = [p for p in places if not shows_ipa(columns[p])]
    asides = {p for p in plain if is_remark(header[p])} - numbered
    if in_ipa := {*places} - {*plain}:
        first, last = min(in_ipa), max(in_ipa)
        outer = (p for p in plain if p < first or p > last and lists_concepts(columns[p]))
        asides.update(p for p in outer if _LANGUAGE_OF_GLOSSES.fullmatch(_words(header[p])))
    prose = [p for p in places if _is_mostly(_PROSE, columns[p])]
    asides.update(prose if 2 * len(prose) < len(places) else ())
    return [p for p in places if p not in asides]


def is_about_languages(name: str, cells: list[str]) -> bool:
    """Whether what has the place of a concept, with a cell for each language, is none."""
    words = _words(name)
    if _REMARK.match(words) or words in ("dialect", "variety"):
        # `note (music)` is a concept, but a note too may cite a word.
        return not is_clearly_ipa(list(filter(None, cells))) or _is_mostly(_PROSE, cells)
    is_fact = bool(words) and all(map(_REMARK_OR_CONCEPT.fullmatch, words.split()))
    are_names = _is_mostly(_NAME, cells) or "family" in words and _is_mostly(_FAMILY, cells)
    return is_fact and not shows_ipa(cells) and are_names


def is_code(cells: list[str]) -> bool:
    """Whether they differ only in their digits, as `SW001` and `SW002` do."""
    stems = (cell.rstrip("0123456789") for cell in cells if cell)
    first = next(stems, "")
    return all(stem == first for stem in stems) and len(set(cells) - {""}) > 2


def shows_ipa(cells: list[str]) -> bool:
    return phonetic_share(list(filter(None, cells))) > 0.05


def _is_mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return 2 * len(list(filter(pattern.match, cells))) > len(cells) - cells.count("")


def _is_category(cells: list[str]) -> bool:
    if 2 * len(set(cells)) > len(cells):
        return False
    filled = list(filterfalse(is_placeholder, cells))
    return 3 * len(set(filled)) < len(filled)
