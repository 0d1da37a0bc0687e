"""Users' text in files that spreadsheets open."""

import re

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: str) -> str:
    """With the apostrophe by which spreadsheets know that `=two` is no formula."""
    return "'" + cell if cell.startswith(FORMULA_STARTS) else cell


_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    """With a replacement mark for each character that XML cannot hold, even escaped."""
    return _FORBIDDEN.sub("\ufffd", text)
