// The page's side of the worker. A page has one, which answers one request at a time.

// Seconds without a word from the worker, after which it is ended.
const LONGEST_CHECK = 20;
const LONGEST_STALL = 60;

let worker = null;
let ready = false;
let failed = false; // then only Check tries again, and not each keystroke
let fetching = false; // the stand-in for PyTorch, or the model, when a request first needs it
let percent = 0;
let job = null; // { request, resolve, awaited }
let watchdog = null;
let onState = () => {};

/** The reader is typing. Start Python ahead of a check, and tell `listener` how far it has got. */
export function warmUp(listener) {
  if (job) job.awaited = false;
  if (!worker && !failed) load(listener);
}

/** Whether a check is under way, and the reader has typed nothing since it began. */
export function isAwaited() {
  return job?.awaited ?? false;
}

/** Resolves to the worker's verdict, or to a `problem`. A check under way is cancelled first. */
export function ask(request, listener) {
  cancel();
  return new Promise((resolve) => {
    job = { request, resolve, awaited: true };
    load(listener);
    if (ready) send();
  });
}

/** Drop the check that is under way. A download carries on. */
export function cancel() {
  if (!job) return;
  if (ready) discard();
  finish({ problem: "cancelled" });
}

/** End the check or the download, so that the next check starts afresh. */
export function stop() {
  if (job) giveUp({ problem: ready && !fetching ? "stopped" : "stopped_loading" });
}

function load(listener) {
  if (listener !== onState) onState({}); // the last editor is idle now
  onState = listener;
  if (!worker) {
    worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = (event) => receive({ error: event.message ?? "worker.js" });
    watch("stalled", LONGEST_STALL);
  }
  announce();
}

function send() {
  worker.postMessage(job.request);
  watch("too_long", LONGEST_CHECK);
}

function watch(problem, seconds) {
  clearTimeout(watchdog);
  watchdog = setTimeout(giveUp, seconds * 1000, { problem, seconds });
}

function receive(message) {
  clearTimeout(watchdog);
  if (message.error)
    return giveUp({ problem: ready && !fetching ? "crashed" : "unloaded", error: message.error });
  fetching = message.fetching ?? false;
  if (message.fetched) onState({ busy: true, fetched: message.fetched });
  if (fetching) return watch("stalled", LONGEST_STALL);
  if ("fetching" in message) return watch("too_long", LONGEST_CHECK);
  if (message.verdict) return finish(message.verdict);
  if (message.ready) {
    ready = true;
    if (job) send();
  } else {
    percent = message.percent;
    watch("stalled", LONGEST_STALL);
  }
  announce();
}

function giveUp(problem) {
  failed = !ready;
  discard();
  finish(problem);
}

function finish(verdict) {
  job?.resolve(verdict);
  job = null;
  announce();
}

// An interrupt needs headers that a static host does not send, so the worker is ended.
function discard() {
  clearTimeout(watchdog);
  worker.onmessage = worker.onerror = null;
  worker.terminate();
  worker = null;
  ready = fetching = false;
  percent = 0;
}

function announce() {
  onState({ loading: worker !== null && !ready, percent, busy: job !== null });
}
