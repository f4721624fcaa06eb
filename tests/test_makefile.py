"""The Makefile, run on an environment whose programs only say which `python` they would start."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tools.pages import ROOT

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("make"), reason="needs make and a POSIX shell"
)


@pytest.mark.parametrize("target", ["book", "test", "lab", "refresh"])
def test_notebooks_find_the_environments_python(target, tmp_path):
    checkout = tmp_path / "a checkout"
    programs = checkout / ".venv" / "bin"
    programs.mkdir(parents=True)
    for name in ("python", "jupyter", "jupyter-book"):
        (programs / name).write_text("#!/bin/sh\ncd / && command -v python\n", encoding="utf-8")
        (programs / name).chmod(0o755)
    command = ["make", "--silent", "--no-print-directory", "--file", ROOT / "Makefile", target]
    command += ["--assume-old", ".venv/.installed"]
    found = subprocess.check_output(command, cwd=checkout, encoding="utf-8")
    assert Path(found.strip()).samefile(programs / "python")
