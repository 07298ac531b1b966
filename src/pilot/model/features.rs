//! The one featurizer: training and serving both get their tensors here.
//!
//! Every input is a bit, and an amount lights one bit for each threshold that it reaches. Identical cards share a
//! token, as do identical options, and tokens are sorted, so neither order nor ids can change a score.

use std::collections::BTreeMap;

use crate::deck::Deck;
use crate::deck::oracle::{CardFacts, ready_power, spare_mana};
use crate::protocol::{Action, Card, Choice, Kind, Phase, Plotted, Request, State, Via};

pub const FEATURE_VERSION: u32 = 1;

const KINDS: [Kind; 6] = [Kind::Main, Kind::Discard, Kind::Madness, Kind::Confirm, Kind::Mode, Kind::Attack];
const ACTIONS: [Action; 10] = {
    use Action::*;
    [Pass, PlayLand, Cast, Plot, Activate, Choose, Yes, No, Mode, Attack]
};
const VIAS: [Via; 3] = [Via::Flashback, Via::Alternative, Via::Plot];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Zone {
    Hand,
    Battlefield,
    Graveyard,
    Exile,
    PlottedThisTurn,
    PlottedEarlier,
    Stack,
    AbilityOnStack,
    Picked,
}

const ZONES: usize = Zone::Picked as usize + 1;

/// One token's bits.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord, Clone)]
struct Bits(Vec<u8>);

impl Bits {
    fn flag(&mut self, on: bool) {
        self.0.push(on.into());
    }

    fn one_of(&mut self, index: Option<usize>, count: usize) {
        self.0.extend((0..count).map(|place| u8::from(Some(place) == index)));
    }

    fn amount(&mut self, amount: impl Into<i64>, thresholds: impl IntoIterator<Item = i64>) {
        let amount = amount.into();
        self.0.extend(thresholds.into_iter().map(|threshold| u8::from(amount >= threshold)));
    }

    fn amounts(&mut self, amounts: &[u32], most: i64) {
        amounts.iter().for_each(|&amount| self.amount(amount, 1..=most));
    }
}

/// A matrix of bits or small levels, a token per row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    width: usize,
    bits: Vec<u8>,
}

impl Rows {
    pub fn of(tokens: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut rows = Self::default();
        for token in tokens {
            rows.width = token.len();
            rows.bits.extend(token);
        }
        rows
    }

    pub fn len(&self) -> usize {
        self.bits.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bits(&self) -> &[u8] {
        &self.bits
    }
}

impl FromIterator<Bits> for Rows {
    fn from_iter<I: IntoIterator<Item = Bits>>(tokens: I) -> Self {
        Self::of(tokens.into_iter().map(|Bits(token)| token))
    }
}

/// The policy network's input.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub global: Rows,
    pub cards: Rows,
    pub options: Rows,
    /// For each option of the request, its row of `options`.
    pub row_of_option: Vec<usize>,
}

impl Position {
    pub fn first_option_of(&self, row: usize) -> usize {
        self.row_of_option.iter().position(|&other| other == row).expect("every row comes from an option")
    }

    /// Shares each row's probability among the identical options that it stands for.
    pub fn spread(&self, probabilities: &[f32]) -> Vec<f32> {
        let mut copies = vec![0.0_f32; probabilities.len()];
        self.row_of_option.iter().for_each(|&row| copies[row] += 1.0);
        self.row_of_option.iter().map(|&row| probabilities[row] / copies[row]).collect()
    }
}

/// A way to keep an opening hand: how many of each known card stay, and how many go to the bottom.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keep {
    pub kept: Vec<u32>,
    pub bottom: Vec<u32>,
}

pub struct Featurizer {
    cards: Vec<String>,
    is_land: Vec<bool>,
}

/// Cards that look alike to the model: zone, card, tapped, summoning sick.
type Group = (Zone, usize, bool, bool);

impl Featurizer {
    pub fn new(cards: Vec<String>) -> Self {
        Self { is_land: cards.iter().map(|name| Card::named(name.clone()).is_land()).collect(), cards }
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        let name = name.strip_suffix(" Token").unwrap_or(name);
        self.cards.iter().position(|known| known.eq_ignore_ascii_case(name))
    }

    /// How many of each known card there are.
    pub fn counts<'a>(&self, cards: impl IntoIterator<Item = (&'a str, u32)>) -> Vec<u32> {
        let mut counts = vec![0_u32; self.cards.len()];
        for (index, count) in cards.into_iter().filter_map(|(name, count)| Some((self.index(name)?, count))) {
            counts[index] = counts[index].saturating_add(count);
        }
        counts
    }

    /// `None` if the request is of a sort that the table never asks, so that no model has learnt it.
    pub fn position(&self, request: &Request, deck: &Deck) -> Option<Position> {
        let state = &request.state;
        let familiar = match request.kind {
            Kind::Main => state.is_sorcery_time(),
            Kind::Confirm | Kind::Mode => state.source.as_ref().is_none_or(|card| card.says("you may discard")),
            _ => KINDS.contains(&request.kind),
        };
        if !familiar {
            return None;
        }
        let strongest_attack = request.options.iter().map(attack_power).max().unwrap_or(0);
        let tokens: Vec<Bits> =
            request.options.iter().map(|option| self.option(option, strongest_attack)).collect::<Option<_>>()?;
        let mut distinct = tokens.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let groups = self.groups(state);
        // Runtimes dislike an empty tensor, so a player who sees no card gets one blank token.
        let blank = groups.is_empty().then(|| self.card(None, 0));
        Some(Position {
            global: [self.global(request, &groups, deck)].into_iter().collect(),
            cards: groups.iter().map(|(&group, &count)| self.card(Some(group), count)).chain(blank).collect(),
            row_of_option: tokens.iter().map(|token| distinct.partition_point(|other| other < token)).collect(),
            options: distinct.into_iter().collect(),
        })
    }

    /// A position with the right widths and nothing in it.
    pub fn blank_position(&self) -> Position {
        let request = Request::new(Kind::Main, vec![Choice::new(Action::Pass)], State::default());
        self.position(&request, &Deck::from_counts([])).expect("passing in a main phase is familiar")
    }

    pub fn blank_keep(&self) -> Keep {
        Keep { kept: self.counts([]), bottom: self.counts([]) }
    }

    /// The mulligan scorer's input.
    pub fn keeps(&self, keeps: &[Keep], on_the_play: bool) -> Rows {
        let token = |keep: &Keep| {
            let mut bits = Bits::default();
            bits.flag(on_the_play);
            bits.amount(keep.kept.iter().sum::<u32>(), 4..=7);
            bits.amount(self.lands(&keep.kept), 1..=7);
            bits.amounts(&keep.kept, 4);
            bits.amounts(&keep.bottom, 1);
            bits
        };
        keeps.iter().map(token).collect()
    }

    fn lands(&self, counts: &[u32]) -> i64 {
        counts.iter().zip(&self.is_land).filter(|(_, is_land)| **is_land).map(|(&count, _)| i64::from(count)).sum()
    }

    /// Cards that the model does not know are left out, as blanks.
    fn groups(&self, state: &State) -> BTreeMap<Group, u32> {
        let mut groups = BTreeMap::new();
        let zones = [
            (Zone::Hand, &state.hand),
            (Zone::Battlefield, &state.battlefield),
            (Zone::Graveyard, &state.graveyard),
            (Zone::Exile, &state.exile),
            (Zone::Stack, &state.stack),
            (Zone::Picked, &state.picked),
        ];
        for (zone, card) in zones.into_iter().flat_map(|(zone, cards)| cards.iter().map(move |card| (zone, card))) {
            let Some(index) = self.index(&card.name) else { continue };
            let zone = match (zone, card.plotted) {
                (Zone::Exile, Some(Plotted::ThisTurn)) => Zone::PlottedThisTurn,
                (Zone::Exile, Some(Plotted::Earlier)) => Zone::PlottedEarlier,
                (Zone::Stack, _) if card.ability => Zone::AbilityOnStack,
                _ => zone,
            };
            let in_play = zone == Zone::Battlefield;
            let sick = in_play && card.summoning_sick && card.is_creature();
            *groups.entry((zone, index, in_play && card.tapped, sick)).or_default() += 1;
        }
        groups
    }

    fn global(&self, request: &Request, groups: &BTreeMap<Group, u32>, deck: &Deck) -> Bits {
        let state = &request.state;
        let counts_in = |wanted: &dyn Fn(Zone) -> bool| {
            let mut counts = vec![0; self.cards.len()];
            groups.iter().filter(|(group, _)| wanted(group.0)).for_each(|(group, count)| counts[group.1] += count);
            counts
        };
        let [hand, battlefield, graveyard] =
            [Zone::Hand, Zone::Battlefield, Zone::Graveyard].map(|zone| counts_in(&|other| other == zone));
        let library = match &state.library {
            Some(given) => self.counts(given.iter().map(|(name, &count)| (name.as_str(), count))),
            None => {
                let visible = counts_in(&|zone| zone != Zone::AbilityOnStack);
                self.counts(deck.entries()).iter().zip(visible).map(|(all, seen)| all.saturating_sub(seen)).collect()
            }
        };
        let library_size: i64 = library.iter().map(|&count| i64::from(count)).sum();
        let phase = [Phase::Main1, Phase::Main2, Phase::End].iter().position(|&phase| phase == state.phase);

        let mut bits = Bits::default();
        bits.one_of(KINDS.iter().position(|kind| *kind == request.kind), KINDS.len());
        bits.one_of(phase, 3);
        bits.amount(state.turn, [2, 3, 4, 6, 10, 12]);
        bits.amount(state.life, [5, 10]);
        bits.amount(state.opponent.life, [4, 8, 12, 16]);
        // What is left to burn once the attack is in: this decides most lines.
        bits.amount(i64::from(state.opponent.life) - ready_power(state), (1..=20).chain([23, 26, 30]));
        bits.amount(state.battlefield.iter().map(|card| card.size().0.max(0)).sum::<i64>(), 1..=8);
        bits.amount(self.lands(&battlefield), 1..=7);
        bits.amount(spare_mana(state), 1..=7);
        bits.amount(state.mana_pool.total(), 1..=2);
        bits.flag(state.land_played);
        bits.amount(state.cards_drawn, 1..=3);
        bits.amount(state.spells_cast, 1..=2);
        bits.amount(state.picks_left, 2..=3);
        bits.amount(state.pending_draws, 1..=2);
        bits.one_of(state.source.as_ref().and_then(|card| self.index(&card.name)), self.cards.len());
        bits.amount(state.hand.len() as i64, 1..=9);
        bits.amount(self.lands(&hand), 4..=5);
        bits.amounts(&hand, 3);
        bits.amounts(&battlefield, 2);
        bits.amounts(&graveyard, 2);
        library.iter().for_each(|&count| bits.amount(count, [1, 3]));
        bits.amount(100 * self.lands(&library) / library_size.max(1), [20, 25, 30, 35, 40]);
        bits
    }

    fn card(&self, group: Option<Group>, count: u32) -> Bits {
        let mut bits = Bits::default();
        bits.one_of(group.map(|group| group.0 as usize), ZONES);
        bits.one_of(group.map(|group| group.1), self.cards.len());
        bits.flag(group.is_some_and(|group| group.2));
        bits.flag(group.is_some_and(|group| group.3));
        bits.amount(count, 2..=5);
        bits
    }

    fn option(&self, option: &Choice, strongest_attack: i64) -> Option<Bits> {
        let card = match &option.card {
            Some(card) => Some(self.index(&card.name)?),
            None => None,
        };
        let via = match &option.via {
            Some(via) => Some(VIAS.iter().position(|known| known == via)?),
            None => None,
        };
        let about_a_card =
            !matches!(option.action, Action::Pass | Action::Yes | Action::No | Action::Mode | Action::Attack);
        if about_a_card && card.is_none() {
            return None;
        }
        let mode = match option.action {
            Action::Mode => {
                let text = option.text.as_deref()?.to_lowercase();
                Some(["discard", "sacrifice"].iter().position(|verb| text.contains(verb))?)
            }
            _ => None,
        };
        let mut bits = Bits::default();
        bits.one_of(Some(ACTIONS.iter().position(|known| *known == option.action)?), ACTIONS.len());
        bits.one_of(card.filter(|_| about_a_card), self.cards.len());
        bits.one_of(via, VIAS.len());
        bits.one_of(mode, 2);
        bits.flag(option.action == Action::Attack && !option.declines());
        bits.flag(option.action == Action::Attack && attack_power(option) == strongest_attack);
        Some(bits)
    }
}

fn attack_power(option: &Choice) -> i64 {
    option.attackers.iter().map(|card| card.size().0.max(0)).sum()
}
