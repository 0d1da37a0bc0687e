"""Sound scorers, and the training of vectors, of the PMI matrix and of the aligner."""

import random
from pathlib import Path

import numpy as np
import pytest

from cldf_iwsa import InputError, align
from cldf_iwsa.formats.vectors import read_vectors
from cldf_iwsa.methods.calibrated.positions import CLASSES
from cldf_iwsa.methods.sound_scores import sound_similarities
from cldf_iwsa.options import EMBEDDINGS, SOUND_SCORERS
from cldf_iwsa.phonetics import sounds
from cldf_iwsa.training.pmi import train_pmi

from .datasets import as_wordlist, example_rows

FEATURES = "segment\ttone\tsyllabic\tlabial\np\t0\t-\t+\nk\t0\t-\t-,+\na\t0\t+\t-\n"


def similarity(scorer, a, b):
    return sound_similarities(scorer, ["-", a, b])[1, 2]


@pytest.mark.parametrize("scorer", [name for name in SOUND_SCORERS if name != "phoible"])
def test_a_table_is_square_symmetric_and_prefers_a_match_to_a_gap(scorer):
    table = sound_similarities(scorer, ["-", "p", "a", "tʃʰ", "⁵⁵", "+", "Ж", "ʼ"])
    assert table.shape == (8, 8) and table.dtype == np.float32
    assert table == pytest.approx(table.T, abs=1e-6)
    assert (table.diagonal()[1:6] > 2 * table[0, 1:6]).all()


@pytest.mark.parametrize("scorer", [*EMBEDDINGS, "pmi", "sca"])
@pytest.mark.parametrize(
    ("unseen", "like", "unlike"),
    [("ˈk̰ːʷ", "k", "a"), ("ʧ", "tʃ", "o"), ("ɶ̤", "œ", "t"), ("²¹³", "⁵⁵", "a"), ("ɔʊə", "ɔ", "s")],
)
def test_an_unseen_segment_resembles_its_kin(scorer, unseen, like, unlike):
    assert similarity(scorer, unseen, like) > similarity(scorer, unseen, unlike)


def test_phoible_scores_are_dot_products_in_which_a_contour_counts_as_one(tmp_path):
    (tmp_path / "f.tsv").write_text(FEATURES, encoding="utf-8")
    table = sound_similarities(f"phoible:{tmp_path / 'f.tsv'}", ["-", "p", "kʰ", "a"])
    assert table.tolist() == [[0, 0, 0, 0], [0, 2, 2, -2], [0, 2, 2, -2], [0, -2, -2, 2]]


@pytest.mark.parametrize(
    ("scorer", "text", "message"),
    [
        ("phoible", "", "phoible:FILE"),
        ("phoible:f", "a\tb\n1\t2\n", "not PHOIBLE's feature table"),
        ("phoible:f", FEATURES + "m\t0\tyes\t+\n", "row 5: 'yes'"),
        ("f", "", "line 1"),
        ("f", "2 2\na 1 0\n", "announces 2 vectors, but has 1"),
        ("f", "2 2\na 1 0\nb 1\n", "line 3"),
        ("f", "1 2\na nan 0\n", "line 2"),
    ],
)
def test_a_faulty_scorer_file_is_refused(tmp_path, monkeypatch, scorer, text, message):
    monkeypatch.chdir(tmp_path)
    Path("f").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        sound_similarities(scorer, ["-", "a"])


def test_a_users_vectors_decide_the_alignment(tmp_path):
    for t, expected in (("1 0 0", "a t -"), ("0 1 0", "a - t")):
        (tmp_path / "v.txt").write_text(f"4 3\np 1 0 0\nk 0 1 0\na 0 0 1\nt {t}\n")
        assert align("a p k", "a t", scorer=tmp_path / "v.txt")[1] == expected.split()


def write_syllables(path):
    """Words in which consonants and vowels alternate, the same in two languages."""
    chance = random.Random(0)
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS"]
    for concept in range(300):
        word = " ".join(chance.choice(each) for each in ("ptkmns", "aeiou") * 3)
        lines += [f"{2 * concept + n}\tl{n}\tc{concept}\t{word}" for n in (1, 2)]
    Path(path).write_text("\n".join(lines), encoding="utf-8")


@pytest.mark.parametrize("method", EMBEDDINGS)
def test_embed_learns_to_tell_vowels_from_consonants(iwsa, method):
    gensim = pytest.importorskip("gensim")
    pytest.importorskip("torch")
    write_syllables("in.tsv")
    run = iwsa("embed", "in.tsv", "--method", method, "--output", "v.txt", "--epochs", 25)
    assert run.status == 0
    assert set(gensim.models.KeyedVectors.load_word2vec_format("v.txt").index_to_key) == set(
        "ptkmnsaeiou"
    )
    table = sound_similarities("v.txt", "-ptkmnsaeiou")[1:, 1:]
    np.fill_diagonal(table, np.nan)
    assert min(np.nanmean(table[:6, :6]), np.nanmean(table[6:, 6:])) > table[:6, 6:].mean() + 0.2


def test_embed_is_repeatable_and_plots(iwsa):
    pytest.importorskip("torch")
    pytest.importorskip("matplotlib")
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        options = "--epochs", 1, "--seed", seed, "--plot", f"{name}.svg"
        assert iwsa("embed", "example", "--output", name, *options).status == 0
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()
    assert len(read_vectors(Path("a"))["a"]) == 64 and "<svg" in Path("a.svg").read_text("utf-8")
    assert "must end in" in iwsa("embed", "example", "--output", "d", "--plot", "d.doc").err
    assert not Path("d").exists()


def test_pmi_is_learnt_from_the_words():
    scores = train_pmi(as_wordlist(example_rows()))
    t, d, a = (CLASSES.index(sounds.ASJP_CLASS[letter]) for letter in "tda")
    assert scores[t, d] > 0 > scores[t, a]


def test_the_aligner_learns_the_conventions_of_its_training_data():
    pytest.importorskip("scipy")
    from cldf_iwsa.training.aligner import train_aligner

    for cells in (["t", "-"], ["-", "t"]):
        gold = [[[v, "p", "k", w], [v, *cells, w]] for v in "aeiou" for w in "aeiou"] * 20
        weights = train_aligner(gold)
        assert align("y p k ə", "y t ə", scorer=weights)[1] == ["y", *cells, "ə"]
