//! Follows an engine's game on the built-in table, which is dealt the cards that the engine's requests show.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::Agreement;
use super::essentials::{differences, essentials, option_key};
use crate::arena::recorded::Recorded;
use crate::arena::shim::{Deal, Ending, Engine, Shim};
use crate::deck::printed;
use crate::protocol::{Kind, Objective, Phase, Request, State};
use crate::table::cards::{CardId, Counts, Type};
use crate::table::{Move, Position, Setup, Step};

/// `None` if the seed is skipped. The outer error is the user's, and the inner one is this game's.
pub fn play_and_follow(
    shim: &mut Shim,
    deal: &Deal,
    setup: &Setup,
    pilot: &mut Recorded,
) -> Result<Option<Result<Agreement>>> {
    pilot.begin(&format!("verify-{}", deal.seed), shim.engine().key(), Some(deal.seed));
    pilot.decisions = Some(Vec::new());
    Ok(match shim.play(deal, Objective::Goldfish, vec![pilot])?.ending {
        Ending::Skipped => None,
        Ending::Stuck(cause) => Some(Err(cause)),
        Ending::Finished(_) => Some(follow(shim.engine(), setup, &pilot.decisions.take().unwrap_or_default())),
    })
}

/// `decisions` has each request of the engine's, with the index that was chosen.
pub fn follow(engine: Engine, setup: &Setup, decisions: &[(Request, usize)]) -> Result<Agreement> {
    let mut position = Position::new(setup.deck.counts, setup.on_the_play, setup.opponent_life);
    for (request, choice) in decisions {
        let place = format!("turn {}, {}", request.state.turn, request.kind.as_str());
        let found = comparable(engine, request);
        let compared = next_choices(engine, position, request).into_iter().map(|position| {
            let expected = comparable(engine, &position.request(&position.moves()));
            (differences(&expected, &found, engine.name()), position)
        });
        let closest = compared.min_by_key(|(differences, _)| differences.len());
        let (differences, closest) = closest.with_context(|| format!("{place}: the table has no such question"))?;
        if !differences.is_empty() {
            if engine == Engine::Argentum && snacker_entered_again(&closest.state(), &request.state) {
                return Ok(Agreement::EngineFault);
            }
            bail!("{place}: {}", differences.join("; "));
        }
        position = closest;
        let (moves, chosen) = (position.moves(), option_key(&request.options[*choice]));
        let same = position.request(&moves).options.iter().position(|option| option_key(option) == chosen);
        position.make(moves[same.with_context(|| format!("{place}: the table does not offer {chosen}"))?]);
    }
    Ok(Agreement::Same(decisions.len()))
}

/// Leaves out what Argentum's order of asking changes.
fn comparable(engine: Engine, request: &Request) -> Value {
    let (mut essentials, state) = (essentials(request), &request.state);
    let out_of_turn: &[&str] = match request.kind {
        _ if engine != Engine::Argentum => &[],
        // Highway Robbery's mode is chosen as it is cast: before it is paid for, and before its triggers.
        Kind::Confirm | Kind::Mode => &["opponent's life", "battlefield", "mana_due", "spells_cast"],
        // The player does not order triggers, so madness may come before those that the table resolves first.
        _ if asks_about_madness(state) => {
            &["opponent's life", "battlefield", "graveyard", "snackers in play", "stack", "options"]
        }
        _ => &[],
    };
    out_of_turn.iter().for_each(|field| essentials[field] = Value::Null);
    essentials
}

fn asks_about_madness(state: &State) -> bool {
    state.source.as_ref().is_some_and(|card| card.is(printed::TEMPER.name)) && state.mana_due <= 1
}

/// On Argentum a Snacker that is in play enters again at the third draw, tapped.
fn snacker_entered_again(table: &State, engine: &State) -> bool {
    let [on_table, on_engine] = [table, engine].map(|state| {
        let snackers = state.battlefield.iter().filter(|card| card.is(printed::SNACKER.name));
        (snackers.clone().count(), snackers.filter(|card| card.summoning_sick).count())
    });
    // With no other attacker the engine goes on to the next turn, where nothing shows but the missing attack.
    let missed_attack = table.phase == Phase::Combat && engine.phase != Phase::Combat && on_table.0 > on_table.1;
    table.cards_drawn >= 3 && on_table.0 == on_engine.0 && (on_table.1 < on_engine.1 || missed_attack)
}

/// Where the table can next have a real choice, for each order in which it could draw the request's new cards.
fn next_choices(engine: Engine, mut position: Position, request: &Request) -> Vec<Position> {
    loop {
        match (position.step, position.moves()) {
            (Step::Over, _) => return Vec::new(),
            (Step::Draw(_), _) => {
                let (shown, held) = (in_sight(&request.state), in_sight(&position.state()));
                let new = shown.distinct().filter(|&card| shown[card] > held[card]);
                let after = |card| {
                    let mut position = position.clone();
                    position.draw(Some(card));
                    next_choices(engine, position, request)
                };
                return new.take(if position.turn == 0 { 1 } else { usize::MAX }).flat_map(after).collect();
            }
            (_, moves) if moves.len() == 1 => position.make(moves[0]),
            // Argentum has no way to decline while both costs can be paid.
            (Step::Confirm, _) if engine == Engine::Argentum && request.kind == Kind::Mode => position.make(Move::Yes),
            _ => return vec![position],
        }
    }
}

fn in_sight(state: &State) -> Counts {
    let zones = [&state.hand, &state.battlefield, &state.graveyard, &state.exile, &state.stack, &state.picked];
    let cards = zones.into_iter().flatten().filter(|card| !card.ability).filter_map(|card| CardId::find(&card.name));
    let mut counts = Counts::default();
    cards.filter(|card| !card.is(Type::Token)).for_each(|card| counts[card] += 1);
    counts
}
