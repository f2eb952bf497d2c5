"""Streams, signals and full disks, in a real process."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and signals")

RUN = [sys.executable, "-m", "fuzzy_block", "run"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text("old\n")
    return tmp_path


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def run(*arguments, **options):
    return subprocess.run([*RUN, *arguments], stderr=subprocess.PIPE, text=True, **options)


def run_after(code, *arguments):
    start = "import sys; from fuzzy_block.cli import main; sys.exit(main())"
    words = [sys.executable, "-c", f"{code}\n{start}", "run", *arguments]
    return subprocess.run(words, capture_output=True, text=True)


def test_an_output_to_standard_output_is_appended_and_alone_there(folder):
    with (folder / "old.csv").open("a") as log:
        done = run("--centers", "/dev/stdout", stdout=log)
    first, *centres = contents(folder)["old.csv"].splitlines()
    assert first == "old"
    assert [len(line.split()) for line in centres] == [2, 2, 2]
    assert "Centre" in done.stderr


def test_a_full_disk_under_the_report_is_a_refusal_that_replaces_nothing(folder):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = run("--json", "--output", "old.csv", stdout=full)
    assert done.returncode == 2
    assert done.stderr == "fuzzy-block: Cannot write the report. The disk is full.\n"
    assert contents(folder) == {"old.csv": "old\n"}


def test_files_are_written_though_nobody_reads_the_report(folder):
    read, write = os.pipe()
    os.close(read)
    done = run("--output", "old.csv", stdout=write)
    os.close(write)
    assert (done.returncode, done.stderr) == (0, "")
    assert contents(folder)["old.csv"].startswith("x,y,")


def test_an_interrupt_while_libraries_load_is_one_word():
    done = run_after("""
import signal, sys
class Finder:
    def find_spec(self, name, path, target=None):
        if name in ("numpy", "pydantic", "click"):
            sys.meta_path.remove(self)
            try:
                signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                raise ImportError("as compiled libraries report it") from None
sys.meta_path.insert(0, Finder())
""")
    assert (done.returncode, done.stderr) == (130, "Interrupted.\n")


def test_being_terminated_in_mid_write_leaves_no_draft(folder):
    stop = "import os, signal; os.fsync = lambda file: signal.raise_signal(signal.SIGTERM)"
    done = run_after(stop, "--output", "old.csv")
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, "Interrupted.\n")
    assert contents(folder) == {"old.csv": "old\n"}


def test_a_small_file_loads_no_heavy_library(folder):
    (folder / "points.txt").write_text("1 2\n2 1\n8 9\n9 8\n")
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    done = run_after(listing, "points.txt", "--output", "out.csv")
    assert done.returncode == 0
    heavy = {"PyQt6", "matplotlib", "scipy", "numba", "polars", "xlsxwriter"}
    assert not heavy & set(done.stdout.split())
