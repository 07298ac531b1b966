//! What a comparison finds.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Report {
    pub counts: Counts,
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    pub decisions: u64,
    /// A request that cannot be rebuilt has different options.
    pub same_options: u64,
    pub predicted: u64,
    pub same_outcome: u64,
    /// The other decisions.
    pub unpredicted: BTreeMap<Unpredicted, u64>,
    /// Steps of paying mana, which the simulator does by itself. They are not among `decisions`.
    pub payments: u64,
}

impl std::ops::AddAssign<&Self> for Counts {
    fn add_assign(&mut self, more: &Self) {
        self.decisions += more.decisions;
        self.same_options += more.same_options;
        self.predicted += more.predicted;
        self.same_outcome += more.same_outcome;
        self.payments += more.payments;
        for (reason, count) in &more.unpredicted {
            *self.unpredicted.entry(*reason).or_default() += count;
        }
    }
}

/// Why an outcome was not predicted. It is settled before the outcome is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Unpredicted {
    /// A mulligan, or a card put back after one.
    OpeningHand,
    /// Chance decides something, or a card that neither player has seen.
    HiddenCard,
    /// A card in view is not exact.
    InexactCard,
    /// A player chose how to pay mana, or could have paid with a source that is used up.
    Payment,
    /// The request does not show a choice that has been made, or that the simulator makes earlier.
    UnseenChoice,
    /// The play was cancelled, or the engine refused it.
    TakenBack,
    /// The simulator does not offer the move, which has counted against the options.
    NoSuchMove,
    /// The record ends with no winner.
    NoSequel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Options,
    Outcome,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Difference {
    /// An index into the record's decisions.
    pub decision: usize,
    pub aspect: Aspect,
    /// The likeliest cause, if it is a card.
    pub card: Option<String>,
    pub what: String,
}

/// A difference, before it has its place in a game.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub card: Option<String>,
    pub what: String,
}

impl Fault {
    pub fn new(card: Option<&str>, what: String) -> Self {
        Self { card: card.map(String::from), what }
    }

    /// They are blamed on the first card that any of them names.
    pub fn of_all(faults: Vec<Self>) -> Option<Self> {
        let card = faults.iter().find_map(|fault| fault.card.clone());
        let all: Vec<String> = faults.into_iter().map(|fault| fault.what).collect();
        (!all.is_empty()).then(|| Self { card, what: all.join("; ") })
    }
}

impl Report {
    pub(super) fn add(&mut self, decision: usize, aspect: Aspect, Fault { card, what }: Fault) {
        self.differences.push(Difference { decision, aspect, card, what });
    }
}
