// One exercise: an editor, its switch, its buttons and its verdict.
import { Answer } from "./answers.js";
import { offerBorrowed } from "./borrowing.js";
import { append, appendButton } from "./dom.js";
import { createEditor } from "./editor.js";
import { chosenLibrary, createSwitch, inTorch } from "./libraries.js";
import * as python from "./python.js";
import { isBlocked, onChangeElsewhere } from "./records.js";
import { language, say } from "./texts.js";
import { showVerdict } from "./verdict.js";
import { createVersionList } from "./versions.js";

let mounted = 0;

/**
 * Fill `box` with an editor for the checker's exercise `name`, with an answer for each library.
 * They are stored under `key`. `onCheck` hears when each check begins, and gets the answer's state,
 * its `library`, and the promise of its `verdict`.
 */
export function mountExercise(box, { key, name, stub, torchStub, onCheck = () => {} }) {
  const stubs = { numpy: stub, torch: torchStub ?? inTorch(stub) };
  const answers = {
    numpy: new Answer({ exercise: key, library: "numpy", stub: stubs.numpy }),
    torch: new Answer({ exercise: key, library: "torch", stub: stubs.torch }),
  };
  let library = chosenLibrary(key, answers);
  let answer = answers[library];

  box.classList.add("practice");
  const showSwitch = createSwitch(box, key, answers, switchTo);
  const frame = append(box, "div", "practice-editor");
  const bar = append(box, "div", "practice-bar");
  const checkButton = appendButton(bar, say("check"), check, "practice-check");
  appendButton(bar, say("reset"), () => reset(library));
  const undoButton = appendButton(bar, say("undo"), () => replace(answer.state.earlier[0].code));
  const stopButton = appendButton(bar, say("stop"), python.stop);
  const mark = append(bar, "span", "practice-mark", say("passed"));
  const meter = append(bar, "progress");
  const status = append(bar, "span", "practice-status");
  const keys = append(box, "p", "practice-note practice-keys", say("keys"));
  const unsaved = append(box, "p", "practice-problem practice-unsaved");
  const outdated = append(box, "p", "practice-note", say("outdated"));
  const result = append(box, "div", "practice-result");
  const showVersions = createVersionList(box, replace);
  keys.id = `practice-keys-${mounted++}`;
  meter.max = 100;
  meter.ariaLabel = say("starting");
  unsaved.role = "alert";
  result.role = "status";

  const checks = {}; // each library's last: its `code`, and its `verdict` once that has come

  const editor = createEditor({
    parent: frame,
    label: say("label", { name }),
    describedBy: keys.id,
    onSubmit: check,
    onType(code) {
      answer.type(code);
      refresh();
      python.warmUp(showPython); // it loads while the reader writes
    },
  });

  function refresh() {
    const { code, passed, wasReset, saved, earlier } = answer.state;
    editor.show(code);
    showSwitch(library);
    mark.hidden = !passed;
    setHidden(undoButton, !(wasReset && earlier.length));
    unsaved.hidden = saved;
    const warning = saved ? "" : say(isBlocked() ? "unsaved_blocked" : "unsaved_full");
    if (unsaved.textContent !== warning) unsaved.textContent = warning; // each change is read aloud
    outdated.hidden = !checks[library]?.verdict?.passed || checks[library].code === code;
    result.classList.toggle("practice-outdated", !outdated.hidden);
    showVersions(earlier);
  }

  function setHidden(button, hidden) {
    if (hidden && document.activeElement === button) checkButton.focus();
    button.hidden = hidden;
  }

  function showPython({ busy, loading, percent }) {
    setHidden(stopButton, !busy);
    meter.hidden = !loading;
    meter.value = percent ?? 0;
    const stage = percent < 100 ? "downloading" : "starting";
    status.textContent = loading ? say(stage, { percent }) : busy ? say("checking") : "";
  }

  function showResult() {
    result.replaceChildren();
    const verdict = checks[library]?.verdict;
    if (verdict) {
      offerBorrowed(result, verdict.borrowed ?? [], library, (prepend) => {
        replace(prepend(answer.state.code));
        check();
      });
      showVerdict(result, verdict);
    }
    refresh();
  }

  function switchTo(chosen) {
    if (chosen === library) return;
    library = chosen;
    answer = answers[library];
    showResult();
  }

  const isChecking = (which) => checks[which] && !checks[which].verdict;

  function replace(code, which = library) {
    if (isChecking(which)) python.cancel();
    delete checks[which];
    answers[which].replace(code);
    if (which !== library) return refresh();
    editor.show(code ?? stubs[library], { undoable: true });
    showResult();
    checkButton.focus(); // the button that was pressed may be gone
  }

  function reset(which) {
    if (answers[which].state.code !== stubs[which]) replace(null, which);
  }

  // The reader may type on, or turn to the other library, before the verdict comes.
  async function check() {
    const { code } = answer.state;
    if (isChecking(library) && checks[library].code === code) return; // a double click
    const checked = (checks[library] = { ...answer.state, library });
    const verdict = python.ask({ name, code, language, library }, showPython);
    onCheck({ ...checked, verdict });
    showResult();
    checked.verdict = await verdict;
    if ("passed" in checked.verdict) answers[checked.library].mark(checked, checked.verdict.passed);
    if (checked === checks[library]) showResult();
    else refresh();
  }

  refresh();
  showPython({});
  onChangeElsewhere(refresh);
  return {
    get library() {
      return library;
    },
    resetAll: () => Object.keys(answers).forEach(reset),
    /** The code of each answer that the reader has begun, NumPy's first. */
    get written() {
      return Object.values(answers).flatMap(({ state }) => (state.begun ? state.code : []));
    },
  };
}
