import pytest

from cldf_iwsa import Model, evaluate

from .datasets import example_rows, write_cldf

pytest.importorskip("torch", reason="training needs the extra [train]")


def test_a_trained_model_follows_its_judgements(iwsa):
    # Experts who join only what begins with the same segment, however plainly cognate the rest is.
    rows = [
        {**row, "set": f"{row['Parameter_ID']}{ord(row['Segments'][0])}"} for row in example_rows()
    ]
    write_cldf("strict", rows)
    assert iwsa("train", "strict", "--output", "model").status == 0
    assert evaluate("strict", model="model")["precision"] > evaluate("strict")["precision"] + 0.1
    assert iwsa("cognates", "example", "--model", "model").status == 0
    assert [each["name"] for each in Model.load("model").parameters.provenance["datasets"]] == [
        "strict"
    ]
    assert "--force" in iwsa("train", "strict", "--output", "model").err


def test_training_needs_enough_judgements(iwsa):
    write_cldf("few", example_rows()[:12])
    write_cldf("none", judged=False)
    assert "at least 100 judged pairs" in iwsa("train", "few", "--output", "model").err
    assert "no expert cognate sets" in iwsa("train", "none", "--output", "model").err
    assert (
        "at least 100"
        in iwsa("train", "example", "--without-families", "example", "--output", "model").err
    )


def test_a_family_that_no_language_has_is_an_error(iwsa):
    pytest.importorskip("torch")
    run = iwsa("train", "example", "--without-families", "Example", "--output", "model.zip")
    assert run.status == 1 and "family 'Example'. Did you mean 'example'?" in run.err
