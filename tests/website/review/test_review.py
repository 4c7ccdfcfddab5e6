"""Marking, sitting and the schedule."""

import csv
from datetime import timedelta
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from itlessons.exercises.drill import Task
from website.pencil.pool import chapter_pool

from ...released.names import RELEASED
from ..exercise import LOADING, Exercise
from ..guard import watched
from .driver import MONDAY, Review, mark, milliseconds

pytestmark = pytest.mark.browser


@pytest.fixture
def review(browser, runtime, course):
    with watched(browser, course, timezone_id="UTC", has_touch=True) as (page, faults):
        yield Review(page, course)
    assert faults == []


def test_a_mark_in_a_lesson_comes_back_in_either_edition(review):
    page = review.open(0, "en/essentials.html").page
    fold = page.locator("#q-entropy-formula")
    expect(fold.get_by_role("button")).to_have_count(0)
    fold.locator("summary").tap()
    fold.get_by_role("button", name="I knew it").tap()
    expect(fold.get_by_role("status")).to_have_text("It comes back on Thursday, March 4.")
    fold.get_by_role("button", name="Not yet").tap()  # the first tap was a slip
    expect(review.badge).to_have_text("1 due")
    assert [record["knew"] for record in review.stored()] == [False]
    page.emulate_media(media="print")
    expect(page.locator(".review-marks:visible, #q-entropy-formula:visible")).to_have_count(0)
    page.emulate_media(media="screen")

    review.open(name="en/index.html")
    expect(page.locator("#due")).to_have_text("Due for review today: 1")
    review.open(name="zh/review.html")
    expect(review.card).to_contain_text("熵的公式是什么")
    expect(review.card.locator("mjx-container:visible")).to_have_count(0)
    review.button("显示答案").dblclick()  # which must not press the button that takes its place
    expect(review.card.locator("mjx-container:visible")).to_have_count(1)
    page.reload()
    expect(review.card.get_by_role("link")).to_have_attribute(
        "href", "essentials.html#cell-id=formulas"
    )
    review.button("记得").tap()
    page.get_by_role("button", name="把上一题改为").tap()
    assert review.sit() == ["q-entropy-formula"]
    assert [record["knew"] for record in review.stored()] == [False, False, True]
    expect(review.card).to_contain_text("3月2日")  # a miss is asked again the next day
    expect(review.badge).to_be_empty()


def test_a_newcomers_month(review):
    review.open(0).button("Learn the essentials").click()
    expect(review.left).to_have_text("Left today: 34")
    first = review.sit(missing=["q-entropy-formula"])
    assert len(set(first)) == 34 and first[0] == first[-1] == "q-entropy-formula"

    days = {"q-entropy-formula": [0], "q-five-steps": [0]}
    for day in range(1, 31):
        told = review.card.inner_text()
        review.wait_until(day - 0.5)  # in the morning
        asked = review.sit()
        date = MONDAY + timedelta(days=day)
        assert bool(asked) == (f"Come back on {date:%A, %B} {date.day}." in told)
        for id in days.keys() & asked:
            days[id].append(day)
    missed, known = ([b - a for a, b in pairwise(seen)] for seen in days.values())
    assert missed[0] == 1 < known[0] and len(missed) > len(known) >= 2
    assert missed == sorted(missed) and known == sorted(set(known))


@pytest.mark.more
@pytest.mark.parametrize(
    ("interview", "eve"), [("2027-03-03", 1), ("2027-03-02", 0), ("2027-03-01", 0)]
)
def test_all_that_was_met_comes_back_before_the_interview(review, interview, eve):
    review.open(0).store(*(mark("q-kl", day) for day in (-60, -50, -30, -1)), mark("q-dpo", 0))
    review.open()
    assert review.sit() == []
    review.page.get_by_label("My interview is on").fill(interview)
    said = "today" if interview == "2027-03-01" else f"March {1 + eve}."
    expect(review.page.locator(".review-interview")).to_contain_text(said)
    assert review.open(eve).sit(missing=["q-kl"]) == ["q-kl", "q-dpo", "q-kl"]
    assert review.open(eve).sit() == []
    review.open(5)
    expect(review.page.locator(".review-interview")).to_contain_text("has passed")


@pytest.mark.more
def test_a_passed_exercise_comes_back_as_a_problem_whose_verdict_is_its_mark(review):
    page = review.open(0).page
    passed = {
        "kind": "answer",
        "at": milliseconds(0),
        "library": "numpy",
        "code": "",
        "passed": True,
    }
    review.store(
        passed | {"exercise": "06-logits-to-perplexity/masked_perplexity"},
        passed | {"exercise": "essentials/calculate_ppl_from_logits", "at": milliseconds(0) + 1},
        passed | {"exercise": "06-logits-to-perplexity/log_softmax", "passed": False},
    )
    expect(review.open().card).to_contain_text("Nothing is due")
    expect(review.open(3).left).to_have_text("Left today: 2")

    def solve_by_pencil(error):
        pencil = review.card.locator(".pencil[data-kind=masked_perplexity]")
        number = int(pencil.get_attribute("data-kept").split("problem=")[1].split("&")[0])
        (kind,) = (k for k in chapter_pool(6, "en") if k["name"] == "masked_perplexity")
        pencil.get_by_role("textbox").fill(f"{kind['problems'][number]['answer'] + error:.2f}")
        page.keyboard.press("Enter")
        verdict = pencil.get_by_role("status").inner_text()
        if error:
            page.reload()  # as after following its link, and coming back
            expect(pencil.get_by_role("status")).to_have_text(verdict)
        review.button("Next").click()

    solve_by_pencil(error=5)
    expect(review.card.locator(".drill-head")).to_be_visible()
    task = Task(int(review.kept("problem")))
    review.open()  # the task is the same, so a draft is not lost
    expect(review.card.locator(".drill-head")).to_contain_text(str(task.seed))
    exercise = Exercise(page, task.name)
    exercise.check(task.solution("numpy"))
    expect(review.card).to_contain_text("Marked “I knew it”", timeout=LOADING)
    exercise.check(f"{task.name} = lambda *arguments: 0")  # only the first verdict counts
    review.button("Next").click()
    solve_by_pencil(error=0)
    expect(review.card).to_contain_text("Come back on Friday, March 5")
    marks = [(record["exercise"], record["knew"]) for record in review.stored()]
    assert sorted(marks) == [
        ("review/calculate_ppl_from_logits", True),
        ("review/masked_perplexity", False),
        ("review/masked_perplexity", True),
    ]


@pytest.mark.more
@pytest.mark.parametrize("edition", RELEASED["editions"])
def test_every_question_fits_a_phone_and_goes_to_anki(review, edition):
    name = f"{edition}/review.html"
    review.open(0, name).store(*(mark(id, 0, knew=False) for id in RELEASED["questions"]))
    page = review.open(0, name).page
    while review.kept("id"):
        page.keyboard.press("Space")
        expect(review.card.locator(".math:not(:has(mjx-container))")).to_have_count(0)
        expect(review.card.locator("mjx-merror")).to_have_count(0)
        assert review.card.locator(".review-answer a[href*='.html']").count() > 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        expect(review.card.get_by_role("button").first).to_be_in_viewport()
        page.keyboard.press("1")
    assert len(review.stored()) == 2 * len(RELEASED["questions"])

    with page.expect_download() as download:
        page.get_by_role("button", name="Anki").click()
    with download.value.path().open(encoding="utf-8", newline="") as file:
        notes = [row for row in csv.reader(file, delimiter="\t") if not row[0].startswith("#")]
    backs = {guid[guid.index("q-") :]: back for guid, _, back, _ in notes}
    assert backs.keys() == set(RELEASED["questions"])
    assert r"\(H(X) = -\sum_x p(x) \log_2 p(x)\)" in backs["q-entropy-formula"]
    assert all(f'href="{review.site.url}{edition}/' in back for back in backs.values())


@pytest.mark.more
def test_the_drills_questions_can_be_marked(review):
    attempt = {"kind": "attempt", "exercise": "drill/drill_1", "at": 1}
    review.open(0).store(attempt)
    page = review.open(name="en/drill.html?seed=1").page
    for fold in page.locator("#q-nan-at-padding"), page.locator("#q-accuracy"):
        fold.locator("summary").click()
        fold.get_by_role("button", name="Not yet").click()
    expect(review.badge).to_have_text("2 due")
