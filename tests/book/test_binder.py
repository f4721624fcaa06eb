"""The rehearsal of Binder reads repo2docker's files rightly, and fails when it should."""

import os
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tools.binder_image import Image, frozen_versions, repository_steps

DOCKERFILE = r"""
RUN apt-get update
# Run pre-assemble scripts! These are instructions that depend on the content
COPY src/ ${REPO_DIR}/
RUN pip install \
-r "binder/requirements.txt"
USER ${NB_USER}
RUN ./binder/postBuild
"""
LOCK = """@EXPLICIT
https://example.org/linux-64/python-3.11.14-hfe2f287_1_cpython.conda#0a
https://example.org/linux-64/psutil-7.1.0-py311h49ec1c0_0.conda#1b
https://example.org/noarch/jupyterhub-base-5.4.0-pyhc90fa1f_0.conda#2c
https://example.org/noarch/jupyter-lsp-2.3.0-pyhcf101f3_0.tar.bz2#3d
"""


def test_only_the_repositorys_steps_are_taken():
    steps = ['pip install -r "binder/requirements.txt"', "./binder/postBuild"]
    assert repository_steps(DOCKERFILE) == steps
    with pytest.raises(ValueError, match="pre-assemble"):
        repository_steps("RUN apt-get update")


def test_the_images_versions_are_read_under_pips_names():
    expected = {"psutil": "7.1.0", "jupyterhub": "5.4.0", "jupyter-lsp": "2.3.0"}
    assert frozen_versions(LOCK) == expected


@pytest.mark.parametrize(
    ("code", "note"),
    [("1", ""), ("1 / 0", "failed"), ("open('loop.nbc', 'wb').close()", "compiled ['loop.nbc']")],
)
def test_a_notebook_that_fails_or_compiles_is_named(code, note, tmp_path, capsys):
    pytest.importorskip("resource", reason="the rehearsal does not run on Windows")
    from tools.binder import run

    (repo := tmp_path / "repo").mkdir()
    (repo / "from_post_build.nbc").touch()
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), repo / "chapter.ipynb")
    image = Image(repo, os.environ | {"PATH": sysconfig.get_path("scripts")})
    assert run(repo / "chapter.ipynb", image) == (not note)
    assert " ".join(capsys.readouterr().out.split()[4:]) == note
