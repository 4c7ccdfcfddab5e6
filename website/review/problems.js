// A passed exercise comes back as a fresh pencil problem or drill task. Its first verdict is the mark.
import { chooseSeed } from "../drill/choice.js";
import { keyOf, parseSeed } from "../drill/seeds.js";
import { readAttempts, readTask } from "../drill/state.js";
import { createTask } from "../drill/task.js";
import { read } from "../editors/records.js";
import { showProblems } from "../pencil/static/widget.js";
import { EXERCISES } from "./schedule.js";

const load = async (file) => (await fetch(`_static/${file}`)).json();

/** `onState` is given a text from which, as `begun`, the same problem goes on. */
export async function showProblem(box, id, begun, { onState, onVerdict }) {
  if (!EXERCISES[id]) return onState(await showTask(box, parseSeed(begun), onVerdict));
  const kinds = (await load("pencil/chapter-6.json")).filter(({ name }) => name === EXERCISES[id]);
  const words = JSON.parse(document.getElementById("review").dataset.pencilWords);
  box.className = "pencil";
  box.dataset.kept = begun;
  new MutationObserver(() => onState(box.dataset.kept)).observe(box, { attributes: true });
  showProblems(box, words, kinds, onVerdict);
}

async function showTask(box, seed, onVerdict) {
  const { kinds } = await load("drill/tasks.json");
  if (seed === null) {
    do seed = chooseSeed(kinds, readAttempts(), null, Math.random);
    while (read({ exercise: keyOf(seed) }).length);
  }
  const task = createTask(box, { seed, kind: kinds[seed % kinds.length], onChange });
  function onChange() {
    task.show();
    const first = readTask(seed).attempts.at(-1);
    if (first) onVerdict(first.passed);
  }
  onChange();
  return seed;
}
