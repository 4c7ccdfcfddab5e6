// The worker's side: fetch the model, tokenize a request, and hand it to readings.py.
import { Tokenizer } from "@huggingface/tokenizers";
import { MOST_TOKENS } from "./limits.js";

const CACHE = "itlessons:model";
const START = "<|endoftext|>";
const utf8 = (text) => new TextEncoder().encode(text);

/** `download(url)` fetches a file. Resolves to a function that answers a request. */
export async function openModel(python, { folder, forward }, download) {
  const urls = ["weights.npz", "tokenizer.json"].map((name) => folder + name);
  // Browsers may leave a file this large out of their own cache. Some pages may not have ours.
  const cache = await self.caches?.open(CACHE).catch(() => null);
  const cached = await Promise.all(urls.map((url) => cache?.match(url)));
  try {
    const [source, ...files] = await Promise.all([
      download(forward),
      ...urls.map((url, i) => cached[i]?.arrayBuffer() ?? download(url)),
    ]);
    const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(files[1])), {});
    python.FS.writeFile("pythia.py", new Uint8Array(source));
    const model = python
      .pyimport("website.playground.readings")
      .Model(new Uint8Array(files[0]), python.pyimport("pythia").forward, bytesOf(tokenizer));
    // Only files that opened are kept. Without room for them, the next visit downloads again.
    if (cache && !cached.every(Boolean)) await keep(cache, urls, files).catch(() => {});
    return (request) => answer(model, tokenizer, request);
  } catch (error) {
    await Promise.all(urls.map((url) => cache?.delete(url))); // they may be what failed
    throw error;
  }
}

async function keep(cache, urls, files) {
  for (const old of await cache.keys()) await cache.delete(old);
  for (const [i, url] of urls.entries()) await cache.put(url, new Response(files[i]));
}

/** The vocabulary writes each byte as a letter, except in its added runs of spaces. */
function bytesOf(tokenizer) {
  const bytes = tokenizer.decoder.byte_decoder;
  // The last few ids only pad the model's tables, and spell nothing.
  const letters = (id) => [...(tokenizer.id_to_token(id) ?? "")];
  return (id) => letters(id).map((letter) => Number(bytes[letter] ?? letter.charCodeAt(0)));
}

function answer(model, tokenizer, { text, prompt = "", start = true, shift = true, ...own }) {
  const encode = (part) => tokenizer.encode(part, { add_special_tokens: false }).ids;
  const [read, scored] = [encode(prompt), encode(text)];
  const tokens = read.length + scored.length;
  if (tokens > MOST_TOKENS) return { problem: "many_tokens", tokens };
  if (start) read.unshift(tokenizer.token_to_id(START));
  else if (!read.length) read.push(scored.shift()); // nothing predicts the first token
  if (!scored.length) return { problem: "nothing" };

  // As in the package, a special token is scored but spells no bytes.
  const special = tokenizer.get_added_tokens_decoder();
  const sizeOf = (id) => bytesOf(tokenizer)(id).length;
  const unpaid = [...(start ? [] : read), ...scored.filter((id) => special.get(id)?.special)];
  const bytes = unpaid.reduce((left, id) => left - sizeOf(id), utf8(text).length);
  const request = { ...own, ids: [...read, ...scored], first: read.length, shift, bytes };
  return JSON.parse(model.answer(JSON.stringify(request)));
}
