"""One of several datasets, read with only those options that it needs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from ..options import Reading
from ..phonetics.segmentation import is_clearly_ipa
from .cldf.segmenter import IN_ASJP
from .files.tables import NoSuchSheet
from .sheets.clues import shows_ipa
from .sheets.sheet import UnclearLayout
from .source import Readable, Source, check_options, open_source

log = logging.getLogger("cldf_iwsa")


def open_as_needed(given: Readable, partial: bool, reading: Reading) -> Source:
    if isinstance(given, Source):
        return open_source(given, partial, **reading)
    check_options(reading)
    with _held_warnings() as warnings:
        source = _open_plainly(given, partial, reading)
    spelling: Reading = {}
    if reading.get("asjp") and _may_be_asjp(source):
        spelling["asjp"] = True
    if profile := reading.get("profile"):
        spelling["profile"] = profile
    # If the profile does not fit, ASJP still may.
    for trial in (spelling, Reading(asjp=True))[: len(spelling)]:
        with _held_warnings() as others:
            other = open_source(given, partial, **(source.reading | trial))
        if "profile" not in trial or _fits(other, source):
            source, warnings = other, others
            break
    for warning in warnings:
        log.handle(warning)
    options = ("sheet", "layout", "profile", "asjp")
    if unused := [f"--{o}" for o in options if reading.get(o) and not source.reading.get(o)]:
        source.notes.append(f"Read without {' and '.join(unused)}, which it does not need.")
    return source


def _open_plainly(given: Readable, partial: bool, reading: Reading) -> Source:
    """From the sheet if it has that, and in the layout if its own is unclear."""
    own: Reading = {"entry_point": reading.get("entry_point"), "sheet": reading.get("sheet")}
    while True:
        try:
            return open_source(given, partial, **own)
        except NoSuchSheet:
            own["sheet"] = None
        except UnclearLayout:
            if own.get("layout") == reading.get("layout"):
                raise
            own["layout"] = reading.get("layout")


@contextmanager
def _held_warnings() -> Iterator[list[logging.LogRecord]]:
    """Those of a reading that is not kept would mislead."""
    held: list[logging.LogRecord] = []

    def hold(record: logging.LogRecord) -> bool:
        held.append(record)
        return False

    log.addFilter(hold)
    try:
        yield held
    finally:
        log.removeFilter(hold)


def _words(source: Source) -> list[str]:
    return ["".join(source.wordlist.segments_of(form)) for form in source.wordlist.usable]


def _may_be_asjp(plain: Source) -> bool:
    return IN_ASJP in plain.wordlist.left_out.values() or not shows_ipa(_words(plain))


def _fits(profiled: Source, plain: Source) -> bool:
    """A profile may lack letters of the spelling that it is for, but must lose no word in IPA."""
    new, old = _words(profiled), _words(plain)
    is_idle = bool(old) and new == old and profiled.wordlist.unjudged == plain.wordlist.unjudged
    return not is_idle and len(new) >= len(old) * (1 if is_clearly_ipa(old) else 0.5)
