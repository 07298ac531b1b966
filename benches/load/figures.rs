//! Summaries of measurements.

use std::time::Instant;

use serde_json::{Value, json};

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

pub fn milliseconds_since(start: Instant) -> f64 {
    1000.0 * start.elapsed().as_secs_f64()
}

/// The least, the median, the 99th percentile and the most.
pub fn spread(mut samples: Vec<f64>) -> Value {
    samples.sort_by(f64::total_cmp);
    let quantile = |share: f64| {
        let index = ((samples.len() - 1) as f64 * share).round() as usize;
        rounded(samples[index], 3)
    };
    json!({
        "samples": samples.len(),
        "least": quantile(0.0),
        "median": quantile(0.5),
        "p99": quantile(0.99),
        "most": quantile(1.0),
    })
}
