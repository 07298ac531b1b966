//! Means and shares, with their 95% intervals.

const Z_95: f64 = 1.959_964;

/// The mean, and the half width of its interval. Fewer than two samples give no interval.
pub fn mean_and_margin(samples: &[f64]) -> (f64, Option<f64>) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let variance =
        samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, (samples.len() > 1).then(|| Z_95 * (variance / count).sqrt()))
}

/// Wilson's interval, which stays honest for few trials and for shares near 0 and 1.
pub fn share_interval(successes: u64, trials: u64) -> (f64, f64) {
    let (successes, trials, z_squared) = (successes as f64, trials as f64, Z_95 * Z_95);
    let centre = (successes + z_squared / 2.0) / (trials + z_squared);
    let margin = Z_95 / (trials + z_squared)
        * (successes * (trials - successes) / trials + z_squared / 4.0).sqrt();
    ((centre - margin).max(0.0), (centre + margin).min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_worked_examples() {
        let (mean, margin) = mean_and_margin(&[4.0, 5.0, 6.0]);
        assert_eq!(mean, 5.0);
        assert!((margin.unwrap() - 1.1316).abs() < 1e-4);
        assert_eq!(mean_and_margin(&[4.0]).1, None);

        let (low, high) = share_interval(10, 10);
        assert!((low - 0.7225).abs() < 1e-4 && (high - 1.0).abs() < 1e-9);
    }
}
