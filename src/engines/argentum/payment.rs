//! Paying a play's mana cost. The pilot chooses what pays in place of mana: life, and cards to
//! convoke, delve, improvise, waterbend or harmonize with. The rest is a chore.

use serde_json::{Value, json};

use super::frames::GameState;
use super::mana::{self, Activation, Colors, Cost, LIFE_PER_SYMBOL, Purse};
use super::selection::ask_in_play;
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{count, limit, list, text, texts};
use crate::engines::steps::mode_option;
use crate::protocol::{Action, Choice, Kind};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Convoke,
    Delve,
    /// Improvise and waterbend.
    TapForGeneric,
    Harmonize,
}

/// For each way, the field of an offer that lists the cards.
const WAYS: [(Way, &str); 4] = [
    (Way::Convoke, "validConvokeCreatures"),
    (Way::Delve, "validDelveCards"),
    (Way::TapForGeneric, "validTapForGenericPermanents"),
    (Way::Harmonize, "validHarmonizeCreatures"),
];

/// A card that can pay in place of mana.
#[derive(Clone, Copy)]
struct StandIn<'a> {
    id: &'a str,
    way: Way,
    /// The coloured symbols that it can pay.
    colors: Colors,
    /// The generic mana that it can pay instead.
    amount: usize,
}

/// A cost, and what is left to pay it with.
#[derive(Clone)]
pub struct Bill<'a> {
    offer: &'a Value,
    cost: Cost,
    purse: Purse<'a>,
    stand_ins: Vec<StandIn<'a>>,
    /// How many more permanents may be tapped for generic mana.
    taps_left: usize,
    /// How many Phyrexian symbols the player can pay life for, and live.
    life_payments_left: usize,
    /// Whether Argentum's own plan for tapping lands still holds.
    has_preview: bool,
    /// The cards that pay, each with the colour that it pays for, if any.
    paid: Vec<(StandIn<'a>, Colors)>,
    paid_with_life: Vec<Colors>,
}

impl<'a> Bill<'a> {
    pub fn new(offer: &'a Value, state: &GameState, purse: &Purse<'a>, x: usize) -> Self {
        let stand_ins = WAYS.iter().flat_map(|&(way, field)| {
            list(&offer[field]).iter().map(move |card| StandIn {
                id: text(&card["entityId"]),
                way,
                colors: mana::colors_in(&card["colors"]),
                amount: if way == Way::Harmonize { count(&card["power"]) } else { 1 },
            })
        });
        let life = state.player_view(&state.player).map_or(0, |player| player.life.max(1) - 1);
        let is_spell = offer["action"]["type"] == "CastSpell";
        let mut bill = Self {
            offer,
            cost: Cost::parse(text(&offer["manaCostString"]), x),
            purse: purse.clone(),
            stand_ins: stand_ins.collect(),
            taps_left: limit(&offer["tapForGenericAmount"]),
            // Argentum takes no life for an ability's symbols.
            life_payments_left: if is_spell { life as usize / LIFE_PER_SYMBOL } else { 0 },
            has_preview: offer["autoTapPreview"].is_array() && x == 0,
            paid: Vec::new(),
            paid_with_life: Vec::new(),
        };
        if offer["hasHarmonize"] == true || bill.keyword(Way::TapForGeneric) == "waterbend" {
            bill.cost.generic += std::mem::take(&mut bill.cost.for_x);
        }
        let source = text(&offer["action"]["sourceId"]);
        let price = mana::price_words(offer).to_lowercase();
        if price.contains("{t}") {
            bill.tap(source);
        } else if price.contains("sacrifice this") {
            bill.give_up(source);
        }
        bill
    }

    pub fn set_cost(&mut self, cost: &str) {
        self.cost = Cost { for_x: self.cost.for_x, ..Cost::parse(cost, 0) };
        self.has_preview = false;
    }

    pub fn add_cost(&mut self, cost: &str) {
        let more = Cost::parse(cost, 0);
        self.has_preview &= more.total() == 0;
        self.cost.generic += more.generic;
        self.cost.colored.extend(more.colored);
    }

    /// For a permanent that another cost taps.
    pub fn tap(&mut self, id: &str) {
        self.withdraw(id);
        self.purse.remove(id);
    }

    /// For a card that another cost takes away.
    pub fn give_up(&mut self, id: &str) {
        self.withdraw(id);
        self.purse.give_up(id);
    }

    /// A Treasure that the play targets cannot also pay for it. False if it would have to.
    pub fn keep(&mut self, targets: &[String]) -> bool {
        let was_payable = self.can_be_paid();
        targets.iter().for_each(|id| self.purse.keep(id));
        !was_payable || self.can_be_paid()
    }

    fn withdraw(&mut self, id: &str) {
        self.stand_ins.retain(|card| card.id != id);
        self.has_preview &= !texts(&self.offer["autoTapPreview"]).iter().any(|other| other == id);
    }

    /// Whether it is nothing but lands to tap, so that Argentum's word on affording it is good.
    pub fn is_plain(&self) -> bool {
        self.purse.is_automatic()
            && self.stand_ins.is_empty()
            && self.cost.colored.iter().all(|symbol| !symbol.takes_life)
    }

    fn mana_pays(&self) -> bool {
        self.is_previewed() || self.purse.plan(&self.cost).is_some()
    }

    /// The preview of a spell with delve counts on the fewest cards that will do.
    fn is_previewed(&self) -> bool {
        let delved = self.paid.iter().filter(|(card, _)| card.way == Way::Delve).count();
        self.has_preview && delved >= count(&self.offer["minDelveNeeded"])
    }

    /// With everything that may pay.
    pub fn can_be_paid(&self) -> bool {
        let (mut purse, mut cost) = (self.purse.clone(), self.cost.clone());
        let mut life_payments = 0..self.life_payments_left;
        cost.colored.retain(|symbol| !symbol.takes_life || life_payments.next().is_none());
        let by = |way| self.stand_ins.iter().filter(move |card| card.way == way);
        let harmony = by(Way::Harmonize).map(|card| card.amount).max().unwrap_or(0);
        cost.generic = cost.generic.saturating_sub(harmony + by(Way::Delve).count());
        let has_mana_for_x = purse.plan(&Cost { for_x: cost.for_x, ..Cost::default() }).is_some();
        let tapped = by(Way::TapForGeneric).take(self.taps_left.min(cost.generic));
        tapped.chain(by(Way::Convoke)).for_each(|card| purse.add_stand_in(card.id, card.colors));
        self.has_preview || (has_mana_for_x && purse.plan(&cost).is_some())
    }

    /// Asks what pays in place of mana. Only choices that leave a way to finish are offered.
    pub fn choose_stand_ins(
        &mut self,
        dialogue: &mut Dialogue,
        board: &Board,
    ) -> Interruptible<()> {
        let mut board = board.clone();
        while let Some(index) = self.cost.colored.iter().position(|symbol| symbol.takes_life) {
            board.status.mana_due = self.cost.total() as u32;
            *self = self.choose_life_or_mana(dialogue, &board, index)?;
        }
        self.stand_ins.sort_by_cached_key(|card| board.card(card.id).name);
        loop {
            let offer = |card: &StandIn<'a>| {
                let choice = Choice::with_card(Action::Choose, board.label(card.id));
                let choice = choice.with_text(Some(self.keyword(card.way).to_owned().into()));
                Some(Offer::new(choice, Some(self.after_paying_with(card)?)))
            };
            let mut offers: Vec<_> = self.stand_ins.iter().filter_map(offer).collect();
            if offers.is_empty() {
                return Ok(());
            }
            board.status.mana_due = self.cost.total() as u32;
            let state = board.state().with_picks_left(self.cost.total().min(offers.len()) as u32);
            if self.mana_pays() {
                offers.push(Offer::new(Choice::new(Action::Done), None));
            }
            let Some(next) = ask_in_play(dialogue, Kind::Select, state, offers)? else {
                return Ok(());
            };
            *self = next;
            self.paid.last().into_iter().for_each(|(card, _)| board.move_to(card.id, Zone::Picked));
        }
    }

    fn choose_life_or_mana(
        &self,
        dialogue: &mut Dialogue,
        board: &Board,
        index: usize,
    ) -> Interruptible<Self> {
        let mut with_mana = self.clone();
        with_mana.cost.colored[index].takes_life = false;
        let mut offers = Vec::new();
        if self.life_payments_left == 0 || with_mana.can_be_paid() {
            offers.push(Offer::new(mode_option("pay mana"), with_mana));
        }
        if self.life_payments_left > 0 {
            let mut with_life = self.clone();
            with_life.paid_with_life.push(with_life.cost.colored.remove(index).colors);
            with_life.life_payments_left -= 1;
            offers.push(Offer::new(mode_option("pay two life"), with_life));
        }
        ask_in_play(dialogue, Kind::Mode, board.state(), offers)
    }

    /// A coloured symbol is tried first, since what is left is then easier to pay.
    fn after_paying_with(&self, card: &StandIn<'a>) -> Option<Self> {
        let mut rest = self.clone();
        rest.tap(card.id);
        match card.way {
            Way::TapForGeneric => rest.taps_left = rest.taps_left.checked_sub(1)?,
            Way::Harmonize => rest.stand_ins.retain(|other| other.way != Way::Harmonize),
            Way::Convoke | Way::Delve => {}
        }
        let for_color = self.cost.colored.iter().enumerate().filter_map(|(index, symbol)| {
            let color = Some(symbol.colors & card.colors).filter(|&shared| shared != 0)?;
            let mut rest = rest.clone();
            rest.cost.colored.remove(index);
            rest.paid.push((*card, color));
            Some(rest)
        });
        let for_generic = (self.cost.generic > 0 && card.amount > 0).then(|| {
            let mut rest = rest.clone();
            rest.cost.generic = rest.cost.generic.saturating_sub(card.amount);
            rest.paid.push((*card, 0));
            rest
        });
        for_color.chain(for_generic).find(Self::can_be_paid)
    }

    fn keyword(&self, way: Way) -> &'a str {
        match way {
            Way::Convoke => "convoke",
            Way::Delve => "delve",
            Way::Harmonize => "harmonize",
            Way::TapForGeneric => text(&self.offer["tapForGenericLabel"]),
        }
    }

    /// Writes the choices into the play's action.
    pub fn fill_in(&self, action: &mut Value) {
        if !self.paid.is_empty() {
            let by = |way| self.paid.iter().filter(move |(card, _)| card.way == way);
            let ids = |way| by(way).map(|(card, _)| card.id).collect::<Vec<_>>();
            let convoked = by(Way::Convoke)
                .map(|(card, color)| (card.id, json!({"color": mana::color_name(*color)})));
            action["alternativePayment"] = json!({
                "convokedCreatures": convoked.collect::<Value>(),
                "delvedCards": ids(Way::Delve),
                "tapForGenericPermanents": ids(Way::TapForGeneric),
                "harmonizeCreature": ids(Way::Harmonize).first(),
            });
        }
        if !self.paid_with_life.is_empty() {
            let mut purse = self.purse.clone();
            let plan = self.plan();
            let used = plan.iter().map(Activation::source).chain(self.filter_payers(&plan));
            used.for_each(|id| purse.remove(id));
            action["paymentStrategy"] = paying_from(purse.source_ids());
            action["paymentStrategy"]["phyrexianLifePayments"] =
                self.paid_with_life.iter().map(|&color| mana::color_name(color)).collect();
        }
    }

    fn plan(&self) -> Vec<Activation<'a>> {
        if self.is_previewed() {
            Vec::new()
        } else {
            self.purse.plan(&self.cost).unwrap_or_default()
        }
    }

    /// The sources that pay for the plan's filter, if it has one.
    fn filter_payers(&self, plan: &[Activation]) -> impl Iterator<Item = &'a str> + use<'a> {
        let price = plan.iter().map(Activation::price).sum();
        self.purse.spare_sources(plan, &self.cost).into_iter().take(price)
    }

    /// The mana abilities to activate first: each one's offer, and its action so far.
    pub fn mana_abilities(&self) -> Vec<(&'a Value, Value)> {
        let plan = self.plan();
        let complete = |activation: &Activation<'a>| {
            let mut action = activation.offer["action"].clone();
            if activation.offer["requiresManaColorChoice"] == true {
                let color = activation.mana.first().and_then(|&color| mana::color_name(color));
                action["manaColorChoice"] = color.into();
            }
            if activation.price() > 0 {
                action["paymentStrategy"] = paying_from(self.filter_payers(&plan));
            }
            (activation.offer, action)
        };
        plan.iter().map(complete).collect()
    }
}

fn paying_from<'a>(sources: impl Iterator<Item = &'a str>) -> Value {
    json!({"type": "Explicit", "manaAbilitiesToActivate": sources.collect::<Vec<_>>()})
}
