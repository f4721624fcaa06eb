"""TeX as a line of Unicode, which can be searched and read without MathJax."""

import re
from functools import cache
from xml.etree.ElementTree import Element, fromstring

from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml

# Characters of Unicode's private use area. The search page makes <sub> and <sup> of them.
SUB, SUP, END = "\ue000", "\ue001", "\ue002"
UNREADABLE = "…"

LAYOUT = re.compile(
    r"\\(begin|end)\{(aligned|gathered|split|align\*?)\}(\[\w\])?|&"
    r"|\\(displaystyle|textstyle|limits|nolimits|allowbreak|nobreak)\b"
    r"|\\math(rel|bin|op|open|close|ord|punct)\b"
)
LINE_BREAK = re.compile(r"\\\\(\[[^]]*\])?")
SHORT_FRACTION = re.compile(r"\\[td]?frac\s*(\d)\s*(\d)")  # docutils would read one number
MATRIX = re.compile(r"(?s)\\begin\{(\w?matrix|cases|array)\}.*?\\end\{\1\}")
SPACED = set("=≠<>≤≥≈≡∈∉⊂⊆→↦⇒⟹⇔⟺∼⪰×")
SIGNS = set("+−-±")
FUNCTIONS = {"max", "min", "exp", "log", "ln", "tanh", "cos", "sin", "sign", "lim", "inf", "sup"}


def grouped(text: str) -> str:
    text = text.strip()
    return f"({text})" if re.search(r"[ /]", text) else text


def script(kind: str, text: str) -> str:
    """An excerpt is cut at a space, so a script holds none."""
    return kind + text.strip().replace(" ", "\u200a") + END


def row(element: Element) -> str:
    line = ""
    for child in element:
        text = flatten(child)
        follows_a_term = line.strip() and line.strip()[-1] not in {*SPACED, *"([{,⟨"}
        if line[-1:] in SIGNS:  # the sign of a fraction
            text = text.lstrip()
        line += f" {text} " if text in SIGNS and follows_a_term else text
    return line


def flatten(element: Element) -> str:
    text = element.text or ""
    parts = map(flatten, element)
    match element.tag.rpartition("}")[2]:
        case "mo" if text in SPACED:
            return f" {text} "
        case "mo" if text in ",;:":
            return f"{text} "
        case "mo" if text == "\N{FUNCTION APPLICATION}":
            return " "
        case "mi" | "mo" if text in FUNCTIONS:
            return f" {text}"
        case "mi" | "mn" | "mo" | "mtext":
            return text
        case "mspace":
            return "" if element.get("width", "").startswith("-") else " "
        case "mphantom":
            return ""
        case "mfrac":
            fraction = "/".join(map(grouped, parts))
            return " ½" if fraction == "1/2" else f" {fraction} "
        case "msqrt":
            return "√" + grouped(row(element))
        case "mover" if element.get("accent") == "true":
            return "".join(parts)
        case "msub" | "munder" | "msup" | "mover" | "msubsup" | "munderover" as name:
            base, *scripts = parts
            kinds = SUP if name in ("msup", "mover") else SUB + SUP
            after = " " if base.strip() in {*FUNCTIONS, "∑", "∏", "∫"} else ""
            return base.rstrip() + "".join(map(script, kinds, scripts)) + after
        case "mtr":
            return ", ".join(parts)
        case "mtable":
            return "; ".join(parts)
    return row(element)


@cache
def readable(tex: str) -> str:
    """Return the formula as text, or an ellipsis if docutils cannot read it."""
    tex = re.sub(r"^\\[([]|\\[])]$", "", tex.strip())
    tex = SHORT_FRACTION.sub(r"\\frac{\1}{\2}", tex).replace(r"\dots", r"\ldots")
    # Matrices keep their rows and columns. Any other layout becomes one line.
    tex = re.sub(
        f"{MATRIX.pattern}|{LAYOUT.pattern}|{LINE_BREAK.pattern}",
        lambda found: found[0] if found[1] else " ",
        tex,
    )
    try:
        text = flatten(fromstring(tex2mathml(tex).replace("&ApplyFunction;", "&#x2061;")))
    except (MathError, SyntaxError, AttributeError, IndexError):  # all mean TeX that it lacks
        return UNREADABLE
    text = text.replace("\N{RATIO} =", " :=")
    return re.sub(
        r"(?<=[(⟨[]) | (?=[),⟩\]])| (?=\()(?<=[a-z] )", "", re.sub(r"[ \xa0\n]+", " ", text)
    ).strip()
