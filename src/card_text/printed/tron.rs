//! The cards of green Tron lists.

use super::facts::{Part, Printed, card};

pub const TOWER: Printed = card(
    "Urza's Tower",
    "",
    "Land — Urza's Tower",
    "{T}: Add {C}. If you control an Urza's Mine and an Urza's Power-Plant, add {C}{C}{C} instead.",
);
pub const MINE: Printed = card(
    "Urza's Mine",
    "",
    "Land — Urza's Mine",
    "{T}: Add {C}. If you control an Urza's Power-Plant and an Urza's Tower, add {C}{C} instead.",
);
pub const PLANT: Printed = card(
    "Urza's Power Plant",
    "",
    "Land — Urza's Power-Plant",
    "{T}: Add {C}. If you control an Urza's Mine and an Urza's Tower, add {C}{C} instead.",
);
pub const FOREST: Printed = card("Forest", "", "Basic Land — Forest", "({T}: Add {G}.)");
pub const SANCTUM: Printed = card(
    "Sanctum of Ugin",
    "",
    "Land",
    "{T}: Add {C}.\n\
     Whenever you cast a colorless spell with mana value 7 or greater, you may sacrifice this \
     land. If you do, search your library for a colorless creature card, reveal it, put it into \
     your hand, then shuffle.",
);
pub const BLAST_ZONE: Printed = card(
    "Blast Zone",
    "",
    "Land",
    "This land enters with a charge counter on it.\n{T}: Add {C}.\n\
     {X}{X}, {T}: Put X charge counters on this land.\n\
     {3}, {T}, Sacrifice this land: Destroy each nonland permanent with mana value equal to the \
     number of charge counters on this land.",
)
.with_part(Part::Like(SANCTUM.name));
pub const BOSEIJU: Printed = card(
    "Boseiju, Who Endures",
    "",
    "Legendary Land",
    "{T}: Add {G}.\n\
     Channel — {1}{G}, Discard this card: Destroy target artifact, enchantment, or nonbasic land \
     an opponent controls. That player may search their library for a land card with a basic land \
     type, put it onto the battlefield, then shuffle. This ability costs {1} less to activate for \
     each legendary creature you control.",
)
.with_part(Part::Like(FOREST.name));
pub const MAP: Printed = card(
    "Expedition Map",
    "{1}",
    "Artifact",
    "{2}, {T}, Sacrifice this artifact: Search your library for a land card, reveal it, put it \
     into your hand, then shuffle.",
);
pub const STAR: Printed = card(
    "Chromatic Star",
    "{1}",
    "Artifact",
    "{1}, {T}, Sacrifice this artifact: Add one mana of any color.\n\
     When this artifact is put into a graveyard from the battlefield, draw a card.",
);
pub const SPHERE: Printed = card(
    "Chromatic Sphere",
    "{1}",
    "Artifact",
    "{1}, {T}, Sacrifice this artifact: Add one mana of any color. Draw a card.",
);
pub const SCRYING: Printed = card(
    "Sylvan Scrying",
    "{1}{G}",
    "Sorcery",
    "Search your library for a land card, reveal it, put it into your hand, then shuffle.",
);
pub const STIRRINGS: Printed = card(
    "Ancient Stirrings",
    "{G}",
    "Sorcery",
    "Look at the top five cards of your library. You may reveal a colorless card from among them \
     and put it into your hand. Then put the rest on the bottom of your library in any order.",
);
pub const KARN_LIBERATED: Printed = card(
    "Karn Liberated",
    "{7}",
    "Legendary Planeswalker — Karn",
    "+4: Target player exiles a card from their hand.\n−3: Exile target permanent.\n\
     −14: Restart the game, leaving in exile all non-Aura permanent cards exiled with Karn. Then \
     put those cards onto the battlefield under your control.",
)
.with_part(Part::Payoff);
pub const KARN_CREATOR: Printed = card(
    "Karn, the Great Creator",
    "{4}",
    "Legendary Planeswalker — Karn",
    "Activated abilities of artifacts your opponents control can't be activated.\n\
     +1: Until your next turn, up to one target noncreature artifact becomes an artifact creature \
     with power and toughness each equal to its mana value.\n\
     −2: You may reveal an artifact card you own from outside the game or choose a face-up \
     artifact card you own in exile. Put that card into your hand.",
)
.with_part(Part::Payoff);
pub const WURMCOIL: Printed = card(
    "Wurmcoil Engine",
    "{6}",
    "Artifact Creature — Phyrexian Wurm",
    "Deathtouch, lifelink\n\
     When this creature dies, create a 3/3 colorless Phyrexian Wurm artifact creature token with \
     deathtouch and a 3/3 colorless Phyrexian Wurm artifact creature token with lifelink.",
)
.sized(6, 6)
.with_part(Part::Payoff);
pub const ULAMOG: Printed = card(
    "Ulamog, the Ceaseless Hunger",
    "{10}",
    "Legendary Creature — Eldrazi",
    "When you cast this spell, exile two target permanents.\nIndestructible\n\
     Whenever Ulamog attacks, defending player exiles the top twenty cards of their library.",
)
.sized(10, 10)
.with_part(Part::Payoff);
pub const UGIN: Printed = card(
    "Ugin, the Spirit Dragon",
    "{8}",
    "Legendary Planeswalker — Ugin",
    "+2: Ugin deals 3 damage to any target.\n\
     −X: Exile each permanent with mana value X or less that's one or more colors.\n\
     −10: You gain 7 life, draw seven cards, then put up to seven permanent cards from your hand \
     onto the battlefield.",
)
.with_part(Part::Payoff);
pub const THRAGTUSK: Printed = card(
    "Thragtusk",
    "{4}{G}",
    "Creature — Beast",
    "When this creature enters, you gain 5 life.\n\
     When this creature leaves the battlefield, create a 3/3 green Beast creature token.",
)
.sized(5, 3)
.with_part(Part::Payoff);
pub const BALLISTA: Printed = card(
    "Walking Ballista",
    "{X}{X}",
    "Artifact Creature — Construct",
    "This creature enters with X +1/+1 counters on it.\n\
     {4}: Put a +1/+1 counter on this creature.\n\
     Remove a +1/+1 counter from this creature: It deals 1 damage to any target.",
)
.sized(0, 0)
.with_part(Part::Payoff);
pub const STONE: Printed = card(
    "Oblivion Stone",
    "{3}",
    "Artifact",
    "{4}, {T}: Put a fate counter on target permanent.\n\
     {5}, {T}, Sacrifice this artifact: Destroy each nonland permanent without a fate counter on \
     it, then remove all fate counters from all permanents.",
)
.with_part(Part::Blank);
pub const RELIC: Printed = card(
    "Relic of Progenitus",
    "{1}",
    "Artifact",
    "{T}: Target player exiles a card from their graveyard.\n\
     {1}, Exile this artifact: Exile all graveyards. Draw a card.",
)
.with_part(Part::Blank);

pub(super) static CARDS: &[Printed] = &[
    TOWER,
    MINE,
    PLANT,
    FOREST,
    SANCTUM,
    BLAST_ZONE,
    BOSEIJU,
    MAP,
    STAR,
    SPHERE,
    SCRYING,
    STIRRINGS,
    KARN_LIBERATED,
    KARN_CREATOR,
    WURMCOIL,
    ULAMOG,
    UGIN,
    THRAGTUSK,
    BALLISTA,
    STONE,
    RELIC,
];
