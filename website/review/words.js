// The build puts the edition's words, from words.toml, and the questions' ids into every page.
import { sayer } from "../editors/dom.js";

const settings = document.getElementById("review-settings").dataset;
const DAY = { weekday: "long", month: "long", day: "numeric" };

export const language = document.documentElement.lang;
export const QUESTIONS = settings.ids.split(" ");
export const say = sayer(JSON.parse(settings.words));
export const sayDay = (time) => new Date(time).toLocaleDateString(language, DAY);
