// The home page's list of exercises, with export and import.
import { addressOf, placeOf } from "../drill/seeds.js";
import { byAnswer, hasPassed } from "./answers.js";
import { append, appendButton, saveFile } from "./dom.js";
import { LIBRARIES } from "./libraries.js";
import { isBlocked, onChangeElsewhere, read } from "./records.js";
import { say } from "./texts.js";
import { exportText, importFile, Refusal } from "./transfer.js";

export function showProgress(section) {
  const items = [...section.querySelectorAll("[data-key]")];
  const count = section.querySelector(".progress-count");
  const bar = append(section, "div", "practice-bar");
  const exportButton = appendButton(bar, say("export"), exportAll);
  appendButton(bar, say("import"), () => chooser.click());
  const chooser = Object.assign(append(bar, "input"), { type: "file", hidden: true });
  const outcome = Object.assign(append(section, "div", "progress-outcome"), { role: "status" });

  function refresh() {
    const records = read();
    const passing = [...byAnswer(records).values()].filter((versions) => hasPassed(versions));
    const passedIn = new Set(passing.map(([{ exercise, library }]) => `${exercise} ${library}`));
    for (const item of items) {
      const libraries = Object.keys(LIBRARIES).filter((library) =>
        passedIn.has(`${item.dataset.key} ${library}`),
      );
      const passed = libraries.length > 0;
      const link = item.firstElementChild;
      item.classList.toggle("passed", passed);
      // NumPy alone goes without saying.
      const names = libraries.map((library) => LIBRARIES[library]).join(" + ");
      link.dataset.libraries = libraries.includes("torch") ? ` (${names})` : "";
      const name = link.textContent + link.dataset.libraries;
      link.ariaLabel = say(passed ? "item_passed" : "item_open", { name });
    }
    const passed = section.querySelectorAll(".passed").length;
    count.textContent = say(isBlocked() ? "blocked" : "count", { passed, total: items.length });
    exportButton.hidden = !records.length;
  }

  function exportAll() {
    const day = new Date().toISOString().slice(0, 10);
    saveFile(`itlessons-answers-${day}.json`, exportText(), "application/json");
  }

  /** The name and address of an exercise, or null if the site has no such page. */
  function linkTo(key) {
    const link = items.find((item) => item.dataset.key === key)?.firstElementChild;
    if (link) return { name: link.textContent, href: link.href };
    const place = placeOf(key);
    if (!place) return null;
    const name = say(place.followUp ? "drill_follow_up" : "drill_task", place);
    return { name, href: addressOf(place.seed) };
  }

  function report({ gained, differing }) {
    const summary = say(gained.size ? "imported" : "import_known", { count: gained.size });
    append(outcome, "p", "", summary);
    const links = [...new Set(differing)].map(linkTo).filter(Boolean);
    if (!gained.size || !links.length) return;
    append(outcome, "p", "", say("import_differing"));
    const list = append(outcome, "ul");
    for (const { name, href } of links) append(append(list, "li"), "a", "", name).href = href;
  }

  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    outcome.replaceChildren();
    try {
      report(await importFile(file));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const reason = say(error.message, error.values);
      append(outcome, "p", "practice-problem", say("import_refused", { file: file.name, reason }));
    }
    chooser.value = ""; // or choosing the same file again would do nothing
    refresh();
    section.dispatchEvent(new Event("imported"));
  };

  refresh();
  onChangeElsewhere(refresh);
  section.querySelector(".practice-unloaded").remove();
}
