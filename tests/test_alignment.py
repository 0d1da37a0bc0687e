"""Aligning words and cognate sets from Python."""

import random
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cldf_iwsa import InputError, align, align_pairs
from cldf_iwsa._compute.parallel import Workers
from cldf_iwsa.alignment.aligner import FIRST, MATCH, SECOND
from cldf_iwsa.alignment.features import VOWEL, letter_families
from cldf_iwsa.alignment.lattice import ECHO_SHAPE
from cldf_iwsa.alignment.sequences import Sequences
from cldf_iwsa.alignment.sets import align_judgements
from cldf_iwsa.alignment.trained import TrainedAligner
from cldf_iwsa.data.judgements import Judgements
from cldf_iwsa.options import ALIGNERS
from cldf_iwsa.pairwise.pairs import Pairs

from .datasets import as_wordlist, example_rows

SCORERS = [name for name in ALIGNERS if name != "phoible"]
SEGMENTS = [*"ptkmnslrjwaeiouə", "tʃ", "aː", "ai", "kʰ", "ⁿd", "⁵⁵", "²¹", "+", "sh/ʃ", "x/", "Ж"]


def words_of(longest):
    return st.lists(st.sampled_from(SEGMENTS), min_size=1, max_size=longest)


def assert_aligns(rows, words):
    assert [[cell for cell in row if cell != "-"] for row in rows] == words
    assert all(set(column) != {"-"} for column in zip(*rows, strict=True))


def aligned_rows(rows, scorer=None, threads=1):
    sets = Judgements.of_whole_forms(np.arange(len(rows)), [row["set"] for row in rows], "expert")
    found = align_judgements(as_wordlist(rows), sets, Workers(threads), scorer)
    return {row["ID"]: text for row, text in zip(rows, found.alignment, strict=True)}


def one_set(*forms):
    return [
        {"ID": str(n), "Language_ID": f"l{n}", "Parameter_ID": "c", "Segments": form, "set": "1"}
        for n, form in enumerate(forms)
    ]


@pytest.mark.parametrize(
    "expected",
    [
        ["t ɔ x t ə r", "d ɔː - t ə -"],
        ["- s k ɔ l a", "e s k o l a"],
        ["p a ⁴² - - -", "p a ⁴² p e ⁵⁵"],
        ["h a n t + ʃ uː", "h æ n d - - -"],
        ["- a m i - - - - -", "kˀ ã m i - - - - -", "- - m i d u a k a"],
        ["l o + k u - - - -", "- - - k u + s e n"],
        ["n a x t", "n aɪ - t", "n a - t", "n ɑ x t"],
    ],
)
def test_the_default_finds_the_obvious_alignment(expected):
    rows = [text.split() for text in expected]
    assert align([[cell for cell in row if cell != "-"] for row in rows]).rows == rows


def affixed_words(chance, count, mark):
    """A short root, and words with it. The first has a prefix and the second a suffix."""
    # Roots, prefixes and suffixes have their own consonants, so that none passes for another.
    consonants = chance.sample("ptkmnslrwjh", 11)

    def morpheme(length, own):
        return [chance.choice("aeiou") if n % 2 else own[n // 2] for n in range(length)]

    root = morpheme(chance.randint(2, 4), consonants[:2])
    sides = [(1, 0), (0, 1), *(chance.choices((0, 1), k=2) for _ in range(count - 2))]
    words = []
    for has_prefix, has_suffix in sides:
        prefix = morpheme(chance.randint(1, 5), chance.sample(consonants[2:6], 3)) + mark
        suffix = mark + morpheme(chance.randint(1, 5), chance.sample(consonants[6:], 3))
        words.append(prefix * has_prefix + root + suffix * has_suffix)
    return root, words


def is_under_itself(root, rows):
    places = [[n for n, cell in enumerate(row) if cell != "-"] for row in rows]
    starts = [row.index(root[0]) for row in rows]
    taken = [[n for n in own if n >= start] for own, start in zip(places, starts, strict=True)]
    return len({tuple(own[: len(root)]) for own in taken}) == 1


@pytest.mark.parametrize("mark", [[], ["+"]])
@pytest.mark.parametrize("count", [2, 3, 12])
def test_a_short_root_goes_under_itself_beside_any_affixes(count, mark):
    chance = random.Random(0)
    sets = [affixed_words(chance, count, mark) for _ in range(100)]
    rows = [
        {**row, "ID": f"{n}-{row['ID']}", "Parameter_ID": str(n), "set": str(n)}
        for n, (_, words) in enumerate(sets)
        for row in one_set(*map(" ".join, words))
    ]
    together = aligned_rows(rows)
    alone_hits = dataset_hits = 0
    for n, (root, words) in enumerate(sets):
        alone_hits += is_under_itself(root, align(words).rows)
        dataset_hits += is_under_itself(root, [together[f"{n}-{m}"].split() for m in range(count)])
    # Chance can make two words' affixes more alike than their roots.
    assert min(alone_hits, dataset_hits) >= 95


def test_words_may_be_lists_spaced_unsegmented_or_gapped():
    expected = [["t", "ɔ", "x", "t", "ə", "r"], ["d", "ɔː", "-", "t", "ə", "-"]]
    for second in (["d", "ɔː", "t", "ə"], "d ɔː t ə", "dɔːtə", "- d ɔː t - ə"):
        assert align("tɔxtər", second).rows == expected


def test_an_alignment_prints_in_columns_whatever_its_diacritics():
    assert str(align("tʃ ã n t", "k aː t")) == "tʃ  ã   n  t\nk   aː  -  t"


@pytest.mark.parametrize("scorer", SCORERS)
@given(st.lists(words_of(7), min_size=1, max_size=9))
def test_any_words_get_a_valid_alignment(scorer, words):
    assert_aligns(align(words, scorer=scorer).rows, words)


@pytest.mark.parametrize("scorer", ["trained", "iwdsc", "pmi"])
@given(st.lists(st.tuples(words_of(6), words_of(6)), max_size=30))
def test_any_pairs_get_valid_alignments(scorer, pairs):
    found = align_pairs(pairs, scorer)
    for alignment, pair in zip(found, pairs, strict=True):
        assert_aligns(alignment.rows, list(pair))
    assert found[-1:] == list(found)[-1:]


def test_the_longest_words_are_aligned_as_well_as_short_ones():
    word = random.Random(0).choices("ptkmnslaeiou", k=100)
    word[49:52] = "pæt"
    rows = align(word, word[:50] + word[51:], word[:40]).rows
    assert rows == [word, [*word[:50], "-", *word[51:]], word[:40] + ["-"] * 60]


def test_a_set_of_thousands_stays_narrow():
    chance = random.Random(0)
    slots = ["ptkbdg", "aeiou", "mnrl", "ptkbdg", "aeiou", "sʃx"]
    words = [[chance.choice(s) for s in slots if s != "mnrl" or n % 2] for n in range(2000)]
    rows = align(words).rows
    assert rows == [word if len(word) == 6 else [*word[:2], "-", *word[2:]] for word in words]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: align(), "no words"),
        (lambda: align("a", ""), "Word 2 has 0 segments"),
        (lambda: align(["a"] * 101, "a"), "Word 1 has 101 segments"),
        (lambda: align("a", "b", scorer="nope"), "no scorer or file 'nope'"),
        (lambda: align("a", "b", "c", languages=["x"]), "3 words, but 1 language"),
        (lambda: align_pairs([("a", "b"), ("a",)]), "Pair 2 is not two words"),
        (lambda: align_pairs(["ab", "cd"]), "Pair 1 is not two words"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def all_paths(height, width):
    if height == width == 0:
        yield ()
    for move, i, j in ((MATCH, 1, 1), (FIRST, 1, 0), (SECOND, 0, 1)):
        if height >= i and width >= j:
            yield from ((*path, (move, height, width)) for path in all_paths(height - i, width - j))


def naive_echo(aligner, i, j):
    symbols, *_, offsets = aligner.words
    is_sound = aligner.sequences.kinds >= VOWEL
    runs = np.array([[i, i + 1], [offsets[1] + j, offsets[1] + j + 1]])
    families = letter_families()[aligner.letters[symbols[runs]]]
    if not is_sound[runs].all() or (families[0] != families[1]).any():
        return 0
    same = (symbols[runs[0]] == symbols[runs[1]]).sum()
    first, second = aligner.sequences.lengths
    overlap = sum(1 <= n - i + j <= second for n in range(1, first + 1))
    forgone = min(min(first, second) - overlap, ECHO_SHAPE[1] - 1)
    opens, closes = (not is_sound[beside].all() for beside in (runs[:, 0] - 1, runs[:, 1] + 1))
    return aligner.scores.echo.reshape(ECHO_SHAPE)[same, forgone, 2 * opens + closes]


def naive_score(aligner, path):
    symbols, contexts, _, offsets = aligner.words
    sound, place, steps, _ = aligner.scores
    total, last = 0.0, MATCH
    for move, i, j in path:
        p, q = (i, offsets[1] + j)[:: -1 if move == SECOND else 1]
        a, b, c = symbols[p], symbols[q], symbols[q + 1]
        total += sound[a, b, 0] if move == MATCH else sound[a, b, 1] + sound[a, c, 2]
        total += place[contexts[p], contexts[q], int(move != MATCH)]
        total += 0 if MATCH in (move, last) else steps[int(move != last)]
        total += naive_echo(aligner, i, j) if move == MATCH else 0
        last = move
    return float(total)


@given(words_of(4), words_of(4))
@example([*"pati"], [*"tiba"])
@example([*"ka+"], [*"ukə"])
def test_the_kernels_agree_with_trying_every_alignment(first, second):
    aligner = TrainedAligner(Sequences.of_words([first, second]))
    pair = Pairs(np.array([0], np.int32), np.array([1], np.int32))
    scores = {path: naive_score(aligner, path) for path in all_paths(len(first), len(second))}
    found = aligner.paths(pair)
    (taken,) = (path for path in scores if [move for move, *_ in path] == found.moves.tolist())
    assert found.scores[0] == pytest.approx(max(scores.values()), abs=1e-3)
    assert scores[taken] == pytest.approx(max(scores.values()), abs=1e-3)
    expected = np.zeros((len(first) + 1, len(second) + 1, 3))
    total = np.exp(list(scores.values())).sum()
    for path, score in scores.items():
        for move, i, j in path:
            expected[i, j, move] += np.exp(score) / total
    assert aligner.votes(pair).cells == pytest.approx(expected.reshape(-1, 3), abs=1e-4)


@pytest.mark.parametrize("scorer", ["trained", "iwdsc"])
def test_a_datasets_own_correspondences_settle_a_doubtful_case(scorer):
    def partner_of(sound):
        chance = random.Random(0)
        slots = ["aeiou", "mnlrsf"] * 3
        stems = [list(map(chance.choice, slots)) for _ in range(150)]
        pairs = [([sound, *stem], ["t", *stem]) for stem in stems]
        found = align_pairs([(["a", "p", "k", "a"], ["a", "t", "a"]), *pairs], scorer)[0]
        return {b: a for a, b in found.columns}["t"]

    assert [partner_of("p"), partner_of("k")] == ["p", "k"]


@pytest.mark.parametrize("scorer", ["trained", "iwdsc", "rnn"])
def test_sets_do_not_depend_on_row_order_names_or_threads(scorer):
    rows = example_rows()
    renamed = [
        {**row, **{name: row[name][::-1] + "x" for name in ("Language_ID", "Parameter_ID", "set")}}
        for row in rows
    ]
    random.Random(0).shuffle(renamed)
    assert aligned_rows(renamed, scorer, threads=3) == aligned_rows(rows, scorer)


def test_rows_keep_what_the_user_wrote_and_unfit_ones_stay_empty():
    found = aligned_rows(one_set("sh/ʃ a ⁵⁵ + n", "ʃ a - ⁵⁵", "", "a " * 101, "-"))
    assert list(found.values()) == ["sh/ʃ a ⁵⁵ + n", "ʃ a ⁵⁵ - -", "", "", ""]


def test_slices_are_aligned_and_not_their_forms():
    wordlist = as_wordlist(one_set("h a n t + ʃ uː", "ʃ uː z", "æ n d"))
    sets = Judgements.of_whole_forms(np.array([0, 0, 1, 2]), ["1", "2", "2", "1"], "expert")
    sets = replace(sets, slice=[(0, 1, 2, 3), (5, 6), (), (0, 1, 2)])
    found = align_judgements(wordlist, sets, Workers()).alignment
    assert found == ["h a n t", "ʃ uː -", "ʃ uː z", "- æ n d"]


@pytest.mark.parametrize(
    ("given", "is_kept"),
    [
        (["t a -", "- t a"], True),
        (["t ( a - - )", "t ( - - a )"], True),
        (["t a -", "t a"], False),
        (["t a -", "t a -"], False),
        (["t a -", "- d a"], False),
        (["t a -", ""], False),
    ],
)
def test_only_valid_alignments_are_kept(given, is_kept):
    sets = replace(Judgements.of_whole_forms(np.arange(2), ["1", "1"], "expert"), alignment=given)
    found = align_judgements(as_wordlist(one_set("t a", "t a")), sets, Workers(), keep=True)
    assert found.alignment == (given if is_kept else ["t a", "t a"])
