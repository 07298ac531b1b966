"""What a duel's actions and events have shown, and Phase's cheap calls do not say."""

from typing import Any

from phase_effects import Effects

Json = dict[str, Any]

ONLY_ONCE = {"type": "OnlyOnce"}
FIRST_STRIKES = ("FirstStrike", "DoubleStrike")
DAMAGE_PROMPTS = {"AssignCombatDamage", "AssignBlockerDamage"}
# Nothing is resolving, or being paid for, when Phase asks one of these.
BETWEEN_PLAYS = {
    *("Priority", "OrderTriggers", "TriggerTargetSelection", "AbilityModeChoice", "ChooseLegend"),
    *("DeclareAttackers", "DeclareBlockers", "DiscardToHandSize", *DAMAGE_PROMPTS),
}
TRIGGER_PROMPTS = {"TriggerTargetSelection", "AbilityModeChoice"}
# Within a play, the slow, whole state is searched for waiting triggers only after one of these, or
# after a card has changed zones.
OFTEN_TRIGGER = {"CardDrawn", "DamageDealt", "LifeChanged", "CounterAdded", "TokenCreated"}
ENDS_A_ROUND_OF_PASSES = {"PhaseChanged", "StackResolved", "StackPushed", "LandPlayed"}


class Combat:
    """Who is in the combat, until it ends."""

    def __init__(self) -> None:
        self.defenders: dict[int, Json] = {}
        self.blocked: set[int] = set()
        self.blocks: dict[int, list[int]] = {}
        self.lost_a_first_striker = False

    def observe(self, kind: str, data: Json) -> None:
        if kind == "AttackersDeclared":
            self.defenders.update(data["attacks"])
        elif kind == "BlockersDeclared":
            for blocker, attacker in data["assignments"]:
                self.blocks.setdefault(blocker, []).append(attacker)
                self.blocked.add(attacker)
        elif kind in ("ZoneChanged", "Regenerated", "ControllerChanged"):
            was_attacking = self.defenders.pop(data["object_id"], None)
            was_blocking = self.blocks.pop(data["object_id"], None)
            self.blocked.discard(data["object_id"])
            if was_attacking or was_blocking:
                self.lost_a_first_striker |= strikes_first(data.get("record", {}))

    def take_attackers(self, attackers: list[Json]) -> None:
        """From the whole state."""
        self.defenders = {it["object_id"]: it["attack_target"] for it in attackers}
        self.blocked = {it["object_id"] for it in attackers if it.get("blocked")}

    def part_of(self, number: int) -> Json | None:
        if number in self.defenders:
            return {"defender": self.defenders[number], "blocked": number in self.blocked}
        if number in self.blocks:
            return {"blocking": [it for it in self.blocks[number] if it in self.defenders]}
        return None

    def is_first_strike_step(self, game: Any, prompt: Json) -> bool:
        """Phase has one damage step, and stops between its halves only for a trigger."""
        if game.phase != "CombatDamage":
            return False
        fighters = (game.object(number) for number in [*self.defenders, *self.blocks])
        if not (self.lost_a_first_striker or any(map(strikes_first, fighters))):
            return False
        combat = game.state()["state"].get("combat") or {}
        if prompt["type"] in DAMAGE_PROMPTS:
            return not combat.get("first_strike_done")
        return bool(combat.get("first_strike_done") and not combat.get("regular_damage_done"))


class History:
    def __init__(self) -> None:
        self.combat = Combat()
        self.effects = Effects()
        self.resolving: Json | None = None
        self.passed: int | None = None
        self.attacked: set[int] = set()
        self.used: dict[int, list[int]] = {}
        self.used_for_good: dict[int, list[int]] = {}
        self.exiled_by: dict[int, int] = {}
        self.may_have_triggered = False
        self.last_ability: dict[int, int] = {}
        self.being_paid_for: Json | None = None
        # Phase's stack has the modes of an ability only in words.
        self.mode_numbers: dict[tuple[int, str], int] = {}

    def note_modes(self, prompt: Json) -> None:
        if prompt["type"] == "AbilityModeChoice":
            source, modes = prompt["data"]["source_id"], prompt["data"]["modal"]
            for number, words in enumerate(modes.get("mode_descriptions", [])):
                self.mode_numbers[source, words] = number

    def modes_of(self, source: int, ability: Json | None) -> list[int]:
        chosen = [(source, words) for words in (ability or {}).get("selected_mode_labels", [])]
        return [self.mode_numbers[mode] for mode in chosen if mode in self.mode_numbers]

    def observe(
        self, game: Any, slot: int, action: Json, events: list[Json], top: Json | None
    ) -> None:
        """`top` was on top of the stack before the action, if that was a pass."""
        kinds = {event["type"] for event in events}
        if action["type"] == "ActivateAbility":
            self.last_ability[action["data"]["source_id"]] = action["data"]["ability_index"]
        if top and all(entry["id"] != top["id"] for entry in game.stack()):
            self.resolving = top
        if kinds & ENDS_A_ROUND_OF_PASSES or self.resolving:
            self.passed = None
        elif action["type"] == "PassPriority":
            self.passed = slot
        for event in events:
            self.observe_event(game, event["type"], event.get("data", {}))
        self.effects.observe(game, events, self.resolving)
        self.may_have_triggered |= bool(kinds & OFTEN_TRIGGER)
        is_under_way = self.resolving or self.being_paid_for or self.may_have_triggered
        if is_under_way and game.waiting_for()["type"] in BETWEEN_PLAYS:
            self.resolving = self.being_paid_for = None
            self.may_have_triggered = False

    def observe_event(self, game: Any, kind: str, data: Json) -> None:
        self.combat.observe(kind, data)
        if kind == "TurnStarted":
            self.attacked, self.used, self.combat = set(), {}, Combat()
        elif kind == "PhaseChanged" and data["phase"] in ("BeginCombat", "PostCombatMain", "End"):
            self.combat = Combat()
        elif kind == "AttackersDeclared":
            self.attacked.update(data["attacker_ids"])
        elif kind == "AbilityActivated" and "departed_source_lki" not in data:
            self.note_activation(game, data)
        elif kind == "ZoneChanged":
            moved = data["object_id"]
            self.attacked.discard(moved)
            self.used.pop(moved, None)
            self.used_for_good.pop(moved, None)
            self.may_have_triggered |= data["from"] != "Stack" or data["to"] == "Battlefield"
            links = self.exiled_by.items()
            self.exiled_by = {card: by for card, by in links if moved not in (card, by)}
            if data["to"] == "Exile" and self.resolving:
                self.exiled_by[moved] = self.resolving["source_id"]

    def note_activation(self, game: Any, data: Json) -> None:
        source = data["source_id"]
        abilities = (find(game, source) or {}).get("abilities", [])
        # Only an ability with a limit matters, so Phase's own payments are taken to use that one.
        limited = [index for index, it in enumerate(abilities) if it.get("activation_restrictions")]
        if data.get("kind") == "Mana":
            index = next((it for it in limited if abilities[it].get("is_mana_ability")), None)
        else:
            index = self.last_ability.get(source)
        if index is None:
            return
        is_once = index in limited and ONLY_ONCE in abilities[index]["activation_restrictions"]
        (self.used_for_good if is_once else self.used).setdefault(source, []).append(index)

    def of_object(self, number: int) -> Json:
        facts = {
            "combat": self.combat.part_of(number),
            "attacked": number in self.attacked,
            "used": self.used_for_good.get(number, []) + self.used.get(number, []),
            "exiler": self.exiled_by.get(number),
        }
        return {name: fact for name, fact in facts.items() if fact}

    def waiting_triggers(self, game: Any, prompt: Json) -> list[Json]:
        """As the entries of the stack that they will be."""
        if not (self.may_have_triggered or prompt["type"] in TRIGGER_PROMPTS):
            return []
        triggers = [it["pending"] for it in game.state()["state"].get("deferred_triggers", [])]
        return [
            {
                "source_id": trigger["source_id"],
                "controller": trigger["controller"],
                "kind": {"type": "TriggeredAbility", "data": trigger},
            }
            for trigger in triggers
        ]

    def of_game(self, game: Any, prompt: Json) -> Json:
        if prompt["type"] in ("ManaPayment", "ManaSourceSelection") and not self.being_paid_for:
            self.being_paid_for = game.state()["state"].get("pending_cast")
        return {
            "resolving": self.resolving,
            "being_paid_for": self.being_paid_for,
            "passed": self.passed,
            "first_strike": self.combat.is_first_strike_step(game, prompt),
            "effects": self.effects.in_frame(),
        }


def strikes_first(found: Json) -> bool:
    return any(keyword in FIRST_STRIKES for keyword in found.get("keywords", []))


def find(game: Any, number: int) -> Json | None:
    """A token that has left the battlefield is gone."""
    try:
        return dict(game.object(number))
    except ValueError:
        return None
