//! Tells the user when the loaded models will play a list poorly.

use super::factory::PilotFactory;
use crate::card_text::printed;
use crate::deck::{Deck, Goal};
use crate::protocol::Objective;

/// A list with more cards changed than this is far from the one that a model was trained on.
const MOST_CHANGES: u32 = 8;

/// `source` is where the deck came from, as the user would type it.
fn training_command(deck: &Deck, source: &str) -> String {
    let has_blanks = deck.entries().any(|(name, _)| name == printed::BLANK.name);
    let blanks = if has_blanks { " --blanks" } else { "" };
    let source = shlex::try_quote(source).unwrap_or_default();
    format!("deckpilot train --deck {source}{blanks} --out models/mine")
}

pub fn warn_if_poor(pilots: &PilotFactory, deck: &Deck, source: &str) {
    if let Some(caution) = caution(pilots, deck, source) {
        tracing::warn!("{source} {caution}");
    }
}

/// A sentence without its subject, which is the list. `None` if there is nothing to warn of.
pub fn caution(pilots: &PilotFactory, deck: &Deck, source: &str) -> Option<String> {
    let model = pilots.models()?.model_for(Objective::Goldfish, deck);
    let command = training_command(deck, source);
    let model = model.as_ref()?.as_goldfish()?;
    let is_payoff = |name: &&str| printed::find(name).is_some_and(|it| it.payoff_cost().is_some());
    let payoff = deck.entries().map(|(name, _)| name).find(is_payoff);
    if let Some(name) = payoff.filter(|_| deck.goal() == Goal::Kill) {
        return Some(format!("has {name}, which is played as a blank"));
    }
    let as_the_model_sees =
        |deck: &Deck| deck.renamed(|name| printed::find(name).map_or(name, |card| card.stand_in()));
    let changes = as_the_model_sees(deck).changes_from(&as_the_model_sees(&model.deck));
    (changes > MOST_CHANGES).then(|| {
        format!(
            "is {changes} cards away from the list that the model {} was trained on, so it may be \
             played and mulliganed poorly. Try --pilot general, or train a model for it: {command}",
            model.manifest.name,
        )
    })
}
