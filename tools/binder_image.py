"""Build what repo2docker would build from this checkout, in a folder and without Docker."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml

from .pages import ROOT

REPO2DOCKER = "jupyter-repo2docker==2026.4.0"
PYPI_NAMES = {
    "jupyterhub-base": "jupyterhub",
    "jupyterhub-singleuser": "jupyterhub",
    "nbconvert-core": "nbconvert",
    "python-fastjsonschema": "fastjsonschema",
}
NOT_FOR_PIP = {"python", "nodejs"}
LOCAL_SETTINGS = ("SVMLIB_", "PYTHON", "MPL", "NUMBA_", "JUPYTER_", "IPYTHON", "XDG_CACHE_HOME")


@dataclass(frozen=True)
class Image:
    repo: Path  # also the home folder, as on Binder
    env: dict[str, str]

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, cwd=self.repo, env=self.env, check=True)


def frozen_versions(lock: str) -> dict[str, str]:
    """The Python packages in a conda lock file, whose lines end in NAME-VERSION-BUILD."""
    found = re.findall(r"(?m)/([\w.-]+)-([^-/]+)-py[^-/]*$", lock)
    return {PYPI_NAMES.get(name, name): version for name, version in found}


def repository_steps(dockerfile: str) -> list[str]:
    """The commands that run in the repository's folder, after the base image is made."""
    _, marker, steps = dockerfile.partition("# Run pre-assemble scripts!")
    if not marker:
        raise ValueError("repo2docker's Dockerfile has no pre-assemble section.")
    return re.findall(r"(?m)^RUN (.*)", steps.replace("\\\n", ""))


def copy_tracked_files(target: Path) -> None:
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
    for name in filter(None, tracked.split("\0")):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, target / name)


def install(prefix: Path, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "venv", prefix], check=True)
    subprocess.run([prefix / "bin" / "pip", "install", "-qq", *arguments], check=True)


def install_base(prefix: Path, repo2docker: Path, python: str) -> None:
    """Install with pip the Jupyter that the image gets from conda, in the same versions."""
    (conda,) = repo2docker.glob("lib/python*/site-packages/repo2docker/buildpacks/conda")
    wanted = yaml.safe_load((conda / f"environment.py-{python}.yml").read_text(encoding="utf-8"))
    names = {entry.partition("=")[0] for entry in wanted["dependencies"]} - NOT_FOR_PIP
    lock = (conda / f"environment.py-{python}-linux-64.lock").read_text(encoding="utf-8")
    versions = frozen_versions(lock)
    constraints = prefix.with_name("frozen.txt")
    constraints.write_text("".join(f"{n}=={v}\n" for n, v in versions.items()), encoding="utf-8")
    install(prefix, "-c", constraints, *sorted(PYPI_NAMES.get(name, name) for name in names))


def build(folder: Path) -> Image:
    repo, prefix, repo2docker = folder / "repo", folder / "env", folder / "repo2docker"
    python = (ROOT / "binder/runtime.txt").read_text(encoding="utf-8").strip().split("-")[1]
    if not sys.version.startswith(f"{python}."):
        sys.exit(f"Binder runs Python {python}, so its rehearsal needs that version too.")
    copy_tracked_files(repo)
    install(repo2docker, REPO2DOCKER)
    install_base(prefix, repo2docker, python)

    env = {name: value for name, value in os.environ.items() if not name.startswith(LOCAL_SETTINGS)}
    env["PATH"] = f"{prefix / 'bin'}{os.pathsep}{env['PATH']}"
    env |= {"HOME": str(repo), "KERNEL_PYTHON_PREFIX": str(prefix), "PIP_QUIET": "1"}
    env["PYTHONIOENCODING"] = "utf-8"
    image = Image(repo, env)
    plan = [repo2docker / "bin/repo2docker", "--no-build", "--user-id=1000", "--user-name=jovyan"]
    for step in repository_steps(subprocess.check_output([*plan, repo], encoding="utf-8")):
        print("RUN", step, flush=True)
        image.run("sh", "-c", step)
    image.run("pip", "check", "--verbose")  # pip only warns when it breaks the image's Jupyter
    return image
