"""Make links land in JupyterLab, which finds a place in a notebook by the id of its cell."""

import hashlib
import re
from collections.abc import Iterator

from docutils.nodes import make_id
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from myst_parser.mdit_to_docutils.base import default_slugify
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from svmlib.theory._book import key_results

RUN_ALL = "**In JupyterLab,** first choose Run ▸ Run All Cells, which draws this page's figures."
LINK = re.compile(r"\]\((\w+)\.ipynb#(?:cell-id=)?([\w-]+)\)")
MARKDOWN = MarkdownIt().use(colon_fence_plugin)


def with_cell_links(text: str) -> str:
    """A key result's cell can have only one id, so a link to its theorem goes to that."""
    keys = {
        make_id(f"theorem-{result.theorem.name}"): f"key-{result.label}"
        for result in key_results()
        if result.theorem
    }
    return LINK.sub(lambda link: f"]({link[1]}.ipynb#cell-id={keys.get(link[2], link[2])})", text)


def with_plain_links(text: str) -> str:
    return LINK.sub(r"](\1.ipynb#\2)", text)


def split_at_headings(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    for cell in cells:
        if cell.cell_type != "markdown":
            yield cell
            continue
        lines = cell.source.split("\n")
        starts = [t.map[0] for t in MARKDOWN.parse(cell.source) if t.type == "heading_open"]
        for start, end in zip([0, *starts], [*starts, len(lines)], strict=True):
            if text := "\n".join(lines[start:end]).strip():
                yield new_markdown_cell(text)


def anchor(cell: NotebookNode, page: str) -> str | None:
    """The anchor that the site gives to the heading or the result in this cell."""
    if cell.cell_type == "markdown":
        heading = re.match(r"#+ (.*)", cell.source)
        return heading and default_slugify(re.sub(r"\$.*?\$|[*`]", "", heading[1]))
    for output in cell.outputs:
        card = output.get("metadata", {}).get("svmlib", {})
        if card.get("chapter") == page and "summary" not in card:
            return f"key-{card['key']}" if "key" in card else make_id(f"theorem-{card['name']}")
    return None


def anchored(cells: list[NotebookNode], page: str) -> list[NotebookNode]:
    """The cells of a notebook that has just run, with their ids and links."""
    cells = list(split_at_headings(cells))
    has_figures = any("figure" in cell.metadata.get("tags", []) for cell in cells)
    if has_figures and RUN_ALL not in cells[0].source:
        title, _, rest = cells[0].source.partition("\n")
        cells[0].source = f"{title}\n\n{RUN_ALL}\n{rest}".strip()
    taken: set[str] = set()
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = with_cell_links(cell.source)
        name = anchor(cell, page) or ""
        while name in taken or not re.fullmatch(r"[a-z0-9_-]{1,64}", name):
            name = hashlib.sha256(f"{name} {cell.source}".encode()).hexdigest()[:8]
        cell.id = name
        taken.add(name)
    return cells
