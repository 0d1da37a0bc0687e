"""For `cmd_makecldf`: pylexibank's `iter_cognates` and `iter_alignments`, by our methods."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pycldf

from .._compute.parallel import Workers
from ..alignment.sets import align_judgements
from ..cognates.detection import detect
from ..formats.cldf import schema
from ..formats.cldf.cognates import read_judgements
from ..formats.cldf.forms import read_wordlist
from ..formats.cldf.package import Package
from ..formats.cldf.slices import slice_cells
from ..formats.files.tables import Table
from ..formats.source import Source, open_source
from ..options import CLUSTERINGS, DEFAULT_METHOD
from .analysis import report_unjudged

Row = dict[str, Any]

_FORM_TERMS = {"ID": "id", "Language_ID": "languageReference", "Parameter_ID": "parameterReference"}
_COGNATE_TERMS = {
    "Form_ID": "formReference",
    "Cognateset_ID": "cognatesetReference",
    "Segment_Slice": "segmentSlice",
    "Morpheme_Index": None,
}
_PYLEXIBANK_THRESHOLD = 0.5


def iter_cognates(
    dataset: Any, column: str = "Segments", method: str = DEFAULT_METHOD,
    threshold: float | None = None, *, cluster_method: str = CLUSTERINGS[0], partial: bool = False,
    seed: int = 0, **lingpy_keywords: Any,
) -> Iterator[Row]:  # fmt: skip
    """Rows for `writer.add_cognate`, from a cldfbench writer or a pycldf Dataset.

    `lexstat` means our default method; `sca` and `turchin` are left to pylexibank.
    """
    if method in ("sca", "turchin") and not partial:
        from pylexibank import lingpy_util

        threshold = _PYLEXIBANK_THRESHOLD if threshold is None else threshold
        yield from lingpy_util.iter_cognates(dataset, column, method, threshold, **lingpy_keywords)
        return
    if not (forms := _forms(dataset)):
        return
    source = _source(dataset, forms, column)
    method = DEFAULT_METHOD if method == "lexstat" else method
    result = detect(
        source, method, cluster=cluster_method, threshold=threshold, partial=partial, seed=seed
    )
    report_unjudged(source.wordlist, "are left out")
    name = f"cldf_iwsa-{method}-{cluster_method}-t{result.comparison.options.cutoff:.2f}"
    found = result.judgements
    slices = slice_cells(source.forms, found.form.tolist(), found.slice)
    for form, set_, part, doubt in zip(
        found.form, found.cognateset, slices, found.listed("doubt"), strict=True
    ):
        row = {
            "Form_ID": forms[form]["ID"],
            "Form": forms[form].get("Value") or forms[form].get("Form"),
            "Cognateset_ID": set_,
            "Doubt": doubt,
            "Cognate_Detection_Method": name,
        }
        yield row | ({"Segment_Slice": part} if partial else {})


def iter_alignments(
    dataset: Any, cognate_sets: Iterable[Row], column: str = "Segments", method: str = "library",
    almkw: Mapping[str, Any] | None = None,
) -> None:  # fmt: skip
    """Give each row an `Alignment`, in place. `method` and `almkw` are LingPy's, and unused.

    `dataset` may also be a LingPy Wordlist, whose row the cognate's `ID` or `Form_ID` then names.
    """
    if not (cognates := list(cognate_sets)):
        return
    if hasattr(dataset, "header"):
        source = open_source(dataset)
        listed = [{**row, "Form_ID": row.get("ID") or row["Form_ID"]} for row in cognates]
    else:
        source, listed = _source(dataset, _forms(dataset), column), cognates
    package = _package("CognateTable", listed, _COGNATE_TERMS)
    table = package.read(package.dataset.tables[0])
    found, places, _ = read_judgements(package, table, source.forms, source.wordlist)
    aligned = align_judgements(source.wordlist, found, Workers())
    for place, alignment in zip(places, aligned.alignment, strict=True):
        if alignment:
            cognates[place].update(Alignment=alignment.split(), Alignment_Method="cldf_iwsa")


def _forms(dataset: Any) -> list[Row]:
    """The FormTable's rows, with CLDF's usual names for the columns that we read."""
    is_stored = isinstance(dataset, pycldf.Dataset)
    rows = dataset["FormTable"] if is_stored else dataset.objects["FormTable"]
    names = {usual: dataset["FormTable", term].name for usual, term in _FORM_TERMS.items()}
    return [{**row, **{usual: row[name] for usual, name in names.items()}} for row in rows]


def _source(dataset: Any, forms: Sequence[Row], column: str) -> Source:
    segments = dataset["FormTable", "segments" if column == "Segments" else column]
    terms = {**_FORM_TERMS, segments.name: "segments"}
    package = _package("FormTable", forms, terms, segments.separator or " ")
    return Source("wordlist", None, package, *read_wordlist(package))


def _package(
    component: str, rows: Sequence[Row], terms: Mapping[str, str | None], separator: str = " "
) -> Package:
    """The rows as a table of text, so that they are read just as they would be once written."""

    def text(value: Any) -> str:
        if isinstance(value, list | tuple):
            return separator.join(str(item) for item in value if item is not None)
        return "" if value is None else str(value)

    columns = [
        schema.column(name, term, **({"separator": separator} if term == "segments" else {}))
        for name, term in terms.items()
    ]
    cells = [[text(row.get(name)) for name in terms] for row in rows]
    table = Table(component, list(terms), cells, range(1, len(rows) + 1))
    metadata = schema.dataset("Wordlist", [schema.table(component, component, columns, {})])
    return Package.in_memory(metadata, {component: table})
