// One card of a sitting. `done` hears when the reader has finished with it: whether they `skipped`
// it, and the mark if it was `known`.
import { recall, remember } from "../editors/choices.js";
import { append, appendButton } from "../editors/dom.js";
import { copyQuestion } from "./deck.js";
import { saveMark } from "./marks.js";
import { say } from "./words.js";

// The next button appears under the finger, so a double tap must not press it too.
function appendAction(bar, label, key, act, className = "") {
  const button = appendButton(bar, say(label), (event) => event.detail > 1 || act(), className);
  button.ariaKeyShortcuts = key;
  return button;
}

async function typeset(element) {
  await window.MathJax?.startup?.promise;
  await window.MathJax?.typesetPromise?.([element]);
}

/** Think, reveal, mark. `kept` holds what must outlast a reload. */
export function showQuestion(card, id, kept, done) {
  const { title, front, back } = copyQuestion(id);
  append(card, "p", "practice-note", title);
  card.append(front, back);
  front.className = "review-question";
  Object.assign(back, { className: "review-answer", hidden: true, tabIndex: -1 });
  const bar = append(card, "div", "practice-bar review-actions");

  function reveal() {
    kept.set({ shown: "yes" });
    back.hidden = false;
    bar.replaceChildren();
    appendAction(bar, "knew", "1", () => done({ known: saveMark(id, true) }));
    appendAction(bar, "not_yet", "2", () => {
      saveMark(id, false);
      done({});
    });
  }

  const press = () => {
    reveal();
    back.focus({ preventScroll: true }); // so that a screen reader reads it
  };
  if (kept.get("shown")) reveal();
  else appendAction(bar, "reveal", "Space", press, "practice-check");
  append(card, "p", "practice-note review-keys", say("keys"));
  typeset(card);
}

/** The card stays after its verdict, so that the reader can study that. */
export async function showExercise(card, id, kept, done) {
  append(card, "p", "practice-note", say("exercise", { name: id }));
  const holder = append(card, "div");
  const status = Object.assign(append(card, "p", "practice-note"), { role: "status" });
  const bar = append(card, "div", "practice-bar review-actions");
  const button = appendAction(bar, "skip", null, () => done({ skipped: !kept.get("mark") }));
  const unfinished = `itlessons:review:${id}`; // a problem that has no verdict waits for the reader

  function showMark() {
    if (!kept.get("mark")) return;
    status.textContent = say("marked", { mark: say(kept.get("mark")) });
    button.textContent = say("next");
  }

  function onState(problem) {
    if (!holder.isConnected) return;
    kept.set({ problem });
    if (!kept.get("mark")) remember(unfinished, problem);
  }

  function onVerdict(passed) {
    if (!holder.isConnected || kept.get("mark")) return;
    kept.set({ mark: passed ? "knew" : "not_yet" });
    remember(unfinished, "");
    saveMark(id, passed);
    showMark();
  }

  showMark();
  try {
    const { showProblem } = await import("./problems.js");
    const begun = kept.get("problem") || (recall(unfinished) ?? "");
    await showProblem(holder, id, begun, { onState, onVerdict });
  } catch {
    append(holder, "p", "practice-problem", say("no_problem"));
  }
}
