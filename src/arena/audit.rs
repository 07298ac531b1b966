//! Reads a game log back, and counts what went wrong in it.

use std::fmt;
use std::io::BufRead;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::card_text::targeting::aims_damage_at_itself;
use crate::daemon::log::LOG_VERSION;
use crate::protocol::{Choice, Request};

#[derive(Default, Serialize)]
pub struct Audit {
    pub file: String,
    pub pilot: String,
    pub engine: String,
    pub decisions: u64,
    pub rejects: u64,
    /// Answers that were dropped, because their prompt was replaced or their time had run out.
    pub stale_states: u64,
    pub timeouts: u64,
    pub fallbacks: u64,
    pub dead_ends: u64,
    pub unknown_prompts: u64,
    pub self_aimed_damage: u64,
    pub slowest_ms: f64,
    pub thinking_ms: f64,
    /// The least that a decision saw.
    pub clock_left_ms: Option<u64>,
    /// For each game that ended: `won`, `lost` or `drawn`.
    pub results: Vec<&'static str>,
    /// `None` without a result of the host's to compare with.
    pub agrees_with_host: Option<bool>,
    /// The last line is not whole.
    pub cut_off: bool,
    #[serde(skip)]
    outcomes: Vec<Value>,
    #[serde(skip)]
    decisions_at_end: u64,
    #[serde(skip)]
    scores: Value,
}

impl Audit {
    /// `host_result` is the host's `results.json`, where the log does not hold it.
    pub fn of(file: String, log: impl BufRead, host_result: Option<&Value>) -> Result<Self> {
        let mut audit = Self { file, ..Self::default() };
        let mut lines = (1..).zip(log.split(b'\n')).peekable();
        let mut logged_result = None;
        while let Some((number, line)) = lines.next() {
            let line = line?;
            let entry: Value = match serde_json::from_slice(
                line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line),
            ) {
                Ok(entry) => entry,
                Err(_) if line.trim_ascii().is_empty() => continue,
                Err(_) if lines.peek().is_none() && number > 1 => {
                    audit.cut_off = true;
                    break;
                }
                Err(error) => bail!("line {number} is not JSON: {error}"),
            };
            if entry["version"] != LOG_VERSION || !entry["type"].is_string() {
                bail!("line {number} is not of a game log of version {LOG_VERSION}");
            }
            if entry["event"] == "host_result" {
                logged_result = Some(entry["detail"].clone());
            }
            audit.read(&entry).with_context(|| format!("line {number}"))?;
        }
        if audit.engine.is_empty() {
            bail!("it has no `start` line");
        }
        audit.agrees_with_host = audit.agreement(host_result.or(logged_result.as_ref()));
        Ok(audit)
    }

    fn read(&mut self, entry: &Value) -> Result<()> {
        let word = |field: &str| entry[field].as_str().unwrap_or_default();
        let detail = &entry["detail"];
        match (word("type"), word("event")) {
            ("start", _) => {
                self.pilot = word("pilot").into();
                self.engine = word("engine").into();
            }
            ("decision", _) => {
                let request = Request::deserialize(&entry["request"])?;
                let option = Choice::deserialize(&entry["option"])?;
                let latency = entry["latency_ms"].as_f64().unwrap_or(0.0);
                self.decisions += 1;
                self.fallbacks += u64::from(entry["by"] == "fallback");
                self.self_aimed_damage += u64::from(aims_damage_at_itself(&option, &request.state));
                self.slowest_ms = self.slowest_ms.max(latency);
                self.thinking_ms += latency;
                self.clock_left_ms =
                    self.clock_left_ms.into_iter().chain(entry["clock_ms"].as_u64()).min();
            }
            (_, "reject") => self.rejects += 1,
            (_, "late_answer" | "stale_answer") => self.stale_states += 1,
            (_, "timeout") => self.timeouts += 1,
            (_, "no_legal_action") => self.dead_ends += 1,
            (_, "unknown_prompt") => self.unknown_prompts += 1,
            // An earlier release logged a repeated `game_end` twice.
            (_, "game_end") if self.is_repeat(&detail["outcome"]) => {}
            (_, "game_end") if detail["outcome"].is_object() => {
                let winner = &detail["outcome"]["winner_slot"];
                self.results.push(if winner.is_null() {
                    "drawn"
                } else if *winner == detail["slot"] {
                    "won"
                } else {
                    "lost"
                });
                self.outcomes.push(detail["outcome"].clone());
                self.decisions_at_end = self.decisions;
            }
            (_, "match_end") => self.scores = detail["scores"].clone(),
            _ => {}
        }
        Ok(())
    }

    fn is_repeat(&self, outcome: &Value) -> bool {
        self.outcomes.last() == Some(outcome) && self.decisions == self.decisions_at_end
    }

    /// Without the host's file, the logged match score must at least fit the logged games.
    fn agreement(&self, host_result: Option<&Value>) -> Option<bool> {
        let numbers = |scores: &Value| Vec::<f64>::deserialize(scores).unwrap_or_default();
        let Some(result) = host_result else {
            let [first, second] = numbers(&self.scores)[..] else { return None };
            let wins = |slot: u64| {
                self.outcomes.iter().filter(|outcome| outcome["winner_slot"] == slot).count()
            };
            return Some(
                !self.outcomes.is_empty() && first.total_cmp(&second) == wins(0).cmp(&wins(1)),
            );
        };
        let games = result["games"].as_array().map_or(&[][..], Vec::as_slice);
        let same = |(ours, theirs): (&Value, &Value)| {
            ["winner_slot", "turns", "final_life"].iter().all(|field| ours[field] == theirs[field])
        };
        Some(
            games.len() == self.outcomes.len()
                && self.outcomes.iter().zip(games).all(same)
                && numbers(&result["scores"]) == numbers(&self.scores),
        )
    }

    /// A reject or a stale state is no fault, because the seat recovers from it.
    pub fn is_sound(&self) -> bool {
        self.timeouts + self.fallbacks + self.dead_ends + self.self_aimed_damage == 0
            && self.unknown_prompts == 0
            && self.agrees_with_host != Some(false)
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            file,
            pilot,
            engine,
            decisions,
            rejects,
            stale_states,
            timeouts,
            fallbacks,
            dead_ends,
            unknown_prompts,
            self_aimed_damage,
            ..
        } = self;
        let results =
            if self.results.is_empty() { "no result".into() } else { self.results.join(", ") };
        let host = self.agrees_with_host.map_or("", |agrees| {
            if agrees { ", as the host says" } else { ", and the host DISAGREES" }
        });
        writeln!(
            out,
            "{file}: {pilot} on {engine}: {results}{host}{}",
            if self.cut_off { " (the log is cut off)" } else { "" }
        )?;
        writeln!(
            out,
            "  {rejects} rejects, {stale_states} stale states, {timeouts} timeouts, \
             {fallbacks} fallbacks, {dead_ends} dead ends, {unknown_prompts} unknown prompts, \
             {self_aimed_damage} self-aimed damage"
        )?;
        write!(
            out,
            "  {decisions} decisions in {:.0} ms, the slowest {:.1} ms",
            self.thinking_ms, self.slowest_ms
        )?;
        self.clock_left_ms
            .map_or(Ok(()), |left| write!(out, ", {:.1} s of clock left", left as f64 / 1000.0))
    }
}
