// The review page: the next card that is due, and under it the interview's day and the Anki file.
import { append, appendButton, saveFile, whenChanged } from "../editors/dom.js";
import { damagedKeys, isBlocked, isSaved, read } from "../editors/records.js";
import { ankiText } from "./anki.js";
import { showExercise, showQuestion } from "./card.js";
import { ESSENTIALS } from "./deck.js";
import { saveInterview, saveMark, whyUnsaved } from "./marks.js";
import { EXERCISES, isDue, midnight, noonOf, readCards } from "./schedule.js";
import { language, say, sayDay } from "./words.js";

const NO_CARD = { id: "", shown: "", problem: "", mark: "" };

/** Returns the function that brings the page up to date. */
export function createPage(box) {
  box.replaceChildren();
  const alerts = Object.assign(append(box, "div"), { role: "alert" });
  const left = Object.assign(append(box, "p", "review-left"), { role: "status" });
  const card = Object.assign(append(box, "div", "review-card"), { tabIndex: -1 });
  const undo = append(box, "div", "practice-bar review-undo");
  const showInterview = createInterview(box);
  const anki = () => saveFile(`itlessons-${language}.txt`, ankiText(), "text/plain");
  const takeAlong = append(box, "div", "practice-bar");
  appendButton(takeAlong, say("anki"), anki);
  append(takeAlong, "span", "practice-status", say("anki_how"));

  // place.js carries this through a reload, Back and a change of edition.
  const state = new URLSearchParams(box.dataset.kept);
  const kept = {
    get: (key) => state.get(key) ?? "",
    set(values) {
      for (const [key, value] of Object.entries(values)) state.set(key, value);
      box.dataset.kept = state;
    },
  };
  const putOff = new Set();
  let showing = null;

  const showAlerts = whenChanged((texts) => {
    alerts.replaceChildren();
    for (const text of texts) append(alerts, "p", "practice-problem", text);
  });

  async function refresh() {
    const cards = await readCards();
    const unmet = ESSENTIALS.filter((id) => !cards.some((met) => met.id === id));
    const queue = inOrder(cards.filter(isDue), kept.get("learning") ? unmet : []).filter(
      (id) => !putOff.has(id),
    );
    left.textContent = queue.length ? say("left", { count: queue.length }) : "";
    showAlerts(problems());
    showInterview();
    // Another tab may have marked the question, but an exercise stays until the reader moves on.
    if (queue.includes(showing) || showing in EXERCISES) return;
    const id = queue.includes(kept.get("id")) ? kept.get("id") : queue[0];
    if (id !== kept.get("id")) kept.set({ ...NO_CARD, id: id ?? "" });
    showing = id ?? null;
    if (card.contains(document.activeElement)) card.focus({ preventScroll: true });
    window.MathJax?.typesetClear?.([card]);
    card.replaceChildren();
    if (!id) showRest(cards, unmet);
    else (id in EXERCISES ? showExercise : showQuestion)(card, id, kept, moveOn);
  }

  async function moveOn({ skipped, known }) {
    if (skipped) putOff.add(showing);
    offerUndo(showing, known);
    showing = null;
    kept.set(NO_CARD);
    await refresh();
    card.focus({ preventScroll: true });
    if (card.getBoundingClientRect().top < 0) box.scrollIntoView({ behavior: "instant" });
  }

  /** A slip of the thumb would otherwise hide a question for days. */
  function offerUndo(id, known) {
    undo.replaceChildren();
    if (!known) return;
    appendButton(undo, say("undo"), () => {
      saveMark(id, false, [known]);
      undo.replaceChildren();
      card.focus({ preventScroll: true });
    });
  }

  function showRest(cards, unmet) {
    const soonest = Math.min(...cards.map(({ due }) => due));
    if (!cards.length) append(card, "p", "", say("newcomer"));
    else if (cards.some(isDue)) append(card, "p", "", say("skipped"));
    else append(card, "p", "", say("rest", { day: sayDay(soonest) }));
    if (!unmet.length) return;
    const learn = () => {
      kept.set({ learning: "yes" });
      moveOn({});
    };
    const bar = append(card, "div", "practice-bar review-actions");
    appendButton(bar, say("learn", { count: unmet.length }), learn, "practice-check");
  }

  addEventListener("keydown", (event) => {
    const { target, key, repeat, altKey, ctrlKey, metaKey } = event;
    if (repeat || altKey || ctrlKey || metaKey) return;
    if (target !== document.body && !card.contains(target)) return;
    const name = key === " " ? "Space" : key;
    const button = [...card.querySelectorAll("button")].find((b) => b.ariaKeyShortcuts === name);
    // A second Space would scroll the question away.
    if (button || (name === "Space" && target.matches(".review-answer"))) event.preventDefault();
    button?.click();
  });
  return refresh;
}

/** Questions, new questions, exercises, and last what was missed, the oldest miss first. */
function inOrder(due, unmet) {
  const ids = (wanted) => due.filter(wanted).map(({ id }) => id);
  due.sort((a, b) => a.last.at - b.last.at);
  return [
    ...ids(({ id, last }) => last.knew && !(id in EXERCISES)),
    ...unmet,
    ...ids(({ id, last }) => last.knew && id in EXERCISES),
    ...ids(({ last }) => !last.knew),
  ];
}

function problems() {
  const damaged = damagedKeys().map((key) => say("damaged", { key }));
  return isBlocked() || !read().every(isSaved) ? [whyUnsaved(), ...damaged] : damaged;
}

function createInterview(box) {
  const bar = append(box, "div", "practice-bar review-interview");
  const field = append(append(bar, "label", "", say("interview")), "input");
  const note = Object.assign(append(bar, "span", "practice-status"), { role: "status" });
  Object.assign(field, { type: "date", max: "9999-12-31" });
  field.onchange = () => saveInterview(field.value);
  return () => {
    const day = read({ kind: "interview" })[0]?.day ?? "";
    if (document.activeElement !== field) field.value = day;
    const noon = noonOf(day);
    if (Number.isNaN(noon)) note.textContent = say("no_interview");
    else if (noon < midnight(Date.now())) note.textContent = say("interview_over");
    else if (noon < midnight(Date.now(), 1)) note.textContent = say("interview_today");
    else note.textContent = say("eve", { day: sayDay(midnight(noon, -1)) });
  };
}
