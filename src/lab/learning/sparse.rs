//! Rows of features that are nearly all zero.

use multiversion::multiversion;

use super::matrix::{Matrix, add_scaled};

#[derive(Clone, Copy, Default)]
pub struct Entry {
    column: u32,
    value: f32,
}

pub struct Sparse {
    entries: Vec<Entry>,
    /// Where each row starts, and where the last one ends.
    bounds: Vec<usize>,
}

impl Default for Sparse {
    fn default() -> Self {
        Self { entries: Vec::new(), bounds: vec![0] }
    }
}

impl Sparse {
    /// `one` is the byte that stands for 1.0.
    pub fn push<T: Copy + Into<i16>, const N: usize>(&mut self, features: &[T; N], one: f32) {
        for (word, start) in features.chunks(u64::BITS as usize).zip((0..).step_by(64)) {
            // A branch for each feature would often be guessed wrong.
            let set = |(bit, it): (usize, &T)| u64::from((*it).into() != 0) << bit;
            let mut present = word.iter().enumerate().map(set).fold(0, |all, bit| all | bit);
            while present != 0 {
                let bit = present.trailing_zeros();
                let value = f32::from(word[bit as usize].into()) / one;
                self.entries.push(Entry { column: start + bit, value });
                present &= present - 1;
            }
        }
        self.bounds.push(self.entries.len());
    }

    pub fn height(&self) -> usize {
        self.bounds.len() - 1
    }

    fn rows(&self) -> impl Iterator<Item = &[Entry]> {
        self.bounds.windows(2).map(|pair| &self.entries[pair[0]..pair[1]])
    }
}

/// `sums += left × right`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn add_product(sums: &mut Matrix, left: &Sparse, right: &Matrix) {
    for (sums, entries) in sums.rows_mut().zip(left.rows()) {
        for entry in entries {
            add_scaled(sums, entry.value, right.row(entry.column as usize));
        }
    }
}

/// `sums += leftᵀ × right`.
#[multiversion(targets("x86_64+avx2+fma"))]
pub fn add_transposed_product(sums: &mut Matrix, left: &Sparse, right: &Matrix) {
    for (entries, row) in left.rows().zip(right.rows()) {
        for entry in entries {
            add_scaled(sums.row_mut(entry.column as usize), entry.value, row);
        }
    }
}
