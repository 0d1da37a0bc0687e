import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from linse.util import get_CLTS

from cldf_iwsa.phonetics import sounds
from cldf_iwsa.phonetics.segmentation import languages_in_ipa, segment_ipa


def symbols(text):
    parsed = (sound for segment in text.split() for sound in sounds.parse(segment))
    return " ".join(symbol for sound in parsed for symbol in sounds.simplified_symbols(sound))


@pytest.mark.parametrize(
    ("segments", "wanted"),
    [
        ("sˠ uː lʲ", "s ˠ u u l ʲ"),
        ("ˈaɪ̯ t͡sʰ ⁵⁵", "a ɪ ts ʰ"),
        ("ʧ tʃ t͡ʃ č", "tʃ tʃ tʃ tʃ"),
        ("ã a\u0303 ç c\u0327", "a \u0303 a \u0303 ç ç"),
        ("ɡ g a:", "g g a a"),
        ("ou/u x/ q/k.i +t + ⁿd", "u k i t n d"),
        ("o./o ә ǝ α a꞉", "o ə ə ɑ a a"),
        ("k' kʼ k’ 'ka", "k ʼ k ʼ k ʼ k a"),
        ("\u200ea\u00ad", "a"),
    ],
)
def test_simplified_symbols(segments, wanted):
    assert symbols(segments) == wanted


def test_every_letter_has_a_class():
    assert sounds.ASJP_CLASS.keys() == sounds.CONSONANTS.keys() | sounds.VOWELS.keys()


@pytest.mark.parametrize(
    ("form", "wanted"),
    [
        ("t͡ʃiːma", "t͡ʃ iː m a"),
        ("ˈtsʰã.ka", "ˈtsʰ ã k a"),
        ("ŋit¹ tʰew¹¹", "ŋ i t ¹ + tʰ e w ¹¹"),
        ("-ⁿda-", "ⁿd a"),
        ("at.sa", "a t s a"),
        ("/ma/", "m a"),
        ("ma, mo", "m a"),
        ("ma ~ mo", "m a"),
        ("(a)ma (rare)", "m a"),
        ("kaᵐba", "k a ᵐb a"),
        ("aᵑɡə", "a ᵑɡ ə"),
        ("kaʰta", "k a ʰt a"),
        ("atʰra", "a tʰ r a"),
        ("tʃ a n + m ai", "tʃ a n + m a i"),
        ("v dome", "v + d o m e"),
    ],
)
def test_segmenting(form, wanted):
    assert segment_ipa(form) == wanted.split()


@given(st.text(max_size=12))
def test_any_text_gives_segments_without_spaces(text):
    assert all(segment and segment.split() == [segment] for segment in segment_ipa(text))


def test_spelling_is_told_from_ipa():
    forms = {"ipa": ["ʃiːp", "hænd"], "spelt": ["käsi", "pää", "kala"], "plain": ["kala", "mana"]}
    assert languages_in_ipa(forms, others_are_segmented=False) == {"ipa", "plain"}
    assert languages_in_ipa(forms, others_are_segmented=True) == {"ipa"}


def test_a_space_is_no_sign_of_a_spelling():
    assert languages_in_ipa({"a": ["ka la", "ma na"]}, others_are_segmented=False) == {"a"}


def test_among_spellings_a_few_ipa_letters_do_not_make_a_transcription():
    mixed = {"mixed": ["sōχ", "taχi", "aləś", "puŋńi", "ŋa"]}
    spelt = {name: ["käsi", "pää"] for name in "ab"}
    assert languages_in_ipa(mixed, others_are_segmented=False) == {"mixed"}
    assert languages_in_ipa(mixed | spelt, others_are_segmented=False) == set()


LETTERS = st.sampled_from(sorted({*sounds.CONSONANTS, *sounds.VOWELS}))
SEGMENTS = st.builds(str.__add__, LETTERS, st.sampled_from(["", "ː", "ʰ", "\u0303", "\u0325ʲ"]))


@given(SEGMENTS, st.sampled_from(["", "ˈ", "ˌ", "'"]), st.sampled_from(["NFC", "NFD"]))
def test_stress_and_composition_change_no_sound(segment, stress, composition):
    assert sounds.parse(unicodedata.normalize(composition, stress + segment)) == sounds.parse(
        segment
    )


def test_every_grapheme_of_clts_is_read():
    graphemes, _ = get_CLTS()
    assert len(graphemes) > 10_000
    assert [each for each in graphemes if sounds.unknown_letters(each)] == []


@pytest.mark.parametrize("marker", "+_#◦·→←")
def test_the_markers_of_clts_are_boundaries(marker):
    assert sounds.is_boundary(marker)
    assert segment_ipa(f"ka{marker}ta") == ["k", "a", "+", "t", "a"]
