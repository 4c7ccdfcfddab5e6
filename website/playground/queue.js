// The page's side of the model: its requests go to the worker one at a time.
import * as python from "../editors/python.js";
import { data } from "../../itlessons/plots/explore/web/kit.js";
/* global DOWNLOAD_BYTES -- editors/runtime.py defines it */

const model = {
  folder: new URL(data.folder, location).href,
  forward: new URL(data.forward, location).href,
};
const UNLOADED = ["unloaded", "stalled", "stopped_loading"];

export const SIZE = DOWNLOAD_BYTES + data.bytes;

/** `stage` is idle, loading, ready or failed. `changes` has an event whenever this changes. */
export const state = { stage: "idle", bytes: 0, failure: null };
export const changes = new EventTarget();

const waiting = new Map(); // only the latest request of each asker
let running = null;

function update(changed) {
  Object.assign(state, changed);
  changes.dispatchEvent(new Event("change"));
}

// A reader's endless loop ends the worker, so loading may begin again at any time.
function onProgress({ loading, percent, fetched }) {
  if (loading) update({ stage: "loading", bytes: (DOWNLOAD_BYTES * percent) / 100 });
  else if (fetched) update({ stage: "loading", bytes: DOWNLOAD_BYTES + fetched });
}

/** `show` gets the reply, unless `asker` asks again before the request's turn has come. */
export function ask(asker, request, show) {
  waiting.set(asker, { request, show });
  if (state.stage === "idle" || state.stage === "failed") update({ stage: "loading", bytes: 0 });
  if (!running) work();
}

/** Drop a request that waits, or that runs the reader's code, which may never end. */
export function withdraw(asker) {
  waiting.delete(asker);
  if (running?.asker === asker && running.request.code) python.cancel();
}

export const stop = python.stop;

async function work() {
  for (const [asker, { request, show }] of waiting) {
    waiting.delete(asker);
    running = { asker, request };
    const reply = await python.ask({ ...request, model }, onProgress);
    if (UNLOADED.includes(reply.problem)) {
      waiting.clear();
      update({ stage: "failed", failure: reply });
    } else {
      if (state.stage !== "ready") update({ stage: "ready" });
      show(reply);
    }
  }
  running = null;
}
