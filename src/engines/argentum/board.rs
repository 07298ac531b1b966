//! Argentum's state as a board.

use super::frames::{CardView, PlayerView, ZoneKey};
use super::memory::Memory;
use crate::engines::board::{Board, Object, PlayerIds, Zone};
use crate::engines::json::{count, list};
use crate::engines::turns::own_turn;
use crate::protocol::{ManaPool, Phase, Player, State, Step};

/// Argentum's name for each kind of mana, and its symbol.
pub const COLORS: [(&str, &str); 6] = [
    ("white", "W"),
    ("blue", "U"),
    ("black", "B"),
    ("red", "R"),
    ("green", "G"),
    ("colorless", "C"),
];

/// During the mulligans the server sends a hand and no state.
pub fn opening(memory: &Memory, hand: &[String]) -> Board {
    let mut status = State::default();
    status.phase = Phase::Upkeep;
    status.active = memory.on_the_play;
    status.mulligans = memory.mulligans;
    let held = |id: &String| {
        let card = memory.last_seen.get(id).cloned().unwrap_or_default().to_card("");
        Object { id: id.clone(), zone: Zone::Hand, is_own: true, card }
    };
    Board::new(status, PlayerIds::default(), hand.iter().map(held).collect())
}

pub fn current(memory: &Memory) -> Board {
    let mut board = before_damage(memory);
    if matches!(memory.state.step.as_str(), "COMBAT_DAMAGE" | "END_COMBAT") {
        board.clear_combat_marks();
    }
    board
}

/// With the attackers and blockers still marked, whatever the step.
pub fn before_damage(memory: &Memory) -> Board {
    let state = &memory.state;
    let is_own = |player: &&PlayerView| player.player_id == state.player;
    let own = state.players.iter().find(is_own).cloned().unwrap_or_default();
    let opponent = state.players.iter().find(|it| !is_own(it)).cloned().unwrap_or_default();

    let mut status = State::default();
    status.active = state.active_player == state.player;
    status.turn = own_turn(state.turn, status.active);
    status.phase = phase(&state.step);
    status.step = step(&state.step);
    status.blocks_declared = state.step == "DECLARE_BLOCKERS";
    status.life = own.life;
    status.land_played = status.active && own.lands_played_this_turn > 0;
    status.cards_drawn = memory.cards_drawn;
    status.spells_cast = memory.spells_cast;
    status.mulligans = memory.mulligans;
    status.mana_pool = floating(&own);
    status.library_size = own.library_size;
    status.monarch = holder_of("monarch", &own, &opponent);
    status.initiative = holder_of("initiative", &own, &opponent);
    status.opponent.life = opponent.life;
    status.opponent.library_size = opponent.library_size;
    status.opponent.hand_size = opponent.hand_size;

    let players = PlayerIds { own: own.player_id, opponent: opponent.player_id };
    let mut board = Board::new(status, players, objects(memory));
    // Such as a library's top card that may be cast.
    for (id, view) in state.cards.iter().filter(|(id, _)| state.zone_of(id).is_none()) {
        board.reveal(id, &view.to_card(&state.player));
    }
    board
}

pub fn floating(player: &PlayerView) -> ManaPool {
    ManaPool::of(
        COLORS.map(|(name, symbol)| (symbol.into(), count(&player.mana_pool[name]) as u32)),
    )
}

fn holder_of(badge: &str, own: &PlayerView, opponent: &PlayerView) -> Option<Player> {
    let has = |player: &PlayerView| {
        list(&player.active_effects).iter().any(|effect| effect["effectId"] == badge)
    };
    if has(own) { Some(Player::Own) } else { has(opponent).then_some(Player::Opponent) }
}

fn objects(memory: &Memory) -> Vec<Object> {
    let state = &memory.state;
    let mut objects: Vec<Object> = Vec::new();
    for (place, ids) in &state.zones {
        for id in ids {
            let Some(view) = state.cards.get(id) else { continue };
            if view.is_phased_out || objects.iter().any(|other| other.id == *id) {
                continue;
            }
            let zone = zone(place, view);
            let holder = match zone {
                Zone::Battlefield | Zone::Stack => &view.controller_id,
                _ => &place.owner_id,
            };
            let mut card = view.to_card(&state.player);
            card.plotted = memory.plots.plotted(id, state.turn);
            objects.push(Object { id: id.clone(), zone, is_own: *holder == state.player, card });
        }
    }
    objects
}

fn zone(place: &ZoneKey, card: &CardView) -> Zone {
    match place.zone_type.as_str() {
        "Battlefield" => Zone::Battlefield,
        "Stack" => Zone::Stack,
        // Argentum keeps a token in the graveyard while its ability is on the stack.
        _ if card.is_token => Zone::Elsewhere,
        "Hand" => Zone::Hand,
        "Graveyard" => Zone::Graveyard,
        "Exile" => Zone::Exile,
        _ => Zone::Elsewhere,
    }
}

fn phase(step: &str) -> Phase {
    match step {
        "UNTAP" | "UPKEEP" => Phase::Upkeep,
        "DRAW" => Phase::Draw,
        "PRECOMBAT_MAIN" => Phase::Main1,
        "POSTCOMBAT_MAIN" => Phase::Main2,
        "END" | "CLEANUP" => Phase::End,
        _ => Phase::Combat,
    }
}

fn step(name: &str) -> Option<Step> {
    Some(match name {
        "UNTAP" => Step::Untap,
        "UPKEEP" => Step::Upkeep,
        "DRAW" => Step::Draw,
        "PRECOMBAT_MAIN" => Step::Main1,
        "BEGIN_COMBAT" => Step::BeginCombat,
        "DECLARE_ATTACKERS" => Step::DeclareAttackers,
        "DECLARE_BLOCKERS" => Step::DeclareBlockers,
        "FIRST_STRIKE_COMBAT_DAMAGE" => Step::FirstStrikeDamage,
        "COMBAT_DAMAGE" => Step::CombatDamage,
        "END_COMBAT" => Step::EndCombat,
        "POSTCOMBAT_MAIN" => Step::Main2,
        "END" => Step::End,
        "CLEANUP" => Step::Cleanup,
        _ => return None,
    })
}
