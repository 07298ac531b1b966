//! Rates an opening hand that a person has typed in.

use super::search::searcher::{Effort, Searcher};
use crate::card_text::printed;
use crate::deck::Deck;
use crate::model::{GoldfishModel, ModelError};
use crate::protocol::{Action, Card, Choice, Kind, Opponent, Request, State};
use crate::scores::first_best;

/// So far is each game played before the value network judges it, in the pilot's own turns.
const TURNS_PLAYED: u16 = 4;

pub struct Hand<'a> {
    pub deck: &'a Deck,
    /// The seven cards, as they were drawn.
    pub cards: &'a [String],
    pub mulligans: u32,
    pub on_the_play: bool,
}

pub struct HandRating {
    /// The cards to put on the bottom if the hand is kept.
    pub bottom: Vec<String>,
    pub keep_turn: f32,
    /// `None` at four cards or fewer, which are always kept.
    pub mull_turn: Option<f32>,
}

/// What each of some games came to: a chance of winning, or a winning turn.
pub struct PlayedHands {
    pub kept: Vec<f32>,
    pub mulliganed: Vec<f32>,
}

impl Hand<'_> {
    /// `None` if the model has no scorer.
    pub fn score(&self, model: &GoldfishModel) -> Result<Option<HandRating>, ModelError> {
        let Self { cards, mulligans, on_the_play, .. } = *self;
        let Some(scorer) = &model.scorer else { return Ok(None) };
        let known = &model.featurizer.known;
        let index_of = |name: &str| known.index(name).or(known.index(printed::BLANK.name));
        let mut whole = model.featurizer.blank_keep();
        cards.iter().filter_map(|name| index_of(name)).for_each(|index| whole.kept[index] += 1);
        let mut keeps = scorer.rate(&model.featurizer, &whole, mulligans, on_the_play)?;
        let best = keeps.swap_remove(first_best(keeps.iter().map(|rated| -rated.turn)));

        // The model takes several cards for the same blank. Of those, the least useful go first.
        let mut least_worth_first = cards.to_vec();
        least_worth_first.sort_by_key(|name| printed::worth(name));
        let mut bottom = Vec::new();
        for (index, &count) in best.keep.bottom.iter().enumerate() {
            let alike = least_worth_first.iter().filter(|name| index_of(name) == Some(index));
            bottom.extend(alike.take(count as usize).cloned());
        }
        let mull_turn = scorer.mulligan_turn(mulligans, on_the_play);
        Ok(Some(HandRating { bottom, keep_turn: best.turn, mull_turn }))
    }

    /// Plays the keep and the mulligan this many times each.
    pub fn play(
        &self,
        searcher: &Searcher,
        opponent: Option<&Deck>,
        games: usize,
    ) -> Result<PlayedHands, ModelError> {
        let options = vec![Choice::new(Action::Keep), Choice::new(Action::Mulligan)];
        let request = self.request(Kind::Mulligan, options, self.cards, opponent);
        let effort = Effort { samples: games, turns: TURNS_PLAYED };
        let mut played = searcher.appraise(&request, effort)?.into_iter();
        let [kept, mulliganed] = [(); 2].map(|()| played.next().unwrap_or_default());
        Ok(PlayedHands { kept, mulliganed })
    }

    /// The cards that the search would put on the bottom.
    pub fn bottom(
        &self,
        searcher: &Searcher,
        opponent: Option<&Deck>,
    ) -> Result<Vec<String>, ModelError> {
        let (mut hand, mut bottom) = (self.cards.to_vec(), Vec::new());
        for left in (1..=self.mulligans).rev() {
            let pick = |name: &String| Choice::with_card(Action::Choose, Card::named(name.clone()));
            let options = hand.iter().map(pick).collect();
            let mut request = self.request(Kind::Bottom, options, &hand, opponent);
            request.state.picks_left = left;
            bottom.push(hand.remove(searcher.think(&request)?.decision.choice));
        }
        Ok(bottom)
    }

    fn request(
        &self,
        kind: Kind,
        options: Vec<Choice>,
        hand: &[String],
        opponent: Option<&Deck>,
    ) -> Request {
        let opponent = (Opponent::default().with_deck(opponent.map(Deck::choice)))
            .with_hand_size(self.cards.len() as u32);
        let state = (State::default().with_opponent(opponent))
            .with_hand(hand.iter().cloned().map(Card::named).collect())
            .with_mulligans(self.mulligans)
            .with_active(self.on_the_play);
        Request::new(kind, options, state).with_deck(Some(self.deck.choice()))
    }
}
