"""No answer is lost: to Reset, another tab, an import or a download. Python stays unloaded."""

import json
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from ..exercise import IN_NATS, RIGHT, STUB, Exercise, checking
from ..guard import watched

pytestmark = [pytest.mark.browser, pytest.mark.more]

STORAGE = "({...localStorage})"
FILL_STORAGE = """() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size) } catch {}
    }
}"""
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("denied", "SecurityError") },
})"""


class Reader:
    def __init__(self, page, site):
        self.page, self.site = page, site

    def open(self, name):
        self.page.goto(f"{self.site.url}{name}.html")
        return Exercise(self.page, "entropy")

    def new_tab(self):
        return Reader(self.page.context.new_page(), self.site)

    def store_released(self, answers):
        self.open("en/index")
        stored = {f"itlessons:v1:{key}": json.dumps(value) for key, value in answers.items()}
        self.page.evaluate("stored => { Object.assign(localStorage, stored) }", stored)
        return stored

    def export(self):
        self.open("en/index")
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Export answers").click()
        return download.value.path().read_bytes()

    def import_(self, contents):
        """On the home page. Returns what the reader is told."""
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Import answers").click()
        file = {"name": "<b>.json", "mimeType": "application/json", "buffer": contents}
        chooser.value.set_files(file)
        return self.page.locator(".progress-outcome")

    def notebook(self):
        self.page.locator(".dropdown-download-buttons > button").click()
        with self.page.expect_download() as download:
            self.page.locator("a.btn-download-source-button").click()
        assert download.value.suggested_filename.endswith(".ipynb")
        notebook = nbformat.read(download.value.path(), as_version=4)
        nbformat.validate(notebook)
        return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


@contextmanager
def new_reader(browser, site):
    with watched(browser, site) as (page, faults):
        page.context.route("**/worker.js", lambda route: route.abort())
        yield Reader(page, site)
    assert faults == []


@pytest.fixture
def reader(browser, editors):
    with new_reader(browser, editors) as reader:
        yield reader


def answers_file(*records, **changes):
    whole = {"format": "itlessons-answers", "version": 2, "records": records}
    return json.dumps(whole | changes).encode()


def answer(code, **more):
    identity = {"kind": "answer", "exercise": "one/entropy", "library": "numpy"}
    return identity | {"at": 1000, "code": code} | more


def test_a_released_answer_survives_edits_and_a_reset_and_its_key_is_untouched(reader):
    released = reader.store_released(
        {"one/entropy": {"code": RIGHT, "passed": True}, "one/surprisal": {"passed": True}}
    )
    entropy = reader.open("en/one")
    expect(entropy.mark).to_be_visible()
    assert entropy.code == RIGHT
    expect(Exercise(reader.page, "surprisal").mark).to_be_hidden()  # a stub has earned nothing
    expect(entropy.box.locator(".practice-bar").get_by_role("button")).to_have_text(
        ["Check", "Reset"]
    )
    expect(entropy.box.locator("summary")).to_be_hidden()

    entropy.button("Reset").dblclick()
    assert entropy.code == STUB
    entropy.editor.press("ControlOrMeta+z")
    assert entropy.code == RIGHT
    entropy.write("# 我的 <b>draft</b>")
    entropy.button("Reset").click()

    entropy = reader.open("zh/one")
    assert entropy.code == STUB
    expect(entropy.mark).to_be_hidden()
    entropy.button("撤销重置").click()
    assert entropy.code == "# 我的 <b>draft</b>"
    expect(entropy.button("撤销重置")).to_be_hidden()
    entropy.versions().get_by_role("button").click()
    assert entropy.code == RIGHT
    expect(entropy.mark).to_be_visible()
    expect(entropy.versions().locator("pre")).to_have_text("# 我的 <b>draft</b>")
    assert reader.page.evaluate(STORAGE).items() >= released.items()


def test_two_tabs_keep_each_others_work(reader):
    first, second = reader.open("en/one"), reader.new_tab().open("zh/one")
    first.editor.press("ControlOrMeta+a")
    first.page.keyboard.type("first")
    expect(second.editor).to_have_text("first")
    second.write("second")
    expect(first.editor).to_have_text("second")
    first.editor.press("ControlOrMeta+z")
    assert first.code == "second"

    # A tab that the browser has frozen hears nothing, and then writes.
    deaf = reader.new_tab()
    deaf.page.add_init_script("addEventListener('storage', e => e.stopImmediatePropagation())")
    third = deaf.open("en/one")
    expect(third.editor).to_have_text("second")
    first.write("unheard")
    expect(second.editor).to_have_text("unheard")
    third.write("third")
    expect(first.editor).to_have_text("third")
    expect(first.versions().locator("pre")).to_have_text(["unheard", "second", "first"])


def test_import_merges_and_keeps_both_sides_of_a_conflict(reader, browser, editors):
    with new_reader(browser, editors) as elsewhere:
        elsewhere.store_released({"one/entropy": {"code": RIGHT, "passed": True}})
        elsewhere.open("en/two").write("# 别处")
        exported = elsewhere.export()
    reader.open("en/one").write(IN_NATS)
    Exercise(reader.page, "surprisal").write("here")
    reader.open("en/index")
    told = reader.import_(exported)
    expect(told).to_contain_text("Exercises and questions updated: 2")
    expect(told.get_by_role("link")).to_have_text(["entropy"])
    expect(reader.page.locator("#progress")).to_contain_text("1 of 3")

    merged = reader.page.evaluate(STORAGE)
    resaved = json.dumps(json.loads(exported), indent=1, sort_keys=True).replace("\n", "\r\n")
    expect(reader.import_(resaved.encode("utf-8-sig"))).to_contain_text("already has everything")
    assert reader.page.evaluate(STORAGE) == merged

    assert reader.open("en/two").code == "# 别处"
    entropy = reader.open("en/one")
    assert (entropy.code, Exercise(reader.page, "surprisal").code) == (RIGHT, "here")
    expect(entropy.mark).to_be_visible()
    expect(entropy.versions().locator("pre")).to_have_text([IN_NATS])


def test_other_libraries_other_kinds_and_a_fast_clock_fit_the_format(reader):
    attempt = {"kind": "attempt", "exercise": "drill/7", "at": 5, "mistakes": ["no-shift"]}
    records = [answer("future", at=4 * 10**12), answer("t", library="torch", passed=True), attempt]
    reader.open("en/index")
    expect(reader.import_(answers_file(*records))).to_contain_text("Imported")
    expect(reader.page.locator("#progress")).to_contain_text("1 of 3")
    assert json.loads(reader.export())["records"] == records
    entropy = reader.open("en/one")
    expect(entropy.editor).to_have_text("future")
    expect(entropy.mark).to_be_hidden()
    entropy.write("today")
    assert reader.open("en/one").code == "today"


def test_a_wrong_file_is_refused_whole(reader):
    reader.open("en/index")
    expect(reader.page.get_by_role("button", name="Import answers")).to_be_visible()
    expect(reader.page.get_by_role("button", name="Export answers")).to_be_hidden()
    before = reader.page.evaluate(STORAGE)
    good = answers_file(answer("x"))
    for contents, reason in [
        (b"", "not JSON"),
        (b"null", "not a file of answers"),
        (good[:-9], "cut short"),
        (b'{"cells": [], "nbformat": 4}', "not a file of answers"),
        (good.decode().encode("utf-16"), "not UTF-8"),
        (answers_file(answer("x"), version=3), "another version"),
        (answers_file(answer("x"), answer(7)), "record number 2 is damaged"),
        (answers_file(answer("x", kind="Answer")), "record number 1 is damaged"),
        (b" " * 20_000_001, "over 20 MB"),
        (answers_file(answer("x", at=2000), answer("y" * 6_000_000)), "full or blocked"),
    ]:
        told = reader.import_(contents)
        expect(told).to_contain_text(reason)
        expect(told).to_contain_text("Nothing was imported from <b>.json")
        assert reader.page.evaluate(STORAGE) == before


def test_the_downloaded_notebook_holds_this_pages_answers(reader):
    reader.store_released({"two/entropy": {"code": IN_NATS + 'check("entropy", entropy)\n'}})
    entropy = reader.open("zh/one")
    expect(entropy.editor).to_be_visible()
    stubs = reader.notebook()
    assert stubs[0].startswith(STUB)
    entropy.write(RIGHT + "# 熵")
    assert reader.notebook() == [RIGHT + "# 熵\n" + checking("entropy"), stubs[1]]
    entropy.write(RIGHT + checking("entropy"))
    assert reader.notebook() == [RIGHT + checking("entropy"), stubs[1]]
    expect(reader.open("en/two").editor).to_contain_text("np.log(p)")
    assert reader.notebook() == [IN_NATS + checking("entropy")]


def test_full_storage_is_said_and_loses_nothing_that_was_stored(reader):
    entropy = reader.open("en/one")
    reader.page.evaluate("localStorage['itlessons:v1:one/entropy'] = '{broken'")
    entropy.write("kept")
    reader.page.evaluate(FILL_STORAGE)
    reader.page.keyboard.type(" and more")
    expect(entropy.box.get_by_role("alert")).to_contain_text("is full")
    assert entropy.code == "kept and more"
    assert reader.new_tab().open("en/one").code == "kept"
    reader.page.evaluate("delete localStorage.filler")
    entropy.write("room again")
    expect(entropy.box.get_by_role("alert")).to_be_hidden()


def test_blocked_storage_is_said_and_the_editor_still_works(reader):
    # Late, since the theme's own first script needs the storage.
    reader.page.add_init_script(f"addEventListener('DOMContentLoaded', () => {BLOCK_STORAGE})")
    entropy = reader.open("en/one")
    entropy.write(RIGHT)
    expect(entropy.box.get_by_role("alert")).to_contain_text("blocks the site’s storage")
    entropy.button("Reset").click()
    entropy.button("Undo reset").click()
    assert reader.notebook()[0].startswith(RIGHT)
    reader.open("en/index")
    expect(reader.import_(answers_file(answer("x")))).to_contain_text("full or blocked")
    expect(reader.page.locator(".progress-count")).to_contain_text("cannot be kept")
