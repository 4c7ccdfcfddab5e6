// The build puts the edition's texts, from words.toml, into the page.
import { sayer } from "./dom.js";

const settings = document.querySelector(".practice-settings").dataset;

export const language = settings.language;
export const say = sayer(JSON.parse(settings.texts));
