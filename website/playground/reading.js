// One reading of a text: its totals, its tokens, and the calculation for the chosen one.
import { fixed } from "../../itlessons/plots/explore/web/format.js";
import { html, tr } from "../../itlessons/plots/explore/web/kit.js";
import { drawCalculation, large, spelt } from "./calculation.js";
import { MOST_CHARACTERS, MOST_TOKENS } from "./limits.js";
import { ask, withdraw } from "./queue.js";

const FULL_COLOUR = 20; // bits. The scale never moves, so that texts can be compared.
let created = 0;

/** Why a request has no result, or null if it may be sent. */
export function refusal({ text, prompt = "" }) {
  const characters = prompt.length + text.length;
  if (characters > MOST_CHARACTERS) return { problem: "many_characters" };
  return text ? null : { problem: "nothing" };
}

export function explain({ problem, tokens, seconds, error }) {
  if (problem === "many_characters") return tr(problem, large(MOST_CHARACTERS, 0));
  return problem === "many_tokens" ? tr(problem, tokens, MOST_TOKENS) : tr(problem, seconds ?? error);
}

/** With `eager`, the last token is chosen until the reader chooses one. */
export function createReading({ eager }) {
  const name = `reading-${created++}`;
  const totals = html("p", { class: "result", role: "status" });
  const list = html("div", {
    class: "tokens",
    role: "listbox",
    tabindex: 0,
    "aria-label": tr("tokens_label"),
    "aria-orientation": "horizontal",
    onkeydown: move,
  });
  const calculation = html("div", { class: "calculation", "aria-live": "off" });
  const element = html("div", { class: "reading", hidden: "" }, totals, list, calculation);
  let tokens = [];
  let chosen = null;
  let [asked, shown] = [0, 0];

  function read(request) {
    const turn = ++asked;
    const refused = refusal(request);
    element.ariaBusy = "true";
    withdraw(element);
    if (refused) show(turn, refused);
    else ask(element, request, (reply) => show(turn, reply));
  }

  function show(turn, reply) {
    if (turn < shown) return;
    shown = turn;
    element.ariaBusy = String(shown < asked);
    element.hidden = false;
    list.hidden = Boolean(reply.problem);
    if (reply.tokens?.[chosen]?.id !== tokens[chosen]?.id) chosen = null;
    tokens = reply.tokens ?? [];
    totals.replaceChildren(...(reply.problem ? [explain(reply)] : drawTotals(reply)));
    let next = 0;
    list.replaceChildren(
      ...(reply.characters ?? []).map(([count, text]) => {
        const chips = Array.from({ length: count }, () => drawToken(next++));
        if (count === 1) return chips[0];
        const whole = html("span", { class: "whole", "aria-hidden": true }, text);
        return html("span", { class: "split", role: "group", "aria-label": text }, whole, ...chips);
      }),
    );
    showChosen();
  }

  function drawToken(index) {
    const { label, nats } = tokens[index];
    const bits = nats / Math.LN2;
    const scored = nats !== undefined;
    return html(
      "span",
      {
        id: `${name}-${index}`,
        class: scored ? "token" : "token unscored",
        role: "option",
        style: `--surprise:${scored ? Math.min(bits / FULL_COLOUR, 1) : 0}`,
        "aria-label": scored ? tr("token", label, fixed(bits, 1)) : tr("token_unscored", label),
        onclick() {
          choose(index);
          calculation.scrollIntoView({ block: "nearest" }); // on a phone it may be far below
        },
      },
      html("span", {}, spelt(label)),
      html("small", {}, scored ? fixed(bits, 1) : "–"),
    );
  }

  const current = () => chosen ?? (eager && tokens.length ? tokens.length - 1 : null);

  function choose(index) {
    chosen = index;
    calculation.ariaLive = "polite"; // but not while the reader types
    showChosen();
  }

  function move(event) {
    const [at, last] = [current() ?? -1, tokens.length - 1];
    const steps = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const to = { ...steps, Home: 0, End: last }[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(Math.max(Math.min(to, last), 0));
    document.getElementById(`${name}-${chosen}`).scrollIntoView({ block: "nearest" });
  }

  function showChosen() {
    const index = current();
    list.querySelectorAll(".token").forEach((chip, i) => (chip.ariaSelected = String(i === index)));
    list.setAttribute("aria-activedescendant", index === null ? "" : `${name}-${index}`);
    calculation.hidden = index === null;
    calculation.replaceChildren(...(index === null ? [] : drawCalculation(tokens[index])));
  }

  list.addEventListener("blur", () => (calculation.ariaLive = "off"));
  return { element, read };
}

function drawTotals({ perplexity, scored, bits, bytes }) {
  const perByte = bytes > 0 ? fixed(bits / bytes, 2) : "–";
  return [
    html("b", {}, tr("perplexity", large(perplexity, 1))),
    html("span", { class: "note" }, tr("totals", scored, Math.max(bytes, 0), fixed(bits, 1), perByte)),
  ];
}
