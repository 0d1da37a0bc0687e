"""A drop-in for LingPy's Alignments, which runs our aligner and loses no morpheme."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from statistics import fmean
from typing import Any

import lingpy
import numpy as np
from lingpy.read.qlc import normalize_alignment
from lingpy.sequence.sound_classes import token2class
from lingpy.settings import rcParams

from .. import __version__
from .._compute.parallel import Workers, paused_collector
from ..alignment.sets import align_judgements
from ..data.judgements import Judgements
from ..data.traces import trace
from ..data.wordlist import GAP, Wordlist
from ..errors import InputError
from ..phonetics.asjp import from_asjp
from .columns import append_column
from .table import TableSource
from .tokens import morpheme_slices

_NO_SET = (0, "", "0")
Member = tuple[int, int]  # a row's key, and the number of one of its morphemes


class Alignments(lingpy.Alignments):
    """A subclass of LingPy's Alignments that takes its arguments, and also `threads`."""

    _mode: str

    def __init__(self, infile: TableSource, *arguments: Any, **keywords: Any) -> None:
        self._workers = Workers(keywords.pop("threads", None))
        self._cuts_at_tones = bool(keywords.get("split_on_tones"))
        if isinstance(infile, lingpy.Wordlist):  # LingPy would take, and change, its alignments.
            meta, infile._meta = infile._meta, {k: v for k, v in infile._meta.items() if k != "msa"}
        try:
            with paused_collector():
                source = os.fspath(infile) if isinstance(infile, os.PathLike) else infile
                super().__init__(source, *arguments, **keywords)
        finally:
            if isinstance(infile, lingpy.Wordlist):
                infile._meta = meta

    def add_alignments(
        self, ref: Any = False, modify_ref: Any = False, fuzzy: bool = False,
        split_on_tones: bool = True, override: bool = False,
    ) -> None:  # fmt: skip
        """As LingPy's. A form is cut in the way that gives a morpheme for each of its sets."""
        self._mode, ref = "fuzzy" if fuzzy else self._mode, ref or self._ref
        if self._mode == "plain":
            super().add_alignments(ref, modify_ref, fuzzy, split_on_tones, override)
            return
        self.etd[ref] = self.get_etymdict(ref=ref, modify_ref=modify_ref)
        sets = self._meta.setdefault("msa", {}).setdefault(ref, {})
        if sets and not override:
            return
        source = self._alignment if self._alignment in self.header else self._segments
        parts = {key: self._parts(key, ref, source) for key in self}
        for id_, members in self._members(ref):
            if len(members) == 1:
                continue
            keys, rows = [key for key, _ in members], [parts[key][n] for key, n in members]
            sets[id_] = {
                "ID": keys,
                "taxa": [self._data[key][self._colIdx] for key in keys],
                "seqs": rows,
                "alignment": normalize_alignment(rows),
                "dataset": os.path.basename(os.path.splitext(self.filename)[0]),  # noqa: PTH119, PTH122
                "seq_id": f'{id_} ("{self._data[keys[0]][self._rowIdx]}")',
            }

    def align(self, **keywords: Any) -> Any:
        """Align all sets, by what they show of each two languages' sounds."""
        if keywords.get("defaults") or keywords.get("swap_check"):
            return super().align(**keywords)
        ref, name = keywords.get("ref") or self._ref, keywords.get("alignment") or self._alignment
        with paused_collector():
            parts = {key: self._parts(key, ref, self._segments) for key in self}
            sets = list(self._members(ref))
            members = [member for _, own in sets for member in own]
            words = [[t for t in parts[key][n] if t != GAP] for key, n in members]
            rows = iter(self._aligned(members, words, [str(id_) for id_, own in sets for _ in own]))
            program = f"cldf_iwsa {__version__}"
            stamp = f"# Aligned by {program}\n"
            for id_, own in sets:
                alignment = [next(rows) for _ in own]
                width = max(map(len, alignment))
                for (key, n), row in zip(own, alignment, strict=True):
                    row += [GAP] * (width - len(row))
                    parts[key][n] = row
                if id_ in self.msa[ref]:
                    self.msa[ref][id_].update(alignment=alignment, stamp=stamp, parameters=program)
            self._write_alignments(name, [self._joined(parts[key]) for key in self._data])
        return None

    def get_consensus(self, *arguments: Any, **keywords: Any) -> Any:
        """As LingPy's, which needs each column's mean sonority from the aligner."""
        sonority = cache(lambda token: int(token2class(token, "art")))
        for each in chain.from_iterable(sets.values() for sets in self.msa.values()):
            columns = (
                [sonority(t) for t in own if t != GAP]
                for own in zip(*each["alignment"], strict=True)
            )
            each["_sonority_consensus"] = [int(fmean(own or [0]) + 0.5) for own in columns]
        return super().get_consensus(*arguments, **keywords)

    def _aligned(
        self, members: Sequence[Member], words: list[list[str]], sets: list[str]
    ) -> Iterator[list[str]]:
        if not words:
            return
        is_asjp = rcParams["basic_orthography"] == "asjp"
        segments = list(map(from_asjp, words)) if is_asjp else words
        rows = [self._data[key] for key, _ in members]
        languages, concepts = (
            [str(row[place]) for row in rows] for place in (self._colIdx, self._rowIdx)
        )
        wordlist = Wordlist.from_columns(
            list(map(str, range(len(rows)))), languages, concepts, segments
        )
        judgements = Judgements.of_whole_forms(np.arange(len(rows)), sets, "")
        texts = align_judgements(wordlist, judgements, self._workers).alignment
        for text, own, tokens in zip(texts, segments, words, strict=True):
            if text and not is_asjp:
                yield text.split()
            else:  # A word that is too long to align stays as it is.
                places = trace(text.split(), own) or range(len(tokens))
                yield [tokens[place] if place >= 0 else GAP for place in places]

    def _members(self, ref: str) -> Iterator[tuple[Any, list[Member]]]:
        """Each set's words, in LingPy's order."""
        for id_, by_language in self.etd[ref].items():
            keys = dict.fromkeys(key for own in by_language if own for key in own)
            if self._mode == "plain":
                members = [(key, 0) for key in keys]
            else:
                members = [(k, n) for k in keys for n, own in enumerate(self[k, ref]) if own == id_]
            if id_ not in _NO_SET:
                yield id_, members

    def _parts(self, key: int, ref: str, source: str) -> list[list[str]]:
        cell = self._data[key][self.header[source]]
        tokens = cell.split() if isinstance(cell, str) else list(cell)
        if self._mode == "plain":
            return [tokens]
        sets, ways = len(self[key, ref]), (self._cuts_at_tones, not self._cuts_at_tones)
        for enough in (sets.__eq__, sets.__le__):
            for cut in (morpheme_slices(tokens, way) for way in ways) if tokens else ([(0, 0)],):
                if enough(len(cut)):
                    return [tokens[start:stop] for start, stop in cut]
        raise InputError(
            f"Row {key}: {' '.join(tokens)!r} has fewer morphemes than its {sets} sets."
        )

    def _joined(self, parts: list[list[str]]) -> Any:
        cells = parts[0]
        for part in parts[1:]:
            cells = [*cells, rcParams["morpheme_separator"], *part]
        return self._str_type(cells)

    def _write_alignments(self, name: str, cells: list[Any]) -> None:
        if name.lower() not in self._header:
            append_column(self, name, cells)
            return
        for row, cell in zip(self._data.values(), cells, strict=True):
            row[self._header[name.lower()]] = cell
