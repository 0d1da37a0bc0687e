"""What a run has learnt, in a form that can be saved and used on other words."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ._compute.arrays import Array
from .data.wordlist import Wordlist
from .formats.files.archive import damaged, read_archive, write_archive
from .methods.calibrated.parameters import Parameters
from .methods.calibrated.scorer import prior_scores
from .methods.registry import REGISTRY
from .methods.sound_scores import MODELS
from .options import DEFAULT_PAIR_CANDIDATES, FilePath

# Earlier editions stay, so that the distances behind an earlier output can be found again.
EDITIONS = {1: MODELS / "calibrated-1.zip", 2: MODELS / "calibrated.zip"}
EDITION = max(EDITIONS)
SHIPPED = EDITIONS[EDITION]


class Entry(NamedTuple):
    language: str
    concept: str
    segments: str


@dataclass(frozen=True, eq=False)
class Model:
    """What was trained on experts' judgements, what was fitted to a wordlist, or both.

    Get one from `Result.model` or `Model.load`, and give it to `detect` as `model`. A fitted model
    keeps its words: information content and language-pair scores are derived from them again,
    since for many languages they would be far larger than the words.
    """

    method: str
    parameters: Parameters | None = None  # of the calibrated method
    entries: Sequence[Entry] = ()
    alphabet: Sequence[str] = ()  # with `global_scores`, unless those follow from `parameters`
    global_scores: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    scorer: str | None = None  # what the global scores came from, if not the method's own
    pair_candidates: float = DEFAULT_PAIR_CANDIDATES

    def save(self, path: FilePath, force: bool = False) -> None:
        """Write the model as a zip file. An existing file is replaced only with `force`."""
        self.store(Path(path), "model", force)

    def store(self, path: Path, kind: str, force: bool = False) -> None:
        description = {
            "method": self.method,
            "provenance": self.parameters.provenance if self.parameters else {},
            "scorer": self.scorer,
            "pair_candidates": self.pair_candidates,
            "alphabet": self.alphabet,
            "words": self.entries,
        }
        arrays = self.parameters.arrays() if self.parameters else {}
        arrays |= {"global_scores": self.global_scores} if self.alphabet else {}
        write_archive(path, kind, description, arrays, force)

    @classmethod
    def load(cls, path: FilePath) -> Model:
        """Read a model that this or any earlier release saved. It runs no code from the file."""
        return cls.stored(Path(path), "model")

    @classmethod
    def stored(cls, path: Path, kind: str) -> Model:
        about, arrays = read_archive(path, kind)
        try:
            method, alphabet = about["method"], [str(symbol) for symbol in about["alphabet"]]
            is_trained = REGISTRY[method].gives_probabilities
            parameters = Parameters.from_arrays(arrays, about["provenance"]) if is_trained else None
            scores = (arrays["global_scores"] if alphabet else np.zeros((0, 0))).astype(np.float32)
            if len(alphabet) == 1 or scores.shape != (len(alphabet),) * 2:
                raise ValueError("its parts do not fit together")
            entries = [Entry(*map(str, entry)) for entry in about["words"]]
            scorer = str(about.get("scorer") or "") or None
            candidates = float(about.get("pair_candidates", DEFAULT_PAIR_CANDIDATES))
            return cls(method, parameters, entries, alphabet, scores, scorer, candidates)
        except (IndexError, KeyError, TypeError, ValueError) as error:
            raise damaged(path, kind, error) from None

    @property
    def words_checksum(self) -> str:
        return f"{crc32(json.dumps(self.entries).encode()):08x}"

    def joined_with(self, wordlist: Wordlist) -> tuple[Wordlist, Array]:
        """The wordlist followed by the model's other words, and which forms to learn from.

        Those are the model's words, and all words of a language that the model does not know.
        """
        entries = entries_of(wordlist, range(len(wordlist)))
        known_languages = {entry.language for entry in self.entries}
        teaches = [entry.language not in known_languages for entry in entries]
        forms_of = defaultdict(list)
        for form in wordlist.usable.tolist():
            forms_of[entries[form]].append(form)
        wanted = {entry.language for entry in forms_of}
        for entry in self.entries:
            if forms_of.get(entry):
                teaches[forms_of[entry].pop()] = True
            elif entry.language in wanted:
                entries.append(entry)
                teaches.append(True)
        joined = Wordlist.from_columns(
            [*wordlist.form_ids, *[""] * (len(entries) - len(wordlist))],
            [entry.language for entry in entries],
            [entry.concept for entry in entries],
            [entry.segments.split() for entry in entries],
            left_out=wordlist.left_out,
        )
        named = replace(joined, languages=wordlist.languages, families=wordlist.families)
        return named, np.array(teaches)

    def scores_for(self, alphabet: Sequence[str]) -> Array:
        """The global scores over another alphabet. A new symbol scores as the average one does,
        or as its class where the model has scores for classes."""
        index = {symbol: number for number, symbol in enumerate(self.alphabet)}
        places = np.array([index.get(symbol, -1) for symbol in alphabet])
        scores = np.pad(self.global_scores, (0, 1), mode="mean")[np.ix_(places, places)]
        new = np.flatnonzero(places < 0)
        scores[new, new] = self.global_scores.diagonal()[1:].mean()
        if self.parameters:
            prior = prior_scores(alphabet, self.parameters.prior)
            scores[new], scores[:, new] = prior[new], prior[:, new]
        return np.ascontiguousarray(scores)


@cache
def shipped_parameters(edition: int = EDITION) -> Parameters:
    """Those of the default method. Their `provenance` credits the training data."""
    parameters = Model.load(EDITIONS[edition]).parameters
    assert parameters
    return parameters


def entries_of(wordlist: Wordlist, forms: Iterable[int]) -> list[Entry]:
    languages, concepts = wordlist.languages.ids, wordlist.concepts.ids
    return [
        Entry(
            languages[wordlist.language[f]],
            concepts[wordlist.concept[f]],
            " ".join(wordlist.segments_of(f)),
        )
        for f in forms
    ]
