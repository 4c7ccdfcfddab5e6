// When each card is due. ts-fsrs replays a card's marks, so no schedule is stored to go stale.
import { DefaultScheduler, Rating } from "ts-fsrs";
import { read } from "../editors/records.js";
import { PREFIX } from "./marks.js";
import { QUESTIONS } from "./words.js";

/** Each exercise that comes back once passed, with its kind of pencil problem, or else a task. */
export const EXERCISES = {
  log_softmax: "softmax",
  perplexity_from_logits: "token_loss",
  masked_perplexity: "masked_perplexity",
  causal_perplexity: "causal_perplexity",
  packed_perplexity: null,
  calculate_ppl_from_logits: null,
};
const PAGES = ["essentials", "06-logits-to-perplexity"];

// An interview allows fewer lapses than the usual 0.9. This version's intervals are whole days.
const loading = DefaultScheduler({
  version: "FSRS-6",
  desiredRetention: 0.95,
  enableShortTerm: false,
  maximumInterval: 90,
});

/** The reader's midnight, `days` after the one that began the day of `time`. */
export function midnight(time, days = 0) {
  const date = new Date(time);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + days).getTime();
}

/** The middle of a day such as 2027-03-01, or NaN if there is none. */
export const noonOf = (day) => new Date(`${day}T12:00`).getTime();

let replaying = null; // one mark makes the badge and the page ask at once, so they share a replay

/** Each card that the reader has met: its `id`, its `last` mark, and when it is `due`. */
export function readCards() {
  return (replaying ??= loading.then((scheduler) => {
    replaying = null;
    return cardsIn(read(), scheduler);
  }));
}

function cardsIn(records, scheduler) {
  const interview = records.find(({ kind }) => kind === "interview");
  return [...QUESTIONS, ...Object.keys(EXERCISES)].flatMap((id) => {
    const marks = marksOf(id, records);
    if (!marks.length) return [];
    const due = Math.min(scheduled(marks, scheduler), beforeInterview(marks[0], interview));
    return { id, last: marks[0], due };
  });
}

export const isDue = ({ due }) => due <= Date.now();

/** The newest is first. Until an exercise has come back, its pass stands for a mark. */
function marksOf(id, records) {
  const marks = records.filter(({ kind, exercise }) => kind === "mark" && exercise === PREFIX + id);
  if (marks.length || !(id in EXERCISES)) return marks;
  const pass = records.findLast(
    ({ exercise, passed }) => passed && PAGES.some((page) => exercise === `${page}/${id}`),
  );
  return pass ? [{ knew: true, at: pass.at, time: pass.at }] : [];
}

function scheduled(marks, scheduler) {
  const [last] = marks;
  // A mark from the future was made on a wrong clock, and must not hide its card until then.
  if (!last.knew || last.time > midnight(Date.now(), 2)) return 0;
  // Knowing an answer that one saw earlier that day proves nothing.
  const counted = marks.filter(
    ({ knew, time }, place) => !knew || midnight(time) !== midnight(marks[place + 1]?.time),
  );
  let latest = Infinity;
  const reviews = counted.map(({ knew, time }) => {
    // ts-fsrs refuses a time that runs backwards, and the 0 of an answer that has no date.
    latest = Math.min(latest, Math.max(time, 1));
    return { grade: knew ? Rating.Good : Rating.Again, now: new Date(latest) };
  });
  let card = scheduler.newCard({ now: new Date(latest) });
  for (const review of reviews.reverse()) card = scheduler.review({ card, ...review }).card;
  return midnight(last.time, card.scheduledDays);
}

/** Everything is due on the interview's eve, until it is marked that day or the next. */
function beforeInterview(last, interview) {
  const day = noonOf(interview?.day);
  if (Number.isNaN(day) || Date.now() >= midnight(day, 1)) return Infinity;
  const eve = midnight(day, -1);
  return last.time >= eve && last.at > interview.at ? Infinity : eve;
}
