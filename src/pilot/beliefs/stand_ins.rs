//! A deck for a player whose list is like no known one: more of what they have shown, and plain
//! cards of every cost.

use deckpilot_cards::{Catalog, Colors, PrintedCard, PrintedFace, Types, compile};
use deckpilot_sim::{Cards, FaceId};

const LANDS: usize = 24;
const SPELLS: usize = 36;
/// Each spell that was shown comes this many times, up to half of the spells.
const COPIES: usize = 2;
/// In the order of `Colors`.
const BASIC_LANDS: [&str; 5] = ["Plains", "Island", "Swamp", "Mountain", "Forest"];

/// Any mana casts these, so that they fit any lands.
struct Plain {
    name: &'static str,
    cost: &'static str,
    /// `None` for an instant.
    size: Option<[u8; 2]>,
    text: &'static str,
}

const fn creature(name: &'static str, cost: &'static str, size: [u8; 2]) -> Plain {
    Plain { name, cost, size: Some(size), text: "" }
}

const PLAIN: [Plain; 5] = [
    creature("An unseen small creature", "{2}", [2, 2]),
    creature("An unseen middling creature", "{3}", [3, 2]),
    creature("An unseen large creature", "{4}", [3, 4]),
    creature("An unseen huge creature", "{5}", [5, 4]),
    Plain {
        name: "An unseen removal spell",
        cost: "{3}",
        size: None,
        text: "This spell deals 3 damage to target creature.",
    },
];

impl Plain {
    fn card(&self) -> deckpilot_cards::Card {
        compile(&PrintedCard::with_one_face(PrintedFace {
            name: self.name.into(),
            mana_cost: self.cost.into(),
            type_line: if self.size.is_some() { "Creature" } else { "Instant" }.into(),
            oracle_text: self.text.into(),
            power: self.size.map(|[power, _]| power.to_string()),
            toughness: self.size.map(|[_, toughness]| toughness.to_string()),
            ..PrintedFace::default()
        }))
    }
}

pub struct StandIns {
    lands: [FaceId; BASIC_LANDS.len()],
    spells: [FaceId; PLAIN.len()],
}

impl StandIns {
    pub fn add_to(cards: &mut Cards, catalog: &Catalog) -> Self {
        Self {
            lands: BASIC_LANDS.map(|name| cards.add(catalog, name)),
            spells: PLAIN.each_ref().map(|plain| cards.add_card(&plain.card())),
        }
    }

    /// The unseen cards of a player who has shown those with these names.
    pub fn deck_like(&self, cards: &Cards, shown: &[String]) -> Vec<FaceId> {
        let traits = |face: FaceId| &cards.pool()[face].traits;
        let known = shown.iter().filter_map(|name| cards.find(name));
        let (mut lands, spells): (Vec<FaceId>, Vec<FaceId>) = known
            .filter(|face| !traits(*face).types.is_empty())
            .partition(|face| traits(*face).types.contains(Types::LAND));
        let mut colors: Colors = spells.iter().map(|face| traits(*face).colors).collect();
        if colors.is_empty() && lands.is_empty() {
            colors = Colors::FIVE;
        }
        let basics = Colors::FIVE.iter().zip(self.lands);
        lands.extend(basics.filter(|(color, _)| colors.contains(*color)).map(|(_, land)| land));
        let again = spells.iter().cycle().take((COPIES * spells.len()).min(SPELLS / 2));
        let spells = again.chain(self.spells.iter().cycle()).take(SPELLS);
        lands.iter().cycle().take(LANDS).chain(spells).copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deck_has_the_colours_and_the_spells_that_were_shown() {
        assert!(PLAIN.iter().all(|plain| plain.card().is_exact()));
        let (catalog, mut cards) = (Catalog::built_in(), Cards::default());
        let stand_ins = StandIns::add_to(&mut cards, &catalog);
        cards.add_card(&creature("Moss Idler", "{1}{G}", [2, 2]).card());
        let deck = stand_ins.deck_like(&cards, &["Island".into(), "Moss Idler".into()]);
        let copies = |name| deck.iter().filter(|face| cards.name(**face) == name).count();
        assert_eq!(["Island", "Forest", "Swamp", "Moss Idler"].map(copies), [12, 12, 0, 2]);
        assert_eq!(deck.len(), 60);
    }
}
