"""`iter_cognates` and `iter_alignments`, in a Lexibank dataset that is really built."""

import logging
from argparse import Namespace
from dataclasses import dataclass, field
from unittest.mock import MagicMock

import lingpy
import pycldf
import pytest

from cldf_iwsa import InputError, detect
from cldf_iwsa.compat.lexibank import iter_alignments, iter_cognates
from cldf_iwsa.formats.locating import EXAMPLE

from .datasets import example_rows, partition, write_cldf

pylexibank = pytest.importorskip("pylexibank")


@dataclass
class PartialCognate(pylexibank.Cognate):
    Segment_Slice: str | None = field(default=None)


def build(folder, rows, **keywords):
    """Run `makecldf`, which validates its output. Only the reference catalogues are stand-ins."""

    class Dataset(pylexibank.Dataset):
        dir, id, cognate_class = folder, "example", PartialCognate

        def cmd_makecldf(self, args):
            for row in rows:
                args.writer.add_language(ID=row["Language_ID"], Name=row["Language_ID"])
                args.writer.add_concept(ID=row["Parameter_ID"], Name=row["Parameter_ID"])
                form = {name: row[name] for name in ("Language_ID", "Parameter_ID", "Form")}
                if segments := row["Segments"].split():
                    args.writer.add_form_with_segments(Value=row["Form"], Segments=segments, **form)
                else:
                    args.writer.add_form(Value=row["Form"], **form)
            for cognate in iter_cognates(args.writer, **keywords):
                args.writer.add_cognate(**cognate)
            iter_alignments(args.writer, args.writer.objects["CognateTable"])

    (folder / "metadata.json").write_text('{"title": "Example", "license": "CC-BY-4.0"}')
    clts = Namespace(api=MagicMock())
    clts.api.bipa.__getitem__.return_value.source = "sound"
    log = logging.getLogger("tests")
    Dataset()._cmd_makecldf(Namespace(log=log, clts=clts, dev=False, verbose=False))
    return pycldf.Dataset.from_metadata(folder / "cldf" / "cldf-metadata.json")


def sets_of(cognates):
    return partition({row["Form_ID"]: row["Cognateset_ID"] for row in cognates})


def without_gaps(alignment):
    return [segment for segment in alignment if segment != "-"]


def test_a_dataset_is_built_with_the_commands_sets_and_with_alignments(tmp_path):
    rows = example_rows()
    rows[4]["Segments"] = ""
    dataset = build(tmp_path, rows, method="lexstat", threshold=0.55, runs=10000)
    cognates = list(dataset["CognateTable"])
    assert len(cognates) == len(rows) - 1
    assert sets_of(cognates) == partition(detect(dataset, threshold=0.55).set_of)
    assert sets_of(iter_cognates(dataset, threshold=0.55)) == sets_of(cognates)
    segments = {row["ID"]: row["Segments"] for row in dataset["FormTable"]}
    widths = {row["Cognateset_ID"]: len(row["Alignment"]) for row in cognates}
    for row in cognates:
        assert without_gaps(row["Alignment"]) == segments[row["Form_ID"]]
        assert len(row["Alignment"]) == widths[row["Cognateset_ID"]]
        assert row["Cognate_Detection_Method"] == "cldf_iwsa-calibrated-upgma-t0.55"


def test_morphemes_are_judged_and_aligned(tmp_path):
    rows = example_rows()
    rows[1]["Segments"] = "ʃ u + h a n t"
    dataset = build(tmp_path, rows, partial=True)
    english, prefix, stem = list(dataset["CognateTable"])[:3]
    assert (prefix["Segment_Slice"], stem["Segment_Slice"]) == ("1:2", "4:7")
    assert stem["Cognateset_ID"] == english["Cognateset_ID"] != prefix["Cognateset_ID"]
    assert without_gaps(stem["Alignment"]) == list("hant")


def test_turchin_is_pylexibanks(tmp_path):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path))
    from pylexibank import lingpy_util

    assert list(iter_cognates(dataset, method="turchin")) == list(
        lingpy_util.iter_cognates(dataset)
    )


def test_the_sets_of_a_lingpy_wordlist_are_aligned():
    wordlist = lingpy.Wordlist(str(EXAMPLE))
    cognates = [{"Form_ID": key, "Cognateset_ID": wordlist[key, "cogid"]} for key in wordlist]
    iter_alignments(wordlist, cognates)
    assert all(without_gaps(r["Alignment"]) == wordlist[r["Form_ID"], "tokens"] for r in cognates)
    assert any("-" in row["Alignment"] for row in cognates)


def test_a_cognate_of_no_form_is_refused(tmp_path):
    dataset = pycldf.Dataset.from_metadata(write_cldf(tmp_path))
    with pytest.raises(InputError, match="CognateTable, row 1: the form 'x'"):
        iter_alignments(dataset, [{"Form_ID": "x", "Cognateset_ID": 1}])
