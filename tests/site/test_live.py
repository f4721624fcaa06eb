"""Checking in the browser. The tests share a few pages, since each page loads a Python."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.live.exercise_cells import EXERCISES
from tools.browser import PATIENCE_MS, PHONE, layout_faults, visit, watch
from tools.pages import PAGES

FORMULA, CODE = "dual-penalized-intercept", "dual-value"
RIGHT = r"D(\alpha) - \frac12 (\sum_i \alpha_i y_i)^2"
ENDLESS = "while True:\n    print('again')"


@pytest.fixture(scope="module")
def shared(open_page, runtime):
    with open_page("dual") as page:
        yield page


@pytest.fixture
def page(shared):
    yield shared
    shared.evaluate("void liveStore.clear()")


def markup(site, name):
    return BeautifulSoup((site / "book" / f"{name}.html").read_bytes(), "html.parser")


def press(box, name):
    box.get_by_role("button", name=name, exact=True).click()


def check(box, text=None):
    """The status, once it is a verdict."""
    if text is not None:
        box.locator("textarea").fill(text)
    press(box, "Check")
    status = box.get_by_role("status")
    expect(status).to_have_text(re.compile(r"^(?!Checking)."), timeout=PATIENCE_MS)
    return status


def test_every_solution_is_accepted_and_a_wrong_answer_is_not(page, site):
    """Each page's own boxes are brought to this one, which has Python running."""
    forms = {
        form.find_parent(class_="exercise")["id"]: str(form)
        for name in PAGES
        for form in markup(site, name).select(".exercise div.live")
    }
    assert forms.keys() == EXERCISES.keys()
    page.evaluate(
        "document.querySelector('article').insertAdjacentHTML('afterbegin', '<div id=guest>')"
    )
    box, failed = page.locator("#guest"), []
    for label, html in forms.items():
        box.evaluate("(box, html) => { box.innerHTML = html; new LiveForm(box.firstChild) }", html)
        for text, word in (EXERCISES[label].right, "Correct"), (EXERCISES[label].wrong, "Not yet"):
            if word not in (said := check(box, text).inner_text()):
                failed.append((label, text, said))
    box.evaluate("box => box.remove()")
    assert failed == []


def test_a_wrong_formula_gets_a_typeset_counterexample_until_it_is_edited(page):
    box = page.locator(f"#{FORMULA}")
    status = check(box, "D(alpha)")
    expect(status).to_contain_text("counterexample")
    expect(status.locator("mjx-container:visible")).to_have_count(2)
    assert layout_faults(page) == []
    box.locator("textarea").press("End")
    page.keyboard.type(" + C")
    expect(status).to_be_empty()
    expect(box.locator(".live-preview:not(.stale) mjx-container")).to_contain_text("+C")


def test_the_keyboard_alone_checks_and_indents(page):
    box = page.locator(f"#{CODE}")
    box.locator("textarea").fill("")
    page.keyboard.type("def D(X, y, a):\nv = (a * y) @ X\nreturn a.sum() - v @ v / 2")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(box.get_by_role("status")).to_contain_text("Correct", timeout=PATIENCE_MS)
    page.keyboard.press("Shift+Tab")
    page.keyboard.type("0")
    page.keyboard.press("Control+Enter")
    expect(box.get_by_role("status")).to_contain_text("Not yet")


HOSTILE = r"<img src=/x onerror=alert(1)> \(\href{javascript:alert(1)}{x}\)"


@pytest.mark.parametrize(
    "text",
    [
        HOSTILE,
        f"print({HOSTILE!r})\nraise ValueError({HOSTILE!r})",
        f"scalar({HOSTILE!r})",
        r"scalar(r'}\href{javascript:alert(1)}{x}{')",
    ],
)
def test_the_readers_text_stays_text(page, text):
    box = page.locator(f"#{FORMULA}")
    expect(check(box, text)).to_contain_text("Not yet")
    page.evaluate("MathJax.startup.promise.then(() => {})")
    assert box.locator(".live :is(img, a, [href], mjx-merror)").count() == 0


def test_a_proof_is_changed_and_checked_in_place(page):
    theorem = page.locator("#key-weak-duality")
    press(theorem, "Change this proof")
    expect(check(theorem)).to_contain_text("✓ Proved")

    press(page, "open its source")
    box = page.locator(".live[data-name='proof:gap_identity']")
    source = box.locator("textarea").input_value()
    status = check(box, source.replace("distance + dot(w, v)", "distance - dot(w, v)"))
    expect(status).to_contain_text(re.compile("Refuted.*counterexample"))
    press(box, "Reset")
    expect(box.locator("textarea")).to_have_value(source)
    press(box, "Undo")
    expect(box.locator("textarea")).to_have_value(re.compile(r"distance - dot"))


def test_every_theorem_has_its_source_and_one_of_a_page_runs_alone(page, site):
    for name in PAGES:
        for theorem in markup(site, name).select(".theorem:has(.theorem-steps)"):
            assert theorem.select_one("details.theorem-source[data-theorem] pre"), name
    own = markup(site, "own_derivation").select_one(".theorem-source pre").text
    reply = page.evaluate(
        """text => livePython.ask(
          { task: "proof", text },
          { signal: new AbortController().signal, seconds: 120, onProgress() {} })""",
        own,
    )
    assert reply["status"] == "proved", reply


def test_stop_and_the_time_limit_end_a_loop_and_the_next_check_works(page):
    box = page.locator(f"#{CODE}")
    check(box, EXERCISES[CODE].right)
    box.locator("textarea").fill(ENDLESS)
    press(box, "Check")
    press(box, "Stop")
    expect(box.get_by_role("status")).to_have_text("Stopped.")
    page.evaluate("LiveForm.SECONDS.answer = 1")
    expect(check(box)).to_contain_text("time limit")
    page.evaluate("LiveForm.SECONDS.answer = 120")
    expect(check(page.locator(f"#{FORMULA}"), RIGHT)).to_contain_text("Correct")


def test_answers_survive_a_reload_back_and_a_second_tab(page, open_page, site_url):
    box = page.locator(f"#{FORMULA}")
    check(box, RIGHT)
    with open_page("dual") as tab:
        there = tab.locator(f"#{FORMULA}")
        for move in (
            tab.reload,
            lambda: (visit(tab, site_url + "book/references.html"), tab.go_back()),
        ):
            move()
            expect(there.locator("textarea")).to_have_value(RIGHT)
            expect(there.get_by_role("status")).to_contain_text("Correct")
            expect(tab.locator(".live-summary")).to_contain_text("solved 1 of")
        tab.locator(f"#{CODE} textarea").fill("from the second tab")
        expect(page.locator(f"#{CODE} textarea")).to_have_value("from the second tab")
        press(tab, "Clear all saved answers")
        expect(box.locator("textarea")).to_have_value("")
        expect(box.get_by_role("status")).to_be_empty()
        press(tab.locator(".live-summary"), "Undo")
        expect(box.locator("textarea")).to_have_value(RIGHT)


def test_format_1_is_written_and_read(page):
    key, stored = f"svmlib:answer:{FORMULA}", {"version": 1, "text": RIGHT, "status": "correct"}
    check(box := page.locator(f"#{FORMULA}"), RIGHT)
    assert json.loads(page.evaluate("key => localStorage[key]", key)) == stored
    for value, text in (json.dumps(stored | {"text": "C"}), "C"), ("{broken", ""):
        page.evaluate(
            "([key, value]) => { localStorage[key] = value; dispatchEvent(new Event('storage')) }",
            [key, value],
        )
        expect(box.locator("textarea")).to_have_value(text)


def test_a_phone_downloads_on_first_use_and_again_after_a_failure(browser, site_url, runtime):
    phone = {"viewport": {"width": PHONE, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_page(color_scheme="dark", **phone) as page:
        faults, asked = watch(page, site_url), []
        page.on("request", lambda r: asked.extend(re.findall(r"runtime/([a-z]+)", r.url)))
        visit(page, f"{site_url}book/try.html?text=a%3Da#a=a")
        box = page.locator(".live[data-name=notes]")
        expect(box.locator("textarea")).to_have_value("")
        assert asked == []

        page.route("**/runtime/sympy-*", lambda route: route.fulfill(body="cut short"))
        box.locator("textarea").fill("a = a")
        box.get_by_role("button", name="Check").tap()
        expect(box.get_by_role("status")).to_contain_text("download of Python failed")
        page.unroute_all()
        box.get_by_role("button", name="Check").tap()
        expect(box.locator(".live-progress:has(progress)")).to_contain_text(re.compile(r"\d MB"))
        expect(box.get_by_role("status")).to_contain_text("1 proved", timeout=PATIENCE_MS)

        examples = page.get_by_role("button", name="Try this").all()
        summaries = "1 proved, 1 refuted", "1 proved", "1 proved, 1 refuted"
        for example, summary in zip(examples, summaries, strict=True):
            example.tap()
            expect(box.locator(".verdict").first).to_have_text(summary)
        page.evaluate("MathJax.startup.promise.then(() => {})")
        assert faults + layout_faults(page) == []
    parts = json.loads((runtime / "parts.json").read_bytes())
    assert set(asked) == parts.keys() - {"numpy"} | {"parts"}
    assert sum(parts[name]["bytes"] for name in set(asked) - {"parts"}) <= 12e6


def test_on_a_slow_line_check_waits_for_its_script_and_the_text_is_kept(browser, site_url, runtime):
    with browser.new_page() as page:
        page.set_default_timeout(PATIENCE_MS)
        held = []
        page.route("**/live/page.js*", lambda route: held.append(route))
        page.goto(f"{site_url}book/dual.html", wait_until="commit")
        box = page.locator(f"#{FORMULA}")
        box.locator("textarea").fill(RIGHT)
        expect(box.get_by_role("button", name="Check")).to_be_disabled()
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()
        expect(check(box)).to_contain_text("Correct")


def test_from_a_folder_the_box_says_how_to_serve_the_book(open_page, site, runtime):
    with open_page("dual", base=site.as_uri() + "/", offline=True) as page:
        box = page.locator(f"#{FORMULA}")
        expect(box).to_contain_text("make serve")
        expect(check(box, RIGHT)).to_contain_text("make serve")


def test_each_library_comes_with_its_license(runtime):
    found = {path.stem for path in (runtime / "licenses").iterdir()}
    assert found >= {"pyodide", "python", "emscripten", "lark", "mpmath", "numpy", "sympy"}
