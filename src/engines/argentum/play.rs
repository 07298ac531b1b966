//! Fills in a chosen action's mode, X, costs and targets, from the lists that come with its offer.

use serde_json::{Map, Value, json};

use super::faults;
use super::frames::GameState;
use super::shares::divide_evenly;
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption};
use crate::engines::json::{count, fields, list, range, text, texts};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps;
use crate::protocol::Kind;

/// The names of the fields that belong to one kind of additional cost.
struct CostFields {
    /// In the offer: the cards that can pay.
    candidates: &'static str,
    /// In the offer: how many it takes.
    count: &'static str,
    /// In the action: the cards that pay.
    payment: &'static str,
}

const COSTS: [CostFields; 6] = [
    CostFields {
        candidates: "validDiscardTargets",
        count: "discardCount",
        payment: "discardedCards",
    },
    CostFields {
        candidates: "validSacrificeTargets",
        count: "sacrificeCount",
        payment: "sacrificedPermanents",
    },
    CostFields { candidates: "validTapTargets", count: "tapCount", payment: "tappedPermanents" },
    CostFields {
        candidates: "validBounceTargets",
        count: "bounceCount",
        payment: "bouncedPermanents",
    },
    CostFields { candidates: "validExileTargets", count: "exileMinCount", payment: "exiledCards" },
    CostFields { candidates: "validBeholdTargets", count: "beholdCount", payment: "beheldCards" },
];

/// The id of the card that an offer plays or activates.
pub fn subject(offer: &Value) -> &str {
    let fields = ["cardId", "sourceId", "vehicleId", "mountId", "roomId"];
    fields.iter().find_map(|field| offer["action"][field].as_str()).unwrap_or_default()
}

/// Null if there is none.
pub fn additional_cost(offer: &Value, board: &Board) -> Value {
    match &offer["additionalCostInfo"] {
        Value::Null => faults::unadvertised_cost(offer, board).unwrap_or_default(),
        advertised => advertised.clone(),
    }
}

/// The action of this `offer`, ready to submit.
pub fn complete<'a>(
    dialogue: &'a mut Dialogue,
    mut board: Board,
    state: &'a GameState,
    offer: &'a Value,
    playable: &[&'a Value],
) -> Interruptible<Value> {
    board.set_source(subject(offer));
    board.status.mana_due = mana_value(text(&offer["manaCostString"]));
    if offer["action"]["type"] == "CastSpell" {
        board.move_to(subject(offer), Zone::Stack);
    }
    let offer = choose_mode(dialogue, &board, offer, playable)?;
    let mut play = Play { dialogue, board, state, offer, action: offer["action"].clone() };
    play.choose_x()?;
    play.pay_costs()?;
    play.choose_targets()?;
    Ok(play.action)
}

/// Argentum makes each mode of a spell an offer of its own. They were folded into one option.
fn choose_mode<'a>(
    dialogue: &mut Dialogue,
    board: &Board,
    offer: &'a Value,
    playable: &[&'a Value],
) -> Interruptible<&'a Value> {
    let is_mode =
        |other: &&Value| other["actionType"] == "CastSpellMode" && subject(other) == subject(offer);
    if !is_mode(&offer) {
        return Ok(offer);
    }
    let modes: Vec<&Value> = playable.iter().copied().filter(is_mode).collect();
    let texts: Vec<&str> = modes.iter().map(|mode| text(&mode["description"])).collect();
    let index = match OptionalCosts::among(texts.iter().copied(), board) {
        Some(costs) => costs.choose_without_declining(dialogue, board)?,
        None => steps::one_mode(dialogue, board, &texts)?,
    };
    Ok(modes[index])
}

struct Play<'a> {
    dialogue: &'a mut Dialogue,
    board: Board,
    state: &'a GameState,
    offer: &'a Value,
    action: Value,
}

impl Play<'_> {
    fn choose_x(&mut self) -> Interruptible<()> {
        if self.offer["hasXCost"] == true {
            let least = count(&self.offer["minX"]) as i64;
            let most = count(&self.offer["maxAffordableX"]) as i64;
            self.action["xValue"] = steps::number(self.dialogue, &self.board, least..=most)?.into();
        }
        Ok(())
    }

    fn pay_costs(&mut self) -> Interruptible<()> {
        let payment = self.additional_payment()?;
        match text(&self.action["type"]) {
            "CastSpell" if !payment.is_empty() => {
                self.action["additionalCostPayment"] = payment.into()
            }
            "ActivateAbility" if !payment.is_empty() => self.action["costPayment"] = payment.into(),
            "TurnFaceUp" => {
                self.action["costTargetIds"] = payment.into_values().next().unwrap_or(json!([]))
            }
            "CrewVehicle" => self.action["crewCreatures"] = self.tap_for_power()?.into(),
            "SaddleMount" => self.action["saddleCreatures"] = self.tap_for_power()?.into(),
            _ => {}
        }
        Ok(())
    }

    fn additional_payment(&mut self) -> Interruptible<Map<String, Value>> {
        let cost = additional_cost(self.offer, &self.board);
        let mut payment = Map::new();
        for fields in COSTS {
            let candidates = texts(&cost[fields.candidates]);
            if candidates.is_empty() {
                continue;
            }
            let due = count(&cost[fields.count]);
            let least = if cost["costType"] == "SacrificeForCostReduction" { 0 } else { due };
            let kind = steps::selection_kind(fields.payment);
            let paid = steps::cards(self.dialogue, &self.board, &kind, &candidates, least..=due)?;
            if kind == Kind::Discard {
                paid.iter().for_each(|id| self.board.move_to(id, Zone::Graveyard));
            }
            payment.insert(fields.payment.into(), paid.into());
        }
        Ok(payment)
    }

    /// Picks creatures one at a time, until they have the power that crewing or saddling takes.
    fn tap_for_power(&mut self) -> Interruptible<Vec<String>> {
        let required = count(&self.offer["tapForPowerRequired"]) as i64;
        let mut left = fields(&self.offer["tapForPowerCreatures"], "entityId");
        let mut tapped = Vec::new();
        let mut total_power = 0;
        while total_power < required {
            let mut picked = steps::cards(self.dialogue, &self.board, &Kind::Select, &left, 1..=1)?;
            let creature = picked.pop().ok_or(Interruption::DeadEnd)?;
            let (power, _) = self.board.card(&creature).size();
            total_power += power;
            left.retain(|id| *id != creature);
            tapped.push(creature);
        }
        Ok(tapped)
    }

    fn choose_targets(&mut self) -> Interruptible<()> {
        let offer = self.offer;
        let requirements = list(&offer["targetRequirements"]);
        let mut ids = Vec::new();
        // An offer with a single requirement may have its fields itself.
        if requirements.is_empty() && offer["requiresTargets"] == true {
            ids = self.meet_requirement(offer, "targetCount")?;
        }
        for requirement in requirements {
            ids.extend(self.meet_requirement(requirement, "maxTargets")?);
        }
        if ids.is_empty() {
            return Ok(());
        }
        self.action["targets"] = ids.iter().map(|id| self.target(id)).collect();
        if offer["requiresDamageDistribution"] == true {
            let damage = count(&offer["totalDamageToDistribute"]);
            self.action["damageDistribution"] = divide_evenly(damage, &ids, |_| usize::MAX);
        }
        Ok(())
    }

    fn meet_requirement(
        &mut self,
        requirement: &Value,
        maximum_field: &str,
    ) -> Interruptible<Vec<String>> {
        let candidates = texts(&requirement["validTargets"]);
        let count = range(requirement, "minTargets", maximum_field);
        steps::targets(self.dialogue, &self.board, &candidates, count, true)
    }

    fn target(&self, id: &str) -> Value {
        if self.board.player(id).is_some() {
            return json!({"type": "Player", "playerId": id});
        }
        match self.state.zone_of(id).filter(|zone| zone.zone_type != "Battlefield") {
            None => json!({"type": "Permanent", "entityId": id}),
            Some(zone) if zone.zone_type == "Stack" => {
                json!({"type": "Spell", "spellEntityId": id})
            }
            Some(zone) => json!({
                "type": "Card", "cardId": id, "ownerId": zone.owner_id, "zone": zone.zone_type,
            }),
        }
    }
}
