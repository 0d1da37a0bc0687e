"""Whatever goes wrong, the input and an earlier output stay whole."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cldf_iwsa
from cldf_iwsa.errors import InputError
from cldf_iwsa.formats.files import destination
from cldf_iwsa.formats.locating import EXAMPLE
from cldf_iwsa.formats.output import check_output
from cldf_iwsa.formats.source import open_source

from .children import Child, needs_linux, obey_permissions
from .datasets import checksums
from .saved import save, sheet, write_output

pytestmark = needs_linux
CHANGES = ("os.mkdir", "os.rename", "os.rmdir", "os.remove")


@pytest.fixture
def earlier(tmp_path, monkeypatch):
    """An input `in/forms.csv`, and the checksums of an output `out` made from it."""
    monkeypatch.chdir(tmp_path)
    save("in/forms.csv", sheet())
    write_output("in", "out", label="earlier")
    yield checksums("out")
    assert Path("in/forms.csv").read_text("utf-8") == sheet()


def beside():
    return sorted(path.name for path in Path().iterdir())


def signal_at(is_moment, number):
    """Send this process the signal at the first audited event that passes the test."""
    sent = []

    def hook(event, arguments):
        if not sent and is_moment(event, arguments):
            sent.append(number)
            signal.raise_signal(number)

    sys.addaudithook(hook)


def test_a_kill_at_any_step_leaves_one_whole_output(earlier, tmp_path_factory):
    new = checksums(write_output("in", tmp_path_factory.mktemp("new") / "out").parent)
    source = open_source("in")

    def killed_at(step):
        steps = itertools.count()
        signal_at(lambda event, _: event in CHANGES and next(steps) == step, signal.SIGKILL)
        return write_output(source, "out", force=True)

    seen = []
    for step in itertools.count():
        finished = Child(lambda step=step: killed_at(step)).result()
        seen.append(checksums("out"))
        with pytest.raises(InputError, match="holds an earlier result"):
            check_output(source, Path("out"), force=False)
        assert checksums("out") == (seen[-1] or earlier)
        assert not [path for path in Path().glob(".out*") if any(path.iterdir())]
        if finished:
            break
        write_output(source, "out", force=True, label="earlier")
    assert (seen[0], seen[-1]) == (earlier, new)
    assert all(state in (earlier, new, {}) for state in seen)
    assert {} in seen  # between the two renames


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_fails_and_leaves_nothing(number, earlier, iwsa):
    def interrupted():
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal_at(lambda event, what: event == "open" and "iwsa-cog" in str(what[0]), number)
        return iwsa("cognates", "in", "--output", "out", "--force", "--method", "ned")

    iwsa("cognates", "in", "--output", "out", "--force", "--method", "ned")  # Loads the kernels.
    write_output("in", "out", force=True, label="earlier")
    run = Child(interrupted).result()
    assert (run.status, run.out, run.err) == (130, "", "Error: Interrupted.\n")
    assert (checksums("out"), beside()) == (earlier, ["in", "out"])


def test_a_disk_that_fills_is_named_and_leaves_nothing(earlier, iwsa):
    def with_little_room():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, 2_000))
        return iwsa("cognates", "in", "--output", "out", "--force", "--method", "ned")

    cldf_iwsa.detect("in", "ned")
    run = Child(with_little_room).result()
    assert (run.status, run.err) == (1, f"Error: out: {os.strerror(errno.EFBIG)}.\n")
    assert (checksums("out"), beside()) == (earlier, ["in", "out"])


@pytest.mark.parametrize("folder", [".", "out"])
def test_a_read_only_folder_is_refused(folder, earlier, iwsa):
    def unprivileged():
        obey_permissions()
        return iwsa("cognates", "in", "--output", "out", "--force")

    Path(folder).chmod(0o555)
    run = Child(unprivileged).result()
    Path(folder).chmod(0o755)
    assert (run.status, "is read-only" in run.err, checksums("out")) == (1, True, earlier)


def test_a_read_only_input_gives_an_output_that_can_be_replaced(earlier):
    def twice():
        obey_permissions()
        return [write_output("out", "second", force=True) for _ in range(2)]

    for path in (Path("out"), *Path("out").iterdir()):
        path.chmod(0o555)
    assert Child(twice).result()
    Path("out").chmod(0o755)
    assert beside() == ["in", "out", "second"]


def test_a_read_only_installation_compiles_without_a_cache(tmp_path):
    package = Path(cldf_iwsa.__file__).parent
    shutil.copytree(package, tmp_path / "cldf_iwsa", ignore=shutil.ignore_patterns("__pycache__"))
    folders = [tmp_path, *filter(Path.is_dir, tmp_path.rglob("*"))]
    script = (
        "import runpy, sys, numpy\n"
        f"runpy.run_path({str(Path(__file__).with_name('children.py'))!r})['obey_permissions']()\n"
        "from cldf_iwsa import clustering\n"
        "labels = clustering.upgma_labels(numpy.zeros((3, 3), 'f'), 0.5)\n"
        "print(clustering.__file__, len(set(labels)))"
    )
    for folder in folders:
        folder.chmod(0o555)
    try:
        printed = subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env={"HOME": str(tmp_path)}, text=True
        )
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert printed == f"{tmp_path}/cldf_iwsa/clustering.py 1\n"
    assert not list(tmp_path.rglob("*.nbi"))


def test_of_two_runs_to_a_new_folder_the_slower_one_fails(tmp_path):
    out = tmp_path / "out"
    with pytest.raises(InputError, match="Another run"), destination.new_folder(out, False) as slow:
        save(slow / "slow", "")
        with destination.new_folder(out, False) as quick:
            save(quick / "quick", "")
        assert (slow / "slow").exists()  # It was not taken for a leftover.
    assert [path.name for path in tmp_path.rglob("*")] == ["out", "quick"]


def test_of_two_runs_to_a_new_file_the_slower_one_fails(tmp_path):
    with (
        pytest.raises(InputError, match="exists"),
        destination.new_file(tmp_path / "a", False) as slow,
    ):
        save(slow, "slow")
        with destination.new_file(tmp_path / "a", False) as quick:
            save(quick, "quick")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["quick"]


def test_forced_runs_at_once_leave_the_whole_output_of_one(earlier):
    source = open_source("in")

    def forced(label):
        successes = 0
        for _ in range(8):
            try:
                successes += bool(write_output(source, "out", force=True, label=label))
            except InputError as error:
                assert "Another run" in str(error)
        return successes

    children = [Child(lambda label=label: forced(label)) for label in "abc"]
    assert sum(child.result() for child in children)
    left = checksums("out")
    assert beside() == ["in", "out"]
    assert left in [checksums(write_output(source, name, label=name).parent) for name in "abc"]


@pytest.mark.parametrize(
    ("prepare", "output", "message"),
    [
        (lambda: save("thesis/notes.txt", "ten years"), "thesis", "holds notes.txt"),
        (lambda: save("out/deep/.notes", "ten years"), "out", "holds deep/.notes"),
        (lambda: Path("out/link").symlink_to("../in"), "out", "holds link"),
        (lambda: Path("link").symlink_to("in"), "link", "holds the input"),
        (lambda: None, ".", "holds the input"),
        (lambda: save("file", ""), "file", "is a file"),
        (lambda: save("file", ""), "file/out", "file is a file"),
    ],
)
def test_force_deletes_nothing_but_our_output(prepare, output, message, earlier):
    prepare()
    before = checksums(".")
    with pytest.raises(InputError, match=message):
        write_output("in", output, force=True)
    assert checksums(".") == before


def test_the_current_folder_is_not_replaced_under_the_user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="is the current folder"):
        write_output("example", ".")


def test_force_does_not_replace_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe. Name a file"):
        destination.check_file(tmp_path / "pipe", force=True)


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_without_unicode_gets_the_tree(encoding, tmp_path):
    save(tmp_path / "words.tsv", EXAMPLE.read_text("utf-8").replace("Dutch", "ǃXóõ"))
    printed = subprocess.check_output(
        [sys.executable, "-m", "cldfbench", "iwsa.tree", tmp_path / "words.tsv"],
        env={**os.environ, "PYTHONIOENCODING": encoding},
    )
    assert (b"- German" in printed, b"\\u01c3X" in printed) == (True, True)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_of_compiled_code_is_made_anew(suffix, tmp_path):
    script = "from cldf_iwsa._compute.jit import kernel\nprint(kernel(lambda x: x + 1)(1))"
    command = [sys.executable, save(tmp_path / "script.py", script)]
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    subprocess.check_call(command, env=environment)
    (cache,) = tmp_path.rglob(f"*.{suffix}")
    save(cache, cache.read_bytes()[:40])
    assert subprocess.check_output(command, env=environment) == b"2\n"
