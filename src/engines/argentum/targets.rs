//! Argentum's requirements for targets, with the limits that it leaves the client to apply.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::frames::{CardView, GameState};
use crate::engines::board::Board;
use crate::engines::dialogue::{Dialogue, Interruptible};
use crate::engines::json::{count, limit, list, text, texts};
use crate::engines::steps;

pub struct Requirement<'a> {
    /// Argentum's own account of it.
    fields: &'a Value,
    candidates: Vec<String>,
    least: usize,
    pub most: usize,
}

impl<'a> Requirement<'a> {
    /// Those of a legal action, once X is chosen. A lone one has its fields in the offer itself,
    /// under other names.
    pub fn all_of(offer: &'a Value, state: &GameState, x: Option<usize>) -> Vec<Self> {
        let listed = list(&offer["targetRequirements"]);
        let read = |fields: &'a Value, most: &str, prefix: &str| {
            let mut requirement = Self::new(fields, &fields["validTargets"], most);
            x.inspect(|&x| requirement.limit_by_x(state, x, prefix));
            requirement
        };
        if listed.is_empty() && offer["requiresTargets"] == true {
            return vec![read(offer, "targetCount", "xConstrainsTarget")];
        }
        listed.iter().map(|fields| read(fields, "maxTargets", "xConstrains")).collect()
    }

    pub fn of_decision(fields: &'a Value, candidates: &Value) -> Self {
        Self::new(fields, candidates, "maxTargets")
    }

    fn new(fields: &'a Value, candidates: &Value, most: &str) -> Self {
        let (least, most) = (count(&fields["minTargets"]), count(&fields[most]));
        Self { fields, candidates: texts(candidates), least, most }
    }

    fn limit_by_x(&mut self, state: &GameState, x: usize, prefix: &str) {
        let limits = |what: &str| self.fields[format!("{prefix}{what}")] == true;
        let fits = |card: &CardView| {
            let mana_value = card.mana_value as usize;
            (!limits("ManaValue") || mana_value <= x)
                && (!limits("ManaValueExactly") || mana_value == x)
                && (!limits("Power") || card.power == x.try_into().ok())
        };
        self.candidates.retain(|id| fits(state.view(id)));
        if limits("Count") {
            self.most = x;
            self.least = self.least.min(x);
        }
    }

    pub fn can_be_met(&self) -> bool {
        self.candidates.len() >= self.least
    }

    /// `earlier` are the targets of the same spell's other requirements.
    pub fn meet(
        mut self,
        dialogue: &mut Dialogue,
        board: &Board,
        state: &GameState,
        earlier: &[String],
        allows_cancel: bool,
    ) -> Interruptible<Vec<String>> {
        let description = text(&self.fields["description"]).to_lowercase();
        if description.split(' ').any(|word| ["another", "other", "second"].contains(&word)) {
            self.candidates.retain(|id| !earlier.contains(id));
        }
        // Where nothing limits them together, the pilot is told how many picks are left.
        if self.go_together(state, board, &self.candidates) {
            let count = self.least..=self.most;
            return steps::targets(dialogue, board, &self.candidates, count, allows_cancel);
        }
        let mut picked: Vec<String> = Vec::new();
        while picked.len() < self.most {
            let fits = |id: &&String| {
                let together = [&picked, std::slice::from_ref(*id)].concat();
                !picked.contains(id) && self.go_together(state, board, &together)
            };
            let left: Vec<String> = self.candidates.iter().filter(fits).cloned().collect();
            let least = usize::from(picked.len() < self.least);
            match steps::targets(dialogue, board, &left, least..=1, allows_cancel)?.pop() {
                Some(id) => picked.push(id),
                None => break,
            }
        }
        Ok(picked)
    }

    fn go_together(&self, state: &GameState, board: &Board, ids: &[String]) -> bool {
        let asks = |field: &str| self.fields[field] == true;
        let distinct =
            |key: &dyn Fn(&String) -> String| ids.iter().map(key).collect::<BTreeSet<_>>().len();
        let mana_value: usize = ids.iter().map(|id| state.view(id).mana_value as usize).sum();
        mana_value <= limit(&self.fields["totalManaValueAtMost"])
            && (!asks("sameOwner") || distinct(&|id| state.view(id).owner_id.clone()) <= 1)
            && (!asks("differentNames") || distinct(&|id| board.card(id).name.into()) == ids.len())
            && (!asks("differentControllers")
                || distinct(&|id| state.view(id).controller_id.clone()) == ids.len())
    }
}

/// As an action names it.
pub fn chosen_target(state: &GameState, id: &str) -> Value {
    if state.player_view(id).is_some() {
        return json!({"type": "Player", "playerId": id});
    }
    match state.zone_of(id).filter(|zone| zone.zone_type != "Battlefield") {
        None => json!({"type": "Permanent", "entityId": id}),
        Some(zone) if zone.zone_type == "Stack" => json!({"type": "Spell", "spellEntityId": id}),
        Some(zone) => json!({
            "type": "Card", "cardId": id, "ownerId": zone.owner_id, "zone": zone.zone_type,
        }),
    }
}
