"""Runs Phase, through phase-python, behind the shim protocol of docs/architecture.md.

It speaks in the Coworld host's frames. deckpilot carries this file and starts it. The first line
of input has the cards.
"""

import json
import signal
import sys
from importlib.metadata import version
from typing import Any

from phase_cards import Cards
from phase_view import View

Json = dict[str, Any]
Frames = list[tuple[int, Json]]

MAIN_PHASES = {"PreCombatMain", "PostCombatMain"}
PASS = {"type": "PassPriority"}
KEEP = {"type": "MulliganDecision", "data": {"choice": {"type": "Keep"}}}
MULLIGAN = {"type": "MulliganDecision", "data": {"choice": {"type": "Mulligan"}}}
USUAL_LEVEL = "Medium"
OPENING_HAND = 7
MOST_ACTIONS = 50_000


class HostedGame:
    def __init__(self, cards: Cards, deal: Json) -> None:
        self.engine, self.deal = cards.engine, deal
        self.slots = [slot for slot, player in enumerate(deal["players"]) if player == "pilot"]
        decks = [list(map(cards.name_in_phase, deck)) for deck in deal["decks"]]
        self.game = self.engine.new_game(
            *decks, seed=deal["seed"], first_player=deal["first_player"]
        )
        self.first_player = deal["first_player"]
        if self.first_player is None:
            self.first_player = self.game.state()["state"]["active_player"]
        self.view = View(cards.texts, self.slots, self.first_player, not deal["goldfish_turns"])
        # Phase lists only some attacks, blocks and picks, but takes any that is legal.
        self.takes_unlisted = not (deal["host_limits"] or deal["goldfish_turns"])
        self.offered: tuple[int, list[Json]] = (0, [])
        self.prompts = 0
        self.mulligans = 0
        self.outcome: Json | None = None
        self.stack_library()

    def stack_library(self) -> None:
        """Deals slot 0 the hand and library that the deal dictates, if it does."""
        if not self.deal["libraries"]:
            return
        saved = self.game.state()
        player, objects = saved["state"]["players"][0], saved["state"]["objects"]
        copies: dict[str, list[int]] = {}
        for number in player["hand"] + player["library"]:
            copies.setdefault(objects[str(number)]["name"], []).append(number)
        order = [copies[name].pop() for name in self.deal["libraries"][self.mulligans]]
        player["hand"], player["library"] = order[:OPENING_HAND], order[OPENING_HAND:]
        for place, number in enumerate(order):
            objects[str(number)]["zone"] = "Hand" if place < OPENING_HAND else "Library"
        self.game = self.engine.load_game(saved)

    def begin(self) -> Frames:
        def hello(slot: int) -> Json:
            return {
                "type": "hello",
                "slot": slot,
                "seat": slot,
                "decklist": self.view.deck_list(self.game, slot),
                "takes_unlisted": self.takes_unlisted,
            }

        return [(slot, hello(slot)) for slot in self.slots] + self.advance()

    def obey(self, slot: int, command: Json) -> Frames:
        asked, listed = self.offered
        try:
            if slot != asked or not (self.takes_unlisted or command["action"] in listed):
                raise ValueError("the action is not on offer")
            self.apply(slot, command["action"])
        except ValueError as error:
            reject = {
                "type": "reject",
                "cmd_id": command["cmd_id"],
                "error": {"detail": str(error)},
            }
            return [(slot, reject)]
        if slot == 0 and command["action"] == MULLIGAN:
            self.mulligans += 1
            self.stack_library()
        return [(slot, {"type": "ack", "cmd_id": command["cmd_id"]}), *self.advance()]

    def apply(self, slot: int, action: Any) -> None:
        self.view.apply(self.game, slot, action)

    def advance(self) -> Frames:
        """Plays on to the next prompt that a pilot may care about, or to the end."""
        goldfish_turns = self.deal["goldfish_turns"]
        for _ in range(MOST_ACTIONS):
            prompt = self.game.waiting_for()
            if prompt["type"] == "GameOver":
                self.end(prompt["data"]["winner"])
                self.offered = (0, [])
                # A duel's last state tells each pilot what followed its last decision.
                return [] if goldfish_turns else [(it, self.frame(it, prompt)) for it in self.slots]
            if goldfish_turns and self.game.turn > 2 * goldfish_turns - 1 + self.first_player:
                self.end(None)
                return []
            slot = acting_player(prompt)
            player = self.deal["players"][slot]
            if player == "engine":
                self.move_for_engine(slot, prompt)
            elif (
                goldfish_turns
                and prompt["type"] == "Priority"
                and not (slot == 0 and self.is_sorcery_time(0))
            ):
                # The adapter would pass here too, and listing the actions is most of Phase's work.
                self.apply(slot, PASS)
            elif player == "goldfish":
                self.apply(
                    slot, KEEP if prompt["type"] == "MulliganDecision" else self.game.actions()[0]
                )
            else:
                self.offered = (slot, self.actions(slot, prompt))
                is_forced = prompt["type"] == "Priority" and self.offered[1] == [PASS]
                # An end step is always shown, so that the adapter knows in which turn each
                # permanent came.
                if is_forced and not goldfish_turns and self.game.phase != "End":
                    self.apply(slot, PASS)
                    continue
                return [(slot, self.frame(slot, prompt))]
        raise RuntimeError(f"the game is not over after {MOST_ACTIONS} actions")

    def move_for_engine(self, slot: int, prompt: Json) -> None:
        """The AI sometimes has no move, or one that Phase rejects."""
        chosen = self.game.choose_action(slot, difficulty=self.deal["level"] or USUAL_LEVEL)
        if chosen is not None and self.is_accepted(slot, chosen):
            return
        if not any(self.is_accepted(slot, action) for action in self.actions(slot, prompt)):
            raise RuntimeError(f"its own AI has no legal answer to {prompt['type']}")

    def is_accepted(self, slot: int, action: Any) -> bool:
        try:
            self.apply(slot, action)
        except ValueError:
            return False
        return True

    def is_sorcery_time(self, slot: int) -> bool:
        is_own_turn = self.view.active_player == slot
        return is_own_turn and self.game.phase in MAIN_PHASES and not self.game.stack()

    def actions(self, slot: int, prompt: Json) -> list[Json]:
        actions: list[Json] = [action.to_dict() for action in self.game.actions()]
        if prompt["type"] == "DeclareBlockers" and not self.takes_unlisted:
            # The host offers one blocker at most.
            return [
                action for action in actions if len(action["data"]["assignments"]) <= 1
            ] or actions
        if prompt["type"] == "Priority" and self.takes_unlisted and self.is_sorcery_time(slot):
            return actions + sacrifices_for_mana(self.game.battlefield(), slot)
        if prompt["type"] != "MulliganDecision":
            return actions
        # Both players mulligan at once, and Phase lists their actions together.
        if prompt["data"]["pending"][-1]["phase"]["type"] == "Declare":
            return [action for action in (KEEP, MULLIGAN) if action in actions]
        hand = set(self.game.player(slot)["hand"])
        return [
            action
            for action in actions
            if action["type"] == "SelectCards" and set(action["data"]["cards"]) <= hand
        ]

    def frame(self, slot: int, prompt: Json) -> Json:
        self.prompts += 1
        return {
            "type": "state",
            "game_number": 1,
            "prompt_number": self.prompts,
            "state": self.view.state(self.game, slot, prompt, self.offered[1]),
            "events": self.view.take_events(slot),
        }

    def end(self, winner: int | None) -> None:
        lives = [self.game.player(seat)["life"] for seat in (0, 1)]
        self.outcome = {"winner_slot": winner, "turns": self.game.turn, "final_life": lives}


def acting_player(prompt: Json) -> int:
    data = prompt["data"]
    if prompt["type"] in {"MulliganDecision", "OpeningHandBottomCards"}:
        data = data["pending"][-1]
    names = ("player", "proposer", "representative", "chosen")
    return int(next(data[name] for name in names if name in data))


def sacrifices_for_mana(battlefield: list[Json], slot: int) -> list[Json]:
    """Phase lists no mana ability, but cracking a Chromatic Star is a play in itself.

    These are the ones that are sure to be legal.
    """
    ready = [found for found in battlefield if found["controller"] == slot and not found["tapped"]]
    lands = [found for found in ready if "Land" in found["card_types"]["core_types"]]
    spare_mana = sum(any(map(is_plain_tap, land["abilities"])) for land in lands)

    def is_payable(cost: Json, found: Json) -> bool:
        if cost["type"] == "Mana":
            mana = cost["cost"]
            return not mana["shards"] and mana["generic"] <= spare_mana and found not in lands
        is_creature = "Creature" in found["card_types"]["core_types"]
        return is_own_sacrifice(cost) or (cost["type"] == "Tap" and not is_creature)

    actions = []
    for found in ready:
        for index, ability in enumerate(found["abilities"]):
            if ability.get("is_mana_ability") and not ability.get("activation_restrictions"):
                costs = ability["cost"].get("costs", [ability["cost"]])
                if any(map(is_own_sacrifice, costs)) and all(is_payable(c, found) for c in costs):
                    data = {"source_id": found["id"], "ability_index": index}
                    actions.append({"type": "ActivateAbility", "data": data})
    return actions


def is_plain_tap(ability: Json) -> bool:
    return bool(ability.get("is_mana_ability") and ability["cost"]["type"] == "Tap")


def is_own_sacrifice(cost: Json) -> bool:
    return bool(cost["type"] == "Sacrifice" and cost["target"]["type"] == "SelfRef")


def say(line: Frames | Json) -> None:
    print(json.dumps(line, separators=(",", ":")), flush=True)


def serve() -> None:
    cards = Cards(json.loads(sys.stdin.buffer.readline()))
    hosted: HostedGame | None = None
    say({"ready": f"phase-python {version('phase-python')}"})
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if "deal" in message:
            deal = message["deal"]
            if "cards" in deal:
                cards = Cards({"card_data": None, "cards": deal["cards"]})
            is_known = cards.is_understood if deal.get("is_trial") else cards.name_in_phase
            unknown = {name for deck in deal["decks"] for name in deck if not is_known(name)}
            if unknown or deal.get("is_trial"):
                say({"unknown_cards": sorted(unknown)})
                continue
            hosted = HostedGame(cards, deal)
            say(hosted.begin())
        elif hosted:
            say(hosted.obey(message["slot"], message["command"]))
        if hosted and hosted.outcome:
            say({"end": hosted.outcome})


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        serve()
    except BrokenPipeError:
        pass
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
