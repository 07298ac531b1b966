//! A network's input, and how bits are written to it.

/// A matrix of bits or small levels, a token per row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    width: usize,
    bits: Vec<u8>,
}

impl Rows {
    pub fn of(tokens: impl IntoIterator<Item = Vec<u8>>) -> Self {
        let mut rows = Self::default();
        for token in tokens {
            rows.width = token.len();
            rows.bits.extend(token);
        }
        rows
    }

    /// A row for each item.
    pub fn written<T>(
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Bits, T),
    ) -> Self {
        let (mut bits, mut width) = (Bits(Vec::with_capacity(512)), 0);
        for item in items {
            let start = bits.0.len();
            write(&mut bits, item);
            width = bits.0.len() - start;
        }
        Self { width, bits: bits.0 }
    }

    pub fn len(&self) -> usize {
        self.bits.len().checked_div(self.width).unwrap_or(0)
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn bits(&self) -> &[u8] {
        &self.bits
    }
}

pub struct Bits(Vec<u8>);

impl Bits {
    pub fn flag(&mut self, on: bool) {
        self.0.push(on.into());
    }

    pub fn one_of(&mut self, index: Option<usize>, count: usize) {
        self.0.extend((0..count).map(|place| u8::from(Some(place) == index)));
    }

    /// A bit for each threshold that the amount reaches.
    pub fn amount(&mut self, amount: impl Into<i64>, thresholds: impl IntoIterator<Item = i64>) {
        let amount = amount.into();
        self.0.extend(thresholds.into_iter().map(|threshold| u8::from(amount >= threshold)));
    }

    pub fn amounts<const N: usize>(&mut self, amounts: &[u32], thresholds: [u32; N]) {
        self.0.extend(
            amounts
                .iter()
                .flat_map(|&amount| thresholds.map(|threshold| u8::from(amount >= threshold))),
        );
    }
}
