// The whole calculation for one token, from its context to its loss.
import { fixed } from "../../itlessons/plots/explore/web/format.js";
import { html, meter, tr } from "../../itlessons/plots/explore/web/kit.js";

export const spelt = (label) => label.replaceAll(" ", "␣");
export const large = (value, places) => fixed(value, places).replace(/\d(?=(\d{3})+(\.|$))/g, "$&,");

const probability = (q) => (q < 0.001 ? q.toExponential(1).replace("-", "−") : fixed(q));

export function drawCalculation(token) {
  const { id, label, context, logit, lse, nats, entropy, rank, guesses } = token;
  if (nats === undefined) return [html("p", {}, tr("unscored", spelt(label)))];
  const target = { id, label, q: Math.exp(-nats) };
  const listed = guesses.some((guess) => guess.id === id) ? guesses : [...guesses, target];
  const steps = [
    [tr("logit"), `z = ${fixed(logit)}`],
    [tr("lse"), `LSE = ${fixed(lse)}`],
    [tr("loss"), tr("loss_value", fixed(nats), fixed(nats / Math.LN2, 2))],
    [tr("entropy"), tr("bits", fixed(entropy / Math.LN2, 2))],
  ];
  return [
    html("p", { class: "context" }, html("span", { class: "note" }, tr("context")), html("samp", {}, context)),
    html(
      "div",
      {},
      html("p", { class: "note" }, tr("guesses", spelt(label), large(rank, 0))),
      html("div", { class: "rows" }, ...listed.map((guess) => drawGuess(guess, guess.id === id))),
    ),
    html("dl", {}, ...steps.flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)])),
  ];
}

function drawGuess({ label, q }, isTarget) {
  const bar = meter(spelt(label), isTarget ? "var(--course-orange)" : "var(--blue)");
  bar.show(q, 1);
  bar.element.querySelector("output").textContent = probability(q);
  bar.element.classList.toggle("target", isTarget);
  return bar.element;
}
