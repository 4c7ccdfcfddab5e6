// A task's clock, and the switch that turns it off.
import { recall, remember } from "../editors/choices.js";
import { append } from "../editors/dom.js";
import { isAwaited } from "../editors/python.js";
import { readTask, saveClock } from "./state.js";
import { say } from "./words.js";

const CHOICE = "itlessons:timer";

export function formatTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Returns a function that gives an attempt's time: null if the timer is off or has stopped. */
export function createClock(head, seed) {
  const label = append(head, "label", "drill-timer");
  const toggle = Object.assign(append(label, "input"), { type: "checkbox" });
  label.append(say("timer"));
  const face = Object.assign(append(head, "span", "drill-clock"), { role: "timer" });
  const note = append(head, "span", "drill-clock-note practice-status");
  let round = null;
  let spent = 0; // seconds
  let since = null; // when the time was last counted, or null while it does not run

  // It is stored every second, since a tab that crashes gets no chance to save.
  function tick() {
    if (!head.isConnected) return null; // the review has gone on to its next card
    const task = readTask(seed);
    const now = performance.now();
    const counted = spent + (now - (since ?? now)) / 1000;
    // Two windows on one task each count the same seconds, so theirs are not added together.
    spent = task.passed || task.round !== round ? task.seconds : Math.max(counted, task.seconds);
    round = task.round;
    const seconds = Math.floor(spent);
    if (seconds > task.seconds) saveClock(seed, round, seconds);

    const state = task.passed ? "stopped" : isAwaited() ? "waiting" : "running";
    since = state === "running" && !document.hidden ? now : null;
    toggle.checked = recall(CHOICE) !== "off";
    face.hidden = note.hidden = !toggle.checked;
    face.textContent = formatTime(seconds);
    if (note.dataset.state !== state) note.textContent = say(`clock_${state}`);
    note.dataset.state = state;
    return toggle.checked && !task.passed ? seconds : null;
  }

  toggle.onchange = () => {
    remember(CHOICE, toggle.checked ? "on" : "off");
    tick();
  };
  document.addEventListener("visibilitychange", tick);
  setInterval(tick, 250);
  tick();
  return tick;
}
