"""How long a reader of the site waits for a verdict, the model or the review. Needs Chromium."""

import os
import re
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import Locator, Page, sync_playwright

from itlessons import story
from tools.book.notebooks import ROOT
from tools.site.build import build_site
from tools.site.serve import open_server

from .checker import load_answers
from .measure import print_table

# Check clears the last verdict at once, so the one that the observer finds is new.
TIME_CHECK = """box => new Promise(resolve => {
    const started = performance.now();
    box.querySelector(".practice-check").click();
    const result = box.querySelector(".practice-result");
    new MutationObserver(() => {
        if (result.childElementCount) resolve((performance.now() - started) / 1000);
    }).observe(result, { childList: true });
})"""

TIME_READING = """(box, text) => new Promise(resolve => {
    const started = performance.now();
    const [field, reading] = [box.querySelector("textarea"), box.querySelector(".reading")];
    field.value = text;
    field.dispatchEvent(new Event("input"));
    new MutationObserver(() => {
        if (reading.ariaBusy !== "false") return;
        const tokens = reading.querySelectorAll(".token:not(.unscored)").length;
        resolve([tokens, (performance.now() - started) / 1000]);
    }).observe(reading, { attributes: true });
})"""

# Spread over the last hundred days, with one in five missed.
STORE_MARKS = """([ids, count]) => {
    localStorage.clear();
    for (let i = 0; i < count; i++) {
        const exercise = `review/${ids[i % ids.length]}`;
        const at = Math.round(Date.now() - (101 - (100 * i) / count) * 86400000);
        const mark = { kind: "mark", exercise, at, time: at, knew: i % 5 > 0 };
        localStorage.setItem(`itlessons:v2:${exercise}:${i}`, JSON.stringify(mark));
    }
}"""
LESSONS = sorted((ROOT / "book/en").glob("*.ipynb"))


def time_playground(page: Page) -> None:
    box = page.locator("#playground")
    started = time.perf_counter()
    box.get_by_role("button").first.click()
    box.locator(".token").first.wait_for()
    rows = [["the first, with loading", f"{time.perf_counter() - started:.2f}"]]
    words = story().split()
    for length in (5, 21, 85, 380):
        texts = [" ".join(words[100 * n :][:length]) for n in range(7)]
        tokens, seconds = zip(*(box.evaluate(TIME_READING, text) for text in texts), strict=True)
        rows.append([f"{statistics.median(tokens)} tokens", f"{statistics.median(seconds):.2f}"])
    print_table("Seconds to a perplexity in the playground", ["text", "median"], rows)


def time_review(page: Page, address: str) -> None:
    rows = []
    ids = re.findall(r'<details id=\\"(q-[\w-]+)', "".join(map(Path.read_text, LESSONS)))
    page.goto(address)
    for count in (0, 500, 10_000):
        page.evaluate(STORE_MARKS, [ids, count])
        session = page.context.new_cdp_session(page)
        seconds = []
        for _ in range(5):
            session.send("Network.clearBrowserCache")
            started = time.perf_counter()
            page.goto(address, wait_until="commit")
            page.locator(".review-card button").first.wait_for()
            seconds.append(time.perf_counter() - started)
        rows.append([f"{count:,}", f"{statistics.median(seconds):.2f}"])
    page.evaluate("localStorage.clear()")
    print_table("Seconds to the review's first card", ["stored marks", "median"], rows)


def seconds_to_verdict(box: Locator, code: str) -> float:
    box.get_by_role("textbox").press("ControlOrMeta+a")
    box.page.keyboard.insert_text(code)
    return box.evaluate(TIME_CHECK)


def time_page(page: Page) -> dict[str, list[float]]:
    seconds: dict[str, list[float]] = {}
    page.locator(".practice").first.wait_for()
    boxes = page.locator(".practice").all()
    seconds_to_verdict(boxes[0], "import torch")  # loads Python and the stand-in
    for box in boxes:
        name = box.get_attribute("data-name")
        for answer in load_answers():
            if answer["exercise"] == name:
                kind = "wrong" if answer["mistakes"] else "right"
                seconds.setdefault(kind, []).append(seconds_to_verdict(box, answer["code"]))
    return seconds


def run() -> None:
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if chromium is None:
        print("\nNo Chromium on PATH, so the verdicts in the page are not timed.")
        return
    seconds: dict[str, list[float]] = {"right": [], "wrong": []}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder) / "site"
        build_site(site=site)
        server = open_server(site)
        Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/en/playground.html")
        time_playground(page)
        time_review(page, f"http://127.0.0.1:{server.server_port}/en/review.html")
        for chapter in sorted(site.glob("en/[0-9]*.html")):
            if "data-name=" in chapter.read_text(encoding="utf-8"):
                page.goto(f"http://127.0.0.1:{server.server_port}/en/{chapter.name}")
                for kind, times in time_page(page).items():
                    seconds[kind] += times
        server.shutdown()
    rows = [
        [kind, len(s), f"{statistics.median(s):.2f}", f"{max(s):.2f}", sum(t >= 1 for t in s)]
        for kind, s in seconds.items()
    ]
    header = ["answers", "checks", "median", "slowest", "over a second"]
    print_table("Seconds from Check to the verdict, in Chromium", header, rows)
