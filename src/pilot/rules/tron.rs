//! Tron against a goldfish, by a published strategy. `docs/pilots.md` has it in words.

use super::priority::{AVOID, DECLINE, Priority};
use crate::card_text::oracle::CardFacts;
use crate::card_text::printed::{self, FOREST, MAP, Printed, SCRYING, SPHERE, STAR, STIRRINGS};
use crate::card_text::tron;
use crate::deck::{Deck, Goal};
use crate::protocol::{Action, Card, Choice, Kind, Objective, Request, State};

const STARS: [Printed; 2] = [STAR, SPHERE];
const SEARCHES: [Printed; 2] = [MAP, SCRYING];

pub struct Plan<'a> {
    kind: &'a Kind,
    state: &'a State,
}

fn is_among(card: &Card, cards: &[Printed]) -> bool {
    let stand_in = printed::find(&card.name).map(Printed::stand_in);
    cards.iter().any(|other| Some(other.name) == stand_in)
}

impl<'a> Plan<'a> {
    /// `None` unless the request names a Tron deck, and the objective is not a duel.
    pub fn new(request: &'a Request) -> Option<Self> {
        let deck = request.deck.as_ref().filter(|_| request.objective != Some(Objective::Duel))?;
        (Deck::from_choice(deck)?.goal() == Goal::Tron)
            .then_some(Self { kind: &request.kind, state: &request.state })
    }

    pub fn priority(&self, option: &Choice) -> Priority {
        match (&option.action, &option.card) {
            _ if option.declines() => DECLINE,
            (Action::Mulligan, _) if !self.keeps() => 1,
            (Action::Mode, _)
                if option
                    .text
                    .as_deref()
                    .is_some_and(|text| text.eq_ignore_ascii_case("green")) =>
            {
                1
            }
            (Action::Choose, Some(card)) if *self.kind == Kind::Select => self.urge_to_take(card),
            (Action::Choose, Some(card)) => self.urge_to_lose(card),
            (Action::PlayLand | Action::Cast | Action::Activate, Some(card)) => {
                self.urge_to_play(&option.action, card)
            }
            (Action::Cancel, _) => 2 * AVOID,
            _ => AVOID,
        }
    }

    fn held(&self, cards: &[Printed]) -> usize {
        self.state.hand.iter().filter(|card| is_among(card, cards)).count()
    }

    fn keeps(&self) -> bool {
        let (pieces, has) =
            (tron::pieces(&self.state.hand), |cards: &[Printed]| self.held(cards) > 0);
        let searches_on_turn_two =
            has(&[MAP]) || (has(&[SCRYING]) && (has(&STARS) || has(&[FOREST])));
        let size = 7_u32.saturating_sub(self.state.mulligans);
        pieces == 3
            || (pieces == 2 && searches_on_turn_two)
            || (size <= 5 && pieces == 2 && has(&STARS))
            || (size <= 4 && pieces >= 1 && (has(&STARS) || has(&SEARCHES)))
            || (size <= 2 && pieces >= 1)
            || size == 0
    }

    fn is_in_play(&self, land: &Card) -> bool {
        self.state.battlefield.iter().any(|other| other.is(&land.name))
    }

    fn copies_held(&self, card: &Card) -> usize {
        self.state.hand.iter().filter(|other| other.is(&card.name)).count()
    }

    /// To the bottom, or to the graveyard.
    fn urge_to_lose(&self, card: &Card) -> Priority {
        let worth = i64::from(printed::worth(&card.name));
        match () {
            () if tron::is_piece(card) && (self.copies_held(card) > 1 || self.is_in_play(card)) => {
                700
            }
            () if tron::is_piece(card) => 100,
            // Map needs no green, so Scrying is the spare one.
            () if is_among(card, &SEARCHES) && self.held(&SEARCHES) > 1 => {
                600 + i64::from(card.is(SCRYING.name))
            }
            () if is_among(card, &SEARCHES) => 200,
            () if worth > 0 => 500 - worth,
            () if card.is(STIRRINGS.name) => 400,
            () if is_among(card, &STARS) => 300,
            () => 800 - i64::from(card.is_land()),
        }
    }

    fn urge_to_take(&self, card: &Card) -> Priority {
        let lacks_a_land = !self.state.hand.iter().any(Card::is_land);
        match () {
            () if tron::is_piece(card) && !self.is_in_play(card) && self.copies_held(card) == 0 => {
                100
            }
            () if card.is(MAP.name) => 90,
            () if card.is_land() && lacks_a_land => 80 + i64::from(is_among(card, &[FOREST])),
            () if is_among(card, &STARS) => 70,
            () => 1 + i64::from(printed::worth(&card.name)),
        }
    }

    fn urge_to_play(&self, action: &Action, card: &Card) -> Priority {
        let lacks_a_piece = tron::pieces(self.state.hand.iter().chain(&self.state.battlefield)) < 3;
        match action {
            Action::PlayLand if tron::is_piece(card) && !self.is_in_play(card) => 100,
            Action::PlayLand => 10 + i64::from(is_among(card, &[FOREST])),
            _ if !self.state.is_sorcery_time() => AVOID,
            Action::Activate if is_among(card, &STARS) => 90,
            Action::Activate if card.is(MAP.name) && lacks_a_piece => 82,
            Action::Cast if card.is(SCRYING.name) && lacks_a_piece => 81,
            Action::Cast if card.is(MAP.name) && lacks_a_piece => 80,
            Action::Cast if card.is(STIRRINGS.name) => 70,
            Action::Cast if is_among(card, &STARS) => 60,
            _ => AVOID,
        }
    }
}
