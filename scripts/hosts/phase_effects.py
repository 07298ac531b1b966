"""The lasting effects of a game of Phase, which only its slow, whole state lists."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]

# These leave nothing behind. After any other, the whole state is read.
FLEETING = {
    *("Draw", "Discard", "DiscardCard", "Mill", "Scry", "Surveil", "Dig", "Shuffle", "Explore"),
    *("SearchLibrary", "ChangeZone", "ChangeZoneAll", "Bounce", "BounceAll", "ExileTop"),
    *("PutAtLibraryPosition", "Reveal", "RevealTop", "RevealHand", "RevealUntil", "Cascade"),
    *("DealDamage", "DamageAll", "DamageEachPlayer", "Fight", "GainLife", "LoseLife", "Mana"),
    *("Destroy", "DestroyAll", "Sacrifice", "Counter", "Token", "Investigate", "CopySpell"),
    *("Tap", "Untap", "TapAll", "UntapAll", "PutCounter", "PutCounterAll", "RemoveCounter"),
    *("Attach", "Equip", "Choose", "ChooseOneOf", "TargetOnly", "PayCost", "MadnessCast"),
    *("GrantCastingPermission", "BecomeMonarch", "TakeTheInitiative", "VentureInto"),
}
SPENDS_A_SHIELD = {"DamagePrevented", "Regenerated"}
SHIELDS = {"Prevention": "prevention", "Regeneration": "regeneration"}
COLORS = ("White", "Blue", "Black", "Red", "Green")


@dataclass
class Effect:
    """One effect, with the entry of the stack that made it."""

    key: str
    fields: Json
    made_by: Json | None
    turn: int


class Effects:
    def __init__(self) -> None:
        self.current: list[Effect] = []

    def observe(self, game: Any, events: list[Json], resolving: Json | None) -> None:
        if any(self.may_change_with(event, game, resolving) for event in events):
            self.read(game, resolving)

    def may_change_with(self, event: Json, game: Any, resolving: Json | None) -> bool:
        kind, data = event["type"], event.get("data", {})
        fields = [effect.fields for effect in self.current]
        if kind == "EffectResolved":
            return data["kind"] not in FLEETING
        if kind == "ZoneChanged" and data["from"] == "Stack":
            # Rebound, dash and warp leave a delayed trigger, and no event says so.
            way = resolving and resolving["kind"]["data"].get("casting_variant")
            return way in ("Dash", "Blitz", "Warp") or (data["to"], way) == ("Exile", "Normal")
        if kind == "ZoneChanged" and data["from"] == "Battlefield":
            gone = data["object_id"]
            return any(
                {"Object": gone} in it["affects"]
                or (it["source_id"], it["until"]) == (gone, "source_leaves")
                for it in fields
            )
        if kind == "StackPushed":
            waiting = {it["source_id"] for it in fields if it["kind"] == "delayed_trigger"}
            return bool(waiting) and any(entry["source_id"] in waiting for entry in game.stack())
        if kind == "PhaseChanged":
            return any(it["until"] == "end_of_combat" for it in fields)
        if kind == "TurnStarted":
            return any(it["until"] != "forever" for it in fields)
        return kind in SPENDS_A_SHIELD or kind == "VehicleCrewed"

    def read(self, game: Any, resolving: Json | None) -> None:
        """An effect that was not there before is the work of what is resolving."""
        earlier, self.current = self.current, []
        for listed, fields in listed_effects(game.state()["state"]):
            lasting_part = {name: it for name, it in listed.items() if name != "shield_kind"}
            key = json.dumps(lasting_part, sort_keys=True)
            effect = next((it for it in earlier if it.key == key), None)
            if effect:
                earlier.remove(effect)
                effect.fields = fields
            elif resolving and fields["source_id"] in (None, resolving["source_id"]):
                effect = Effect(key, fields, resolving, game.turn)
            self.current.append(effect or Effect(key, fields, None, game.turn))

    def in_frame(self) -> list[Json]:
        return [it.fields | {"made_by": it.made_by, "turn": it.turn} for it in self.current]


def listed_effects(state: Json) -> Iterator[tuple[Json, Json]]:
    """Each as Phase has it, and as a frame does."""
    for listed in state.get("transient_continuous_effects", []):
        yield listed, continuous(listed)
    for listed in state.get("delayed_triggers", []):
        yield listed, common(listed, "delayed_trigger", listed["ability"]["targets"])
    for listed in state.get("pending_damage_replacements", []):
        yield listed, shield(listed, [])
    for number in state["battlefield"]:
        for listed in state["objects"][str(number)]["replacement_definitions"]:
            if listed.get("origin") == "Resolution" and not listed.get("is_consumed"):
                yield listed | {"on": number}, shield(listed, [{"Object": number}])
    for listed in state.get("restrictions", []):
        yield listed, common(listed, "restriction", []) | {"source_id": listed.get("source")}


def common(listed: Json, kind: str, affects: list[Json]) -> Json:
    return {
        "kind": kind,
        "source_id": listed.get("source_id"),
        "source_name": listed.get("source_name", ""),
        "controller": listed.get("controller", listed.get("source_controller")),
        "affects": affects,
        "until": until(listed.get("duration") or listed.get("expiry")),
    }


def continuous(listed: Json) -> Json:
    affected, changes = listed["affected"], listed["modifications"]
    party = {"SpecificObject": "Object", "SpecificPlayer": "Player"}.get(affected["type"])

    def of_type(kind: str, field: str) -> list[Any]:
        return [change[field] for change in changes if change["type"] == kind]

    return common(listed, "continuous", [{party: affected["id"]}] if party else []) | {
        "power": sum(of_type("AddPower", "value")),
        "toughness": sum(of_type("AddToughness", "value")),
        "keywords": of_type("AddKeyword", "keyword"),
        "colors": colors_within(changes),
        "stops_untapping": "CantUntap" in of_type("AddStaticMode", "mode"),
    }


def shield(listed: Json, affects: list[Json]) -> Json:
    kind = listed.get("shield_kind")
    name = variant(kind)
    amount = kind[name].get("amount") if isinstance(kind, dict) else None
    return common(listed, SHIELDS.get(name, "replacement"), affects) | {
        "amount": amount.get("Next") if isinstance(amount, dict) else None,
        "colors": colors_within(listed.get("damage_source_filter")),
    }


def until(duration: Any) -> str | None:
    name = variant(duration)
    if name == "UntilNextStepOf":
        return "next_end_step" if duration[name]["step"] == "End" else "next_turn"
    return {
        "UntilEndOfTurn": "end_of_turn",
        "EndOfTurn": "end_of_turn",
        "UntilEndOfCombat": "end_of_combat",
        "EndOfCombat": "end_of_combat",
        "UntilNextTurnOf": "next_turn",
        "UntilPlayerNextTurn": "next_turn",
        "UntilEndOfNextTurnOf": "end_of_next_turn",
        "UntilHostLeavesPlay": "source_leaves",
        "Permanent": "forever",
    }.get(name)


def variant(value: Any) -> str:
    """Phase writes a variant as a word, as an object's `type`, or as its only field."""
    return str(value.get("type") or next(iter(value)) if isinstance(value, dict) else value)


def colors_within(value: Any) -> list[str]:
    written = json.dumps(value)
    return [color.lower() for color in COLORS if f'"{color}"' in written]
