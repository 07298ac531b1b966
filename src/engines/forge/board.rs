//! Forge's state as a board.

use super::frames::{CardView, StackObject, ZoneView};
use super::memory::Memory;
use crate::engines::board::{Board, Object, PlayerIds, Zone};
use crate::engines::cards::{self, Description};
use crate::engines::turns::own_turn;
use crate::protocol::{ManaPool, Phase, State};

pub fn current(memory: &Memory) -> Board {
    let view = &memory.view;
    let own = view.players.iter().find(|player| player.id == memory.player);
    let opponent = view.players.iter().find(|player| player.id != memory.player);
    let opposing_hands = view.zones_named("hand").filter(|zone| zone.owner_id != memory.player);
    let is_mulligan = view.turn == 0;

    let mut status = State::default();
    status.active = match memory.on_the_play {
        Some(on_the_play) if is_mulligan => on_the_play,
        _ => view.active_player_id == memory.player,
    };
    status.turn = if is_mulligan { 1 } else { own_turn(view.turn, status.active) };
    status.phase = phase(&view.step);
    status.blocks_declared = view.step == "combatDeclareBlockers";
    status.land_played = memory.land_played;
    status.cards_drawn = memory.cards_drawn;
    status.spells_cast = memory.spells_cast.len() as u32;
    status.mulligans = memory.mulligans;
    if let Some(own) = own {
        status.life = own.life;
        status.mana_pool = ManaPool::of(own.mana_pool.clone());
    }
    if let Some(opponent) = opponent {
        status.opponent.life = opponent.life;
    }
    status.opponent.hand_size = opposing_hands.map(|zone| zone.count).sum();

    let mut objects = Vec::new();
    for place in &view.zones {
        let present = place.cards.iter().filter(|card| !card.phased_out);
        objects.extend(present.map(|card| zone_object(memory, place, card)));
    }
    objects.extend(view.stack.iter().map(|entry| stack_object(memory, entry)));

    let players = PlayerIds {
        own: memory.player.clone(),
        opponent: opponent.map_or(String::new(), |player| player.id.clone()),
    };
    let mut board = Board::new(status, players, objects);
    if matches!(view.step.as_str(), "combatDamage" | "combatEnd") {
        board.clear_combat_marks();
    }
    board
}

fn zone_object(memory: &Memory, place: &ZoneView, view: &CardView) -> Object {
    let zone = match place.zone.as_str() {
        "hand" => Zone::Hand,
        "battlefield" => Zone::Battlefield,
        "graveyard" => Zone::Graveyard,
        "exile" => Zone::Exile,
        _ => Zone::Elsewhere,
    };
    let holder = if zone == Zone::Battlefield { &view.controller_id } else { &place.owner_id };
    let block = memory.view.combat_assignments.iter().find(|block| block["blockerId"] == view.id);
    let mut card = view.to_card(&memory.player);
    card.plotted = memory.plots.plotted(&view.id, memory.view.turn);
    card.blocking = block.map(|block| block["attackerId"].clone());
    Object { id: view.id.clone(), zone, is_own: *holder == memory.player, card }
}

/// A spell goes by its card's id, and an ability by its own.
fn stack_object(memory: &Memory, entry: &StackObject) -> Object {
    let name = &entry.identity.name;
    let mut card = match memory.last_seen.get(&entry.source_id) {
        _ if name.is_empty() => cards::hidden(),
        Some(seen) => seen.to_card(&memory.player),
        None => Description { name, ..Description::default() }.to_card(),
    };
    card.ability = !memory.view.is_spell(entry);
    let id = if card.ability { &entry.id } else { &entry.source_id };
    let is_own = entry.controller_id == memory.player;
    Object { id: id.clone(), zone: Zone::Stack, is_own, card }
}

fn phase(step: &str) -> Phase {
    match step {
        "untap" | "upkeep" => Phase::Upkeep,
        "draw" => Phase::Draw,
        "main1" => Phase::Main1,
        "main2" => Phase::Main2,
        "endOfTurn" | "cleanup" => Phase::End,
        _ => Phase::Combat,
    }
}
