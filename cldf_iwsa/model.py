"""What a run has learnt, in a form that can be saved and used on other words."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ._compute.arrays import Array
from .data.wordlist import Wordlist
from .formats.files.archive import damaged, read_archive, write_archive
from .methods.calibrated.parameters import Parameters
from .options import CALIBRATED, METHODS
from .pairwise.words import Words

SHIPPED = Path(__file__).parent / "models" / "calibrated.zip"


class Entry(NamedTuple):
    language: str
    concept: str
    segments: str


@dataclass(frozen=True, eq=False)
class Model:
    """What was trained on experts' judgements, what was fitted to a wordlist, or both.

    A fitted model keeps its words. Information content and language-pair scores follow from them,
    and are derived again when needed: for many languages they would be far larger than the words.
    """

    method: str
    parameters: Parameters | None = None  # of the calibrated method
    entries: Sequence[Entry] = ()
    alphabet: Sequence[str] = ()  # with `global_scores`, of the paper's methods
    global_scores: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    @staticmethod
    def entries_of(wordlist: Wordlist, words: Words) -> list[Entry]:
        return sorted(
            _entry(wordlist, f) for f in np.unique(words.spans.form[words.teaches]).tolist()
        )

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        description = {
            "method": self.method,
            "provenance": self.parameters.provenance if self.parameters else {},
            "alphabet": self.alphabet,
            "words": self.entries,
        }
        arrays = (
            self.parameters.arrays() if self.parameters else {"global_scores": self.global_scores}
        )
        write_archive(Path(path), "model", description, arrays, force)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        description, arrays = read_archive(Path(path), "model")
        try:
            method = description["method"]
            entries = [Entry(*map(str, entry)) for entry in description["words"]]
            if method == CALIBRATED:
                return cls(
                    method, Parameters.from_arrays(arrays, description["provenance"]), entries
                )
            alphabet = [str(symbol) for symbol in description["alphabet"]]
            scores = arrays["global_scores"].astype(np.float32)
            if method not in METHODS or len(alphabet) < 2 or scores.shape != (len(alphabet),) * 2:
                raise ValueError("its parts do not fit together")
            return cls(method, None, entries, alphabet, scores)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(Path(path), "model", error) from None

    def joined_with(self, wordlist: Wordlist) -> tuple[Wordlist, Array]:
        """The wordlist followed by the model's other words, and which forms to learn from.

        Those are the model's words, and all words of a language that the model does not know.
        """
        entries = [_entry(wordlist, form) for form in range(len(wordlist))]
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
        return joined, np.array(teaches)

    def scores_for(self, alphabet: Sequence[str]) -> Array:
        """The global scores over another alphabet. A new symbol scores as the average one does."""
        index = {symbol: number for number, symbol in enumerate(self.alphabet)}
        places = np.array([index.get(symbol, -1) for symbol in alphabet])
        scores = np.pad(self.global_scores, (0, 1), mode="mean")[np.ix_(places, places)]
        new = np.flatnonzero(places < 0)
        scores[new, new] = self.global_scores.diagonal()[1:].mean()
        return np.ascontiguousarray(scores)


@cache
def shipped_parameters() -> Parameters:
    parameters = Model.load(SHIPPED).parameters
    assert parameters
    return parameters


def _entry(wordlist: Wordlist, form: int) -> Entry:
    return Entry(
        wordlist.languages.ids[wordlist.language[form]],
        wordlist.concepts.ids[wordlist.concept[form]],
        " ".join(wordlist.segments_of(form)),
    )
