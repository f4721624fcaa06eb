"""Binder and repository buttons, for a book whose address on GitHub is known."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

GITHUB = re.compile(
    r"(?:https://(?:[^@/]+@)?|(?:ssh://)?git@)github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?"
)


def github_url(address: str) -> str | None:
    """Return the web address of a GitHub remote, without any user name or token in it."""
    match = GITHUB.fullmatch(address.strip())
    return f"https://github.com/{match[1]}" if match else None


def repository_url(root: Path, environ: Mapping[str, str]) -> str | None:
    """Take the address from BOOK_REPO_URL, GITHUB_REPOSITORY or the git remote, in that order."""
    if address := environ.get("BOOK_REPO_URL"):
        if url := github_url(address):
            return url
        raise ConfigError("BOOK_REPO_URL must look like https://github.com/OWNER/NAME.")
    if name := environ.get("GITHUB_REPOSITORY"):
        return github_url(f"https://github.com/{name}")
    if not shutil.which("git") or not (root / ".git").exists():
        return None
    command = ["git", "remote", "get-url", "origin"]
    remote = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    return github_url(remote.stdout)


def add_buttons(app: Sphinx, config: Config) -> None:
    if url := repository_url(Path(app.srcdir), os.environ):
        options = config.html_theme_options
        options["repository_url"] = url
        options["repository_branch"] = os.environ.get("BOOK_REPO_BRANCH") or "main"
        options["use_repository_button"] = True
        options["launch_buttons"]["binderhub_url"] = "https://mybinder.org"


def setup(app: Sphinx) -> None:
    app.connect("config-inited", add_buttons)
