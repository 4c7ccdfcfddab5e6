// The questions that the build copied into the review page.
const templates = [...document.querySelectorAll(".bd-article template[data-id]")];

/** The questions that a newcomer is offered. */
export const ESSENTIALS = templates
  .filter(({ dataset }) => ["essentials", "review"].includes(dataset.page))
  .map(({ dataset }) => dataset.id);

/** A fresh copy of a question: its page, that page's title, and its two sides as elements. */
export function copyQuestion(id) {
  const template = templates.find(({ dataset }) => dataset.id === id);
  const fold = document.importNode(template.content.querySelector("details"), true);
  const [front, back] = [document.createElement("div"), document.createElement("div")];
  const [summary, ...answer] = fold.children;
  front.append(...summary.childNodes);
  back.append(...answer);
  return { page: template.dataset.page, title: template.dataset.title, front, back };
}
