// What the review stores: marks, and the day of the interview. The schedule is worked out from them.
import { after } from "../editors/answers.js";
import { add, isBlocked, read } from "../editors/records.js";
import { say } from "./words.js";

export const PREFIX = "review/";

/** Emits "change" when this tab stores something. */
export const changes = new EventTarget();

/** `at` puts a record after the `earlier` ones even if the clock has gone back. */
function store(record, earlier, replaced) {
  const stored = { ...record, at: after(earlier.sort((a, b) => b.at - a.at)), time: Date.now() };
  add(stored, replaced);
  changes.dispatchEvent(new Event("change"));
  return stored;
}

/** Returns the record. To correct a slip of the finger, give the last one in `replaced`. */
export function saveMark(id, knew, replaced = []) {
  const exercise = PREFIX + id;
  const earlier = [...read({ exercise }), ...read({ kind: "interview" })];
  return store({ kind: "mark", exercise, knew }, earlier, replaced);
}

/** `day` is as in 2027-03-01, or empty for none. */
export function saveInterview(day) {
  const replaced = read({ kind: "interview" });
  const earlier = [...replaced, ...read({ kind: "mark" })];
  return store({ kind: "interview", exercise: `${PREFIX}interview`, day }, earlier, replaced);
}

export const whyUnsaved = () => say(isBlocked() ? "blocked" : "full");
