//! Adds to a duel's board what a simulator needs to rebuild the position.

use serde_json::Value;

use super::board::{entry_id, floating};
use super::frames::{
    EffectView, ObjectId, ObjectView, Snapshot, StackEntry, board_id, side, target_id,
};
use super::history::Traits;
use super::memory::Memory;
use super::situation::Prompt;
use super::wording::keyword_name;
use crate::engines::board::Board;
use crate::engines::cards;
use crate::engines::details::{colors_unlike_cost, marks, unless_empty};
use crate::engines::json::text;
use crate::protocol::{Card, Combat, LastingEffect, Player, Status, Step, Target, Text, Until};

pub struct Detailer<'a> {
    pub snapshot: &'a Snapshot,
    pub memory: &'a Memory,
    pub seat: u8,
    /// The pilot chose the alternative cost of the spell that it is casting.
    pub pays_alternative: bool,
    pub board: &'a mut Board,
}

pub fn add(prompt: &Prompt, board: &mut Board) {
    let Prompt { snapshot, memory, seat, plays, .. } = *prompt;
    let pays_alternative = plays.pays_alternative() == Some(true);
    let mut detailer = Detailer { snapshot, memory, seat, pays_alternative, board };
    detailer.add_players();
    snapshot.battlefield.iter().for_each(|view| detailer.add_permanent(view));
    snapshot.exile.iter().for_each(|view| detailer.add_exiled(view));
    detailer.add_plays();
    let effects = snapshot.history.effects.iter().filter_map(|view| detailer.effect(view));
    board.status.effects = effects.collect();
    if snapshot.history.first_strike {
        board.status.step = Some(Step::FirstStrikeDamage);
    }
}

impl Detailer<'_> {
    /// The id that a pilot sees. A spell has that of its entry on the stack.
    pub fn refer(&mut self, id: ObjectId) -> Option<Value> {
        let place = self.snapshot.stack.iter().position(|entry| entry.id == id);
        self.board.refer(&place.map_or_else(|| id.to_string(), entry_id))
    }

    pub fn target(&mut self, target: &Value) -> Option<Target> {
        match self.board.player(&target_id(target)?) {
            Some(player) => Some(Target::Player(player)),
            None => self.refer(target["Object"].as_u64()?).map(Target::Card),
        }
    }

    pub fn player(&self, seat: &Value) -> Option<Player> {
        seat.as_u64().map(|seat| side(seat as u8, self.seat))
    }

    fn add_players(&mut self) {
        let status = &mut self.board.status;
        self.memory.tallies.fill(status);
        for player in &self.snapshot.players {
            let room = self.memory.rooms.get(&player.id).map(|name| name.clone().into());
            if player.id == self.seat {
                (status.counters, status.room) = (player.counters.clone(), room);
            } else {
                (status.opponent.counters, status.opponent.room) = (player.counters.clone(), room);
                status.opponent.mana_pool = floating(&player.mana_pool);
                status.opponent.passed = self.snapshot.has_just_passed(player.id);
            }
        }
    }

    fn add_permanent(&mut self, view: &ObjectView) {
        let (snapshot, id) = (self.snapshot, view.object_id.to_string());
        let traits = snapshot.traits(view);
        let is_hidden = view.is_hidden_from(self.seat);
        let mut status = Status::default();
        status.owner = (view.owner != view.controller).then(|| side(view.owner, self.seat));
        let arrival = traits.and_then(|traits| traits.entered_battlefield_turn);
        status.arrived = arrival.or(self.memory.on_battlefield.turn_of(&id)) == Some(snapshot.turn);
        status.newly_controlled = traits
            .map_or_else(|| self.memory.is_new(view, snapshot), |traits| traits.summoning_sick);
        status.marks = self.marks(view, traits.unwrap_or(&Traits::default()));
        let traits = traits.filter(|_| !is_hidden);
        if let Some(traits) = traits {
            status.chosen = traits.chosen_attributes.iter().filter_map(chosen).collect();
            let has = |name: &str, _| traits.color.iter().any(|it| it.eq_ignore_ascii_case(name));
            status.colors = colors_unlike_cost(&view.mana_cost.symbols(), has);
            let described = |&index: &usize| view.ability_text(index).unwrap_or_default().into();
            status.used = view.history.used.iter().map(described).collect();
        }
        let combat = self.combat(view);
        if let Some(card) = self.board.card_mut(&id) {
            card.play = traits.map(super::casts::as_cast).and_then(unless_empty);
            card.status = unless_empty(status);
            card.combat = combat.map(Box::new);
        }
    }

    fn marks(&self, view: &ObjectView, traits: &Traits) -> Vec<Text> {
        let is_held_down = |effect: &EffectView| {
            let is_affected = effect.affects.iter().any(|it| it["Object"] == view.object_id);
            is_affected && effect.stops_untapping && effect.until == Some(Until::NextTurn)
        };
        marks([
            ("prepared", !traits.prepared.is_null()),
            ("monstrous", traits.monstrous),
            ("renowned", traits.is_renowned),
            ("saddled", traits.is_saddled),
            ("suspected", traits.is_suspected),
            ("solved", traits.case_state["is_solved"] == true),
            ("goaded", !traits.goaded_by.is_empty()),
            ("skips_untap", self.snapshot.history.effects.iter().any(is_held_down)),
            ("transformed", traits.transformed),
            ("face_down", view.face_down),
            ("attacked", view.history.attacked),
        ])
    }

    fn combat(&mut self, view: &ObjectView) -> Option<Combat> {
        let mut combat = Combat::default();
        let blocking = if let Some(part) = &view.history.combat {
            combat.attacking = !part.defender.is_null();
            combat.blocked = part.blocked;
            combat.defender = board_id(&part.defender).and_then(|id| self.board.refer(&id));
            &part.blocking
        } else if view.traits.is_none() && (view.attacking || !view.blocking.is_empty()) {
            combat.attacking = view.attacking;
            combat.blocked = view.attacking && self.memory.blocked.contains(&view.object_id);
            &view.blocking
        } else {
            return None;
        };
        combat.blocking = blocking.iter().filter_map(|&id| self.refer(id)).collect();
        Some(combat)
    }

    fn add_exiled(&mut self, view: &ObjectView) {
        let (snapshot, id) = (self.snapshot, view.object_id.to_string());
        let arrival = self.memory.in_exile.turn_of(&id).unwrap_or_default();
        let mut status = Status::default().with_arrived(arrival == snapshot.turn);
        let is_permanent =
            |id: &ObjectId| snapshot.battlefield.iter().any(|it| it.object_id == *id);
        status.exiled_by = view.history.exiler.filter(is_permanent).and_then(|id| self.refer(id));
        for permission in snapshot.traits(view).iter().flat_map(|it| &it.casting_permissions) {
            match text(&permission["type"]) {
                "Plotted" => status.marks.push("plotted".into()),
                "Foretold" => status.marks.push("foretold".into()),
                "WarpExile" => status.marks.push("warped".into()),
                "AdventureCreature" => status.marks.push("on_adventure".into()),
                "PlayFromExile" => {
                    let player = permission["granted_to"].as_u64().map(|seat| seat as u8);
                    let until = duration(&permission["duration"]);
                    status.playable = Some(self.as_of_now(until, player, arrival));
                }
                _ => {}
            }
        }
        let waits_for_it = |effect: &EffectView| effect.source_id == Some(view.object_id);
        if view.oracle_text.contains("Rebound") && snapshot.history.effects.iter().any(waits_for_it)
        {
            status.marks.push("rebound".into());
        }
        if let Some(card) = self.board.card_mut(&id) {
            card.status = unless_empty(status);
        }
    }

    /// The end of a player's next turn is the end of this one, once that turn has begun.
    fn as_of_now(&self, until: Until, player: Option<u8>, made_in: u32) -> Until {
        let has_begun = player == Some(self.snapshot.active_player) && made_in < self.snapshot.turn;
        if until == Until::EndOfNextTurn && has_begun { Until::EndOfTurn } else { until }
    }

    /// `None` if all that it was about has gone.
    fn effect(&mut self, view: &EffectView) -> Option<LastingEffect> {
        let mut effect = LastingEffect::default();
        effect.affects = view.affects.iter().filter_map(|it| self.target(it)).collect();
        if effect.affects.is_empty() && !view.affects.is_empty() {
            return None;
        }
        effect.source = match &view.made_by {
            Some(entry) => {
                let play = self.play(entry);
                self.source_card(entry).with_play(unless_empty(play))
            }
            None => self.source_card(&StackEntry::of(view.source_id.unwrap_or_default(), "")),
        };
        let is_no_card = view.made_by.as_ref().is_some_and(|entry| entry.source.is_none());
        if is_no_card && effect.source.name == cards::hidden().name && !view.source_name.is_empty()
        {
            effect.source.name = view.source_name.clone().into();
        }
        let controller = view.controller.or(view.made_by.as_ref().map(|entry| entry.controller));
        effect.kind = view.kind.clone();
        effect.controller = controller.map(|seat| side(seat, self.seat));
        effect.until = view.until.clone().map(|it| self.as_of_now(it, controller, view.turn));
        (effect.power, effect.toughness) = (view.power, view.toughness);
        effect.keywords = cards::keywords(view.keywords.iter().filter_map(keyword_name));
        effect.colors = view.colors.clone();
        effect.amount = view.amount;
        Some(effect)
    }

    /// The card behind an entry of the stack, which may have left the game since.
    pub fn source_card(&self, entry: &StackEntry) -> Card {
        let on_board = self.board.object(&entry.source_id.to_string());
        match &entry.source {
            Some(view) if view.is_hidden_from(self.seat) => cards::hidden(),
            Some(view) => view.face_up(),
            None => on_board.map_or_else(cards::hidden, |it| cards::unmarked(&it.card)),
        }
    }
}

fn chosen(attribute: &Value) -> Option<Text> {
    Some(attribute["value"].as_str()?.to_lowercase().into())
}

fn duration(value: &Value) -> Until {
    match keyword_name(value).as_deref() {
        Some("until end of turn") => Until::EndOfTurn,
        Some("until end of next turn of") => Until::EndOfNextTurn,
        Some("until next turn of") => Until::NextTurn,
        Some("until next step of") => Until::NextEndStep,
        Some("until host leaves play") => Until::SourceLeaves,
        _ => Until::Forever,
    }
}
