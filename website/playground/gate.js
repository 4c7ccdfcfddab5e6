// The button that starts a box, with the download's progress and what went wrong.
import { button, html, tr } from "../../itlessons/plots/explore/web/kit.js";
import { changes, SIZE, state, stop } from "./queue.js";

const megabytes = (bytes) => Math.round(bytes / 1e6);

/** `labels` are the button's, before and after loading. `isOpen()` says if the box has started. */
export function createGate(box, labels, isOpen, open) {
  const start = button("", open);
  const bar = html("progress", { max: SIZE, "aria-label": tr("loading") });
  const figure = html("span", { class: "note" });
  const loading = html("div", { class: "loading" }, bar, figure, button(tr("stop"), stop));
  const failure = html("p", { class: "failure", role: "alert" });
  start.className = "start";

  function show() {
    const { stage, bytes } = state;
    const failed = isOpen() && stage === "failed";
    const focused = document.activeElement;
    const first = tr(labels[stage === "ready" ? 1 : 0], megabytes(SIZE));
    start.textContent = failed ? tr("again") : first;
    start.hidden = isOpen() && !failed;
    loading.hidden = !(isOpen() && stage === "loading");
    bar.value = bytes;
    const arrived = bytes > 0.999 * SIZE;
    figure.textContent = arrived ? tr("starting") : tr("fetched", megabytes(bytes), megabytes(SIZE));
    failure.hidden = !failed;
    failure.textContent = failed ? explain(state.failure) : "";
    if (box.contains(focused) && focused.closest("[hidden]")) box.focus({ preventScroll: true });
  }

  changes.addEventListener("change", show);
  show();
  return { element: html("div", { class: "gate" }, failure, start, loading), show };
}

function explain({ problem, error, seconds }) {
  if (problem === "stopped_loading") return tr("stopped");
  return problem === "stalled" ? tr("stalled", seconds) : tr("unloaded", error);
}
