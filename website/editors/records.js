// Everything that the site remembers, as a set of records in the browser's own storage.
// A record has a key to itself and never changes, so no tab can write over another's work.

const PREFIX = "itlessons:v2:";
const RELEASED = "itlessons:v1:"; // read in place, and never written
const LAST_DATE = 8.64e15;

const unsaved = new Map(); // what the browser refused lasts as long as the page
const keys = new WeakMap();

/** A record of an unknown kind is valid, so that it survives export and import. */
export function isRecord(record) {
  const { kind, exercise, at, library, code, passed, knew, time, day } = record ?? {};
  const isText = (value) => typeof value === "string";
  const isTime = (value) => Number.isInteger(value) && value >= 0 && value < LAST_DATE / 2;
  if (!(isText(kind) && /^[a-z]+$/.test(kind) && isText(exercise) && isTime(at))) return false;
  if (kind === "mark") return typeof knew === "boolean" && isTime(time);
  if (kind === "interview") return isText(day) && /^(\d{4}-\d\d-\d\d)?$/.test(day);
  if (kind !== "answer") return true;
  const marked = typeof passed === "boolean";
  return isText(library) && (isText(code) || code === null) && (marked || passed === undefined);
}

/** The records of one kind and exercise, or of any that is left out. The newest is first. */
export function read({ kind, exercise } = {}) {
  const found = [];
  for (const key of [...storedKeys(), ...unsaved.keys()]) {
    if (!key.startsWith("itlessons:") || !key.includes(exercise ?? "")) continue; // saves parsing
    const record = unsaved.get(key) ?? parse(key);
    if (!isRecord(record)) continue;
    if (record.kind !== (kind ?? record.kind)) continue;
    if (record.exercise !== (exercise ?? record.exercise)) continue;
    keys.set(record, key);
    found.push(record);
  }
  // Every tab must agree on the order, so the key settles a tie.
  return found.sort((a, b) => b.at - a.at || (keys.get(a) < keys.get(b) ? 1 : -1));
}

/** The keys whose values are no records. They are never read, and never deleted. */
export function damagedKeys() {
  return storedKeys().filter((key) => key.startsWith(PREFIX) && !isRecord(parse(key)));
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // storage is blocked
  }
}

function parse(key) {
  try {
    const value = JSON.parse(localStorage.getItem(key));
    if (key.startsWith(PREFIX)) return value;
    return key.startsWith(RELEASED) ? fromReleased(key.slice(RELEASED.length), value) : null;
  } catch {
    return null; // not ours to read, so it is left as it is
  }
}

function fromReleased(exercise, { code, passed }) {
  const answer = { kind: "answer", exercise, at: 0, library: "numpy", code };
  return passed === true && code.trim() ? { ...answer, passed } : answer;
}

/** Store a record, and only then delete those that it replaces. Returns whether it was stored. */
export function add(record, replaced = []) {
  const key = `${PREFIX}${record.exercise}:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  keys.set(record, key);
  try {
    localStorage.setItem(key, JSON.stringify(record));
  } catch {
    unsaved.set(key, record);
  }
  const stored = isSaved(record);
  replaced.filter((old) => stored || !isSaved(old)).forEach(remove);
  return stored;
}

/** Store all of the records or none. Returns whether they were stored. */
export function addAll(records) {
  const refused = records.findIndex((record) => !add(record));
  records.slice(0, refused + 1).forEach(remove);
  return refused < 0;
}

function remove(record) {
  const key = keys.get(record);
  if (!unsaved.delete(key) && key.startsWith(PREFIX)) localStorage.removeItem(key);
}

export function isSaved(record) {
  return !unsaved.has(keys.get(record));
}

export function isBlocked() {
  try {
    return !localStorage;
  } catch {
    return true;
  }
}

/** Call `refresh` whenever another tab or page may have changed what is stored. */
export function onChangeElsewhere(refresh) {
  addEventListener("storage", () => refresh());
  addEventListener("pageshow", (event) => event.persisted && refresh());
}
