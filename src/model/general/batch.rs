//! Positions that the general model judges together. Its buffers are used again and again.

use std::ops::Range;
use std::time::{Duration, Instant};

use deckpilot_sim::features::{GLOBALS, OPTION, Observation, TOKEN, Token};

use crate::model::error::ModelError;
use crate::model::network::{Network, Output, view};

pub const POLICY_INPUTS: [&str; 8] = [
    "embeddings",
    "context_rows",
    "globals",
    "token_rows",
    "tokens",
    "option_rows",
    "option_links",
    "options",
];

/// What stands for 1.0 in a position's features.
pub const SCALE: f32 = 8.0;

/// What the model makes of each card, ability and list of one game.
pub struct Embeddings {
    pub(super) rows: usize,
    pub(super) values: Vec<f32>,
}

#[derive(Default)]
pub struct Batch {
    members: Vec<Member>,
    tokens: Vec<Token>,
    /// For each option, the two tokens of its own position that it is about.
    links: Vec<[u8; 2]>,
    inputs: Inputs,
    /// The logits and the values.
    outputs: [Vec<f32>; 2],
    /// Of every run so far, within the runtime.
    pub network_time: Duration,
}

/// Where one position's rows are.
struct Member {
    tokens: Range<usize>,
    options: Range<usize>,
}

#[derive(Default)]
struct Inputs {
    context_rows: Vec<i64>,
    globals: Vec<f32>,
    token_rows: Vec<i64>,
    tokens: Vec<f32>,
    option_rows: Vec<i64>,
    option_links: Vec<i64>,
    options: Vec<f32>,
}

fn scaled(features: &[i8]) -> impl Iterator<Item = f32> {
    features.iter().map(|feature| f32::from(*feature) / SCALE)
}

impl Batch {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.tokens.clear();
        self.links.clear();
        self.inputs.context_rows.clear();
        self.inputs.globals.clear();
        self.inputs.option_rows.clear();
        self.inputs.options.clear();
    }

    /// `deck_row` is that of the asked player's list, or 0.
    pub fn push(&mut self, observation: &Observation, deck_row: u32) {
        let (first_token, first_option) = (self.tokens.len(), self.links.len());
        let inputs = &mut self.inputs;
        inputs.context_rows.extend([deck_row, observation.subject].map(i64::from));
        inputs.globals.extend(scaled(&observation.globals));
        self.tokens.extend_from_slice(&observation.tokens);
        for option in &observation.options {
            inputs.option_rows.push(option.row.into());
            inputs.options.extend(scaled(&option.features));
            self.links.push([option.first, option.second]);
        }
        self.members.push(Member {
            tokens: first_token..self.tokens.len(),
            options: first_option..self.links.len(),
        });
    }

    /// One for each option of the position at this index, once the batch has been evaluated.
    pub fn logits(&self, index: usize) -> &[f32] {
        &self.outputs[0][self.members[index].options.clone()]
    }

    /// In a duel, the chance that the player who is asked there wins. Else see [`super::pace`].
    pub fn value(&self, index: usize) -> f32 {
        self.outputs[1][index].clamp(0.0, 1.0)
    }

    /// Gives every position as many tokens as the longest has, and says how many that is.
    fn pad(&mut self) -> usize {
        let longest = self.members.iter().map(|member| member.tokens.len()).max().unwrap_or(0);
        let Inputs { token_rows, tokens, option_links, .. } = &mut self.inputs;
        token_rows.clear();
        tokens.clear();
        option_links.clear();
        for (index, member) in self.members.iter().enumerate() {
            let start = token_rows.len();
            for token in &self.tokens[member.tokens.clone()] {
                token_rows.push(token.row.into());
                tokens.extend(scaled(&token.features));
            }
            token_rows.resize(start + longest, 0);
            tokens.resize((start + longest) * TOKEN, 0.0);
            for link in &self.links[member.options.clone()] {
                let [first, second] = link.map(|token| start + usize::from(token));
                option_links.extend([index, first, second].map(|it| it as i64));
            }
        }
        longest
    }

    pub(super) fn run(&mut self, policy: &Network, cards: &Embeddings) -> Result<(), ModelError> {
        let (longest, size, options) = (self.pad(), self.len(), self.links.len());
        let inputs = &self.inputs;
        let named = || {
            let tensors = [
                view([cards.rows, cards.values.len() / cards.rows], &cards.values)?,
                view([size, 2], &inputs.context_rows)?,
                view([size, GLOBALS], &inputs.globals)?,
                view([size, longest], &inputs.token_rows)?,
                view([size, longest, TOKEN], &inputs.tokens)?,
                view([options], &inputs.option_rows)?,
                view([options, 3], &inputs.option_links)?,
                view([options, OPTION], &inputs.options)?,
            ];
            Ok(POLICY_INPUTS.into_iter().zip(tensors).collect())
        };
        let began = Instant::now();
        policy.run_into(named, &["logits", "value"], &mut self.outputs)?;
        self.network_time += began.elapsed();
        policy.check_values(Output { name: "logits", length: options }, &self.outputs[0])?;
        policy.check_values(Output { name: "value", length: size }, &self.outputs[1])
    }
}
