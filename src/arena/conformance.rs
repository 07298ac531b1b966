//! Holds the built-in table to a real engine: its games are played again on Phase, with the same library order.
//!
//! Phase must put the same questions, with the same options, life totals and zones, and end on the same turn.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};

use super::goldfish::{self, phase_deal};
use super::phase::{Deal, PhaseEngine};
use super::recorded::Recorded;
use crate::deck::{Deck, printed};
use crate::pilot::Pilot;
use crate::protocol::{Action, By, Card, Choice, Decision, Kind, Player, Request, Via};
use crate::table::{Game, Setup};

pub enum Replay {
    /// With the number of decisions that were compared.
    Same(usize),
    /// The same until Phase broke the printed rules: see [`meets_phase_fault`].
    PhaseFault,
}

/// Whether this choice can make Phase get Sneaky Snacker's trigger wrong.
///
/// Phase loses the triggers of Highway Robbery's draws once it has asked which land is sacrificed. And when Faithless
/// Looting discards the whole hand without asking, a Snacker that was in the hand at the third draw returns.
fn meets_phase_fault(request: &Request, chosen: &Choice) -> bool {
    let state = &request.state;
    // With an empty hand the sacrifice is the only mode, and nobody is asked.
    let only_mode = request.kind == Kind::Confirm && chosen.action == Action::Yes && state.hand.is_empty();
    let sacrifices = only_mode || chosen.text.as_deref() == Some("sacrifice a land");
    let loots =
        chosen.action == Action::Cast && chosen.card.as_ref().is_some_and(|card| card.is(printed::LOOTING.name));
    let loots_whole_hand = loots && state.hand.len() == usize::from(chosen.via.is_none());
    (sacrifices || loots_whole_hand) && (1..=2).contains(&state.cards_drawn)
}

pub fn replay_on_phase(
    engine: &mut PhaseEngine,
    deck: &Deck,
    setup: &Setup,
    pilot: &mut impl Pilot,
    seed: u64,
) -> Result<Replay> {
    let mut decisions = Vec::new();
    let mut game = Game::new(setup, seed);
    let turn = game.play(|request| {
        let choice = pilot.choose(request).choice;
        decisions.push((essentials(request), option_key(&request.options[choice])));
        choice
    });
    let count = decisions.len();
    let library = |mulligans| setup.shuffle(seed, mulligans).into_iter().map(|card| card.name()).collect();
    let deal = Deal {
        libraries: (0..=game.position.mulligans).map(library).collect(),
        ..phase_deal(deck, setup.on_the_play, seed)
    };

    let script = Arc::new(Mutex::new(Script { decisions: decisions.into_iter(), difference: None, excused: false }));
    let mut replayer = Recorded::new(Box::new(Replayer(script.clone())), "replay".into(), None);
    let (replayed, outcome) = goldfish::play_deal(engine, &deal, &mut replayer);
    let mut script = script.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(difference) = script.difference.take() {
        return if script.excused { Ok(Replay::PhaseFault) } else { Err(anyhow!(difference)) };
    }
    if let Some((unasked, _)) = script.decisions.next() {
        bail!("Phase ended before the table's {unasked}");
    }
    let lives = json!([game.position.life, game.position.opponent_life]);
    if replayed.stuck || replayed.rejected > 0 || replayed.turn != turn || outcome["final_life"] != lives {
        bail!("the table ended on turn {turn} at {lives}; Phase gave {outcome}, with {} rejections", replayed.rejected);
    }
    Ok(Replay::Same(count))
}

struct Script {
    decisions: std::vec::IntoIter<(Value, String)>,
    difference: Option<String>,
    /// Whether the last decision met a known fault; after a difference, whether that fault explains it.
    excused: bool,
}

struct Replayer(Arc<Mutex<Script>>);

impl Pilot for Replayer {
    fn choose(&mut self, request: &Request) -> Decision {
        let mut script = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (expected, chosen) = script.decisions.next().unwrap_or_default();
        let found = essentials(request);
        if found != expected && script.difference.is_none() {
            let fields = found.as_object().into_iter().flatten().filter(|(field, value)| expected[field] != **value);
            let differences = fields
                .map(|(field, value)| format!("{field} is {} on the table and {value} on Phase", expected[field]));
            script.excused &= found["snackers in play"] != expected["snackers in play"];
            let differences = differences.collect::<Vec<_>>().join("; ");
            script.difference = Some(format!("turn {}, {}: {differences}", request.state.turn, request.kind.as_str()));
        }
        let same = request.options.iter().position(|option| option_key(option) == chosen);
        let choice = same.or(request.options.iter().position(Choice::declines)).unwrap_or(0);
        if script.difference.is_none() {
            script.excused = meets_phase_fault(request, &request.options[choice]);
        }
        Decision::new(choice, By::Rules)
    }
}

fn card_key(card: &Card) -> String {
    let marks = [(card.tapped, " tapped"), (card.summoning_sick, " sick"), (card.ability, " ability")];
    let marks: String = marks.iter().filter(|(on, _)| *on).map(|(_, mark)| *mark).collect();
    let plotted = card.plotted.map_or(String::new(), |when| format!(" plotted {when:?}"));
    format!("{}{marks}{plotted}", card.name)
}

fn option_key(option: &Choice) -> String {
    let cards = option.card.iter().chain(&option.attackers);
    let cards = cards.map(|card| card.id.as_ref().map_or(card.name.to_string(), |id| format!("{} {id}", card.name)));
    let words =
        [option.via.as_ref().map(Via::as_str), option.player.as_ref().map(Player::as_str), option.text.as_deref()];
    let words = [option.action.as_str()].into_iter().chain(words.into_iter().flatten()).map(str::to_owned);
    words.chain(cards).collect::<Vec<_>>().join(" ")
}

fn sorted(keys: impl Iterator<Item = String>) -> Vec<String> {
    let mut keys: Vec<String> = keys.collect();
    keys.sort_unstable();
    keys
}

fn essentials(request: &Request) -> Value {
    let state = &request.state;
    let zone = |cards: &[Card]| sorted(cards.iter().map(card_key));
    json!({
        "kind": request.kind,
        "options": sorted(request.options.iter().map(option_key)),
        "turn": state.turn,
        "phase": state.phase,
        "active": state.active,
        "life": state.life,
        "opponent's life": state.opponent.life,
        "source": state.source.as_ref().map(|card| &card.name),
        "hand": zone(&state.hand),
        "graveyard": zone(&state.graveyard),
        "exile": zone(&state.exile),
        "stack": state.stack.iter().map(card_key).collect::<Vec<_>>(),
        "battlefield": zone(&state.battlefield),
        "snackers in play": state.battlefield.iter().filter(|card| card.is(printed::SNACKER.name)).count(),
        "picked": zone(&state.picked),
        "picks_left": state.picks_left,
        "pending_draws": state.pending_draws,
        "mana_pool": state.mana_pool.total(),
        "tallies": (state.land_played, state.cards_drawn, state.spells_cast, state.mulligans),
        // Phase asks for Fireblast's target before it knows which cost will be paid.
        "mana_due": (request.kind != Kind::Target).then_some(state.mana_due),
    })
}
