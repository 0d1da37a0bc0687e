"""Sets of whole words from sets of morphemes, by the rules of LingPy and LingRex."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ..data.judgements import Judgements
from ..data.morphemes import marked_morphemes
from ..data.wordlist import Wordlist

Words = dict[int, list[str]]  # for each form of a concept, its morphemes' sets, or `""` for none


def _judged(words: Words) -> Words:
    return {form: list(filter(None, sets)) for form, sets in words.items()}


def _strict(words: Words) -> dict[int, str]:
    """The same morphemes in the same order."""
    return {form: "+".join(each or "?" for each in sets) for form, sets in words.items()}


def _loose(words: Words) -> dict[int, str]:
    """Words that a chain of shared morphemes links."""
    linked: dict[str, set[str]] = {}
    words = _judged(words)
    for sets in words.values():
        together = set().union(*(linked.get(each, {each}) for each in sets))
        linked |= dict.fromkeys(together, together)
    return {form: "|".join(sorted(linked[sets[0]])) for form, sets in words.items()}


def _common(words: Words) -> dict[int, str]:
    """Each word's most frequent morpheme; of equals, the one that was met first."""
    words = _judged(words)
    counts = Counter(each for sets in words.values() for each in sets)
    rank = {each: place for place, (each, _) in enumerate(counts.most_common())}
    return {form: min(sets, key=rank.__getitem__) for form, sets in words.items()}


_RULES: dict[str, Callable[[Words], dict[int, str]]] = {
    "strict": _strict,
    "loose": _loose,
    "common": _common,
}


def whole_word_sets(wordlist: Wordlist, morphemes: Judgements, rule: str) -> dict[int, str]:
    """For each form of these rows, the name of its set."""
    found: dict[int, str] = {}
    for words in _concepts(wordlist, morphemes):
        found |= _RULES[rule](words)
    return found


def _concepts(wordlist: Wordlist, morphemes: Judgements) -> Iterator[Words]:
    """In LingPy's order: each language's first word, by the languages' names, then the second."""
    parts = defaultdict(list)
    rows = zip(morphemes.form.tolist(), morphemes.slice, morphemes.cognateset, strict=True)
    for form, part, set_ in sorted(rows):
        parts[form].append((part, set_))
    sets_of: Words = {}
    for form, judged in parts.items():
        covered = {position for part, _ in judged for position in part}
        every = marked_morphemes(wordlist.segments_of(form)) if covered else []
        unjudged = [(part, "") for part in every if covered.isdisjoint(part)]
        sets_of[form] = [set_ for _, set_ in sorted(judged + unjudged)]
    synonyms, places = Counter[tuple[int, int]](), defaultdict(list)
    for form in sets_of:
        cell = concept, language = int(wordlist.concept[form]), int(wordlist.language[form])
        synonyms[cell] += 1
        places[concept].append((synonyms[cell], wordlist.languages.names[language].lower(), form))
    for own in places.values():
        yield {form: sets_of[form] for *_, form in sorted(own)}
