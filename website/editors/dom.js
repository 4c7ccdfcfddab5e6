// Text goes into the page through `textContent`, so a reader's markup stays text.
export function append(parent, tag, className = "", text = "") {
  const element = Object.assign(document.createElement(tag), { className, textContent: text });
  return parent.appendChild(element);
}

export function appendButton(parent, text, onclick, className = "") {
  return Object.assign(append(parent, "button", className, text), { type: "button", onclick });
}

/** A function that gives one of the `words`, with each {name} filled in. */
export function sayer(words) {
  return (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function saveFile(name, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
}

/** `draw`, which skips a call like the last: drawing again would lose the focus and a selection. */
export function whenChanged(draw) {
  let drawn;
  return (...values) => {
    const wanted = JSON.stringify(values);
    if (wanted !== drawn) draw(...values);
    drawn = wanted;
  };
}
