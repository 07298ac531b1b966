//! Muon for the matrices: momentum, made orthogonal. Adam for the single rows and columns.

use rayon::prelude::*;

use super::matrix::{Matrix, add_product, add_scaled};
use super::weights::{Gradient, Weights};

const MUON_MOMENTUM: f32 = 0.95;
const WEIGHT_DECAY: f32 = 0.02;
/// Times the root of a matrix's longer side, it gives Muon's step the size of Adam's.
const MUON_SCALE: f32 = 0.2;
/// Of the polynomial that takes every singular value close to one, when applied this often.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const NEWTON_SCHULZ_STEPS: usize = 5;
const ADAM_MOMENTUM: f32 = 0.9;
const ADAM_MEMORY: f32 = 0.99;

/// It forgets within a few dozen steps, so a checkpoint leaves it out.
pub struct Optimizer {
    means: Vec<Matrix>,
    squares: Vec<Matrix>,
}

impl Optimizer {
    pub fn new(weights: &Weights) -> Self {
        Self { means: weights.zero_gradient().0, squares: weights.zero_gradient().0 }
    }

    pub fn step(&mut self, weights: &mut Weights, gradient: Gradient, rate: f32) {
        let parts = (&mut weights.matrices, gradient.0, &mut self.means, &mut self.squares);
        parts.into_par_iter().with_max_len(1).for_each(|(matrix, slopes, mean, squares)| {
            if matrix.width.min(matrix.height()) > 1 {
                muon(matrix, slopes, mean, rate);
            } else {
                adam(matrix, &slopes, mean, squares, rate);
            }
        });
        weights.refresh();
    }
}

fn blend(mean: &mut Matrix, kept: f32, news: &Matrix) {
    mean.scale(kept);
    add_scaled(&mut mean.values, 1.0 - kept, &news.values);
}

fn muon(matrix: &mut Matrix, mut slopes: Matrix, mean: &mut Matrix, rate: f32) {
    blend(mean, MUON_MOMENTUM, &slopes);
    blend(&mut slopes, 1.0 - MUON_MOMENTUM, mean);
    let step = if slopes.height() >= slopes.width {
        orthogonal(slopes)
    } else {
        orthogonal(slopes.transposed()).transposed()
    };
    let size = MUON_SCALE * (matrix.width.max(matrix.height()) as f32).sqrt();
    matrix.scale(1.0 - WEIGHT_DECAY * rate);
    add_scaled(&mut matrix.values, -size * rate, &step.values);
}

/// `tall` has no more columns than rows.
fn orthogonal(mut tall: Matrix) -> Matrix {
    let [linear, cubic, quintic] = NEWTON_SCHULZ;
    let norm = tall.values.iter().map(|it| it * it).sum::<f32>().sqrt();
    tall.scale(1.0 / (norm + 1e-12));
    // Each step multiplies by a polynomial of the small Gram matrix, so they are gathered first.
    let mut gram = Matrix::zeros(tall.width, tall.width);
    super::matrix::add_transposed_product(&mut gram, &tall, &tall);
    let mut all: Option<Matrix> = None;
    for step in 1..=NEWTON_SCHULZ_STEPS {
        let (mut factor, mut scaled) = (gram.clone(), gram.clone());
        factor.scale(cubic);
        scaled.scale(quintic);
        add_product(&mut factor, &scaled, &gram);
        factor.rows_mut().enumerate().for_each(|(index, row)| row[index] += linear);
        if step < NEWTON_SCHULZ_STEPS {
            gram = factor.times(&gram).times(&factor);
        }
        all = Some(all.map_or_else(|| factor.clone(), |all| all.times(&factor)));
    }
    all.map_or_else(|| tall.clone(), |all| tall.times(&all))
}

fn adam(matrix: &mut Matrix, slopes: &Matrix, mean: &mut Matrix, squares: &mut Matrix, rate: f32) {
    blend(mean, ADAM_MOMENTUM, slopes);
    let entries = slopes.values.iter().zip(&mean.values).zip(&mut squares.values);
    for (value, ((slope, mean), square)) in matrix.values.iter_mut().zip(entries) {
        *square += (1.0 - ADAM_MEMORY) * (slope * slope - *square);
        *value -= rate * mean / (square.sqrt() + 1e-8);
    }
}
