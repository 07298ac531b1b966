//! Priority: Argentum's actions as the protocol's options, with their blanks filled from its own lists.

use serde_json::{Map, Value, json};

use super::declarations::{attack, block};
use super::faults;
use super::frames::GameState;
use super::memory::Memory;
use crate::card_text::oracle::{CardFacts, mana_value};
use crate::engines::board::{Board, Zone};
use crate::engines::dialogue::{Asked, Dialogue, Stop};
use crate::engines::json::{count, fields, list, text, texts};
use crate::engines::steps::{self, OptionalCosts};
use crate::protocol::{Action, Choice, Kind, Objective, Via};

/// For each kind of cost: its candidates, how many it takes, and the field of the payment that names them.
const COSTS: [(&str, &str, &str); 6] = [
    ("validDiscardTargets", "discardCount", "discardedCards"),
    ("validSacrificeTargets", "sacrificeCount", "sacrificedPermanents"),
    ("validTapTargets", "tapCount", "tappedPermanents"),
    ("validBounceTargets", "bounceCount", "bouncedPermanents"),
    ("validExileTargets", "exileMinCount", "exiledCards"),
    ("validBeholdTargets", "beholdCount", "beheldCards"),
];

pub fn choose(dialogue: &mut Dialogue, memory: &Memory, offers: &[Value]) -> Asked<Value> {
    let (board, state) = (memory.board(), &memory.state);
    let of_type = |wanted: &str| offers.iter().find(|offer| offer["actionType"] == wanted);
    if let Some(offer) = of_type("DeclareAttackers") {
        return attack(
            dialogue,
            &board,
            &memory.late_returns.rightful(&offer["validAttackers"], &board),
            offer,
        );
    }
    if let Some(offer) = of_type("DeclareBlockers") {
        return block(
            dialogue,
            &board,
            state,
            &memory.late_returns.rightful(&offer["validBlockers"], &board),
            offer,
        );
    }
    let seen = board.state();
    let idle = dialogue.objective == Objective::Goldfish
        && (!seen.is_sorcery_time() || faults::must_attack_first(&seen));
    let playable = |offer: &&Value| {
        let payable = offer["isAffordable"] != false && offer["isManaAbility"] != true;
        offer["actionType"] == "PassPriority" || (!idle && payable && can_be_made(offer, &board))
    };
    let playable: Vec<&Value> = offers.iter().filter(playable).collect();
    let options = playable.iter().map(|&offer| (option(offer, &board, &playable), offer)).collect();
    let chosen = dialogue.ask(Kind::Main, seen, options)?;
    Play { dialogue, board, state, offer: chosen, action: chosen["action"].clone() }
        .complete(&playable)
}

fn subject(offer: &Value) -> &str {
    let fields = ["cardId", "sourceId", "vehicleId", "mountId", "roomId"];
    fields.iter().find_map(|field| offer["action"][field].as_str()).unwrap_or_default()
}

fn additional_cost(offer: &Value, board: &Board) -> Value {
    let advertised = Some(offer["additionalCostInfo"].clone()).filter(|cost| !cost.is_null());
    advertised.or_else(|| faults::unadvertised_cost(offer, board)).unwrap_or_default()
}

fn can_be_made(offer: &Value, board: &Board) -> bool {
    let cost = additional_cost(offer, board);
    let short = cost["costType"] == "SacrificePermanent"
        && list(&cost["validSacrificeTargets"]).len() < count(&cost["sacrificeCount"]);
    !short && !faults::is_stale_plot(offer, board)
}

fn option(offer: &Value, board: &Board, all: &[&Value]) -> Choice {
    let (id, action) = (subject(offer), &offer["action"]);
    let about = |action| Choice::with_card(action, board.label(id));
    let description = || Some(text(&offer["description"]).to_owned().into());
    match text(&action["type"]) {
        "PassPriority" => Choice::new(Action::Pass),
        "PlayLand" => about(Action::PlayLand),
        "PlotCard" => about(Action::Plot),
        "CastSpell" => {
            let via = match text(&action["alternativeCostType"]) {
                "FLASHBACK" => Some(Via::Flashback),
                _ if board.card(id).plotted.is_some() => Some(Via::Plot),
                _ => (action["useAlternativeCost"] == true).then_some(Via::Alternative),
            };
            let usual = ["CastSpell", "CastSpellMode", "CastSpellModal", "CastWithFlashback"]
                .contains(&text(&offer["actionType"]));
            let plain = (usual || action["alternativeCostType"] == "SELF_ALTERNATIVE")
                && action["faceIndex"].is_null();
            about(Action::Cast).with_via(via).with_text(description().filter(|_| !plain))
        }
        _ => {
            let siblings = all
                .iter()
                .filter(|other| subject(other) == id && other["actionType"] == offer["actionType"]);
            let place =
                siblings.clone().position(|other| *other == offer).filter(|_| siblings.count() > 1);
            let plain = place.is_none() && offer["actionType"] == "ActivateAbility";
            about(Action::Activate)
                .with_value(place.map(|place| place as i64))
                .with_text(description().filter(|_| !plain))
        }
    }
}

struct Play<'a> {
    dialogue: &'a mut Dialogue,
    board: Board,
    state: &'a GameState,
    offer: &'a Value,
    action: Value,
}

impl<'a> Play<'a> {
    fn complete(mut self, all: &[&'a Value]) -> Asked<Value> {
        let id = subject(self.offer);
        self.board.set_source(id);
        self.board.facts.mana_due = mana_value(text(&self.offer["manaCostString"]));
        if self.action["type"] == "CastSpell" {
            self.board.move_to(id, Zone::Stack);
        }
        if self.offer["actionType"] == "CastSpellMode" {
            let is_mode =
                |other: &&Value| other["actionType"] == "CastSpellMode" && subject(other) == id;
            self.choose_mode(&all.iter().copied().filter(is_mode).collect::<Vec<_>>())?;
        }
        if self.offer["hasXCost"] == true {
            let [least, most] =
                ["minX", "maxAffordableX"].map(|bound| count(&self.offer[bound]) as i64);
            self.action["xValue"] = steps::number(self.dialogue, &self.board, least..=most)?.into();
        }
        self.pay_costs()?;
        self.choose_targets()?;
        Ok(self.action)
    }

    /// Each mode is an offer of its own.
    fn choose_mode(&mut self, offers: &[&'a Value]) -> Asked<()> {
        let texts: Vec<&str> = offers.iter().map(|offer| text(&offer["description"])).collect();
        let index = match OptionalCosts::among(texts.iter().copied(), &self.board) {
            Some(costs) => costs.choose_without_declining(self.dialogue, &self.board)?,
            None => steps::one_mode(self.dialogue, &self.board, &texts)?,
        };
        (self.offer, self.action) = (offers[index], offers[index]["action"].clone());
        Ok(())
    }

    fn pay_costs(&mut self) -> Asked<()> {
        let cost = additional_cost(self.offer, &self.board);
        let mut payment = Map::new();
        for (candidates, amount, field) in
            COSTS.into_iter().filter(|(candidates, ..)| !list(&cost[candidates]).is_empty())
        {
            let due = count(&cost[amount]);
            let least = if cost["costType"] == "SacrificeForCostReduction" { 0 } else { due };
            let kind = steps::selection_kind(field);
            let paid = steps::cards(
                self.dialogue,
                &self.board,
                &kind,
                &texts(&cost[candidates]),
                least..=due,
            )?;
            if kind == Kind::Discard {
                paid.iter().for_each(|id| self.board.move_to(id, Zone::Graveyard));
            }
            payment.insert(field.into(), paid.into());
        }
        match text(&self.action["type"]) {
            "CastSpell" if !payment.is_empty() => {
                self.action["additionalCostPayment"] = payment.into()
            }
            "ActivateAbility" if !payment.is_empty() => self.action["costPayment"] = payment.into(),
            "TurnFaceUp" => {
                self.action["costTargetIds"] =
                    payment.into_iter().next().map_or(json!([]), |(_, ids)| ids)
            }
            "CrewVehicle" => self.action["crewCreatures"] = self.tap_for_power()?.into(),
            "SaddleMount" => self.action["saddleCreatures"] = self.tap_for_power()?.into(),
            _ => {}
        }
        Ok(())
    }

    fn tap_for_power(&mut self) -> Asked<Vec<String>> {
        let (mut left, mut tapped) =
            (fields(&self.offer["tapForPowerCreatures"], "entityId"), Vec::<String>::new());
        while tapped.iter().map(|id| self.board.card(id).size().0).sum::<i64>()
            < count(&self.offer["tapForPowerRequired"]) as i64
        {
            tapped.push(
                steps::cards(self.dialogue, &self.board, &Kind::Select, &left, 1..=1)?
                    .pop()
                    .ok_or(Stop::DeadEnd)?,
            );
            left.retain(|id| !tapped.contains(id));
        }
        Ok(tapped)
    }

    fn choose_targets(&mut self) -> Asked<()> {
        let offer = self.offer;
        let requirements = match list(&offer["targetRequirements"]) {
            [] if offer["requiresTargets"] == true => vec![(offer, "targetCount")],
            several => several.iter().map(|requirement| (requirement, "maxTargets")).collect(),
        };
        let mut ids = Vec::new();
        for (requirement, most) in requirements {
            let range = count(&requirement["minTargets"])..=count(&requirement[most]);
            ids.extend(steps::targets(
                self.dialogue,
                &self.board,
                &texts(&requirement["validTargets"]),
                range,
                true,
            )?);
        }
        if ids.is_empty() {
            return Ok(());
        }
        self.action["targets"] = ids.iter().map(|id| self.target(id)).collect();
        if offer["requiresDamageDistribution"] == true {
            self.action["damageDistribution"] =
                spread(count(&offer["totalDamageToDistribute"]), &ids, |_| usize::MAX);
        }
        Ok(())
    }

    fn target(&self, id: &str) -> Value {
        match self.state.zone_of(id).filter(|zone| zone.zone_type != "Battlefield") {
            _ if self.board.player(id).is_some() => json!({"type": "Player", "playerId": id}),
            None => json!({"type": "Permanent", "entityId": id}),
            Some(zone) if zone.zone_type == "Stack" => {
                json!({"type": "Spell", "spellEntityId": id})
            }
            Some(zone) => {
                json!({"type": "Card", "cardId": id, "ownerId": zone.owner_id, "zone": zone.zone_type})
            }
        }
    }
}

/// Divides an amount as evenly as each one's limit allows.
pub fn spread(amount: usize, ids: &[String], limit: impl Fn(&str) -> usize) -> Value {
    let rounds = (0..amount).flat_map(|round| ids.iter().map(move |id| (round, id)));
    let mut shares = Map::new();
    for (round, id) in rounds.filter(|(round, id)| *round < limit(id)).take(amount) {
        shares.insert(id.clone(), (round + 1).into());
    }
    shares.into()
}
