"""Old links to a moved section still lead to it. The book is an outline of chapters 8 to 9."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import expect

from tools.book.notebooks import BOOK, headings
from tools.site.build import BuildError, build_site
from website.notebooks import read_cells

from ..guard import watched
from ..hosting import hosted
from ..scratch import write_book

pytestmark = [pytest.mark.slow, pytest.mark.more]
OLD, NEW, CLINIC = "08-real-models", "08c-reporting", "09-when-it-looks-wrong"
# Each heading's cell, and the anchor that it had in English and in Chinese before the move.
WENT = {
    "dataset": ("a-dataset", "id9"),
    "trainer": ("hugging-face-s-trainer", "hugging-face-trainer"),
    "filtering": ("filtering-by-perplexity", "id10"),
    "prompt": ("an-answer-given-its-prompt", "id11"),
    "chat": ("chat-models", "id12"),
    "api": ("log-probabilities-from-an-api", "api"),
    "command": ("from-the-command-line", "id13"),
    "report": ("what-to-state-beside-a-perplexity", "id14"),
}
STAYED = {
    "memorised": ("memorised-text-against-new-text", "id8"),
    "exercises": ("exercises", "id15"),
    "test-yourself": ("test-yourself", "id16"),
    "remember": ("what-to-remember", "id17"),
}
EDITIONS = ("en", "zh")


def outline(edition, page):
    """The real page's cell ids and headings, with filler for all else."""
    cells = []
    for cell in read_cells(BOOK / edition / f"{page}.ipynb"):
        titles = [f"{'#' * level} {text}" for level, text in headings(cell)]
        cells.append(new_markdown_cell("\n\n".join([*titles, "Text. " * 60]), id=cell.node.id))
    return cells


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("moved")
    for edition in EDITIONS:
        pages = {page: outline(edition, page) for page in (OLD, NEW, CLINIC)}
        write_book(folder, {"index": ["# Home"], **pages}, languages=[edition])
    build_site(folder, folder / "sub-path", editors=False)
    with hosted(folder / "sub-path") as site:
        yield site


@pytest.mark.browser
@pytest.mark.parametrize("edition", EDITIONS)
def test_an_old_address_lands_on_the_new_place(browser, site, edition):
    places = {anchors[EDITIONS.index(edition)]: cell for cell, anchors in WENT.items()}
    places |= {
        "cell-id=chat": "chat",
        "cell-id%3Dprompt-table": "prompt-table",
        "cell-id=api-own": "api",  # replaced by a paragraph
    }
    with watched(browser, site) as (page, faults):
        for fragment, cell in places.items():
            page.goto(f"{site.url}{edition}/{OLD}.html#{fragment}", wait_until="commit")
            expect(page).to_have_url(f"{site.url}{edition}/{NEW}.html#cell-id={cell}")
            page.wait_for_load_state()
            anchor = f'[id="cell-id={cell}"]'
            expect(page.locator(f"{anchor} + h2, p{anchor}")).to_be_in_viewport()
        page.goto(f"{site.url}{edition}/{OLD}.html#cell-id=llama-cpp", wait_until="commit")
        expect(page).to_have_url(f"{site.url}{edition}/{CLINIC}.html#cell-id=disagree")
    assert faults == []


@pytest.mark.browser
def test_a_link_from_the_page_itself_is_forwarded_and_back_returns(browser, site):
    start = f"{site.url}en/{OLD}.html?q=text#cell-id=remember"  # both pages have this cell
    with watched(browser, site) as (page, faults):
        page.goto(start)
        expect(page.get_by_role("heading", name="What to remember")).to_be_in_viewport()
        assert page.url == start
        page.evaluate("location.hash = 'chat-models'")
        page.wait_for_url(f"{site.url}en/{NEW}.html?q=text#cell-id=chat")
        page.go_back()
        expect(page).to_have_url(start)
    assert faults == []


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_headings_that_stayed_keep_their_anchors(site, edition):
    html = (site.folder / edition / f"{OLD}.html").read_text(encoding="utf-8")
    page = BeautifulSoup(html, "html.parser")
    for cell, anchors in STAYED.items():
        anchor = anchors[EDITIONS.index(edition)]
        assert page.find(id=f"cell-id={cell}").find_parent("section")["id"] == anchor
        assert page.select(f'.bd-toc-nav a[href="#{anchor}"]')
    assert not any(page.find(id=anchor) for anchors in WENT.values() for anchor in anchors)


def test_a_move_to_a_missing_cell_fails_the_build(tmp_path):
    rest = [cell for cell in outline("en", NEW) if cell.id != "chat"]
    write_book(tmp_path, {"index": ["# Home"], OLD: ["# Old"], NEW: rest})
    with pytest.raises(BuildError, match=f"moved.toml: {NEW} has no cell chat"):
        build_site(tmp_path, tmp_path / "site", editors=False)
