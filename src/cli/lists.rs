//! A user's list, made ready for a goldfish, with warnings about what will be played poorly.

use clap::Args;

use super::crew::Crew;
use crate::card_text::printed;
use crate::deck::Deck;
use crate::goldfish_sim::with_blanks;
use crate::protocol::Objective;

/// A list with more cards changed than this is far from a model's.
const MOST_CHANGES: u32 = 8;

#[derive(Args, Clone, Copy)]
pub struct Blanks {
    /// Treat each card that the built-in table lacks as a dead card
    #[arg(long)]
    pub blanks: bool,
}

impl Blanks {
    pub fn apply(self, deck: &Deck) -> Deck {
        let (blanked, unknown) = with_blanks(deck);
        if !self.blanks || unknown.is_empty() {
            return deck.clone();
        }
        tracing::info!("these are dead cards, even a land: {}", unknown.join("; "));
        blanked
    }
}

pub fn training_command(deck: &Deck, list: &str) -> String {
    let blanks =
        if deck.entries().any(|(name, _)| name == printed::BLANK.name) { " --blanks" } else { "" };
    format!(
        "scripts/train/run --deck {}{blanks} --out models/mine",
        shlex::try_quote(list).unwrap_or_default()
    )
}

/// `list` is where the deck came from.
pub fn warn_if_far(crew: &Crew, deck: &Deck, list: &str) {
    if let Some(caution) = caution(crew, deck, list) {
        tracing::warn!("{list} {caution}");
    }
}

/// The rest of a sentence about the list.
pub fn caution(crew: &Crew, deck: &Deck, list: &str) -> Option<String> {
    let (model, command) =
        (crew.roster()?.model_for(Objective::Goldfish, deck), training_command(deck, list));
    let Some(model) = model.as_ref().and_then(|model| model.as_goldfish()) else {
        let can_be_trained = with_blanks(deck).1.is_empty();
        return can_be_trained
            .then(|| format!("is like none that a model was trained on. To train one: {command}"));
    };
    let as_the_model_sees =
        |deck: &Deck| deck.renamed(|name| printed::find(name).map_or(name, |card| card.stand_in()));
    let changes = as_the_model_sees(deck).changes_from(&as_the_model_sees(&model.deck));
    (changes > MOST_CHANGES).then(|| {
        format!(
            "is {changes} cards away from the list that the model {} was trained on, so it may be played and \
             mulliganed poorly. To train a model for it: {command}",
            model.manifest.name,
        )
    })
}
