// The playground's entry point: each box gets its text fields, its button and its readings.
import { button, data, html, tr } from "../../itlessons/plots/explore/web/kit.js";
import { large } from "./calculation.js";
import { EXPERIMENTS, shuffleWords } from "./experiments.js";
import { createGate } from "./gate.js";
import { MOST_CHARACTERS, MOST_TOKENS } from "./limits.js";
import { showOwn } from "./own.js";
import { ask, state } from "./queue.js";
import { createReading } from "./reading.js";

const started = new Set(); // the function that scores each box's texts

/** The tab keeps a text through a reload or a change of language. An address would leak it. */
function createField(key, text) {
  // A browser's spelling check may send the text to its maker.
  const quiet = { autocomplete: "off", autocapitalize: "off", spellcheck: false };
  const field = html("textarea", { rows: 2, ...quiet });
  field.value = text;
  try {
    field.value = sessionStorage.getItem(key) ?? text;
    field.addEventListener("input", () => {
      if (field.value.length <= MOST_CHARACTERS) sessionStorage.setItem(key, field.value);
    });
  } catch {
    // storage is blocked
  }
  return field;
}

function showExperiment(box, name, { isMain = false, onStart = () => {} }) {
  const experiment = EXPERIMENTS[name];
  const labelled = Object.entries(experiment.fields).map(([label, text]) =>
    html("label", {}, tr(label), createField(`itlessons:playground:${name}:${label}`, text)),
  );
  const fields = labelled.map((label) => label.lastChild);
  const requests = () => experiment.readings(...fields.map(({ value }) => value));
  const readings = requests().map(() => createReading({ eager: isMain }));
  const sent = [];

  function score() {
    requests().forEach(([, request], i) => {
      const isNew = sent[i] !== JSON.stringify(request) || readings[i].element.ariaBusy === "true";
      sent[i] = JSON.stringify(request);
      if (isNew) readings[i].read(request);
    });
  }

  function start() {
    onStart();
    started.add(score);
    ask(box, { text: "" }, () => {}); // loads the model, even if this box's text is refused
    started.forEach((scoreBox) => scoreBox()); // after a failure, the others are waiting too
    gate.show();
  }

  const labels = isMain ? ["load", "load"] : ["try_load", "try"];
  const gate = createGate(box, labels, () => started.has(score), start);
  const rescore = () => started.has(score) && state.stage !== "failed" && score();
  for (const field of fields) field.addEventListener("input", rescore);

  // A reading stands under its own field, or else under its title.
  const columns = requests().map(([title], i) => {
    if (title) readings[i].element.prepend(html("p", { class: "title" }, tr(title)));
    return html("div", {}, title ? "" : labelled[i], readings[i].element);
  });
  const shared = labelled.filter((label) => !label.parentNode);
  const rows = [shared, columns].filter((row) => row.length);
  box.replaceChildren(...rows.map((row) => html("div", { class: "columns" }, ...row)));
  box[isMain ? "prepend" : "append"](gate.element);
  if (experiment.shuffles) {
    const shuffle = () => {
      fields[1].value = shuffleWords(fields[0].value.slice(0, MOST_CHARACTERS + 1));
      fields[1].dispatchEvent(new Event("input"));
    };
    labelled[1].after(html("div", { class: "buttons" }, button(tr("shuffle"), shuffle)));
  }
  return { field: fields[0], start };
}

const mainBox = document.getElementById("playground");
const main = showExperiment(mainBox, "own-text", { isMain: true });
const link = (href, key) => html("a", { href }, tr(key));
mainBox.append(
  html("p", { class: "note" }, tr("key")),
  html(
    "p",
    { class: "note" },
    ...[tr("limit", MOST_TOKENS, large(MOST_CHARACTERS, 0)), " "],
    ...[link(data.forward, "forward"), " · ", link(`${data.folder}LICENSE.txt`, "licence")],
  ),
);
mainBox.tabIndex = -1;

for (const box of document.querySelectorAll(".playground[hidden]")) {
  const name = box.dataset.experiment;
  box.tabIndex = -1;
  if (name === "own-function") showOwn(box, main.field, main.start);
  else if (name !== "own-text") showExperiment(box, name, { onStart: main.start });
  box.previousElementSibling.classList.add("practice-replaced");
  box.hidden = name === "own-text"; // that one is at the top of the page
}
