"""Segments for the forms that lack them, or have them in another shape than spaced IPA."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, compress
from pathlib import Path

import numpy as np

from ..._compute.arrays import row_sums
from ...data.wordlist import NO_SEGMENTS, NOT_IPA, Wordlist
from ...errors import listed, tally
from ...options import Reading
from ...phonetics import asjp, segmentation
from ...phonetics.cells import first_form, forms_in, has_quotes, may_be_remark
from ...phonetics.lookalikes import PROFILE_ADVICE, advice
from .package import Component

log = logging.getLogger("cldf_iwsa")

MAX_CHARACTERS = 300
NO_FORM = "no form"
REMARK = "what may be a reference or a note (such as 'ditto', 'see hand' or 'ma - old')"
# The column that tells a later reading, with other options and other neighbours, what this one saw.
WHY_NOT = "Not_Segmented"
WHOLE_CELL = "Whole_Cell"  # in place of Value, where the user has that
CONVERTED = {"dc:format": "IPA"}  # said of Segments that were ASJP
IN_ASJP = f"what looks like ASJP's code (if it is, use --asjp; if not, {PROFILE_ADVICE})"
_CAPITAL = re.compile("[A-Z]")
_PASSED_OVER = re.compile("[?']")


def spelling_signs(reading: Reading) -> str:
    """Characters that spell sounds under these options, and so part no forms and open no notes."""
    signs = asjp.MARKS if reading.get("asjp") else ""
    if profile := reading.get("profile"):
        from ..profiles import characters_of

        signs += characters_of(Path(profile))
    return signs


class Segmenter:
    """Each step passes over the forms that an earlier one has `found` or `left_out`."""

    def __init__(self, forms: Component, wordlist: Wordlist, reading: Reading) -> None:
        self.forms, self.wordlist, self._reading = forms, wordlist, reading
        self.found: dict[int, list[str]] = {}  # by row
        self.left_out = dict(wordlist.left_out)
        self.notes: list[str] = []
        self._with_several: set[int] = set()

    def run(self, is_output: bool) -> None:
        """The Segments of our own output stay as they are, since its sets were found on them."""
        if profile := self._reading.get("profile"):
            self._apply_profile(Path(profile))
        if self._reading.get("asjp"):
            self._read_asjp()
        self._recall_reasons()
        if not (is_output or self._reading.get("asjp")):
            self.left_out |= dict.fromkeys(self._in_asjp(), IN_ASJP)
        if not is_output:
            self._space_segments()
        self._read_ipa()
        if several := len(self._with_several.intersection(self.found)):
            self.notes.append(f"Rows with several forms, of which the first counts: {several:,}.")

    @cached_property
    def _cells(self) -> list[str]:
        return self.forms.cells("form") or [""] * len(self.wordlist)

    @cached_property
    def _values(self) -> list[str]:
        return self.forms.cells("value") or self.forms.cells(WHOLE_CELL) or self._cells

    @cached_property
    def _signs(self) -> str:
        return spelling_signs(self._reading)

    def _open(self, rows: Iterable[int]) -> list[int]:
        return [row for row in rows if row not in self.left_out and row not in self.found]

    def _texts(self, rows: Iterable[int]) -> dict[int, str]:
        """The form of each row that has one to segment."""
        texts = {}
        for row in self._open(rows):
            if len(self._cells[row]) > MAX_CHARACTERS:
                self.left_out[row] = f"more than {MAX_CHARACTERS} characters"
            elif not (forms := forms_in(self._cells[row], self._signs).forms):
                if self._cells[row] or self._values[row]:
                    self.left_out[row] = NO_FORM
            elif may_be_remark(forms[0]):
                self.left_out[row] = REMARK
            else:
                texts[row] = forms[0]
                if forms[1:]:
                    self._with_several.add(row)
        return texts

    @cached_property
    def _unsegmented(self) -> dict[int, str]:
        """The forms of languages with no Segments. An empty cell among others is a choice."""
        language = self.wordlist.language
        is_segmented = np.bincount(language, np.diff(self.wordlist.offsets)) > 0
        return self._texts(np.flatnonzero(~is_segmented[language]).tolist())

    def _recall_reasons(self) -> None:
        """Unless the user has since given Segments that can be read."""
        reasons = self.forms.cells(WHY_NOT) or []
        for row in self._open(compress(range(len(reasons)), reasons)):
            if row in self.wordlist.unjudged or reasons[row] == IN_ASJP:
                self.left_out[row] = reasons[row]

    def _by_language(self, texts: dict[int, str]) -> dict[str, dict[int, str]]:
        found: dict[str, dict[int, str]] = defaultdict(dict)
        ids, language = self.wordlist.languages.ids, self.wordlist.language.tolist()
        for row in self._open(texts):
            found[ids[language[row]]][row] = texts[row]
        return found

    def _apply_profile(self, path: Path) -> None:
        """Segment the forms whose Segments are missing or are not IPA."""
        from ..profiles import MissingGrapheme, orthographies

        wordlist, missing = self.wordlist, {}
        rows = {r for r, why in wordlist.unjudged.items() if why.startswith((NO_SEGMENTS, NOT_IPA))}
        rows.update(self._in_asjp())
        languages = self._by_language(self._texts(sorted(rows)))
        for language, orthography in orthographies(path, wordlist.languages.ids).items():
            for row, text in languages[language].items():
                try:
                    self.found[row] = orthography.segment(self._cells[row], text)
                except MissingGrapheme as error:
                    missing[row] = str(error)
        if missing:
            reason = f"characters that the profile lacks {advice(missing.values())}"
            self.left_out |= dict.fromkeys(missing, reason)
            log.warning("%s lacks %s.", path, listed(map(repr, dict.fromkeys(missing.values()))))
        elif not self.found:
            whose = " of the languages whose IDs name its files" * path.is_dir()
            log.warning("%s was not used: it is for forms%s without Segments in IPA.", path, whose)
        self.notes.append(f"Forms segmented with {path}: {len(self.found):,}.")
        if quoted := [t for each in languages.values() for t in each.values() if has_quotes(t)]:
            self.notes.append(f"Forms whose quotes were read as its letters: {tally(quoted)}.")

    def _in_asjp(self) -> dict[int, str]:
        """The forms of the languages that are, or look like, ASJP."""
        wordlist, is_declared = self.wordlist, self._reading.get("asjp")
        texts, column = dict(self._unsegmented), self.forms.declared("segments")
        with_tilde = [row for row in texts if "~" in self._cells[row]]
        texts |= {row: first_form(self._cells[row], self._signs + "~") for row in with_tilde}
        is_converted = column and CONVERTED.items() <= column.common_props.items()
        if (is_declared or asjp.has_signs(wordlist.segment_types)) and not is_converted:
            rows = np.flatnonzero(np.diff(wordlist.offsets)).tolist()
            texts |= {row: "".join(wordlist.segments_of(row)) for row in rows}
        languages = self._by_language(texts)
        samples = {id_: list(each.values()) for id_, each in languages.items()}
        found = asjp.languages_in_asjp(samples, bool(is_declared))
        return {row: text for id_ in found for row, text in languages[id_].items()}

    def _read_asjp(self) -> None:
        texts = self._in_asjp()
        for row, text in texts.items():
            given = self.wordlist.segments_of(row)
            self.found[row] = asjp.from_asjp(given) if given[1:] else asjp.segment_asjp(text)
        self.notes.append(f"Forms read as ASJP: {len(texts):,}.")

    def _space_segments(self) -> None:
        """Segment the Segments that hold whole words: all of a language's, or a few."""
        wordlist, types = self.wordlist, self.wordlist.segment_types
        sizes = np.array(list(map(segmentation.word_size, types)), int)
        if not sizes.any():
            return
        language, lengths = wordlist.language, np.diff(wordlist.offsets)
        words = row_sums(sizes[wordlist.segments] > 0, wordlist.offsets)
        is_unspaced = 2 * np.bincount(language, words) > np.bincount(language, lengths)
        is_long = (sizes > 2) & ["." not in each for each in types]
        is_one_word = row_sums(is_long[wordlist.segments], wordlist.offsets) == lengths
        rows = np.flatnonzero((lengths > 0) & (is_unspaced[language] | is_one_word)).tolist()
        texts = {row: " ".join(wordlist.segments_of(row)) for row in self._open(rows)}
        texts = {row: text for row, text in texts.items() if len(text) <= MAX_CHARACTERS}
        if done := self._segment_ipa({row: first_form(text) for row, text in texts.items()}):
            self.notes.append(f"Forms whose Segments had no spaces, and were segmented: {done:,}.")

    def _segment_ipa(self, texts: dict[int, str]) -> int:
        # CLTS has a sound for some capitals, but in a word they far more often begin a name.
        capitals = {row: found for row, text in texts.items() if (found := _CAPITAL.findall(text))}
        reason = f"capitals {advice(each for found in capitals.values() for each in found)}"
        self.left_out |= dict.fromkeys(capitals, reason)
        self._leave_out_stand_ins(texts)
        rows = self._open(texts)
        segments_of = cache(segmentation.segment_ipa)  # Related languages share many words.
        self.found |= {row: segments_of(texts[row]) for row in rows}
        if passed := [signs for row in rows if (signs := _PASSED_OVER.findall(texts[row]))]:
            self.notes.append(
                f"Forms read without a sign that may be a doubt, stress or a sound: {len(passed):,}"
                f" {advice(chain.from_iterable(passed))}."
            )
        return len(rows)

    def _leave_out_stand_ins(self, texts: dict[int, str]) -> None:
        found: dict[int, list[str]] = {}
        for own in self._by_language(texts).values():
            pairs = zip(own, segmentation.stand_ins([*own.values()]), strict=True)
            found |= {row: signs for row, signs in pairs if signs}
        reason = f"signs that may stand for letters {advice(chain.from_iterable(found.values()))}"
        self.left_out |= dict.fromkeys(found, reason)

    def _read_ipa(self) -> None:
        languages = self._by_language(self._unsegmented)
        samples: dict[str, Sequence[str]] = {id_: [*e.values()] for id_, e in languages.items()}
        others_are_segmented = bool(len(self.wordlist.segments) or self.found)
        in_ipa = segmentation.languages_in_ipa(samples, others_are_segmented)
        spelt = {r: t for id_ in languages.keys() - in_ipa for r, t in languages[id_].items()}
        signs = (sign for text in spelt.values() for sign in segmentation.signs_of_spelling(text))
        self.left_out |= dict.fromkeys(spelt, f"spelling that is not IPA {advice(signs)}")
        if done := self._segment_ipa({r: t for id_ in in_ipa for r, t in languages[id_].items()}):
            self.notes.append(f"Forms that had no Segments and were read as IPA: {done:,}.")
        catalogue = self.wordlist.languages
        if unsure := [
            name
            for id_, name in zip(catalogue.ids, catalogue.names, strict=True)
            if id_ in in_ipa and not segmentation.is_clearly_ipa(samples[id_])
        ]:
            log.warning(
                "Read as IPA, though few letters show it: %s. If that is a spelling, %s.",
                *(listed(unsure), PROFILE_ADVICE),
            )
