"""The forms in which readers type answers, proofs and notes, or true words in their place."""

import os
import re
from html import escape
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util import logging

from svmlib._live.forms import Form

from . import runtime
from .cells import notebook_parts

logger = logging.getLogger(__name__)

SETTING = "SVMLIB_LIVE"  # "required", "off", or unset for "if it can be made"
SCRIPTS = ("store.js", "python.js", "draw.js", "form.js", "page.js")  # in the order they load
ONLY_IF_LIVE = re.compile(r"<!-- if live -->\n(.+\n)+")
NOTES = re.compile(r'<div class="svm-notes">.*?</div>')
LEFT_OUT = "This copy of the book was built without its checker."
LICENSES = (
    '<p class="live-note">It runs on Pyodide, SymPy and other free software: '
    '<a href="../_static/live/runtime/licenses/README.txt">licenses</a>.</p>'
)
PROMPTS = {
    "formula": "Your formula, in LaTeX, plain text or Python",
    "constraints": "Your constraints, one on each line, in LaTeX, plain text or Python",
    "dual": "The objective to maximize, then one constraint on each line",
    "values": "Your values, such as <code>[1, 1/2]</code> for two numbers",
    "function": "Your function, in Python, with NumPy as <code>np</code>",
    "data": "Your answer, in numbers, tuples and lists",
    "notes": "Your notes, or one formula on each line",
}
EXAMPLES = {
    "formula": r"sum_i a_i^2   or   \sum_i a_i^2   or   Sum(i, a[i]**2)",
    "dual": "sum_i a_i - sum_i a_i^2\n0 <= a_i <= 1",
    "notes": "(a + b)^2 = a^2 + b^2",
}


def form_html(name: str, kind: str, start: str = "", given: str = "", **data: str) -> str:
    attributes = "".join(f' data-{key}="{escape(value)}"' for key, value in data.items())
    lead = "Given:" if kind == "values" else "In Python you also have"
    known = f'<p class="live-given">{lead} <code>{escape(given)}</code></p>' * bool(given)
    return (
        f'<div class="live" data-name="{escape(name)}" data-kind="{kind}"{attributes}>{known}'
        f'<label>{PROMPTS[kind]}<textarea placeholder="{escape(EXAMPLES.get(kind, ""))}">\n'
        f"{escape(start)}</textarea></label>"
        # form.js enables it, since a press before that would be lost.
        '<div class="live-buttons">'
        '<button type="button" class="live-check" disabled>Check</button></div>'
        '<div class="live-status" role="status"></div>'
        "<noscript>Checking needs JavaScript.</noscript></div>"
    )


def prepare(app: Sphinx) -> None:
    """Before any page is written, since their words depend on it."""
    setting = os.environ.get(SETTING, "")
    if setting not in ("", "off", "required"):
        raise ExtensionError(f"{SETTING} is 'required' or 'off', and not {setting!r}.")
    try:
        if setting == "off":
            raise runtime.Unavailable(f"{SETTING} is off")
        runtime.install(runtime.pack(), Path(app.outdir, "_static", "live", "runtime"))
    except runtime.Unavailable as reason:
        if setting == "required":
            raise ExtensionError(f"Checking in the browser is required, but {reason}.") from None
        logger.info(f"The site leaves out checking in the browser, because {reason}.")
    else:
        app.config.svmbook_live = True


def adapt(app: Sphinx, docname: str, source: list[str]) -> None:
    if app.config.svmbook_live:
        form = form_html("notes", "notes").replace("\n", "") + LICENSES
        source[0] = NOTES.sub(lambda _: form, source[0])
    else:
        instead = f"**{LEFT_OUT}** Save your notes, and run `svmlib check notes.md`."
        source[0] = NOTES.sub(instead, ONLY_IF_LIVE.sub("", source[0]))


class AddForms(SphinxPostTransform):
    default_priority = 190

    def run(self, **kwargs: Any) -> None:
        for cell in notebook_parts(self.document, "cell_code"):
            if "answer" in cell["cell_metadata"].get("tags", []):
                self.add_form(cell)

    def add_form(self, cell: nodes.container) -> None:
        for output in notebook_parts(cell, "cell_code_output"):
            output.parent.remove(output)  # it says to run the cell
        if self.config.svmbook_live:
            code, chapter = cell.next_node(nodes.literal_block).astext(), self.page
            form, box = Form(code, chapter), cell.parent.parent
            html = form_html(
                box["label"], form.kind, form.start, form.given, cell=code, chapter=chapter
            )
            cell["classes"].append("has-form")
        else:
            html = f'<p class="live-note">{LEFT_OUT} The notebook marks this answer.</p>'
        cell.parent.insert(cell.parent.index(cell) + 1, nodes.raw("", html, format="html"))

    @property
    def page(self) -> str:
        return PurePosixPath(self.env.docname).name


def add_scripts(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    if app.config.svmbook_live and re.search(
        'class="(live|theorem-source)"', context.get("body", "")
    ):
        app.add_css_file("live/live.css")
        for name in SCRIPTS:
            app.add_js_file(f"live/{name}", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_config_value("svmbook_live", False, "env")
    app.connect("builder-inited", prepare)
    app.connect("source-read", adapt)
    app.add_post_transform(AddForms)
    app.connect("html-page-context", add_scripts)
