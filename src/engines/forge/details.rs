//! Adds to a duel's board those of a simulator's facts that Forge's state has.

use super::frames::{CardView, StackObject};
use super::memory::Memory;
use crate::engines::board::Board;
use crate::engines::details::{Block, add_combat, colors_unlike_cost, marks, unless_empty};
use crate::engines::json::text;
use crate::protocol::{ManaPool, Play, Stage, Status};

pub fn add(memory: &Memory, board: &mut Board) {
    let view = &memory.view;
    if let Some(opponent) = view.players.iter().find(|player| player.id != memory.player) {
        board.status.opponent.mana_pool = ManaPool::of(opponent.mana_pool.clone());
    }
    let cards_in = |zone| view.zones_named(zone).flat_map(|zone| &zone.cards);
    let permanents = cards_in("battlefield").map(|card| (card, of_permanent(memory, card)));
    for (card, status) in permanents.chain(cards_in("exile").map(|card| (card, of_exiled(card)))) {
        if let Some(card) = board.card_mut(&card.id) {
            card.status = unless_empty(status);
        }
    }
    let attackers = cards_in("battlefield").filter(|card| card.is_attacking);
    let blocks = view.combat_assignments.iter().map(|block| Block {
        blocker: text(&block["blockerId"]),
        attacker: text(&block["attackerId"]),
    });
    add_combat(board, attackers.map(|card| card.id.as_str()), &blocks.collect::<Vec<_>>());
    view.stack.iter().for_each(|entry| add_play(memory, entry, board));
}

fn of_permanent(memory: &Memory, card: &CardView) -> Status {
    let mut status = Status::default().with_newly_controlled(card.summoning_sick);
    let is_stolen = !card.owner_id.is_empty() && card.owner_id != card.controller_id;
    status.owner = is_stolen.then(|| memory.side_of(&card.owner_id));
    status.marks = marks([("transformed", card.is_transformed), ("face_down", card.is_face_down)]);
    if !card.is_face_down {
        status.colors =
            colors_unlike_cost(&card.mana_cost, |_, letter| card.color.contains(letter));
    }
    status
}

fn of_exiled(card: &CardView) -> Status {
    Status::default()
        .with_marks(marks([("plotted", card.is_plotted), ("warped", card.is_warp_exiled)]))
}

fn add_play(memory: &Memory, entry: &StackObject, board: &mut Board) {
    let mut play = Play::default().with_stage(entry.is_casting.then_some(Stage::Announcing));
    if !memory.is_spell(entry, &memory.view) {
        play.source = board.refer(&entry.source_id);
    }
    // Forge does not say which sort an ability is, but only a trigger's text begins as this does.
    if entry.is_trigger() {
        play.triggered = true;
        // The rest names cards by their numbers, which tell of the shuffle.
        let words = entry.text.split(['[', '(']).next().unwrap_or_default();
        play.text = Some(words.trim().to_owned().into());
    }
    if let Some(card) = board.card_mut(memory.board_id(&entry.id)) {
        play.targets = card.targets.iter().cloned().map(Some).collect();
        card.play = unless_empty(play);
    }
}
