//! Forge's state as a board.

use super::frames::{CardView, StackObject, ZoneView};
use super::memory::Memory;
use crate::engines::board::{Board, Object, PlayerIds, Zone};
use crate::engines::cards::{self, Description};
use crate::engines::json::text;
use crate::engines::turns::own_turn;
use crate::protocol::{Card, ManaPool, Phase, State, Step, Target};

pub fn current(memory: &Memory) -> Board {
    let view = &memory.view;
    let opponent = view.players.iter().find(|player| player.id != memory.player);
    let is_mulligan = view.turn == 0;

    let mut status = State::default();
    status.active = match memory.on_the_play {
        Some(on_the_play) if is_mulligan => on_the_play,
        _ => view.active_player_id == memory.player,
    };
    status.turn = if is_mulligan { 1 } else { own_turn(view.turn, status.active) };
    status.phase = phase(&view.step);
    status.step = step(&view.step).filter(|_| !is_mulligan);
    status.blocks_declared = view.step == "combatDeclareBlockers";
    status.land_played = memory.land_played;
    status.cards_drawn = memory.cards_drawn;
    status.spells_cast = memory.spells_cast.len() as u32;
    status.mulligans = memory.mulligans;
    status.library_size = view.size_of("library", &memory.player);
    status.monarch = view.monarch_id.as_deref().map(|id| memory.side_of(id));
    status.initiative = view.initiative_holder_id.as_deref().map(|id| memory.side_of(id));
    if let Some(own) = view.player(&memory.player) {
        status.life = own.life;
        status.mana_pool = ManaPool::of(own.mana_pool.clone());
    }
    if let Some(opponent) = opponent {
        status.opponent.life = opponent.life;
        status.opponent.hand_size = view.size_of("hand", &opponent.id).unwrap_or(0);
        status.opponent.library_size = view.size_of("library", &opponent.id);
    }

    // A spell's card stays in its zone until its modes and extra costs are chosen.
    let is_cast = |id: &str| view.stack.iter().any(|it| it.is_casting && it.source_id == id);
    let mut objects = Vec::new();
    for place in &view.zones {
        let present = place.cards.iter().filter(|card| !card.phased_out && !is_cast(&card.id));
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
    let is_foretold = zone == Zone::Exile && memory.is_own_face_down(view);
    let face = memory.card(&view.id).filter(|_| is_foretold).unwrap_or(view);
    let mut card = face.to_card(&memory.player);
    card.plotted = memory.plots.plotted(&view.id, memory.view.turn);
    card.blocking = block.map(|block| block["attackerId"].clone());
    Object { id: view.id.clone(), zone, is_own: *holder == memory.player, card }
}

fn stack_object(memory: &Memory, entry: &StackObject) -> Object {
    let mut card = stack_card(memory, entry);
    card.ability = !memory.is_spell(entry, &memory.view);
    let listed = entry.targets.iter().map(|target| text(&target["id"]));
    let targets = listed.chain(targeted_spell(memory, entry));
    card.targets = targets.map(|id| Target::Card(memory.board_id(id).into())).collect();
    let is_own = entry.controller_id == memory.player;
    Object { id: memory.board_id(&entry.id).to_owned(), zone: Zone::Stack, is_own, card }
}

pub fn stack_card(memory: &Memory, entry: &StackObject) -> Card {
    let name = entry.identity.plain_name();
    match memory.card_of(entry) {
        Some(seen) => seen.to_card(&memory.player).with_counters(Default::default()),
        None if name.is_empty() => cards::hidden(),
        None => Description { name, ..Description::default() }.to_card(),
    }
    .with_token(entry.identity.is_token)
}

/// Forge names the target of a counterspell only in its text. Of several spells of that name, the
/// other player's are likelier, and then the newest.
fn targeted_spell<'a>(memory: &'a Memory, entry: &StackObject) -> Option<&'a str> {
    let (_, aim) = entry.text.split_once("Targeting: ").or(entry.text.split_once("Counter "))?;
    let beneath = memory.view.stack.iter().take_while(|other| other.id != entry.id);
    let named = beneath.filter(|other| {
        let name = &other.identity.name;
        !name.is_empty() && aim.contains(name) && memory.is_spell(other, &memory.view)
    });
    let spell = named.max_by_key(|other| other.controller_id != entry.controller_id)?;
    entry.targets.is_empty().then_some(&spell.id)
}

fn step(name: &str) -> Option<Step> {
    Some(match name {
        "untap" => Step::Untap,
        "upkeep" => Step::Upkeep,
        "draw" => Step::Draw,
        "main1" => Step::Main1,
        "combatBegin" => Step::BeginCombat,
        "combatDeclareAttackers" => Step::DeclareAttackers,
        "combatDeclareBlockers" => Step::DeclareBlockers,
        "combatFirstStrikeDamage" => Step::FirstStrikeDamage,
        "combatDamage" => Step::CombatDamage,
        "combatEnd" => Step::EndCombat,
        "main2" => Step::Main2,
        "endOfTurn" => Step::End,
        "cleanup" => Step::Cleanup,
        _ => return None,
    })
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
