//! The cards that one decision can meet, loaded and embedded.
//!
//! They are remembered by what they were made from, and not by game, so that an answer never
//! depends on earlier requests, or on another peer's text for a card.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use deckpilot_cards::{Catalog, Fidelity, PrintedCard, PrintedFace};
use deckpilot_sim::{Cards, FaceId, features, limits};

use crate::model::general::batch::Embeddings;
use crate::model::{GeneralModel, ModelError};
use crate::pilot::beliefs::belief::Belief;
use crate::pilot::beliefs::known_lists::front_key;
use crate::pilot::beliefs::stand_ins::{self, StandIns};
use crate::protocol::{Card, DeckCounts, Kind, Objective, Request, State, Status};

/// For each core. A game needs up to two at a time.
const REMEMBERED_PER_CORE: usize = 4;
const MOST_REMEMBERED: usize = 64;
/// One that was made from more bytes of names and text is not remembered.
const MOST_BYTES: usize = 128 << 10;

pub struct GameCards {
    pub cards: Cards,
    pub embeddings: Embeddings,
    pub stand_ins: StandIns,
    /// For each player, one for each list of their belief.
    pub lists: [Vec<LoadedList>; 2],
}

pub struct LoadedList {
    pub faces: Vec<FaceId>,
    /// Among the embeddings.
    pub row: u32,
}

/// All that a [`GameCards`] is made from.
#[derive(Clone, PartialEq)]
struct Sources {
    /// One of each name, sorted. A card that the lists cover is left out.
    shown: Vec<Card>,
    lists: [Vec<DeckCounts>; 2],
    unread: BTreeSet<String>,
}

pub struct GameCardsCache {
    catalog: Arc<Catalog>,
    capacity: usize,
    /// The one that was last used is last.
    recent: Mutex<Vec<(Sources, Arc<GameCards>)>>,
}

impl GameCardsCache {
    pub fn new(catalog: Arc<Catalog>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let capacity = (REMEMBERED_PER_CORE * cores).min(MOST_REMEMBERED);
        Self { catalog, capacity, recent: Mutex::default() }
    }

    pub fn get(
        &self,
        model: &GeneralModel,
        request: &Request,
        beliefs: &[Belief; 2],
    ) -> Result<Arc<GameCards>, ModelError> {
        let mut sources = Sources::of(&self.catalog, request, beliefs);
        // Tokens come and go all the time, and most are made by cards of the lists.
        let mut tokens: Vec<Card> = sources.shown.extract_if(.., |card| card.token).collect();
        let without_tokens = self.load(model, sources.clone())?;
        tokens.retain(|token| !without_tokens.cards.has_token(token));
        if tokens.is_empty() {
            return Ok(without_tokens);
        }
        sources.shown.append(&mut tokens);
        self.load(model, sources)
    }

    fn load(&self, model: &GeneralModel, sources: Sources) -> Result<Arc<GameCards>, ModelError> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        {
            let mut recent = recent();
            if let Some(place) = recent.iter().rposition(|(known, _)| *known == sources) {
                let entry = recent.remove(place);
                return Ok(recent.push_mut(entry).1.clone());
            }
        }
        let loaded = Arc::new(sources.load(&self.catalog, model)?);
        if sources.bytes() <= MOST_BYTES {
            let mut recent = recent();
            if recent.len() >= self.capacity {
                recent.remove(0);
            }
            recent.push((sources, loaded.clone()));
        }
        Ok(loaded)
    }
}

impl Sources {
    fn of(catalog: &Catalog, request: &Request, beliefs: &[Belief; 2]) -> Self {
        let lists: [Vec<DeckCounts>; 2] =
            beliefs.each_ref().map(|it| it.lists.iter().map(|list| list.counts.clone()).collect());
        let library = request.state.library.iter().flat_map(|counts| counts.keys());
        let library: Vec<Card> = library.take(limits::DECK).cloned().map(Card::named).collect();
        let is_news = |card: &&Card| !catalog.describe(&card.name, None).card.is_exact();
        let described = request.deck_cards.iter().take(limits::DECK).filter(is_news);
        // They come first, as a card in play may have been changed.
        let mut all: Vec<&Card> = described.chain(Cards::shown_in(request)).collect();
        let unread = unread(catalog, request, beliefs, &all);
        all.extend(&library);
        all.sort_by_key(|card| (&card.name, card.token, card.type_line.is_none()));
        all.dedup_by_key(|card| (&card.name, card.token));
        let is_listed = |card: &Card| {
            let is_only_a_name = card.type_line.is_none() && !card.token;
            is_only_a_name && lists.iter().flatten().any(|list| list.contains_key(&*card.name))
        };
        let shown = all.into_iter().map(|card| essence(catalog, card));
        Self { shown: shown.filter(|card| !is_listed(card)).collect(), lists, unread }
    }

    fn bytes(&self) -> usize {
        let lists =
            self.lists.each_ref().map(|lists| Vec::from_iter(lists.iter().map(Arc::as_ref)));
        serde_json::to_vec(&(&self.shown, lists)).map_or(usize::MAX, |json| json.len())
    }

    fn load(&self, catalog: &Catalog, model: &GeneralModel) -> Result<GameCards, ModelError> {
        let mut cards = Cards::default();
        let learn = |cards: &mut Cards, are_tokens: bool| {
            let hand = self.shown.iter().filter(|card| card.token == are_tokens).cloned().collect();
            let state = State::default().with_hand(hand);
            cards.learn(catalog, &Request::new(Kind::Main, Vec::new(), state));
        };
        // A request's text comes before a list's bare name, and a card's own token before a guess.
        learn(&mut cards, false);
        for counts in self.lists.iter().flatten() {
            stand_ins::add_for_unread(&mut cards, catalog, counts, &self.unread);
        }
        let lists = self.lists.each_ref().map(|lists| {
            Vec::from_iter(lists.iter().map(|counts| cards.add_deck(catalog, counts)))
        });
        learn(&mut cards, true);
        let stand_ins = StandIns::add_to(&mut cards, catalog);
        let mut rows = features::card_rows(cards.pool());
        let mut with_row = |faces: Vec<FaceId>| {
            rows.push(features::deck_row(&rows, &faces));
            LoadedList { faces, row: rows.len() as u32 - 1 }
        };
        let lists = lists.map(|lists| lists.into_iter().map(&mut with_row).collect());
        Ok(GameCards { embeddings: model.embed(&rows)?, cards, stand_ins, lists })
    }
}

/// The names in a duel's given lists that have no text, and that no card of `met` has. There are
/// none while the hand has a card without text, as any draw would then seem better than the hand.
fn unread(
    catalog: &Catalog,
    request: &Request,
    beliefs: &[Belief; 2],
    met: &[&Card],
) -> BTreeSet<String> {
    let is_unknown = |name: &str| catalog.describe(name, None).fidelity() == Fidelity::Unknown;
    let is_blank = |card: &Card| card.type_line.is_none() && is_unknown(&card.name);
    if request.objective != Some(Objective::Duel) || request.state.hand.iter().any(is_blank) {
        return BTreeSet::new();
    }
    let met = LazyCell::new(|| BTreeSet::from_iter(met.iter().map(|card| front_key(&card.name))));
    let given = beliefs.iter().filter(|belief| belief.is_given).flat_map(|belief| &belief.lists);
    let names = given.flat_map(|list| list.counts.keys().take(limits::DECK));
    names.filter(|name| is_unknown(name) && !met.contains(&front_key(name))).cloned().collect()
}

/// What says which card it is, without how it now stands. Mostly that is its name.
fn essence(catalog: &Catalog, card: &Card) -> Card {
    let named = Card::named(card.name.clone());
    if !card.token && is_as_in_catalog(catalog, card) {
        return named;
    }
    let mut status = Status::default();
    status.colors.clone_from(&card.status().colors);
    (named.with_token(card.token).with_status(Some(status.into())))
        .with_type_line(card.type_line.clone())
        .with_mana_cost(card.mana_cost.clone())
        .with_oracle_text(card.oracle_text.clone())
        .with_power(card.power)
        .with_toughness(card.toughness)
        .with_counters(card.counters.clone())
        .with_keywords(card.keywords.clone())
}

/// A permanent's text and size may have been changed, so they are no reason to doubt the catalog.
fn is_as_in_catalog(catalog: &Catalog, card: &Card) -> bool {
    let Some(type_line) = &card.type_line else { return true };
    let known = catalog.describe(&card.name, None);
    let printed = || {
        PrintedCard::with_one_face(PrintedFace {
            name: card.name.to_string(),
            mana_cost: card.mana_cost.as_deref().unwrap_or_default().into(),
            type_line: type_line.to_string(),
            oracle_text: card.oracle_text.as_deref().unwrap_or_default().into(),
            ..PrintedFace::default()
        })
    };
    known.fidelity() == Fidelity::Exact
        && (card.power.is_some()
            || card.keywords.is_some()
            || catalog.describe(&card.name, Some(&printed())).card == known.card)
}
