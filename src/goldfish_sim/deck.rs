//! A list that the simulator can play, and its shuffles.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::cards::{CardId, Counts};
use crate::deck::{Deck, Goal};
use crate::protocol::DeckChoice;

const MIN_CARDS: u32 = 20;
const MAX_CARDS: u32 = 250;
const MOST_NAMED: usize = 8;
/// The first random stream for the shuffles after searches. Lower ones deal the opening hands.
const FIRST_SEARCH_STREAM: u64 = 16;

#[derive(Debug, thiserror::Error)]
pub enum SimDeckError {
    #[error(
        "the built-in simulator does not know {0}. `goldfish --engine forge` plays any card, and \
         --blanks treats an unknown one as a dead card"
    )]
    UnknownCards(String),
    #[error(
        "the built-in simulator plays decks of {MIN_CARDS} to {MAX_CARDS} cards, and this one has \
         {0}"
    )]
    Size(u32),
    #[error(
        "one list is measured by its winning turn and the other by its Tron turn, so they cannot \
         be compared"
    )]
    OtherGoals,
}

/// A deck of cards that the simulator knows.
#[derive(Clone, Debug)]
pub struct SimDeck {
    pub counts: Counts,
    pub goal: Goal,
    pub choice: DeckChoice,
}

fn playable(name: &str) -> Option<CardId> {
    CardId::find(name).filter(|card| !card.is_token())
}

pub fn nearest(name: &str) -> &'static str {
    let cards =
        CardId::all().filter(|card| !card.is_token() && *card != CardId::BLANK).map(CardId::name);
    cards
        .min_by_key(|known| strsim::levenshtein(&known.to_lowercase(), &name.to_lowercase()))
        .unwrap_or_default()
}

/// The list with a blank for each card that the simulator lacks, and the names of those.
pub fn with_blanks(deck: &Deck) -> (Deck, Vec<&str>) {
    let unknown = deck.entries().map(|(name, _)| name).filter(|name| playable(name).is_none());
    (deck.renamed(|name| playable(name).unwrap_or(CardId::BLANK).name()), unknown.collect())
}

impl SimDeck {
    pub fn new(deck: &Deck) -> Result<Self, SimDeckError> {
        if !(MIN_CARDS..=MAX_CARDS).contains(&deck.size()) {
            return Err(SimDeckError::Size(deck.size()));
        }
        let (mut counts, mut unknown) = (Counts::default(), Vec::new());
        for (name, count) in deck.entries() {
            match playable(name) {
                Some(card) => counts[card] += count as u8,
                None => unknown.push(format!("{name} (the nearest is {})", nearest(name))),
            }
        }
        if !unknown.is_empty() {
            let more = unknown.len().saturating_sub(MOST_NAMED);
            unknown.truncate(MOST_NAMED);
            unknown.extend((more > 0).then(|| format!("{more} more")));
            return Err(SimDeckError::UnknownCards(unknown.join("; ")));
        }
        Ok(Self { counts, goal: deck.goal(), choice: deck.choice() })
    }

    pub fn from_counts(counts: Counts) -> Self {
        let deck =
            Deck::from_counts(counts.distinct().map(|card| (card.name(), counts[card].into())));
        Self { counts, goal: deck.goal(), choice: deck.choice() }
    }
}

#[derive(Clone, Debug)]
pub struct Setup {
    pub deck: SimDeck,
    pub on_the_play: bool,
    pub opponent_life: i16,
    /// Mountains of the deck that begin on the battlefield.
    pub lands_in_play: u8,
    /// Set when two lists are compared: this one's cards, with the shared ones in the same places.
    pub aligned: Option<Vec<CardId>>,
}

impl Setup {
    pub fn new(deck: SimDeck, on_the_play: bool) -> Self {
        Self { deck, on_the_play, opponent_life: 20, lands_in_play: 0, aligned: None }
    }

    /// On one seed, the two libraries differ only where the lists do.
    pub fn paired(decks: [SimDeck; 2], on_the_play: bool) -> Result<[Self; 2], SimDeckError> {
        if decks[0].goal != decks[1].goal {
            return Err(SimDeckError::OtherGoals);
        }
        let mut shared = Counts::default();
        CardId::all()
            .for_each(|card| shared[card] = decks[0].counts[card].min(decks[1].counts[card]));
        Ok(decks.map(|deck| {
            let mut own = deck.counts;
            shared.copies().for_each(|card| own[card] -= 1);
            Self {
                aligned: Some(shared.copies().chain(own.copies()).collect()),
                ..Self::new(deck, on_the_play)
            }
        }))
    }

    pub(super) fn library(&self) -> Counts {
        let mut library = self.deck.counts;
        library[CardId::MOUNTAIN] -= self.lands_in_play;
        library
    }

    /// The library, top card first, for the hand that is dealt after this many mulligans.
    pub fn shuffle(&self, seed: u64, mulligans: u8) -> Vec<CardId> {
        self.order(self.library(), seed, mulligans.into())
    }

    /// The order of what is left after a search.
    pub(super) fn reshuffle(&self, library: Counts, seed: u64, searches: u8) -> Vec<CardId> {
        self.order(library, seed, FIRST_SEARCH_STREAM + u64::from(searches))
    }

    fn order(&self, mut library: Counts, seed: u64, stream: u64) -> Vec<CardId> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(stream);
        if let Some(aligned) = &self.aligned {
            // A key for each place also pairs lists of different sizes.
            let mut keyed: Vec<(u64, CardId)> =
                aligned.iter().map(|&card| (rng.random(), card)).collect();
            keyed.retain(|&(_, card)| {
                library[card].checked_sub(1).map(|left| library[card] = left).is_some()
            });
            keyed.sort_unstable();
            return keyed.into_iter().map(|(_, card)| card).collect();
        }
        let mut order: Vec<CardId> = library.copies().collect();
        order.shuffle(&mut rng);
        order
    }
}
