//! What is printed on the cards of the shipped decks, for engines and requests that give only a name.

use serde::Serialize;

use crate::protocol::Card;

#[derive(Debug, Serialize)]
pub struct Printed {
    pub name: &'static str,
    pub mana_cost: &'static str,
    pub type_line: &'static str,
    pub power_toughness: Option<(i32, i32)>,
    pub oracle_text: &'static str,
}

const fn card(name: &'static str, mana_cost: &'static str, type_line: &'static str, text: &'static str) -> Printed {
    Printed { name, mana_cost, type_line, power_toughness: None, oracle_text: text }
}

impl Printed {
    const fn sized(self, power: i32, toughness: i32) -> Self {
        Self { power_toughness: Some((power, toughness)), ..self }
    }

    pub fn to_card(&self) -> Card {
        Card {
            type_line: Some(self.type_line.into()),
            mana_cost: (!self.mana_cost.is_empty()).then(|| self.mana_cost.into()),
            oracle_text: Some(self.oracle_text.into()),
            power: self.power_toughness.map(|(power, _)| power),
            toughness: self.power_toughness.map(|(_, toughness)| toughness),
            ..Card::named(self.name)
        }
    }
}

pub const MOUNTAIN: Printed = card("Mountain", "", "Basic Land — Mountain", "({T}: Add {R}.)");
pub const ISLAND: Printed = card("Island", "", "Basic Land — Island", "({T}: Add {U}.)");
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
    "Flying\nWhen you draw your third card in a turn, return this card from your graveyard to the battlefield tapped.",
)
.sized(2, 1);
pub const BOLT: Printed = card("Lightning Bolt", "{R}", "Instant", "Lightning Bolt deals 3 damage to any target.");
pub const TEMPER: Printed =
    card("Fiery Temper", "{1}{R}{R}", "Instant", "Fiery Temper deals 3 damage to any target.\nMadness {R}");
pub const DART: Printed =
    card("Lava Dart", "{R}", "Instant", "Lava Dart deals 1 damage to any target.\nFlashback—Sacrifice a Mountain.");
pub const FIREBLAST: Printed = card(
    "Fireblast",
    "{4}{R}{R}",
    "Instant",
    "You may sacrifice two Mountains rather than pay this spell's mana cost.\nFireblast deals 4 damage to any target.",
);
pub const GRAB: Printed = card(
    "Grab the Prize",
    "{1}{R}",
    "Sorcery",
    "As an additional cost to cast this spell, discard a card.\nDraw two cards. If the discarded card wasn't a land \
     card, Grab the Prize deals 2 damage to each opponent.",
);
pub const ROBBERY: Printed = card(
    "Highway Robbery",
    "{1}{R}",
    "Sorcery",
    "You may discard a card or sacrifice a land. If you do, draw two cards.\nPlot {1}{R}",
);
pub const LOOTING: Printed =
    card("Faithless Looting", "{R}", "Sorcery", "Draw two cards, then discard two cards.\nFlashback {2}{R}");
pub const BLOOD: Printed =
    card("Blood", "", "Token Artifact — Blood", "{1}, {T}, Discard a card, Sacrifice this token: Draw a card.");

pub static ALL: [Printed; 14] = [
    MOUNTAIN,
    ISLAND,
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
];

pub fn find(name: &str) -> Option<&'static Printed> {
    let name = name.strip_suffix(" Token").unwrap_or(name);
    ALL.iter().find(|card| card.name.eq_ignore_ascii_case(name))
}
