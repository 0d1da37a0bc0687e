"""Experts' work in an earlier output, which not even --force replaces."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import compress
from pathlib import Path

from ..data.judgements import Judgements
from ..errors import InputError, count
from .cldf.cognates import judgement_tables
from .cldf.corrections import read_marks, read_notes, recorded_corrections
from .cldf.loans import read_loans
from .cldf.package import module_in, read_metadata
from .cldf.provenance import REVIEWED, our_records
from .source import Source, open_source


def check_nothing_lost(source: Source, output: Path, new: Judgements | None) -> None:
    """Refuse if `output` holds expert judgements that neither the source nor `new` has."""
    for path in output.glob("*.json"):
        is_review, lost = False, ""
        try:
            stamp = path.resolve(), max(each.lstat().st_mtime_ns for each in output.iterdir())
            if stamp not in source.may_replace and module_in(path) == "Wordlist":
                records = our_records(read_metadata(path))
                is_review = any(REVIEWED in str(r.get("dc:description")) for r in records[-1:])
                earlier = open_source(path)
                lost = _lost(earlier, source, new, is_review) or _lost_corrections(earlier, source)
                lost = lost or _lost_loans(earlier, source)
                source.may_replace.update([] if lost or new else [stamp])
        except InputError, OSError:  # It is damaged, or another run is replacing it.
            lost = "a review" * is_review
        if lost:
            raise InputError(
                f"{output} holds {lost} that the new output would lack, so not even --force "
                "replaces it. Name another folder, or delete this one yourself."
            )


def _lost(earlier: Source, source: Source, new: Judgements | None, is_review: bool) -> str:
    if not earlier.has_experts:
        return ""
    # A review may have changed nothing but alignments.
    held = set(_keys(earlier, _tables(earlier), False))
    held.update(_keys(earlier, [earlier.judgements()] if is_review else [], True))
    kept = [*_tables(source), *([new] if new else [])]
    with suppress(InputError):  # What --extend and `align` will write, where sets get new names.
        kept.append(source.judgements("expert"))
    held.difference_update(_keys(source, kept, False), _keys(source, kept * is_review, True))
    return count(len({key[:4] for key in held}), "expert judgement") if held else ""


def _lost_corrections(earlier: Source, source: Source) -> str:
    """Segments, loan marks and notes from a review that the source has neither seen nor matched."""
    theirs, ours = (
        list(recorded_corrections(our_records(each.package.properties)))
        for each in (earlier, source)
    )
    seen = set(ours)
    latest = {each[:2]: each for each in theirs}
    if not (unseen := [each for each in latest.values() if each not in seen]):
        return ""
    wordlist = source.wordlist
    values = {
        "segments": [" ".join(wordlist.segments_of(form)) for form in range(len(wordlist))],
        "loan": read_marks(source.forms),
        "note": read_notes(source.forms),
    }
    rows = ((wordlist.form_index.get(each.form), each) for each in unseen)
    lost = sum(row is None or values[each.what][row] != each.new for row, each in rows)
    return count(lost, "correction") + " of segments, loan marks or notes" if lost else ""


def _lost_loans(earlier: Source, source: Source) -> str:
    def rows(each: Source) -> set[tuple[str, str]]:
        wordlist = each.wordlist
        forms = read_loans(each.package, wordlist).experts.target
        languages, concepts = wordlist.languages.ids, wordlist.concepts.ids
        return {(languages[wordlist.language[f]], concepts[wordlist.concept[f]]) for f in forms}

    lost = (held := rows(earlier)) and held - rows(source)
    return count(len(lost), "expert row") + " of a BorrowingTable" if lost else ""


def _tables(source: Source) -> Iterator[Judgements]:
    for spec in judgement_tables(source.package):
        with suppress(InputError):  # A faulty table is copied as it is.
            yield from source.codings(spec)


def _keys(source: Source, tables: Iterable[Judgements], aligned: bool) -> Iterator[tuple]:
    """Forms go by language and concept, since the user may have renumbered or corrected them."""
    wordlist = source.wordlist
    for table in tables:
        languages = (wordlist.languages.ids[n] for n in wordlist.language[table.form].tolist())
        concepts = (wordlist.concepts.ids[n] for n in wordlist.concept[table.form].tolist())
        columns = languages, concepts, table.cognateset, table.slice, *[table.alignment] * aligned
        yield from compress(zip(*columns, strict=True), table.is_expert)
