//! One game, as requests and their answers.

use deckpilot_cards::Zones;
use deckpilot_sim::{Asking, FaceId, Id, Move, Outcome, Position, Stacking};

use super::released;
use super::setup::Setup;
use crate::protocol::{Card, Kind, Objective, Opponent, Phase, Request, State};

/// A game that has not reached its goal by this turn is stopped, and scores [`NO_RESULT`].
pub const LAST_TURN: u8 = 12;
pub const NO_RESULT: u8 = LAST_TURN + 1;
const PLAYER: Id = Id::PLAYERS[0];

#[derive(Clone)]
pub struct Game<'a> {
    pub position: Position<'a>,
    setup: &'a Setup,
    /// With real cards: every name that was given.
    names: Option<Vec<FaceId>>,
    /// The position before the latest move, and that move, where it may be needed again.
    latest: Option<(Position<'a>, Move)>,
    /// What a mulligan has sent to the bottom.
    bottomed: Vec<Card>,
}

#[derive(Clone)]
pub struct Offer {
    pub request: Request,
    /// One for each option.
    pub plays: Vec<Move>,
}

pub enum Waiting {
    /// It may have only one option.
    Choice(Box<Offer>),
    /// With real cards: the name of one that was drawn or looked at.
    Card,
    Nothing,
}

impl<'a> Game<'a> {
    pub fn new(setup: &'a Setup, seed: u64) -> Self {
        Self::at(setup.deal(seed), setup, None)
    }

    /// Somebody else has the library, and [names](Self::name) each card that comes off it.
    pub fn with_real_cards(setup: &'a Setup) -> Self {
        Self::at(setup.deal_stacked(0, Stacking::named([])), setup, Some(Vec::new()))
    }

    fn at(position: Position<'a>, setup: &'a Setup, names: Option<Vec<FaceId>>) -> Self {
        Self { position, setup, names, latest: None, bottomed: Vec::new() }
    }

    /// Does the chores, passes where nothing else can be done, and casts a spell in its only way.
    pub fn waiting(&mut self) -> Waiting {
        while self.result().is_none() {
            if !self.position.unnamed().is_empty() {
                return Waiting::Card;
            }
            let asks_the_way = self.position.question().is_some_and(|it| it.asking == Asking::Way);
            let no_play = match *self.position.moves() {
                [only] if only == Move::Pass || asks_the_way => Some(only),
                _ => None,
            };
            if let Some(chore) = self.position.chore().or(no_play) {
                self.make(chore);
                continue;
            }
            let offer = self.offer();
            if offer.plays == [Move::Pass] {
                self.make(offer.plays[0]);
            } else if self.setup.is_released && released::is_asked_with_its_pick(&offer.request) {
                self.make(Move::Yes);
            } else {
                return Waiting::Choice(offer.into());
            }
        }
        Waiting::Nothing
    }

    /// Plays on to the next real choice. `None` once a seeded game is over.
    pub fn next_offer(&mut self) -> Option<Offer> {
        loop {
            let Waiting::Choice(offer) = self.waiting() else { return None };
            let [only] = offer.plays[..] else { return Some(*offer) };
            self.make(only);
        }
    }

    pub fn make(&mut self, answer: Move) {
        if let (Move::Pick(_), 0) = (answer, self.position.turns_begun()) {
            let option = self.position.option(&self.setup.cards, answer);
            self.bottomed.extend(option.and_then(|option| option.card));
        }
        let may_be_restated = self.setup.is_released && matches!(answer, Move::Activate(..));
        let is_kept = self.names.is_some() || may_be_restated;
        self.latest = is_kept.then(|| (self.position.clone(), answer));
        self.position.play(answer);
    }

    /// Plays to the end, with `choose` picking an option of each request, and gives the result.
    pub fn play(&mut self, mut choose: impl FnMut(&Request) -> usize) -> u8 {
        while let Some(Offer { request, plays }) = self.next_offer() {
            self.make(plays[choose(&request)]);
        }
        self.result().unwrap_or(NO_RESULT)
    }

    /// The turn on which the goal was reached, once the game is over.
    pub fn result(&self) -> Option<u8> {
        let turn = self.position.own_turn().min(NO_RESULT.into()) as u8;
        match self.position.outcome() {
            _ if turn > LAST_TURN => Some(NO_RESULT),
            // Whether it is over may depend on what the cards are.
            _ if !self.position.unnamed().is_empty() => None,
            outcome => outcome.map(|it| if it == Outcome::Won(PLAYER) { turn } else { NO_RESULT }),
        }
    }

    pub fn state(&self) -> State {
        let is_asked = self.position.question().is_some_and(|it| it.player == PLAYER);
        if is_asked && self.position.unnamed().is_empty() {
            return self.offer().request.state;
        }
        let mut state = self.position.state_for(&self.setup.cards, PLAYER);
        self.trim(&mut state);
        state
    }

    /// With the cards that have yet to be named.
    pub fn library_size(&self) -> usize {
        self.setup.faces().len().saturating_sub(self.position.out_of_library().len())
    }

    /// Whether the cards that are to be named were not drawn.
    pub fn is_looking(&self) -> bool {
        let in_hand = self.position.cards(PLAYER, Zones::HAND);
        !(self.position.unnamed() - in_hand).is_empty()
    }

    /// The top cards that were named and lie there still.
    pub fn looked_at(&self) -> Vec<&'a str> {
        let seen = self.position.looked_at() - self.position.unnamed();
        seen.into_iter().map(|id| self.setup.cards.name(self.position[id].card)).collect()
    }

    /// What the next card can be, with a name for each copy.
    pub fn possible_cards(&self) -> Vec<&'a str> {
        let mut cards = self.setup.faces().to_vec();
        for id in self.position.uncovered() | self.position.out_of_library() {
            let place = cards.iter().position(|card| *card == self.position[id].card);
            place.into_iter().for_each(|place| _ = cards.swap_remove(place));
        }
        cards.sort_unstable();
        cards.into_iter().map(|card| self.setup.cards.name(card)).collect()
    }

    /// Answers [`Waiting::Card`]. It does not check that the card is possible.
    pub fn name(&mut self, card: &str) {
        let card = self.setup.cards.find(card).unwrap_or_default();
        let names = self.names.get_or_insert_default();
        names.push(card);
        match &mut self.latest {
            None => self.position = self.setup.deal_stacked(0, Stacking::named(names.clone())),
            Some((before, answer)) => {
                before.name_next(card);
                self.position.clone_from(before);
                self.position.play(*answer);
            }
        }
    }

    fn offer(&self) -> Offer {
        let mut request = self.position.request(&self.setup.cards).expect("the player is asked");
        let moves = self.position.moves();
        let mut offered = match self.setup.is_released {
            true => released::offered(&self.position, &request),
            false => (0..moves.len()).collect(),
        };
        // The whole hand goes, and in what order is no choice.
        let takes_all = matches!(request.kind, Kind::Bottom | Kind::Discard)
            && request.state.picks_left as usize == request.state.hand.len()
            && !moves.contains(&Move::Done);
        offered.truncate(if takes_all { 1 } else { usize::MAX });
        let plays = offered.iter().map(|&index| moves[index]).collect();
        request.options = offered.iter().map(|&index| request.options[index].clone()).collect();
        if self.setup.is_released {
            let before = || Some(self.latest.as_ref()?.0.request(&self.setup.cards)?.state);
            released::restate(&mut request, &self.bottomed, before);
        }
        self.trim(&mut request.state);
        (request.objective, request.deck) =
            (Some(Objective::Goldfish), Some(self.setup.deck.choice()));
        Offer { request, plays }
    }

    /// Leaves out what only a duel needs.
    fn trim(&self, state: &mut State) {
        let Opponent { life, battlefield, counters, .. } = std::mem::take(&mut state.opponent);
        state.opponent = Opponent::default().with_life(life).with_battlefield(battlefield);
        (state.opponent.counters, state.block_limit) = (counters, None);
        state.turn = self.position.own_turn().min(LAST_TURN.into()).into();
        if self.position.turns_begun() == 0 {
            state.phase = Phase::Upkeep;
        }
    }
}
