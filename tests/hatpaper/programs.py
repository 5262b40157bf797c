"""Running pdflatex and the programs that read a PDF."""

import shutil
import subprocess

import pytest


def run(*command, cwd=None):
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]}")
    done = subprocess.run(command, cwd=cwd, capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
    return done.stdout.decode(errors="replace")
