"""Search, from the box to the marked words. The book's own pages supply most of the queries."""

import re
from urllib.parse import urlencode, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from svmbook.search.formulas import END, SUB, SUP, UNREADABLE, readable

from svmlib.theory._book import key_results
from tools.browser import DESKTOP, PHONE, visit
from tools.pages import CHAPTERS, PAGES

FIRST = """([queries, ignoreGlossary]) => {
  const index = structuredClone(svmSearch.index);
  for (const passage of ignoreGlossary ? index.passages : []) {
    passage.names = passage.names.filter(([, kind]) => !["glossary", "see-also"].includes(kind));
    passage.definitions = [];
  }
  const finder = new svmSearch.Finder(index);
  return queries.map((query) => {
    const passage = finder.find(query).results[0]?.passage;
    return passage && `${passage.page.replace("book/", "")}#${passage.anchor}`;
  });
}"""
RAW = re.compile(r"\\|\$|[_^]\{|^(from \S+ )?import \w|[\ue000-\uf8ff]")


@pytest.fixture(scope="module")
def pages(site):
    def article(name):
        html = (site / "book" / f"{name}.html").read_bytes()
        return BeautifulSoup(html, "html.parser").article

    return {name: article(name) for name in PAGES}


@pytest.fixture(scope="module")
def glossary(pages):
    """Each term, and the first of the places that its entry ends with."""
    entries = {}
    for entry in pages["glossary"].select("section section > p:has(> strong)"):
        links = [a for a in entry.select("a") if str(a.previous_sibling).endswith("(")]
        page, _, anchor = links[-1]["href"].partition("#")
        place = pages[page.removesuffix(".html")].select_one(
            f"[id='{anchor}']" if anchor else "section"
        )
        place = place.parent if place.name == "span" else place  # a section's second id
        entries[entry.strong.text.rstrip(".")] = f"{page}#{place['id']}"
    assert len(entries) > 70
    return entries


@pytest.fixture(scope="module")
def page(open_page):
    with open_page("references") as opened:
        yield opened


@pytest.fixture
def ask(page, site_url):
    """Open the search page on a query, and return its results."""

    def results(query, width=DESKTOP):
        page.set_viewport_size({"width": width, "height": 900})
        visit(page, f"{site_url}search.html?{urlencode({'q': query})}")
        return page.locator("#search-results li")

    return results


@pytest.fixture
def misses(ask, page):
    """Of a mapping from queries to places, those whose first result is another place."""
    ask("")

    def compare(wanted, ignore_glossary=False):
        found = page.evaluate(FIRST, [list(wanted), ignore_glossary])
        pairs = zip(wanted.items(), found, strict=True)
        return {query: (first, place) for (query, place), first in pairs if first != place}

    return compare


def follow(result):
    result.locator("a").click()
    result.page.wait_for_url("**/book/*")
    result.page.wait_for_selector("html[data-typeset]", state="attached")


def marks_in_sight(page):
    return page.evaluate(
        """() => [...document.querySelectorAll("article .highlighted")].filter((mark) => {
          const { left, top, height } = mark.getClientRects()[0] ?? {};
          return height && mark.contains(document.elementFromPoint(left + 2, top + height / 2));
        }).map((mark) => mark.textContent.toLowerCase())"""
    )


def test_every_term_of_the_glossary_leads_to_its_definition(misses, glossary):
    wanted = dict(glossary)
    for term, place in glossary.items():
        for name in filter(None, map(str.strip, re.split(r"[()]", term))):
            plural = name + "s" * bool(re.search(r"[^sxyC]$", name) and len(name) > 2)
            typed = name.lower().replace("–", " ").replace("-", " ").replace("’", "'")
            wanted |= dict.fromkeys([name, plural, typed, f"what is the {typed}?"], place)
    assert misses(wanted) == {}


def test_without_the_glossary_a_key_result_is_still_first_for_its_title(misses, pages):
    wanted = {}
    for name in CHAPTERS:
        for box in pages[name].select(".key-result[id]"):
            title = box.select_one(".theorem-title").contents[-1].strip()
            wanted[title] = f"{name}.html#{box['id']}"
    assert len(wanted) == len(key_results())
    assert misses(wanted, ignore_glossary=True) == {}


def test_other_ways_to_write_a_term_lead_to_the_same_place(misses, glossary):
    ways = {
        "Gaussian kernel": ["RBF", "rbf kernels", "radial basis function", "gausian kernel"],
        "KKT conditions": ["KKT", "Karush-Kuhn-Tucker", "karush kuhn tucker conditions"],
        "Gram matrix": ["Gram matrices", "kernel matrix"],
        "Gamma (γ)": ["Γ", "𝛾", r"$\gamma$"],
        "Nu-SVM (ν-SVM)": ["νSVM", "nu support vector machine"],
        "Regularization": ["regularisation", "régularization"],
        "Multiclass": ["multi-class"],
        "Hinge loss": ["hingeloss", "hinge losses", "loss, hinge"],
        "Intercept": ["bias"],
        "Slack variable": ["slack", "slacks"],
        "Boundary": ["decision boundary"],
        "Cross-validation": ["crossvalidation"],
        "Complementary slackness": ["complimentary slackness", "complementary slack"],
        "Mercer’s theorem": ["mercers theorem", "Mercer theorem"],
    }
    assert misses({way: glossary[term] for term in ways for way in ways[term]}) == {}


def test_a_name_from_the_code_leads_to_its_entry(misses):
    names = {"SVC": "svmlib.SVC", "solve_dual": "svmlib.solve_dual"}
    assert misses({name: f"api.html#{anchor}" for name, anchor in names.items()}) == {}


def test_every_passage_has_its_anchor_and_readable_text(ask, page, pages):
    ask("")
    passages = page.evaluate("svmSearch.index.passages")
    ids = {f"book/{name}.html": {t["id"] for t in pages[name].select("[id]")} for name in pages}
    assert {passage["page"] for passage in passages} == set(ids)
    assert [p["anchor"] for p in passages if p["anchor"] not in ids[p["page"]]] == []
    texts = [t for p in passages for t in (p["title"], *p["text"], *p["more"], *p["definitions"])]
    assert [text for text in texts if RAW.search(re.sub(f"[{SUB}{SUP}{END}]", "", text))] == []


def test_a_lemmas_excerpt_gives_its_conclusion_and_then_its_hypotheses(ask):
    excerpt = ask("The Lagrangian is at most the objective").first.locator(".context")
    expect(excerpt).to_have_text(re.compile(r"^Shows: L ≤ P\(w, ξ\)\. Given: .* for all i; "))


def test_a_theorem_is_found_by_its_number(misses, pages):
    boxes = pages["dual"].select(".lemma[id]")
    wanted = {box.select_one(".theorem-number").text: f"dual.html#{box['id']}" for box in boxes}
    assert len(wanted) > 3
    assert misses(wanted) == {}


def test_a_chapters_subject_leads_to_that_chapter(ask):
    for name in ("primal", "dual", "lagrangian"):
        assert f"/{name}.html" in ask(name).first.locator("a").get_attribute("href")


def test_every_formula_in_a_sentence_can_be_quoted(pages):
    formulas = {tag.text for article in pages.values() for tag in article.select("span.math")}
    assert len(formulas) > 100
    assert [tex for tex in formulas if readable(tex) == UNREADABLE and tex != r"\(\dots\)"] == []


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\(0 \le \alpha_i \le C\)", f"0 ≤ α{SUB}i{END} ≤ C"),
        (r"\frac12\|w\|^2", f"½‖w‖{SUP}2{END}"),
        (r"-\frac83", "−8/3"),
        ("L := a", "L := a"),
        (r"\exp(x_1), \dots", f"exp(x{SUB}1{END}), …"),
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"\max(0, 1 - t)", "max(0, 1 − t)"),
        (r"\[\begin{aligned} a &= -b \\ &< c \end{aligned}\]", "a = −b < c"),
        (r"\nosuchcommand x", UNREADABLE),
    ],
)
def test_a_formula_becomes_a_line_of_text(tex, text):
    assert readable(tex) == text


@pytest.mark.parametrize(
    ("query", "term", "marked", "width"),
    [
        ("complementary slackness", "Complementary slackness", "complementary slackness", DESKTOP),
        ("hinge loss", "Hinge loss", "hinge loss", PHONE),
        ("SVR", "Support vector regression (SVR)", "svr|support vector regression", DESKTOP),
        ("subgradients", "Subgradient", "subgradient", PHONE),
        ("Platt scaling", "Platt scaling", "platt", DESKTOP),
    ],
)
def test_the_first_result_opens_on_the_marked_words(
    ask, page, glossary, query, term, marked, width
):
    results = ask(query, width)
    expect(results.first.locator(".context mark").first).to_be_visible()
    assert [
        text for text in results.locator(".context").all_inner_texts() if RAW.search(text)
    ] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    follow(results.first)
    address = urlsplit(page.url)
    assert f"{address.path}#{address.fragment}".endswith(f"/{glossary[term]}")
    assert any(re.search(marked, text) for text in marks_in_sight(page))


def test_a_result_opens_the_fold_that_holds_its_words(ask, page, pages):
    sentence = pages["margin"].select_one("div.solution p:not(.admonition-title)")
    phrase = max((text for text in sentence.children if not text.name), key=len)
    follow(ask(phrase).first)
    expect(page.locator("div.solution:not(.toggle-hidden) mark").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(".highlighted, .search-clear")).to_have_count(0)
    assert "highlight" not in page.url


def test_a_greek_letter_is_marked_inside_formulas(ask, page):
    follow(ask("gamma").first)
    assert page.locator("section:target mjx-c.highlighted").count() > 0
    assert page.locator("mjx-c.highlighted:not(.mjx-c1D6FE)").count() == 0


@pytest.mark.parametrize("place", ["server", "folder"])
def test_the_search_box_leads_to_a_passage_and_back(open_page, site, site_url, place):
    base = site_url if place == "server" else site.as_uri() + "/"
    with open_page("references", base=base) as page:
        button = page.locator(".search-button__button:visible")
        expect(button).to_have_count(1)
        button.click()
        page.locator("input[type=search]:visible").fill("weight vector")
        page.keyboard.press("Enter")
        page.wait_for_url("**/search.html?*")
        first = page.locator("#search-results li").first
        expect(first.locator(".context")).to_contain_text("normal to the boundary")
        follow(first)
        assert "/margin.html" in page.url and marks_in_sight(page)
        page.go_back()
        page.wait_for_selector("html[data-typeset]", state="attached")
        expect(page.locator("input[type=search]:visible")).to_have_value("weight vector")
        expect(first).to_be_visible()


@pytest.mark.parametrize(
    ("query", "summary"),
    [
        ("", "Type a term"),
        ("qqqqzzzz", "Nothing was found for “qqqqzzzz”.$"),
        ("(*[\\", "Nothing was found"),
        ("hinge qqqqzzzz", r"Nothing was found .* results for “hinge”"),
        ("<b>__proto__</b> constructor", "“<b>__proto__</b> constructor”"),
    ],
)
def test_an_odd_query_gets_a_plain_answer(ask, page, query, summary):
    ask(query)
    expect(page.locator(".search-summary")).to_have_text(re.compile(summary))
    expect(page.locator("#search-results b")).to_have_count(0)
