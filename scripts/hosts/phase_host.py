"""Runs Phase, through phase-python, behind the shim protocol of docs/architecture.md.

It speaks in the Coworld host's frames. deckpilot carries this file and starts it. The first line
of input names the cards.
"""

import json
import re
import signal
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Frames = list[tuple[int, Json]]

SUPERTYPES = {"Basic", "Legendary", "Snow"}
KEYWORDS = ("Flashback", "Flying", "Gift", "Haste", "Madness", "Plot")
EVENTS = {"TurnStarted", "LandPlayed", "SpellCast", "CardDrawn"}
MAIN_PHASES = {"PreCombatMain", "PostCombatMain"}
ATTACK_PHASES = {"DeclareAttackers", "DeclareBlockers"}
LIBRARY_PROMPTS = {"DigChoice", "ScryChoice", "SearchChoice", "SurveilChoice"}
PASS = {"type": "PassPriority"}
KEEP = {"type": "MulliganDecision", "data": {"choice": {"type": "Keep"}}}
MULLIGAN = {"type": "MulliganDecision", "data": {"choice": {"type": "Mulligan"}}}
OPENING_HAND = 7
MOST_ACTIONS = 50_000


def parse_card(printed: Json) -> Json:
    """Has Phase's own parser read a card, from the fields that MTGJSON would give it."""
    import phase

    kinds, _, subtypes = printed["type_line"].partition(" — ")
    symbols = re.findall(r"\{(\w+)\}", printed["mana_cost"])
    colors = sorted({symbol for symbol in symbols if symbol in "WUBRG"})
    power, toughness = (
        map(str, printed["power_toughness"]) if printed["power_toughness"] else (None, None)
    )
    card = {
        "name": printed["name"],
        "layout": "normal",
        "manaCost": printed["mana_cost"] or None,
        "manaValue": sum(int(symbol) if symbol.isdigit() else 1 for symbol in symbols),
        "colors": colors,
        "colorIdentity": colors,
        "type": printed["type_line"],
        "supertypes": [kind for kind in kinds.split() if kind in SUPERTYPES],
        "types": [kind for kind in kinds.split() if kind not in SUPERTYPES],
        "subtypes": subtypes.split(),
        "power": power,
        "toughness": toughness,
        "text": printed["oracle_text"],
        "keywords": [
            word for word in KEYWORDS if re.search(f"^{word}", printed["oracle_text"], re.MULTILINE)
        ],
        "identifiers": {},
    }
    return dict(phase.build_oracle_face(card, None))


class HostedGame:
    def __init__(self, engine: Any, texts: dict[str, str], deal: Json) -> None:
        self.engine, self.texts, self.deal = engine, texts, deal
        self.slots = [slot for slot, player in enumerate(deal["players"]) if player == "pilot"]
        self.game = engine.new_game(
            *deal["decks"], seed=deal["seed"], first_player=deal["first_player"]
        )
        self.first_player = deal["first_player"]
        if self.first_player is None:
            self.first_player = self.game.state()["state"]["active_player"]
        self.events: dict[int, list[Json]] = {slot: [] for slot in self.slots}
        self.offered: tuple[int, list[Json]] = (0, [])
        self.mulligans = 0
        self.attackers: set[int] = set()
        self.blocks: dict[int, int] = {}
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
            player = self.game.player(slot)
            numbers = sorted(player["hand"] + player["library"])
            cards = self.cards([self.game.object(number) for number in numbers])
            for card in cards:
                card["power_toughness"] = (
                    None if card["power"] is None else f"{card['power']}/{card['toughness']}"
                )
            return {"type": "hello", "slot": slot, "seat": slot, "decklist": {"cards": cards}}

        return [(slot, hello(slot)) for slot in self.slots] + self.advance()

    def obey(self, slot: int, command: Json) -> Frames:
        try:
            if slot != self.offered[0] or command["action"] not in self.offered[1]:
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
        events = self.game.apply(slot, action).events
        for unseen in self.events.values():
            unseen += [event for event in events if event["type"] in EVENTS]
        plain = action if isinstance(action, dict) else action.to_dict()
        if any(event["type"] == "TurnStarted" for event in events):
            self.attackers, self.blocks = set(), {}
        elif plain["type"] == "DeclareAttackers":
            self.attackers = {attacker for attacker, _ in plain["data"]["attacks"]}
        elif plain["type"] == "DeclareBlockers":
            self.blocks = dict(plain["data"]["assignments"])

    def advance(self) -> Frames:
        """Plays on to the next prompt that a pilot may care about, or to the end."""
        goldfish_turns = self.deal["goldfish_turns"]
        for _ in range(MOST_ACTIONS):
            prompt = self.game.waiting_for()
            if prompt["type"] == "GameOver":
                return self.ending(prompt["data"]["winner"])
            if goldfish_turns and self.game.turn > 2 * goldfish_turns - 1 + self.first_player:
                return self.ending(None)
            pending = (
                prompt["data"]["pending"][-1]
                if prompt["type"] == "MulliganDecision"
                else prompt["data"]
            )
            slot = pending["player"]
            player = self.deal["players"][slot]
            if player == "engine":
                self.apply(
                    slot, self.game.choose_action(slot) or self.actions(slot, prompt, pending)[0]
                )
            elif (
                goldfish_turns
                and prompt["type"] == "Priority"
                and not (slot == 0 and self.is_sorcery_time())
            ):
                # The adapter would pass here too, and listing the actions is most of Phase's work.
                self.apply(slot, PASS)
            elif player == "goldfish":
                self.apply(
                    slot, KEEP if prompt["type"] == "MulliganDecision" else self.game.actions()[0]
                )
            else:
                self.offered = (slot, self.actions(slot, prompt, pending))
                # An end step is always shown, so that the adapter knows in which turn each
                # permanent came.
                if self.offered[1] == [PASS] and not goldfish_turns and self.game.phase != "End":
                    self.apply(slot, PASS)
                    continue
                events, self.events[slot] = self.events[slot], []
                state = self.view(slot, prompt)
                frame = {"type": "state", "game_number": 1, "state": state, "events": events}
                return [(slot, frame)]
        raise RuntimeError(f"the game is not over after {MOST_ACTIONS} actions")

    def active_player(self) -> int:
        return int(self.first_player + self.game.turn - 1) % 2

    def is_sorcery_time(self) -> bool:
        return (
            self.active_player() == 0 and self.game.phase in MAIN_PHASES and not self.game.stack()
        )

    def actions(self, slot: int, prompt: Json, pending: Json) -> list[Json]:
        actions: list[Json] = [action.to_dict() for action in self.game.actions()]
        if prompt["type"] == "DeclareBlockers":
            # The host offers one blocker at most.
            return [
                action for action in actions if len(action["data"]["assignments"]) <= 1
            ] or actions
        if prompt["type"] != "MulliganDecision":
            return actions
        # Both players mulligan at once, and Phase lists their actions together.
        if pending["phase"]["type"] == "Declare":
            return [action for action in (KEEP, MULLIGAN) if action in actions]
        hand = set(self.game.player(slot)["hand"])
        return [
            action
            for action in actions
            if action["type"] == "SelectCards" and set(action["data"]["cards"]) <= hand
        ]

    def view(self, slot: int, prompt: Json) -> Json:
        def player(seat: int) -> Json:
            public = self.game.player(seat)
            hidden = [{"name": "Hidden Card"} for _ in public["hand"]]
            return {
                "id": seat,
                "life": public["life"],
                "mana_pool": public["mana_pool"],
                "hand": self.cards(self.game.hand(seat)) if seat == slot else hidden,
                "graveyard": self.cards(self.game.graveyard(seat)),
            }

        battlefield = self.cards(self.game.battlefield())
        for card in battlefield:
            card["attacking"] = (
                card["object_id"] in self.attackers and self.game.phase in ATTACK_PHASES
            )
            blocked = (
                self.blocks.get(card["object_id"]) if self.game.phase in ATTACK_PHASES else None
            )
            card["blocking"] = [] if blocked is None else [blocked]
        shown = prompt["data"]["cards"] if prompt["type"] in LIBRARY_PROMPTS else []
        names = {number: {"name": self.game.object(number)["name"]} for number in shown}
        return {
            "phase_client": {"state": {"objects": names}},
            "turn": self.game.turn,
            "phase": self.game.phase,
            "active_player": self.active_player(),
            "waiting_for": prompt,
            "players": [player(0), player(1)],
            "battlefield": battlefield,
            "stack": [self.stack_entry(entry) for entry in self.game.stack()],
            "exile": self.cards(self.game.exile()),
            "legal_actions": self.offered[1],
        }

    def stack_entry(self, entry: Json) -> Json:
        try:
            (source,) = self.cards([self.game.object(entry["source_id"])])
        except ValueError:
            source = None
        return {**entry, "kind": {"type": entry["kind"]["type"]}, "source": source}

    def cards(self, objects: list[Json]) -> list[Json]:
        def card(found: Json) -> Json:
            types = found["card_types"]
            kinds = " ".join(types["supertypes"] + types["core_types"])
            copied = (
                "owner",
                "controller",
                "name",
                "mana_cost",
                "power",
                "toughness",
                "tapped",
                "face_down",
                "counters",
            )
            return {key: found[key] for key in copied} | {
                "object_id": found["id"],
                "type_line": " — ".join(filter(None, [kinds, " ".join(types["subtypes"])])),
                "oracle_text": self.texts.get(found["name"]) or found.get("token_rules_text") or "",
            }

        return [card(found) for found in objects]

    def ending(self, winner: int | None) -> Frames:
        lives = [self.game.player(seat)["life"] for seat in (0, 1)]
        self.outcome = {"winner_slot": winner, "turns": self.game.turn, "final_life": lives}
        return []


def say(line: Frames | Json) -> None:
    print(json.dumps(line, separators=(",", ":")), flush=True)


def serve() -> None:
    import phase

    setup = json.loads(sys.stdin.buffer.readline())
    if setup["card_data"]:
        faces = json.loads(Path(setup["card_data"]).read_bytes())
    else:
        faces = {
            card["name"].lower(): parse_card(card)
            for card in setup["cards"]
            if "Token" not in card["type_line"]
        }
    engine = phase.Engine.from_json(json.dumps(faces))
    texts = {face["name"]: face["oracle_text"] for face in faces.values()}
    hosted: HostedGame | None = None

    def knows(name: str) -> bool:
        return name.lower() in faces or name.lower().split(" // ")[0] in faces

    say({"ready": f"phase-python {version('phase-python')}"})
    for line in sys.stdin.buffer:
        message = json.loads(line)
        if "deal" in message:
            if unknown := {
                name for deck in message["deal"]["decks"] for name in deck if not knows(name)
            }:
                say({"unknown_cards": sorted(unknown)})
                continue
            hosted = HostedGame(engine, texts, message["deal"])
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
