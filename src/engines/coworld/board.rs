//! The host's state as a board. An object's id on it is its number, written out.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::frames::{ObjectId, ObjectView, Snapshot};
use super::mana;
use super::memory::Memory;
use crate::card_text::oracle::mana_value;
use crate::engines::board::{Board, Object, PlayerIds, Zone};
use crate::engines::cards::{face_down, non_empty, unmarked};
use crate::engines::draws;
use crate::engines::json::list;
use crate::engines::turns::own_turn;
use crate::protocol::{Card, ManaPool, Phase, State};

pub fn current(snapshot: &Snapshot, seat: u8, memory: &Memory) -> Board {
    let reader = Reader { snapshot, seat, memory };
    // Phase names players by seat, never by an id.
    let mut board = Board::new(reader.status(), PlayerIds::default(), reader.objects());
    if matches!(snapshot.phase.as_str(), "CombatDamage" | "EndCombat") {
        board.clear_combat_marks();
    }
    reader.reveal_cards_in_no_zone(&mut board);
    reader.add_stack(&mut board);
    if let Some(source) = snapshot.source_id().map(|id| id.to_string()) {
        // A source that the player cannot see still asks, as a hidden card.
        board.reveal(&source, &board.card(&source));
        board.set_source(&source);
    }
    board.pending_draws = Some(reader.pending_draws(&board));
    board
}

struct Reader<'a> {
    snapshot: &'a Snapshot,
    seat: u8,
    memory: &'a Memory,
}

impl Reader<'_> {
    fn status(&self) -> State {
        let Self { snapshot, seat, memory } = *self;
        let mut status = State::default();
        status.active = snapshot.active_player == seat;
        status.turn =
            if snapshot.is_mulligan() { 1 } else { own_turn(snapshot.turn, status.active) };
        status.phase = phase(&snapshot.phase);
        status.blocks_declared =
            snapshot.phase == "DeclareBlockers" && snapshot.waiting_for.tag != "DeclareBlockers";
        status.block_limit = Some(1);
        status.land_played = memory.land_played;
        status.cards_drawn = memory.cards_drawn;
        status.spells_cast = memory.spells_cast;
        status.mulligans = memory.mulligans;
        status.mana_due = mana_due(snapshot);
        if let Some(own) = snapshot.player(seat) {
            let mut floating = BTreeMap::new();
            for unit in &own.mana_pool.mana {
                *floating.entry(mana::symbol(&unit.color)).or_default() += 1;
            }
            status.mana_pool = ManaPool::of(floating);
            status.life = own.life;
        }
        if let Some(opponent) = snapshot.players.iter().find(|player| player.id != seat) {
            status.opponent.life = opponent.life;
            status.opponent.hand_size = opponent.hand.len() as u32;
        }
        status
    }

    fn objects(&self) -> Vec<Object> {
        let object = |view: &ObjectView, zone, holder: u8| Object {
            id: view.object_id.to_string(),
            zone,
            is_own: holder == self.seat,
            card: self.card(view, zone),
        };
        let Snapshot { battlefield, players, exile, .. } = self.snapshot;
        let mut objects = Vec::new();
        objects.extend(battlefield.iter().map(|it| object(it, Zone::Battlefield, it.controller)));
        for player in players {
            objects.extend(player.hand.iter().map(|it| object(it, Zone::Hand, player.id)));
            objects
                .extend(player.graveyard.iter().map(|it| object(it, Zone::Graveyard, player.id)));
        }
        objects.extend(exile.iter().map(|it| object(it, Zone::Exile, it.owner)));
        objects
    }

    fn card(&self, view: &ObjectView, zone: Zone) -> Card {
        let is_hidden = view.is_hidden() || (view.face_down && view.controller != self.seat);
        let is_creature = zone == Zone::Battlefield && view.type_line.contains("Creature");
        // The host sends a hidden card's real type line, cost and size. Of these, a player may know
        // only the size of a creature on the battlefield.
        let mut card = if is_hidden { face_down(is_creature) } else { self.face_up(view) };
        if is_creature || !is_hidden {
            card.power = view.power;
            card.toughness = view.toughness;
        }
        card.tapped = view.tapped;
        card.summoning_sick = is_creature && self.is_summoning_sick(view);
        card.attacking = view.attacking;
        card.blocking = view.blocking.first().map(|attacker| attacker.to_string().into());
        card.counters = BTreeMap::deserialize(&view.counters).unwrap_or_default();
        card
    }

    fn face_up(&self, view: &ObjectView) -> Card {
        let mut card = Card::named(view.name.clone());
        card.type_line = non_empty(&view.type_line);
        card.mana_cost = non_empty(&view.mana_cost.symbols());
        card.oracle_text = non_empty(&view.oracle_text);
        // The host does not say why a card is in exile, so one that has plot is taken as plotted.
        if view.oracle_text.contains("Plot {") {
            let id = view.object_id.to_string();
            card.plotted = self.memory.in_exile.plotted(&id, self.snapshot.turn);
        }
        card
    }

    fn is_summoning_sick(&self, view: &ObjectView) -> bool {
        let is_controllers_turn = self.snapshot.active_player == view.controller;
        let controllers_last_turn =
            self.snapshot.turn.saturating_sub((!is_controllers_turn).into());
        let arrival = self.memory.on_battlefield.turn_of(&view.object_id.to_string());
        arrival.is_some_and(|turn| turn >= controllers_last_turn.max(1))
    }

    /// Prompts and the stack can name cards that are in none of the frame's zones.
    fn reveal_cards_in_no_zone(&self, board: &mut Board) {
        for (id, card) in &self.memory.revealed {
            board.reveal(&id.to_string(), card);
        }
        let stack_sources = self.snapshot.stack.iter().flat_map(|entry| &entry.source);
        for view in stack_sources.chain(self.memory.permanents_seen.values()) {
            let id = view.object_id.to_string();
            if board.object(&id).is_none() {
                board.reveal(&id, &self.card(view, Zone::Elsewhere));
            }
        }
    }

    fn add_stack(&self, board: &mut Board) {
        for entry in &self.snapshot.stack {
            self.add_stack_entry(board, entry.source_id, entry.controller, entry.is_spell());
        }
        if let Some(spell) = self.resolving_spell() {
            self.add_stack_entry(board, spell.object_id, spell.controller, true);
        }
    }

    /// An entry is an object of its own, because one card can be the source of several.
    fn add_stack_entry(&self, board: &mut Board, source: ObjectId, controller: u8, is_spell: bool) {
        let source = source.to_string();
        board.add(Object {
            id: format!("stack {}", board.objects_in(Zone::Stack).count()),
            zone: Zone::Stack,
            is_own: controller == self.seat,
            card: unmarked(&board.card(&source)).with_ability(!is_spell),
        });
        // Phase also lists a spell in its old zone while it is cast, and in its next one while it
        // resolves. A request has it on the stack alone.
        if is_spell {
            board.move_with_marks(&source, Zone::Elsewhere);
        }
    }

    /// Phase takes a spell off the stack before it asks the questions of its resolution.
    fn resolving_spell(&self) -> Option<&ObjectView> {
        let snapshot = self.snapshot;
        let source = snapshot.object(snapshot.source_id()?)?;
        let is_spell = ["Instant", "Sorcery"].iter().any(|word| source.type_line.contains(word));
        let is_yet_to_be_cast = snapshot.pending_play().is_some()
            || matches!(snapshot.waiting_for.tag.as_str(), "CastOffer" | "MiracleReveal");
        let is_on_stack = snapshot.stack.iter().any(|entry| entry.source_id == source.object_id);
        (is_spell && !is_yet_to_be_cast && !is_on_stack).then_some(source)
    }

    /// Phase says which entries of the stack are triggers, and those are not counted: the draws in
    /// their source's text may belong to another of its abilities.
    fn pending_draws(&self, board: &Board) -> u32 {
        let card = |id: ObjectId| board.card(&id.to_string());
        let own = self.snapshot.stack.iter().filter(|entry| entry.controller == self.seat);
        let plays = own.filter(|entry| entry.kind.tag != "TriggeredAbility");
        let waiting: Vec<ObjectId> = plays.map(|entry| entry.source_id).collect();
        let source = self.snapshot.source_id().filter(|id| !waiting.contains(id));
        let by_source = source.map_or(0, |id| draws::after_discard(&card(id)));
        let by_waiting = waiting.iter().map(|&id| draws::on_resolving(&card(id)));
        by_waiting.fold(by_source, u32::saturating_add)
    }
}

/// Phase takes the mana last, after the other costs and the targets.
fn mana_due(snapshot: &Snapshot) -> u32 {
    let Some(play) = snapshot.pending_play() else { return 0 };
    let parts = list(&play["activation_cost"]["costs"]).iter();
    let costs = parts.filter(|part| part["type"] == "Mana").map(|part| &part["cost"]);
    costs.chain([&play["cost"]]).map(|cost| mana_value(&mana::symbols_of(cost))).sum()
}

fn phase(step: &str) -> Phase {
    match step {
        "Untap" | "Upkeep" => Phase::Upkeep,
        "Draw" => Phase::Draw,
        "PreCombatMain" => Phase::Main1,
        "PostCombatMain" => Phase::Main2,
        "End" | "Cleanup" => Phase::End,
        _ => Phase::Combat,
    }
}
