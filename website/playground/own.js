// The reader's saved answers, run on the logits of their text. Nothing runs until they ask.
import { byAnswer } from "../editors/answers.js";
import { onChangeElsewhere, read } from "../editors/records.js";
import { button, html, tr } from "../../itlessons/plots/explore/web/kit.js";
import { createGate } from "./gate.js";
import { ask, changes, state, withdraw } from "./queue.js";
import { explain, refusal } from "./reading.js";

const EXERCISE =
  /^(06-logits-to-perplexity|essentials)\/(calculate_ppl_from_logits|perplexity_from_logits|(masked|causal)_perplexity)$/;

const savedAnswers = () =>
  [...byAnswer(read()).values()]
    .map(([newest]) => newest)
    .filter(({ exercise, code }) => EXERCISE.test(exercise) && code?.trim());

/** `field` holds the text. `onStart` hears that the model is wanted. */
export function showOwn(box, field, onStart) {
  const none = html("p", {}, html("a", { href: "06-logits-to-perplexity.html#cell-id=blank-page" }, tr("own_none")));
  const text = html("p", { class: "context" });
  const results = html("div", { class: "own", role: "status" });
  let waiting = []; // the rows that have no result yet
  const gate = createGate(box, ["own_load", "own_run"], () => waiting.length > 0, run);
  const stop = html("div", { class: "buttons" }, button(tr("stop"), clear));
  const showButtons = () => {
    stop.hidden = !waiting.length || state.stage !== "ready"; // the gate stops a download
    gate.show();
  };

  function run() {
    clear();
    onStart();
    const refused = refusal({ text: field.value });
    if (refused) return results.append(html("p", {}, explain(refused)));
    for (const { exercise, library, code } of savedAnswers()) {
      const [page, name] = exercise.split("/");
      const where = tr(page === "essentials" ? "own_essentials" : "own_chapter", library);
      const outcome = html("p", {}, tr("own_running"));
      const title = html("p", {}, html("code", {}, name), " ", html("span", { class: "note" }, where));
      results.append(html("div", {}, title, outcome));
      waiting.push(outcome);
      ask(outcome, { text: field.value, name, code, library }, (reply) => {
        if (!waiting.includes(outcome)) return;
        waiting = waiting.filter((row) => row !== outcome);
        outcome.textContent = describe(reply);
        showButtons();
      });
    }
    showButtons();
  }

  function clear() {
    waiting.splice(0).forEach(withdraw);
    results.replaceChildren();
    const start = [...field.value.slice(0, 200)].slice(0, 80).join("");
    const quoted = start + (start === field.value ? "" : "…");
    text.replaceChildren(html("span", { class: "note" }, tr("own_text")), html("samp", {}, quoted));
    showSaved();
    showButtons();
  }

  function showSaved() {
    none.hidden = savedAnswers().length > 0;
    text.hidden = gate.element.hidden = !none.hidden;
  }

  box.replaceChildren(none, text, gate.element, stop, results);
  field.addEventListener("input", clear);
  changes.addEventListener("change", () => {
    if (state.stage === "failed") results.replaceChildren();
    showButtons();
  });
  onChangeElsewhere(showSaved);
  clear();
}

function describe(reply) {
  const { problem, right, value, agrees, error } = reply;
  if (problem) return explain(reply);
  if (error) return tr("own_error", error, right);
  if (value === null) return tr("own_no_number", right);
  return tr(agrees ? "own_agrees" : "own_differs", value, right);
}
