// Runs Python off the page's thread, so that the page can end an endless loop.
/* global DOWNLOAD_BYTES -- runtime.py defines it */

// Pyodide reports no progress, so count the bytes of whatever it fetches.
function countDownloads() {
  const plainFetch = self.fetch.bind(self);
  let bytes = 0;
  async function count(reader) {
    for (let part; !(part = await reader.read()).done;) {
      bytes += part.value.length;
      if (self.fetch === plainFetch) return; // Python has started
      // Even an unchanged figure tells the page that the download has not stalled.
      postMessage({ percent: Math.min(Math.floor((100 * bytes) / DOWNLOAD_BYTES), 100) });
    }
  }
  self.fetch = async (...request) => {
    try {
      const response = await plainFetch(...request);
      if (!response.ok) throw new Error(`${response.status} ${response.url}`);
      count(response.clone().body.getReader()).catch(fail);
      return response;
    } catch (error) {
      fail(error); // Pyodide would only log it, and wait for ever
      throw error;
    }
  };
  return () => (self.fetch = plainFetch);
}

function fail(error) {
  postMessage({ error: String(error) });
}

async function download(name, onBytes = () => {}) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${response.status} ${response.url}`);
  const parts = [];
  for (let reader = response.body.getReader(), part; !(part = await reader.read()).done;) {
    parts.push(part.value);
    onBytes(part.value.length);
  }
  return new Blob(parts).arrayBuffer();
}

/** Resolves to the function that answers the playground's requests. */
async function addModel(python, addresses) {
  let fetched = 0;
  const count = (bytes) => postMessage({ fetching: true, fetched: (fetched += bytes) });
  postMessage({ fetching: true });
  const { openModel } = await import("../playground/model.js");
  const answer = await openModel(python, addresses, (url) => download(url, count));
  postMessage({ fetching: false });
  return answer;
}

async function start() {
  const stopCounting = countDownloads();
  const { loadPyodide } = await import("./pyodide.mjs");
  const [python, ...archives] = await Promise.all([
    loadPyodide({ indexURL: new URL(".", import.meta.url).href }),
    download("numpy.zip"),
    download("checker.zip"),
  ]);
  stopCounting();
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const bytes of archives) python.unpackArchive(bytes, "zip", { extractDir });
  python.setStdin({ error: true });
  const { grade } = python.pyimport("website.editors.grade");

  let hasTorch = false;
  async function addTorch() {
    postMessage({ fetching: true });
    python.unpackArchive(await download("torch.zip"), "zip", { extractDir });
    // Imported outside any check, so that it is not forgotten after each.
    python.runPython("import importlib; importlib.invalidate_caches(); import torch");
    hasTorch = true;
    postMessage({ fetching: false });
  }

  let askModel = null;
  self.onmessage = async ({ data: { model, ...request } }) => {
    const { name, code, language, library } = request;
    try {
      if (!hasTorch && (library === "torch" || /\btorch\b/.test(code))) await addTorch();
    } catch (error) {
      return postMessage({ verdict: { problem: "no_torch", error: String(error) } });
    }
    try {
      if (model) askModel ??= await addModel(python, model);
      postMessage({ verdict: model ? askModel(request) : JSON.parse(grade(name, code, language)) });
    } catch (error) {
      fail(error);
    }
  };
  postMessage({ ready: true });
}

self.onunhandledrejection = (event) => {
  event.preventDefault();
  fail(event.reason);
};
start();
