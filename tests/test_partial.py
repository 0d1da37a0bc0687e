"""Cognates morpheme by morpheme."""

import json

import pytest

from cldf_iwsa import detect, evaluate

from .datasets import as_wordlist, example_rows, read_output

COMPOUNDS = {
    "English": ("m uː n + l aɪ t", "1 2"),
    "German": ("m oː n t + ʃ aɪ n", "1 3"),
    "Dutch": ("m aː n + l ɪ x t", "1 2"),
    "Swedish": ("m oː n", "1"),
}


def write_tsv(path, unjudged=()):
    lines = ["ID\tDOCULECT\tCONCEPT\tTOKENS\tCOGIDS"]
    for language, (segments, sets) in COMPOUNDS.items():
        lines.append(
            f"{language}\t{language}\tmoonlight\t{segments}\t{'' if language in unjudged else sets}"
        )
    for row in example_rows():
        lines.append(
            "\t".join([*(row[k] for k in ("ID", "Language_ID", "Parameter_ID", "Segments")), ""])
        )
    path.write_text("\n".join(lines), "utf-8")
    return path


def test_each_morpheme_gets_a_set_a_slice_and_an_alignment(iwsa, tmp_path):
    assert (
        iwsa("cognates", write_tsv(tmp_path / "in.tsv"), "--partial", "--output", "out").status == 0
    )
    dataset = read_output("out")
    assert dataset.validate()
    rows = {
        (r["Form_ID"], *r["Segment_Slice"]): r
        for r in dataset["CognateTable"]
        if r["Form_ID"] in COMPOUNDS
    }
    sets = {key: row["Cognateset_ID"] for key, row in rows.items()}
    assert len(rows) == 7
    assert sets["English", "1:3"] == sets["German", "1:4"] == sets["Swedish", "1:3"]
    assert sets["English", "5:7"] == sets["Dutch", "5:8"] != sets["German", "6:8"]
    assert rows["English", "5:7"]["Alignment"] == ["l", "aɪ", "-", "t"]


def test_each_morpheme_is_scored_once(iwsa, tmp_path):
    gold = write_tsv(tmp_path / "in.tsv")
    iwsa("cognates", gold, "--output", "whole", "--threshold", 1)
    # Seven morphemes in one set, of which four, two and one belong together.
    scores = json.loads(iwsa("evaluate", gold, "whole", "--json").out)
    assert (scores["precision"], scores["recall"]) == pytest.approx(((16 + 4 + 1) / 49, 1))
    assert evaluate(gold)["f"] == 1


def test_partial_judgements_are_extended_morpheme_by_morpheme(tmp_path):
    result = detect(write_tsv(tmp_path / "in.tsv", unjudged=["Dutch"]), extend=True)
    assert result.sets_of["Dutch"] == ["1", "2"]
    assert result.graph("moonlight").nodes["Dutch", 2]["segments"] == "l ɪ x t"


@pytest.mark.parametrize(
    ("segments", "wanted"),
    [
        ("+ p a + + t a +", [(1, 2), (5, 6)]),
        ("p a +t a", [(0, 1), (2, 3)]),
        ("p a ⁵⁵ t a ²¹", [(0, 1, 2), (3, 4, 5)]),
        ("p a ⁵⁵ t a ²¹ + k u", [(0, 1, 2, 3, 4, 5), (7, 8)]),
    ],
)
def test_where_morphemes_are_cut(segments, wanted):
    rows = [
        {"ID": name, "Language_ID": name, "Parameter_ID": "x", "Segments": text}
        for name, text in (("a", segments), ("b", "m a"))
    ]
    assert detect(as_wordlist(rows), partial=True).judgements.slice[:-1] == wanted


@pytest.mark.parametrize("name", ["liusinitic", "bodtkhobwa", "mixtecansubgrouping"])
def test_all_three_conventions_score_as_our_own_output_does(iwsa, shared, name):
    gold = shared / "data/partial" / name
    assert evaluate(gold, gold)["f"] == 1
    iwsa("cognates", gold, "--partial", "--output", "out", "--no-alignments")
    written = evaluate(gold, "out")
    assert written.items() <= evaluate(gold).items()
    assert written["f"] > 0.8
