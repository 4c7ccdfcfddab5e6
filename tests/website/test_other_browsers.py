"""A reader's first visit to each part of the site, in Firefox and in WebKit."""

import shutil

import pytest

from .conftest import unavailable
from .webdriver import CONTROL, ENTER, firefox, webkit

pytestmark = pytest.mark.more
BROWSERS = {  # how to start it, its program's names, and its Debian packages
    "firefox": (firefox, ("firefox-esr", "firefox"), "firefox-esr"),
    "webkit": (webkit, ("WebKitWebDriver",), "webkit2gtk-driver xvfb xauth"),
}
BOX = '.practice[data-name="surprisal"]'
ANSWER = "import math; surprisal = lambda p: -math.log2(p)"
HOLDS_ANSWER = f"document.querySelector('{BOX} .cm-content').textContent === '{ANSWER}'"
IS_PASSED = f"document.querySelector('{BOX} .practice-mark').offsetWidth > 0"
FINDS_CHAPTER_4 = """[...document.querySelectorAll('a[href*="04-cross-entropy-and-kl"]')]
    .find((link) => link.offsetWidth && /Huffman/.test((link.closest("li") ?? link).innerText))
    ?.href"""


@pytest.fixture(params=BROWSERS)
def tab(request, tmp_path):
    start, names, packages = BROWSERS[request.param]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None or (start is webkit and not shutil.which("xvfb-run")):
        unavailable(f"No {request.param} to drive. On Debian: `sudo apt install {packages}`.")
    with start(program, tmp_path) as tab:
        yield tab


def test_a_first_visit(tab, runtime, course):
    chapter = f"{course.url}en/01-entropy.html"
    tab.open(chapter)
    tab.wait_for("!document.querySelector('.bd-article .math:not(:has(mjx-container))')")
    assert tab.evaluate("document.querySelectorAll('.bd-article mjx-container').length") > 20
    assert tab.evaluate("[...document.images].every((image) => image.naturalWidth)")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    tab.evaluate("document.fonts.ready.then(() => null)")
    tab.wait_for("!document.querySelector('span.math[data-more]')")  # none needs to scroll

    tab.focus(f"{BOX} .cm-content")
    assert not tab.evaluate(IS_PASSED)
    tab.type("a", holding=CONTROL)
    tab.type(ANSWER)
    tab.wait_for(HOLDS_ANSWER)
    tab.focus(f"{BOX} .practice-check")
    tab.type(ENTER)
    verdict = f"{BOX} .practice-result :is(.practice-verdict, .practice-problem)"
    said = tab.wait_for(f"document.querySelector('{verdict}')?.innerText")
    assert tab.evaluate(IS_PASSED), said

    tab.open(f"{course.url}en/index.html")
    assert not tab.evaluate(FINDS_CHAPTER_4)
    tab.focus(".search-button__button")
    tab.type(ENTER)
    tab.wait_for("document.activeElement.matches('input')")
    tab.type("Huffman" + ENTER)
    tab.wait_for(FINDS_CHAPTER_4)

    tab.open(chapter)
    tab.focus(f"{BOX} .cm-content")
    tab.wait_for(HOLDS_ANSWER)
    assert tab.evaluate(IS_PASSED)


def test_the_playground(tab, runtime, course):
    totals = "document.querySelector('#playground .result').innerText"
    tab.open(f"{course.url}en/playground.html")
    tab.focus("#playground button")
    tab.type(ENTER)
    tab.wait_for(f"{totals}.includes('Perplexity 25.2')")
    tab.focus("#playground textarea")
    tab.type("a", holding=CONTROL)
    tab.type("The keys are on the table.")
    tab.wait_for(f"{totals}.includes('Perplexity 70.2')")
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_review(tab, runtime, course):
    left = "document.querySelector('.review-left').innerText"
    tab.open(f"{course.url}en/review.html")
    tab.focus(".review-card button")
    tab.type(ENTER)
    tab.wait_for(f"{left} === 'Left today: 34'")
    tab.type(" ")
    tab.wait_for("document.querySelector('.review-answer mjx-container').offsetWidth")
    tab.type("1")
    tab.wait_for(f"{left} === 'Left today: 33'")
