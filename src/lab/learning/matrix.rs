//! Dense matrices and their products, which are most of the time that learning takes.

use multiversion::multiversion;

/// A tile of the result stays in registers while it is summed.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;
/// A transposed product takes this many rows at a time, which stay in the cache.
const ROWS_IN_CACHE: usize = 48;

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    /// At least 1.
    pub width: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(height: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; height * width] }
    }

    pub fn zeros_like(&self) -> Self {
        Self::zeros(self.height(), self.width)
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    #[inline]
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    #[inline]
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn transposed(&self) -> Self {
        let mut turned = Self::zeros(self.width, self.height());
        for (column, row) in turned.rows_mut().enumerate() {
            row.iter_mut().zip(self.rows()).for_each(|(to, from)| *to = from[column]);
        }
        turned
    }

    pub fn times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.height(), right.width);
        add_product(&mut product, self, right);
        product
    }

    pub fn scale(&mut self, factor: f32) {
        self.values.iter_mut().for_each(|value| *value *= factor);
    }

    pub fn rectified(mut self) -> Self {
        self.values.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
        self
    }

    /// Takes a gradient back through the rectifier that gave `outputs`.
    pub fn where_active(mut self, outputs: &Self) -> Self {
        for (slope, output) in self.values.iter_mut().zip(&outputs.values) {
            *slope = if *output > 0.0 { *slope } else { 0.0 };
        }
        self
    }
}

#[inline]
pub fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

#[inline]
pub fn add_scaled(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

type Tile = [[f32; TILE_COLUMNS]; TILE_ROWS];

#[inline(always)]
fn add_outer_product(tile: &mut Tile, factors: [f32; TILE_ROWS], values: &[f32; TILE_COLUMNS]) {
    for row in 0..TILE_ROWS {
        for column in 0..TILE_COLUMNS {
            tile[row][column] = factors[row].mul_add(values[column], tile[row][column]);
        }
    }
}

#[inline(always)]
fn part<const N: usize>(row: &[f32], start: usize) -> &[f32; N] {
    row[start..].first_chunk().expect("a tile lies within its matrix")
}

/// `sums += left × right`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn add_product(sums: &mut Matrix, left: &Matrix, right: &Matrix) {
    let (height, depth, width) = (left.height(), left.width, right.width);
    assert_eq!((sums.height(), sums.width, right.height()), (height, width, depth));
    if width % TILE_COLUMNS != 0 {
        for (sums, factors) in sums.rows_mut().zip(left.rows()) {
            factors.iter().zip(right.rows()).for_each(|(it, row)| add_scaled(sums, *it, row));
        }
        return;
    }
    for column in (0..width).step_by(TILE_COLUMNS) {
        for top in (0..height).step_by(TILE_ROWS) {
            // The last tile repeats a row if it is short of some.
            let factors = |offset: usize| left.row((top + offset).min(height - 1)).iter();
            let steps = factors(0).zip(factors(1)).zip(factors(2)).zip(factors(3));
            let mut tile = Tile::default();
            for ((((first, second), third), fourth), row) in steps.zip(right.rows()) {
                add_outer_product(&mut tile, [*first, *second, *third, *fourth], part(row, column));
            }
            for (row, values) in (top..height).zip(tile) {
                add(&mut sums.row_mut(row)[column..][..TILE_COLUMNS], &values);
            }
        }
    }
}

/// `sums += leftᵀ × right`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn add_transposed_product(sums: &mut Matrix, left: &Matrix, right: &Matrix) {
    let (height, width) = (left.width, right.width);
    assert_eq!((sums.height(), sums.width, right.height()), (height, width, left.height()));
    if width % TILE_COLUMNS != 0 || height % TILE_ROWS != 0 {
        for (factors, row) in left.rows().zip(right.rows()) {
            sums.rows_mut().zip(factors).for_each(|(sums, it)| add_scaled(sums, *it, row));
        }
        return;
    }
    let lefts = left.values.chunks(ROWS_IN_CACHE * height);
    for (left, right) in lefts.zip(right.values.chunks(ROWS_IN_CACHE * width)) {
        let steps = left.chunks_exact(height).zip(right.chunks_exact(width));
        for top in (0..height).step_by(TILE_ROWS) {
            for column in (0..width).step_by(TILE_COLUMNS) {
                let mut tile = Tile::default();
                for (factors, row) in steps.clone() {
                    add_outer_product(&mut tile, *part(factors, top), part(row, column));
                }
                for (row, values) in (top..).zip(tile) {
                    add(&mut sums.row_mut(row)[column..][..TILE_COLUMNS], &values);
                }
            }
        }
    }
}
