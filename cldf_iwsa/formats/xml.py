"""Users' text in XML."""

import re

_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    """With a replacement mark for each character that XML cannot hold, even escaped."""
    return _FORBIDDEN.sub("\ufffd", text)
