"""How a dataset's sets were made, by what its metadata records."""

import json
from dataclasses import fields
from typing import Any

from ...data.judgements import Judgements
from ...errors import InputError
from ...options import ALIGNERS, Options
from ..source import Source
from .schema import our_records


def last_run(source: Source) -> dict[str, Any]:
    """What the last detection run recorded of its options; nothing if there was none."""
    for record in reversed(our_records(source.package.properties)):
        try:
            recorded = json.loads(record["prov:used"]["rdf:value"])
            if "method" in recorded and "cluster" in recorded:
                return dict(recorded)
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(source, error) from None
    return {}


def recorded_options(source: Source, judgements: Judgements | None) -> Options:
    """The options of the last detection run, or else the defaults, for these judgements' units."""
    recorded = last_run(source)
    chosen = {each.name: recorded[each.name] for each in fields(Options) if each.name in recorded}
    if judgements is not None:
        chosen["partial"] = judgements.is_by_morpheme
    try:
        # A scorer's file is not part of the dataset, and nothing outside its folder is read.
        if chosen.get("scorer") not in ALIGNERS:
            chosen.pop("scorer", None)
        return Options(**chosen)
    except (InputError, TypeError) as error:
        raise _damaged(source, error) from None


def _damaged(source: Source, error: Exception) -> InputError:
    return InputError(f"{source.path}: the recorded options are damaged: {error}")


def recorded_steps(source: Source) -> list[str]:
    """A sentence for each command that has written to the dataset, oldest first."""
    return [str(each.get("dc:description", "")) for each in our_records(source.package.properties)]
