//! Follows an engine's game in the simulator, which is dealt the cards that the engine's requests
//! show.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::agreement::{Agreement, loots_whole_hand};
use super::essentials::{differences, essentials, option_key};
use crate::arena::shim::{Deal, Ending, Engine, Shim};
use crate::card_text::printed::{self, Printed};
use crate::daemon::{MadeDecision, RecordedPilot};
use crate::engines::argentum::must_attack_first;
use crate::goldfish_sim::cards::{CardId, Counts};
use crate::goldfish_sim::{Move, Position, Setup, Step};
use crate::protocol::{Action, Choice, Kind, Objective, Player, Request, State};

/// `None` if the seed is skipped. The outer error is the user's, and the inner one is this game's.
pub fn play_and_follow(
    shim: &mut Shim,
    deal: &Deal,
    setup: &Setup,
    pilot: &mut RecordedPilot,
) -> Result<Option<Result<Agreement>>> {
    pilot.begin(&format!("verify-{}", deal.seed), shim.engine().key(), Some(deal.seed));
    pilot.decisions = Some(Vec::new());
    Ok(match shim.play(deal, Objective::Goldfish, vec![pilot])?.ending {
        Ending::Skipped => None,
        Ending::Stuck(cause) => Some(Err(cause)),
        Ending::Finished(_) => {
            Some(follow(shim.engine(), setup, &pilot.decisions.take().unwrap_or_default()))
        }
    })
}

pub fn follow(engine: Engine, setup: &Setup, decisions: &[MadeDecision]) -> Result<Agreement> {
    let mut position = Position::new(setup.deck.counts, setup.on_the_play, setup.opponent_life);
    for (compared, decision) in decisions.iter().enumerate() {
        let request = &decision.request;
        let chosen = option_key(decision.chosen());
        let place = format!("turn {}, {}", request.state.turn, request.kind.as_str());
        let excused =
            if engine == Engine::Argentum { out_of_turn_on_argentum(request) } else { &[] };
        if engine == Engine::Argentum && madness_was_lost(request) {
            return Ok(Agreement::EngineFault);
        }
        let request = &without_idle_plays(request);
        if request.options.iter().all(|option| option_key(option) != chosen) {
            // The game goes on with a play that the simulator leaves out.
            return Ok(Agreement::Same(compared));
        }
        if request.options.len() == 1 {
            continue;
        }
        let found = without(essentials(request), excused);
        let candidates = next_choices(engine, position, request).into_iter().map(|position| {
            let expected = without(essentials(&position.request(&position.moves())), excused);
            (differences(&expected, &found, engine.name()), position)
        });
        let closest = candidates.min_by_key(|(differences, _)| differences.len());
        let (differences, closest) = closest
            .with_context(|| format!("{place}: the simulator draws a card that is not shown"))?;
        if closest.result().is_some() && excused.contains(&"opponent's life") {
            // The triggers that the engine has yet to resolve are lethal.
            return Ok(Agreement::Same(compared));
        }
        if !differences.is_empty() {
            let last = decisions[..compared].last().filter(|_| engine == Engine::Argentum);
            let looted = last.is_some_and(|last| loots_whole_hand(&last.request, last.chosen()));
            if looted
                && differences.iter().any(|difference| difference.starts_with("snackers in play"))
            {
                return Ok(Agreement::EngineFault);
            }
            bail!("{place}: {}", differences.join("; "));
        }
        position = closest;
        let moves = position.moves();
        let same =
            position.request(&moves).options.iter().position(|option| option_key(option) == chosen);
        position.make(
            moves[same
                .with_context(|| format!("{place}: the simulator does not offer {chosen}"))?],
        );
    }
    Ok(Agreement::Same(decisions.len()))
}

/// The simulator offers no payoff, no blank and no ability of a land, and has no Fish to aim at.
fn without_idle_plays(request: &Request) -> Request {
    let is_idle = |option: &Choice| {
        let card = option.card.as_ref().and_then(|card| CardId::find(&card.name));
        let is_the_opponents =
            option.card.as_ref().is_some_and(|card| card.controller == Some(Player::Opponent));
        is_the_opponents
            || card.is_some_and(|card| match option.action {
                Action::Cast => card.rules().cost.is_none(),
                Action::Activate => card.rules().activation.is_none(),
                _ => false,
            })
    };
    request
        .clone()
        .with_options(request.options.iter().filter(|option| !is_idle(option)).cloned().collect())
}

fn without(mut essentials: Value, fields: &[&str]) -> Value {
    fields.iter().for_each(|field| essentials[field] = Value::Null);
    essentials
}

/// The fields that may differ because Argentum puts this question at another moment than the
/// simulator.
fn out_of_turn_on_argentum(request: &Request) -> &'static [&'static str] {
    let state = &request.state;
    let asks = |card: &Printed| state.source.as_ref().is_some_and(|source| source.is(card.name));
    let triggers_wait =
        state.stack.iter().any(|card| card.ability && !card.is(printed::BLOOD.name));
    match request.kind {
        // Highway Robbery's mode is chosen as it is cast: before it is paid for, and before its
        // triggers.
        Kind::Confirm | Kind::Mode => {
            &["opponent's life", "battlefield", "mana_due", "spells_cast"]
        }
        // The player does not order triggers, so madness may come before those that the simulator
        // resolves first.
        Kind::Madness | Kind::Target if asks(&printed::TEMPER) && triggers_wait => {
            &["opponent's life", "battlefield", "graveyard", "snackers in play", "stack", "options"]
        }
        // A Snacker that is about to enter again is still in play, where the simulator has it in
        // the graveyard.
        Kind::Discard if asks(&printed::LOOTING) && state.cards_drawn >= 3 => {
            &["battlefield", "graveyard", "snackers in play"]
        }
        _ => &[],
    }
}

/// On Argentum a card with madness that is discarded to hand size stays in exile.
fn madness_was_lost(request: &Request) -> bool {
    request.state.stack.is_empty()
        && request.kind != Kind::Madness
        && request.state.exile.iter().any(|card| card.is(printed::TEMPER.name))
}

/// Argentum returns a Snacker even from the battlefield. The simulator does the same for one that
/// it has buried.
fn bury_snackers(position: &mut Position) {
    while let Some(index) =
        position.battlefield.iter().position(|own| own.card.rules().returns_on_third_draw)
    {
        position.graveyard[position.battlefield.remove(index).card] += 1;
    }
}

/// Where the simulator can next have a real choice, for each order in which it could draw the
/// request's new cards.
fn next_choices(engine: Engine, mut position: Position, request: &Request) -> Vec<Position> {
    loop {
        match (position.step, position.moves()) {
            (Step::Over, _) => return vec![position],
            // A request shows only the cards that may be taken, and the others do not change the
            // game.
            (Step::Draw(_), _) if position.is_looking() => {
                let offered = request.options.iter().filter(|_| request.kind == Kind::Select);
                let cards = offered.filter_map(|option| CardId::find(&option.card.as_ref()?.name));
                cards.map(Some).chain([None]).for_each(|card| {
                    if matches!(position.step, Step::Draw(_)) {
                        position.draw(card);
                    }
                });
            }
            (Step::Draw(_), _) => {
                let on_engine = in_sight(&request.state);
                let simulated = in_sight(&position.state());
                let new = on_engine.distinct().filter(|&card| on_engine[card] > simulated[card]);
                let after = |card| {
                    let mut position = position.clone();
                    if engine == Engine::Argentum && position.cards_drawn == 2 {
                        bury_snackers(&mut position);
                    }
                    position.draw(Some(card));
                    next_choices(engine, position, request)
                };
                return new
                    .take(if position.turn == 0 { 1 } else { usize::MAX })
                    .flat_map(after)
                    .collect();
            }
            (_, moves) if moves.len() == 1 => position.make(moves[0]),
            (Step::Main, _)
                if engine == Engine::Argentum && must_attack_first(&position.state()) =>
            {
                position.make(Move::Pass)
            }
            // Argentum has no way to decline while both costs can be paid.
            (Step::Confirm, _) if engine == Engine::Argentum && request.kind == Kind::Mode => {
                position.make(Move::Yes)
            }
            _ => return vec![position],
        }
    }
}

fn in_sight(state: &State) -> Counts {
    let zones = [
        &state.hand,
        &state.battlefield,
        &state.graveyard,
        &state.exile,
        &state.stack,
        &state.picked,
    ];
    let cards = zones
        .into_iter()
        .flatten()
        .filter(|card| !card.ability)
        .filter_map(|card| CardId::find(&card.name));
    let mut counts = Counts::default();
    cards.filter(|card| !card.is_token()).for_each(|card| counts[card] += 1);
    counts
}
