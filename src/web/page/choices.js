// A decision in words, and its options with the pilot's probabilities.

import { inFull } from "./cards.js";
import { bar, element, percent } from "./dom.js";

/** @import { Advice, Context, Option, WireCard } from "./types.js" */

/** @type {Record<string, string>} */
const QUESTIONS = {
  mulligan: "Keep this hand?",
  bottom: "Put a card on the bottom",
  discard: "Discard a card",
  sacrifice: "Choose what to sacrifice",
  select: "Choose a card",
  main: "Your play",
  target: "Choose a target",
  madness: "Cast it for its madness cost?",
  confirm: "Do it?",
  mode: "Choose one",
  number: "Choose a number",
  attack: "Declare attackers",
  block: "Declare blockers",
};
/** @type {Record<string, string>} */
const PICKS = { bottom: "Bottom", discard: "Discard", sacrifice: "Sacrifice", select: "Take" };
/** @type {Record<string, string>} */
const WAYS = {
  flashback: "with flashback",
  alternative: "for its alternative cost",
  plot: "from exile, plotted",
};

/** @param {WireCard} card */
function nameOf(card) {
  return inFull(card).name;
}

/** @param {string} text */
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * What a yes would do, where the card that asks says so.
 * @param {Context} context
 */
function offerOf({ kind, source }) {
  if (!source) return undefined;
  if (kind === "madness") return `cast ${nameOf(source)} for its madness cost`;
  const text = inFull(source).oracle_text ?? "";
  return text.startsWith("Gift") ? "promise the gift" : /you may ([^.]*)/i.exec(text)?.[1];
}

/** @param {Context} context */
export function question(context) {
  const [{ kind, source }, offer] = [context, offerOf(context)];
  const words =
    kind === "confirm" && offer
      ? `${capital(offer)}?`
      : Object.hasOwn(QUESTIONS, kind)
        ? QUESTIONS[kind]
        : kind;
  return source && kind !== "main" ? `${nameOf(source)}: ${words}` : words;
}

/**
 * @param {Option} option
 * @param {Context} context
 */
function verb(option, context) {
  const [{ kind, phase }, offer] = [context, offerOf(context)];
  const card = option.card ? nameOf(option.card) : "";
  switch (option.action) {
    case "pass":
      return (
        { main1: "Pass, towards combat", main2: "Pass, towards the end of the turn" }[phase] ??
        "Pass"
      );
    case "yes":
      return offer ? `Yes, ${offer}` : "Yes";
    case "no":
      return offer ? `No, do not ${offer}` : "No";
    case "play_land":
      return `Play ${card}`;
    case "cast":
      return `Cast ${card} ${option.via ? (WAYS[option.via] ?? option.via) : ""}`;
    case "choose":
      return `${PICKS[kind] ?? "Choose"} ${card}`;
    case "done":
      return kind === "select" ? "Take nothing" : "Done";
    case "target":
      if (option.player)
        return option.player === "self" ? "Target yourself" : "Target the opponent";
      if (option.card && inFull(option.card).controller === "opponent")
        return `Target their ${card}`;
      return `Target your ${card}`;
    case "mode":
      return capital(option.text ?? "Mode");
    case "number":
      return String(option.value);
    case "attack":
      return option.attackers?.length
        ? `Attack with ${option.attackers.map(nameOf).join(", ")}`
        : "No attack";
    case "block":
      return (
        option.blocks
          ?.map(({ blocker, attacker }) => `${nameOf(blocker)} blocks ${nameOf(attacker)}`)
          .join("; ") || "No block"
      );
    default:
      return `${capital(option.action.replaceAll("_", " "))} ${card}`;
  }
}

/**
 * @param {Option} option
 * @param {Context} context
 */
export function describe(option, context) {
  const isTapped = option.card && inFull(option.card).tapped;
  const asides = [
    option.action !== "mode" && option.text,
    isTapped && "tapped",
    option.unpayable && "cannot be paid",
  ].filter(Boolean);
  return verb(option, context).trim() + (asides.length > 0 ? ` (${asides.join("; ")})` : "");
}

/**
 * The options' indices: the pilot's choice, and then the rest by probability.
 * @param {Option[]} options
 * @param {Advice} advice
 */
export function ranked(options, { choice, scores }) {
  const rank = (/** @type {number} */ index) => (index === choice ? 2 : (scores?.[index] ?? 0));
  return [...options.keys()].sort((one, other) => rank(other) - rank(one));
}

/**
 * @param {Option[]} options
 * @param {Context} context
 * @param {Advice} advice
 * @param {(index: number) => void} [take] makes each option a button
 */
export function optionList(options, context, advice, take) {
  const row = (/** @type {number} */ index, /** @type {number} */ place) => {
    const [score, isChoice] = [advice.scores?.[index], index === advice.choice];
    const parts = [
      bar(score ?? 0),
      take &&
        element(
          "kbd",
          { ariaHidden: "true", className: place < 9 ? "" : "none" },
          String(place + 1),
        ),
      element("span", "words", describe(options[index], context)),
      isChoice && element("span", "tag", take ? "pilot" : "chosen"),
      score !== undefined && element("span", "score", percent(score)),
    ];
    const className = `option ${isChoice ? "advised" : ""}`;
    const onclick = () => take?.(index);
    return element(
      "li",
      {},
      take
        ? element("button", { type: "button", className, name: `option-${place}`, onclick }, parts)
        : element("div", className, parts),
    );
  };
  return element("ol", "options", ranked(options, advice).map(row));
}
