//! The numbers that are learned, and the layers that use them in both directions.

use anyhow::{Context, Result};
use rand::{Rng, RngExt};

use super::matrix::{self, Matrix, add};
use super::sparse::{self, Sparse};
use crate::model::general::stored_weights::Tensor;

const NORM_EPSILON: f32 = 1e-5;

#[derive(Clone)]
pub struct Weights {
    pub names: Vec<String>,
    /// A layer's has a row for each input. A bias is one row.
    pub matrices: Vec<Matrix>,
    /// As of [`Self::refresh`].
    transposes: Vec<Matrix>,
}

/// The loss's slope for each of the matrices of some [`Weights`].
pub struct Gradient(pub Vec<Matrix>);

/// Indexes of matrices.
#[derive(Clone, Copy)]
pub struct Layer {
    weight: usize,
    bias: Option<usize>,
}

/// What a layer norm keeps for the way back.
pub struct Normed {
    standard: Matrix,
    scales: Vec<f32>,
}

impl Weights {
    pub fn new(tensors: Vec<Tensor>) -> Self {
        let split = |Tensor { name, width, values }| (name, Matrix { width, values });
        let (names, matrices) = tensors.into_iter().map(split).unzip();
        let mut weights = Self { names, matrices, transposes: Vec::new() };
        weights.refresh();
        weights
    }

    /// Call it after changing the matrices.
    pub fn refresh(&mut self) {
        self.transposes = self.matrices.iter().map(Matrix::transposed).collect();
    }

    /// Forgets all that was learned.
    pub fn randomize(&mut self, random: &mut impl Rng) {
        for (name, matrix) in self.names.iter().zip(&mut self.matrices) {
            let bound = (matrix.height() as f32).sqrt().recip();
            matrix.values.fill_with(|| match matrix_kind(name) {
                Kind::Gain => 1.0,
                Kind::Bias => 0.0,
                Kind::Weight => random.random_range(-bound..bound),
            });
        }
        self.refresh();
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|it| it == name)
    }

    pub fn get(&self, name: &str) -> Option<&Matrix> {
        Some(&self.matrices[self.index(name)?])
    }

    pub fn layer(&self, name: &str) -> Result<Layer> {
        let weight = self.index(&format!("{name}.weight"));
        let weight = weight.with_context(|| format!("the model has no layer `{name}`"))?;
        Ok(Layer { weight, bias: self.index(&format!("{name}.bias")) })
    }

    pub fn outputs(&self, layer: Layer) -> usize {
        self.matrices[layer.weight].width
    }

    pub fn zero_gradient(&self) -> Gradient {
        Gradient(self.matrices.iter().map(Matrix::zeros_like).collect())
    }

    pub fn apply(&self, layer: Layer, inputs: &Matrix) -> Matrix {
        let (height, width) = (inputs.height(), self.outputs(layer));
        let mut outputs = match layer.bias {
            Some(bias) => Matrix { width, values: self.matrices[bias].values.repeat(height) },
            None => Matrix::zeros(height, width),
        };
        self.add_to(&mut outputs, layer, inputs);
        outputs
    }

    /// For a layer with no bias, as is the next.
    pub fn add_to(&self, sums: &mut Matrix, layer: Layer, inputs: &Matrix) {
        matrix::add_product(sums, inputs, &self.matrices[layer.weight]);
    }

    pub fn add_sparse_to(&self, sums: &mut Matrix, layer: Layer, inputs: &Sparse) {
        sparse::add_product(sums, inputs, &self.matrices[layer.weight]);
    }

    pub fn norm(&self, layer: Layer, mut standard: Matrix) -> (Matrix, Normed) {
        let (width, mut scales) = (standard.width as f32, Vec::new());
        for row in standard.rows_mut() {
            let mean = row.iter().sum::<f32>() / width;
            let variance = row.iter().map(|it| (it - mean) * (it - mean)).sum::<f32>() / width;
            let scale = *scales.push_mut((variance + NORM_EPSILON).sqrt().recip());
            row.iter_mut().for_each(|it| *it = (*it - mean) * scale);
        }
        let mut outputs = standard.clone();
        for row in outputs.rows_mut() {
            multiply(row, &self.matrices[layer.weight].values);
            layer.bias.inspect(|bias| add(row, &self.matrices[*bias].values));
        }
        (outputs, Normed { standard, scales })
    }
}

enum Kind {
    Weight,
    Gain,
    Bias,
}

fn matrix_kind(name: &str) -> Kind {
    match name {
        _ if name.ends_with(".bias") => Kind::Bias,
        _ if name.ends_with("norm.weight") => Kind::Gain,
        _ => Kind::Weight,
    }
}

fn multiply(values: &mut [f32], factors: &[f32]) {
    values.iter_mut().zip(factors).for_each(|(value, factor)| *value *= factor);
}

/// The way back through the layers. Each method adds to the gradient, from the slopes of a layer's
/// outputs, and gives those of its inputs.
pub struct Backward<'a> {
    pub weights: &'a Weights,
    pub gradient: &'a mut Gradient,
}

impl Backward<'_> {
    pub fn dense(&mut self, layer: Layer, inputs: &Matrix, slopes: &Matrix) -> Matrix {
        matrix::add_transposed_product(&mut self.gradient.0[layer.weight], inputs, slopes);
        self.bias(layer, slopes);
        slopes.times(&self.weights.transposes[layer.weight])
    }

    pub fn sparse(&mut self, layer: Layer, inputs: &Sparse, slopes: &Matrix) {
        sparse::add_transposed_product(&mut self.gradient.0[layer.weight], inputs, slopes);
    }

    pub fn norm(&mut self, layer: Layer, normed: &Normed, mut slopes: Matrix) -> Matrix {
        self.bias(layer, &slopes);
        let (gains, width) = (&self.weights.matrices[layer.weight].values, slopes.width as f32);
        let rows = slopes.rows_mut().zip(normed.standard.rows());
        for ((slopes, standard), scale) in rows.zip(&normed.scales) {
            let sums = self.gradient.0[layer.weight].values.iter_mut();
            sums.zip(&*slopes).zip(standard).for_each(|((sum, slope), it)| *sum += slope * it);
            multiply(slopes, gains);
            let mean = slopes.iter().sum::<f32>() / width;
            let tilt = slopes.iter().zip(standard).map(|(slope, it)| slope * it).sum::<f32>();
            for (slope, it) in slopes.iter_mut().zip(standard) {
                *slope = (*slope - mean - it * tilt / width) * scale;
            }
        }
        slopes
    }

    fn bias(&mut self, layer: Layer, slopes: &Matrix) {
        if let Some(bias) = layer.bias {
            slopes.rows().for_each(|row| add(&mut self.gradient.0[bias].values, row));
        }
    }
}
