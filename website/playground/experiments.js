// Each experiment, by the id of its cell in the notebook: its text fields, and the readings that it
// makes of them. A label is a key of words.toml. A test holds the texts to the notebook's.
const THANKS = "Thank you very much for your help, and have a good day.";

/** A word's token begins with its space, so that goes with the text. Chinese has none. */
function after(prompt, text) {
  const needsSpace = prompt.trim() && /^[^\s\p{Script=Han}]/u.test(text);
  return { prompt: prompt.trimEnd(), text: needsSpace ? ` ${text}` : text };
}

const sideBySide = (one, other) => [
  ["", { text: one }],
  ["", { text: other }],
];

export const EXPERIMENTS = {
  "own-text": {
    fields: { your_text: THANKS },
    readings: (text) => [["", { text }]],
  },
  pair: {
    fields: { one: "The keys are on the table.", other: "The keys is on the table." },
    readings: sideBySide,
  },
  shuffled: {
    fields: {
      in_order: THANKS,
      shuffled: "help, good you for and a much Thank have very day. your",
    },
    readings: sideBySide,
    shuffles: true,
  },
  twice: {
    fields: { sentence: "The old miller sold nine green geese." },
    readings: (text) => [
      ["first_time", { text }],
      ["second_time", after(text, text)],
    ],
  },
  prompted: {
    fields: { prompt: "She drank a cup of", answer: "coffee." },
    readings: (prompt, text) => [
      ["all_scored", { text: prompt.trimEnd() + after(prompt, text).text }],
      ["answer_scored", after(prompt, text)],
    ],
  },
  "no-start": {
    fields: { sentence: "Thank you very much." },
    readings: (text) => [
      ["with_start", { text }],
      ["without_start", { text, start: false }],
    ],
  },
  "no-shift": {
    fields: { sentence: "Thank you very much." },
    readings: (text) => [
      ["with_shift", { text }],
      ["without_shift", { text, shift: false }],
    ],
  },
  languages: {
    fields: { english: "Today we study information theory.", chinese: "我们今天学习信息论。" },
    readings: sideBySide,
  },
};

export function shuffleWords(text) {
  const gap = /\s/.test(text.trim()) ? " " : ""; // with no spaces, shuffle the characters
  const left = gap ? text.trim().split(/\s+/) : [...text];
  const take = () => left.splice(Math.floor(Math.random() * left.length), 1)[0];
  return Array.from({ length: left.length }, take).join(gap);
}
