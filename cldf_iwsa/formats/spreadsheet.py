"""Users' text in files that spreadsheets open."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text(cell: str) -> str:
    """With the apostrophe by which spreadsheets know that `=two` is no formula."""
    return "'" + cell if cell.startswith(FORMULA_STARTS) else cell
