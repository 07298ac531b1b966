"""Has Phase's own parser read printed cards. The Phase shim starts with no card of its own."""

import json
import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SUPERTYPES = {"Basic", "Legendary", "Snow", "World"}
COLORS = "WUBRG"
# How Phase's parser marks what it could not read.
NOT_PARSED = re.compile(r'"(Unimplemented|Unrecognized|Unknown|parse_warnings)"')


def parse_face(face: Json, layout: str = "normal", card_id: str | None = None) -> Json:
    """Takes a face of the card store. The faces of one card share its `card_id`."""
    import phase

    kinds, _, subtypes = face["type_line"].partition(" — ")
    symbols = re.findall(r"\{([^}]+)\}", face.get("mana_cost", ""))
    letters = face.get("color_indicator") or "".join(symbols)
    colors = sorted(set(letters) & set(COLORS))
    as_in_mtgjson = {
        "name": face["name"],
        "layout": layout,
        "manaCost": face.get("mana_cost") or None,
        "manaValue": sum(map(mana_value, symbols)),
        "colors": colors,
        "colorIdentity": colors,
        "type": face["type_line"],
        "supertypes": [kind for kind in kinds.split() if kind in SUPERTYPES],
        "types": [kind for kind in kinds.split() if kind not in SUPERTYPES],
        "subtypes": subtypes.split(),
        "text": as_oracle(face.get("oracle_text", "")),
        "identifiers": {},
    } | {field: face.get(field) for field in ("power", "toughness", "loyalty", "defense")}
    # This parser finds the keywords in the text, where the other wants a list of them.
    return dict(phase.build_oracle_face_multi(as_in_mtgjson, card_id))


def as_oracle(text: str) -> str:
    """Forge has an early wording of a Spacecraft's thresholds, which Phase does not read."""
    return re.sub(r"^STATION (\d+\+)\n", r"\1 | ", text, flags=re.MULTILINE)


def mana_value(symbol: str) -> int:
    first = symbol.split("/")[0]
    return int(first) if first.isdigit() else int(first != "X")


class Cards:
    """Every card that the shim knows, from the first line of its input."""

    def __init__(self, greeting: Json) -> None:
        import phase

        path = greeting["card_data"]
        self.faces: dict[str, Json] = json.loads(Path(path).read_bytes()) if path else {}
        self.fronts: dict[str, str] = {}
        self.partly_parsed: set[str] = set()
        for listed, card in greeting["cards"].items():
            self.fronts[listed] = card["faces"][0]["name"]
            if self.fronts[listed].lower() not in self.faces:
                self.add(card)
        self.engine: Any = phase.Engine.from_json(json.dumps(self.faces))
        self.texts = {face["name"]: face["oracle_text"] for face in self.faces.values()}

    def add(self, card: Json) -> None:
        front = card["faces"][0]["name"]
        if len(card["faces"]) == 1:
            self.faces[front.lower()] = self.parse(front, card["faces"][0])
            return
        for index, face in enumerate(card["faces"]):
            parsed = self.parse(front, face, card["layout"], front)
            # A second face may be a copy of a real card, which keeps the name.
            key = face["name"].lower()
            key += f" [{front}]" if index and key in self.faces else ""
            self.faces[key] = parsed | {"layout": card["layout"], "face_index": index}

    def parse(self, front: str, face: Json, *of_card: str) -> Json:
        parsed = parse_face(face, *of_card)
        if NOT_PARSED.search(json.dumps(parsed)):
            self.partly_parsed.add(front)
        return parsed

    def is_understood(self, listed: str) -> bool:
        name = self.name_in_phase(listed)
        return name is not None and name not in self.partly_parsed

    def name_in_phase(self, listed: str) -> str | None:
        if listed in self.fronts:
            return self.fronts[listed]
        is_known = listed.lower() in self.faces or listed.lower().split(" // ")[0] in self.faces
        return listed if is_known else None
