"""What people type into one cell: several forms, notes on them, or a sign that there is none."""

import re
import unicodedata
from typing import NamedTuple

from clldutils.text import split_text_with_context, strip_brackets

from . import sounds

_WORDS_FOR_NOTHING = (
    *("n/a", "#n/a", "n.a.", "n.a", "n.d.", "n/d", "no data", "nodata", "no entry", "no form"),
    *("no word", "no term", "no answer", "no response", "no equivalent", "not attested", "tbd"),
    *("unattested", "not found", "not known", "not given", "not recorded", "not elicited"),
    *("not available", "not applicable", "unknown", "missing", "xx", "xxx", "n.d"),
    *("s/d", "s.d.", "sin dato", "sin datos", "sem dados", "not asked", "don't know", "don’t know"),
)
# R, pandas and databases write the first few; in lower case they are words of some language.
NO_FORM = frozenset({"NA", "<NA>", "NaN", "NULL", "None", "Ø"}).union(
    *(map(case, _WORDS_FOR_NOTHING) for case in (str.lower, str.upper, str.title, str.capitalize))
)
# Each language of a spreadsheet program has its own names for #REF! and #N/A.
_ERROR = re.compile(r"#[A-ZА-Я¡¿/0]+[!?]?|#\w+[!?]")
_LETTER = re.compile(r"[^\W\d_]")
_SEPARATORS = ",;/~\n，；、～∼〜"
_BRACKETS = dict(zip("([{<（【⟨“«‹", ")]}>）】⟩”»›", strict=True))
_SIGN = re.compile(
    "[" + re.escape("".join([_SEPARATORS, *_BRACKETS, ").|\"'‘„”`"])) + r"]|\s(?:or|cf)\s"
)
_NOT_APPLICABLE = re.compile(r"(?<![\w/])(?:#?n/a|[ns]/d)(?!\w)", re.IGNORECASE)
# Unless it stands between two words, `or` is a word itself and `|` is a click.
_OR = re.compile(r"(?<=[^\s,;/~]) (?:or|\|) (?=[^\s,;/~])|(?<=[^\s|]{2})\|(?=[^\s|]{2})")
# An apostrophe also marks stress and ejectives, so it quotes only words that stand apart.
_QUOTED = re.compile(
    r"""(?<![^\s,;])[„”][^“”]*[“”]|(?<!\S)[‘`].+?['’](?!\w)|(?<=[^\s,;/~])\s+['’].+?['’](?!\w)"""
    r"|^'[a-z ]+'(?=\s+\w)"
)
_LABEL = re.compile(r"(?<!\S)(?:\d|sg|pl|masc|fem)\.(?!\S)")
_NUMBERING = re.compile(r"(?<!\S)[1-9a-d]\) ")
_LOAN_NOTE = re.compile(r"(?i)(?<=[,;]) ?(?:loan(?: ?word)?|borrowed|borrowing)\??$")
_COMPARISON = re.compile(r"(?<![^\s,;])[Cc]f[.\s][^][();\n]*")
_SLASHED = re.compile(r"(?<![^\s,;])/([^\s/][^/]*)/(?=\s*(?:$|[,;~(\[]))")
_DOUBLY_QUOTED = re.compile(r'"[^"]*"')
_PHONETIC = re.compile(r"\[([^][]+)]")
_PROSE = re.compile(r"[A-Z<=]|\. ")
_REFERENCE = re.compile(
    r"(?:ditto|idem|ibid|ibidem)\.?$|(?:id|do)\.$|(?:=|see |same as |as above)[ -~]*$",
    re.IGNORECASE,
)
_SPACED_DASH = re.compile(r"\S\S [-–—=]+ \S\S")


class Cell(NamedTuple):
    forms: list[str]
    items: list[str]  # the forms, and whatever else was listed among them, such as `?`
    has_notes: bool = False
    is_guess: bool = False


def is_placeholder(text: str) -> bool:
    if text.isalpha():
        return text in NO_FORM
    tidy = " ".join(text.split()).removesuffix(".")
    return (
        text in NO_FORM
        or tidy in NO_FORM
        or not _LETTER.search(text)
        or bool(_ERROR.fullmatch(text))
    )


def may_be_remark(form: str) -> bool:
    """Whether it seems to point to another cell, or to run on into a note."""
    return bool(_REFERENCE.match(form) or _SPACED_DASH.search(form))


def has_quotes(form: str) -> bool:
    return bool(_QUOTED.search(form))


def forms_in(cell: str, letters: str = "") -> Cell:
    """`letters` are the characters that spell sounds, under a profile or in ASJP's code."""
    if is_placeholder(cell):
        return Cell([], [])
    if not _SIGN.search(cell):
        return Cell([cell], [cell])
    text = _without_notes(cell, letters)
    has_notes, is_guess = text != cell, False
    text = _NOT_APPLICABLE.sub("?", text)
    if not {*"/["} & {*letters}:
        text = _SLASHED.sub(r"[\1]", text)
    separators = "".join(each for each in _SEPARATORS if each not in letters)
    brackets = {start: end for start, end in _BRACKETS.items() if start not in letters}
    items: list[str] = []
    for part in split_text_with_context(text, separators, brackets):
        form, enclosed = " ".join(strip_brackets(part, brackets).split()), _PHONETIC.search(part)
        if enclosed and not (form or enclosed.start()):
            items += forms_in(enclosed[1], letters).items
            has_notes |= enclosed[0] != part
        elif enclosed and not letters and _transcribes(enclosed[1], form):
            items += forms_in(enclosed[1]).items
            is_guess = True
        else:
            either = [form] if "|" in letters else _OR.split(form)
            items += either
            has_notes |= form != part
            is_guess |= len(either) > 1
    words = [item for item in dict.fromkeys(items) if not is_placeholder(item)]
    # After a whole word, `-ni` is one of its endings.
    forms = [word for word in words if word[0] != "-" or words[0][0] == "-"]
    # Before a word with a prefix, `ki-` is another of its prefixes.
    forms = [word for word in forms if word[-1] != "-" or "-" not in forms[-1][1:-1]]
    return Cell(forms, items, has_notes or forms != words, is_guess)


def _without_notes(cell: str, letters: str) -> str:
    """Without what is quoted, compared or a label. Brackets stay."""

    def unless_spelt(quoted: re.Match[str]) -> str:
        word = unicodedata.normalize("NFD", "".join(quoted[0].split()))
        is_spelt = {*word} <= {*unicodedata.normalize("NFD", letters)}
        return quoted[0] if is_spelt and word[1].lower() in sounds.VOWELS else " "

    text = _QUOTED.sub(unless_spelt, cell if '"' in letters else _DOUBLY_QUOTED.sub(" ", cell))
    text = _NUMBERING.sub("\n", text) if _NUMBERING.match(text) else text
    return _LABEL.sub("\n", _COMPARISON.sub("", _LOAN_NOTE.sub("", text)))


def _transcribes(enclosed: str, form: str) -> bool:
    """Whether the brackets hold the IPA for a spelling, as in `shama [ʃama]`."""
    is_alike = enclosed.count(" ") == form.count(" ") and 2 * len(enclosed) >= len(form) > 0
    is_ipa = sounds.IPA_ONLY.search(enclosed) and not _PROSE.search(enclosed)
    return bool(is_alike and is_ipa and not sounds.IPA_ONLY.search(form))


def first_form(cell: str, letters: str = "") -> str:
    return next(iter(forms_in(cell.strip(), letters).forms), "")
