"""What one player sees of a game of Phase, in the Coworld host's shape."""

from typing import Any

from phase_history import History, find

Json = dict[str, Any]

HIDDEN = "Hidden Card"
ATTACK_PHASES = {"DeclareAttackers", "DeclareBlockers"}
COPIED_FIELDS = (
    *("owner", "controller", "name", "mana_cost", "power", "toughness", "tapped", "face_down"),
    *("counters", "damage_marked", "attached_to", "is_token", "keywords", "loyalty"),
)
# What a duel's frames also have of an object, where it is set.
TRAITS = (
    *("incarnation", "entered_battlefield_turn", "summoning_sick", "color", "chosen_attributes"),
    *("casting_permissions", "is_copy", "cast_from_zone", "cast_variant_paid", "prototype_form"),
    *("cost_x_paid", "kickers_paid", "additional_cost_payment_count", "colors_spent_to_cast"),
    *("mana_spent_to_cast_amount", "prepared", "monstrous", "is_renowned", "is_saddled"),
    *("is_suspected", "transformed", "goaded_by", "case_state"),
)
ABILITY_FIELDS = (
    *("targets", "selected_target_incarnations", "description", "ability_index", "context"),
    *("chosen_x", "cost_paid_object", "cost_paid_objects", "source_incarnation"),
)
# The events that the adapter reads.
EVENTS = {
    *("TurnStarted", "LandPlayed", "SpellCast", "CardDrawn", "Discarded", "ZoneChanged"),
    *("AbilityActivated", "NinjutsuActivated", "AttackersDeclared", "BlockersDeclared"),
    *("CardsRevealed", "DamageDealt", "LifeChanged", "PlayerPerformedAction"),
    *("MonarchChanged", "InitiativeTaken", "RoomEntered", "DungeonCompleted"),
    *("PermanentSacrificed", "CrimeCommitted", "ManaExpended"),
}
# Phase gives these tokens their abilities but no text.
TOKEN_TEXTS = {
    "Clue": "{2}, Sacrifice this token: Draw a card.",
    "Food": "{2}, {T}, Sacrifice this token: You gain 3 life.",
    "Map": "{1}, {T}, Sacrifice this token: Target creature you control explores. "
    "Activate only as a sorcery.",
    "Treasure": "{T}, Sacrifice this token: Add one mana of any color.",
}


class View:
    """Follows a game's events, because Phase's cheap calls say nothing of turns or combat."""

    def __init__(
        self, texts: dict[str, str], slots: list[int], active_player: int, is_duel: bool
    ) -> None:
        self.history = History() if is_duel else None
        self.texts = texts
        self.active_player = active_player
        self.unseen_events: dict[int, list[Json]] = {slot: [] for slot in slots}
        self.attackers: set[int] = set()
        self.blocks: dict[int, int] = {}
        # A token that pays for its own ability is gone when the ability is shown.
        self.activated_tokens: dict[int, Json] = {}

    def apply(self, game: Any, slot: int, action: Any) -> None:
        """Raises ValueError if Phase rejects the action."""
        if not self.history:
            self.observe(game, game.apply(slot, action).events)
            return
        action = action if isinstance(action, dict) else action.to_dict()
        source = action["type"] == "ActivateAbility" and find(game, action["data"]["source_id"])
        if source and source.get("is_token"):
            self.activated_tokens[source["id"]] = source
        if action["type"] == "SelectModes":
            self.history.note_modes(game.waiting_for())
        stack = game.stack() if action["type"] == "PassPriority" else []
        top = self.stack_entry(game, stack[-1], None) if stack else None
        events = game.apply(slot, action).events
        self.history.observe(game, slot, action, events, top)
        self.observe(game, events)

    def observe(self, game: Any, events: list[Json]) -> None:
        for event in events:
            kind, data = event["type"], event.get("data", {})
            if kind == "TurnStarted":
                self.active_player, self.attackers, self.blocks = data["player_id"], set(), {}
            elif kind == "AttackersDeclared":
                self.attackers = set(data["attacker_ids"])
            elif kind == "BlockersDeclared":
                self.blocks = dict(data["assignments"])
            elif kind == "ZoneChanged":
                self.attackers.discard(data["object_id"])
                self.blocks.pop(data["object_id"], None)
                data["record"] = short_record(game, data)
            if kind in EVENTS:
                for unseen in self.unseen_events.values():
                    unseen.append(event)
        if game.phase in ATTACK_PHASES and any(map(enters_battlefield, events)):
            # It may have entered attacking, as a ninja does. Only the slow, whole state says.
            combat = game.state()["state"].get("combat") or {"attackers": []}
            self.attackers = {attacker["object_id"] for attacker in combat["attackers"]}
            if self.history:
                self.history.combat.take_attackers(combat["attackers"])

    def take_events(self, slot: int) -> list[Json]:
        events, self.unseen_events[slot] = self.unseen_events[slot], []
        return events

    def deck_list(self, game: Any, slot: int) -> Json:
        player = game.player(slot)
        numbers = sorted(player["hand"] + player["library"])
        cards = [self.card(game.object(number), slot) for number in numbers]
        for card in cards:
            has_size = card["power"] is not None
            card["power_toughness"] = f"{card['power']}/{card['toughness']}" if has_size else None
        return {"cards": cards}

    def state(self, game: Any, slot: int, prompt: Json, actions: list[Json]) -> Json:
        battlefield = [self.card(found, slot) for found in game.battlefield()]
        for card in battlefield if game.phase in ATTACK_PHASES else []:
            number = card["object_id"]
            card["attacking"] = number in self.attackers
            card["blocking"] = [self.blocks[number]] if number in self.blocks else []
        # A prompt's cards are shown to the player who chooses among them, wherever they are.
        listed = prompt["data"].get("cards", [])
        shown = [game.object(number) for number in listed if isinstance(number, int)]
        return {
            "turn": game.turn,
            "phase": game.phase,
            "active_player": self.active_player,
            "waiting_for": prompt,
            "players": [self.player(game, seat, slot) for seat in (0, 1)],
            "battlefield": battlefield,
            "stack": [self.stack_entry(game, entry, slot) for entry in game.stack()],
            "exile": [self.card(found, slot) for found in game.exile()],
            "shown": [self.card(found, slot) for found in shown if is_unlisted(found, slot)],
            "legal_actions": actions,
            "history": self.history_of_game(game, slot, prompt),
        }

    def history_of_game(self, game: Any, slot: int, prompt: Json) -> Json:
        if not self.history:
            return {}
        # The trigger of a card that the player cannot see is a secret until it is on the stack.
        waiting = [
            self.stack_entry(game, entry, slot)
            for entry in self.history.waiting_triggers(game, prompt)
            if not (source := find(game, entry["source_id"])) or not is_unlisted(source, slot)
        ]
        return self.history.of_game(game, prompt) | {"waiting": waiting}

    def player(self, game: Any, seat: int, slot: int) -> Json:
        public = game.player(seat)
        if seat == slot:
            hand = [self.card(found, slot) for found in game.hand(seat)]
        else:
            hand = [{"name": HIDDEN} for _ in public["hand"]]
        return {
            "id": seat,
            "life": public["life"],
            "mana_pool": public["mana_pool"],
            "counters": player_counters(public),
            "library_count": len(public["library"]),
            "hand": hand,
            "graveyard": [self.card(found, slot) for found in game.graveyard(seat)],
        }

    def stack_entry(self, game: Any, entry: Json, slot: int | None) -> Json:
        source = find(game, entry["source_id"]) or self.activated_tokens.get(entry["source_id"])
        data = entry["kind"].get("data", {})
        short: Json = {"ability": short_ability(data.get("ability"))}
        if modes := self.history and self.history.modes_of(entry["source_id"], data.get("ability")):
            short["chosen_modes"] = modes
        if event := data.get("trigger_event"):
            short["trigger_event"] = short_cause(event)
        kind = entry["kind"] | {"data": data | short}
        return entry | {"kind": kind, "source": source and self.card(source, slot)}

    def card(self, found: Json, slot: int | None) -> Json:
        """Without a slot, it is what both players see."""
        types = found["card_types"]
        kinds = " ".join(types["supertypes"] + types["core_types"])
        card = {field: found[field] for field in COPIED_FIELDS if field in found}
        card["object_id"] = found["id"]
        card["type_line"] = " — ".join(filter(None, [kinds, " ".join(types["subtypes"])]))
        if self.history:
            card["traits"] = traits(found)
            card["history"] = self.history.of_object(found["id"])
        if found["face_down"] and found["controller"] != slot:
            return card | {"name": HIDDEN}
        if found["face_down"] and found["zone"] in ("Battlefield", "Stack"):
            # Its controller may look at it, and it has none of that face's text.
            card["name"] = found["name"] or (found.get("back_face") or {}).get("name", "")
        card["oracle_text"] = self.text(found)
        card["ability_texts"] = [ability["description"] or "" for ability in found["abilities"]]
        return card

    def text(self, found: Json) -> str:
        name = found["name"]
        if not found.get("is_token") or name in self.texts:
            return self.texts.get(name) or ""
        descriptions = [ability["description"] for ability in found["abilities"]]
        described = "\n".join(filter(None, descriptions)).replace("~", "this token")
        return str(found.get("token_rules_text") or TOKEN_TEXTS.get(name, described))


def short_record(game: Any, change: Json) -> Json:
    """Phase's own holds the whole card, even one that went face down."""
    record = {field: change["record"][field] for field in ("name", "owner", "controller")}
    record |= {field: change["record"].get(field) for field in ("core_types", "is_token")}
    moved = find(game, change["object_id"]) if change["to"] != "Graveyard" else None
    return record | {"name": HIDDEN, "core_types": []} if moved and moved["face_down"] else record


def enters_battlefield(event: Json) -> bool:
    return bool(event["type"] == "ZoneChanged" and event["data"]["to"] == "Battlefield")


def is_unlisted(found: Json, slot: int) -> bool:
    return bool(found["zone"] == "Library" or (found["zone"] == "Hand" and found["owner"] != slot))


def traits(found: Json) -> Json:
    """A card in a hand or a graveyard can be a target, and nothing more is remembered of it."""
    fields = ("incarnation",) if found["zone"] in ("Hand", "Graveyard") else TRAITS
    return {field: found[field] for field in fields if found.get(field) not in (None, [])}


def player_counters(player: Json) -> dict[str, int]:
    counters = {"poison": player["poison_counters"], "energy": player["energy"]}
    counters |= player.get("player_counters", {})
    return {kind.lower(): count for kind, count in counters.items() if count}


def short_ability(ability: Json | None) -> Json | None:
    """A chain of effects, with the choices made for each and without what it does."""
    if not ability:
        return None
    aim = ability["effect"].get("target")
    return {field: ability[field] for field in ABILITY_FIELDS if field in ability} | {
        "effect": {"target": {"type": aim.get("type") if isinstance(aim, dict) else None}},
        "sub_ability": short_ability(ability.get("sub_ability")),
    }


def short_cause(event: Json) -> Json:
    """Without the whole card that a change of zones records."""
    data = event.get("data", {})
    if "record" not in data:
        return event
    return event | {"data": data | {"record": {"controller": data["record"]["controller"]}}}
