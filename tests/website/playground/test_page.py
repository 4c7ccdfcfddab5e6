"""The playground, as a reader uses it."""

import json
import math
import re

import pytest
from playwright.sync_api import expect

import itlessons as it
from tools.book.notebooks import BOOK
from website.notebooks import read_cells

from ..exercise import LOADING
from ..guard import watched
from .oracle import TEXTS, ids_of, load, run

pytestmark = pytest.mark.browser
LARGE = re.compile(r"\.(wasm|zip|npz)$|tokenizer\.json$")


class Playground:
    def __init__(self, page, course, edition="en"):
        page.goto(f"{course.url}{edition}/playground.html")
        self.page = page
        self.box = page.locator("#playground")
        self.field = self.box.locator("textarea").first
        self.start = self.box.locator("button").first
        self.totals = self.box.locator(".result")
        self.tokens = self.box.get_by_role("option")

    def load(self):
        self.start.click()
        self.settle()
        return self

    def settle(self):
        expect(self.box.locator('.reading[aria-busy="false"]')).to_be_visible(timeout=LOADING)

    def read(self, text):
        self.field.fill(text)
        self.settle()
        return numbers(self.totals.inner_text())


def numbers(text):
    found = re.findall(r"−?\d[\d,]*(?:\.\d+)?", text)
    return [float(number.replace(",", "").replace("−", "-")) for number in found]


@pytest.fixture(scope="module")
def playground(browser, runtime, course):
    with watched(browser, course, has_touch=True) as (page, faults):
        yield Playground(page, course).load()
    assert faults == []


@pytest.mark.parametrize("text", TEXTS)
def test_the_totals_are_those_of_transformers(playground, text):
    perplexity, tokens, size, bits, per_byte = playground.read(text)
    loss = run(text).loss.item()
    assert perplexity == pytest.approx(math.exp(loss), rel=1e-3, abs=0.051)
    assert tokens == len(ids_of(text)) - 1
    assert size == len(text.replace("<|endoftext|>", "").encode())
    assert bits == pytest.approx(loss * tokens / math.log(2), abs=0.06)
    assert per_byte == pytest.approx(bits / size, abs=0.01)
    assert "\ufffd" not in playground.box.inner_text()
    expect(playground.box.locator(".reading img, .tokens b")).to_have_count(0)
    assert playground.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_chosen_token_shows_its_whole_calculation(playground):
    text = "Thank you very much"
    playground.read(text)
    calculation = playground.box.locator(".calculation")
    playground.tokens.nth(2).tap()
    expect(calculation.locator("samp")).to_have_text("<|endoftext|>Thank")
    playground.box.get_by_role("listbox").press("ArrowRight")
    expect(playground.tokens.nth(3)).to_have_attribute("aria-selected", "true")
    expect(calculation.locator("samp")).to_have_text("<|endoftext|>Thank you")

    z = run(text).logits[0, 2].double().numpy()
    target = z[ids_of(text)[3]]
    q = it.normalize(math.e ** (z - z.max()))
    loss = -math.log(q[ids_of(text)[3]])
    wanted = [target, target + loss, loss, loss / math.log(2), it.entropy(q)]
    shown = numbers(" ".join(calculation.locator("dd").all_inner_texts()))
    assert shown == pytest.approx(wanted, abs=0.006)
    best = load()[1].decode(z.argmax()).replace(" ", "␣")
    expect(calculation.locator(".row").first).to_contain_text(f"{best}{q.max():.3f}")
    expect(playground.tokens.nth(3)).to_contain_text(f"{loss / math.log(2):.1f}")


def test_the_last_text_wins(playground):
    wanted = playground.read("A short one.")
    playground.field.fill("slow " * 100)
    playground.field.fill("")
    playground.field.press_sequentially("A short one.")
    playground.settle()
    assert numbers(playground.totals.inner_text()) == wanted


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "no token to score"),
        ("a" * 5001, "up to 5,000 characters"),
        (" a" * 513, "513 tokens, and the page takes up to 512"),
    ],
    ids=["empty", "characters", "tokens"],
)
def test_a_text_with_no_result_is_told_why(playground, text, said):
    playground.read(text)
    expect(playground.totals).to_contain_text(said)
    expect(playground.tokens).to_have_count(0)


@pytest.mark.more
def test_the_longest_text_is_scored(playground):
    text = " a" * 512
    assert playground.read(text)[:2] == pytest.approx([run(text).loss.exp().item(), 512], abs=0.051)


def test_each_experiment_gives_its_cells_perplexities(playground):
    cells = [c for c in read_cells(BOOK / "en/playground.ipynb") if "experiment" in c.tags]
    assert len(cells) == 9
    for cell in cells[1:-1]:
        box = playground.page.locator(f'[data-experiment="{cell.node.id}"]')
        box.get_by_role("button", name="Try it").click()
        printed = re.findall(r"perplexity (\S+)", cell.printed)
        expect(box.locator(".result b")).to_have_text([f"Perplexity {p}" for p in printed])

    box = playground.page.locator('[data-experiment="prompted"]')
    box.locator("textarea").first.fill("She drank some ")
    expect(box.locator(".result").last).not_to_contain_text("13.7")
    coffees = box.get_by_role("option", name=re.compile("coffee"))
    assert len({*coffees.all_inner_texts()}) == 1 and coffees.count() == 2

    box = playground.page.locator('[data-experiment="shuffled"]')
    box.get_by_role("button", name="Shuffle again").click()
    expect(box.locator(".result b").last).not_to_have_text("Perplexity 5,704.3")
    ordered, shuffled = (field.input_value() for field in box.locator("textarea").all())
    assert sorted(ordered.split()) == sorted(shuffled.split())


@pytest.mark.more
def test_saved_answers_run_on_the_logits(browser, runtime, course):
    in_torch = (
        "import torch.nn.functional as F\n"
        "def calculate_ppl_from_logits(logits, labels):\n"
        "    return F.cross_entropy(logits[0], labels[0]).exp().item()\n"
    )
    answers = [
        ("calculate_ppl_from_logits", "torch", in_torch),
        ("masked_perplexity", "numpy", "def masked_perplexity(logits, labels): return 7"),
        ("causal_perplexity", "numpy", "raise ValueError('<b>mine</b>')"),
    ]
    with watched(browser, course) as (page, faults):
        own = Playground(page, course).page.locator('[data-experiment="own-function"]')
        expect(own).to_contain_text("no saved answer yet", use_inner_text=True)
        for name, library, code in answers:
            exercise = f"06-logits-to-perplexity/{name}"
            record = {"kind": "answer", "exercise": exercise, "at": 1, "library": library}
            stored = [f"itlessons:v2:{exercise}:1", json.dumps(record | {"code": code})]
            page.evaluate("stored => localStorage.setItem(...stored)", stored)
        page.reload()
        own.get_by_role("button", name="Run my function").click()
        for said in (
            "✓ Yours gives 25.18",
            "✗ Yours gives 7, but the right value is 25.18",
            "<b>mine",
        ):
            expect(own).to_contain_text(said, timeout=LOADING)

        endless = json.dumps(record | {"at": 2, "code": "while True: pass"})
        page.evaluate("stored => localStorage.setItem(...stored)", [stored[0], endless])
        own.get_by_role("button", name="Run my function").click()
        own.get_by_role("button", name="Stop").click()
        page.locator("#playground textarea").fill("The keys are on the table.")
        expect(page.locator("#playground .result")).to_contain_text("70.2", timeout=LOADING)
    assert faults == []


@pytest.mark.more
def test_loading_waits_for_the_press_and_survives_a_failure(browser, runtime, course):
    with watched(browser, course) as (page, faults):
        fetched = []
        page.context.on("request", lambda request: fetched.append(request.url))
        playground = Playground(page, course, "zh")
        playground.field.fill("")
        page.wait_for_load_state("networkidle")
        assert not any(map(LARGE.search, fetched))
        stated = numbers(playground.start.inner_text())[0]

        page.context.route("**/weights.npz", lambda route: None, times=1)  # it never arrives
        with page.context.expect_event("request", lambda r: r.url.endswith("npz"), timeout=LOADING):
            playground.start.click()
        expect(playground.box.get_by_role("progressbar")).to_be_visible()
        playground.box.get_by_role("button", name="停止").click()
        expect(playground.box.get_by_role("alert")).to_contain_text("你停止了下载")

        page.context.route("**/weights.npz", lambda route: route.fulfill(body="cut"), times=1)
        playground.start.click()
        expect(playground.box.get_by_role("alert")).to_contain_text("没能加载", timeout=LOADING)

        playground.start.click()
        playground.read("my secret")
        expect(playground.tokens).to_have_count(3)
        large = {url.removeprefix(course.url) for url in filter(LARGE.search, fetched)}
        size = sum((course.folder / name).stat().st_size for name in large)
        assert stated == pytest.approx(size / 1e6, abs=1)

        fetched.clear()
        Playground(page, course).load()
        assert [url for url in fetched if "/model/" in url or "secret" in url] == []
        assert playground.field.input_value() == "my secret"
        licence = playground.box.get_by_role("link", name="licence").get_attribute("href")
        assert "Apache License" in (course.folder / "en" / licence).read_text(encoding="utf-8")
    assert faults == []
