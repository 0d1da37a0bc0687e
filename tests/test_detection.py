"""The Python interface."""

import random
import zipfile
from pathlib import Path

import lingpy
import numpy as np
import pycldf
import pytest

import cldf_iwsa
from cldf_iwsa import InputError, Model, detect
from cldf_iwsa.formats.locating import EXAMPLE
from cldf_iwsa.options import CLUSTERINGS, METHODS
from cldf_iwsa.pairwise import pairs as pairs_module

from .datasets import as_wordlist, example_rows, partition, write_cldf

every_method = pytest.mark.parametrize("method", METHODS)


@every_method
@pytest.mark.parametrize("cluster", CLUSTERINGS)
def test_plain_cognates_are_joined_and_others_are_not(method, cluster):
    set_of = detect(as_wordlist(example_rows()), method, cluster=cluster).set_of
    assert set_of["English-blood"] == set_of["Swedish-blood"] != set_of["Italian-blood"]
    assert set_of["Spanish-moon"] == set_of["Italian-moon"]


@every_method
@pytest.mark.parametrize("cluster", CLUSTERINGS)
def test_sets_ignore_row_order_and_names(method, cluster):
    rows = example_rows()
    rows += [
        {**row, "ID": row["ID"] + "2", "Segments": row["Segments"] + " a"} for row in rows[::7]
    ]
    wanted = detect(as_wordlist(rows), method, cluster=cluster)
    random.Random(1).shuffle(rows)
    renamed = [
        {**row, **{k: row[k][::-1] for k in ("ID", "Language_ID", "Parameter_ID")}} for row in rows
    ]
    found = detect(as_wordlist(renamed), method, cluster=cluster)
    assert partition({id_[::-1]: set_ for id_, set_ in found.set_of.items()}) == partition(
        wanted.set_of
    )
    assert {id_[::-1]: value for id_, value in found.confidence.items()} == wanted.confidence


@every_method
def test_distances_ignore_threads_tiles_and_spilling_to_disk(method, monkeypatch):
    wanted = detect("example", method, threads=1)
    monkeypatch.setattr(pairs_module, "PAIRS_IN_MEMORY", 100)
    monkeypatch.setattr(pairs_module, "PAIRS_IN_TILE", 70)
    found = detect("example", method, threads=3)
    for concept in wanted.wordlist.concepts.ids:
        assert np.array_equal(found.distances(concept).matrix, wanted.distances(concept).matrix)


def test_a_path_a_dataset_and_a_lingpy_wordlist_give_the_same_sets(tmp_path):
    wanted = detect(EXAMPLE).set_of
    assert detect(lingpy.Wordlist(str(EXAMPLE))).set_of == wanted
    from_dataset = detect(pycldf.Dataset.from_metadata(write_cldf(tmp_path)))
    assert list(from_dataset.set_of.values()) == list(wanted.values())


def test_ned_is_the_edit_distance_over_the_longer_length():
    forms, matrix = detect(as_wordlist(example_rows()), "ned").distances("hand")
    assert matrix[forms.index("German-hand"), forms.index("Swedish-hand")] == 0.25


@pytest.mark.parametrize("method", [name for name, m in METHODS.items() if m.pair_models])
def test_a_sound_shift_is_learnt_for_its_language_pair(method):
    result = detect("example", method)
    german, dutch = (result.correspondences("Swedish", name) for name in ("German", "Dutch"))
    assert german["t", "ts"] > german["t", "m"]
    assert dutch["f", "v"] > german["f", "v"]
    assert result.correspondences("German", "Swedish")["ts", "t"] == german["t", "ts"]


def test_an_ending_holds_less_information_than_a_root():
    content = detect(as_wordlist(example_rows())).information("German-drink")
    assert [symbol for symbol, _ in content] == list("tʁɪŋkən")
    assert content[-1][1] < content[0][1] / 2


def test_selection_by_name():
    result = detect("example", languages=["German", "Dutch"], concepts=["hand", "dog", "star"])
    assert len(result.set_of) == 6
    assert set(result.unjudged.values()) == {"not selected"}
    with pytest.raises(InputError, match="Did you mean 'German'"):
        detect("example", languages=["Germen", "Dutch"])


@pytest.mark.parametrize(
    "options", [{"method": "x"}, {"cluster": "x"}, {"threshold": 55}, {"threads": 0}, {"seed": -1}]
)
def test_bad_options(options):
    with pytest.raises(InputError):
        detect("example", **options)


@every_method
def test_languages_that_share_no_concept_give_sets_of_one(method):
    rows = [example_rows()[0], example_rows()[7]]
    assert len(detect(as_wordlist(rows), method).sets) == 2


@every_method
def test_a_saved_model_repeats_its_run(method, tmp_path):
    fitted = detect("example", method)
    fitted.model.save(tmp_path / "model")
    again = detect("example", model=tmp_path / "model")
    assert again.set_of == fitted.set_of
    assert np.array_equal(again.distances("tooth").matrix, fitted.distances("tooth").matrix)


@every_method
def test_a_model_judges_new_words_sounds_and_languages(method):
    model = detect(as_wordlist(example_rows()), method).model
    words = {
        "German": "ʃ t ʁ a n t",
        "Dutch": "s t r ɑ n t",
        "Spanish": "p l a ʝ a",
        "Danish": "s t ʁ ɑ n ʔ",
    }
    rows = [
        {"ID": k, "Language_ID": k, "Parameter_ID": "beach", "Segments": v}
        for k, v in words.items()
    ]
    result = detect(as_wordlist(rows), model=model)
    assert result.sets == {"beach-1": ["German", "Dutch", "Danish"], "beach-2": ["Spanish"]}


def test_new_words_teach_a_model_nothing():
    rows = example_rows()
    model = detect(as_wordlist(rows[:120]), "iwdsc").model
    few, more = (detect(as_wordlist(rows[120:stop]), model=model) for stop in (126, 132))
    assert few.information("German-rain") == more.information("German-rain")


def test_damaged_and_newer_models_are_refused(tmp_path):
    path = tmp_path / "model"
    detect("example").model.save(path)
    with pytest.raises(InputError, match="exists"):
        detect("example").model.save(path)
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "newer", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"version": 2', b'"version": 99'))
    with pytest.raises(InputError, match="newer"):
        Model.load(tmp_path / "newer")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        Model.load(path)


def test_every_public_name_loads():
    assert all(callable(getattr(cldf_iwsa, name)) for name in cldf_iwsa.__all__)


@pytest.mark.parametrize("method", ["calibrated", "iwdsc"])
def test_a_model_of_format_1_still_opens_and_judges(method):
    """These were fitted to the example's first ten concepts."""
    model = Model.load(Path(__file__).parent / "stored" / f"model-1-{method}.zip")
    assert (model.method, len(model.entries)) == (method, 60)
    set_of = detect(as_wordlist(example_rows()[60:]), model=model).set_of
    assert set_of["English-blood"] == set_of["Swedish-blood"] != set_of["Italian-blood"]
