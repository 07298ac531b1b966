"""A whole engine for Mountains and Lightning Bolts, with deckpilot in its seat.

Usage: python3 engine.py [DECKPILOT]
"""

import json
import random
import subprocess
import sys
from typing import Any

DECK = {"Mountain": 20, "Lightning Bolt": 40}
command = [sys.argv[1] if len(sys.argv) > 1 else "deckpilot", "serve"]
pilot = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def ask(kind: str, options: list[dict[str, str]], state: dict[str, Any]) -> dict[str, str]:
    assert pilot.stdin and pilot.stdout
    request = {"kind": kind, "options": options, "state": state, "deck": DECK}
    print(json.dumps(request), file=pilot.stdin, flush=True)
    answer = json.loads(pilot.stdout.readline())
    if "error" in answer:
        sys.exit(answer["error"]["message"])
    return options[int(answer["choice"])]


library = [name for name, count in DECK.items() for _ in range(count)]
random.Random(1).shuffle(library)
hand, lands, bolts, turn = [library.pop() for _ in range(7)], 0, 0, 0
while 3 * bolts < 20 and library:
    turn, tapped, land_played = turn + 1, 0, False
    hand += [library.pop()] if turn > 1 else []
    while 3 * bolts < 20:
        options = [{"action": "pass"}]
        if "Mountain" in hand and not land_played:
            options.append({"action": "play_land", "card": "Mountain"})
        if "Lightning Bolt" in hand and tapped < lands:
            options.append({"action": "cast", "card": "Lightning Bolt"})
        battlefield = [{"name": "Mountain", "tapped": index < tapped} for index in range(lands)]
        zones = {"hand": hand, "battlefield": battlefield, "graveyard": ["Lightning Bolt"] * bolts}
        facts = {"turn": turn, "land_played": land_played, "opponent": {"life": 20 - 3 * bolts}}
        chosen = ask("main", options, {**zones, **facts})
        if chosen["action"] == "pass":
            break
        print(f"turn {turn}: {chosen['action']} {chosen['card']}")
        hand.remove(chosen["card"])
        if chosen["action"] == "play_land":
            lands, land_played = lands + 1, True
        else:
            tapped, bolts = tapped + 1, bolts + 1
pilot.communicate()
print(f"won on turn {turn}" if 3 * bolts >= 20 else "out of cards")
