// The review of a replay: getting it, its graph, and its turning points.

import { element } from "./dom.js";
import { isInDuel } from "./log.js";
import { call } from "./server.js";
import { capital, percent } from "./text.js";

/** @import { Decision, Review, ReviewedDecision } from "./types.js" */

const DECISIONS_PER_CALL = 4;
const MOST_DECISIONS = 5000;
const SVG = "http://www.w3.org/2000/svg";

/**
 * @param {any[]} entries the log's
 * @param {Decision[]} decisions
 * @param {(share: number) => boolean} goOn is told how much is done
 * @returns {Promise<Review | undefined>} nothing if it was stopped
 */
export async function fetchReview(entries, decisions, goOn) {
  if (decisions.length > MOST_DECISIONS)
    throw new Error(`a review takes up to ${MOST_DECISIONS} decisions`);
  const made = decisions.filter(isInDuel).map(({ request, choice }) => ({ request, choice }));
  const judgements = [];
  while (judgements.length < made.length) {
    if (!goOn(judgements.length / made.length)) return undefined;
    const next = made.slice(judgements.length, judgements.length + DECISIONS_PER_CALL);
    judgements.push(...(await call("judge", { decisions: next })));
  }
  // The cards' text is most of a log, and only the judging needs it.
  const brief = JSON.stringify(entries, (key, value) =>
    key === "oracle_text" ? undefined : value,
  );
  return call("review", { entries: JSON.parse(brief), judgements });
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
function shape(tag, attributes) {
  const made = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  return made;
}

/**
 * The chance of winning through the game. A decision's cost is a drop at that decision.
 * @param {Review} review
 * @param {number} count of the log's decisions
 * @param {(place: number) => void} go
 */
export function graph({ decisions, turning_points: points }, count, go) {
  const x = (/** @type {number} */ number) => (number - 0.5) / count;
  const corners = decisions.flatMap(({ number, win_chance: chance, loss }) =>
    [chance, chance - loss].map((chance) => [x(number), 1 - chance]),
  );
  const line = [[0, corners[0][1]], ...corners, [1, corners[corners.length - 1][1]]].join(" ");
  const picture = shape("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", role: "img" });
  picture.ariaLabel = "The chance of winning at each decision";
  picture.append(
    shape("polygon", { points: `0,1 ${line} 1,1` }),
    shape("polyline", { points: line }),
    shape("polyline", { points: "0,0.5 1,0.5", class: "even" }),
  );
  const marks = points.map(({ decision, cause, text }) => {
    const mark = element("span", { className: `point ${cause}`, title: text });
    const at = decisions.find(({ number }) => number === decision);
    mark.style.left = `${100 * x(decision)}%`;
    const fall = cause === "play" ? (at?.loss ?? 0) : 0;
    mark.style.bottom = `${100 * ((at?.win_chance ?? 0) - fall)}%`;
    return mark;
  });
  const cursor = element("span", "cursor");
  const made = element(
    "div",
    "graph",
    picture,
    element("h3", {}, "Chance of winning"),
    cursor,
    marks,
  );
  made.onclick = ({ clientX }) => {
    const { left, width } = made.getBoundingClientRect();
    go(Math.floor(((clientX - left) / width) * count));
  };
  return {
    element: made,
    point: (/** @type {number} */ place) => (cursor.style.left = `${100 * x(place + 1)}%`),
  };
}

/**
 * @param {Review} review
 * @param {(place: number) => void} go
 */
export function findings({ games, turning_points: points }, go) {
  const item = (/** @type {Review["turning_points"][number]} */ { decision, cause, text }) =>
    element(
      "li",
      {},
      element(
        "button",
        { type: "button", className: cause, onclick: () => go(decision - 1) },
        text,
      ),
    );
  return games.flatMap(({ verdict }, index) => [
    element("h3", {}, games.length > 1 ? `Review of game ${index + 1}` : "Review"),
    element("p", "verdict", verdict),
    !points.some(({ game }) => game === index + 1) && element("p", {}, "No one moment decided it."),
    element("ol", "turning-points", points.filter(({ game }) => game === index + 1).map(item)),
  ]);
}

/** @param {ReviewedDecision} decision */
export function judgement({ judged, win_chance: chance, loss, grade, better }) {
  if (!judged) return element("p", "judgement", "The simulator cannot judge this decision.");
  if (!better || loss < 0.01)
    return element(
      "p",
      "judgement",
      `Nothing was clearly better. Chance of winning: ${percent(chance)}.`,
    );
  return element(
    "p",
    `judgement ${grade ?? ""}`,
    element("b", {}, `${capital(grade ?? "a small cost")}: `),
    `${percent(chance)} to ${percent(chance - loss)}. Better: ${better.text}. `,
    better.line_text && element("span", "aside", `Then, for example: ${better.line_text}.`),
  );
}
