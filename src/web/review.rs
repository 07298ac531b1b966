//! A review in the page. It has a few decisions judged at a time, so that it can show progress,
//! and then has the judgements put together.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::arena::review::judge::{Judge, Judgement};
use crate::arena::review::log::{Log, MadeChoice};
use crate::arena::review::report::Review;
use crate::protocol::MAX_OPTIONS;

const MOST_AT_ONCE: usize = 10;

#[derive(Deserialize)]
pub struct JudgeCall {
    decisions: Vec<MadeChoice>,
}

#[derive(Deserialize)]
pub struct ReviewCall {
    /// The log's lines.
    entries: Vec<Value>,
    /// One for each decision of a duel.
    judgements: Vec<Judgement>,
}

pub fn judge(call: &JudgeCall, judge: &Judge) -> Result<Value> {
    ensure!(
        call.decisions.len() <= MOST_AT_ONCE,
        "ask about up to {MOST_AT_ONCE} decisions at once"
    );
    for made in &call.decisions {
        made.check()?;
        ensure!(made.request.options.len() <= MAX_OPTIONS, "it has over {MAX_OPTIONS} options");
    }
    Ok(json!(Vec::from_iter(call.decisions.iter().map(|made| judge.judge(made)))))
}

pub fn review(call: &ReviewCall) -> Result<Value> {
    Ok(json!(Review::of(&Log::of_entries(&call.entries)?, &call.judgements)?))
}
