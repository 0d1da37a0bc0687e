"""Decisions in the report, and their way through `iwsa.merge` and `--extend`."""

import random
import shlex
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys

from cldf_iwsa import detect, merge, write_report

from .datasets import example_rows, partition, read_output, write_cldf

pytest_plugins = ["tests.reports"]

NOTE = '=1+1 "so" <img src=x> ʃ'


@pytest.fixture(scope="session")
def _made(tmp_path_factory):
    """Runs' outputs, in which a form's ID is like `German-hand`."""
    folder = tmp_path_factory.mktemp("deciding")
    detect(write_cldf(folder / "words", judged=False)).write(folder / "sets")
    rows = [{**row, "Segments": row["Segments"] + " + m ə n"} for row in example_rows()]
    detect(write_cldf(folder / "long", rows, judged=False), partial=True).write(folder / "parts")
    return folder


@pytest.fixture
def report(page, iwsa, _made):
    shutil.copytree(_made, ".", dirs_exist_ok=True)

    def open_(dataset="sets", *options, word="English-hand"):
        assert iwsa("report", dataset, *options, "--output", "r.html", "--force").status == 0
        return page.open("r.html", f"#concept?id={word.partition('-')[2]}&word={word}")

    return open_


def follow(page, iwsa):
    """Saves, and runs the commands that the page shows, but for the next report."""
    path, commands = page.save()
    shutil.copy(path, ".")
    for _, command, *arguments in map(shlex.split, commands[:2]):
        run = iwsa(command.removeprefix("iwsa."), *arguments)
        assert run.status == 0, run.err


def experts(folder):
    """The experts' sets, as forms or, for a morpheme, a form and its first segment."""
    rows = read_output(folder)["CognateTable"]
    return partition({
        row["Form_ID"] + "".join(row["Segment_Slice"] or ())[:1]: row["Cognateset_ID"]
        for row in rows
        if row["Cognate_Detection_Method"] == "expert"
    })  # fmt: skip


def sets_of(concept, *groups):
    return {frozenset(f"{language}-{concept}" for language in each.split()) for each in groups}


def test_keys_make_judgements_that_extend_keeps(report, iwsa):
    page = report().press("s").click(".sets th", "Swedish").press("m", "span", Keys.ENTER)
    page.press("]", "j", "l", "w", NOTE, Keys.ENTER, "]", "C", "u")
    noted = page.press("[", "j").text(".sets [aria-current] th") + "-foot"
    follow(page, iwsa)
    expected = sets_of("hand", "English", "German Dutch", "Swedish Spanish Italian")
    assert experts("sets-reviewed") == experts("sets-extended") == expected
    forms = read_output("sets-extended")["FormTable"]
    marked = {f["ID"]: (f["Loan"], f["Comment"]) for f in forms if f["Loan"] or f["Comment"]}
    assert marked == {noted: (True, NOTE)}

    page = report("sets-reviewed", word=noted)
    assert page.find("#note").get_property("value") == NOTE and not page.texts("img")
    page.press("l", "w").press("a", holding=Keys.CONTROL).press(Keys.DELETE, Keys.ENTER)
    changed = merge("sets-reviewed", page.save()[0])
    assert not changed.is_loan.any() and len(changed.corrections) == 2 and not changed.changes


def test_the_mouse_joins_moves_several_and_confirms(report, iwsa):
    page = report().click(".why button", "Join").click(".options button", "Spanish")
    assert len(page.texts(".set")) == 1 and page.text("#progress").startswith("1 of 30")
    for language in ("German", "Italian"):
        page.find(".sets th", language).find_element("css selector", "input").click()
    page.click(".why button", "New set").click(".index a", "foot").click(".set button", "Confirm")
    page.click(".set button", "Unconfirm").click("footer button", "Undo")
    confirmed = " ".join(page.texts(".vouched th"))
    follow(page, iwsa)
    expected = sets_of("hand", "German Italian", "English Dutch Swedish Spanish")
    assert experts("sets-extended") == expected | sets_of("foot", confirmed)


def test_what_a_filter_hides_is_not_confirmed(report, iwsa):
    page = report().choose("Language", "German").click(".heading button", "the 1 set shown")
    assert page.text("#progress").startswith("0 of 30")
    follow(page, iwsa)
    assert experts("sets-reviewed") == sets_of("hand", "English German Dutch Swedish")


def test_a_correction_first_shows_the_words_that_it_would_vouch_for(report):
    rows = example_rows()
    rows += [{**rows[1], "ID": f"more{n}", "Language_ID": f"More{n}"} for n in range(40)]
    detect(write_cldf("many", rows, judged=False)).write("large")
    page = report("large")
    for key, words in (("s", 43), ("m", 45), ("J", 46)):
        assert len(page.press(key).texts(".bystanders .ipa")) == words
        assert not page.press(Keys.ESCAPE).texts(".vouched")
    assert len(page.press("s", Keys.ENTER).texts(".vouched")) == 44


def test_a_set_shows_its_automatic_words_in_other_concepts(report, iwsa):
    table = Path("sets/iwsa-cognates.csv")
    table.write_text(table.read_text("utf-8").replace(",foot-1,", ",hand-1,"), "utf-8")
    page = report().press("c")
    shown = page.texts(".vouched th")
    assert "German ‘foot’" in shown
    assert merge("sets", page.save()[0]).judgements.is_expert.sum() == len(shown)


def test_one_morpheme_is_corrected_without_the_others(report, iwsa):
    follow(report("parts").press("s"), iwsa)
    roots = {
        frozenset(["English-hand1"]),
        frozenset(["German-hand1", "Dutch-hand1", "Swedish-hand1"]),
    }
    assert experts("parts-reviewed") == experts("parts-extended") == roots


def test_sets_that_only_the_page_has_are_stored_where_they_were_decided(report, iwsa):
    follow(report("words").press("c"), iwsa)
    assert experts("words-extended") == sets_of("hand", "English German Dutch Swedish")
    assert len(list(read_output("words-reviewed")["CognateTable"])) == 4
    page = report("long", "--partial").press("c", "C")
    assert "cannot be corrected here" in page.text("#message") and not page.texts(".vouched")


def test_an_unjudged_word_joins_the_experts_set_and_the_command_stays_text(report, iwsa):
    name = "it's $(touch x) <b>.tsv"
    rows = ["DOCULECT,CONCEPT,TOKENS,COGID", "A,one,p a,7", "B,one,p a,7", "C,one,f a,0"]
    Path(name).write_text("\n".join(rows).replace(",", "\t"))
    page = report(Path(name).resolve(), "--layout", "long").click(".sets th", "C")
    follow(page.press("m", Keys.ENTER), iwsa)
    assert list(map(len, experts("it-s-touch-x-b-reviewed"))) == [3]
    page.press("4").click(".tabs a", "Your decisions")
    assert shlex.split(page.text("pre"))[2] == name


@pytest.mark.parametrize("dataset", ["sets", "parts"])
def test_after_any_keys_the_merge_has_what_the_page_shows(report, dataset):
    page, draw = report(dataset), random.Random(1)
    moves = ["j", "jj", "k", "s", "x", "c", "u", "m\n", "m\ue015\n", "J\n", "l"]
    page.press(*(draw.choice(moves).replace("\n", Keys.ENTER) for _ in range(40)))
    script = """return [...document.querySelectorAll(".set")].flatMap((set) => {
        const words = [...set.querySelectorAll(".vouched th")].map((each) => each.innerText);
        return set.querySelector(".name") ? [words] : words.map((word) => [word]);
    })"""
    shown = sorted(sorted(f"{name}-hand" for name in each) for each in page.run(script) if each)
    merged = merge(dataset, page.save()[0])
    rows, ids = merged.judgements, merged.wordlist.form_ids
    stored = [
        [r for r in each if rows.method[r] == "expert"] for each in rows.rows_of_sets.values()
    ]
    assert shown and shown == sorted(sorted(ids[rows.form[r]] for r in e) for e in stored if e)


def test_the_queue_passes_over_what_is_reviewed(example):
    example.press("n", "n", "C", "p", "n")
    assert example.text("#position") == "Queue: 3 of 30"
    assert example.text("#progress") == "1 of 30 concepts reviewed"
    assert example.press("u").text("#progress") == "0 of 30 concepts reviewed"


def test_decisions_survive_a_reload_and_stay_with_their_own_sets(report, iwsa):
    page = report().press("s", "w", "half a no").reload()
    assert page.find("#note").get_property("value") == "half a no"
    assert len(page.texts(".vouched")) == 4 and page.text("#unsaved") == "Not saved"
    follow(page, iwsa)
    for other in ("sets-reviewed", "parts", "words"):
        assert not report(other).texts(".vouched") and page.text("#message") == ""
    assert len(report().texts(".vouched")) == 4 and page.text("#unsaved") == "Saved"
    assert not page.press("u", "u").texts(".vouched")


def test_a_second_tab_loses_no_decision_of_the_first(report):
    page = report()
    first = page.browser.current_window_handle
    page.browser.switch_to.new_window("tab")
    page.open("r.html", "#concept?id=foot").press("C").save()
    page.browser.close()
    page.browser.switch_to.window(first)
    assert page.press("C").text("#progress") == "2 of 30 concepts reviewed"


def test_leaving_warns_only_of_unsaved_decisions(example):
    def warns():
        example.prompts.clear()
        example.reload().settle()
        return bool(example.prompts)

    example.click(".figures").press("n").settle()
    assert not warns()
    example.click(".sets th").press("c")
    assert warns()
    earlier, _ = example.save()
    assert not warns()
    example.click(".sets th").press("u", "l")
    assert warns()
    assert example.save()[0] != earlier


def test_a_browser_that_stores_nothing_says_so_and_still_saves(example, ours):
    example.run("Storage.prototype.setItem = () => { throw new Error('full') }")
    assert "keeps nothing" in example.press("n", "c", "l").text("#unsaved")
    merged = merge(ours[1] / "sets", example.save()[0])
    assert list(merged.changes.values()) == ["confirmed"] and merged.is_loan.sum() == 1


def test_a_page_from_python_names_no_dataset(page, ours, tmp_path):
    page.open(write_report(ours[0], tmp_path / "r.html")).press("n", "c")
    path, (command, *_) = page.save()
    assert command.startswith(f"cldfbench iwsa.merge DATASET {path.name}")
    assert merge(ours[0], path).changes
