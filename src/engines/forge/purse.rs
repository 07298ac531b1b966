//! All that a player can pay a mana cost with, read from the actions that Forge lists.

use serde_json::Value;

use super::cost::{ANY_COLOR, Colors, Cost, LIFE, colors};
use super::frames::CardView;
use super::memory::Memory;
use crate::card_text::oracle::{mana_value, plain_text, symbols, symbols_after};
use crate::engines::json::{count, list, text};

/// More mana of one colour from one place counts as this much.
const MOST_MANA: usize = 64;
/// Forge never lists so many ways to pay, and a plan's work grows with their square.
const MOST_SOURCES: usize = 256;
/// Mana such as delve's, which pays only for generic costs.
const GENERIC: Colors = 0;

/// What the player gives up by using a source, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    /// An artifact is tapped to improvise, or a card is exiled to delve.
    Nothing,
    Tap,
    CreatureTap,
    /// A counter, or a second creature's tap.
    Wear,
    /// Other mana, as with Prophetic Prism.
    Mana,
    Life,
    Card,
}

/// One way to get mana. Those of one card exclude each other.
#[derive(Clone)]
pub struct Source {
    /// The id of Forge's action. It is empty until Forge asks for the payment.
    pub action: String,
    pub card: String,
    /// The colours that each mana may turn out to have.
    pub mana: Vec<Colors>,
    /// The mana that it takes to use it.
    pub price: usize,
    pub creatures_tapped: usize,
    pub loss: Loss,
    is_ability: bool,
}

impl Source {
    /// Whether it lowers the cost, instead of adding to the pool.
    pub fn pays_directly(&self) -> bool {
        !self.is_ability
    }

    pub fn is_life(&self) -> bool {
        self.loss == Loss::Life
    }

    /// Forge does not tell which colour was chosen for an Aura such as Utopia Sprawl.
    pub fn is_a_guess(&self) -> bool {
        self.is_ability && self.mana.contains(&ANY_COLOR)
    }

    fn resource(action: &str, card: &str, mana: Colors, loss: Loss) -> Self {
        Self {
            action: action.to_owned(),
            card: card.to_owned(),
            mana: vec![mana],
            price: 0,
            creatures_tapped: usize::from(loss == Loss::CreatureTap),
            loss,
            is_ability: false,
        }
    }
}

pub struct Purse {
    pub pool: Vec<Colors>,
    pub sources: Vec<Source>,
    pub untapped_creatures: usize,
    /// The colours in the costs of the hand.
    pub wanted: Colors,
}

impl Purse {
    /// As of the last priority.
    pub fn at_priority(memory: &Memory) -> Self {
        Self::new(memory, memory.mana_abilities.iter())
    }

    /// Forge lists what a spell's keywords can pay with only once it is being cast.
    pub fn for_spell(memory: &Memory, spell: &CardView, cost: &Cost) -> Self {
        let mut purse = Self::at_priority(memory);
        let own = |zone| memory.view.cards_in(zone, &memory.player);
        for permanent in own("battlefield").filter(|permanent| !permanent.tapped) {
            if (spell.has_keyword("Convoke") && permanent.has_type("Creature"))
                || (spell.has_keyword("Improvise") && permanent.has_type("Artifact"))
            {
                purse.add_helper("", permanent, Some(spell));
            }
        }
        if spell.has_keyword("Delve") {
            let others = own("graveyard").filter(|card| card.id != spell.id);
            purse.sources.extend(others.map(|card| delving("", card)));
        }
        purse.add_life("", memory, cost);
        purse
    }

    pub fn at_payment<'a>(
        memory: &Memory,
        actions: impl Iterator<Item = &'a Value> + Clone,
        spell: Option<&CardView>,
        cost: &Cost,
    ) -> Self {
        // Convoke and improvise look like mana abilities that cost nothing and make nothing.
        let is_ability = |action: &&Value| {
            action["type"] == "activateManaAbility"
                && !(action["cost"].is_null() && action["producedMana"].is_null())
        };
        let mut purse = Self::new(memory, actions.clone().filter(is_ability));
        for action in actions.filter(|action| !is_ability(action)).take(MOST_SOURCES) {
            let id = text(&action["id"]);
            match (text(&action["type"]), memory.view.card(text(&action["cardId"]))) {
                ("useResource", Some(card)) if action["resource"] == "delve" => {
                    purse.sources.push(delving(id, card));
                }
                ("useResource" | "activateManaAbility", Some(card)) => {
                    purse.add_helper(id, card, spell);
                }
                ("payLife", _) => purse.add_life(id, memory, cost),
                _ => {}
            }
        }
        purse
    }

    fn new<'a>(memory: &Memory, abilities: impl Iterator<Item = &'a Value>) -> Self {
        let own = |zone| memory.view.cards_in(zone, &memory.player);
        let floating = memory.view.player(&memory.player).into_iter().flat_map(|it| &it.mana_pool);
        let is_ready = |card: &&CardView| card.has_type("Creature") && !card.tapped;
        Self {
            pool: floating.flat_map(|(color, &amount)| units(color, amount as usize)).collect(),
            sources: abilities.take(MOST_SOURCES).map(|action| ability(memory, action)).collect(),
            untapped_creatures: own("battlefield").filter(is_ready).count(),
            wanted: own("hand").fold(0, |set, card| set | colors(&card.mana_cost)) & ANY_COLOR,
        }
    }

    pub fn without(&self, is_left_out: impl Fn(&Source) -> bool) -> Self {
        let sources = self.sources.iter().filter(|source| !is_left_out(source)).cloned().collect();
        Self { pool: self.pool.clone(), sources, ..*self }
    }

    /// A permanent that is tapped to convoke, improvise or waterbend. If it has a mana ability,
    /// Forge uses that instead.
    fn add_helper(&mut self, action: &str, helper: &CardView, spell: Option<&CardView>) {
        if self.sources.iter().any(|source| source.card == helper.id) {
            return;
        }
        let is_creature = helper.has_type("Creature");
        let convokes = is_creature && spell.is_some_and(|spell| spell.has_keyword("Convoke"));
        let mana = if convokes { colors(&helper.color) & ANY_COLOR } else { GENERIC };
        let loss = if is_creature { Loss::CreatureTap } else { Loss::Nothing };
        self.sources.push(Source::resource(action, &helper.id, mana, loss));
    }

    /// Two life for each Phyrexian symbol, but never the last of it.
    fn add_life(&mut self, action: &str, memory: &Memory, cost: &Cost) {
        let life = memory.view.player(&memory.player).map_or(0, |own| own.life);
        let symbols = cost.colored.iter().filter(|symbol| symbol.colors & LIFE != 0);
        for (_, times) in symbols.zip(1..).take_while(|(_, times)| 2 * times < life) {
            self.sources.push(Source::resource(action, &format!("life {times}"), LIFE, Loss::Life));
        }
    }

    /// Whether Forge may count a source twice, or without its price. It then offers plays that
    /// cannot be paid for.
    pub fn may_be_overrated(&self, spell: Option<&CardView>) -> bool {
        let taps_helpers = |it: &CardView| it.has_keyword("Convoke") || it.has_keyword("Improvise");
        spell.is_some_and(taps_helpers)
            || self.sources.iter().any(|source| source.price > 0 || source.creatures_tapped > 1)
    }
}

fn units(color: &str, amount: usize) -> impl Iterator<Item = Colors> + use<> {
    std::iter::repeat_n(colors(color), amount.min(MOST_MANA))
}

fn ability(memory: &Memory, action: &Value) -> Source {
    let card = text(&action["cardId"]);
    let cost = text(&action["cost"]);
    let made = list(&action["producedMana"]).iter();
    let mut mana: Vec<Colors> =
        made.flat_map(|it| units(text(&it["color"]), count(&it["amount"]))).collect();
    if action["producedMana"].is_null() {
        mana.push(ANY_COLOR);
    }
    let taps = cost.contains("{T}");
    if taps {
        let auras = memory.view.cards().filter(|aura| aura.attached_to.as_deref() == Some(card));
        mana.extend(auras.flat_map(extra_mana));
    }
    let is_creature = memory.view.card(card).is_some_and(|card| card.has_type("Creature"));
    let rest = cost.replace("{T}", "");
    let price = mana_value(&rest) as usize;
    let loss = match rest.trim_matches([',', ' ']) {
        rest if ["Sacrifice", "Exile", "Discard"].iter().any(|it| rest.contains(it)) => Loss::Card,
        _ if price > 0 => Loss::Mana,
        "" if is_creature => Loss::CreatureTap,
        "" => Loss::Tap,
        _ => Loss::Wear,
    };
    let taps_another = cost.contains("Tap an untapped creature");
    Source {
        action: text(&action["id"]).to_owned(),
        card: card.to_owned(),
        mana,
        price,
        creatures_tapped: usize::from(taps && is_creature) + usize::from(taps_another),
        loss,
        is_ability: true,
    }
}

/// What an Aura such as Wild Growth adds when its land is tapped for mana.
fn extra_mana(aura: &CardView) -> Vec<Colors> {
    let text = plain_text(&aura.text);
    match symbols_after(&aura.text, "an additional ") {
        _ if !text.contains("tapped for mana") => Vec::new(),
        "" => vec![ANY_COLOR; if text.contains("two mana") { 2 } else { 1 }],
        added => symbols(added).map(colors).collect(),
    }
}

fn delving(action: &str, card: &CardView) -> Source {
    Source::resource(action, &card.id, GENERIC, Loss::Nothing)
}
