//! Actions that are built here. Phase lists only some attacks, blocks, picks and divisions, but
//! takes any that is legal. The Coworld host takes only what is listed.

use serde_json::{Value, json};

use super::frames::{board_id, object_ids, target_id};
use super::selections;
use super::situation::Prompt;
use crate::card_text::oracle::CardFacts;
use crate::engines::board::{Board, Zone};
use crate::engines::combat::{self, Attacker, BlockIds};
use crate::engines::damage::{self, Recipient};
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, list, range};
use crate::engines::steps;
use crate::protocol::Kind;

/// `None` where the listed actions are all that there are.
pub fn build(
    dialogue: &mut Dialogue,
    prompt: &Prompt,
    board: &Board,
) -> Interruptible<Option<Value>> {
    let waiting_for = &prompt.snapshot.waiting_for;
    let (data, listed) = (&waiting_for.data, &prompt.snapshot.legal_actions);
    let mut builder = Builder { dialogue, board, data, listed };
    Ok(Some(match waiting_for.tag.as_str() {
        "DeclareAttackers" => builder.attack()?,
        "DeclareBlockers" => builder.block()?,
        "AssignCombatDamage" if list(&data["blockers"]).len() > 1 && listed.len() == 1 => {
            builder.attackers_damage()?
        }
        "AssignBlockerDamage" => builder.blockers_damage()?,
        "DistributeAmong" => builder.division()?,
        "PhyrexianPayment" => builder.mana_or_life()?,
        "ProliferateChoice" | "TimeTravelChoice" => {
            let targets = builder.targets(&data["eligible"], 0, usize::MAX)?;
            action("SelectTargets", json!({"targets": targets}))
        }
        "RetargetChoice" if list(&data["current_targets"]).len() == 1 => {
            let targets = builder.targets(&data["legal_new_targets"], 1, 1)?;
            action("RetargetSpell", json!({"new_targets": targets}))
        }
        name => {
            let cards = builder.cards(name, &selections::kind(waiting_for))?;
            return Ok(cards.map(|ids| action("SelectCards", json!({"cards": numbers(&ids)}))));
        }
    }))
}

struct Builder<'a> {
    dialogue: &'a mut Dialogue,
    board: &'a Board,
    data: &'a Value,
    listed: &'a [Value],
}

impl Builder<'_> {
    /// Every listed declaration is legal, so what all of them have is required.
    fn required(&self, field: &str, key: impl Fn(&Value) -> Value) -> Vec<Value> {
        let keys = |action: &Value| list(&action["data"][field]).iter().map(&key).collect();
        let declarations: Vec<Vec<Value>> = self.listed.iter().map(keys).collect();
        let mut common = declarations.first().cloned().unwrap_or_default();
        common.retain(|part| declarations.iter().all(|other| other.contains(part)));
        common
    }

    fn attack(&mut self) -> Interruptible<Value> {
        let data = self.data;
        let mut able = ids(&data["valid_attacker_ids"]);
        able.retain(|id| data["attacker_constraints"][id]["kind"] != "CantAttack");
        let required = ids(&self.required("attacks", |pair| pair[0].clone()).into());
        let mut attacks = Vec::new();
        for id in combat::attackers(self.dialogue, self.board, &able, &required)? {
            let own_list = data["valid_attack_targets_by_attacker"].get(&id);
            let defenders = list(own_list.unwrap_or(&data["valid_attack_targets"]));
            let defender_ids: Vec<String> = defenders.iter().filter_map(board_id).collect();
            let mut board = self.board.clone();
            board.set_source(&id);
            let picked = steps::targets(self.dialogue, &board, &defender_ids, 1..=1, false)?;
            let defender = defenders.iter().find(|it| board_id(it).as_ref() == picked.first());
            attacks.push(json!([number(&id), defender]));
        }
        Ok(action("DeclareAttackers", json!({"attacks": attacks, "bands": []})))
    }

    fn block(&mut self) -> Interruptible<Value> {
        let data = self.data;
        let blockers = ids(&data["valid_blocker_ids"]);
        let attacker = |id: &String| {
            let can_block = |blocker: &&String| {
                ids(&data["valid_block_targets"][blocker.as_str()]).contains(id)
            };
            let fewest = &data["block_requirements"][id];
            Attacker {
                id: id.clone(),
                possible_blockers: blockers.iter().filter(can_block).cloned().collect(),
                fewest_blockers: count(fewest.get("count").unwrap_or(fewest)),
                most_blockers: usize::MAX,
            }
        };
        let opposing = self.board.objects_in(Zone::Battlefield).filter(|object| !object.is_own);
        let attackers: Vec<Attacker> = opposing.map(|object| attacker(&object.id)).collect();
        let pair =
            |pair: &Value| BlockIds { blocker: pair[0].to_string(), attacker: pair[1].to_string() };
        let required: Vec<_> =
            self.required("assignments", Value::clone).iter().map(pair).collect();
        let blocks = combat::blocks(self.dialogue, self.board, &attackers, &required)?;
        let pairs: Vec<_> =
            blocks.iter().map(|ids| [number(&ids.blocker), number(&ids.attacker)]).collect();
        Ok(action("DeclareBlockers", json!({"assignments": pairs})))
    }

    /// Phase's own division is right when every blocker dies, and places what tramples over.
    fn attackers_damage(&mut self) -> Interruptible<Value> {
        let blocker = |slot: &Value| Recipient {
            id: slot["blocker_id"].to_string(),
            lethal: count(&slot["lethal_minimum"]),
        };
        let blockers: Vec<Recipient> = list(&self.data["blockers"]).iter().map(blocker).collect();
        let mut division = self.listed[0].clone();
        let lethal_to_all: usize = blockers.iter().map(|blocker| blocker.lethal).sum();
        if lethal_to_all > count(&self.data["total_damage"]) {
            division["data"]["assignments"] = self.divide(blockers)?;
        }
        Ok(division)
    }

    fn blockers_damage(&mut self) -> Interruptible<Value> {
        let blocker = self.board.card(&self.data["blocker_id"].to_string());
        let attacker =
            |id: &String| Recipient::on(self.board, id, blocker.has_keyword("deathtouch"));
        let attackers = ids(&self.data["attackers"]).iter().map(attacker).collect();
        Ok(action("AssignBlockerDamage", json!({"assignments": self.divide(attackers)?})))
    }

    fn divide(&mut self, recipients: Vec<Recipient>) -> Interruptible<Value> {
        let total = count(&self.data["total_damage"]);
        let order = damage::kill_order(self.dialogue, self.board, recipients, total)?;
        let mut amounts = damage::amounts(&order, total);
        let over = total - amounts.iter().sum::<usize>();
        amounts.last_mut().into_iter().for_each(|last| *last += over);
        Ok(order.iter().zip(amounts).map(|(it, amount)| json!([number(&it.id), amount])).collect())
    }

    fn division(&mut self) -> Interruptible<Value> {
        let (targets, total) = (list(&self.data["targets"]), count(&self.data["total"]));
        let ids: Vec<String> = targets.iter().filter_map(target_id).collect();
        let shares = damage::divide(self.dialogue, self.board, total..=total, &ids, 1, |_| total)?;
        let share = |(target, id): (&Value, &String)| json!([target, count(&shares[id])]);
        let shares: Value = targets.iter().zip(&ids).map(share).collect();
        Ok(action("DistributeAmong", json!({"distribution": shares})))
    }

    fn mana_or_life(&mut self) -> Interruptible<Value> {
        let mut choices = Vec::new();
        for symbol in list(&self.data["shards"]) {
            let pays_life = match symbol["options"]["type"].as_str() {
                Some("ManaOrLife") => {
                    steps::one_mode(self.dialogue, self.board, &["pay mana", "pay 2 life"])? == 1
                }
                only => only == Some("LifeOnly"),
            };
            choices.push(json!({"type": if pays_life { "PayLife" } else { "PayMana" }}));
        }
        Ok(action("SubmitPhyrexianChoices", json!({"choices": choices})))
    }

    fn targets(&mut self, among: &Value, least: usize, most: usize) -> Interruptible<Vec<Value>> {
        let ids: Vec<String> = list(among).iter().filter_map(target_id).collect();
        let picked = steps::targets(self.dialogue, self.board, &ids, least..=most, false)?;
        let is_picked = |target: &&Value| target_id(target).is_some_and(|id| picked.contains(&id));
        Ok(list(among).iter().filter(is_picked).cloned().collect())
    }

    /// `None` where a condition on the whole choice is known only to Phase.
    fn cards(&mut self, prompt: &str, kind: &Kind) -> Interruptible<Option<Vec<String>>> {
        let data = self.data;
        let mut candidates = ids(&data["cards"]);
        let up_to = |most| if data["up_to"] == true { 0..=most } else { most..=most };
        let is_free = |condition: &Value| condition.is_null() || condition["type"] == "None";
        let sizes = match prompt {
            "ScryChoice" | "SurveilChoice" => {
                let all = 0..=candidates.len();
                let gone = steps::cards(self.dialogue, self.board, kind, &candidates, all)?;
                candidates.retain(|id| !gone.contains(id));
                return self.top_first(candidates).map(Some);
            }
            "DigChoice"
                if data["kept_destination"] == "Library"
                    && count(&data["keep_count"]) >= candidates.len() =>
            {
                return self.top_first(candidates).map(Some);
            }
            "DiscardChoice" | "DiscardToHandSize" | "ConniveDiscard" | "ChooseFromZoneChoice"
                if is_free(&data["unless_filter"]) && is_free(&data["constraint"]) =>
            {
                up_to(count(&data["count"]))
            }
            "SearchChoice" if is_free(&data["constraint"]) => {
                let most = count(&data["count"]);
                if data["allows_partial_find"] == true { 0..=most } else { up_to(most) }
            }
            "EffectZoneChoice" if data["up_to"] == true => range(data, "min_count", "count"),
            "EffectZoneChoice" => up_to(count(&data["count"])),
            "PayCost" if self.listed.len() > selections::COMPLETE_LIST => {
                candidates = ids(&data["choices"]);
                match data["kind"]["type"].as_str() {
                    Some("Sacrifice") => range(data, "min_count", "count"),
                    Some("Discard" | "ExileFromZone") => up_to(count(&data["count"])),
                    _ => return Ok(None),
                }
            }
            "ChooseUntapSubset" => {
                candidates = ids(&data["group"]);
                0..=count(&data["max"])
            }
            "MultiTargetSelection" => {
                let (among, sizes) =
                    (&data["legal_targets"], range(data, "min_targets", "max_targets"));
                return steps::targets(self.dialogue, self.board, &ids(among), sizes, false)
                    .map(Some);
            }
            _ => return Ok(None),
        };
        steps::cards(self.dialogue, self.board, kind, &candidates, sizes).map(Some)
    }

    /// The order of cards that go back on top of the library.
    fn top_first(&mut self, mut left: Vec<String>) -> Interruptible<Vec<String>> {
        let mut board = self.board.clone();
        let mut order = Vec::new();
        while !left.is_empty() {
            for next in steps::cards(self.dialogue, &board, &Kind::Select, &left, 1..=1)? {
                left.retain(|id| *id != next);
                board.move_to(&next, Zone::Picked);
                order.push(next);
            }
        }
        Ok(order)
    }
}

fn action(name: &str, data: Value) -> Value {
    json!({"type": name, "data": data})
}

fn ids(numbers: &Value) -> Vec<String> {
    object_ids(numbers).iter().map(u64::to_string).collect()
}

fn number(id: &str) -> Option<u64> {
    id.parse().ok()
}

fn numbers(ids: &[String]) -> Vec<u64> {
    ids.iter().filter_map(|id| number(id)).collect()
}
