//! Dividing damage or counters among targets, which no pilot is asked about.

use serde_json::{Map, Value};

/// An object of id to share. The amount is dealt out one at a time, up to each id's limit.
pub fn divide_evenly(amount: usize, ids: &[String], limit: impl Fn(&str) -> usize) -> Value {
    let rounds = (0..amount).flat_map(|round| ids.iter().map(move |id| (round, id)));
    let mut shares = Map::new();
    for (round, id) in rounds.filter(|(round, id)| *round < limit(id)).take(amount) {
        shares.insert(id.clone(), (round + 1).into());
    }
    shares.into()
}
