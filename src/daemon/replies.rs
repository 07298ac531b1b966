//! Matches a bot's output to the requests that it was sent. A state machine with no I/O.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use crate::output::excerpt;
use crate::protocol::{By, Decision};

#[derive(Default)]
pub struct Replies {
    /// The current request's. The first is 1.
    id: u64,
    /// Requests that were given up. Without ids, the bot's next answers are to those.
    owed: u64,
    /// During the current request.
    has_skipped_an_answer: bool,
    has_skipped_other_text: bool,
    /// Other text was all that came for the last request, so it may be how this bot answers.
    answers_with_other_text: bool,
}

pub enum Line {
    Answer(Reply),
    /// An answer to an earlier request, which came too late.
    Late,
    /// Such as a banner.
    OtherText,
}

impl Replies {
    pub fn next_id(&mut self) -> u64 {
        self.has_skipped_an_answer = false;
        self.has_skipped_other_text = false;
        self.id += 1;
        self.id
    }

    pub fn read(&mut self, line: &[u8]) -> Line {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let reply: Value = serde_json::from_slice(line).unwrap_or_default();
        let has_our_id = reply["id"].as_f64() == Some(self.id as f64);
        if !has_our_id && reply.get("choice").is_none() && reply["error"].is_null() {
            self.has_skipped_other_text = true;
            return Line::OtherText;
        }
        self.answers_with_other_text = false;
        if has_our_id || (reply["id"].is_null() && self.owed == 0) {
            self.owed = 0;
            return Line::Answer(Reply(reply));
        }
        self.has_skipped_an_answer |= reply["id"].is_null();
        self.owed = self.owed.saturating_sub(1);
        Line::Late
    }

    /// Whether to go on waiting after [`Line::OtherText`].
    pub fn expects_more(&self) -> bool {
        !self.answers_with_other_text
    }

    /// The current request got no answer. False if there is then no telling which request the
    /// bot's next answer is to.
    pub fn give_up(&mut self) -> bool {
        self.owed += 1;
        self.answers_with_other_text = self.has_skipped_other_text;
        !self.has_skipped_an_answer
    }
}

pub struct Reply(Value);

impl Reply {
    pub fn into_decision(self, options: usize) -> Result<Decision> {
        #[derive(Deserialize)]
        struct Fields {
            /// Some languages write every number with a point.
            choice: Option<f64>,
            #[serde(default)]
            by: Value,
            model: Option<String>,
            scores: Option<Vec<f32>>,
            expected_turn: Option<f32>,
            error: Option<Value>,
        }

        let fields = Fields::deserialize(self.0).context("its answer cannot be read")?;
        if let Some(error) = fields.error {
            bail!("it answered with an error: {}", excerpt(error, 200));
        }
        let choice = fields.choice.context("its answer has no `choice`")?;
        if choice.fract() != 0.0 || !(0.0..options as f64).contains(&choice) {
            bail!("it chose option {choice} of {options}");
        }
        let by = serde_json::from_value(fields.by).unwrap_or(By::Policy);
        Ok(Decision::new(choice as usize, by)
            .with_model(fields.model.map(Into::into))
            .with_scores(fields.scores.filter(|scores| scores.len() == options))
            .with_expected_turn(fields.expected_turn))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The choice that is taken for the next request, if the bot then prints these lines.
    fn ask(replies: &mut Replies, lines: &[&str]) -> Option<usize> {
        replies.next_id();
        lines.iter().find_map(|line| match replies.read(line.as_bytes()) {
            Line::Answer(reply) => Some(reply.into_decision(9).unwrap().choice),
            _ => None,
        })
    }

    #[test]
    fn text_that_is_no_answer_is_passed_over() {
        let lines = ["Bot 1.0", "42", r#"{"ready": true}"#, r#"{"id": 1.0, "choice": 3.0}"#];
        assert_eq!(ask(&mut Replies::default(), &lines), Some(3));
    }

    #[test]
    fn a_late_answer_is_not_taken_for_the_next_even_without_ids() {
        for late in [r#"{"choice": 1}"#, r#"{"id": 1, "choice": 1}"#] {
            let mut replies = Replies::default();
            assert!(ask(&mut replies, &[]).is_none() && replies.give_up());
            assert_eq!(ask(&mut replies, &[late, r#"{"choice": 2}"#]), Some(2));
            assert_eq!(ask(&mut replies, &[r#"{"choice": 3}"#]), Some(3));
        }
    }

    #[test]
    fn a_bot_without_ids_that_stays_an_answer_behind_is_out_of_step() {
        let mut replies = Replies::default();
        assert!(ask(&mut replies, &[]).is_none() && replies.give_up());
        assert!(ask(&mut replies, &[r#"{"choice": 1}"#]).is_none() && !replies.give_up());
    }

    #[test]
    fn a_bot_that_prints_only_other_text_is_waited_for_once() {
        let mut replies = Replies::default();
        assert!(ask(&mut replies, &["nonsense"]).is_none() && replies.expects_more());
        replies.give_up();
        assert!(ask(&mut replies, &["nonsense"]).is_none() && !replies.expects_more());
    }
}
