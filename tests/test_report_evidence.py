"""The report's views of loans and of patterns."""

import pytest

import cldf_iwsa
from cldf_iwsa import detect, write_report

from .contact import DONOR, write_contact
from .test_patterns import family, write

pytest_plugins = ["tests.reports"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_loan_stands_beside_its_source_with_its_confidence(page):
    result = detect(write_contact(), donors=DONOR)
    loan = result.loans[0]
    page.open(write_report(result, "page.html")).click("header a", "Loans")
    assert page.rows("#contacts .item") == [["Aka → Omo", "20"]]
    source, taker = page.rows("#loan-groups .item")[:2]
    word = "".join(result.wordlist.segments_of(result.wordlist.form_index[loan.source]))
    assert (source, taker[:2]) == (["Aka", word, "Coast source"], ["Omo", word])
    assert taker[2] == f"Hill loan from Aka {loan.confidence:.2f}"
    page.click("#loan-groups .item th", "Omo")
    assert "word=Omo-0" in page.place and len(page.texts("#borrowed .item")) == 2
    page.press("c")
    assert "--extend --donors Aka --output" in page.save()[1][1]
    page.click("header a", "Correspondences").choose("First language", "Aka")
    assert page.choose("Second language", "Omo").rows("#correspondences .item") == []


def test_shared_words_are_counted_for_each_two_languages_of_different_families(page):
    result = detect(write_contact())
    page.open(write_report(result, "page.html"), "#loans")
    counts = dict(page.rows("#contacts .item"))
    assert counts["Aka ↔ Omo"] == "20" and "Aka ↔ Ebe" not in counts
    assert all("Ebe" in pair for pair, _ in page.choose("Language", "Ebe").rows("#contacts .item"))
    page.click("#contacts .item td")
    assert set(page.texts("#loan-groups th")) == {"Ebe", "Omo"}
    page.click("#loan-groups .item th", "Omo")
    assert "shared" in page.text(".sets [aria-current]")
    assert "unknown direction" in page.text("#borrowed h3")
    assert "Aka" not in "".join(page.texts("#rival"))


def test_a_dataset_without_loans_has_no_such_view(example):
    assert "Loans" not in example.texts("header nav a")


def test_a_column_leads_to_its_pattern_and_an_irregular_sound_is_marked(page):
    rows = family()
    spoilt = next(id_ for id_, row in rows.items() if row[0] == "North" and row[2][0] == "f")
    rows[spoilt][2] = "ʃ" + rows[spoilt][2][1:]
    found = cldf_iwsa.patterns(write(rows))
    odd = found.irregular[0]
    pattern = found[odd.pattern]
    page.open(write_report("in.tsv", "page.html"), "#patterns?part=irregular")
    language, _, _, expected, number, _ = page.rows("#patterns .item")[0]
    assert (odd.form, language, expected, int(number)) == (spoilt, "North", "f", pattern.number)
    page.click("#patterns .item td")
    assert page.texts(".sets .irregular") == ["ʃ"]
    assert page.text("#irregular p") == f"ʃ where pattern {pattern.number} has f"

    page.click("#irregular a")
    assert page.text("#pattern h3").endswith(f"{pattern.sets} sets")
    page.click("#pattern .item th", "North")
    page.click(".sets .patterns a", str(pattern.number))
    assert f"number={pattern.number}" in page.place
    assert set(page.texts("#pattern .marked")) == set(pattern.sounds.values()) == {"p", "f"}

    page.choose("Language", "East").click("input[aria-label=Sound]").press("tʃ")
    wanted = [each.number for each in found if each.sounds.get("East") == "tʃ"]
    assert [int(row[0]) for row in page.rows("#patterns .item")] == wanted
    assert [int(row[0]) for row in page.reload().rows("#patterns .item")] == wanted
