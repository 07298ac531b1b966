//! The goldfish featurizer: training and serving both get their tensors here.
//!
//! Every input is a bit, and an amount lights one bit for each threshold that it reaches. Identical
//! cards share a token, as do identical options, and tokens are sorted, so neither order nor ids
//! can change a score.

use super::vocabulary::Vocabulary;
use crate::card_text::mana::COLOR_NAMES;
use crate::card_text::oracle::{CardFacts, is_summoning_sick, ready_power, spare_mana};
use crate::card_text::printed;
use crate::deck::Deck;
use crate::model::rows::{Bits, Rows};
use crate::protocol::{Action, Choice, Kind, ManaPool, Phase, Plotted, Request, State, Via};

pub const FEATURE_VERSION: u32 = 3;

const KINDS: [Kind; 7] = [
    Kind::Main,
    Kind::Discard,
    Kind::Madness,
    Kind::Confirm,
    Kind::Mode,
    Kind::Attack,
    Kind::Select,
];
const ACTIONS: [Action; 11] = {
    use Action::*;
    [Pass, PlayLand, Cast, Plot, Activate, Choose, Yes, No, Mode, Attack, Done]
};
const VIAS: [Via; 3] = [Via::Flashback, Via::Alternative, Via::Plot];
/// Any other colour is a mode with none of these bits.
const MODES: [&str; 3] = ["discard", "sacrifice", "green"];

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

/// Cards that look alike to the model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Group {
    zone: Zone,
    card: usize,
    tapped: bool,
    summoning_sick: bool,
}

/// Options that look alike to the model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    action: usize,
    card: Option<usize>,
    via: Option<usize>,
    mode: Option<usize>,
    attacks: bool,
    is_strongest_attack: bool,
    /// Its card is a creature that cannot attack now.
    is_spent: bool,
}

/// The policy network's input.
#[derive(Clone, Debug, PartialEq)]
pub struct GoldfishInputs {
    pub global: Rows,
    pub cards: Rows,
    pub options: Rows,
    /// For each option of the request, its row of `options`. Playing a payoff or a blank has none.
    pub row_of_option: Vec<Option<usize>>,
    /// For each row, the option that is taken for it.
    pub option_of_row: Vec<usize>,
}

impl GoldfishInputs {
    /// Shares each row's probability among the identical options that it stands for.
    pub fn spread(&self, probabilities: &[f32]) -> Vec<f32> {
        let mut copies = vec![0.0_f32; probabilities.len()];
        self.row_of_option.iter().flatten().for_each(|&row| copies[row] += 1.0);
        self.row_of_option
            .iter()
            .map(|row| row.map_or(0.0, |row| probabilities[row] / copies[row]))
            .collect()
    }
}

/// A way to keep an opening hand: how many of each known card stay, and how many go to the bottom.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Keep {
    pub kept: Vec<u32>,
    pub bottom: Vec<u32>,
}

pub struct Featurizer {
    pub known: Vocabulary,
}

/// How many of each known card a zone holds.
struct Census {
    hand: Vec<u32>,
    battlefield: Vec<u32>,
    graveyard: Vec<u32>,
    library: Vec<u32>,
}

impl Featurizer {
    pub fn new(cards: &[String]) -> Self {
        Self { known: Vocabulary::new(cards) }
    }

    /// `None` if the request is of a sort that the simulator never asks, so that no model has
    /// learnt it.
    pub fn inputs(&self, request: &Request, deck: &Deck) -> Option<GoldfishInputs> {
        let (state, options) = (&request.state, &request.options);
        let knows_source =
            || state.source.as_ref().map(|card| self.known.index(&card.name).is_some());
        let familiar = match request.kind {
            Kind::Main => state.is_sorcery_time(),
            Kind::Confirm | Kind::Mode => knows_source() != Some(false),
            Kind::Select => knows_source() != Some(false) && !self.known.tron.is_empty(),
            _ => KINDS.contains(&request.kind),
        };
        if !familiar {
            return None;
        }
        let strongest_attack = options.iter().map(attack_power).max().unwrap_or(0);
        let offers: Vec<Offer> = options
            .iter()
            .map(|option| self.offer(option, strongest_attack))
            .collect::<Option<_>>()?;
        let mut distinct: Vec<Offer> =
            offers.iter().copied().filter(|offer| !self.is_never_made(offer)).collect();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.is_empty() {
            return None;
        }
        let groups = self.groups(state);
        let census = self.census(state, &groups, deck);
        // The global token counts the cards that are spent, so they need no token of their own.
        let matters = |group: &Group| {
            group.zone != Zone::Exile
                && (group.zone != Zone::Graveyard
                    || self.known.cards[group.card].works_from_graveyard)
        };
        let mut tokens: Vec<_> =
            groups.chunk_by(Group::eq).filter(|copies| matters(&copies[0])).collect();
        if tokens.is_empty() {
            // Runtimes dislike an empty tensor.
            tokens.push(&[]);
        }
        Some(GoldfishInputs {
            global: Rows::written([request], |bits, request| {
                self.write_global(bits, request, &groups, &census)
            }),
            cards: Rows::written(tokens, |bits, copies| self.write_card(bits, copies)),
            options: Rows::written(&distinct, |bits, offer| self.write_offer(bits, offer, &census)),
            row_of_option: offers.iter().map(|offer| distinct.binary_search(offer).ok()).collect(),
            option_of_row: distinct
                .iter()
                .map(|wanted| self.best_of_alike(request, &offers, wanted))
                .collect(),
        })
    }

    /// A position with the right widths and nothing in it.
    pub fn blank_inputs(&self) -> GoldfishInputs {
        let request = Request::new(Kind::Main, vec![Choice::new(Action::Pass)], State::default());
        self.inputs(&request, &Deck::from_counts([])).expect("passing in a main phase is familiar")
    }

    pub fn blank_keep(&self) -> Keep {
        Keep { kept: self.known.counts([]), bottom: self.known.counts([]) }
    }

    /// The mulligan scorer's input.
    pub fn keeps(&self, keeps: &[Keep], on_the_play: bool) -> Rows {
        Rows::written(keeps, |bits, keep| {
            bits.flag(on_the_play);
            bits.amount(keep.kept.iter().sum::<u32>(), 4..=7);
            bits.amount(self.known.lands(&keep.kept), 1..=7);
            bits.amounts(&keep.kept, [1, 2, 3, 4]);
            bits.amounts(&keep.bottom, [1]);
            bits.amount(self.known.pieces(&[&keep.kept]), 1..=self.known.tron.len() as i64);
        })
    }

    /// Cards that the model does not know are left out.
    fn groups(&self, state: &State) -> Vec<Group> {
        let zones = [
            (Zone::Hand, &state.hand),
            (Zone::Battlefield, &state.battlefield),
            (Zone::Graveyard, &state.graveyard),
            (Zone::Exile, &state.exile),
            (Zone::Stack, &state.stack),
            (Zone::Picked, &state.picked),
        ];
        let mut groups = Vec::with_capacity(32);
        for (zone, card) in
            zones.into_iter().flat_map(|(zone, cards)| cards.iter().map(move |card| (zone, card)))
        {
            let Some(index) = self.known.index(&card.name) else { continue };
            let zone = match (zone, card.plotted) {
                (Zone::Exile, Some(Plotted::ThisTurn)) => Zone::PlottedThisTurn,
                (Zone::Exile, Some(Plotted::Earlier)) => Zone::PlottedEarlier,
                (Zone::Stack, _) if card.ability => Zone::AbilityOnStack,
                _ => zone,
            };
            let in_play = zone == Zone::Battlefield;
            let summoning_sick =
                in_play && is_summoning_sick(card) && self.known.cards[index].is_creature;
            groups.push(Group {
                zone,
                card: index,
                tapped: in_play && card.tapped,
                summoning_sick,
            });
        }
        groups.sort_unstable();
        groups
    }

    fn census(&self, state: &State, groups: &[Group], deck: &Deck) -> Census {
        let [hand, battlefield, graveyard] =
            [Zone::Hand, Zone::Battlefield, Zone::Graveyard].map(|zone| {
                let mut counts = vec![0; self.known.len()];
                groups
                    .iter()
                    .filter(|group| group.zone == zone)
                    .for_each(|group| counts[group.card] += 1);
                counts
            });
        let library = match &state.library {
            Some(given) => {
                self.known.counts(given.iter().map(|(name, &count)| (name.as_str(), count)))
            }
            None => {
                let mut counts = self.known.counts(deck.entries());
                for seen in groups.iter().filter(|group| group.zone != Zone::AbilityOnStack) {
                    counts[seen.card] = counts[seen.card].saturating_sub(1);
                }
                counts
            }
        };
        Census { hand, battlefield, graveyard, library }
    }

    fn write_global(&self, bits: &mut Bits, request: &Request, groups: &[Group], census: &Census) {
        let (state, known, Census { hand, battlefield, graveyard, library }) =
            (&request.state, &self.known, census);
        let library_size: i64 = library.iter().map(|&count| i64::from(count)).sum();
        bits.one_of(KINDS.iter().position(|kind| *kind == request.kind), KINDS.len());
        bits.one_of(
            [Phase::Main1, Phase::Main2, Phase::End].iter().position(|&phase| phase == state.phase),
            3,
        );
        bits.amount(state.turn, [2, 3, 4, 6, 10, 12]);
        bits.amount(state.life, [5, 10]);
        bits.amount(state.opponent.life, [4, 8, 12, 16]);
        // What is left to burn once the attack is in: this decides most lines.
        let ready_power = ready_power(state);
        bits.amount(i64::from(state.opponent.life) - ready_power, (1..=20).chain([23, 26, 30]));
        bits.flag(ready_power > 0);
        bits.amount(state.battlefield.iter().map(|card| card.size().0.max(0)).sum::<i64>(), 1..=8);
        bits.amount(known.lands(battlefield), 1..=7);
        bits.amount(spare_mana(state), 1..=7);
        bits.amount(state.mana_pool.total(), 1..=2);
        bits.flag(state.land_played);
        bits.amount(state.cards_drawn, 1..=3);
        bits.amount(state.spells_cast, 1..=2);
        bits.amount(state.picks_left, 2..=3);
        bits.amount(state.pending_draws, 1..=2);
        bits.one_of(state.source.as_ref().and_then(|card| known.index(&card.name)), known.len());
        bits.amount(state.hand.len() as i64, 1..=9);
        bits.amount(known.lands(hand), 4..=5);
        bits.amounts(hand, [1, 2, 3]);
        bits.amounts(battlefield, [1, 2]);
        bits.amounts(graveyard, [1, 2]);
        bits.amounts(library, [1, 3]);
        bits.amount(100 * known.lands(library) / library_size.max(1), [20, 25, 30, 35, 40]);
        if !known.tron.is_empty() {
            let is_forest = |group: &&Group| {
                group.zone == Zone::Battlefield && Some(group.card) == known.forest
            };
            bits.amount(known.pieces(&[battlefield]), 1..=2);
            bits.amount(known.pieces(&[battlefield, hand]), 1..=3);
            bits.amount(
                groups.iter().filter(is_forest).filter(|forest| !forest.tapped).count() as i64,
                1..=2,
            );
            bits.flag(floats_green(&state.mana_pool));
        }
    }

    fn write_card(&self, bits: &mut Bits, copies: &[Group]) {
        let group = copies.first();
        bits.one_of(group.map(|group| group.zone as usize), ZONES);
        bits.one_of(group.map(|group| group.card), self.known.len());
        bits.flag(group.is_some_and(|group| group.tapped));
        bits.flag(group.is_some_and(|group| group.summoning_sick));
        bits.amount(copies.len() as i64, 2..=5);
    }

    fn write_offer(&self, bits: &mut Bits, offer: &Offer, census: &Census) {
        bits.one_of(Some(offer.action), ACTIONS.len());
        bits.one_of(offer.card, self.known.len());
        bits.one_of(offer.via, VIAS.len());
        bits.one_of(offer.mode, MODES.len());
        [offer.attacks, offer.is_strongest_attack, offer.is_spent]
            .into_iter()
            .for_each(|flag| bits.flag(flag));
        if !self.known.tron.is_empty() {
            let missing = offer
                .card
                .filter(|&card| self.known.tron.contains(&card) && census.battlefield[card] == 0);
            bits.flag(missing.is_some());
            bits.amount(missing.map_or(0, |card| census.hand[card] + 1), 2..=3);
        }
    }

    fn offer(&self, option: &Choice, strongest_attack: i64) -> Option<Offer> {
        use Action::*;
        let card = match &option.card {
            Some(card) => Some(self.known.index(&card.name)?),
            None => None,
        };
        let via = match &option.via {
            Some(via) => Some(VIAS.iter().position(|known| known == via)?),
            None => None,
        };
        let about_a_card = !matches!(option.action, Pass | Yes | No | Mode | Attack | Done);
        if about_a_card && card.is_none() {
            return None;
        }
        let mut mode = None;
        if option.action == Mode {
            let text = option.text.as_deref()?.to_lowercase();
            mode = MODES.iter().position(|word| text.contains(word));
            if mode.is_none() && !COLOR_NAMES.contains(&text.as_str()) {
                return None;
            }
        }
        Some(Offer {
            action: ACTIONS.iter().position(|known| *known == option.action)?,
            card: card.filter(|_| about_a_card),
            via,
            mode,
            attacks: option.action == Attack && !option.declines(),
            is_strongest_attack: option.action == Attack
                && attack_power(option) == strongest_attack,
            is_spent: option.action == Activate
                && option.card.as_ref().is_some_and(|card| card.tapped || is_summoning_sick(card)),
        })
    }

    /// An engine offers payoffs, blanks and the abilities of lands. The simulator does not.
    fn is_never_made(&self, offer: &Offer) -> bool {
        offer.card.map(|card| &self.known.cards[card]).is_some_and(|card| {
            match ACTIONS[offer.action] {
                Action::Cast => card.is_idle,
                Action::Activate => card.is_idle || card.is_land,
                _ => false,
            }
        })
    }

    /// The first, except that a payoff is taken before a blank, and discarded after it.
    fn best_of_alike(&self, request: &Request, offers: &[Offer], wanted: &Offer) -> usize {
        let sign = if request.kind == Kind::Select { -1 } else { 1 };
        let is_idle = wanted.card.is_some_and(|card| self.known.cards[card].is_idle);
        let rank = |&index: &usize| {
            let card = request.options[index].card.as_ref().filter(|_| is_idle);
            card.map(|card| (sign * i64::from(printed::worth(&card.name)), &card.name))
        };
        (0..offers.len())
            .filter(|&index| offers[index] == *wanted)
            .min_by_key(rank)
            .expect("it is one of the offers")
    }
}

fn floats_green(pool: &ManaPool) -> bool {
    match pool {
        ManaPool::Amount(amount) => *amount > 0,
        ManaPool::Symbols(symbols) => symbols.contains(['G', 'g']),
        ManaPool::ByColor(amounts) => amounts.get("G").is_some_and(|&amount| amount > 0),
    }
}

fn attack_power(option: &Choice) -> i64 {
    option.attackers.iter().map(|card| card.size().0.max(0)).sum()
}
