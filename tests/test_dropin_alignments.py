"""`Alignments`, in place of LingPy's."""

import lingpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cldf_iwsa import Alignments, InputError, LexStat, Partial, detect

from .contact import contact_rows, write_contact


@pytest.fixture
def lex(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lex = LexStat("example")
    lex.cluster(method="lexstat", ref="auto")
    return lex


def sounds(cells):
    return [cell for cell in cells if cell not in ("-", "+", "_")]


def test_a_usual_script_gets_our_alignments_and_all_of_lingpys_outputs(lex):
    table = Alignments(lex, ref="auto")
    table.align(method="library", scoredict=lex.cscorer)
    assert isinstance(table, lingpy.Alignments) and "msa" not in lex._meta
    result = detect("example")
    ours = {form: list(cells) for id_ in result.sets for form, cells in result.alignment(id_)}
    assert {str(key): list(table[key, "alignment"]) for key in table} == ours
    peer = lingpy.Alignments(lex, ref="auto")
    assert {n: m["ID"] for n, m in table.msa["auto"].items()} == {
        n: m["ID"] for n, m in peer.msa["auto"].items()
    }
    table.get_consensus(ref="auto")
    table.get_consensus(ref="auto", classes=True, consensus="by_class")
    table.get_confidence(lex.cscorer, ref="auto")
    for format in ("tsv", "html", "alm", "msa"):
        table.output(format, filename="aligned")
    again = Alignments("aligned.tsv", ref="auto")
    assert all(list(again[key, "alignment"]) == ours[str(key)] for key in again)


MORPHEMES = st.lists(
    st.sampled_from(["h a n t", "ʃ uː", "h ɑ n d", "s x u n ⁵⁵"]), min_size=1, max_size=3
)


@settings(max_examples=25)
@given(st.lists(st.tuples(MORPHEMES, st.sampled_from("+_")), min_size=2, max_size=5), st.booleans())
def test_every_segment_is_aligned_whatever_parts_the_morphemes(words, split_on_tones):
    rows = {
        n: [f"L{n}", "glove", f" {mark} ".join(parts).split()]
        for n, (parts, mark) in enumerate([*words, (["+ ʃ uː"], "+")], 1)
    }
    part = Partial({0: ["doculect", "concept", "tokens"], **rows})
    options = {"split_on_tones": split_on_tones}
    part.partial_cluster(method="lexstat", ref="cogids", post_processing=False, **options)
    table = Alignments(part, ref="cogids", fuzzy=True, **options)
    table.align(scoredict=part.cscorer)
    assert all(sounds(table[key, "alignment"]) == sounds(rows[key][2]) for key in rows)
    assert all(len(set(map(len, each["alignment"]))) == 1 for each in table.msa["cogids"].values())


def test_more_sets_than_morphemes_are_refused():
    rows = {n: [f"L{n}", "hand", "ha", ["h", "a"], [1, 2]] for n in (1, 2)}
    with pytest.raises(InputError, match="Row 1: 'h a' has fewer morphemes"):
        Alignments({0: ["doculect", "concept", "ipa", "tokens", "cogids"], **rows}, ref="cogids")


@pytest.mark.parametrize("ref", ["auto", "cogids"])
def test_lingrex_takes_it(lex, ref):
    copar, util = (pytest.importorskip(f"lingrex.{name}") for name in ("copar", "util"))
    lex.add_entries("cogids", "auto", lambda number: [number])
    table = Alignments(lex, ref=ref)
    table.align()
    util.add_structure(table, model="cv", ref=ref)
    peer = copar.CoPaR(table, ref=ref, minrefs=2)
    peer.get_sites()
    peer.cluster_sites()
    peer.sites_to_pattern()
    peer.add_patterns()
    assert len(peer.clusters) > 30
    assert all(list(peer[key, "alignment"]) == list(table[key, "alignment"]) for key in table)


def test_lingrex_finds_sets_within_families_with_our_partial(monkeypatch, tmp_path):
    borrowing = pytest.importorskip("lingrex.borrowing")
    monkeypatch.setattr(borrowing, "Partial", Partial)
    rows = [{**row, "ID": number} for number, row in enumerate(contact_rows(), 1)]
    table = lingpy.Wordlist(str(write_contact(tmp_path / "words.tsv", rows)))
    borrowing.internal_cognates(table)
    sets = [table[key, "autocogids"][0] for key in range(1, len(rows) + 1)]
    assert sum(a == b for a, b in zip(sets[::5], sets[1::5], strict=True)) > 75
    assert not set(sets[::5]) & set(sets[3::5])


def table_of(*rows, **options):
    header = ["doculect", "concept", "ipa", "tokens", "cogids", "alignment"]
    cells = ([f"L{n}", "hand", "x", a.split(), b, c.split()] for n, (a, b, c) in enumerate(rows))
    return Alignments({0: header, **dict(enumerate(cells, 1))}, ref="cogids", **options)


def test_an_alignment_with_an_experts_brackets_stays():
    rows = ("h a n t e", [1], "h a n t ( e )"), ("h a n d", [1], "h a n d ( - )"), ("m a", [2], "")
    table = table_of(*rows)
    table.align()
    assert [str(table[key, "alignment"]) for key in table] == [rows[0][2], rows[1][2], "m a"]


def test_lingpys_own_aligner_loses_no_morpheme_either():
    rows = ("p a _ m a", [1, 2], ""), ("p a + m a n + k i", [1, 2], "")
    table = table_of(*rows)
    table.align(swap_check=True)
    assert [sounds(table[key, "alignment"]) for key in table] == [
        sounds(r[0].split()) for r in rows
    ]
