"""Closed pipes and full disks."""

import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hatlib.hats.proof.stored import certificate_path


def run(*words, **streams):
    command = [sys.executable, "-m", "hatlib", *map(str, words)]
    return subprocess.run(command, **{"stderr": subprocess.PIPE, "text": True, **streams})


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


@pytest.mark.parametrize("both", [False, True])
def test_a_closed_pipe_does_not_hide_a_failure(tmp_path, closed_pipe, both):
    true = certificate_path(3)
    (false := tmp_path / "false.json").write_text(
        true.read_text().replace('"players":3', '"players":4')
    )
    expected = run("verify", true, false, stdout=subprocess.DEVNULL).returncode
    errors = closed_pipe if both else subprocess.PIPE
    assert expected != 0
    assert run("verify", true, false, stdout=closed_pipe, stderr=errors).returncode == expected


def test_a_closed_pipe_does_not_stop_the_work(tmp_path, closed_pipe):
    done = run("solve", "--players", 5, "--save", tmp_path / "best.csv", stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (0, "")
    assert len((tmp_path / "best.csv").read_text().splitlines()) == 6


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["solve --players 3", "--help"])
def test_a_full_standard_output_gets_one_line(line):
    with Path("/dev/full").open("w") as full:
        done = run(*line.split(), stdout=full)
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "No space" in done.stderr


def test_a_full_temporary_folder_gets_one_line(cli, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "mkdtemp", full)
    status, _, err = cli("reproduce", "complexity", "--out", tmp_path)
    assert status == 2 and err.count("\n") == 1 and "No space" in err and "TMPDIR" in err
