"""Finding one's way in the report, with real keys and a real mouse."""

from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys

from cldf_iwsa import detect, export, merge, write_report

from .datasets import example_rows, write_cldf

pytest_plugins = ["tests.reports"]


def report_of(page, *lines, place="", header="DOCULECT|CONCEPT|TOKENS|COGID", **options):
    Path("in.tsv").write_text("\n".join([header, *lines]).replace("|", "\t"), "utf-8")
    return page.open(write_report("in.tsv", "in.html", **options), place)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_queue_keeps_its_place_and_shows_it(example, ours):
    queue = [row[1] for row in example.press("4").rows("#queue .item")]
    assert queue == ours[0].concepts_to_review
    example.press("n", "n", "j", "n")
    assert example.text("#position") == "Queue: 3 of 30"
    assert example.text(".sets h2").startswith(queue[2])
    assert example.press("]", "p").text(".sets h2").startswith(queue[1])
    assert example.reload().press("n").text("#position") == "Queue: 3 of 30"
    assert example.back().text("#position") == "Queue: 2 of 30"


def test_a_row_leaves_other_keys_to_the_browser(example):
    example.press("2", "j")
    example.run("""window.seen = []; addEventListener("keydown", (event) => {
        seen.push([event.key, event.defaultPrevented]);
        if (event.ctrlKey) event.preventDefault();  // or the browser's own search takes the keys
    })""")
    example.press(Keys.ARROW_DOWN, Keys.PAGE_DOWN).press("c", "f", holding=Keys.CONTROL)
    seen = dict(example.press(Keys.TAB).run("return seen"))
    assert seen == dict.fromkeys(["ArrowDown", "PageDown", "Control", "c", "f", "Tab"], False)
    assert example.texts(":focus") == example.texts(".sets .item")[1:2]
    assert example.text("#message") == ""


def test_search_takes_spellings_and_keyboard_letters_best_first(page):
    words = [
        ("A", "bulldog", "b ʊ l d ɒ ɡ"), ("B", "dog", "d ɒ ɡ"), ("C", "Wasser", "v a s ɐ"),
        ("D", "вода", "v ɐ d a"), ("E", "brodern", "b r u d ɛ n"), ("F", "brød", "b ʁ øː ð"),
        ("G", "brod", "b r ɔ t"), ("H", "x", "t͡s a ⁵⁵ + m i ²¹"),
    ]  # fmt: skip
    lines = [f"{name}|one|{value}|{ipa.replace(' ', '')}|{ipa}|1" for name, value, ipa in words]
    report_of(page, *lines, header="DOCULECT|CONCEPT|VALUE|FORM|TOKENS|COGID")
    expected = {
        "dɒg": "BA", "wasser": "C", "вода": "D", "brod": "GFE", "brød": "FGE", "tsami": "H",
        "ʦa55-mi21": "H",
    }  # fmt: skip
    for typed, languages in expected.items():
        rows = page.press("/", typed, Keys.ESCAPE).rows("#results .item")
        assert "".join(row[1] for row in rows) == languages, typed
    assert page.press("/", "вода").rows("#results .item")[0][3] == "вода"
    assert page.press(Keys.ENTER, Keys.ENTER).texts(".why dd")[0] == "вода"


def test_the_sound_box_folds_too(page):
    pairs = [("ɡʷ", "kʷ")] * 3 + [("ɡ", "k"), ("t͡s", "s"), ("a ⁵⁵", "a ²¹")] * 2
    lines = [
        f"{name}|c{n}|{word}|{n}|{word}"
        for n, pair in enumerate(pairs, 1)
        for name, word in zip("AB", pair, strict=True)
    ]
    header = "DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT"
    report_of(page, *lines, header=header, place="#pair?first=A&second=B")
    for typed, sounds in {"g": ["ɡ", "ɡʷ"], "ts": ["t͡s"], "55": ["⁵⁵"]}.items():
        page.click("[aria-label=Sound]").press("a", holding=Keys.CONTROL).press(typed)
        assert [row[0] for row in page.rows("#correspondences .item")] == sounds


def test_a_large_heat_map_keeps_its_names_in_view(page):
    report_of(page, *(f"L{n:03}|c{c}|t a|{c}{n % c}" for n in range(120) for c in (2, 3, 5)))
    page.run("arguments[0].scrollIntoView()", page.find(".reading"))
    last = page.texts(".rows div")[-1]
    page.choose("Find a language", last)
    for side in (".rows", ".columns"):
        name = page.find(f"{side} div", last)
        assert page.is_in_view(name) and name.value_of_css_property("font-size") == "11px"
    other = page.texts(".rows div")[-3]
    row, column = page.find(".rows div", last), page.find(".columns div", other)
    down = row.rect["y"] + 6 - column.rect["y"] - column.rect["height"] / 2
    ActionChains(page.browser).move_to_element(column).move_by_offset(0, down).click().perform()
    assert page.place == f"#pair?first={last}&second={other}"


def test_a_filter_never_hides_the_word_that_was_opened(example):
    example.press("/", "english dog", Keys.ENTER, Keys.ENTER).choose("Language", "English")
    assert "The filters hide" in example.text(".sets")
    language = example.texts("#rival .soft")[-1]
    assert example.click("#rival").text(".sets [aria-current] th") == language != "English"
    assert example.is_in_view(example.find(".sets [aria-current] th"))


def test_an_address_opens_the_same_word_after_a_merge(example, ours):
    place = example.press("/", "swedish hand", Keys.ENTER, Keys.ENTER).place
    path = export(ours[1] / "sets", "edictor", "review.tsv").path
    header, *rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    for row in rows:
        if row[1:3] == ["Swedish", "hand"]:
            row[header.index("COGID")] = "9999"
    path.write_text("\n".join(map("\t".join, [header, *rows])), "utf-8")
    write_report(merge(ours[1] / "sets", path), "merged.html")
    assert example.open("merged.html", place).text(".why h2") == "Swedish ‘hand’"
    assert "no word gone" in example.open("merged.html", "#concept?id=hand&word=gone").text(".why")


def test_back_and_reload_give_the_same_list(example):
    def view():
        top = example.run("return document.querySelector('main').scrollTop")
        typed = example.find("#search").get_property("value")
        return round(top), typed, example.rows("#results .item"), example.texts("option:checked")

    example.press("/", "n", Keys.ESCAPE).choose("Status", "automatic").click(".more")
    row = example.browser.find_elements("css selector", "#results td:first-child")[110]
    example.run("arguments[0].scrollIntoView({block: 'center'})", row)
    before, text = view(), example.texts("#results .item")[110]
    row.click()
    assert before[0] > 2000 and example.texts(".why h2")
    example.choose("Language", "Dutch").back()
    assert view() == before and example.texts(":focus") == [text]
    example.reload()
    assert view() == before


def test_back_and_reload_give_the_same_correspondence(example):
    def view():
        boxes = example.browser.find_elements("css selector", "main input")
        states = [(box.get_property("value"), box.is_selected()) for box in boxes]
        return example.text("main"), example.text("main [aria-current]"), states

    example.press("3").choose("First language", "English").choose("Second language", "German")
    example.click("label", "only once").click("[aria-label=Sound]")
    example.press("t", Keys.ESCAPE, "j")
    before = view()
    assert example.click("#attesting .item td:last-child a").text(".why h2").startswith("German")
    example.back()
    assert view() == before
    example.reload()
    assert view() == before
    assert example.click("#attesting .item td").text(".why h2").startswith("English")


def test_bracketed_columns_are_marked_and_not_counted(page):
    lines = ["A|one|p a t u|1|p a ( t u )", "B|one|f a k|1|f a ( k - )"]
    report_of(page, *lines, header="DOCULECT|CONCEPT|TOKENS|COGID|ALIGNMENT").press("2")
    assert sorted("".join(page.texts(".sets .aside"))) == sorted("(tu)(k–)")
    page.press("3").click("label", "only once").click("label", "with")
    assert {frozenset(row[:2]) for row in page.rows("#correspondences .item")} == {
        frozenset("pf"),
        frozenset("a"),
    }


def test_a_share_of_morphemes_is_called_so(page):
    lines = ["A|one|p a + t u|1 2", "B|one|p a + k i|1 3"]
    report_of(page, *lines, header="DOCULECT|CONCEPT|TOKENS|COGIDS").press("3")
    assert "share 50 % of their morphemes" in page.text("main")


def test_namesakes_show_their_gloss_or_id(page):
    metadata = write_cldf("in")
    text = Path("in/parameters.csv").read_text()
    for id_, cells in {"hand": "arm,limb", "foot": "arm,weapon", "dog": "arm,"}.items():
        text = text.replace(f"{id_},{id_},", f"{id_},{cells}")
    Path("in/parameters.csv").write_text(text)
    names = page.open(write_report(metadata, "in.html")).press("2").texts(".index .name")
    assert {"arm (limb)", "arm (weapon)", "arm (dog)"} < set(names)


def test_a_disagreement_shows_both_sides_and_the_experts_sets_whole(page):
    rows = example_rows()
    hand = next(row for row in rows if row["ID"] == "German-hand")
    rows += [{**hand, "ID": f"more{n}", "Language_ID": f"More{n}"} for n in range(8)]
    rows += [{**hand, "ID": "odd", "Language_ID": "Odd", "set": "slip"}]
    page.open(write_report(write_cldf("in", rows), "in.html")).press("4")
    page.choose("Language", "More7").click("#disagreements .others", "and 10 more")
    few, many, own, other = (text.split(", ") for text in page.texts("#sides .group"))
    assert few == own == ["hant Odd"] and len(many) == 12 and many == other
    assert page.click("#sides a", "More7").text(".why h2") == "More7 ‘hand’"


def test_the_tags_of_a_wide_set_stay_in_view(page):
    word = " ".join("patikumosenalirupatikumosenaliru")
    lines = [f"{name}|one|{word}|1|1" for name in "AB"]
    report_of(page, *lines, header="DOCULECT|CONCEPT|TOKENS|COGID|LOAN").press("2").settle()
    assert not page.is_in_view(page.find(".sounds .sound:nth-child(32)"))
    assert page.is_in_view(page.find(".after")) and page.texts(".after") == ["loan", "loan"]


def test_a_runs_output_counts_the_experts_judgements_that_it_holds(page):
    page.open(write_report(detect(write_cldf("in")).write("out"), "out.html"))
    assert "180\nexpert judgements" in page.texts(".figures div")
