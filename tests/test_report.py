"""The report, as browsers show it, and the tables that give its evidence as CSV."""

import csv
import math
import re
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys

from .datasets import checksums, example_rows, write_cldf

pytest_plugins = ["tests.reports"]

HOSTILE = "hand </script><img src=x onerror=alert(1)> $data"


def read_csv(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_overview_has_coverage_a_heat_map_a_tree_and_methods(page, ours):
    result, folder = ours
    page.open(folder / "report.html")
    assert page.texts(".figures b")[:4] == ["6", "30", "180", str(len(result.sets))]
    assert len(page.texts(".tree svg")) == 1
    assert "method calibrated and UPGMA" in page.texts("#methods")[0]
    canvas = page.find("canvas")
    ActionChains(page.browser).move_to_element_with_offset(canvas, -100, 0).click().perform()
    assert page.texts("h2")[0] == "Sound correspondences"


def test_a_word_shows_the_probabilities_of_its_nearest_words(page, ours):
    result, folder = ours
    page.open(folder / "report.html").press("2", "j")
    language = page.texts(".sets [aria-current] th")[0]
    forms, distances = result.distances("hand")
    names = result.wordlist.languages.names
    own = names.index(language)
    expected = sorted((1 - d for i, d in enumerate(distances[own]) if i != own), reverse=True)
    *nearest, rival = [float(row[-1]) for row in page.rows(".why .item")]
    assert nearest == pytest.approx(expected, abs=0.0051)
    means = [
        1 - distances[own, [forms.index(form) for form in members]].mean()
        for members in result.sets.values()
        if members[0] in forms and forms[own] not in members
    ]
    assert rival == pytest.approx(max(means), abs=0.0051)


def test_keys_walk_the_concepts_and_the_search(page, ours):
    page.open(ours[1] / "report.html")
    page.press("/", "german FUS", Keys.ENTER, Keys.ENTER)
    assert page.texts(".why h2") == ["German ‘foot’"]
    page.press("[")
    assert page.texts(".sets h2")[0].startswith("hand")


def test_the_page_and_the_csv_count_the_same_correspondences(page, ours, iwsa):
    _, folder = ours
    iwsa("export", folder / "sets", "--format", "correspondences", "--output", "c.csv")
    page.open(folder / "report.html", "#pair?first=English&second=German")
    for box in page.browser.find_elements("css selector", "[type=checkbox]"):
        box.click()
    shown = {(a, b): (n, float(score)) for a, b, n, score, _ in page.rows("#correspondences .item")}
    assert shown == {
        (row["Sound_A"], row["Sound_B"]): (
            row["Count"],
            pytest.approx(float(row["Score"]), abs=0.011),
        )
        for row in read_csv("c.csv")
        if (row["Language_A"], row["Language_B"]) == ("English", "German")
    }
    assert len(page.texts("#attesting tbody tr")) == max(int(n) for n, _ in shown.values())


def test_experts_are_contradicted_and_unjudged_forms_explained(page, iwsa):
    rows = example_rows()
    by_id = {row["ID"]: row for row in rows}
    by_id["Dutch-hand"]["set"] = "slip"
    by_id["Dutch-foot"]["set"] = ""
    by_id["German-foot"] |= {"Segments": "", "set": ""}
    assert iwsa("report", write_cldf("in", rows), "--output", "r.html").status == 0
    page.open("r.html")
    assert sorted(page.texts("#unjudged summary")) == [
        "1 form: no segments",
        "1 form: the dataset has no judgement",
    ]
    page.press("4")
    assert ["hand", "hɑnt Dutch", "join"] in [row[1:4] for row in page.rows("#disagreements .item")]
    page.press("/", "Dutch foot", Keys.ENTER, Keys.ENTER)
    assert page.texts(".why h3")[-1] == "Best set"


def test_a_suffix_fades_and_morphemes_have_their_own_sets(page, iwsa):
    rows = [{**row, "Segments": row["Segments"] + " + m ə n"} for row in example_rows()]
    write_cldf("in", rows, judged=False)
    assert iwsa("report", "in", "--output", "whole.html").status == 0
    page.open("whole.html")
    assert "inferred for this report" in page.texts("main")[0]
    page.press("2", "j")
    sounds = page.browser.find_elements("css selector", ".why .sound")
    weights = [float(each.get_dom_attribute("style").rpartition(":")[2]) for each in sounds]
    assert max(weights[-3:]) < min(weights[:3])

    iwsa("cognates", "in", "--partial", "--output", "parts")
    assert iwsa("report", "parts", "--output", "parts.html").status == 0
    page.open("parts.html", "#concept")
    assert page.texts(".sets .rest").count("+mən") == 6
    assert len(page.texts(".sets .item")) == 12


def write_hostile():
    renamed = {"hand": HOSTILE, "foot": "=two"}
    lines = ["DOCULECT\tCONCEPT\tTOKENS\tCOGID"]
    for row in example_rows():
        language = row["Language_ID"].replace("Dutch", "</svg><b>Dutch")
        concept = renamed.get(row["Parameter_ID"], row["Parameter_ID"])
        lines.append("\t".join([language, concept, "= " + row["Segments"], row["set"]]))
    Path("in.tsv").write_text("\n".join(lines), "utf-8")


def test_users_text_stays_text_in_the_page(page, iwsa):
    write_hostile()
    assert iwsa("report", "in.tsv").status == 0
    assert not re.search(r"<(img|link rel=.style|script src)", Path("in-report.html").read_text())
    page.open("in-report.html")
    for key in "1342":
        page.press(key, "j")
        assert page.texts("img") == [] and "Dutch" not in page.texts("b")
    assert page.texts(".index .name")[:2] == [HOSTILE, "=two"]


@pytest.mark.parametrize("format", ["correspondences", "information", "edictor"])
def test_no_cell_of_an_export_is_a_formula(iwsa, format):
    write_hostile()
    assert iwsa("export", "in.tsv", "--format", format, "--output", "out").status == 0
    lines = Path("out").read_text("utf-8").splitlines()
    rows = csv.reader(lines, delimiter="\t" if format == "edictor" else ",")
    cells = [cell for row in rows for cell in row]
    assert any("=two" in cell for cell in cells)
    assert not [cell for cell in cells if re.match(r"[=+@]|-(?!\d+\.\d+$)", cell)]


def test_correspondences_are_counted_from_the_stored_alignments(iwsa):
    Path("in.tsv").write_text(
        "DOCULECT\tCONCEPT\tTOKENS\tCOGID\tALIGNMENT\n"
        "A\tone\tp a t\t1\tp a t\nB\tone\tf a\t1\tf a -\nB\tone\tf o\t1\tf o -\n"
        "A\ttwo\tP/p i\t2\tp i\nB\ttwo\tf i\t2\tf i\nB\ttwo\tk u\t3\tk u\n"
    )
    iwsa("export", "in.tsv", "--format", "correspondences", "--output", "c.csv")
    rows = read_csv("c.csv")
    counts = {row["Sound_A"] + row["Sound_B"]: int(row["Count"]) for row in rows}
    assert counts == {"pf": 2, "aa": 1, "ao": 1, "t∅": 1, "ii": 1}
    assert float(rows[0]["Score"]) == pytest.approx(math.log(2 * 6 / (2 * 2)), abs=0.005)
    assert rows[0]["Examples"] == "pat : fa ‘one’; pi : fi ‘two’"


def test_the_information_table_has_what_the_method_used(iwsa, ours):
    result, folder = ours
    iwsa("export", folder / "sets", "--format", "information", "--output", "i.csv")
    rows = [row for row in read_csv("i.csv") if row["Form_ID"] == "2"]
    assert [(row["Segment"], float(row["Information"])) for row in rows] == [
        (symbol, pytest.approx(nats, abs=0.001)) for symbol, nats in result.information("2")
    ]


def test_a_report_replaces_nothing_unasked_and_never_its_input(iwsa):
    write_cldf("in")
    before = checksums("in")
    Path("r.html").write_text("mine")
    assert "--force" in iwsa("report", "in", "--output", "r.html").err
    assert iwsa("report", "in", "--output", "in/forms.csv", "--force").status == 1
    assert checksums("in") == before and Path("r.html").read_text() == "mine"
    assert iwsa("report", "in", "--output", "r.html", "--force").status == 0
