//! The teacher's network: two small hidden layers over sparse inputs, trained one example at a
//! time.
//!
//! It is evaluated hundreds of times per game and updated in between, which no batched runtime does
//! quickly.

use multiversion::multiversion;
use rand::RngExt;

const WIDE: usize = 192;
const NARROW: usize = 32;

/// The inputs that are not zero, as index and value.
pub type Inputs = Vec<(usize, f32)>;

/// The last row of `second` and the last element of `last` are biases. `first` has an input that is
/// always on.
#[derive(Clone, PartialEq)]
pub struct ValueNet {
    first: Vec<[f32; WIDE]>,
    second: Vec<[f32; NARROW]>,
    last: [f32; NARROW + 1],
}

struct Activations {
    wide: [f32; WIDE],
    narrow: [f32; NARROW],
    output: f32,
}

impl ValueNet {
    pub fn random(inputs: usize, rng: &mut impl rand::Rng) -> Self {
        Self::filled(inputs, || rng.random_range(-0.13..0.13))
    }

    /// `None` if there are not as many weights as [`Self::weights`] gives for a net of this size.
    pub fn from_weights(inputs: usize, weights: &[f32]) -> Option<Self> {
        let mut next = weights.iter().copied();
        Some(Self::filled(inputs, || next.next().unwrap_or(0.0)))
            .filter(|net| net.weights().len() == weights.len())
    }

    fn filled(inputs: usize, mut next: impl FnMut() -> f32) -> Self {
        Self {
            first: (0..inputs).map(|_| std::array::from_fn(|_| next())).collect(),
            second: (0..=WIDE).map(|_| std::array::from_fn(|_| next())).collect(),
            last: std::array::from_fn(|_| next()),
        }
    }

    pub fn weights(&self) -> Vec<f32> {
        [self.first.as_flattened(), self.second.as_flattened(), &self.last].concat()
    }

    pub fn predict(&self, inputs: &Inputs) -> f32 {
        forward(self, inputs).output
    }

    /// One step of gradient descent on the Huber loss.
    pub fn learn(&mut self, inputs: &Inputs, target: f32, rate: f32) {
        let seen = forward(self, inputs);
        backward(self, inputs, &seen, rate * (target - seen.output).clamp(-2.0, 2.0));
    }
}

// Wider vectors do the same arithmetic in the same order, so every machine gets the same weights.
#[multiversion(targets("x86_64+avx2"))]
fn forward(net: &ValueNet, inputs: &Inputs) -> Activations {
    let mut wide = [0.0; WIDE];
    // A block's sums stay in registers.
    for (block, sums) in wide.as_chunks_mut::<96>().0.iter_mut().enumerate() {
        let mut running = [0.0; 96];
        for &(input, value) in inputs {
            add_scaled(&mut running, &net.first[input].as_chunks().0[block], value);
        }
        *sums = running;
    }
    let (mut active, mut count) = ([0_u8; WIDE + 1], 0);
    for (unit, &sum) in wide.iter().enumerate() {
        active[count] = unit as u8;
        count += usize::from(sum > 0.0);
    }
    let mut narrow = net.second[WIDE];
    for &unit in &active[..count] {
        add_scaled(&mut narrow, &net.second[usize::from(unit)], wide[usize::from(unit)]);
    }
    let narrow = narrow.map(|sum| sum.max(0.0));
    Activations { wide, narrow, output: net.last[NARROW] + dot(&narrow, &net.last) }
}

#[multiversion(targets("x86_64+avx2"))]
fn backward(net: &mut ValueNet, inputs: &Inputs, seen: &Activations, step: f32) {
    let (mut narrow_steps, mut wide_steps) = ([0.0; NARROW], [0.0; WIDE]);
    for (unit, narrow_step) in narrow_steps.iter_mut().enumerate() {
        *narrow_step = if seen.narrow[unit] > 0.0 { step * net.last[unit] } else { 0.0 };
        net.last[unit] += step * seen.narrow[unit];
    }
    net.last[NARROW] += step;
    for (unit, wide_step) in wide_steps.iter_mut().enumerate() {
        if seen.wide[unit] > 0.0 {
            *wide_step = dot(&narrow_steps, &net.second[unit]);
            add_scaled(&mut net.second[unit], &narrow_steps, seen.wide[unit]);
        }
    }
    add_scaled(&mut net.second[WIDE], &narrow_steps, 1.0);
    for &(input, value) in inputs {
        add_scaled(&mut net.first[input], &wide_steps, value);
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += scale * weight;
    }
}

/// Eight running sums, so that it vectorises.
#[inline(always)]
fn dot(left: &[f32; NARROW], right: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum()
}
