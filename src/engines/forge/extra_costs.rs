//! Costs beyond a play's own, which Forge offers whether or not they can be paid.

use super::memory::Memory;
use super::play::Play;
use crate::card_text::oracle::{CardFacts, amount_after, plain_text, symbols_after};
use crate::protocol::{Card, State};

/// A cost that any number of cards pay together, such as crew's.
pub struct Threshold {
    total: i64,
    /// Otherwise it is mana value that counts.
    is_power: bool,
}

impl Threshold {
    pub fn in_words(words: &str) -> Option<Self> {
        let words = words.to_lowercase().replace(['.', ')'], " ");
        let power = amount_after(&words, "total power ").or(amount_after(&words, "teamwork "));
        let total = power.or(amount_after(&words, "collect evidence "))?;
        Some(Self { total: total.into(), is_power: power.is_some() })
    }

    pub fn is_met_by<'a>(&self, cards: impl IntoIterator<Item = &'a Card>) -> bool {
        let share = |card: &Card| match self.is_power {
            true => card.size().0.max(0),
            false => card.mana_value().into(),
        };
        cards.into_iter().map(share).sum::<i64>() >= self.total
    }

    fn can_be_met(&self, state: &State) -> bool {
        let is_ready = |card: &&Card| card.is_creature() && !card.tapped;
        match self.is_power {
            true => self.is_met_by(state.battlefield.iter().filter(is_ready)),
            false => self.is_met_by(&state.graveyard),
        }
    }
}

/// For a label such as `Kicker – {1}{R}`.
pub fn is_payable(label: &str, play: &Play, memory: &Memory, state: &State) -> bool {
    let surcharge = symbols_after(label, "– ");
    let is_fodder = |card: &Card| {
        card.token || ["Artifact", "Enchantment"].iter().any(|kind| card.types().contains(kind))
    };
    (surcharge.is_empty() || play.affords(memory, surcharge))
        && (!label.starts_with("Bargain") || state.battlefield.iter().any(is_fodder))
        && Threshold::in_words(label).is_none_or(|threshold| threshold.can_be_met(state))
}

/// How many of these cards the mana allows to be spliced onto the play.
pub fn most_splices(cards: &[Card], play: &Play, memory: &Memory) -> usize {
    let mut surcharge = String::new();
    let is_payable = |card: &&Card| {
        let splice = card.text().split_once("Splice onto").map_or("", |(_, rest)| rest);
        surcharge.push_str(symbols_after(&splice[splice.find('{').unwrap_or(0)..], ""));
        play.affords(memory, &surcharge)
    };
    cards.iter().take_while(is_payable).count()
}

/// For a text such as "tap X target creatures": how many there are. Forge takes a higher X, and
/// then drops the play for want of targets.
pub fn most_targets(card: &Card, state: &State) -> Option<usize> {
    let text = plain_text(card.text());
    let (before, after) = text.split_once(" x target ")?;
    let sentence = after.split('.').next()?;
    let kinds = ["Creature", "Land", "Artifact", "Enchantment"];
    let kind = kinds.into_iter().find(|kind| sentence.starts_with(&kind.to_lowercase()))?;
    let cards: Vec<&Card> = if sentence.contains("from your graveyard") {
        state.graveyard.iter().collect()
    } else {
        state.battlefield.iter().chain(&state.opponent.battlefield).collect()
    };
    let is_exact = !before.ends_with("up to") && !sentence.contains("or ");
    is_exact.then(|| cards.iter().filter(|card| card.types().contains(kind)).count())
}
