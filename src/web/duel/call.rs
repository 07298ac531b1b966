//! The `duel` call: the person's play goes in, and the game goes on until there is something to
//! show them.

use anyhow::{Context, Result, ensure};
use deckpilot_sim::{Asked, Place, Settings, Table};
use serde::Deserialize;
use serde_json::{Value, json};

use super::combat::{self, Fighter};
use super::game::{Game, Step};
use super::opponent::Opponent;
use super::stops::Stops;
use crate::card_store::{at_hand, load_lists};
use crate::daemon::RecordedPilot;
use crate::pilot::Pilot;
use crate::protocol::{By, EventKind, GameEvent, Player, Request};
use crate::web::lists;
use crate::web::strengths::{Strength, Strengths};
use crate::web::subject::subject;

const MOST_STEPS: usize = 50_000;
/// A call ends after this many of the pilot's decisions, even with nothing new to show.
const MOST_DECISIONS_PER_CALL: usize = 12;
const FALLBACK_NOTE: &str = "The pilot could not judge a position, and a rule decided for it.";
const LIMIT_NOTE: &str =
    "The game has met a limit of the simulator, and may depart from the rules.";

#[derive(Deserialize)]
pub struct Call {
    /// The person's, and the pilot's.
    lists: [String; 2],
    #[serde(default)]
    blanks: bool,
    draw: bool,
    seed: u64,
    steps: Vec<Step>,
    #[serde(default)]
    strength: Strength,
    #[serde(default)]
    stops: Stops,
    /// The person's answer, after the steps.
    play: Option<Play>,
    #[serde(default)]
    advise: bool,
    /// Asks only for the game's log so far.
    #[serde(default)]
    log: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Play {
    Option(usize),
    Declaration(Vec<Fighter>),
}

/// The pilots of one connection.
pub struct Seats<'a> {
    pub advisor: &'a mut RecordedPilot,
    pub opponent: &'a mut Option<Opponent>,
}

pub fn play(call: &Call, strengths: &Strengths, seats: Seats) -> Result<Value> {
    ensure!(call.steps.len() <= MOST_STEPS, "a duel has at most {MOST_STEPS} steps");
    let own = lists::for_duels(&call.lists[0], call.blanks).context("your list")?;
    let theirs = lists::for_duels(&call.lists[1], call.blanks).context("the pilot's list")?;
    let mut notes = own.notes;
    notes.extend(theirs.notes.iter().map(|note| format!("The pilot's list. {note}")));
    let (own, theirs) = (own.deck, theirs.deck);

    let (cards, mut decks) =
        load_lists([&own.names(), &theirs.names()], at_hand::catalog(), at_hand::texts());
    let seat = usize::from(call.draw);
    decks.rotate_left(seat);
    // Asked always, the pilot's steps do not show when it could have responded. Unfolded, the
    // person can click any of several identical things.
    let settings = Settings { asks_always: true, unfolded: true, ..Settings::default() };
    let table = Table::deal(&cards, [&decks[0], &decks[1]], call.seed, settings)?;
    let mut game = Game::new(table, seat, theirs.choice(), call.log);
    for (number, step) in (1..).zip(&call.steps) {
        game.take(*step).with_context(|| format!("step {number} does not fit this game"))?;
    }
    if call.log {
        return Ok(json!({"log": game.into_log(call.seed)}));
    }
    if let Some(play) = &call.play {
        ensure!(game.request().is_some(), "it is not your move");
        match play {
            Play::Option(choice) => game.take(Some(*choice)).context("that option")?,
            Play::Declaration(fighters) => combat::declare(&mut game, fighters)?,
        }
    }

    let mut opponent =
        Opponent::seat(seats.opponent.take(), strengths, call.strength, call.seed, &game.steps)?;
    let request = go_on(&mut game, call.stops, &mut opponent.pilot)?;
    notes.extend((opponent.pilot.fallbacks > 0).then(|| FALLBACK_NOTE.into()));
    notes.extend((!game.table.position().overflow().is_empty()).then(|| LIMIT_NOTE.into()));
    opponent.steps.clone_from(&game.steps);
    *seats.opponent = Some(opponent);

    let advisor = Some(seats.advisor).filter(|_| call.advise);
    let question = request.as_ref().map(|request| question(&game, request, advisor, call.seed));
    let mut state = request.map_or_else(|| game.table.seen_by(seat), |request| request.state);
    (state.events, state.opponent.deck) = Default::default();
    Ok(json!({
        "state": state,
        "has_begun": game.table.position().turns_begun() > 0,
        "question": question,
        "result": game.result(),
        "story": game.story,
        "steps": game.steps,
        "notes": notes,
    }))
}

/// Plays until the person is asked, and gives their request. It gives none if the game is over, or
/// if the pilot has just made a play that the person should see before the next.
fn go_on(game: &mut Game, stops: Stops, pilot: &mut RecordedPilot) -> Result<Option<Request>> {
    let (mut decisions, mut has_news) = (0, false);
    while game.result().is_none() {
        match game.request() {
            Some(request) if stops.include(&request) => return Ok(Some(request)),
            _ if has_news || decisions == MOST_DECISIONS_PER_CALL => break,
            Some(_) => game.take(None)?,
            None if game.table.position().moves().len() == 1 => game.take(Some(0))?,
            None => {
                let Asked { request, .. } = game.table.asked().context("nobody is asked")?;
                game.take(Some(pilot.choose(&request).choice))?;
                decisions += 1;
            }
        }
        has_news = game.table.latest_events(game.seat).iter().any(is_their_play);
    }
    Ok(None)
}

fn is_their_play(event: &GameEvent) -> bool {
    use EventKind::{Activate, Attack, Block, Cast, PlayLand};
    event.player == Some(Player::Opponent)
        && matches!(event.event, PlayLand | Cast | Activate | Attack | Block)
}

fn question(
    game: &Game,
    request: &Request,
    advisor: Option<&mut RecordedPilot>,
    seed: u64,
) -> Value {
    let place = |Place { zone, side }| json!({"zone": zone, "side": side});
    let places: Vec<_> = game.table.places().into_iter().map(|it| it.map(place)).collect();
    let advice = advisor.map(|pilot| {
        pilot.begin("table", "builtin", Some(seed));
        // Its line guesses at the opponent's hand, and could be taken for a look at it.
        let decision = pilot.choose(request).with_line(None);
        let mut advice = json!(decision);
        if decision.by != By::Forced {
            advice["declaration"] = json!(combat::advised(game, decision.choice, pilot));
        }
        advice
    });
    json!({
        "kind": request.kind,
        "about": subject(game.table.position()),
        "options": request.options,
        "places": places,
        "advice": advice,
    })
}
