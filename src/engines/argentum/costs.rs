//! Additional costs: which cards, counters or life pay them.

use std::ops::RangeInclusive;

use serde_json::{Map, Value, json};

use super::faults;
use super::payment::Bill;
use super::selection::{Selection, ask_in_play, number_in_play};
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Offer};
use crate::engines::json::{count, fields, integer, limit, list, text, texts};
use crate::engines::steps;
use crate::protocol::{Action, Choice, Kind};

/// What becomes of a card that pays.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Leaves,
    Tapped,
    Stays,
}

/// One kind of cost that is paid with cards.
struct CardCost {
    /// The field of the offer that has the cards that can pay.
    candidates: &'static str,
    /// The field of the offer that says how many it takes. Without one, it is one.
    count: Option<&'static str>,
    /// The field of the action that gets the cards.
    payment: &'static str,
    fate: Fate,
}

const fn card_cost(
    candidates: &'static str,
    count: Option<&'static str>,
    payment: &'static str,
    fate: Fate,
) -> CardCost {
    CardCost { candidates, count, payment, fate }
}

const CARD_COSTS: [CardCost; 8] = [
    card_cost("validDiscardTargets", Some("discardCount"), "discardedCards", Fate::Leaves),
    card_cost("validSacrificeTargets", Some("sacrificeCount"), SACRIFICED, Fate::Leaves),
    card_cost("validTapTargets", Some("tapCount"), TAPPED, Fate::Tapped),
    card_cost("validBounceTargets", Some("bounceCount"), "bouncedPermanents", Fate::Leaves),
    card_cost("validExileTargets", Some("exileMinCount"), "exiledCards", Fate::Leaves),
    card_cost("validCraftMaterials", Some("craftMinCount"), "exiledCards", Fate::Leaves),
    card_cost("validBeholdTargets", Some("beholdCount"), "beheldCards", Fate::Stays),
    card_cost("validBlightTargets", None, "blightTargets", Fate::Stays),
];
const SACRIFICED: &str = "sacrificedPermanents";
const TAPPED: &str = "tappedPermanents";

/// Null if there is none.
pub fn additional_cost(offer: &Value, board: &Board) -> Value {
    match &offer["additionalCostInfo"] {
        Value::Null => faults::unadvertised_cost(offer, board).unwrap_or_default(),
        advertised => advertised.clone(),
    }
}

/// Such as evidence to collect that is the targets' total mana value.
pub fn depends_on_targets(offer: &Value) -> bool {
    offer["additionalCostInfo"]["exileWeightPerTarget"].as_object().is_some_and(|it| !it.is_empty())
}

/// The additional costs of one play, and of the mana abilities that it needs.
pub struct Payer<'a, 'b> {
    pub dialogue: &'b mut Dialogue,
    pub board: &'b mut Board,
    pub bill: &'b mut Bill<'a>,
    /// The cards that have been tapped or have left. None pays twice.
    pub spent: &'b mut Vec<String>,
}

impl Payer<'_, '_> {
    /// Writes the payment into the `action`, which has its X.
    pub fn pay(
        &mut self,
        offer: &Value,
        action: &mut Value,
        targets: &[String],
    ) -> Interruptible<()> {
        let cost = additional_cost(offer, self.board);
        let x = action["xValue"].as_u64().map(|x| x as usize);
        let mut payment = Map::new();
        self.choose_amounts(&cost, x, &mut payment)?;
        for kind in &CARD_COSTS {
            let is_free = cost["costType"] == "BlightVariable" && payment["blightAmount"] == 0;
            if !list(&cost[kind.candidates]).is_empty() && !is_free {
                let cards = self.choose_cards(&cost, kind, x, targets)?;
                payment.insert(kind.payment.into(), cards.into());
            }
        }
        if cost["costType"] == "TapForTotalPower" {
            payment.insert("variableCostPermanents".into(), self.tap_for_power(&cost)?.into());
        }
        let mut take = |field| payment.remove(field).unwrap_or_default();
        match text(&cost["costType"]) {
            "Conspire" => action["conspiredCreatures"] = take(TAPPED),
            "Casualty" => action["casualtyCreature"] = take(SACRIFICED)[0].clone(),
            _ => {}
        }
        match text(&action["type"]) {
            "CrewVehicle" => action["crewCreatures"] = self.tap_for_power(offer)?.into(),
            "SaddleMount" => action["saddleCreatures"] = self.tap_for_power(offer)?.into(),
            _ if payment.is_empty() => {}
            "CastSpell" => action["additionalCostPayment"] = payment.into(),
            "ActivateAbility" => action["costPayment"] = payment.into(),
            "TurnFaceUp" => action["costTargetIds"] = payment.into_values().next().into(),
            _ => {}
        }
        Ok(())
    }

    fn choose_amounts(
        &mut self,
        cost: &Value,
        x: Option<usize>,
        payment: &mut Map<String, Value>,
    ) -> Interruptible<()> {
        let variable = match text(&cost["costType"]) {
            "PayXLife" => Some(("payXLifeMaxX", "payXLifeAmount")),
            "BlightVariable" => Some(("blightVariableMaxX", "blightAmount")),
            _ => None,
        };
        if let Some((most, field)) = variable {
            let amount = number_in_play(self.dialogue, self.board, 0..=count(&cost[most]))?;
            payment.insert(field.into(), amount.into());
        }
        let holders = list(&cost["counterRemovalCreatures"]);
        let due = match count(&cost["distributedCounterRemovalTotal"]) {
            0 => x.unwrap_or(0),
            fixed => fixed,
        };
        if !holders.is_empty() && due > 0 {
            payment
                .insert("distributedCounterRemovals".into(), self.remove_counters(holders, due)?);
        }
        Ok(())
    }

    fn choose_cards(
        &mut self,
        cost: &Value,
        kind: &CardCost,
        x: Option<usize>,
        targets: &[String],
    ) -> Interruptible<Vec<String>> {
        let weigh = |field: &str, ids: &[String]| {
            ids.iter().map(|id| count(&cost[field][id])).fold(0, usize::saturating_add)
        };
        let weight_due = count(&cost["exileMinTotalWeight"])
            .saturating_add(weigh("exileWeightPerTarget", targets));
        let weighs_enough = |ids: &[String]| weigh("exileCardWeights", ids) >= weight_due;
        let is_weighed = matches!(text(&cost["costType"]), "CollectEvidence" | "ExileForTotal");
        let bill_after = |ids: &[String]| {
            let mut bill = self.bill.clone();
            for id in ids {
                spend(&mut bill, id, kind.fate);
                cost["costAfterSacrifice"][id].as_str().inspect(|it| bill.set_cost(it));
            }
            bill
        };
        // Where the adapter's count of the mana falls short to begin with, it is no guide.
        let is_guide = self.bill.can_be_paid();
        let is_allowed = |ids: &[String]| {
            let has_too_many = is_weighed && weighs_enough(&ids[..ids.len() - 1]);
            !has_too_many && (!is_guide || bill_after(ids).can_be_paid())
        };
        let mut candidates = texts(&cost[kind.candidates]);
        candidates.retain(|id| !self.spent.contains(id));
        let is_reveal = cost["costType"] == "RevealCard";
        let request = if is_reveal { Kind::Select } else { steps::selection_kind(kind.payment) };
        let count = if is_weighed { 0..=usize::MAX } else { cards_due(cost, kind, x) };
        let least = *count.start();
        let is_complete =
            |ids: &[String]| ids.len() >= least && (!is_weighed || weighs_enough(ids));
        let selection = Selection {
            is_allowed: &is_allowed,
            is_complete: &is_complete,
            may_give_up: true,
            ..Selection::of(request.clone(), candidates, count)
        };
        let paid = selection.pick(self.dialogue, self.board)?;
        *self.bill = bill_after(&paid);
        if kind.fate != Fate::Stays {
            self.spent.extend(paid.iter().cloned());
        }
        if request == Kind::Discard {
            paid.iter().for_each(|id| self.board.move_to(id, Zone::Graveyard));
        }
        Ok(paid)
    }

    /// Picks creatures until they have the power that crewing, saddling or the like takes.
    fn tap_for_power(&mut self, cost: &Value) -> Interruptible<Vec<String>> {
        let creatures = &cost["tapForPowerCreatures"];
        let suffice = |ids: &[String]| {
            let is_tapped = |it: &&Value| ids.iter().any(|id| it["entityId"] == id.as_str());
            let powers = list(creatures).iter().filter(is_tapped).map(|it| integer(&it["power"]));
            !ids.is_empty()
                && powers.fold(0, i64::saturating_add) >= integer(&cost["tapForPowerRequired"])
        };
        let selection = Selection {
            is_allowed: &|ids| !suffice(&ids[..ids.len() - 1]),
            is_complete: &suffice,
            may_give_up: true,
            ..Selection::of(Kind::Select, fields(creatures, "entityId"), 1..=usize::MAX)
        };
        let tapped = selection.pick(self.dialogue, self.board)?;
        tapped.iter().for_each(|id| self.bill.tap(id));
        self.spent.extend(tapped.iter().cloned());
        Ok(tapped)
    }

    /// One counter at a time. Each option has a permanent, and the kind of counter as its text.
    fn remove_counters(&mut self, holders: &[Value], due: usize) -> Interruptible<Value> {
        let mut piles: Vec<Pile> = holders.iter().flat_map(Pile::all_on).collect();
        for picks_left in (1..=due).rev() {
            let offer = |(index, pile): (usize, &Pile)| {
                let choice = Choice::with_card(Action::Choose, self.board.label(pile.holder));
                let choice = choice.with_text(Some(pile.counter.to_owned().into()));
                (pile.taken < pile.size).then(|| Offer::new(choice, index))
            };
            let offers = piles.iter().enumerate().filter_map(offer).collect();
            let state = self.board.state().with_picks_left(picks_left as u32);
            let index = ask_in_play(self.dialogue, Kind::Select, state, offers)?;
            piles[index].taken += 1;
        }
        Ok(piles.iter().filter(|pile| pile.taken > 0).map(Pile::removal).collect())
    }
}

/// The counters of one kind on one permanent.
struct Pile<'a> {
    holder: &'a str,
    counter: &'a str,
    size: usize,
    taken: usize,
}

impl<'a> Pile<'a> {
    fn removal(&self) -> Value {
        json!({"entityId": self.holder, "counterType": self.counter, "count": self.taken})
    }

    fn all_on(listed: &'a Value) -> Vec<Self> {
        let holder = text(&listed["entityId"]);
        let pile = |counter, size: &Value| Self { holder, counter, size: count(size), taken: 0 };
        match listed["availableCountersByType"].as_object().filter(|kinds| !kinds.is_empty()) {
            Some(kinds) => {
                kinds.iter().map(|(counter, size)| pile(counter.as_str(), size)).collect()
            }
            None => vec![pile("+1/+1", &listed["availableCounters"])],
        }
    }
}

fn spend(bill: &mut Bill, id: &str, fate: Fate) {
    match fate {
        Fate::Leaves => bill.give_up(id),
        Fate::Tapped => bill.tap(id),
        Fate::Stays => {}
    }
}

fn cards_due(cost: &Value, kind: &CardCost, x: Option<usize>) -> RangeInclusive<usize> {
    let due = kind.count.map_or(1, |field| count(&cost[field]));
    let description = text(&cost["description"]);
    let is_open = [" X ", "any number", "or more"].iter().any(|words| description.contains(words));
    match (text(&cost["costType"]), kind.candidates, x) {
        ("SacrificeForCostReduction", ..) => 0..=usize::MAX,
        (_, "validCraftMaterials", _) => due..=limit(&cost["craftMaxCount"]),
        ("ExileFromZone", ..) => count(&cost["exileMaxCount"])..=count(&cost["exileMaxCount"]),
        // Even a fixed number comes with the whole graveyard as its maximum.
        (_, "validExileTargets", None) if is_open => due..=due.max(count(&cost["exileMaxCount"])),
        // As in "tap X creatures", which comes with no count.
        (_, _, Some(x)) if due == 0 => x..=x,
        _ => due..=due,
    }
}
