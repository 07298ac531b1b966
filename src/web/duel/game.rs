//! The game that a list of steps leads to, and its log.

use anyhow::{Context, Result};
use deckpilot_sim::{Asked, Asking, Move, Outcome, Table};
use serde_json::{Value, json};

use super::story::Story;
use crate::arena::duel::account;
use crate::daemon::log::{LOG_VERSION, unix_ms};
use crate::protocol::{DeckChoice, Player, Request};

/// An index into the options of either player. `None` is a first option that the table took for
/// the person, and so no decision of theirs.
pub type Step = Option<usize>;

pub struct Game<'c> {
    pub table: Table<'c>,
    /// The person's.
    pub seat: usize,
    pub steps: Vec<Step>,
    pub story: Story,
    /// The person chose it, so they know it. The pilot is not told theirs.
    their_list: DeckChoice,
    /// If present, it collects the person's decisions as the lines of a log.
    decisions: Option<Vec<Value>>,
}

impl<'c> Game<'c> {
    pub fn new(table: Table<'c>, seat: usize, their_list: DeckChoice, is_logged: bool) -> Self {
        let decisions = is_logged.then(Vec::new);
        Self { table, seat, steps: Vec::new(), story: Story::default(), their_list, decisions }
    }

    /// The person's request at this table, which may be a copy that has been played on.
    pub fn request_at(&self, table: &Table) -> Option<Request> {
        table.position().question().filter(|question| question.player.index() == self.seat)?;
        let Asked { mut request, .. } = table.asked()?;
        request.state.opponent.deck = Some(self.their_list.clone());
        Some(request)
    }

    /// `None` unless the person is to answer.
    pub fn request(&self) -> Option<Request> {
        self.request_at(&self.table)
    }

    pub fn take(&mut self, step: Step) -> Result<()> {
        let (position, choice) = (self.table.position(), step.unwrap_or(0));
        let (question, answer) =
            position.question().zip(position.moves().get(choice)).context("it is not on offer")?;
        if (question.asking, *answer) == (Asking::Mulligan, Move::No) {
            let is_own = question.player.index() == self.seat;
            self.story.add_mulligan(if is_own { Player::Own } else { Player::Opponent });
        }
        if step.is_some() && position.moves().len() > 1 {
            self.log_decision(choice);
            self.table.answer(choice)?;
        } else {
            self.table.answer_unasked(choice)?;
        }
        self.steps.push(step);
        self.story.follow(&self.table, self.seat);
        Ok(())
    }

    /// `won`, `lost` or `drawn`, once the game is over.
    pub fn result(&self) -> Option<&'static str> {
        Some(match self.table.position().outcome()? {
            Outcome::Won(winner) if winner.index() == self.seat => "won",
            Outcome::Won(_) => "lost",
            Outcome::Draw => "drawn",
        })
    }

    /// The lines of the person's game log, as `--log` would write them.
    pub fn into_log(self, seed: u64) -> Vec<Value> {
        let version = env!("CARGO_PKG_VERSION");
        let start = json!({
            "type": "start", "deckpilot": version, "pilot": "player", "engine": "builtin",
            "seed": seed,
        });
        let end = self.result().map(|_| self.last_entry());
        let stamped = |mut entry: Value| {
            (entry["version"], entry["time_ms"]) = (json!(LOG_VERSION), json!(unix_ms()));
            entry
        };
        let entries = [start].into_iter().chain(self.decisions.unwrap_or_default()).chain(end);
        entries.map(stamped).collect()
    }

    fn log_decision(&mut self, choice: usize) {
        let Some(request) = self.decisions.as_ref().and_then(|_| self.request()) else { return };
        self.decisions.get_or_insert_default().push(json!({
            "type": "decision", "request": request, "choice": choice,
            "option": request.options[choice], "by": "player", "latency_ms": 0, "clock_ms": null,
        }));
    }

    fn last_entry(&self) -> Value {
        let (outcome, events) =
            (account(self.table.position()), self.table.untold_events(self.seat));
        let detail = json!({"slot": self.seat, "outcome": outcome, "events": events});
        json!({"type": "event", "event": "game_end", "detail": detail})
    }
}
