"""Drive the review page of the real site, on a clock that the test moves."""

import json
from datetime import UTC, datetime, timedelta
from operator import itemgetter
from urllib.parse import parse_qs

from playwright.sync_api import expect

MONDAY = datetime(2027, 3, 1, 20, tzinfo=UTC)


def milliseconds(day):
    return int((MONDAY + timedelta(days=day)).timestamp() * 1000)


def mark(id, day, knew=True):
    when = milliseconds(day)
    return {"kind": "mark", "exercise": f"review/{id}", "at": when, "time": when, "knew": knew}


class Review:
    def __init__(self, page, site):
        self.page, self.site = page, site
        self.card = page.locator(".review-card")
        self.left = page.locator(".review-left")
        self.alerts = page.locator("#review > [role=alert]")
        self.badge = page.locator(".review-badge")

    def set_day(self, day):
        self.page.clock.set_fixed_time(MONDAY + timedelta(days=day))

    def open(self, day=None, name="en/review.html"):
        if day is not None:
            self.set_day(day)
        self.page.goto("about:blank")  # a new visit, and no reload
        self.page.goto(self.site.url + name)
        if "review" in name:
            expect(self.card).not_to_be_empty()
        return self

    def wait_until(self, day):
        """The reader comes back to a tab that was left open."""
        self.set_day(day)
        self.page.evaluate("async () => document.dispatchEvent(new Event('visibilitychange'))")

    def store(self, *records):
        self.page.evaluate(
            """records => records.forEach((record) => localStorage.setItem(
                `itlessons:v2:${record.exercise}:${Math.random()}`, JSON.stringify(record)))""",
            records,
        )

    def stored(self, kind="mark"):
        values = self.page.evaluate("Object.entries(localStorage)")
        records = [json.loads(value) for key, value in values if key.startswith("itlessons:v2:")]
        return sorted((r for r in records if r["kind"] == kind), key=itemgetter("at", "exercise"))

    def kept(self, key):
        return parse_qs(self.page.locator("#review").get_attribute("data-kept")).get(key, [None])[0]

    def button(self, name):
        return self.card.get_by_role("button", name=name)

    def answer(self, knew=True):
        """By keyboard. Returns the question's id."""
        id = self.kept("id")
        self.page.keyboard.press("Space")
        self.page.keyboard.press("1" if knew else "2")
        expect(self.card.locator(".review-answer")).to_be_hidden()
        return id

    def sit(self, missing=()):
        """Answer until nothing is left, and miss each of these once. Returns the ids as asked."""
        asked = []
        while id := self.kept("id"):
            asked.append(self.answer(knew=id not in missing or id in asked))
        return asked
