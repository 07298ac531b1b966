//! A network's input, and how bits are written to it.

/// A matrix of bytes, a token per row. Goldfish features are 0 or 1, and duel features any level.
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

    /// A row for each item, which `write` fills. It must write as much for every item.
    pub fn written<T>(
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Bits, T),
    ) -> Self {
        let mut bits = Bits(Vec::with_capacity(512));
        let mut width = 0;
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

/// The rows that are being written.
pub struct Bits(Vec<u8>);

impl Bits {
    pub fn flag(&mut self, on: bool) {
        self.0.push(on.into());
    }

    /// `count` bits, of which only the one at `index` is set.
    pub fn one_of(&mut self, index: Option<usize>, count: usize) {
        self.0.extend((0..count).map(|place| u8::from(Some(place) == index)));
    }

    /// A bit for each threshold that the amount reaches.
    pub fn amount(&mut self, amount: impl Into<i64>, thresholds: impl IntoIterator<Item = i64>) {
        let amount = amount.into();
        self.0.extend(thresholds.into_iter().map(|threshold| u8::from(amount >= threshold)));
    }

    pub fn amounts<const N: usize>(&mut self, amounts: &[u32], thresholds: [u32; N]) {
        let bits = |&amount: &u32| thresholds.map(|threshold| u8::from(amount >= threshold));
        self.0.extend(amounts.iter().flat_map(bits));
    }
}
