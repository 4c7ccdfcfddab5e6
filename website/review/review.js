// The entry point, on every page: the marks under its answers, and the number due.
import { append, appendButton } from "../editors/dom.js";
import { isSaved, onChangeElsewhere } from "../editors/records.js";
import { changes, saveMark, whyUnsaved } from "./marks.js";
import { isDue, readCards } from "./schedule.js";
import { say, sayDay } from "./words.js";

function addMarks(fold) {
  const bar = append(fold, "div", "practice-bar review-marks");
  const buttons = [true, false].map((knew) =>
    appendButton(bar, say(knew ? "knew" : "not_yet"), () => mark(knew)),
  );
  const status = Object.assign(append(bar, "span", "practice-status"), { role: "status" });
  let given = []; // the mark since the fold was opened, which a second tap replaces

  async function mark(knew) {
    given = [saveMark(fold.id, knew, given)];
    buttons.forEach((button, place) => (button.ariaPressed = String(knew === (place === 0))));
    if (!isSaved(given[0])) return status.replaceChildren(whyUnsaved());
    const card = (await readCards()).find(({ id }) => id === fold.id);
    const text = isDue(card) ? say("back_now") : say("back_on", { day: sayDay(card.due) });
    status.replaceChildren();
    append(status, "a", "", text).href = "review.html";
  }

  fold.addEventListener("toggle", () => {
    if (fold.open) return;
    given = [];
    buttons.forEach((button) => (button.ariaPressed = null));
    status.replaceChildren();
  });
}

const home = document.getElementById("due");
const badges = [...document.querySelectorAll(".bd-sidenav a")]
  .filter((link) => /\/review(\.html)?$/.test(link.pathname))
  .map((link) => append(link, "span", "review-badge"));

async function showDue() {
  const count = (await readCards()).filter(isDue).length;
  for (const badge of badges) badge.textContent = count ? say("badge", { count }) : "";
  home?.replaceChildren();
  if (home && count) append(home, "a", "", say("due", { count })).href = "review.html";
}

/** Call `refresh` now, and whenever what is due may have changed. */
function follow(refresh) {
  changes.addEventListener("change", refresh);
  onChangeElsewhere(refresh);
  document.addEventListener("visibilitychange", refresh); // the tab may have been left overnight
  refresh();
}

document.querySelectorAll('.bd-article details[id^="q-"]').forEach(addMarks);
follow(showDue);
document.getElementById("progress")?.addEventListener("imported", showDue);

const box = document.getElementById("review");
if (box) import("./page.js").then(({ createPage }) => follow(createPage(box)));
