//! The policy and value network, forwards and backwards. `policy.onnx` computes the same.

use std::ops::Range;

use anyhow::Result;
use deckpilot_sim::features::{CARD, GLOBALS, GROUPS, Observation};

use super::embedder::Embedded;
use super::matrix::{Matrix, add, add_scaled};
use super::sparse::Sparse;
use super::weights::{Backward, Layer, Normed, Weights};
use crate::model::general::batch::SCALE;

/// Positions that are judged together. Cards are named by their places among the embeddings.
#[derive(Default)]
pub struct Positions {
    members: Vec<Member>,
    tokens: Vec<TokenLinks>,
    token_features: Sparse,
    options: Vec<OptionLinks>,
    option_features: Sparse,
}

struct Member {
    globals: [f32; GLOBALS],
    deck: usize,
    subject: usize,
    options: Range<usize>,
}

struct TokenLinks {
    member: usize,
    card: usize,
    group: usize,
    count: f32,
}

struct OptionLinks {
    member: usize,
    card: usize,
    tokens: [usize; 2],
}

impl Positions {
    pub fn push(
        &mut self,
        seen: &Observation,
        deck_row: u32,
        embedded: &mut Embedded,
        cards: &[[u8; CARD]],
    ) {
        let mut place = |row| embedded.place(row, cards);
        let (member, first_token) = (self.members.len(), self.tokens.len());
        for token in &seen.tokens {
            let group = token.features[..GROUPS].iter().position(|it| *it > 0).unwrap_or(0);
            let count = f32::from(token.features[group]) / SCALE;
            self.tokens.push(TokenLinks { member, card: place(token.row), group, count });
            self.token_features.push(&token.features, SCALE);
        }
        let first_option = self.options.len();
        for option in &seen.options {
            let tokens = [option.first, option.second].map(|it| first_token + usize::from(it));
            self.options.push(OptionLinks { member, card: place(option.row), tokens });
            self.option_features.push(&option.features, SCALE);
        }
        self.members.push(Member {
            globals: seen.globals.map(|it| f32::from(it) / SCALE),
            deck: place(deck_row),
            subject: place(seen.subject),
            options: first_option..self.options.len(),
        });
    }

    /// Where a position's options are among the logits.
    pub fn options_of(&self, member: usize) -> Range<usize> {
        self.members[member].options.clone()
    }
}

pub struct Network {
    token_context: Layer,
    token_in: Layer,
    token_out: Layer,
    trunk_groups: Layer,
    trunk_context: Layer,
    blocks: Vec<Block>,
    value_hidden: Layer,
    value: Layer,
    option_context: Layer,
    option_links: Layer,
    option_in: Layer,
    option_out: Layer,
    logit: Layer,
    /// The parts of an embedding, one for each use of its card.
    as_token: Range<usize>,
    as_option: Range<usize>,
    as_deck: Range<usize>,
    as_subject: Range<usize>,
}

struct Block {
    expand: Layer,
    contract: Layer,
    norm: Layer,
}

/// One column each: a logit for each option, and for each position the log odds of winning.
pub struct Outputs {
    pub logits: Matrix,
    pub values: Matrix,
}

/// The outputs, and all that the way back needs.
pub struct Pass {
    pub outputs: Outputs,
    context: Matrix,
    tokens: TokenPass,
    trunk: TrunkPass,
    value_hidden: Matrix,
    options: OptionPass,
}

struct TokenPass {
    hidden: Matrix,
    outputs: Matrix,
    groups: Matrix,
}

struct TrunkPass {
    blocks: Vec<BlockPass>,
    output: Matrix,
}

struct BlockPass {
    input: Matrix,
    hidden: Matrix,
    normed: Normed,
}

struct OptionPass {
    context: Matrix,
    linked: Matrix,
    hidden: Matrix,
    last: Matrix,
}

/// A row for each item, of its parts side by side.
fn joined<'a, const N: usize>(items: impl Iterator<Item = [&'a [f32]; N]>) -> Matrix {
    let (mut width, mut values) = (1, Vec::new());
    for parts in items {
        width = parts.iter().map(|part| part.len()).sum();
        parts.iter().for_each(|part| values.extend_from_slice(part));
    }
    Matrix { width, values }
}

impl Network {
    pub fn find(weights: &Weights) -> Result<Self> {
        let layer = |name| weights.layer(name);
        let block = |index: usize| {
            let layer = |name| weights.layer(&format!("blocks.{index}.{name}")).ok();
            Some(Block {
                expand: layer("expand")?,
                contract: layer("contract")?,
                norm: layer("norm")?,
            })
        };
        let first = block(0).ok_or_else(|| anyhow::anyhow!("the model has no layer `blocks.0`"))?;
        let (token_in, option_in) = (layer("token_in")?, layer("option_in")?);
        let as_token = 0..weights.outputs(token_in);
        let as_option = as_token.end..as_token.end + weights.outputs(option_in);
        let end = weights.outputs(layer("project")?);
        let middle = as_option.end.midpoint(end);
        Ok(Self {
            token_context: layer("token_context")?,
            token_in,
            token_out: layer("token_out")?,
            trunk_groups: layer("trunk_groups")?,
            trunk_context: layer("trunk_context")?,
            blocks: [first].into_iter().chain((1..).map_while(block)).collect(),
            value_hidden: layer("value_hidden")?,
            value: layer("value")?,
            option_context: layer("option_context")?,
            option_links: layer("option_links")?,
            option_in,
            option_out: layer("option_out")?,
            logit: layer("logit")?,
            as_deck: as_option.end..middle,
            as_subject: middle..end,
            as_token,
            as_option,
        })
    }

    /// There is at least one position.
    pub fn forward(&self, weights: &Weights, seen: &Positions, cards: &Matrix) -> Pass {
        let context = joined(seen.members.iter().map(|member| {
            let deck = &cards.row(member.deck)[self.as_deck.clone()];
            [&member.globals[..], deck, &cards.row(member.subject)[self.as_subject.clone()]]
        }));
        let tokens = self.tokens(weights, seen, cards, &context);
        let trunk = self.trunk(weights, &tokens.groups, &context);
        let value_hidden = weights.apply(self.value_hidden, &trunk.output).rectified();
        let options = self.options(weights, seen, cards, &tokens.outputs, &trunk.output);
        let outputs = Outputs {
            logits: weights.apply(self.logit, &options.last),
            values: weights.apply(self.value, &value_hidden),
        };
        Pass { outputs, context, tokens, trunk, value_hidden, options }
    }

    fn tokens(
        &self,
        weights: &Weights,
        seen: &Positions,
        cards: &Matrix,
        context: &Matrix,
    ) -> TokenPass {
        let shifts = weights.apply(self.token_context, context);
        let mut hidden = Matrix::zeros(seen.tokens.len(), shifts.width);
        for (row, token) in hidden.rows_mut().zip(&seen.tokens) {
            set_to_sum(
                row,
                shifts.row(token.member),
                &cards.row(token.card)[self.as_token.clone()],
            );
        }
        weights.add_sparse_to(&mut hidden, self.token_in, &seen.token_features);
        let hidden = hidden.rectified();
        let outputs = weights.apply(self.token_out, &hidden).rectified();
        let mut groups = Matrix::zeros(seen.members.len(), GROUPS * outputs.width);
        for (row, token) in outputs.rows().zip(&seen.tokens) {
            let sums = &mut groups.row_mut(token.member)[token.group * row.len()..];
            add_scaled(sums, token.count, row);
        }
        TokenPass { hidden, outputs, groups }
    }

    fn trunk(&self, weights: &Weights, groups: &Matrix, context: &Matrix) -> TrunkPass {
        let mut output = weights.apply(self.trunk_context, context);
        weights.add_to(&mut output, self.trunk_groups, groups);
        let (mut output, mut blocks) = (output.rectified(), Vec::new());
        for block in &self.blocks {
            let hidden = weights.apply(block.expand, &output).rectified();
            let mut sums = output.clone();
            weights.add_to(&mut sums, block.contract, &hidden);
            let (next, normed) = weights.norm(block.norm, sums);
            blocks.push(BlockPass { input: std::mem::replace(&mut output, next), hidden, normed });
        }
        TrunkPass { blocks, output }
    }

    fn options(
        &self,
        weights: &Weights,
        seen: &Positions,
        cards: &Matrix,
        tokens: &Matrix,
        trunk: &Matrix,
    ) -> OptionPass {
        let subjects =
            seen.members.iter().map(|it| &cards.row(it.subject)[self.as_subject.clone()]);
        let context = joined(trunk.rows().zip(subjects).map(<[&[f32]; 2]>::from));
        let shifts = weights.apply(self.option_context, &context);
        let linked = joined(seen.options.iter().map(|it| it.tokens.map(|at| tokens.row(at))));
        let mut hidden = Matrix::zeros(seen.options.len(), shifts.width);
        for (row, option) in hidden.rows_mut().zip(&seen.options) {
            let card = &cards.row(option.card)[self.as_option.clone()];
            set_to_sum(row, shifts.row(option.member), card);
        }
        weights.add_sparse_to(&mut hidden, self.option_in, &seen.option_features);
        weights.add_to(&mut hidden, self.option_links, &linked);
        let hidden = hidden.rectified();
        let last = weights.apply(self.option_out, &hidden).rectified();
        OptionPass { context, linked, hidden, last }
    }

    /// `slopes` are those of the outputs. The embeddings' are added to `cards`.
    pub fn backward(
        &self,
        back: &mut Backward,
        seen: &Positions,
        pass: &Pass,
        slopes: &Outputs,
        cards: &mut Matrix,
    ) {
        let of_value = back.dense(self.value, &pass.value_hidden, &slopes.values);
        let of_value = of_value.where_active(&pass.value_hidden);
        let mut of_trunk = back.dense(self.value_hidden, &pass.trunk.output, &of_value);
        let (of_links, of_asking) = self.back_options(back, seen, pass, &slopes.logits, cards);
        for ((sums, row), member) in of_trunk.rows_mut().zip(of_asking.rows()).zip(&seen.members) {
            let (trunk, subject) = row.split_at(sums.len());
            add(sums, trunk);
            add(&mut cards.row_mut(member.subject)[self.as_subject.clone()], subject);
        }
        let of_trunk = self.back_blocks(back, &pass.trunk, of_trunk);
        let of_groups = back.dense(self.trunk_groups, &pass.tokens.groups, &of_trunk);
        let mut of_context = self.back_tokens(back, seen, pass, [&of_groups, &of_links], cards);
        let through_trunk = back.dense(self.trunk_context, &pass.context, &of_trunk);
        add(&mut of_context.values, &through_trunk.values);
        for (row, member) in of_context.rows().zip(&seen.members) {
            let (deck, subject) = row[GLOBALS..].split_at(self.as_deck.len());
            add(&mut cards.row_mut(member.deck)[self.as_deck.clone()], deck);
            add(&mut cards.row_mut(member.subject)[self.as_subject.clone()], subject);
        }
    }

    /// Gives the slopes of the options' linked tokens, and of their context.
    fn back_options(
        &self,
        back: &mut Backward,
        seen: &Positions,
        pass: &Pass,
        of_logits: &Matrix,
        cards: &mut Matrix,
    ) -> (Matrix, Matrix) {
        let OptionPass { context, linked, hidden, last } = &pass.options;
        let of_last = back.dense(self.logit, last, of_logits).where_active(last);
        let of_hidden = back.dense(self.option_out, hidden, &of_last).where_active(hidden);
        back.sparse(self.option_in, &seen.option_features, &of_hidden);
        let mut of_shifts = Matrix::zeros(seen.members.len(), of_hidden.width);
        for (row, option) in of_hidden.rows().zip(&seen.options) {
            add(of_shifts.row_mut(option.member), row);
            add(&mut cards.row_mut(option.card)[self.as_option.clone()], row);
        }
        let of_links = back.dense(self.option_links, linked, &of_hidden);
        (of_links, back.dense(self.option_context, context, &of_shifts))
    }

    /// Gives the slopes of the trunk before its first rectifier.
    fn back_blocks(&self, back: &mut Backward, pass: &TrunkPass, mut slopes: Matrix) -> Matrix {
        for (block, pass) in self.blocks.iter().zip(&pass.blocks).rev() {
            slopes = back.norm(block.norm, &pass.normed, slopes);
            let of_hidden = back.dense(block.contract, &pass.hidden, &slopes);
            let of_hidden = of_hidden.where_active(&pass.hidden);
            add(&mut slopes.values, &back.dense(block.expand, &pass.input, &of_hidden).values);
        }
        slopes.where_active(&pass.blocks[0].input)
    }

    /// Gives the slopes of the context.
    fn back_tokens(
        &self,
        back: &mut Backward,
        seen: &Positions,
        pass: &Pass,
        [of_groups, of_links]: [&Matrix; 2],
        cards: &mut Matrix,
    ) -> Matrix {
        let TokenPass { hidden, outputs, .. } = &pass.tokens;
        let mut of_outputs = outputs.zeros_like();
        for (row, token) in of_outputs.rows_mut().zip(&seen.tokens) {
            let group = &of_groups.row(token.member)[token.group * row.len()..];
            add_scaled(row, token.count, group);
        }
        let links = seen.options.iter().flat_map(|option| option.tokens);
        for (token, row) in links.zip(of_links.values.chunks_exact(outputs.width)) {
            add(of_outputs.row_mut(token), row);
        }
        let of_outputs = of_outputs.where_active(outputs);
        let of_hidden = back.dense(self.token_out, hidden, &of_outputs).where_active(hidden);
        back.sparse(self.token_in, &seen.token_features, &of_hidden);
        let mut of_shifts = Matrix::zeros(seen.members.len(), of_hidden.width);
        for (row, token) in of_hidden.rows().zip(&seen.tokens) {
            add(of_shifts.row_mut(token.member), row);
            add(&mut cards.row_mut(token.card)[self.as_token.clone()], row);
        }
        back.dense(self.token_context, &pass.context, &of_shifts)
    }
}

fn set_to_sum(sums: &mut [f32], one: &[f32], other: &[f32]) {
    sums.iter_mut().zip(one).zip(other).for_each(|((sum, one), other)| *sum = one + other);
}
