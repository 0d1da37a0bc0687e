"""The public collection of awkward wordlists, each against the result that its README states."""

import pytest

from cldf_iwsa import detect
from cldf_iwsa.errors import InputError

from .conftest import SHARED
from .datasets import partition, written_sets
from .saved import save

CASES = sorted(path.name for path in SHARED.glob("cases/*") if path.is_dir())
ERRORS = {
    "one-language": "at least two languages",
    "duplicate-ids": "form ID 'belu-hand' occurs twice",
    "dangling-language": "language 'bleu' is not in languages.csv",
    "structure-dataset": "not a Wordlist",
}
UNJUDGED = (
    "empty-segments",
    "missing-word",
    "null-marker",
    "unknown-segments",
    "unknown-characters",
    "long-form",
)
SETS_OF_ONE = {"isolated-language": 2, "single-form-concept": 1}


@pytest.mark.parametrize("case", CASES or ["clean"])
def test_a_case_through_the_command_and_detect(case, shared, iwsa, tmp_path):
    path = shared / "cases" / case
    run = iwsa("cognates", path, "--output", "out")
    if case in ERRORS:
        assert (run.status, ERRORS[case] in run.err) == (1, True)
        with pytest.raises(InputError, match=ERRORS[case]):
            detect(path)
        return
    result = detect(path)
    assert run.status == 0
    assert written_sets("out") == partition(result.set_of)
    assert list(result.unjudged) == ["belu-hand"] * (case in UNJUDGED)
    assert ("belu-hand" in run.out) == (case in UNJUDGED)
    assert ("Gisa" in run.out) == (case == "isolated-language")

    lines = (shared / "cases/clean/forms.csv").read_text("utf-8").splitlines(keepends=True)
    kept = (line for line in lines if line.partition(",")[0] not in result.unjudged)
    clean = detect(save(tmp_path / "clean.csv", "".join(kept)))
    set_of = result.set_of
    if case.startswith("tsv"):
        set_of = {clean.wordlist.form_ids[int(id_) - 1]: set_ for id_, set_ in set_of.items()}
    added = {frozenset([form]) for form in set_of.keys() - clean.set_of.keys()}
    assert len(added) == SETS_OF_ONE.get(case, 0)
    assert partition(set_of) == partition(clean.set_of) | added


@pytest.mark.parametrize("name", ["uralex", "csd", "dyenindoeuropean"])
def test_real_spellings_are_not_judged(name, shared):
    with pytest.raises(InputError, match="it has none.*--profile"):
        detect(shared / "data/odd" / name)
