// A decision and its options, in a player's words.

import { inFull, isCreature, nameOf } from "./cards.js";
import { capital, listed, spaced } from "./text.js";

/** @import { Context, Option, State } from "./types.js" */

/** By a request's kind, or by what it is `about`. */
const QUESTIONS = new Map(
  Object.entries({
    mulligan: "Keep this hand?",
    bottom: "Put a card on the bottom",
    put_back: "Put a card back in the library",
    way: "Choose how to cast it",
    color: "Choose a colour",
    surveil: "Put a card into the graveyard",
    discard: "Discard a card",
    sacrifice: "Choose what to sacrifice",
    select: "Choose a card",
    order: "Put a card back; the first goes on top",
    main: "Your play",
    target: "Choose a target",
    defender: "Choose what it attacks",
    victim: "Choose which blocker it kills first",
    madness: "Cast it for its madness cost?",
    confirm: "Do it?",
    untap: "Untap it?",
    kicker: "Pay its extra cost?",
    mode: "Choose one",
    number: "Choose a number",
    x: "Choose X",
    attack: "Declare attackers",
    block: "Declare blockers",
  }),
);
/** The source of what the rules themselves do, such as a room of the Undercity. */
const NO_CARD = "The game";
const ROOM_MARKER = /^Put \d+ room counters? on you\. (As a new trigger, )?/;
const PICKS = new Map(
  Object.entries({
    bottom: "Bottom",
    put_back: "Put back",
    surveil: "Bin",
    discard: "Discard",
    sacrifice: "Sacrifice",
  }),
);
const WAYS = new Map(
  Object.entries({
    flashback: "with flashback",
    alternative: "for its alternative cost",
    plot: "from exile, plotted",
  }),
);
const PASSES = new Map(
  Object.entries({
    main1: "Pass, towards combat",
    main2: "Pass, towards the end of the turn",
    declare_blockers: "Pass, towards damage",
  }),
);

/**
 * @param {{kind: string, about?: string | null}} asked
 * @param {State} state
 * @returns {Context}
 */
export function contextOf({ kind, about }, state) {
  const { phase, step, source, active, picks_left: picksLeft } = state;
  const ability = state.in_progress && inFull(state.in_progress).play?.text;
  return { kind, about, phase, step, source, active, picksLeft, ability, top: state.stack.at(-1) };
}

/** @param {Context} context the words of the ability that asks, or else of its card */
export function askingText({ ability, source }) {
  return String(ability ?? (source && inFull(source).oracle_text) ?? "");
}

/** @param {Context} context */
function subjectOf(context) {
  const text = askingText(context);
  if (context.about || context.kind !== "bottom" || !text) return context.about ?? context.kind;
  if (/surveil/i.test(text)) return "surveil";
  return /scry|bottom/i.test(text) ? "bottom" : "put_back";
}

/**
 * What a yes would do, where the card that asks says so.
 * @param {Context} context
 */
function offerOf(context) {
  const { kind, source, about } = context;
  if (!source) return undefined;
  if (kind === "madness") return `cast ${nameOf(source)} for its madness cost`;
  const text = askingText(context);
  if (text.startsWith("Gift")) return "promise the gift";
  if (about === "kicker") return /kicker/i.test(text) ? "pay the kicker" : "pay its extra cost";
  // With two, there is no telling which is meant.
  const offers = [...text.replace(/\(.*?\)/g, "").matchAll(/you may ([^.]*)/gi)];
  return offers.length === 1 && about !== "untap" ? offers[0][1] : undefined;
}

/** @param {Context} context */
export function question(context) {
  const [{ kind, source, top, active, picksLeft = 1 }, offer] = [context, offerOf(context)];
  if (kind === "main" && top) return `Respond to ${nameOf(top)}?`;
  if (kind === "main" && active === false) return "Their turn: any play?";
  const words =
    kind === "confirm" && offer
      ? `${capital(offer)}?`
      : (QUESTIONS.get(subjectOf(context)) ?? capital(spaced(kind)));
  const left = picksLeft > 1 ? ` (${picksLeft} left)` : "";
  const asker = source && kind !== "main" && nameOf(source);
  return (asker && asker !== NO_CARD ? `${asker}: ${words}` : words) + left;
}

/** @param {Context} context */
function passing({ top, active, phase, step }) {
  if (top) return `Let ${nameOf(top)} resolve`;
  const isOwnOrCombat = active !== false || step === "declare_blockers";
  return (isOwnOrCombat && PASSES.get(step ?? phase)) || "Pass";
}

/**
 * @param {Option} option
 * @param {Context} context
 */
function verb(option, context) {
  const [subject, offer] = [subjectOf(context), offerOf(context)];
  const card = option.card ? nameOf(option.card) : "";
  const side = option.card && inFull(option.card).controller;
  const thing = option.player
    ? { self: "yourself", opponent: "the opponent" }[option.player]
    : `${side ? { self: "your ", opponent: "their " }[side] : ""}${card}`;
  switch (option.action) {
    case "pass":
      return passing(context);
    case "yes":
      return offer ? `Yes, ${offer}` : "Yes";
    case "no":
      return offer ? `No, do not ${offer}` : "No";
    case "play_land":
      return `Play ${card}`;
    case "cast":
      return `Cast ${card} ${option.via ? (WAYS.get(option.via) ?? option.via) : ""}`;
    case "choose":
      return `${PICKS.get(subject) ?? "Choose"} ${thing}`;
    case "done":
      return context.kind === "bottom" ? "Leave the rest on top" : "Choose no more";
    case "target":
      return `${context.about ? "Choose" : "Target"} ${thing}`;
    case "mode":
      return capital((option.text ?? "Mode").replace(ROOM_MARKER, ""));
    case "number":
      return thing ? `${option.value} to ${thing}` : String(option.value);
    case "attack":
      return option.attackers?.length
        ? `Attack with ${listed(option.attackers.map(nameOf))}`
        : "No attack";
    case "block":
      return (
        option.blocks
          ?.map(({ blocker, attacker }) => `${nameOf(blocker)} blocks ${nameOf(attacker)}`)
          .join("; ") || "No block"
      );
    default:
      return `${capital(spaced(option.action))} ${card}`;
  }
}

/**
 * @param {Option} option
 * @param {Context} context
 */
export function describe(option, context) {
  const card = option.card ? inFull(option.card) : undefined;
  const isAimedAtCreature = option.action === "target" && card && isCreature(card);
  const asides = [
    option.action !== "mode" && option.text?.replace(/\.$/, ""),
    isAimedAtCreature && card.power !== undefined && `${card.power}/${card.toughness}`,
    card?.attacking ? "attacking" : card?.tapped && "tapped",
    option.unpayable && "cannot be paid",
  ].filter(Boolean);
  return verb(option, context).trim() + (asides.length > 0 ? ` (${asides.join("; ")})` : "");
}
