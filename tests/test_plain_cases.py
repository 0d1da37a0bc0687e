"""What any linguist would judge rightly, in shapes that the training data seldom has."""

from importlib.resources import files
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, evaluate
from cldf_iwsa.data.wordlist import MAX_SEGMENTS

from .datasets import as_wordlist, example_rows, write_cldf

ROWS = example_rows()
LANGUAGES = list(dict.fromkeys(row["Language_ID"] for row in ROWS))
CONCEPTS = list(dict.fromkeys(row["Parameter_ID"] for row in ROWS))
SERIES = "ptkbdgmnsfrlv", "aeiou"
seeds = st.integers(0, 2**31).map(Random)


def coin(random, length):
    return [random.choice(SERIES[place % 2]) for place in range(length)]


def changed(random, word, count):
    places = random.sample(range(len(word)), count)
    return [
        random.choice(SERIES[place % 2].replace(sound, "")) if place in places else sound
        for place, sound in enumerate(word)
    ]


def rows_for(words, languages=LANGUAGES, concept="new"):
    return [
        {"ID": f"new-{n}", "Language_ID": name, "Parameter_ID": concept, "Segments": " ".join(word)}
        for n, (name, word) in enumerate(zip(languages, words, strict=False))
    ]


def sets_of(new, rows=ROWS, **options):
    set_of = detect(as_wordlist([*rows, *new]), **options).set_of
    return [set_of[row["ID"]] for row in new]


def cut(random):
    """The example as it is, or with as few as two languages and ten concepts."""
    languages = random.sample(LANGUAGES, random.choice([2, 3, len(LANGUAGES)]))
    concepts = random.sample(CONCEPTS, random.choice([10, len(CONCEPTS)]))
    is_kept = lambda row: row["Language_ID"] in languages and row["Parameter_ID"] in concepts  # noqa: E731
    return list(filter(is_kept, ROWS)), languages


@given(seeds, st.sampled_from(["upgma", "infomap"]), st.sampled_from([None, 0, 0.2]), st.booleans())
def test_a_word_that_a_language_has_twice_is_in_one_set(random, cluster, threshold, partial):
    rows, _ = cut(random)
    twice = [{**row, "ID": row["ID"] + "+"} for row in random.sample(rows, 15)]
    options = {"cluster": cluster, "threshold": threshold, "partial": partial}
    set_of = detect(as_wordlist(rows + twice), **options).set_of
    assert all(set_of[row["ID"]] == set_of[row["ID"][:-1]] for row in twice)


@pytest.mark.parametrize("judged_share", [0.3, 1])
def test_a_new_word_joins_the_set_that_experts_gave_the_same_word(judged_share, tmp_path):
    random = Random(0)
    # Sets that make no sense, so that nothing but the word itself can lead there.
    rows = [{**row, "set": f"{row['Parameter_ID']}-{random.randrange(3)}"} for row in ROWS]
    judged = random.sample(rows, int(judged_share * len(rows)))
    others = [{**row, "set": ""} for row in rows if row not in judged]
    twice = [{**row, "ID": row["ID"] + "-2", "set": ""} for row in judged[:30]]
    set_of = detect(write_cldf(tmp_path, judged + others + twice), extend=True).set_of
    assert all(set_of[row["ID"] + "-2"] == row["set"] for row in judged[:30])


def test_variants_within_a_language_are_in_one_set():
    random, split = Random(0), []
    for _ in range(20):
        rows, _ = cut(random)
        for row in random.sample([row for row in rows if row["Segments"].count(" ") > 1], 5):
            word = row["Segments"].split()
            variant = changed(random, word, 1) if random.random() < 0.5 else [*word, "a"]
            rows.append({**row, "ID": row["ID"] + "+", "Segments": " ".join(variant)})
        set_of = detect(as_wordlist(rows)).set_of
        split += [set_of[id_] != set_of[id_[:-1]] for id_ in set_of if id_.endswith("+")]
    assert len(split) == 100 and sum(split) <= 2


@pytest.mark.parametrize("partial", [False, True])
def test_stress_and_accents_do_not_make_another_word(partial):
    random = Random(0)
    for word in (coin(random, 4) for _ in range(20)):
        marked = ["ˈ" + word[0], word[1] + "\u0301", *word[2:]]
        assert len(set(sets_of(rows_for([word, marked], ["English"] * 2), partial=partial))) == 1


def test_variants_form_no_chain_between_unlike_words():
    words = [*map(list, ("mat", "mak", "pak", "pik", "mat", "mat", "pik", "pik"))]
    languages = ["English"] * 4 + ["German", "Dutch", "Spanish", "Italian"]
    sets = sets_of(rows_for(words, languages, "other"))
    assert sets[0] == sets[4] != sets[3] == sets[6]


@given(seeds, st.integers(4, MAX_SEGMENTS))
def test_the_same_word_in_all_languages_is_one_set_at_any_length(random, length):
    rows, languages = cut(random)
    assert len(set(sets_of(rows_for([coin(random, length)] * 6, languages), rows))) == 1


@pytest.mark.parametrize("length", [5, 10, 15, 40, MAX_SEGMENTS])
def test_long_words_are_told_apart_as_well_as_short_ones(length):
    random, joined = Random(length), {True: [], False: []}
    for _ in range(10):
        roots = [coin(random, length) for _ in range(2)]
        origins = random.sample([0, 0, 0, 0, 1, 1], 6)
        sets = sets_of(rows_for([changed(random, roots[n], length // 5) for n in origins]))
        for a, b in combinations(range(6), 2):
            joined[origins[a] == origins[b]].append(sets[a] == sets[b])
    recall, false = (sum(joined[kind]) / len(joined[kind]) for kind in (True, False))
    assert recall >= (0.75 if length < 10 else 0.9) and false <= 0.1


@given(seeds)
def test_a_language_given_twice_has_each_word_in_one_set(random):
    rows, languages = cut(random)
    own = [row for row in rows if row["Language_ID"] == languages[0]]
    twin = [{**row, "ID": row["ID"] + "+", "Language_ID": "twin"} for row in own]
    set_of = detect(as_wordlist(rows + twin)).set_of
    assert all(set_of[row["ID"]] == set_of[row["ID"] + "+"] for row in own)


@given(seeds, st.integers(2, 12))
def test_each_of_many_synonyms_joins_its_like_in_other_languages(random, count):
    rows, languages = cut(random)
    words = [coin(random, random.randint(5, 8)) for _ in range(count)]
    new = rows_for(words * len(languages), [name for name in languages for _ in words])
    sets = sets_of(new, rows)
    assert sets == sets[:count] * len(languages)
    assert len(set(sets)) > count / 2 or count == 2


@given(seeds, st.sampled_from([[], ["+"]]))
def test_a_reduplicated_word_is_with_the_simple_one(random, mark):
    rows, languages = cut(random)
    word = coin(random, random.randint(4, 6))
    words = [word, word + mark + word, *random.choices([word, word + mark + word], k=4)]
    assert len(set(sets_of(rows_for(words, languages), rows))) == 1


@given(seeds, st.sampled_from(["a", "i", "m a", "t u", "o k"]))
def test_a_very_short_word_in_all_languages_is_one_set(random, word):
    rows, languages = cut(random)
    assert len(set(sets_of(rows_for([word.split()] * 6, languages), rows))) == 1


@given(seeds, st.integers(2, 8), st.sampled_from([10, 100]))
def test_the_same_long_word_joins_languages_that_share_nothing_else(random, languages, concepts):
    names = [f"L{number}" for number in range(languages)]
    rows = [
        {**row, "ID": f"{concept}-{row['ID']}"}
        for concept in map(str, range(concepts))
        for row in rows_for([coin(random, random.randint(3, 7)) for _ in names], names, concept)
    ]
    new = rows_for([coin(random, random.randint(6, 12))] * 2, names)
    set_of = detect(as_wordlist(rows + new)).set_of
    assert set_of["new-0"] == set_of["new-1"]
    assert len(set(set_of.values())) >= 0.7 * len(rows)


@pytest.mark.parametrize(
    ("dataset", "floor"),
    [("large/grollemundbantu", 0.775), ("odd/baf2", 0.795), ("partial/mixtecansubgrouping", 0.945)],
)
def test_accuracy_on_families_that_the_shipped_model_never_saw(dataset, floor, shared):
    assert evaluate(shared / "data" / dataset)["f"] >= floor


def test_accuracy_on_a_wordlist_that_edictor_ships():
    """A guard that needs no other data, and no measure: the model has seen this family."""
    assert evaluate(files("edictor") / "app/data/Tujia.tsv")["f"] >= 0.955
