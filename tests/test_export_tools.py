"""The real programs, run on our exports by the commands that we print."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import newick
import pytest

from cldf_iwsa import tree

from .phylogeny import AWKWARD_NAMES, read_matrix, side_table, write_awkward, write_tsv

BEAST_JARS = Path("/usr/share/beast2-mcmc")
TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def require(is_present, package):
    if not is_present:
        give_up = pytest.fail if os.environ.get("IWSA_REQUIRE_TOOLS") else pytest.skip
        give_up(f"Debian's package {package} is not installed")


def shell(command, typed=""):
    done = subprocess.run(
        command, shell=True, input=typed, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout + done.stderr


@pytest.fixture
def exported(iwsa):
    """Export, and return the printed commands."""

    def run(format, output, *options, dataset=None):
        dataset = dataset or write_awkward("awkward.tsv")
        done = iwsa("export", dataset, "--format", format, "--output", output, *options)
        assert done.status == 0, done.err
        return [line.strip() for line in done.out.partition("Next, run:\n")[2].splitlines()]

    return run


def taxa_of(path):
    taxa = {row["Taxon"] for row in side_table(path, "taxa")}
    assert len(taxa) == len(AWKWARD_NAMES)
    return taxa


def tips_of(path):
    return set(newick.read(path)[0].get_leaf_names())


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_mrbayes_loads_the_model_and_runs_only_when_told(exported, singletons):
    require(shutil.which("mb"), "mrbayes")
    (command,) = exported("mrbayes", "a.nex", "--singletons", singletons)
    shell(command, "quit\n")
    assert not list(Path().glob("a.nex*.t"))

    log = shell(command, "showmodel\nmcmc ngen=200 samplefreq=10 nchains=1\nno\n")
    log += shell(command, "sumt\nquit\n")  # A run discards what else was typed ahead.
    assert not re.search("error|incompatible|excluded", log, re.IGNORECASE)
    coding = re.search(r"Coding\s+= (\S+)", log)[1].lower()
    assert coding == "noabsencesites" + "|nosingletonpresence" * (singletons == "drop")
    # The consensus tree serves as a reference, so all our names came back.
    assert tree("awkward.tsv", bootstrap=0, reference="a.nex.con.tre").reference.matched.all()

    charsets = {row["Charset"] for row in side_table("a.nex", "characters")}
    for step, parts in (
        ("execute a.nex.concepts.nex", len(charsets)),
        ("set partition=concepts", 1),
    ):
        log = shell(command, f"{step}\nshowmodel\nquit\n")
        assert re.findall(r"Rates\s+= (\S+)", log) == ["Gamma"] * parts
        assert (
            re.findall(r"Coding\s+= (\S+)", log.lower().replace("coding", "Coding"))
            == [coding] * parts
        )


@pytest.mark.parametrize("output", ["my folder/a.nex", "données $x (1).nex", "./-a.nex"])
def test_the_mrbayes_command_works_for_any_path(exported, output):
    require(shutil.which("mb"), "mrbayes")
    (command,) = exported("mrbayes", output)
    assert "Successfully read matrix" in shell(command, "quit\n")


def test_mrbayes_reads_more_characters_than_fit_in_one_of_its_words(exported):
    require(shutil.which("mb"), "mrbayes")
    rows = [("ABCD"[set_ % 4], f"c{set_ % 50 // 4}", set_) for set_ in range(1, 100_101)]
    (command,) = exported("mrbayes", "a.nex", dataset=write_tsv("wide.tsv", rows))
    log = shell(command, "quit\n")
    assert "100100 characters" in log and "Successfully read matrix" in log


def test_iqtree_infers_a_tree_with_ascertainment_correction(exported):
    require(shutil.which("iqtree2"), "iqtree")
    command, _ = exported("phylip", "my data.phy")
    assert "+ASC" in command
    shell(f"{command} -fast -seed 1")
    assert tips_of("my data.phy.treefile") == taxa_of("my data.phy")


def test_raxml_infers_a_tree_with_ascertainment_correction(exported):
    require(shutil.which("raxmlHPC"), "raxml")
    _, command = exported("phylip", "my data.phy")
    assert "ASC_" in command
    shell(f"{command} -e 10 -F")
    assert tips_of("RAxML_result.my_data") == taxa_of("my data.phy")


@pytest.mark.parametrize("ascertainment", ["concept", "overall"])
def test_beasts_parser_reads_taxa_characters_and_charsets(exported, ascertainment):
    require(shutil.which("java") and (BEAST_JARS / "BEAST.base.jar").exists(), "beast2-mcmc")
    exported("beast", "a.nex", "--ascertainment", ascertainment)
    # The parser reports a failure by a stack trace alone.
    log = shell(f"java -Duser.home=. -cp '{BEAST_JARS}/*' beast.base.parser.NexusParser a.nex")
    assert "Exception" not in log
    characters = side_table("a.nex", "characters")
    read = re.findall(rf"^(\w+): {len(characters)} 2$", log, re.MULTILINE)
    assert set(read) == taxa_of("a.nex")
    assert all(row in log for row in read_matrix("a.nex").values())
    starts = [row["Character"] for row in characters if row["Charset"] and not row["Form_IDs"]]
    assert re.findall(r"^Filter (\d+)-", log, re.MULTILINE) == starts
    assert len(starts) == (30 if ascertainment == "concept" else 0)


def test_the_tutorials_commands_lead_to_a_tree(iwsa):
    require(shutil.which("iqtree2"), "iqtree")
    lines = r"^(?:cldfbench iwsa\.|iqtree2 |echo |printf |cat (?s:.*?)^END$).*"
    printed = ""
    for line in re.findall(lines, TUTORIAL.read_text("utf-8"), re.M):
        if line.startswith("cldfbench"):
            done = iwsa(*shlex.split(line.removeprefix("cldfbench iwsa.")))
            assert done.status == 0, done.err
            printed += done.out
        else:
            shell(line)
    assert "quartet distance to the reference" in printed
    assert len(tips_of("example.phy.treefile")) == 6
