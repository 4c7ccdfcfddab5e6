// The questions as a text file for Anki, which typesets \( and \[ as this site does.
import { append } from "../editors/dom.js";
import { copyQuestion } from "./deck.js";
import { language, QUESTIONS, say } from "./words.js";

export function ankiText() {
  const header = ["separator:tab", "html:true", "notetype:Basic", `deck:${say("deck")}`];
  // With an id for each note, a second import updates the cards and keeps their history.
  header.push("guid column:1", "tags column:4");
  const rows = QUESTIONS.map((id) => {
    const { page, title, front, back } = copyQuestion(id);
    append(append(front, "p"), "small", "", title);
    const fields = [`itlessons-${language}-${id}`, html(front), html(back), `itlessons::${page}`];
    return fields.map((field) => `"${field.replaceAll('"', '""')}"`).join("\t");
  });
  return [...header.map((line) => `#${line}`), ...rows, ""].join("\n");
}

function html(side) {
  for (const link of side.querySelectorAll("a")) link.setAttribute("href", link.href); // in full
  return side.innerHTML;
}
