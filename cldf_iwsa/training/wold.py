"""Wordlists with known loans, from the World Loanword Database (Haspelmath and Tadmor 2009)."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher
from itertools import combinations, product

import numpy as np
from numpy.random import Generator

from .._compute.arrays import Array
from ..data.judgements import UNJUDGED
from ..formats.cldf.loans import read_loans
from ..formats.source import Source
from ..loans.detection import clusters
from .contacts import Contact

# Donors that the database has as wordlists, under another name.
_LISTED_AS = {"Malay": "Indonesian", "Chinese": "MandarinChinese"}
_LEAST_LOANS = 20
_SAME_SPELLING = 0.7


class Wold:
    """The marks of languages of the families `without` are not read."""

    def __init__(self, source: Source, without: Collection[str]) -> None:
        self._wordlist = wordlist = source.wordlist
        self._language = np.array(wordlist.languages.ids)[wordlist.language]
        self._open = [e for e in wordlist.languages.ids if wordlist.families[e] not in without]
        is_open = np.isin(self._language, self._open)
        self._is_marked = read_loans(source.package, wordlist).is_marked & is_open
        self._spellings = [{_plain(form)} for form in source.forms.present("form")]
        self._lent: dict[str, list[int]] = defaultdict(list)
        table = source.package.component("BorrowingTable")
        assert table
        columns = map(table.present, ("targetFormReference", "Source_languoid", "Source_word"))
        for id_, donor, word in zip(*columns, strict=True):
            if is_open[form := wordlist.form_index[id_]]:
                self._lent[_LISTED_AS.get(donor, donor)].append(form)
                self._spellings[form].add(_plain(word))
        self._etymon = self._etyma(is_open | np.isin(self._language, list(self._lent)))

    def _etyma(self, is_used: Array) -> Array:
        """A loan goes with the words that are spelt much like it or its source word."""
        joined = []
        for concept in range(len(self._wordlist.concepts)):
            forms = np.flatnonzero((self._wordlist.concept == concept) & is_used).tolist()
            for a, b in combinations(forms, 2):
                spellings = product(self._spellings[a], self._spellings[b])
                if (self._is_marked[a] or self._is_marked[b]) and any(map(_are_alike, spellings)):
                    joined.append((a, b))
        etymon = clusters(np.arange(len(is_used)), np.array(joined).T)
        # The spelling may have hidden a loan's kin.
        return np.where(self._is_marked & (np.bincount(etymon)[etymon] == 1), UNJUDGED, etymon)

    def contacts(self, random: Generator) -> Iterator[Contact]:
        """Each donor with all that borrowed from it and two that did not, and with each alone."""
        wordlist = self._wordlist
        for donor in sorted(self._lent.keys() & set(wordlist.languages.ids)):
            is_lent = np.where(self._is_marked, UNJUDGED, 0)  # It may have come by another way.
            is_lent[self._lent[donor]] = 1
            loans = Counter(self._language[self._lent[donor]].tolist())
            takers = sorted(each for each in loans if loans[each] >= _LEAST_LOANS and each != donor)
            others = random.permutation(sorted(set(self._open) - {donor, *loans}))[:2].tolist()
            groups: list[tuple] = [(takers + others, None)] * bool(takers)
            groups += [([each], random.integers(200, 900)) for each in takers]
            for languages, size in groups:
                concepts = random.permutation(wordlist.concepts.ids)[:size].tolist()
                selected = wordlist.select([donor, *languages], concepts)
                yield Contact(selected, self._etymon, donor, is_lent)


def _plain(spelling: str) -> str:
    return re.sub(r"\(.*?\)|[^a-z]", "", unicodedata.normalize("NFKD", spelling.lower()))


def _are_alike(spellings: tuple[str, str]) -> bool:
    matcher = SequenceMatcher(None, *spellings)
    ratios = (ratio() for ratio in (matcher.quick_ratio, matcher.ratio))
    return all(spellings) and all(each >= _SAME_SPELLING for each in ratios)
