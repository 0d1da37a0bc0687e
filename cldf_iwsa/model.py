"""What a run has learnt, in a form that can be saved and used on other words."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .arrays import Array
from .formats.archive import damaged, read_archive, write_archive
from .options import METHODS
from .wordlist import Wordlist
from .words import Words


class Entry(NamedTuple):
    language: str
    concept: str
    segments: str


@dataclass(frozen=True, eq=False)
class Model:
    """The global sound scores, and the words that they were learnt from.

    Information content and language-pair scores follow from those words, and are derived again
    when needed: for many languages they would be far larger than the words.
    """

    method: str
    entries: Sequence[Entry]
    alphabet: Sequence[str]
    global_scores: Array

    @classmethod
    def fitted(cls, method: str, wordlist: Wordlist, words: Words, global_scores: Array) -> "Model":
        forms = np.unique(words.spans.form[words.teaches]).tolist()
        return cls(
            method, sorted(_entry(wordlist, f) for f in forms), words.alphabet, global_scores
        )

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        description = {
            "method": self.method,
            "alphabet": list(self.alphabet),
            "words": self.entries,
        }
        write_archive(
            Path(path), "model", description, {"global_scores": self.global_scores}, force
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        description, arrays = read_archive(Path(path), "model")
        try:
            model = cls(
                description["method"],
                [Entry(*map(str, entry)) for entry in description["words"]],
                [str(symbol) for symbol in description["alphabet"]],
                arrays["global_scores"].astype(np.float32),
            )
            if (
                model.method not in METHODS
                or model.global_scores.shape != (len(model.alphabet),) * 2
            ):
                raise ValueError("its parts do not fit together")
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(Path(path), "model", error) from None
        return model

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


def _entry(wordlist: Wordlist, form: int) -> Entry:
    return Entry(
        wordlist.languages.ids[wordlist.language[form]],
        wordlist.concepts.ids[wordlist.concept[form]],
        " ".join(wordlist.segments_of(form)),
    )
