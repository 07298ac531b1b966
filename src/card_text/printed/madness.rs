//! The cards of mono-red Madness lists, and their tokens.

use super::facts::{Printed, card};

pub const MOUNTAIN: Printed = card("Mountain", "", "Basic Land — Mountain", "({T}: Add {R}.)");
pub const EPICURE: Printed = card(
    "Voldaren Epicure",
    "{R}",
    "Creature — Vampire",
    "When this creature enters, it deals 1 damage to each opponent. Create a Blood token.",
)
.sized(1, 1);
pub const FLAMEBREATHER: Printed = card(
    "Kessig Flamebreather",
    "{1}{R}",
    "Creature — Human Shaman",
    "Whenever you cast a noncreature spell, this creature deals 1 damage to each opponent.",
)
.sized(1, 3);
pub const GUTTERSNIPE: Printed = card(
    "Guttersnipe",
    "{2}{R}",
    "Creature — Goblin Shaman",
    "Whenever you cast an instant or sorcery spell, this creature deals 2 damage to each opponent.",
)
.sized(2, 2);
pub const SNACKER: Printed = card(
    "Sneaky Snacker",
    "{U}{B}",
    "Creature — Faerie Rogue",
    "Flying\n\
     When you draw your third card in a turn, return this card from your graveyard to the \
     battlefield tapped.",
)
.sized(2, 1);
pub const BOLT: Printed =
    card("Lightning Bolt", "{R}", "Instant", "Lightning Bolt deals 3 damage to any target.");
pub const TEMPER: Printed = card(
    "Fiery Temper",
    "{1}{R}{R}",
    "Instant",
    "Fiery Temper deals 3 damage to any target.\nMadness {R}",
);
pub const DART: Printed = card(
    "Lava Dart",
    "{R}",
    "Instant",
    "Lava Dart deals 1 damage to any target.\nFlashback—Sacrifice a Mountain.",
);
pub const FIREBLAST: Printed = card(
    "Fireblast",
    "{4}{R}{R}",
    "Instant",
    "You may sacrifice two Mountains rather than pay this spell's mana cost.\n\
     Fireblast deals 4 damage to any target.",
);
pub const GRAB: Printed = card(
    "Grab the Prize",
    "{1}{R}",
    "Sorcery",
    "As an additional cost to cast this spell, discard a card.\n\
     Draw two cards. If the discarded card wasn't a land card, Grab the Prize deals 2 damage to \
     each opponent.",
);
pub const ROBBERY: Printed = card(
    "Highway Robbery",
    "{1}{R}",
    "Sorcery",
    "You may discard a card or sacrifice a land. If you do, draw two cards.\nPlot {1}{R}",
);
pub const LOOTING: Printed = card(
    "Faithless Looting",
    "{R}",
    "Sorcery",
    "Draw two cards, then discard two cards.\nFlashback {2}{R}",
);
pub const BLOOD: Printed = card(
    "Blood",
    "",
    "Token Artifact — Blood",
    "{1}, {T}, Discard a card, Sacrifice this token: Draw a card.",
);
pub const MEOWER: Printed = card(
    "Masked Meower",
    "{R}",
    "Creature — Spider Cat Hero",
    "Haste\nDiscard a card, Sacrifice this creature: Draw a card.",
)
.sized(1, 1);
pub const MOXITE: Printed = card(
    "Melded Moxite",
    "{1}{R}",
    "Artifact",
    "When this artifact enters, you may discard a card. If you do, draw two cards.\n\
     {3}, Sacrifice this artifact: Create a tapped 2/2 colorless Robot artifact creature token.",
);
pub const BREW: Printed = card(
    "Sazacap's Brew",
    "{1}{R}",
    "Instant",
    "Gift a tapped Fish\nAs an additional cost to cast this spell, discard a card.\n\
     Target player draws two cards. If the gift was promised, target creature you control gets \
     +2/+0 until end of turn.",
);
pub const ROBOT: Printed = card("Robot", "", "Token Artifact Creature — Robot", "").sized(2, 2);

pub(super) static CARDS: &[Printed] = &[
    MOUNTAIN,
    EPICURE,
    FLAMEBREATHER,
    GUTTERSNIPE,
    SNACKER,
    BOLT,
    TEMPER,
    DART,
    FIREBLAST,
    GRAB,
    ROBBERY,
    LOOTING,
    BLOOD,
    MEOWER,
    MOXITE,
    BREW,
    ROBOT,
];
