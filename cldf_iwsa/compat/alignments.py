"""A drop-in for LingPy's Alignments, which runs our aligner and loses no morpheme."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, groupby
from statistics import fmean
from typing import Any, NamedTuple

import lingpy
import numpy as np
from lingpy.read.qlc import normalize_alignment
from lingpy.sequence.sound_classes import token2class
from lingpy.settings import rcParams

from .. import __version__
from .._compute.parallel import Workers, paused_collector
from ..alignment.sets import align_judgements
from ..data.judgements import Judgements
from ..data.traces import respell
from ..data.wordlist import GAP, Wordlist
from ..errors import InputError
from ..phonetics.asjp import from_asjp
from .columns import write_column
from .table import TableSource
from .tokens import morpheme_slices

_NO_SET = (0, "", "0")
Member = tuple[int, int]  # a row's key, and the number of one of its morphemes
Parts = dict[int, list[list[str]]]  # for each row's key, its morphemes


class _Word(NamedTuple):
    key: int
    set: Any
    tokens: list[str]
    kept: Sequence[str]  # an alignment that is to stay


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
            return super().align(
                **keywords | {"scoredict": None} if self._mode == "fuzzy" else keywords
            )
        ref, name = keywords.get("ref") or self._ref, keywords.get("alignment") or self._alignment
        program, known = f"cldf_iwsa {__version__}", self.msa[ref]
        with paused_collector():
            parts = {key: self._parts(key, ref, self._segments) for key in self}
            words = []
            for id_, members in self._members(ref):
                earlier = known[id_]["alignment"] if id_ in known else []
                # Brackets are an expert's, so such an alignment stays.
                is_kept = len(earlier) == len(members) and any("(" in row for row in earlier)
                for place, (key, n) in enumerate(members):
                    tokens = [each for each in parts[key][n] if each != GAP]
                    words.append(_Word(key, id_, tokens, earlier[place] if is_kept else []))
            rows = zip(words, self._aligned(words), strict=True)
            for id_, own in groupby(rows, lambda each: each[0].set):
                if id_ in known:
                    alignment = [row for _, row in own]
                    width = max(map(len, alignment))
                    known[id_]["alignment"] = [
                        row + [GAP] * (width - len(row)) for row in alignment
                    ]
                    known[id_].update(stamp=f"# Aligned by {program}\n", parameters=program)
            self._msa2col(ref, name, parts)
        return None

    def _msa2col(
        self, ref: Any = False, alignment: Any = False, parts: Parts | None = None
    ) -> None:
        """From the sets' alignments to the column, with every morpheme that is in none."""
        ref = ref or self._ref
        parts = parts or {key: self._parts(key, ref, self._segments) for key in self}
        for id_, members in self._members(ref):
            if id_ in self.msa[ref]:
                for (key, n), row in zip(members, self.msa[ref][id_]["alignment"], strict=False):
                    parts[key][n] = list(row)
        cells = [self._joined(parts[key]) for key in self._data]
        write_column(self, alignment or self._alignment, cells)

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

    def _aligned(self, words: list[_Word]) -> Iterator[list[str]]:
        if not words:
            return
        spell = from_asjp if rcParams["basic_orthography"] == "asjp" else list
        segments, rows = [spell(each.tokens) for each in words], [self._data[e.key] for e in words]
        places = self._colIdx, self._rowIdx
        languages, concepts = ([str(row[place]) for row in rows] for place in places)
        wordlist = Wordlist.from_columns(
            [*map(str, range(len(rows)))], languages, concepts, segments
        )
        kept = [
            " ".join(word.kept and respell(word.kept, word.tokens, own) or ())
            for word, own in zip(words, segments, strict=True)
        ]
        sets = [str(word.set) for word in words]
        judgements = Judgements.of(np.arange(len(rows)), cognateset=sets, alignment=kept)
        texts = align_judgements(wordlist, judgements, self._workers, keep=True).alignment
        for text, own, word in zip(texts, segments, words, strict=True):
            # A word that is too long to align stays as it is.
            yield respell(text.split(), own, word.tokens) or word.tokens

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
        cell = self._data[key][self.header[source]] or self[key, self._segments]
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
