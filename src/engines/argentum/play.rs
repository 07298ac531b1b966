//! Fills in a chosen action's mode, X, costs and targets, from the lists that come with its offer.

use serde_json::Value;

use super::costs::{self, Payer};
use super::frames::GameState;
use super::mana::Purse;
use super::payment::Bill;
use super::selection::{ask_in_play, number_in_play};
use super::targets::{Requirement, chosen_target};
use crate::card_text::oracle::mana_value;
use crate::engines::board::{Board, Zone};
use crate::engines::damage;
use crate::engines::dialogue::{Dialogue, Interruptible, Interruption, Offer};
use crate::engines::json::{count, text};
use crate::engines::optional_costs::OptionalCosts;
use crate::engines::steps::{MOST_NUMBERS, mode_option};
use crate::protocol::Kind;

/// The id of the card that an offer plays or activates.
pub fn subject(offer: &Value) -> &str {
    let fields = ["cardId", "sourceId", "vehicleId", "mountId", "roomId"];
    fields.iter().find_map(|field| offer["action"][field].as_str()).unwrap_or_default()
}

/// The actions to submit for this `offer`: any mana abilities that it needs, and then its own.
pub fn complete<'a>(
    dialogue: &mut Dialogue,
    mut board: Board,
    state: &'a GameState,
    purse: &Purse<'a>,
    offer: &'a Value,
    playable: &[&'a Value],
) -> Interruptible<Vec<Value>> {
    board.set_source(subject(offer));
    board.status.mana_due = mana_value(text(&offer["manaCostString"]));
    if offer["action"]["type"] == "CastSpell" {
        board.move_to(subject(offer), Zone::Stack);
    }
    let offer = choose_mode(dialogue, &board, offer, playable)?;
    let x = choose_x(dialogue, &board, state, purse, offer)?;
    let bill = Bill::new(offer, state, purse, x.unwrap_or(0));
    let mut play = Play { dialogue, board, state, offer, x, bill, spent: Vec::new() };
    play.actions()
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
    let texts = || modes.iter().map(|mode| text(&mode["description"]));
    if let Some(costs) = OptionalCosts::among(texts(), board) {
        return Ok(modes[costs.choose_without_declining(dialogue, board)?]);
    }
    let offers = texts().zip(&modes).map(|(text, &mode)| Offer::new(mode_option(text), mode));
    ask_in_play(dialogue, Kind::Mode, board.state(), offers.collect())
}

/// Only values that can be paid, and that leave something to target, are offered.
fn choose_x(
    dialogue: &mut Dialogue,
    board: &Board,
    state: &GameState,
    purse: &Purse,
    offer: &Value,
) -> Interruptible<Option<usize>> {
    if offer["hasXCost"] != true {
        return Ok(None);
    }
    let least = count(&offer["minX"]);
    let is_possible = |&x: &usize| {
        let bill = Bill::new(offer, state, purse, x);
        (x == least || bill.is_plain() || bill.can_be_paid())
            && Requirement::all_of(offer, state, Some(x)).iter().all(Requirement::can_be_met)
    };
    let values = (least..=count(&offer["maxAffordableX"])).take(MOST_NUMBERS as usize);
    number_in_play(dialogue, board, values.filter(is_possible)).map(Some)
}

struct Play<'a, 'b> {
    dialogue: &'b mut Dialogue,
    board: Board,
    state: &'a GameState,
    offer: &'a Value,
    x: Option<usize>,
    bill: Bill<'a>,
    spent: Vec<String>,
}

impl<'a> Play<'a, '_> {
    fn actions(&mut self) -> Interruptible<Vec<Value>> {
        let offer = self.offer;
        let mut action = offer["action"].clone();
        if let Some(x) = self.x {
            action["xValue"] = x.into();
        }
        if costs::depends_on_targets(offer) {
            let targets = self.choose_targets(&mut action)?;
            self.payer().pay(offer, &mut action, &targets)?;
        } else {
            self.payer().pay(offer, &mut action, &[])?;
            self.choose_targets(&mut action)?;
        }
        self.bill.choose_stand_ins(self.dialogue, &self.board)?;
        self.bill.fill_in(&mut action);

        let mut actions = Vec::new();
        // They pay for the play, so they have nothing of their own to keep payable.
        let mana_abilities = self.bill.mana_abilities();
        self.bill.set_cost("");
        for (ability, mut activation) in mana_abilities {
            self.payer().pay(ability, &mut activation, &[])?;
            actions.push(activation);
        }
        actions.push(action);
        Ok(actions)
    }

    fn payer(&mut self) -> Payer<'a, '_> {
        let Self { dialogue, board, bill, spent, .. } = self;
        Payer { dialogue, board, bill, spent }
    }

    fn choose_targets(&mut self, action: &mut Value) -> Interruptible<Vec<String>> {
        let offer = self.offer;
        let is_divided = offer["requiresDamageDistribution"] == true;
        let damage = offer["totalDamageToDistribute"].as_u64().map(|it| it as usize).or(self.x);
        let damage = damage.filter(|_| is_divided);
        let surcharge = text(&offer["manaCostPerExtraTarget"]);
        let mut ids = Vec::new();
        for mut requirement in Requirement::all_of(offer, self.state, self.x) {
            requirement.most = requirement.most.min(damage.unwrap_or(usize::MAX));
            if !surcharge.is_empty() {
                requirement.most = requirement.most.min(self.affordable_targets(surcharge));
            }
            let chosen = requirement.meet(self.dialogue, &self.board, self.state, &ids, true)?;
            ids.extend(chosen);
        }
        if ids.is_empty() {
            return Ok(ids);
        }
        self.bill.add_cost(&surcharge.repeat(ids.len() - 1));
        if !self.bill.keep(&ids) {
            return Err(Interruption::DeadEnd);
        }
        action["targets"] = ids.iter().map(|id| chosen_target(self.state, id)).collect();
        if let Some(damage) = damage {
            action["damageDistribution"] =
                damage::divide(self.dialogue, &self.board, damage..=damage, &ids, 1, |_| damage)?;
        }
        Ok(ids)
    }

    /// For a spell that costs more for each target beyond the first.
    fn affordable_targets(&self, surcharge: &str) -> usize {
        let mut bill = self.bill.clone();
        let is_affordable = |_: &i64| {
            bill.add_cost(surcharge);
            bill.can_be_paid()
        };
        1 + (1..MOST_NUMBERS).take_while(is_affordable).count()
    }
}
