"""Writes the first inputs of a fuzz target, and a dictionary of their words.

Usage: seeds.py TARGET FOLDER
"""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).parents[1]
ADAPTERS = ("phase", "argentum", "forge")
FRAMES_PER_SEED = 2
LISTS = (
    "About\nName Burn\n\nDeck\n4x Lightning Bolt (M10) 146 *F* [Burn]\n"
    "56 Mountain\n\nSideboard\n2 Fire/Ice",
    "[metadata]\nName=Burn\n[Main]\n60 Mountain|M10|1\n[Sideboard]\nSB: 1 [M10:146] Lightning Bolt",
    'Count;Name;Board\n4;"Karn, the Great Creator";main\n56;Forest;sideboard',
    '<?xml version="1.0"?><Deck><Cards Quantity="60" Sideboard="false" Name="Mountain"/></Deck>',
    '<cockatrice_deck><zone name="main"><card number="60" name="Forest"/></zone></cockatrice_deck>',
)
CARDS = (
    "{1}{R}\nInstant\nKicker {2}\nThis spell deals 4 damage to any target. Draw a card.",
    "{G}\nCreature — Elf\nReach\nWhen this creature dies, you may pay {1}. If you do, scry 3.",
    "\nLand\nThis land enters tapped.\n{T}, Pay 1 life: Add {W} or {U}.",
    '{U}\nEnchantment — Aura\nEnchant land\nEnchanted land has "{T}: Target player mills a card."',
    "{B}\nSorcery\nChoose one —\n• Destroy target Wall.\n• Each opponent discards two cards.",
)


def _recordings(prefix: str) -> Iterator[list[dict[str, Any]]]:
    for path in sorted(CHECKOUT.glob(f"tests/recordings/{prefix}*.gz")):
        yield [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def seeds(target: str) -> Iterator[bytes]:
    if target == "deck":
        yield from (text.encode(encoding) for text in LISTS for encoding in ("utf-8", "utf-16"))
    elif target == "card":
        yield from (text.encode() for text in CARDS)
        for path in CHECKOUT.glob("cards/src/definitions/*.txt"):
            yield from re.split(rb"\n(?=\S)", path.read_bytes())
        # The words of the grammar, each as a card's whole text.
        for path in CHECKOUT.glob("cards/src/compiler/**/*.rs"):
            quoted = re.findall(rb'"([A-Za-z{][^"\n]{2,})"', path.read_bytes())
            yield from (b"{1}\nCreature\n" + text for text in quoted)
    elif target in ("request", "position"):
        for path in CHECKOUT.glob("protocol/examples/*.txt"):
            lines = path.read_bytes().splitlines()
            yield from (line[2:] for line in lines if line.startswith(b"> "))
        for log in _recordings(""):
            yield from [_compact(entry["request"]) for entry in log if "request" in entry][::5]
    else:
        for selector, adapter in enumerate(ADAPTERS):
            for log in _recordings(adapter):
                frames = [_compact(entry["frame"]) for entry in log if entry.get("dir") == "in"]
                for first in range(1, min(len(frames), 200), 5):
                    lines = [frames[0], *frames[first : first + FRAMES_PER_SEED]]
                    yield bytes([selector + 3 * (first % 2)]) + b"\n".join(lines)


def main(target: str, folder: Path) -> None:
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    words = {"2147483647", "-2147483648", "4294967295", "18446744073709551615", "null", "[]", "{}"}
    for number, seed in enumerate(seeds(target)):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
        words.update(word.decode() for word in re.findall(rb"[A-Za-z_]{3,30}", seed))
    (folder / "words").write_text("".join(f'"{word}"\n' for word in sorted(words)))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
