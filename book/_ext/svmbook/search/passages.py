"""Cut a finished page into passages: each a place that a link can lead to, and what it says."""

import re
from dataclasses import dataclass, field

import soupsieve
from bs4 import NavigableString, Tag

from .formulas import UNREADABLE, readable

# Each kind of passage, its element, and its title within it. rank.js says what a kind is worth.
KINDS = {
    "chapter": ("article > section[id]", "h1"),
    "heading": ("section[id]", "h2, h3, h4"),
    "key": (".key-result[id]", ".theorem-title"),
    "lemma": (".theorem[id]:not(.key-result *)", ".theorem-title"),
    "exercise": (".exercise[id]", ".admonition-title"),
    "cited": (".cited[id]", ".admonition-title"),
    "member": ("dl.py dl.py:has(> dt[id])", "dt"),
    "api": ("dl.py:has(> dt[id])", "dt"),
    "reference": (".citation[id]", "p"),
}
# Controls, repeats of other passages, and what only repeats a formula.
SKIPPED = {
    *("headerlink", "section-number", "standing", "theorem-label", "formula-number", "narrow"),
    *("theorem-notes", "theorem-origin", "key-given", "key-summary", "theorem-list", "map-bands"),
    *("svm-playground", "toctree-wrapper", "tag_setup", "tag_answer", "caption-number", "label"),
    *("live", "live-note"),
}
NOT_TEXT = {"script", "style", "button", "textarea", "select", "noscript", "svg"}
MINOR = {"theorem-steps", "theorem-meanings", "solution", "verdict"}
INLINE = {"a", "span", "strong", "em", "b", "i", "code", "cite", "sub", "sup", "kbd", "abbr"}
TERMS = {"strong": "bold", "em": "italic"}
TEX = re.compile(r"\\|\$|[_^]\{")
NO_EXCERPT = re.compile(rf"^(from \S+ )?import |{TEX.pattern}")
LONGEST_FORMULA = 110


@dataclass
class Passage:
    """``text`` is its prose, ``more`` its proofs, tables, code and solutions."""

    page: str
    anchor: str
    title: str
    label: str
    within: str
    chapter: bool
    names: list[tuple[str, str]] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    more: list[str] = field(default_factory=list)


def classes(node: Tag) -> set[str]:
    return set(node.get_attribute_list("class"))


def is_skipped(node: Tag) -> bool:
    return node.name in NOT_TEXT or bool(classes(node) & SKIPPED) or node.has_attr("hidden")


def raw_text(node: Tag | NavigableString) -> str:
    if not isinstance(node, Tag):
        return node if type(node) is NavigableString else ""  # not a comment
    if is_skipped(node):
        return ""
    if "math" in classes(node):
        return readable(node.get_text())
    if node.name == "code" and TEX.search(node.get_text()):
        return readable(node.get_text().strip("$"))
    text = "".join(map(raw_text, node.children))
    return text if node.name in INLINE else f" {text} "


def plain(*nodes: Tag | NavigableString) -> str:
    return re.sub(r"[ \xa0\t\n]+", " ", "".join(map(raw_text, nodes))).strip()


def label_and_title(kind: str, head: Tag) -> tuple[str, str]:
    text = plain(head)
    if kind in ("key", "lemma"):
        label = plain(head.select_one(".theorem-number"))
        return label, text.removeprefix(label).strip()
    if kind == "exercise" and (found := re.fullmatch(r"(Exercise [\d.]+) \((.*)\)", text)):
        return found[1], found[2]
    if kind == "cited":
        title = text.removeprefix("Cited:").strip()
        return "Cited", title[:1].upper() + title[1:]
    if kind in ("api", "member"):
        return "", head["id"]
    if kind == "reference":
        return "", re.split(r"(?<=\w\w[.?]) ", text + " ")[1].rstrip(".") or text
    return "", text


def listed_formulas(part: Tag) -> str:
    formulas = map(plain, part.select(".formula:not(.narrow)"))
    return "; ".join(text if len(text) <= LONGEST_FORMULA else UNREADABLE for text in formulas)


class Page:
    """The passages of one page, and the passage that holds each of its anchors."""

    def __init__(self, address: str, article: Tag, is_chapter: bool) -> None:
        self.address, self.article, self.is_chapter = address, article, is_chapter
        self.passages: list[Passage] = []
        self.holder: dict[str, Passage] = {}
        self.title = ""
        for section in article.select("article > section[id]"):
            self.read(section, None, minor=False)

    def start(self, node: Tag) -> tuple[Passage, Tag] | None:
        """Return the passage that this element is, if it is one, and its heading."""
        if not node.has_attr("id") and node.name != "dl":
            return None
        kind = next((k for k, (own, _) in KINDS.items() if soupsieve.match(own, node)), None)
        if not kind or not (head := node.select_one(KINDS[kind][1])):
            return None
        label, title = label_and_title(kind, head)
        anchor = node.get("id") or head["id"]
        passage = Passage(self.address, anchor, title, label, self.title, self.is_chapter)
        if kind == "reference":
            passage.text.append(plain(head))
        else:
            passage.names.append((title.rpartition(".")[2] if node.name == "dl" else title, kind))
        if kind == "key":
            passage.names.append((anchor.removeprefix("key-"), "aside"))
        if node.name == "dl":
            passage.more.append(plain(head))
        if kind == "chapter":
            number = head.select_one(".section-number")
            self.title = (number.get_text() if number else "") + title
            passage.label = f"Chapter {number.get_text().strip('. ')}" if number else ""
        self.passages.append(passage)
        return passage, head

    def read(
        self, node: Tag, passage: Passage | None, minor: bool, head: Tag | None = None
    ) -> None:
        if node is head or is_skipped(node):
            return
        passage, head = self.start(node) or (passage, head)
        if passage is None:
            return
        if node.has_attr("id"):
            self.holder[node["id"]] = passage
        minor = minor or bool(classes(node) & MINOR)
        blocks = passage.more if minor else passage.text
        if node.name == "pre":
            lines = (" ".join(line.split()) for line in node.get_text().splitlines())
            passage.more += [line for line in lines if line and not NO_EXCERPT.search(line)]
        elif node.name == "tr":
            passage.more.append(" · ".join(filter(None, map(plain, node.find_all(["th", "td"])))))
        elif node.name == "summary" and "hide" in classes(node.parent):
            pass  # "Show the code"
        elif classes(node) & {"theorem-given", "theorem-shows"} and not minor:
            if "theorem-given" in classes(node):
                blocks.append(f"Given: {listed_formulas(node)}.")
            else:  # an excerpt is short, so the conclusion goes first
                blocks.insert(0, f"Shows: {listed_formulas(node)}.")
            passage.more += map(plain, node.select(".reason"))
        elif "math" in classes(node):
            if not minor and len(formula := plain(node)) <= LONGEST_FORMULA:
                blocks.append(formula)
        elif any(child.name not in INLINE for child in node.find_all(True, recursive=False)):
            for child in node.find_all(True, recursive=False):
                self.read(child, passage, minor, head)
        elif text := plain(node):
            blocks.append(text)
            if not minor:
                self.add_names(node, passage)

    def add_names(self, block: Tag, passage: Passage) -> None:
        """A term is set in bold or italic type where it is defined."""
        if "admonition-title" in classes(block):
            passage.names.append((plain(block), "aside"))
        if block.find_parent("dl", class_="py"):
            return  # but the API sets parameters in bold
        for term in block.find_all(list(TERMS)):
            if text := plain(term):
                # Bold words that end in a stop only lead their paragraph.
                passage.names.append((text, "aside" if text[-1] in ".:?" else TERMS[term.name]))
