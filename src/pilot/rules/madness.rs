//! Madness against a goldfish, by priority lists: creatures, card flow, burn, and everything at
//! once for the kill.

use super::priority::{AVOID, DECLINE, Priority};
use crate::card_text::oracle::{CardFacts, is_summoning_sick, ready_power, spare_mana};
use crate::card_text::printed::{self, *};
use crate::protocol::{Action, Card, Choice, Kind, Objective, Phase, Player, Request, State, Via};

pub struct Plan<'a> {
    kind: &'a Kind,
    state: &'a State,
    mana: i64,
    lands: i64,
    lands_in_hand: i64,
    /// Damage that each instant or sorcery triggers.
    ping: i64,
    temper_in_hand: bool,
    /// Cards in hand that are as good or better in the graveyard.
    fodder: i64,
    lethal: bool,
}

fn count(cards: &[Card], printed: &Printed) -> i64 {
    cards.iter().filter(|card| card.is(printed.name)).count() as i64
}

impl<'a> Plan<'a> {
    /// `None` unless the player's cards are mostly this deck's, and the opponent does nothing.
    pub fn new(request: &'a Request) -> Option<Self> {
        let state = &request.state;
        let is_a_threat = |card: &Card| card.is_creature() && !card.name.starts_with("Fish");
        if request.objective == Some(Objective::Duel)
            || state.opponent.battlefield.iter().any(is_a_threat)
        {
            return None;
        }
        let offered = request
            .options
            .iter()
            .filter(|option| option.action != Action::Target)
            .flat_map(|option| &option.card);
        let spells = (state
            .hand
            .iter()
            .chain(&state.battlefield)
            .chain(&state.graveyard)
            .chain(&state.source)
            .chain(offered))
        .filter(|card| !card.is_land() && !card.is(BLANK.name));
        if spells.map(|card| if printed::is_of_madness(&card.name) { 1 } else { -1 }).sum::<i64>()
            <= 0
        {
            return None;
        }
        let lands = state.battlefield.iter().filter(|card| card.is_land()).count() as i64;
        let lands_in_hand = state.hand.iter().filter(|card| card.is_land()).count() as i64;
        let spare_lands = (lands_in_hand - (4 - lands).max(0)).max(0);
        let mut plan = Self {
            kind: &request.kind,
            state,
            mana: spare_mana(state).into(),
            lands,
            lands_in_hand,
            ping: count(&state.battlefield, &FLAMEBREATHER)
                + 2 * count(&state.battlefield, &GUTTERSNIPE),
            temper_in_hand: count(&state.hand, &TEMPER) > 0,
            fodder: [SNACKER, DART, LOOTING]
                .iter()
                .map(|card| count(&state.hand, card))
                .sum::<i64>()
                + spare_lands,
            lethal: false,
        };
        plan.lethal = plan.most_burn() + ready_power(state) >= state.opponent.life.into();
        Some(plan)
    }

    /// The damage of casting every burn spell now, lands sacrificed last.
    fn most_burn(&self) -> i64 {
        let held = |card| count(&self.state.hand, card);
        let land_drop = i64::from(
            self.state.is_sorcery_time() && !self.state.land_played && self.lands_in_hand > 0,
        );
        let (mana, lands) = (self.mana + land_drop, self.lands + land_drop);
        let bolts = held(&BOLT).min(mana);
        let most_tempers = held(&TEMPER).min((mana - bolts) / 3);
        let with_tempers = |tempers: i64| {
            let darts = held(&DART).min(mana - bolts - 3 * tempers);
            let blasts = held(&FIREBLAST).min(lands / 2);
            let flashbacks = (darts + count(&self.state.graveyard, &DART)).min(lands - 2 * blasts);
            (bolts + tempers) * (3 + self.ping)
                + (darts + flashbacks) * (1 + self.ping)
                + blasts * (4 + self.ping)
        };
        with_tempers(0).max(with_tempers(most_tempers))
    }

    pub fn priority(&self, option: &Choice) -> Priority {
        self.listed_priority(option).unwrap_or_else(|| match (&option.action, &option.card) {
            _ if option.declines() => DECLINE,
            (Action::Attack, _) => option
                .attackers
                .iter()
                .chain(&option.card)
                .map(|card| 1 + card.size().0.max(0))
                .sum(),
            (Action::PlayLand, _) => 200,
            (Action::Choose, Some(card)) => -i64::from(card.mana_value()) - i64::from(!card.tapped),
            (Action::Number, _) => option.value.unwrap_or(0),
            (Action::Cast | Action::Mode, _) => 1,
            // An unknown question may be anything, so only the known ones get a yes.
            (Action::Yes, _) if matches!(self.kind, Kind::Madness | Kind::Confirm) => 1,
            (Action::Cancel, _) => 2 * AVOID,
            _ => AVOID,
        })
    }

    /// `None` for an option that no list covers.
    fn listed_priority(&self, option: &Choice) -> Option<Priority> {
        let name = option.card.as_ref().and_then(|card| printed::find(&card.name)).map(played_as);
        let asks = |printed: &Printed| {
            self.state.source.as_ref().is_some_and(|source| source.is(printed.name))
        };
        match (&option.action, self.kind) {
            (Action::Mulligan, _) => Some(if self.wants_mulligan() { 1 } else { AVOID }),
            (Action::Choose, Kind::Bottom | Kind::Discard) if name == Some(BLANK.name) => Some(28),
            (Action::Cast | Action::Activate, _) if !printed::is_of_madness(name?) => Some(AVOID),
            (Action::Choose, Kind::Bottom) => Some(self.urge_to_bottom(name?)),
            (Action::Choose, Kind::Discard) => Some(self.urge_to_discard(name?)),
            (Action::Cast | Action::Plot | Action::Activate, _) if self.lethal => {
                Some(finishing_order(name?, option))
            }
            (Action::Cast | Action::Plot | Action::Activate, _)
                if !self.state.is_sorcery_time() =>
            {
                name.map(|_| AVOID)
            }
            (Action::Cast | Action::Plot | Action::Activate, _) => {
                Some(self.urge_to_play(name?, option))
            }
            (Action::Target, _) if asks(&BREW) => {
                let attacks = option
                    .card
                    .as_ref()
                    .is_some_and(|card| !card.tapped && !is_summoning_sick(card));
                Some(i64::from(attacks || option.player == Some(Player::Own)))
            }
            (Action::Yes, Kind::Confirm) if asks(&BREW) => {
                Some(if ready_power(self.state) > 0 { 1 } else { AVOID })
            }
            (Action::Target, _) if option.player == Some(Player::Opponent) => Some(-AVOID),
            (Action::Yes, Kind::Confirm) if asks(&ROBBERY) => {
                Some(if self.state.hand.is_empty() && self.lands < 3 { AVOID } else { 1 })
            }
            (Action::Mode, _) if option.text.as_deref()?.to_lowercase().contains("sacrifice") => {
                Some(if self.lands > 3 && self.fodder == 0 && !self.temper_in_hand {
                    10
                } else {
                    AVOID
                })
            }
            _ => None,
        }
    }

    fn wants_mulligan(&self) -> bool {
        match self.state.mulligans {
            0 => !(2..=4).contains(&self.lands_in_hand),
            1 => !(2..=5).contains(&self.lands_in_hand),
            2 => !(1..=6).contains(&self.lands_in_hand),
            _ => false,
        }
    }

    fn urge_to_bottom(&self, name: &str) -> Priority {
        if name == MOUNTAIN.name {
            return if self.lands_in_hand > 3 { 20 } else { AVOID };
        }
        rank(
            name,
            &[SNACKER, ROBBERY, LOOTING, TEMPER, DART, GUTTERSNIPE, GRAB, BOLT, FIREBLAST, EPICURE],
        )
    }

    fn urge_to_discard(&self, name: &str) -> Priority {
        let grabbing = self.state.source.as_ref().is_some_and(|source| source.is(GRAB.name));
        let mana_for_madness = self.mana > count(&self.state.picked, &TEMPER);
        if name == TEMPER.name && mana_for_madness {
            30
        } else if name == SNACKER.name {
            25
        } else if name == MOUNTAIN.name && !grabbing && self.lands + self.lands_in_hand > 4 {
            20
        } else if name == MOUNTAIN.name {
            if self.lands + self.lands_in_hand > 3 { 5 } else { DECLINE }
        } else {
            rank(
                name,
                &[
                    LOOTING,
                    DART,
                    ROBBERY,
                    EPICURE,
                    GRAB,
                    TEMPER,
                    GUTTERSNIPE,
                    FLAMEBREATHER,
                    BOLT,
                    FIREBLAST,
                ],
            )
        }
    }

    fn urge_to_play(&self, name: &str, option: &Choice) -> Priority {
        let when = |wanted: bool, priority| if wanted { priority } else { AVOID };
        let madness_after = |cost| self.temper_in_hand && self.mana > cost;
        let others_in_hand = self.state.hand.len() as i64 - 1;
        let is = |card: &Printed| name == card.name;
        match (&option.action, &option.via) {
            (Action::Plot, _) => 12,
            (Action::Activate, _) if is(&EPICURE) => {
                when(madness_after(0) && self.state.phase == Phase::Main2, 66)
            }
            (Action::Activate, _) if is(&ROBBERY) => 5,
            (Action::Activate, _) if madness_after(1) => 66,
            (Action::Activate, _) => when(self.fodder > 0, 10),
            (_, Some(Via::Plot)) => {
                when(others_in_hand >= 0 || self.lands > 2, if madness_after(0) { 75 } else { 45 })
            }
            (_, Some(Via::Flashback)) if is(&LOOTING) => {
                when(others_in_hand >= 0 || self.ping > 0, 15)
            }
            (_, Some(Via::Flashback | Via::Alternative)) => {
                when(self.lands > 5 && self.mana == 0, 1)
            }
            _ if is(&GUTTERSNIPE) => 90,
            _ if is(&FLAMEBREATHER) => 85,
            _ if is(&GRAB) && madness_after(2) => 72,
            _ if is(&LOOTING) && madness_after(1) => 70,
            _ if is(&ROBBERY) && madness_after(2) => 68,
            // Early on, two mana are better spent on one card.
            _ if is(&EPICURE) && self.mana == 2 && self.state.turn < 4 => 50,
            _ if is(&EPICURE) => 60,
            _ if is(&BOLT) && self.ping > 0 => 58,
            _ if is(&GRAB) => 55,
            _ if is(&ROBBERY) => when(self.fodder > 0 || self.ping > 0, 40),
            _ if is(&LOOTING) => when(self.fodder > 1 || self.ping > 0 || self.lands < 2, 35),
            _ if is(&BOLT) => 30,
            _ if is(&DART) => 20,
            _ => 18,
        }
    }
}

/// The lists name the cards of the shipped deck. Each other card takes the place of the one most
/// like it.
fn played_as(card: &Printed) -> &'static str {
    let alike = [(MEOWER, EPICURE), (MOXITE, ROBBERY), (BREW, GRAB)];
    alike
        .iter()
        .find(|(other, _)| other.name == card.name)
        .map_or(card.stand_in(), |(_, listed)| listed.name)
}

/// Spells that need mana come before those that sacrifice lands.
fn finishing_order(name: &str, option: &Choice) -> Priority {
    match (&option.action, &option.via) {
        (Action::Cast, None) if name == BOLT.name => 90,
        (Action::Cast, None) if name == TEMPER.name => 80,
        (Action::Cast, None) if name == DART.name => 70,
        (Action::Cast, Some(Via::Alternative)) => 60,
        (Action::Cast, Some(Via::Flashback)) if name == DART.name => 50,
        _ => AVOID,
    }
}

/// Higher for a card that is earlier in the list, and lowest for one that is not in it.
fn rank(name: &str, list: &[Printed]) -> Priority {
    list.iter().rev().position(|card| card.name == name).map_or(DECLINE, |place| place as i64 + 1)
}
