"""Spelling is judged only through an orthography profile."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cldf_iwsa import detect, export
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.profile_draft import spelt_forms, write_draft
from cldf_iwsa.formats.source import open_source

from .datasets import read_output
from .saved import save

WORDS = """DOCULECT\tCONCEPT\tFORM
High\tshoe\tschuh
High\tbook\tbuch
High\tbeautiful\tschön
Low\tshoe\tschoh
Low\tbook\tbook (pl. böker)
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
    assert found[0] == "ʃ uː"
    assert found[1].startswith("characters that the profile lacks ('ü' for 'y'; draft")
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
        ("Grapheme\tOld\tNew\na\ta\te\n", "needs the columns Grapheme and IPA"),
        ("Grapheme\tIPA\n\ta\n", "row 2: the grapheme is empty"),
    ],
)
def test_a_faulty_profile_is_named(profile, message, tmp_path):
    with pytest.raises(InputError, match=message):
        segmented(WORDS, profile, tmp_path)


def test_plain_letters_are_not_taken_for_ipa_in_silence(tmp_path, caplog):
    open_source(save(tmp_path / "words.tsv", "DOCULECT\tCONCEPT\tFORM\nA\tx\tcane\nB\tx\tʃjɛ̃\n"))
    assert "Read as IPA, though few letters show it: A." in caplog.text


@pytest.mark.parametrize(
    ("profile", "wanted"),
    [
        ("Grapheme\tIPA\nsh\tʃ\na\ta\nsh\ts\n", "ʃ a"),
        ("Grapheme\tmapping\nsh\tʃ\na\ta\n", "ʃ a"),
        ("Grapheme\tfrequency\nsh\t1\na\t1\n", "sh a"),
    ],
)
def test_profiles_that_the_segments_library_takes(profile, wanted, tmp_path):
    assert segmented("DOCULECT\tCONCEPT\tFORM\nA\tx\tsha\n", profile, tmp_path) == [wanted]


def test_a_draft_serves_as_it_is_and_the_message_leads_to_it(iwsa):
    save("words.csv", "Gloss,A,B\nfoot,kↄta (left),kↄda\nhand,shↄ=ma,šↄma\n")
    refused = iwsa("cognates", "words.csv")
    assert ("'ↄ' for 'ɔ'" in refused.err, "iwsa.profile" in refused.err) == (True, True)
    assert iwsa("profile", "words.csv", "--output", "draft.tsv").status == 0
    rows = [line.split("\t") for line in Path("draft.tsv").read_text("utf-8").splitlines()]
    assert ["ↄ", "ɔ", "4", "U+2184", "kↄta, kↄda, shↄ=ma", "a guess"] in rows
    assert ["'=", "'+"] in [row[:2] for row in rows]
    wordlist = open_source("words.csv", profile="draft.tsv").wordlist
    assert ["".join(wordlist.segments_of(n)) for n in range(4)] == ["kɔta", "kɔda", "ʃɔ+ma", "ʃɔma"]
    assert "Use --force" in iwsa("profile", "words.csv", "--output", "draft.tsv").err


@given(st.lists(st.text("atsh'ʰ\u0303ː=^$.ↄя@ ", min_size=1), min_size=1, max_size=5))
def test_a_draft_lacks_no_character_of_its_forms(tmp_path_factory, forms):
    folder = tmp_path_factory.mktemp("draft")
    rows = "".join(f"A\tx\tk{form}\n" for form in forms)
    words = save(folder / "words.tsv", f"DOCULECT\tCONCEPT\tFORM\n{rows}")
    write_draft(spelt_forms(open_source(words), None), folder / "draft.tsv", False)
    reasons = open_source(words, profile=folder / "draft.tsv").wordlist.unjudged.values()
    assert [each for each in reasons if "lacks" in each] == []


def test_a_language_in_asjp_stays_unjudged_in_the_output(iwsa):
    rows = ["A\tx\tf i ʃ", "B\tx\tf ɪ ʃ", "C\tx\tf i S", "C\ty\tt u 8", "C\tz\tn E t"]
    result = detect(save("words.tsv", "\n".join(["DOCULECT\tCONCEPT\tTOKENS", *rows])))
    assert list(result.unjudged) == ["3", "4", "5"]
    assert detect(result.write("out")).unjudged == result.unjudged
    assert detect("out", asjp=True).unjudged == {}


def test_a_language_that_the_profile_fails_on_stays_unjudged_in_the_output(iwsa):
    save("words.tsv", WORDS + "Other\tshoe\tʃəp\nOther\tbook\tpəstə\n")
    save("profile.tsv", PROFILE)
    result = detect("words.tsv", profile="profile.tsv")
    result.write("sets")
    assert list(result.unjudged) == ["7", "8"]
    assert detect("sets").unjudged == result.unjudged
    export(result, "edictor", "review.tsv")
    assert iwsa("merge", "sets", "review.tsv").status == 0


@pytest.mark.parametrize(
    ("header", "words"),
    [
        ("TOKENS", ["f i S", "f i S", "n E i t", "t u 8", "h w~ 3 N"]),
        ("FORM", ["fiS", "fiS", "nEit", "tu8", "hw~3N"]),
    ],
)
def test_asjp_is_refused_whole_until_it_is_named(header, words, iwsa):
    rows = "".join(f"{'AB'[n % 2]}\tc{n // 2}\t{word}\n" for n, word in enumerate(words))
    save("words.tsv", f"DOCULECT\tCONCEPT\t{header}\n{rows}")
    assert "use --asjp" in iwsa("cognates", "words.tsv").err
    assert iwsa("cognates", "words.tsv", "--asjp", "--output", "out").status == 0
    wordlist = open_source("out").wordlist
    assert ["".join(wordlist.segments_of(n)) for n in wordlist.usable] == [
        *("fiʃ", "fiʃ", "næit", "tuθ", "hwɨŋ")
    ]
