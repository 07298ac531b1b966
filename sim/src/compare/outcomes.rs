//! Which decisions' outcomes are predicted, and which card a wrong prediction is blamed on.

use deckpilot_protocol::{Action, Card, Choice, EventKind, Kind, Player, Stage};

use super::forecast::{self, Sequel, Verdict};
use super::line::Line;
use super::report::{Fault, Unpredicted};
use super::{Decided, Record, knowledge, options};
use crate::bridge::vocabulary::HIDDEN;
use crate::bridge::{Approximations, Cards, Rebuilt};
use crate::set::Id;

pub fn verdict(cards: &Cards, record: &Record, index: usize, rebuilt: &Rebuilt) -> Verdict {
    let (decided, later) = (&record.decisions[index], &record.decisions[index + 1..]);
    let (steps, rest) = later.split_at(later.iter().take_while(|it| !it.is_at_rest()).count());
    let is_alone = record.decisions.iter().all(|other| other.seat == decided.seat);
    let sequel =
        Sequel { seat: decided.seat, steps, goal: rest.first(), winner: record.winner, is_alone };
    let moves = rebuilt.meanings.get(decided.choice).map_or(&[][..], |meaning| meaning.moves());
    let reason = reason(cards, decided, rebuilt, &sequel);
    if let Some(reason) = reason.or(moves.is_empty().then_some(Unpredicted::NoSuchMove)) {
        return Verdict::Unpredicted(reason);
    }
    let offered = Id::PLAYERS.map(|player| {
        knowledge::offered_unseen(cards, steps.iter().filter(|it| sequel.player(it.seat) == player))
    });
    let line = Line::new(rebuilt, knowledge::other_hand(cards, record, index), offered);
    match forecast::verdict(cards, line, moves, &sequel) {
        Verdict::Different(Fault { card, what }) => {
            Verdict::Different(Fault { card: cause(decided).or(card), what })
        }
        verdict => verdict,
    }
}

/// Why it cannot be predicted, as far as that is plain before anything is played.
fn reason(
    cards: &Cards,
    decided: &Decided,
    rebuilt: &Rebuilt,
    sequel: &Sequel,
) -> Option<Unpredicted> {
    let gives_up = |decided: &Decided| {
        decided.option().is_none_or(|it| matches!(it.action, Action::Cancel | Action::Concede))
    };
    let is_taken_back =
        [decided].into_iter().chain(sequel.steps).any(gives_up) || was_refused(decided, sequel);
    let is_payment = |step: &Decided| options::is_payment(cards, &step.request);
    let is = |approximation| rebuilt.approximations.contains(approximation);
    let reasons = [
        (Unpredicted::OpeningHand, rebuilt.position.is_opening()),
        (Unpredicted::TakenBack, is_taken_back),
        (Unpredicted::InexactCard, is(Approximations::INEXACT_CARD)),
        (Unpredicted::Payment, sequel.steps.iter().any(is_payment)),
        (Unpredicted::NoSequel, sequel.goal.is_none() && sequel.winner.is_none()),
        (Unpredicted::UnseenChoice, is(Approximations::GUESSED_CHOICE)),
        (Unpredicted::UnseenChoice, sequel.is_alone && has_other_seat_played(sequel)),
    ];
    reasons.into_iter().find(|(_, holds)| *holds).map(|(reason, _)| reason)
}

/// After a play that the engine would not finish, its player is back at priority with nothing
/// done, and the adapter no longer offers it.
fn was_refused(decided: &Decided, sequel: &Sequel) -> bool {
    let Some(goal) = sequel.goal.filter(|goal| goal.seat == decided.seat) else { return false };
    let (then, now) = (&decided.request, &goal.request);
    let play = then.state.in_progress.as_ref().map(Card::play);
    let is_announcing = play.is_some_and(|it| it.stage == Some(Stage::Announcing) && !it.triggered);
    let is_withheld = |option: &Choice| !option.declines() && !now.options.contains(option);
    let is_begun = then.kind == Kind::Main && decided.option().is_some_and(is_withheld);
    // Only an engine that numbers its prompts is sure to tell of events.
    let is_quiet =
        |it: &Decided| it.request.sequence.is_some() && it.request.state.events.is_empty();
    (is_announcing || is_begun)
        && sequel.steps.iter().chain([goal]).all(is_quiet)
        && now.state.mana_pool.total() <= then.state.mana_pool.total()
}

fn has_other_seat_played(sequel: &Sequel) -> bool {
    use EventKind::{Activate, Attack, Block, Cast, PlayLand};
    let mut events = sequel.steps.iter().chain(sequel.goal).flat_map(|it| &it.request.state.events);
    sequel.goal.is_none()
        || events.any(|it| {
            it.player == Some(Player::Opponent)
                && matches!(it.event, Activate | Attack | Block | Cast | PlayLand)
        })
}

/// The card that is played, or that asks, or that resolves next.
fn cause(decided: &Decided) -> Option<String> {
    let state = &decided.request.state;
    let played = decided.option().and_then(|it| it.card.as_ref()).filter(|_| decided.is_at_rest());
    let card =
        played.or(state.in_progress.as_ref()).or(state.source.as_ref()).or(state.stack.last());
    card.filter(|card| !card.is(HIDDEN)).map(|card| card.name.to_string())
}
