//! Adds to a duel's board those of a simulator's facts that Argentum's state has.

use serde::Deserialize;

use super::board::floating;
use super::frames::{CardView, GameState};
use crate::engines::board::{Board, Zone};
use crate::engines::details::{Block, add_combat, marks, unless_empty};
use crate::protocol::{Card, Cause, Play, Player, Status};

pub fn add(state: &GameState, board: &mut Board) {
    for player in &state.players {
        let counters = [("poison", player.poison_counters), ("energy", player.energy_counters)];
        let present = counters.into_iter().filter(|(_, count)| *count > 0);
        let counters = present.map(|(kind, count)| (kind.to_owned(), count)).collect();
        if player.player_id == state.player {
            board.status.counters = counters;
        } else {
            board.status.opponent.counters = counters;
            board.status.opponent.mana_pool = floating(player);
        }
    }
    let ids_in = |zone| board.objects_in(zone).map(|it| it.id.clone()).collect::<Vec<_>>();
    let [permanents, exiled, stack] = [Zone::Battlefield, Zone::Exile, Zone::Stack].map(ids_in);
    for id in permanents.iter().chain(&exiled) {
        if let Some(card) = board.card_mut(id) {
            card.status = unless_empty(status(state, state.view(id), exiled.contains(id)));
        }
    }
    let attackers = permanents.iter().filter(|id| state.view(id).is_attacking);
    let blocks = permanents.iter().filter_map(|blocker| {
        Some(Block { blocker, attacker: state.view(blocker).blocking_target.as_ref()?.as_str()? })
    });
    add_combat(board, attackers.map(String::as_str), &blocks.collect::<Vec<_>>());
    for id in &stack {
        let view = state.view(id);
        let cause = view.triggering_entity_id.as_ref().and_then(|id| board.refer(id));
        let cause = cause.map(|id| Cause::default().with_card(Some(id)));
        if let Some(card) = board.card_mut(id) {
            card.play = unless_empty(play(view, card).with_cause(cause));
        }
    }
}

fn status(state: &GameState, view: &CardView, is_exiled: bool) -> Status {
    if is_exiled {
        let marks = marks([("plotted", view.is_plotted), ("warped", view.is_warped)]);
        return Status::default().with_marks(marks);
    }
    let mut status = Status::default().with_newly_controlled(view.has_summoning_sickness);
    if !view.owner_id.is_empty() && view.owner_id != view.controller_id {
        let is_own = view.owner_id == state.player;
        status.owner = Some(if is_own { Player::Own } else { Player::Opponent });
    }
    let chosen = [&view.chosen_color, &view.chosen_creature_type, &view.chosen_card_name];
    let chosen = chosen.into_iter().flatten().filter(|_| !view.is_face_down);
    status.chosen = chosen.map(|word| word.to_lowercase().into()).collect();
    status.marks = marks([
        ("prepared", view.is_prepared),
        ("saddled", view.is_saddled),
        ("suspected", view.is_suspected),
        ("solved", view.is_solved),
        ("transformed", view.is_transformed),
        ("face_down", view.is_face_down),
    ]);
    status
}

fn play(view: &CardView, card: &Card) -> Play {
    let mut play = Play::default().with_x(u32::deserialize(&view.chosen_x).ok());
    play.targets = card.targets.iter().cloned().map(Some).collect();
    if card.ability {
        play.triggered = view.type_line.as_ref().is_some_and(|line| line.starts_with("Triggered"));
        play.activated = !play.triggered;
        play.text = view.oracle_text.clone().map(Into::into);
    }
    play
}
