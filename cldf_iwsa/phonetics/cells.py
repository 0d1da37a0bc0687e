"""What people type into one cell: several forms, notes on them, or a sign that there is none."""

import re

from clldutils.text import split_text_with_context, strip_brackets

_WORDS_FOR_NOTHING = (
    *("n/a", "#n/a", "n.a.", "n.a", "n.d.", "n/d", "no data", "nodata", "no entry", "no form"),
    *("no word", "no term", "no answer", "no response", "no equivalent", "not attested", "tbd"),
    *("unattested", "not found", "not known", "not given", "not recorded", "not elicited"),
    *("not available", "not applicable", "unknown", "missing", "xx", "xxx", "n.d"),
)
# R, pandas and databases write the first few; in lower case they are words of some language.
NO_FORM = frozenset({"NA", "<NA>", "NaN", "NULL", "None", "Ø"}).union(
    *(map(case, _WORDS_FOR_NOTHING) for case in (str.lower, str.upper, str.title, str.capitalize))
)
# Each language of a spreadsheet program has its own names for #REF! and #N/A.
_ERROR = re.compile(r"#[A-ZА-Я¡¿/0]+[!?]?|#\w+[!?]")
_LETTER = re.compile(r"[^\W\d_]")
_SEPARATORS = ",;/~\n，；、～"
_BRACKETS = dict(zip("([{<（【⟨“«‹", ")]}>）】⟩”»›", strict=True))
_SIGN = re.compile("[" + re.escape("".join([_SEPARATORS, *_BRACKETS, ".\"'‘„”`"])) + "]")
_NOT_APPLICABLE = re.compile(r"(?<!\w)#?n/a(?!\w)", re.IGNORECASE)
# An apostrophe also marks stress and ejectives, so it quotes only words that stand apart.
_QUOTED = re.compile(
    r"""(?<![^\s,;])[„”][^“”]*[“”]|(?<!\S)[‘`].+?['’](?!\w)|(?<=[^\s,;/~])\s+['’].+?['’](?!\w)"""
    r"|^'[a-z ]+'(?=\s+\w)"
)
_LABEL = re.compile(r"(?<!\S)(?:\d|sg|pl|masc|fem|cf)\.(?!\S)")
_DOUBLY_QUOTED = re.compile(r'"[^"]*"')
_PHONETIC = re.compile(r"\[([^][]+)]")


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


def forms_in(cell: str, letters: str = "") -> tuple[list[str], bool]:
    """The forms in a cell, and whether it has notes too. `letters` are signs that spell sounds."""
    if is_placeholder(cell):
        return [], False
    if not _SIGN.search(cell):
        return [cell], False
    unquoted = _QUOTED.sub(" ", cell if '"' in letters else _DOUBLY_QUOTED.sub(" ", cell))
    unquoted = _LABEL.sub("\n", unquoted)
    separators = "".join(each for each in _SEPARATORS if each not in letters)
    brackets = {start: end for start, end in _BRACKETS.items() if start not in letters}
    forms, has_notes = [], unquoted != cell
    for part in split_text_with_context(_NOT_APPLICABLE.sub("", unquoted), separators, brackets):
        form = strip_brackets(part, brackets)
        if not form and (enclosed := _PHONETIC.match(part)):
            forms += forms_in(enclosed[1], letters)[0]
            has_notes |= enclosed[0] != part
        else:
            forms.append(" ".join(form.split()))
            has_notes |= form != part
    return [form for form in dict.fromkeys(forms) if not is_placeholder(form)], has_notes


def first_form(cell: str, letters: str = "") -> str:
    return next(iter(forms_in(cell.strip(), letters)[0]), "")
