"""No mark is lost: to another tab, an import, the storage or the clock."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ..drill.driver import Drill
from ..guard import watched
from .driver import Review, mark

pytestmark = [pytest.mark.browser, pytest.mark.more]


@pytest.fixture
def review(browser, runtime, course):
    with watched(browser, course, timezone_id="UTC") as (page, faults):
        yield Review(page, course).open(0)
    assert faults == []


def test_an_older_file_undoes_no_mark_and_a_new_browser_gets_them_all(review, browser):
    home = Drill(review.page, review.site)
    review.store(mark("q-kl", 0, knew=False))
    older = home.export_records()
    assert review.open(1).sit() == ["q-kl"]
    review.page.get_by_label("My interview is on").fill("2027-04-01")
    home.import_records(
        [*older, mark("q-kl", 0.5, knew=False), mark("q-not-written-yet", 0, False)]
    )
    expect(review.open().card).to_contain_text("Nothing is due")
    told = review.card.inner_text()

    records = home.export_records()
    with watched(browser, review.site, timezone_id="UTC") as (page, _):
        other = Review(page, review.site).open(1)
        Drill(page, review.site).import_records(records)
        assert other.open().card.inner_text() == told
        expect(page.get_by_label("My interview is on")).to_have_value("2027-04-01")
        assert other.stored() == review.stored()


def test_another_tab_follows(review):
    review.store(mark("q-kl", -2, knew=False), mark("q-dpo", -1, knew=False))
    review.open()
    other = Review(review.page.context.new_page(), review.site).open()
    assert other.answer() == "q-kl"
    expect(review.left).to_have_text("Left today: 1")
    assert review.answer() == "q-dpo"
    expect(other.card).to_contain_text("Nothing is due")


def test_released_stores_and_files_open(review):
    released = Path(__file__).parents[1] / "drill/released_export.json"
    records = json.loads(released.read_text(encoding="utf-8"))["records"]
    first = ["itlessons:v1:06-logits-to-perplexity/log_softmax", '{"code": "x", "passed": true}']
    review.page.evaluate("stored => localStorage.setItem(...stored)", first)
    home = Drill(review.page, review.site)
    home.import_records(records)
    expect(review.open().card).to_contain_text("You passed log_softmax")
    expect(review.alerts).to_be_empty()
    review.button("Skip for now").click()
    expect(review.card).to_contain_text("what you skipped")
    exported = home.export_records()
    assert len(exported) == len(records) + 1 and all(record in exported for record in records)


@pytest.mark.parametrize(
    "damage", [{"knew": "yes"}, {"time": None}, {"kind": "interview", "day": "<b>"}]
)
def test_a_damaged_record_is_named_and_harms_no_other(review, damage):
    damaged = mark("<img src=x>", 0) | damage
    told = Drill(review.page, review.site).import_records([mark("q-dpo", 0), damaged])
    expect(told).to_contain_text("record number 2 is damaged")
    review.store(damaged, mark("q-kl", 0, knew=False))
    expect(review.open().alerts).to_contain_text("itlessons:v2:review/<img src=x>:")
    assert review.sit() == ["q-kl"]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("Storage.prototype.setItem = () => { throw new Error('quota') }", "is full"),
        ("Object.defineProperty(window, 'localStorage', { get() { throw Error() } })", "blocks"),
    ],
)
def test_a_refused_mark_is_said_plainly(browser, runtime, course, script, said):
    with watched(browser, course) as (page, _):  # the theme's own script fails without storage
        page.add_init_script(script)
        review = Review(page, course).open(0)
        review.button("Learn the essentials").click()
        review.answer()
        expect(review.left).to_have_text("Left today: 33")
        expect(review.alerts).to_contain_text(said)
        review.open(name="en/11-interview.html#cell-id=q-kl")
        page.locator("#q-kl").get_by_role("button", name="I knew it").click()
        expect(page.locator("#q-kl")).to_contain_text(said)


@pytest.mark.parametrize("wrong_day", [3000, -3000])
def test_a_mark_made_on_a_wrong_clock_hides_nothing(review, wrong_day):
    review.store(mark("q-kl", -1, knew=False))
    assert review.open(wrong_day).sit() == ["q-kl"]
    assert review.open(0).sit() == ["q-kl"]
    assert review.open(0).sit() == []
    assert review.open(91).sit() == ["q-kl"]
    assert [record["knew"] for record in review.stored()] == [False, True, True, True]


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "Pacific/Pago_Pago", "America/New_York"])
def test_another_time_zone_moves_a_question_by_hours_only(browser, runtime, course, zone):
    with watched(browser, course, timezone_id=zone) as (page, _):
        review = Review(page, course).open(0)
        review.store(mark("q-kl", 12))  # New York's clocks change the day after
        assert review.open(14).sit() == []
        assert review.open(15).sit() == ["q-kl"]
