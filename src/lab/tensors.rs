//! Named arrays that grow a row at a time, saved as a safetensors file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::model::rows::Rows;

#[derive(Default, PartialEq, Debug)]
pub struct Tensors(BTreeMap<&'static str, Column>);

#[derive(PartialEq, Debug)]
struct Column {
    /// `None` for a flat array of floats.
    row_bytes: Option<usize>,
    bytes: Vec<u8>,
}

impl Tensors {
    /// Records the seeds in parallel, and joins them in order.
    pub fn of_seeds(
        seeds: Range<u64>,
        record: impl Fn(u64) -> Result<Self> + Send + Sync,
    ) -> Result<Self> {
        let parts: Vec<Self> = seeds.into_par_iter().map(record).collect::<Result<_>>()?;
        Ok(Self::join(parts))
    }

    pub fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.append(part));
        all
    }

    fn column(&mut self, name: &'static str, row_bytes: Option<usize>) -> &mut Vec<u8> {
        &mut self.0.entry(name).or_insert(Column { row_bytes, bytes: Vec::new() }).bytes
    }

    pub fn push_floats(&mut self, name: &'static str, values: &[f32]) {
        self.column(name, None).extend(values.iter().flat_map(|value| value.to_le_bytes()));
    }

    /// Packs each row's bits, the first in the highest place, as `numpy.unpackbits` reads them.
    pub fn push_bits(&mut self, name: &'static str, rows: &Rows) {
        let pack = |bits: &[u8]| {
            bits.iter().enumerate().map(|(place, bit)| bit << (7 - place)).sum::<u8>()
        };
        let packed = rows.bits().chunks(rows.width()).flat_map(|row| row.chunks(8).map(pack));
        self.column(name, Some(rows.width().div_ceil(8))).extend(packed);
    }

    /// Unlike [`Self::push_bits`], keeps a whole byte for each input.
    pub fn push_levels(&mut self, name: &'static str, rows: &Rows) {
        self.column(name, Some(rows.width())).extend(rows.bits());
    }

    pub fn append(&mut self, other: Self) {
        for (name, column) in other.0 {
            self.column(name, column.row_bytes).extend(column.bytes);
        }
    }

    /// Written whole or not at all, so that a killed run leaves no broken file.
    pub fn save(&self, path: &Path) -> Result<()> {
        let views = self.0.iter().map(|(&name, Column { row_bytes, bytes })| {
            let view = match *row_bytes {
                Some(width) => TensorView::new(Dtype::U8, vec![bytes.len() / width, width], bytes),
                None => TensorView::new(Dtype::F32, vec![bytes.len() / 4], bytes),
            };
            Ok((name, view?))
        });
        let bytes = safetensors::serialize(views.collect::<Result<Vec<_>>>()?, None)?;
        let partial = path.with_extension("partial");
        std::fs::write(&partial, bytes)
            .and_then(|()| std::fs::rename(&partial, path))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

pub fn read_floats(path: &Path, name: &str) -> Result<Vec<f32>> {
    let read = || -> Result<Vec<f32>> {
        let bytes = std::fs::read(path)?;
        let tensor = SafeTensors::deserialize(&bytes)?.tensor(name)?;
        Ok(tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
