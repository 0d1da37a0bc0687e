"""A user's table on its way to CLDF."""

from dataclasses import dataclass, field

from ...errors import InputError
from ..files.tables import Table


@dataclass
class Sheet:
    table: Table  # one form in each row, under the user's headers
    comments: list[str] = field(default_factory=list)  # titles and the like
    notes: list[str] = field(default_factory=list)  # what the user should know about the reading
    # By `Language_ID` or `Parameter_ID`: a wide table's further columns, which describe those.
    about: dict[str, Table] = field(default_factory=dict)


class UnclearLayout(InputError):
    """A table that `--layout` may make readable."""


class NoWordlist(UnclearLayout):
    """Rows that are no table of words in any layout."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}: no row names a language column (Language_ID or DOCULECT) and a concept "
            "column (Parameter_ID or CONCEPT). A wordlist needs a header with both, and one row "
            "for each form; or else a row for each concept and a column for each language, "
            "which --layout can say."
        )
