// A passed exercise comes back as a fresh pencil problem or drill task. Its first verdict is the mark.
import { chooseSeed } from "../drill/choice.js";
import { keyOf, parseSeed } from "../drill/seeds.js";
import { readAttempts, readTask } from "../drill/state.js";
import { createTask } from "../drill/task.js";
import { read } from "../editors/records.js";
import { showProblems } from "../pencil/static/widget.js";
import { EXERCISES } from "./schedule.js";

const load = async (file) => (await fetch(`_static/${file}`)).json();

/** Resolves to the task's seed, if it is one. Give that as `begun` to go on after a reload. */
export async function showProblem(box, id, begun, onVerdict) {
  if (!EXERCISES[id]) return showTask(box, parseSeed(begun), onVerdict);
  const kinds = (await load("pencil/chapter-6.json")).filter(({ name }) => name === EXERCISES[id]);
  const words = JSON.parse(document.getElementById("review").dataset.pencilWords);
  box.className = "pencil";
  showProblems(box, words, kinds, onVerdict);
  return "";
}

async function showTask(box, seed, onVerdict) {
  const { kinds } = await load("drill/tasks.json");
  if (seed === null || readTask(seed).attempts.length) {
    do seed = chooseSeed(kinds, readAttempts(), null, Math.random);
    while (read({ exercise: keyOf(seed) }).length);
  }
  let judged = false;
  const task = createTask(box, { seed, kind: kinds[seed % kinds.length], onChange });
  function onChange() {
    task.show();
    const first = readTask(seed).attempts.at(-1);
    if (judged || !first) return;
    judged = true;
    onVerdict(first.passed);
  }
  task.show();
  return seed;
}
