// The goldfish's answers to Forge's prompts: it declines what it can, and otherwise gives the least
// that it may.

/**
 * Every prompt that is spared saves describing the whole game.
 * @type {import("@manabrew/protocol").PassUntil}
 */
const OWN_NEXT_UPKEEP = { playerId: "player-1", phase: "upkeep", throughCombat: true };

/**
 * @param {import("@manabrew/protocol").PromptInput} input
 * @returns {import("@manabrew/protocol").PromptOutput}
 */
export function doNothing(input) {
  const { type } = input;
  switch (type) {
    case "diceRolled":
      return { type, output: { type: "diceRolledAcknowledged" } };
    case "revealCards":
      return { type, output: { type: "revealCardsAcknowledged" } };
    case "mulligan":
      return { type, output: { type: "mulliganDecision", keep: true } };
    case "chooseAction":
      return { type, output: { type: "pass", exhaustStack: true, until: OWN_NEXT_UPKEEP } };
    case "payManaCost":
      return { type, output: { type: "cancel" } };
    case "chooseBoolean":
      return { type, output: { type: "decision", value: false } };
    case "chooseNumber":
      return { type, output: { type: "numberDecision", chosenNumber: input.min } };
    case "chooseBlockers":
      return { type, output: { type: "declareBlockers", assignments: [] } };
    case "chooseAttackers": {
      const forced = input.attackers.filter((attacker) => attacker.mustAttack);
      const assignments = forced.map(({ attackerId, validTargetIds }) => ({
        attackerId,
        targetId: validTargetIds[0],
      }));
      return { type, output: { type: "declareAttackers", assignments } };
    }
    case "chooseCards":
      return {
        type,
        output: {
          type: "chooseCardsDecision",
          chosenCardIds: ids(input.cards).slice(0, input.min),
        },
      };
    case "chooseBoardTargets": {
      const chosen = input.candidates.slice(0, input.chosenTargets < input.minTargets ? 1 : 0);
      return { type, output: { type: "boardTargets", chosen } };
    }
    case "chooseFromSelection": {
      const chosenIndices = [...input.options.keys()].slice(0, input.minTotal);
      return { type, output: { type: "selectionDecision", chosenIndices } };
    }
    case "chooseColor": {
      const chosenColors = Object.fromEntries(
        input.validColors.slice(0, input.amount).map((color) => [color, 1]),
      );
      return { type, output: { type: "colorDecision", chosenColors } };
    }
    case "scry": {
      const zoneCardIds = input.zones.map((_, index) => (index === 0 ? ids(input.cards) : []));
      return { type, output: { type: "scryDecision", zoneCardIds } };
    }
    case "reorder":
      return { type, output: { type: "reorderDecision", orderedIds: ids(input.items) } };
    default:
      // Forge takes a pass at any prompt, and then does the least that the prompt allows.
      return { type: "chooseAction", output: { type: "pass", exhaustStack: false } };
  }
}

/** @param {{id: string}[]} things */
function ids(things) {
  return things.map((thing) => thing.id);
}
