//! Plain cards that stand in for a list that is like no known one, and for cards without text.

use std::collections::BTreeSet;

use deckpilot_cards::{Catalog, Colors, PrintedCard, PrintedFace, Types, compile};
use deckpilot_sim::{Cards, FaceId, limits};

use crate::protocol::DeckCounts;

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
    type_line: &'static str,
    size: Option<[u8; 2]>,
    text: &'static str,
}

const fn creature(name: &'static str, cost: &'static str, size: [u8; 2]) -> Plain {
    Plain { name, cost, type_line: "Creature", size: Some(size), text: "" }
}

const PLAIN: [Plain; 5] = [
    creature("An unseen small creature", "{2}", [2, 2]),
    creature("An unseen middling creature", "{3}", [3, 2]),
    creature("An unseen large creature", "{4}", [3, 4]),
    creature("An unseen huge creature", "{5}", [5, 4]),
    Plain {
        name: "An unseen removal spell",
        cost: "{3}",
        type_line: "Instant",
        size: None,
        text: "This spell deals 3 damage to target creature.",
    },
];

const ANY_LAND: Plain = Plain {
    name: "An unseen land",
    cost: "",
    type_line: "Land",
    size: None,
    text: "{T}: Add one mana of any color.",
};

impl Plain {
    fn card(&self) -> deckpilot_cards::Card {
        self.card_named(self.name)
    }

    fn card_named(&self, name: &str) -> deckpilot_cards::Card {
        compile(&PrintedCard::with_one_face(PrintedFace {
            name: name.into(),
            mana_cost: self.cost.into(),
            type_line: self.type_line.into(),
            oracle_text: self.text.into(),
            power: self.size.map(|[power, _]| power.to_string()),
            toughness: self.size.map(|[_, toughness]| toughness.to_string()),
            ..PrintedFace::default()
        }))
    }
}

/// Gives each of a list's `unread` names to a plain card: to lands until the list has a usual share
/// of them. As cards that do nothing, they would make every draw look bad, and any hand a keep.
pub fn add_for_unread(
    cards: &mut Cards,
    catalog: &Catalog,
    counts: &DeckCounts,
    unread: &BTreeSet<String>,
) {
    if unread.is_empty() {
        return;
    }
    let entries = || counts.iter().take(limits::DECK).map(|(name, count)| (name, *count as usize));
    let is_land = |(name, _): &(&String, usize)| {
        let face = cards.add(catalog, name);
        cards.pool()[face].traits.types.contains(Types::LAND)
    };
    let known = entries().filter(|(name, _)| !unread.contains(*name));
    let lands: usize = known.filter(is_land).map(|(_, count)| count).sum();
    let size: usize = entries().map(|(_, count)| count).sum();
    let mut lands_wanted = (size * LANDS / (LANDS + SPELLS)).saturating_sub(lands);
    let textless = entries().filter(|(name, _)| unread.contains(*name));
    for ((name, count), spell) in textless.zip(PLAIN.iter().cycle()) {
        let fewer = lands_wanted.checked_sub(count);
        lands_wanted = fewer.unwrap_or(lands_wanted);
        if cards.find(name).is_none() {
            cards.add_card(&fewer.map_or(spell, |_| &ANY_LAND).card_named(name));
        }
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

    /// The unseen cards of a player who has shown those with these names: more of the same, lands
    /// of their colours, and plain cards.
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

    #[test]
    fn names_without_text_fill_the_lands_and_then_become_spells() {
        let list = [("Forest", 6), ("Odd A", 2), ("Odd B", 8), ("Odd C", 4)];
        let counts = DeckCounts::new(list.map(|(name, count)| (name.into(), count)).into());
        let (catalog, mut cards) = (Catalog::built_in(), Cards::default());
        add_for_unread(&mut cards, &catalog, &counts, &counts.keys().skip(1).cloned().collect());
        let faces = list.map(|(name, _)| cards.find(name).unwrap());
        let is = |types| faces.map(|face| cards.pool()[face].traits.types.contains(types));
        assert_eq!(is(Types::LAND), [true, true, false, false]);
        assert_eq!(is(Types::CREATURE), [false, false, true, true]);
        assert!(faces.iter().all(|face| cards.is_exact(*face)));
    }
}
