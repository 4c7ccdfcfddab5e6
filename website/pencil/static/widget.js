// Draw one problem at a time, with its field, its verdict and its worked steps.
import { deal } from "./deck.js";
import { judge } from "./judge.js";
import { readNumber } from "./number.js";

// Strings among the children become text, never markup.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (label, onclick) => make("button", { type: "button", onclick }, label);
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => values[name]);

function drawTable([header, ...rows]) {
  const heading = (text, scope) => make(text ? "th" : "td", { scope }, text);
  const line = ([name, ...cells]) =>
    make("tr", {}, heading(name, "row"), ...cells.map((text) => make("td", {}, text)));
  const top = make("tr", {}, ...header.map((text) => heading(text, "col")));
  return make("table", {}, make("thead", {}, top), make("tbody", {}, ...rows.map(line)));
}

// A step is a sentence, and then its lines of arithmetic.
function drawStep(step) {
  const [sentence, ...lines] = step.split("\n");
  return make("li", {}, sentence, ...lines.map((line) => make("div", {}, line)));
}

export function showFailure(box, words, retry) {
  box.replaceChildren(make("p", { role: "alert" }, words.unloaded), button(words.retry, retry));
}

/** `onVerdict` hears whether each problem was right at the first try. */
export function showProblems(box, words, kinds, onVerdict = () => {}) {
  const deck = deal(kinds);
  const question = make("div", { className: "pencil-question", tabIndex: -1 });
  const precision = make("span", {});
  const field = make("input", {
    inputMode: "decimal",
    autocomplete: "off",
    spellcheck: false,
    maxLength: 100,
  });
  const form = make(
    "form",
    { onsubmit: submit },
    make("label", {}, precision, field),
    make("button", { className: "pencil-check" }, words.check),
  );
  const status = make("div", { className: "pencil-verdict", role: "status" });
  const working = make("div", {});
  const steps = make("details", {}, make("summary", {}, words.steps), working);
  const tally = make("span", {});
  const foot = make("div", { className: "pencil-foot" }, button(words.next, next), tally);
  const score = { right: 0, tried: 0 };
  let kind, problem, counted;

  function draw(dealt) {
    ({ kind, problem } = dealt);
    counted = false;
    box.dataset.kind = kind.name;
    question.replaceChildren(make("p", {}, problem.question));
    if (problem.table.length) question.append(drawTable(problem.table));
    precision.textContent = fill(words[`answer_${kind.unit || "plain"}`], kind);
    field.value = "";
    say("", "");
    steps.open = false;
    working.replaceChildren(
      make("ol", {}, ...problem.steps.map(drawStep)),
      make("p", {}, make("a", { href: kind.address }, fill(words.see, kind))),
    );
  }

  // The question takes the focus, not the field: a phone's keyboard would cover it.
  function next() {
    draw(deck.next().value);
    keep();
    question.focus();
  }

  function say(verdict, text) {
    status.dataset.verdict = verdict;
    status.textContent = text;
  }

  // Only the first try counts, and only if the steps were still folded.
  function count(right) {
    if (counted) return;
    counted = true;
    score.tried += 1;
    score.right += right && !steps.open;
    onVerdict(right && !steps.open);
    showTally();
  }

  function showTally() {
    tally.textContent = score.tried ? fill(words.tally, score) : "";
  }

  function submit(event) {
    event.preventDefault();
    check();
    keep();
  }

  function check() {
    const value = readNumber(field.value, kind.unit);
    if (value === null) return say("unread", words.unread);
    const { verdict, mistake } = judge(value, problem, kind);
    // The value is said back, so that a reader sees how 1,234 or 3/4 was read.
    const values = { value: Number(value.toPrecision(6)), places: kind.places };
    const why = verdict === "wrong" ? (mistake?.why ?? words.unnamed) : "";
    say(verdict, fill(words[verdict], { ...values, why }));
    if (verdict !== "rough") count(verdict === "right");
    if (verdict === "wrong") steps.open = true;
  }

  // The problems are the same in every edition, and place.js carries this text between them.
  function keep() {
    box.dataset.kept = new URLSearchParams({
      kind: kind.name,
      problem: kind.problems.indexOf(problem),
      typed: field.value,
      checked: status.textContent !== "",
      open: steps.open,
      counted,
      ...score,
    });
  }

  /** Returns whether the text, which may come from an address, names a problem. */
  function resume(text) {
    const kept = Object.fromEntries(new URLSearchParams(text));
    const keptKind = kinds.find(({ name }) => name === kept.kind);
    const keptProblem = keptKind?.problems[Number(kept.problem)];
    if (!keptProblem) return false;
    draw({ kind: keptKind, problem: keptProblem });
    field.value = kept.typed ?? "";
    counted = kept.counted === "true";
    for (const key of ["right", "tried"]) score[key] = Number(kept[key]) || 0;
    showTally();
    if (kept.checked === "true") check();
    steps.open = kept.open === "true";
    return true;
  }

  field.oninput = () => {
    say("", "");
    keep();
  };
  steps.ontoggle = keep;
  box.replaceChildren(question, form, status, steps, foot);
  if (!resume(box.dataset.kept)) draw(deck.next().value);
  keep();
}
