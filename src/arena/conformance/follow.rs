//! Follows an engine's game in the simulator, which is dealt the cards that the engine's requests
//! show.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::agreement::{Agreement, loots_whole_hand};
use super::essentials::{differences, essentials, option_key, option_keys};
use crate::arena::shim::{Deal, Ending, Engine, Shim};
use crate::card_text::printed::{self, Printed};
use crate::daemon::{MadeDecision, RecordedPilot};
use crate::engines::argentum::must_attack_first;
use crate::goldfish::{Game, Offer, Setup, Waiting, released};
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
    let mut game = Game::with_real_cards(setup);
    for (compared, decision) in decisions.iter().enumerate() {
        let request = &decision.request;
        let chosen = option_key(&request.state, decision.chosen());
        let place = format!("turn {}, {}", request.state.turn, request.kind.as_str());
        let excused =
            if engine == Engine::Argentum { out_of_turn_on_argentum(request) } else { &[] };
        if engine == Engine::Argentum && madness_was_lost(request) {
            return Ok(Agreement::EngineFault);
        }
        let request = &without_idle_plays(request);
        if !option_keys(request).contains(&chosen) {
            // The game goes on with a play that the simulator leaves out.
            return Ok(Agreement::Same(compared));
        }
        if request.options.len() == 1 {
            continue;
        }
        let found = without(essentials(request), excused);
        let candidates = next_choices(engine, game, request).into_iter().map(|(game, offer)| {
            let ended = || Request::new(Kind::Main, Vec::new(), game.state());
            let expected = essentials(&offer.as_ref().map_or_else(ended, |it| it.request.clone()));
            (differences(&without(expected, excused), &found, engine.name()), (game, offer))
        });
        let closest = candidates.min_by_key(|(differences, _)| differences.len());
        let (differences, (closest, offer)) = closest
            .with_context(|| format!("{place}: the simulator draws a card that is not shown"))?;
        if offer.is_none() && excused.contains(&"opponent's life") {
            // The triggers that the engine has yet to resolve are lethal.
            return Ok(Agreement::Same(compared));
        }
        if !differences.is_empty() {
            let last = decisions[..compared].last().filter(|_| engine == Engine::Argentum);
            let looted = last.is_some_and(|last| loots_whole_hand(&last.request, last.chosen()));
            let differs = |field| differences.iter().any(|it| it.starts_with(field));
            // Argentum returns a Snacker even from the battlefield, and so taps it.
            let may_be_tapped = engine == Engine::Argentum
                && request.state.cards_drawn >= 3
                && request.state.battlefield.iter().any(|it| it.is(printed::SNACKER.name));
            if (looted && differs("snackers in play")) || (may_be_tapped && differs("battlefield"))
            {
                return Ok(Agreement::EngineFault);
            }
            bail!("{place}: {}", differences.join("; "));
        }
        let same = |Offer { request, plays }| {
            Some(plays[option_keys(&request).iter().position(|key| *key == chosen)?])
        };
        let play = offer.and_then(same);
        game = closest;
        game.make(play.with_context(|| format!("{place}: the simulator does not offer {chosen}"))?);
    }
    Ok(Agreement::Same(decisions.len()))
}

/// A list of Madness or green Tron cards is offered no payoff, no blank and no ability of a land,
/// and has no Fish to aim at.
fn without_idle_plays(request: &Request) -> Request {
    let is_idle = |option: &Choice| {
        let card = option.card.as_ref().and_then(|card| printed::find(&card.name));
        let is_the_opponents =
            option.card.as_ref().is_some_and(|card| card.controller == Some(Player::Opponent));
        let is_a_play = matches!(option.action, Action::Cast | Action::Activate);
        is_the_opponents || (is_a_play && card.is_some_and(|card| card.stand_in() != card.name))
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

/// Where the simulator can next have a real choice, for each order in which it could draw the
/// request's new cards. A game that is over has no offer.
fn next_choices<'a>(
    engine: Engine,
    mut game: Game<'a>,
    request: &Request,
) -> Vec<(Game<'a>, Option<Offer>)> {
    loop {
        let offer = match game.waiting() {
            Waiting::Nothing => return vec![(game, None)],
            Waiting::Choice(offer) => *offer,
            Waiting::Card if game.is_looking() => {
                game.name(looked_at(&game, request));
                continue;
            }
            Waiting::Card => {
                let mut new = in_sight(&request.state);
                for name in in_sight(&game.state()) {
                    new.iter()
                        .position(|it| *it == name)
                        .into_iter()
                        .for_each(|it| _ = new.remove(it));
                }
                new.dedup();
                new.truncate(if game.position.turns_begun() == 0 { 1 } else { usize::MAX });
                let after = |name| {
                    let mut game = game.clone();
                    game.name(name);
                    next_choices(engine, game, request)
                };
                return new.into_iter().flat_map(after).collect();
            }
        };
        let Request { kind, state, .. } = &offer.request;
        // The first option passes, or says yes. Argentum has no way to decline while both of
        // Highway Robbery's costs can be paid.
        let is_skipped = (*kind == Kind::Main && must_attack_first(state))
            || (*kind == Kind::Confirm && request.kind == Kind::Mode);
        if offer.plays.len() > 1 && !(engine == Engine::Argentum && is_skipped) {
            return vec![(game, Some(offer))];
        }
        game.make(offer.plays[0]);
    }
}

/// A request shows only the cards that may be taken, and the others do not change the game.
fn looked_at(game: &Game, request: &Request) -> &'static str {
    let offered = request.options.iter().filter(|_| request.kind == Kind::Select);
    let mut names = offered.filter_map(|option| printed::find(&option.card.as_ref()?.name));
    let next = names.find(|card| !game.looked_at().contains(&card.name));
    next.map_or(printed::STIRRINGS.name, |card| card.name)
}

/// Sorted, with a name for each copy.
fn in_sight(state: &State) -> Vec<&'static str> {
    let State { hand, battlefield, graveyard, exile, stack, picked, .. } = state;
    let cards = [hand, battlefield, graveyard, exile, stack, picked].into_iter().flatten();
    let names = cards.filter(|card| !card.ability).filter_map(|card| printed::find(&card.name));
    let mut names: Vec<_> = names.map(|card| card.name).filter(|it| released::has(it)).collect();
    names.sort_unstable();
    names
}
