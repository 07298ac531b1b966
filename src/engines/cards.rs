//! An engine's cards as the protocol's.

use std::collections::BTreeSet;

use crate::card_text::oracle::{CardFacts, plain_text};
use crate::card_text::printed;
use crate::protocol::{Card, Status, Text};

/// A card of which the player knows nothing.
pub fn hidden() -> Card {
    Card::named("Hidden card")
}

/// A face-down card gives away only whether it is a creature.
pub fn face_down(is_creature: bool) -> Card {
    hidden().with_type_line(is_creature.then(|| "Creature".into()))
}

/// The card without the marks that belong to its zone, such as being tapped or plotted.
pub fn unmarked(card: &Card) -> Card {
    let mut card = card.clone();
    card.id = None;
    card.ability = false;
    card.tapped = false;
    card.summoning_sick = false;
    card.attacking = false;
    card.blocking = None;
    card.plotted = None;
    card.damage = 0;
    card.keywords = None;
    card.attached_to = None;
    card.targets.clear();
    card.play = None;
    card.status = None;
    card.combat = None;
    card
}

/// The card as an option has it. Its details are in the state, and it keeps only those that make
/// choosing it another play than choosing a copy.
pub fn without_details(card: &Card) -> Card {
    let status = card.status().clone().with_arrived(false).with_newly_controlled(false);
    let status = status.with_used(Vec::new());
    let tells_apart = card.id.is_none() && status != Status::default();
    card.clone().with_play(None).with_combat(None).with_status(tells_apart.then(|| status.into()))
}

/// Keywords as a request has them: in lower case, sorted, and each once.
pub fn keywords(words: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Text> {
    let plain = words.into_iter().map(|word| word.as_ref().to_lowercase().replace('_', " "));
    plain.collect::<BTreeSet<_>>().into_iter().map(Text::from).collect()
}

/// Engines send an empty string for a field that a card lacks.
pub fn non_empty(text: &str) -> Option<Text> {
    (!text.is_empty()).then(|| text.to_owned().into())
}

/// A card in an engine's own words.
#[derive(Default)]
pub struct Description<'a> {
    pub name: &'a str,
    pub type_line: &'a str,
    pub mana_cost: &'a str,
    pub text: &'a str,
    pub keywords: &'a [String],
}

impl Description<'_> {
    /// Each engine words a card differently, so a shipped card gets its printed text instead.
    /// Keywords that the text lacks, such as those granted by an effect, are appended to it.
    pub fn to_card(&self) -> Card {
        let mut card = printed::find(self.name).map_or_else(|| self.verbatim(), |it| it.to_card());
        for keyword in self.keywords {
            let keyword = keyword.to_lowercase().replace('_', " ");
            let is_plain = keyword.chars().all(|letter| letter.is_alphabetic() || letter == ' ');
            let is_in_text = plain_text(card.text()).lines().any(|line| line.starts_with(&keyword))
                || card.has_keyword(&keyword);
            if is_plain && !is_in_text {
                let text = format!("{}\n{keyword}", card.text());
                card.oracle_text = Some(text.trim_start().to_owned().into());
            }
        }
        card
    }

    fn verbatim(&self) -> Card {
        let mut card = Card::named(self.name.to_owned());
        card.type_line = non_empty(self.type_line);
        card.mana_cost = non_empty(self.mana_cost).filter(|cost| cost.starts_with('{'));
        card.oracle_text = non_empty(self.text);
        card
    }
}
