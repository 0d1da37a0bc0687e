"""A new CLDF Wordlist: all of the input, with our judgements as its cognate tables."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .._compute.parallel import paused_collector
from ..data.borrowings import Borrowings
from ..data.judgements import Judgements
from ..errors import InputError, listed
from .cldf import schema
from .cldf.carry import carry_over, mend_metadata, other_files
from .cldf.cognates import COGNATE_COLUMNS, cognate_rows, has_expert_rows
from .cldf.loans import BORROWING_COLUMNS, borrowing_rows, inferred_rows
from .cldf.package import is_ours, module_in, read_metadata, write_metadata
from .cldf.provenance import add_records, our_records
from .cldf.schema import FORMER_ROLE, TERMS, Json
from .files.destination import check_file, check_writable, clear_leftovers, new_folder
from .files.tables import stored_file, write_rows
from .overwriting import check_nothing_lost
from .source import Source

_LEFT_BY_FILE_MANAGERS = {".DS_Store", "Thumbs.db", "desktop.ini"}
_REPLACED_ROLES = {TERMS + "CognateTable", TERMS + "CognatesetTable"}


def check_output(source: Source, output: Path, force: bool, new: Judgements | None = None) -> None:
    """Refuse, before any work is done, what could not be written or would harm existing files.

    `new` are the judgements that the output will hold beside those of the source.
    """
    source.package.check_unchanged()
    place = os.path.realpath(output)
    files = [each.path for each in (source, *source.parts) if each.path]
    inputs = (*files, *(path.parent for path in files))  # A file may be a link.
    if any(Path(os.path.realpath(path)).is_relative_to(place) for path in inputs):
        raise InputError(f"{output} holds the input, which is never changed. Name another folder.")
    clear_leftovers(output)
    with _looking_at(output):
        _check_replaceable(output, force)
        check_writable(output)
        check_nothing_lost(source, output, new)


@contextmanager
def _looking_at(output: Path) -> Iterator[None]:
    """What is seen of a folder while another run replaces it says nothing about either."""

    def identity() -> tuple[int, int] | None:
        with suppress(OSError):
            return (status := output.stat()).st_ino, status.st_ctime_ns
        return None

    before = identity()
    try:
        yield
    except (InputError, FileNotFoundError) as error:
        if isinstance(error, InputError) and identity() == before:
            raise
        raise InputError(f"Another run has just written {output}.") from None


def check_derived(
    source: Source, output: Path, is_folder: bool, force: bool, *inputs: Path | None
) -> None:
    """As `check_output`, for a file or a dataset that is not a wordlist."""
    if not is_folder:
        check_file(output, force, (*source.files, *inputs))
        return
    with _looking_at(output):
        if any(module_in(path) == "Wordlist" for path in output.glob("*.json")):
            raise InputError(f"{output} holds a wordlist. Name another folder.")
    check_output(source, output, force)


def written_lines(source: Source, metadata: Path) -> list[str]:
    """What a command says of the dataset that it wrote."""
    copied = other_files(source.package)
    return [f"Copied beside the tables: {listed(copied)}"] * bool(copied) + [f"Wrote {metadata}"]


def _check_replaceable(output: Path, force: bool) -> None:
    if not output.exists():
        return
    if not output.is_dir():
        raise InputError(f"{output} is a file. Name a folder.")
    ours, is_empty = _files_of_our_output(output), True
    for path in output.rglob("*"):
        if path.is_symlink() or not path.is_dir():
            name = path.relative_to(output).as_posix()
            if name not in ours and path.name not in _LEFT_BY_FILE_MANAGERS:
                raise InputError(
                    f"{output} holds {name}, which cldf_iwsa did not write, so not even --force "
                    "replaces it. Name another folder."
                )
        is_empty = False
    if not (is_empty or force):
        what = "an earlier result" if ours else "empty folders or hidden files"
        raise InputError(f"{output} holds {what}. Use --force to replace it.")


def _files_of_our_output(folder: Path) -> set[str]:
    files: set[str] = set()
    for path in filter(Path.is_file, folder.glob("*.json")):
        with suppress(InputError):
            match our_records(read_metadata(path)):
                case [*_, {"dc:hasPart": list(parts)}]:
                    files.update(map(str, parts))
    return files


def write_dataset(
    source: Source, judgements: Judgements, loans: Borrowings | None, output: Path,
    records: Sequence[Json], force: bool, add_files: Callable[[Path], object],
) -> Path:  # fmt: skip
    """Write the dataset, and return its metadata file. `records` say what made the sets.

    Without `loans`, those that the source has stay.
    """
    check_output(source, output, force, judgements)
    package = source.package
    metadata = package.metadata()
    mend_metadata(metadata)
    metadata["dc:conformsTo"] = TERMS + "Wordlist"
    _give_up_cognate_roles(source, metadata, brings_inferred=not judgements.is_expert.all())
    if loans is not None:
        _give_up_loan_role(source, metadata, brings_loans=bool(len(loans.target)))
    name = package.metadata_path.name if package.metadata_path else "Wordlist-metadata.json"
    with new_folder(output, force) as folder, paused_collector():
        carry_over(package, metadata, folder)
        metadata["tables"] += _write_cognate_tables(source, judgements, folder)
        if loans is not None and len(loans.target):
            metadata["tables"].append(_write_borrowing_table(source, loans, folder))
        add_files(folder)
        add_records(metadata, records, folder / name)
        write_metadata(folder / name, metadata)
        with _looking_at(output):
            _check_replaceable(output, force)  # Files may have been put there meanwhile.
    return output / name


def _give_up_cognate_roles(source: Source, metadata: Json, brings_inferred: bool) -> None:
    """Earlier cognate tables stay as plain tables; only inferred sets replace inferred sets."""
    ours = [table for table in metadata["tables"] if table.get("dc:creator") == schema.GENERATOR]
    current = [table for table in ours if table.get("dc:conformsTo") in _REPLACED_ROLES]
    is_referred_to = _is_referred_to(current, metadata)
    with suppress(InputError):  # A table that cannot be read is kept.
        cognates = source.package.component("CognateTable") if current else None
        if cognates and brings_inferred and not (is_referred_to or cognates.table.faults):
            # An earlier release wrote fewer columns. One that we do not know is the user's.
            is_known = set(cognates.table.header) <= {c["name"] for c in COGNATE_COLUMNS}
            if is_known and not has_expert_rows(cognates):
                metadata["tables"] = [each for each in metadata["tables"] if each not in current]
    for table in metadata["tables"]:
        if table.get("dc:conformsTo") in _REPLACED_ROLES:
            table[FORMER_ROLE] = table.pop("dc:conformsTo")
        for column in table.get("tableSchema", {}).get("columns", []):
            # The property would now claim that the column refers to our sets.
            if column.get("propertyUrl") == TERMS + "cognatesetReference":
                column[FORMER_ROLE] = column.pop("propertyUrl")


def _give_up_loan_role(source: Source, metadata: Json, brings_loans: bool) -> None:
    """An earlier run's table goes, unless someone has added to it. Any other stays."""
    specs = {str(spec.url): spec for spec in source.package.specs("BorrowingTable")}
    for table in [each for each in metadata["tables"] if each["url"] in specs]:
        spec = specs[table["url"]]
        with suppress(InputError):  # A table that cannot be read is kept.
            if is_ours(spec) and not _is_referred_to([table], metadata):
                loans = source.package.read(spec)
                is_known = set(loans.table.header) <= {c["name"] for c in BORROWING_COLUMNS}
                if is_known and all(inferred_rows(loans)) and not loans.table.faults:
                    metadata["tables"].remove(table)
        if brings_loans or is_ours(spec):
            table[FORMER_ROLE] = table.pop("dc:conformsTo")


def _is_referred_to(tables: list[Json], metadata: Json) -> bool:
    urls = {table["url"] for table in tables}
    return any(
        key["reference"].get("resource") in urls
        for table in metadata["tables"]
        if table not in tables
        for key in table.get("tableSchema", {}).get("foreignKeys", [])
    )


_SET_COLUMNS = [
    schema.column("ID", "id", required=True),
    schema.column("Description", "description"),
]


def _write_cognate_tables(source: Source, judgements: Judgements, folder: Path) -> list[Json]:
    cognates_url, sets_url = _free_urls(folder, "cognates", "cognatesets")
    wordlist = source.wordlist
    forms, rows = judgements.form, cognate_rows(judgements, source.forms, wordlist.form_ids)
    write_rows(folder / cognates_url, [column["name"] for column in COGNATE_COLUMNS], rows)
    concept_of = dict(zip(judgements.cognateset, wordlist.concept[forms].tolist(), strict=True))
    sets = ((id_, f"Words for '{wordlist.concepts.names[c]}'") for id_, c in concept_of.items())
    write_rows(folder / sets_url, [column["name"] for column in _SET_COLUMNS], sets)
    to_sets = {"Cognateset_ID": (sets_url, "ID")}
    return [
        _our_table(source, cognates_url, "CognateTable", COGNATE_COLUMNS, to_sets),
        _our_table(source, sets_url, "CognatesetTable", _SET_COLUMNS, {}),
    ]


def _write_borrowing_table(source: Source, loans: Borrowings, folder: Path) -> Json:
    (url,) = _free_urls(folder, "borrowings")
    header = [column["name"] for column in BORROWING_COLUMNS]
    write_rows(folder / url, header, borrowing_rows(loans, source.wordlist))
    return _our_table(source, url, "BorrowingTable", BORROWING_COLUMNS, {})


def _free_urls(folder: Path, *names: str) -> list[str]:
    suffix, number = "", 1
    while any(stored_file(folder / f"iwsa-{name}{suffix}.csv") for name in names):
        number += 1
        suffix = f"-{number}"
    return [f"iwsa-{name}{suffix}.csv" for name in names]


def _our_table(
    source: Source, url: str, component: str, columns: list[Json],
    references: dict[str, tuple[str, str]],
) -> Json:  # fmt: skip
    """Its description, with `references` and those of the columns that hold form IDs."""
    form_key = source.forms.declared("id")
    assert form_key
    of_forms = [column["name"] for column in columns if column["name"].endswith("Form_ID")]
    to_forms = dict.fromkeys(of_forms, (str(source.forms.spec.url), form_key.header))
    # A reference holds only between columns of one type, and form IDs may be declared as numbers.
    datatype = form_key.inherit("datatype")
    typed: Json = {"datatype": datatype.base} if datatype and datatype.base != "string" else {}
    if typed and datatype.format and datatype.base.startswith(("date", "time")):
        typed = {"datatype": datatype.asdict()}  # Unlike numbers, these stay as they are written.
    columns = [{**c, **typed} if c["name"] in of_forms else c for c in columns]
    table = schema.table(url, component, columns, to_forms | references)
    return {**table, "dc:creator": schema.GENERATOR}
