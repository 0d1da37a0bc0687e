"""Spelling is judged only through an orthography profile."""

import pytest

from cldf_iwsa import detect
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.source import open_source

from .datasets import read_output
from .saved import save

WORDS = """DOCULECT\tCONCEPT\tFORM
High\tshoe\tschuh
High\tbook\tbuch
High\tbeautiful\tschön
Low\tshoe\tschoh
Low\tbook\tbook, böker
Low\tbeautiful\tscho\u0308o\u0308n
"""
PROFILE = "Grapheme\tIPA\nsch\tʃ\nch\tx\nuh\tuː\noh\toː\noo\toː\nöö\tøː\nö\tø\nh\tNULL\nb$\tp\n"
PROFILE += "".join(f"{letter}\t{letter}\n" for letter in "abknu")


def segmented(words, profile, tmp_path):
    path = save(tmp_path / "words.tsv", words)
    wordlist = open_source(path, profile=save(tmp_path / "profile.tsv", profile)).wordlist
    return [
        wordlist.unjudged.get(f) or " ".join(wordlist.segments_of(f)) for f in range(len(wordlist))
    ]


def test_spelling_is_refused_until_a_profile_is_given(iwsa):
    save("words.tsv", WORDS)
    refused = iwsa("cognates", "words.tsv")
    assert (refused.status, "--profile" in refused.err) == (1, True)
    save("profile.tsv", PROFILE)
    assert iwsa("cognates", "words.tsv", "--profile", "profile.tsv").status == 0
    dataset = read_output("words-cognates")
    assert dataset.validate()
    segments = [" ".join(row["Segments"]) for row in dataset["FormTable"]]
    assert segments == ["ʃ uː", "b u x", "ʃ ø n", "ʃ oː", "b oː k", "ʃ øː n"]
    assert detect("words.tsv", "ned", profile="profile.tsv").sets["shoe-1"] == ["1", "4"]


@pytest.mark.parametrize(
    "profile", [PROFILE, "\ufeff" + PROFILE.replace("\t", ";").replace("\n", "\r\n")]
)
def test_word_ends_silent_letters_and_boundaries(profile, tmp_path):
    words = "DOCULECT\tCONCEPT\tFORM\nA\tx\tbahn-ab\nA\ty\tan bah\n"
    assert segmented(words, profile, tmp_path) == ["b a n + a p", "a n + b a"]


def test_what_the_profile_lacks_is_named_and_not_judged(tmp_path, caplog):
    found = segmented(WORDS.replace("buch", "büch"), PROFILE, tmp_path)
    assert found[:2] == ["ʃ uː", "characters that the profile lacks"]
    assert "profile.tsv lacks 'ü'" in caplog.text


def test_only_segments_that_are_not_ipa_are_replaced_and_they_survive(iwsa):
    save("words.tsv", "DOCULECT\tCONCEPT\tFORM\tTOKENS\nA\tx\tда\tд а\nB\tx\tда\tt a\n")
    save("profile.tsv", "Grapheme\tIPA\nд\td\nа\ta\n")
    assert iwsa("cognates", "words.tsv", "--profile", "profile.tsv").status == 0
    rows = read_output("words-cognates")["FormTable"]
    found = [(row["Segments"], row["Replaced_Segments"]) for row in rows]
    assert found == [(["d", "a"], "д а"), (["t", "a"], None)]


def test_a_folder_has_a_profile_for_each_language(tmp_path):
    save(tmp_path / "profiles/High.tsv", PROFILE)
    words = save(tmp_path / "words.tsv", WORDS + "Heard\tshoe\tʃuː\n")
    wordlist = open_source(words, profile=tmp_path / "profiles").wordlist
    assert wordlist.usable.tolist() == [0, 1, 2, 6]


def test_many_overlapping_graphemes_do_not_stall_it(tmp_path):
    words = f"DOCULECT\tCONCEPT\tFORM\nA\tx\t{'a' * 200}\nA\ty\t{'a' * 300}\nA\tz\t{'a' * 301}\n"
    assert segmented(words, "Grapheme\tIPA\na\ta\naa\taː\n", tmp_path) == [
        " ".join(["aː"] * 100),
        "more than 100 segments",
        "more than 300 characters",
    ]


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ("", "needs the columns Grapheme and IPA"),
        ("Grapheme\tFrequency\na\t1\n", "needs the columns Grapheme and IPA"),
        ("Grapheme\tIPA\n\ta\n", "row 2: the grapheme is empty"),
        ("Grapheme\tIPA\na\ta\na\te\n", "row 3: the grapheme 'a' already has another sound"),
    ],
)
def test_a_faulty_profile_is_named(profile, message, tmp_path):
    with pytest.raises(InputError, match=message):
        segmented(WORDS, profile, tmp_path)


def test_plain_letters_are_not_taken_for_ipa_in_silence(tmp_path, caplog):
    open_source(save(tmp_path / "words.tsv", "DOCULECT\tCONCEPT\tFORM\nA\tx\tcane\nB\tx\tʃjɛ̃\n"))
    assert "Read as IPA, though few letters show it: A." in caplog.text
