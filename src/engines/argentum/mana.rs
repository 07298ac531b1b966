//! Whether, and with what, a mana cost can be paid.
//!
//! Argentum taps lands by itself. But it also calls a play affordable when it takes a Treasure, a
//! creature to convoke with or life, and then refuses it unless the client has seen to those.

use serde_json::Value;

use super::board::COLORS;
use super::frames::GameState;
use crate::card_text::oracle::{amount_after, mana_value, symbols};
use crate::engines::json::{count, list, text};

/// A bit for each of [`COLORS`].
pub type Colors = u8;
const ANY_COLOR: Colors = 0b11111;
/// More than any cost, and a bound on what a frame can make the adapter allocate.
const MOST_MANA: usize = 99;
pub const LIFE_PER_SYMBOL: usize = 2;

/// From a symbol such as `W/U`, or from a name such as `WHITE`.
pub fn colors(word: &str) -> Colors {
    let is_meant = |(name, letter): (&str, &str)| {
        word.eq_ignore_ascii_case(name) || word.split('/').any(|part| part == letter)
    };
    (0..COLORS.len()).filter(|&bit| is_meant(COLORS[bit])).fold(0, |set, bit| set | 1 << bit)
}

pub fn colors_in(words: &Value) -> Colors {
    list(words).iter().fold(0, |set, word| set | colors(text(word)))
}

/// Argentum's name for the first of these colours.
pub fn color_name(set: Colors) -> Option<String> {
    Some(COLORS.get(set.trailing_zeros() as usize)?.0.to_uppercase())
}

#[derive(Clone, Copy)]
pub struct Symbol {
    pub colors: Colors,
    /// A Phyrexian symbol.
    pub takes_life: bool,
}

#[derive(Clone, Default)]
pub struct Cost {
    pub colored: Vec<Symbol>,
    pub generic: usize,
    /// Argentum lets only mana pay this part.
    pub for_x: usize,
}

impl Cost {
    pub fn parse(cost: &str, x: usize) -> Self {
        let mut parsed = Self::default();
        for symbol in symbols(cost).take(MOST_MANA) {
            match (symbol, colors(symbol)) {
                ("X", _) => parsed.for_x += x.min(MOST_MANA),
                // Such as {2/W}, of which the cheaper half is assumed.
                (_, colors) if colors == 0 || symbol.starts_with('2') => {
                    parsed.generic += symbol.parse().unwrap_or(1).min(MOST_MANA)
                }
                (_, colors) => {
                    parsed.colored.push(Symbol { colors, takes_life: symbol.ends_with("/P") })
                }
            }
        }
        parsed
    }

    pub fn total(&self) -> usize {
        self.colored.len() + self.generic + self.for_x
    }

    /// By Hall's theorem: how many coloured symbols are left with no mana of their own.
    fn missing_colors(&self, mana: &[Colors]) -> usize {
        let lack = |set: Colors| {
            let needed = self.colored.iter().filter(|symbol| symbol.colors & !set == 0).count();
            needed.saturating_sub(mana.iter().filter(|&&colors| colors & set != 0).count())
        };
        let wanted = self.colored.iter().fold(0, |set, symbol| set | symbol.colors);
        (1..=wanted).filter(|set| set & !wanted == 0).map(lack).max().unwrap_or(0)
    }

    /// Zero if this mana pays it.
    fn shortfall(&self, mana: &[Colors]) -> usize {
        self.missing_colors(mana) + self.total().saturating_sub(mana.len())
    }
}

/// A permanent that Argentum taps by itself.
#[derive(Clone)]
struct Source<'a> {
    id: &'a str,
    /// An entry for each mana that it makes.
    mana: Vec<Colors>,
    abilities: Vec<&'a Value>,
}

/// A mana ability that must be activated before the play, with the mana that it is to make.
#[derive(Clone)]
pub struct Activation<'a> {
    pub offer: &'a Value,
    pub mana: Vec<Colors>,
}

impl<'a> Activation<'a> {
    /// One for each colour that the ability can be made to give.
    fn all_of(offer: &'a Value) -> Vec<Self> {
        let mana = mana_made(offer);
        if offer["requiresManaColorChoice"] != true {
            return vec![Self { offer, mana }];
        }
        let choices = (0..COLORS.len()).map(|bit| 1 << bit);
        let choices = choices.filter(|color| mana.first().is_some_and(|set| set & color != 0));
        choices.map(|color| Self { offer, mana: vec![color; mana.len()] }).collect()
    }

    pub fn source(&self) -> &'a str {
        text(&self.offer["action"]["sourceId"])
    }

    /// The mana that it takes, as a filter's does.
    pub fn price(&self) -> usize {
        (mana_value(text(&self.offer["manaCostString"])) as usize).min(MOST_MANA)
    }
}

/// The mana that the player has, or can make.
#[derive(Clone, Default)]
pub struct Purse<'a> {
    floating: Vec<Colors>,
    sources: Vec<Source<'a>>,
    by_hand: Vec<Activation<'a>>,
}

impl<'a> Purse<'a> {
    pub fn of(state: &GameState, offers: &'a [Value]) -> Self {
        let mut purse = Self { floating: floating(state), ..Self::default() };
        let is_usable =
            |offer: &&Value| offer["isManaAbility"] == true && offer["isAffordable"] != false;
        for offer in offers.iter().filter(is_usable) {
            if is_plain_tap(offer) {
                let source = purse.source(text(&offer["action"]["sourceId"]));
                source.add(&mana_made(offer));
                source.abilities.push(offer);
            } else {
                purse.by_hand.extend(Activation::all_of(offer));
            }
        }
        // What costs no card is used first.
        purse.by_hand.sort_by_key(|activation| sacrifices(activation.offer));
        // This list has the amounts that depend on the board, such as an Urza's Tower's.
        let listed = offers.iter().find_map(|offer| offer["availableManaSources"].as_array());
        for listed in listed.into_iter().flatten() {
            let id = text(&listed["entityId"]);
            if purse.by_hand.iter().all(|activation| activation.source() != id) {
                let colorless = if listed["producesColorless"] == true { colors("C") } else { 0 };
                let made = colors_in(&listed["producesColors"]) | colorless;
                purse
                    .source(id)
                    .mana
                    .resize(count(&listed["manaAmount"]).clamp(1, MOST_MANA), made);
            }
        }
        purse
    }

    fn source(&mut self, id: &'a str) -> &mut Source<'a> {
        let index = self.sources.iter().position(|source| source.id == id).unwrap_or_else(|| {
            self.sources.push(Source { id, mana: Vec::new(), abilities: Vec::new() });
            self.sources.len() - 1
        });
        &mut self.sources[index]
    }

    /// Whether Argentum can use all of it without help.
    pub fn is_automatic(&self) -> bool {
        self.by_hand.is_empty()
    }

    pub fn source_ids(&self) -> impl Iterator<Item = &'a str> {
        self.sources.iter().map(|source| source.id)
    }

    /// For a permanent that is put to another use.
    pub fn remove(&mut self, id: &str) {
        self.sources.retain(|source| source.id != id);
        self.by_hand.retain(|activation| activation.source() != id);
    }

    /// For a permanent that leaves the battlefield as a cost. It can be tapped for mana beforehand.
    pub fn give_up(&mut self, id: &str) {
        let sources = self.sources.iter().filter(|source| source.id == id);
        let taps: Vec<_> = sources.flat_map(|source| &source.abilities).copied().collect();
        self.remove(id);
        self.by_hand.splice(..0, taps.into_iter().flat_map(Activation::all_of));
    }

    /// For a permanent that has to stay on the battlefield.
    pub fn keep(&mut self, id: &str) {
        self.by_hand.retain(|it| it.source() != id || !sacrifices(it.offer));
    }

    /// For a card that pays as mana of these colours would. If it makes mana, it can do only one.
    pub fn add_stand_in(&mut self, id: &'a str, colors: Colors) {
        self.source(id).add(&[colors]);
    }

    fn mana(&self) -> Vec<Colors> {
        let untapped = self.sources.iter().flat_map(|source| &source.mana);
        self.floating.iter().chain(untapped).copied().collect()
    }

    /// The fewest abilities to activate before Argentum can pay the rest. `None` if none will do.
    pub fn plan(&self, cost: &Cost) -> Option<Vec<Activation<'a>>> {
        let (mut purse, mut cost) = (self.clone(), cost.clone());
        let mut plan = Vec::new();
        loop {
            let shortfall = cost.shortfall(&purse.mana());
            if shortfall == 0 {
                // A filter goes first, while no floating mana can be taken for its price.
                plan.sort_by_key(|activation: &Activation| activation.price() == 0);
                return Some(plan);
            }
            let outcomes = purse.by_hand.iter().map(|it| (it.clone(), purse.after(it, &cost)));
            let left = |(purse, cost): &(Self, Cost)| cost.shortfall(&purse.mana());
            let (activation, outcome) = outcomes.min_by_key(|(_, outcome)| left(outcome))?;
            if left(&outcome) >= shortfall {
                return None;
            }
            plan.push(activation);
            (purse, cost) = outcome;
        }
    }

    fn after(&self, activation: &Activation, cost: &Cost) -> (Self, Cost) {
        let mut purse = self.clone();
        purse.remove(activation.source());
        purse.floating.extend(&activation.mana);
        if activation.price() > 0 {
            // A second filter would be paid for with the first one's mana.
            purse.by_hand.retain(|other| other.price() == 0);
        }
        (purse, Cost { generic: cost.generic + activation.price(), ..cost.clone() })
    }

    /// The sources that may pay a filter's price: those whose colours the cost does not need.
    pub fn spare_sources(&self, plan: &[Activation], cost: &Cost) -> Vec<&'a str> {
        let (mut rest, _) = plan
            .iter()
            .fold((self.clone(), Cost::default()), |(purse, cost), it| purse.after(it, &cost));
        let mut spare = Vec::new();
        for id in rest.source_ids().collect::<Vec<_>>() {
            let mut without = rest.clone();
            without.remove(id);
            if cost.missing_colors(&without.mana()) == 0 {
                spare.push(id);
                rest = without;
            }
        }
        spare
    }
}

impl Source<'_> {
    /// Another thing that tapping it can give.
    fn add(&mut self, mana: &[Colors]) {
        self.mana.resize(self.mana.len().max(mana.len()), 0);
        self.mana.iter_mut().zip(mana).for_each(|(set, more)| *set |= more);
    }
}

fn floating(state: &GameState) -> Vec<Colors> {
    let Some(player) = state.player_view(&state.player) else { return Vec::new() };
    let pool = &player.mana_pool;
    let free = COLORS.iter().flat_map(|(name, letter)| {
        std::iter::repeat_n(colors(letter), count(&pool[name]).min(MOST_MANA))
    });
    let restricted = list(&pool["restrictedMana"]).iter().map(|it| colors(text(&it["color"])));
    free.chain(restricted).collect()
}

/// The part of an ability's description that is its cost.
pub fn price_words(offer: &Value) -> &str {
    text(&offer["description"]).split_once(':').map_or("", |(price, _)| price)
}

fn sacrifices(offer: &Value) -> bool {
    price_words(offer).to_lowercase().contains("sacrifice")
}

fn is_plain_tap(offer: &Value) -> bool {
    price_words(offer).contains("{T}")
        && !sacrifices(offer)
        && offer["additionalCostInfo"].is_null()
        && mana_value(text(&offer["manaCostString"])) == 0
}

/// Only an ability's description says what it makes.
fn mana_made(offer: &Value) -> Vec<Colors> {
    let effect = text(&offer["description"]).split_once(':').map_or("", |(_, effect)| effect);
    let named: Vec<Colors> = symbols(effect).map(colors).filter(|&set| set != 0).collect();
    let any_named = named.iter().fold(0, |all, set| all | set);
    if offer["requiresManaColorChoice"] == true || named.is_empty() {
        let listed = colors_in(&offer["availableManaColors"]);
        let amount = amount_after(&effect.to_lowercase(), "add ").unwrap_or(1) as usize;
        vec![if listed == 0 { ANY_COLOR } else { listed }; amount.min(MOST_MANA)]
    } else if effect.contains(" or ") {
        vec![any_named]
    } else {
        named
    }
}
