// The build puts the edition's words, from words.toml, into the page.
import { sayer } from "../editors/dom.js";

const words = JSON.parse(document.querySelector("[data-drill-words]").dataset.drillWords);

export const say = sayer(words);

/** Why an attempt failed, where the checker named no mistake. */
export const { reasons } = words;
