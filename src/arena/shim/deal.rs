//! What a shim is told about a game.

use std::collections::BTreeMap;

use deckpilot_cards::PrintedCard;
use serde::{Serialize, Serializer};

use crate::deck::{Deck, Goal};
use crate::goldfish::LAST_TURN;

/// Who makes one player's decisions.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Controller {
    Pilot,
    /// The engine's own AI.
    Engine,
    /// The shim itself, which does nothing.
    Goldfish,
}

#[derive(Serialize)]
pub struct Deal<'a> {
    #[serde(serialize_with = "card_by_card")]
    pub decks: [&'a Deck; 2],
    /// Pilots come first.
    pub players: [Controller; 2],
    /// How well the engine's own AI plays: one of the engine's levels. `None` is the usual level.
    pub level: Option<&'a str>,
    /// On Phase: attack and block only as the Coworld host allows.
    pub host_limits: bool,
    pub seed: u64,
    /// `None` leaves it to the seed. Forge always does, and skips a seed that decides otherwise.
    pub first_player: Option<u8>,
    /// The game ends after this many turns of slot 0.
    pub goldfish_turns: Option<u8>,
    /// Against a goldfish.
    #[serde(skip)]
    pub goal: Goal,
    /// On Phase: slot 0's library, top first, after each number of mulligans. If this is empty,
    /// the seed shuffles.
    pub libraries: Vec<Vec<&'a str>>,
    /// On Phase: the cards of this game and the later ones, in place of those that it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cards: Option<BTreeMap<&'a str, &'a PrintedCard>>,
    /// On Phase and Forge: play nothing, and name the cards that the engine does not wholly know.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_trial: bool,
}

impl<'a> Deal<'a> {
    pub fn duel(decks: [&'a Deck; 2], opponent: Controller, seed: u64) -> Self {
        let players = [Controller::Pilot, opponent];
        Self {
            decks,
            players,
            level: None,
            host_limits: false,
            seed,
            first_player: None,
            goldfish_turns: None,
            goal: Goal::Kill,
            libraries: Vec::new(),
            cards: None,
            is_trial: false,
        }
    }

    pub fn goldfish(deck: &'a Deck, on_the_play: bool, seed: u64) -> Self {
        Self {
            first_player: Some(u8::from(!on_the_play)),
            goldfish_turns: Some(LAST_TURN),
            goal: deck.goal(),
            ..Self::duel([deck, Deck::islands()], Controller::Goldfish, seed)
        }
    }
}

fn card_by_card<S: Serializer>(decks: &[&Deck; 2], serializer: S) -> Result<S::Ok, S::Error> {
    decks.map(Deck::names).serialize(serializer)
}
