"""LingPy's LexStat as a table: the same contents, with the slow parts built when first read."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import lingpy
from lingpy import util
from lingpy.basic import parser
from lingpy.compare import lexstat as lingpy_lexstat
from lingpy.settings import rcParams

from .. import __version__
from .._compute.parallel import paused_collector
from ..errors import InputError
from ..formats.locating import EXAMPLE
from ..options import FilePath
from .columns import (
    UNKNOWN_CLASS,
    add_sound_columns,
    column,
    with_numbers_as_text,
    word_pairs,
)
from .reading import is_misread, write_as_read
from .scorers import LazyScorer, class_matrix, scorer_block

# Keys of `_meta`, which LingPy hands on to tables made from this one, and files with `ignore=[]`.
CONCEPT_IDS = "concept_ids_in"
TOKENISED = "tokenised_by"
_HOW_TO_READ = ("row", "col", "conf", "segments", "transcription", "tokenize")
_REMEMBERED_PAIRS = 1 << 16
_COLUMNS = ("numbers", "classes", "prostrings", "weights", "sonars", "langid", "duplicates")


type TableSource = FilePath | dict[int, list[Any]] | lingpy.Wordlist


class LazyLexStat(lingpy.LexStat):
    _data: dict[int, list[Any]]
    _meta: dict[str, Any]

    def __init__(self, filename: TableSource, **keywords: Any) -> None:
        settings = {**_default_settings(), **keywords}
        for name in (*_COLUMNS, "segments", "transcription", "cldf", "transform"):
            setattr(self, f"_{name}", settings[name])
        model = settings["model"]
        self.model = rcParams[model] if isinstance(model, str) else model
        self._stamp = (
            f"# Created using the {type(self).__name__} class of cldf_iwsa {__version__}, "
            f"on top of {util.PROG}\n"
        )
        with paused_collector():
            self._load(filename, settings)
            if settings["check"]:
                self._check(settings)
            add_sound_columns(self, settings)
        self._meta.setdefault("vowels", " ".join(sorted({self._transform[v] for v in "XYZT_"})))
        self._index_chars()
        self.rscorer = LazyScorer(self.rchars, partial(class_matrix, self.rchars, self.model))
        scorers = {"rscorer": self.rscorer}
        if not settings["no_bscorer"]:
            self.bscorer = LazyScorer(self.chars, partial(class_matrix, self.chars, self.model))
            scorers = {"bscorer": self.bscorer, **scorers}
        # New dicts, since these may be those of the table that was given.
        self._meta["scorer"] = {**self._meta.get("scorer", {}), **scorers}
        if "params" in self._meta:
            self._meta["params"] = dict(self._meta["params"])

    @classmethod
    def from_cldf(cls, path: Any, *arguments: Any, **keywords: Any) -> Any:
        """As LingPy's. Concepts that share a name share a row of the table, but never a set."""
        table = super().from_cldf(path, *arguments, **keywords)
        namespace = dict(arguments[1] if arguments[1:] else keywords.get("namespace", ()))
        by_name = not namespace or namespace.get("concept_name") == "concept"
        if by_name and "parameter_id" in table.header:
            table._meta[CONCEPT_IDS] = "parameter_id"
        return table

    @cached_property
    def pairs(self) -> dict[tuple[str, str], list[tuple[int, int]]]:
        with paused_collector():
            return word_pairs(self, self._segments, self._duplicates)

    @cached_property
    def freqs(self) -> dict[str, Counter[str]]:
        words = partial(self.get_list, entry=self._numbers, flat=True)
        return {each: Counter(chain.from_iterable(words(col=each))) for each in self.cols}

    def output(self, fileformat: str, **keywords: Any) -> Any:
        """As LingPy's, but faster, and with any scorers after the rows."""
        if fileformat not in ("csv", "qlc", "tsv") or keywords.get("defaults"):
            return super().output(fileformat, **keywords)
        rows, stamp, ignored = self._data, self._stamp, keywords.get("ignore", "all")
        try:
            if ignored != "all" and "scorer" not in ignored:
                # The stamp is the one piece of text that LingPy's writer takes as it is.
                scorers = self._meta.get("scorer", {}).items()
                self._stamp = "".join(scorer_block(*each) for each in scorers) + stamp
                keywords["ignore"] = [*ignored, "scorer"]
            if not keywords.get("subset"):  # A subset's conditions need the cells as they are.
                self._data = with_numbers_as_text(self, (self._sonars, self._weights))
            return super().output(fileformat, **keywords)
        finally:
            self._data, self._stamp = rows, stamp

    def _distance_method(self, method: str, **keywords: Any) -> Callable[[int, int], float]:
        """LingPy's own. For `sca`, words with the same sound classes are aligned only once."""
        distance = super()._distance_method(method, **keywords)
        if method != "sca":
            return distance
        first_alike: dict[tuple[Any, ...], int] = {}

        @cache
        def stand_in(key: int) -> int:
            chars = tuple(char.split(".", 1)[1] for char in self[key, self._numbers])
            places, weights = self[key, self._prostrings], self[key, self._weights]
            return first_alike.setdefault((chars, tuple(places), tuple(weights)), key)

        remembered = lru_cache(_REMEMBERED_PAIRS)(distance)
        return lambda first, second: remembered(stand_in(first), stand_in(second))

    def _may_write(self, ref: str, override: bool) -> bool:
        """Ask before replacing a column, as LingPy does."""
        question = f"Column <{ref}> already exists, do you want to override?"
        return ref.lower() not in self._header or override or parser.confirm(question)

    def _load(self, source: Any, settings: Mapping[str, Any]) -> None:
        is_example = source == "example" and not os.path.isfile(source)  # noqa: PTH113
        if is_example or isinstance(source, os.PathLike):
            source = os.fspath(EXAMPLE if is_example else source)
        elif isinstance(source, dict):  # LingPy would add its columns to the caller's rows.
            source = {k: list(v) if str(k).isnumeric() else v for k, v in source.items()}
        self._load_rows(source, settings)
        if is_example:
            self.filename = "example"  # Output goes by this name, and not into the package.
        if self._segments in self.header:
            return
        if self._transcription not in self.header:
            # Not an InputError, since this is what LingPy raises.
            raise AssertionError(
                f"The table needs a column {self._segments!r} or {self._transcription!r}."
            )
        options = {name: settings[name] for name in ("merge_vowels", "expand_nasals")}
        self.add_entries(self._segments, self._transcription, settings["tokenize"], **options)
        if settings["tokenize"] is lingpy.ipa2tokens:
            self._meta[TOKENISED] = "ipa2tokens"

    def _load_rows(self, source: Any, settings: Mapping[str, Any]) -> None:
        """As LingPy does. Where that fails or misleads, as our commands do."""
        load = partial(
            lingpy.Wordlist.__init__,
            self,
            row=settings["row"],
            col=settings["col"],
            conf=settings["conf"],
        )
        usual = _default_settings()
        is_usual = rcParams["basic_orthography"] != "asjp" and all(
            settings[name] == usual[name] for name in _HOW_TO_READ
        )
        try:
            load(source)
        except Exception:  # LingPy raises errors of many kinds for a file of another layout.
            if not (is_usual and isinstance(source, str) and Path(source).is_file()):
                raise
            given, name, meta = source, source, {}
        else:
            if not (is_usual and is_misread(self)):
                return
            given, name, meta = self, self.filename, self._meta
        with TemporaryDirectory() as folder:
            write_as_read(given, path := Path(folder, "words.tsv"))
            load(str(path))
        self.filename, self._meta = name, {**self._meta, **meta}

    def _check(self, settings: Mapping[str, Any]) -> None:
        """Log the rows with unknown tokens, and go on without them if the user agrees."""
        rows = zip(self._data, column(self, self._segments), strict=True)
        errors = list(lingpy_lexstat._check_tokens(rows, cldf=self._cldf))
        if not errors:
            lingpy_lexstat.log.info("No obvious errors found in the data.")
            return
        lines = [f"{key}\t<{problem}>\t{' '.join(tokens)}" for key, problem, tokens in errors]
        util.write_text_file(settings["errors"], ["ID\tTokens\tError-Type", *lines])
        question = "There were errors in the input data - exclude them?"
        if settings["apply_checks"] or util.confirm(question):
            faulty, cleaned = [key for key, _, _ in errors], f"{self.filename}_cleaned"
            self.output("tsv", filename=cleaned, subset=True, rows={"ID": f"not in {set(faulty)}"})
            kept = {key: self._meta[key] for key in self._meta.keys() & {TOKENISED}}
            self._load(f"{cleaned}.tsv", settings)
            self._meta.update(kept, errors=faulty)

    def _index_chars(self) -> None:
        used = sorted(set(chain.from_iterable(column(self, self._numbers))))
        if not used:
            raise InputError("The table has no rows.")
        self.rchars = sorted({char.split(".", 1)[1] for char in used})
        self.chars = used + [util.charstring(number + 1) for number in range(self.width)]
        # LingPy looks at the third letter, so only the first nine languages count here too.
        self.bad_chars = [char for char in self.chars if char[2] == UNKNOWN_CLASS]
        if (share := len(self.bad_chars) / len(self.chars)) > rcParams["lexstat_bad_chars_limit"]:
            raise InputError(
                f"LingPy does not know {share:.0%} of the table's sounds. "
                "Pass check=True to list them."
            )


def _default_settings() -> dict[str, Any]:
    return {
        **{name: name for name in _COLUMNS},
        **dict.fromkeys(("check", "apply_checks", "no_bscorer", "expand_nasals"), False),
        "segments": "tokens",
        "transcription": "ipa",
        "row": "concept",
        "col": "doculect",
        "conf": None,
        "cldf": True,
        "errors": "errors.log",
        "model": rcParams["sca"],
        "merge_vowels": rcParams["merge_vowels"],
        "transform": rcParams["lexstat_transform"],
        "tokenize": lingpy.ipa2tokens,
        "get_prostring": lingpy.prosodic_string,
    }
