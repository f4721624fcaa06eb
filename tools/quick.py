"""Run the quick tests: the package's own, which need only ``pip install -e ".[test]"``.

Any arguments go to pytest.
"""

import subprocess
import sys

from .pages import ROOT

PYTEST = [sys.executable, "-m", "pytest", "svmlib", "tests"]
LEFT_OUT = ["tests/book", "tests/site", "tests/test_benchmarks.py", "tests/test_install.py"]
WORKERS = ["-n", "2", "--dist", "loadgroup", "--no-loadscope-reorder"]

if __name__ == "__main__":
    ignored = [f"--ignore={path}" for path in LEFT_OUT]
    sys.exit(subprocess.call([*PYTEST, *ignored, *WORKERS, *sys.argv[1:]], cwd=ROOT))
