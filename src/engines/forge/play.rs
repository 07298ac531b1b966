//! A play that has begun, and those that came to nothing.

use serde_json::Value;

use super::cost::Cost;
use super::memory::Memory;
use super::plan;
use super::purse::Purse;
use crate::engines::json::text;
use crate::protocol::Choice;

/// After this many failures of one play, its other modes and values of X are not tried.
const FAILURES_PER_PLAY: usize = 3;

/// Its prompts follow, until the next priority.
#[derive(Clone, Default)]
pub struct Play {
    pub action: Value,
    /// As the pilot saw it.
    pub option: Choice,
    /// Its mana cost, until that is paid.
    pub unpaid_cost: String,
    /// The last X, mode or extra cost that was chosen for it.
    pub variant: Option<Variant>,
    pub ending: Option<Ending>,
}

#[derive(Clone, PartialEq)]
pub enum Variant {
    Number(i64),
    Mode(String),
}

/// Why the seat cancelled a play.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// The pilot chose to.
    TakenBack,
    Unpayable,
    NoTarget,
}

impl Play {
    pub fn card(&self) -> &str {
        text(&self.action["cardId"])
    }

    /// Whether the mana is there for its cost and this much more.
    pub fn affords(&self, memory: &Memory, extra: &str) -> bool {
        let cost = Cost::read(&[&self.unpaid_cost, extra].concat());
        match memory.card(self.card()).filter(|_| self.action["type"] == "cast") {
            Some(spell) => {
                let cost = cost.discounted(spell, memory);
                plan::covers(&Purse::for_spell(memory, spell, &cost), &cost)
            }
            None => {
                let mut purse = Purse::at_priority(memory);
                if text(&self.action["cost"]).contains("{T}") {
                    purse.sources.retain(|source| source.card != self.card());
                }
                plan::covers(&purse, &cost)
            }
        }
    }

    /// Whether Forge is wrong to offer it for this much more. Forge knows of more ways to make
    /// mana than the adapter does, so it is doubted only where it is known to miscount.
    pub fn is_misjudged(&self, memory: &Memory, extra: &str) -> bool {
        Purse::at_priority(memory).may_be_overrated(memory.card(self.card()))
            && !self.affords(memory, extra)
    }
}

/// The plays that have come to nothing since the game last moved on. They are known by their
/// options, so that a second copy of a card is not tried in vain.
#[derive(Default)]
pub struct Failures(Vec<Play>);

impl Failures {
    pub fn add(&mut self, play: Play) {
        self.0.push(play);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// A play is offered again only if another X, mode or extra cost may save it.
    pub fn withholds(&self, option: &Choice) -> bool {
        let is_final =
            |play: &Play| play.variant.is_none() || play.ending == Some(Ending::TakenBack);
        self.of(option).any(is_final) || self.of(option).count() >= FAILURES_PER_PLAY
    }

    pub fn has_tried(&self, play: &Play, variant: &Variant) -> bool {
        self.of(&play.option).any(|failed| failed.variant.as_ref() == Some(variant))
    }

    fn of(&self, option: &Choice) -> impl Iterator<Item = &Play> {
        self.0.iter().filter(move |play| play.option == *option)
    }
}
