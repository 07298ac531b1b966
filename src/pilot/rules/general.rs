//! Sound play with any deck, from what the engine shows of each card.

use super::combat::{self, worth};
use super::{AVOID, DECLINE, Priority};
use crate::deck::oracle::{CardFacts, amount_after, plain_text, spare_mana};
use crate::pilot::guard::aims_at_own_side;
use crate::protocol::{Action, Card, Choice, Kind, Player, Request, State};

const HARM: [&str; 7] =
    ["damage", "destroy ", "exile target", "tap target", "counter target", "discards", "to its owner's hand"];
const REMOVAL: [&str; 4] =
    ["damage to target creature", "destroy target", "exile target creature", "damage equal to its power"];

pub struct Plan<'a> {
    kind: &'a Kind,
    state: &'a State,
    lands: usize,
    lands_in_hand: usize,
    enemy_creatures: bool,
    own_creatures: bool,
    /// The plain text of the card that asks.
    source: String,
    strongest_attack: i64,
}

impl<'a> Plan<'a> {
    pub fn new(request: &'a Request) -> Self {
        let state = &request.state;
        let lands = |cards: &[Card]| cards.iter().filter(|card| card.is_land()).count();
        Self {
            kind: &request.kind,
            state,
            lands: lands(&state.battlefield),
            lands_in_hand: lands(&state.hand),
            enemy_creatures: state.opponent.battlefield.iter().any(Card::is_creature),
            own_creatures: state.battlefield.iter().any(Card::is_creature),
            source: state.source.as_ref().or(state.stack.last()).map_or(String::new(), |card| plain_text(card.text())),
            strongest_attack: request.options.iter().map(|option| option.attackers.len() as i64).max().unwrap_or(0),
        }
    }

    pub fn priority(&self, option: &Choice) -> Priority {
        match (&option.action, &option.card) {
            (Action::Attack, _) => combat::attack(option, self.state, self.strongest_attack),
            (Action::Block, _) => combat::block(option, self.state),
            _ if option.declines() => DECLINE,
            (Action::Mulligan, _) if self.wants_mulligan() => 1,
            (Action::PlayLand, card) => 200 + card.as_ref().map_or(0, |land| self.urge_to_play_land(land)),
            (Action::Cast, Some(card)) => self.urge_to_cast(card),
            (Action::Choose, Some(card)) => self.urge_to_choose(card),
            (Action::Target, _) => self.urge_to_target(option),
            (Action::Mode, _) => self.urge_for_mode(&option.text.as_deref().unwrap_or_default().to_lowercase()),
            (Action::Number, _) => option.value.unwrap_or(0),
            // An unknown question may be anything, so only the known ones get a yes.
            (Action::Yes, _) if matches!(self.kind, Kind::Madness | Kind::Confirm) => 1,
            (Action::Cancel, _) => 2 * AVOID,
            _ => AVOID,
        }
    }

    fn wants_mulligan(&self) -> bool {
        let readable = self.state.hand.iter().all(|card| !card.types().is_empty());
        readable && self.state.hand.len() >= 6 && self.state.mulligans < 2 && !(2..=5).contains(&self.lands_in_hand)
    }

    /// A land of a new name is likely to bring a new colour.
    fn urge_to_play_land(&self, land: &Card) -> Priority {
        -(self.state.battlefield.iter().filter(|other| other.is(&land.name)).take(9).count() as i64)
    }

    fn urge_to_cast(&self, card: &Card) -> Priority {
        let text = plain_text(card.text());
        let cost = i64::from(card.mana_value().min(50));
        if text.starts_with("counter target") {
            let enemy_on_top = self.state.stack.last().is_some_and(|top| top.controller == Some(Player::Opponent));
            return if enemy_on_top { 100 } else { AVOID };
        }
        let removal = !card.is_creature() && REMOVAL.iter().any(|phrase| text.contains(phrase));
        let small_x = card.cost().contains("{X}") && i64::from(spare_mana(self.state)) < cost + 2;
        let no_target = (removal && !self.enemy_creatures && !text.contains("choose one"))
            || (text.contains("target creature you control") && !self.own_creatures);
        if !self.state.is_sorcery_time() || small_x || no_target {
            return AVOID;
        }
        10 + 4 * cost + if card.is_creature() || removal { 6 } else { 0 }
    }

    fn urge_to_choose(&self, card: &Card) -> Priority {
        let wanted = if card.is_land() {
            let enough = if *self.kind == Kind::Bottom { 3 } else { 5 };
            if self.lands + self.lands_in_hand > enough { 1 } else { 30 }
        } else {
            20 - (i64::from(card.mana_value()) - self.lands.max(2) as i64).abs().min(15)
        };
        match self.kind {
            Kind::Sacrifice => -worth(card) - i64::from(!card.tapped),
            Kind::Discard | Kind::Bottom => -wanted,
            _ => wanted,
        }
    }

    fn urge_to_target(&self, option: &Choice) -> Priority {
        let harmful = self.source.is_empty() || HARM.iter().any(|phrase| self.source.contains(phrase));
        let own = aims_at_own_side(option, self.state);
        let damage = amount_after(&self.source, "deals ").map(i64::from);
        match &option.card {
            None if self.source.contains("target player draws") => {
                if own {
                    5
                } else {
                    AVOID
                }
            }
            None if own == harmful => AVOID,
            None if damage.is_some_and(|damage| damage >= self.state.opponent.life.into()) => -AVOID,
            None => 5,
            Some(card) if own && self.source.contains("target creature you control") => 10 + worth(card),
            Some(card) if own == harmful => AVOID - worth(card).min(100),
            Some(card) if harmful && damage.is_some_and(|damage| damage < card.size().1) => 1,
            Some(card) => 10 + worth(card),
        }
    }

    fn urge_for_mode(&self, text: &str) -> Priority {
        match (REMOVAL.iter().any(|phrase| text.contains(phrase)), self.enemy_creatures) {
            (true, true) => 3,
            (true, false) => AVOID,
            (false, _) => 1 + i64::from(text.contains("create")),
        }
    }
}
