//! Means and shares, with their 95% intervals.

const Z_95: f64 = 1.959_964;

#[derive(Clone, Copy)]
pub struct Mean {
    pub value: f64,
    /// Half the width of the interval. Fewer than two samples give none.
    pub margin: Option<f64>,
}

impl Mean {
    pub fn of(samples: impl IntoIterator<Item = f64>) -> Self {
        let samples: Vec<f64> = samples.into_iter().collect();
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let variance = squares(&samples) / (count - 1.0);
        Self { value, margin: (samples.len() > 1).then(|| Z_95 * (variance / count).sqrt()) }
    }

    /// Each stratum has its weight and its samples. One with no samples is left out.
    pub fn of_strata(strata: &[(f64, Vec<f64>)]) -> Self {
        let strata = || strata.iter().filter(|(_, samples)| !samples.is_empty());
        let all: Vec<f64> = strata().flat_map(|(_, samples)| samples).copied().collect();
        let total: f64 = strata().map(|(weight, _)| weight).sum();
        let usual = squares(&all) / (all.len() as f64 - 1.0);
        let (mut value, mut variance) = (0.0, 0.0);
        for (weight, samples) in strata() {
            let (weight, count) = (weight / total, samples.len() as f64);
            value += weight * samples.iter().sum::<f64>() / count;
            // A few samples may all be alike, so the spread of all counts for one more.
            variance += weight * weight * (squares(samples) + usual) / (count * count);
        }
        Self { value, margin: (all.len() > 1).then(|| Z_95 * variance.sqrt()) }
    }

    pub fn is_clear_of_zero(self) -> bool {
        self.margin.is_some_and(|margin| self.value.abs() > margin)
    }
}

/// Of the distances from their mean.
fn squares(samples: &[f64]) -> f64 {
    let mean = samples.iter().sum::<f64>() / samples.len() as f64;
    samples.iter().map(|sample| (sample - mean).powi(2)).sum()
}

/// The low and high ends of Wilson's interval, which holds for few trials and near 0 and 1 too.
pub fn share_interval(successes: u64, trials: u64) -> [f64; 2] {
    let successes = successes as f64;
    let trials = trials as f64;
    let z_squared = Z_95 * Z_95;
    let centre = (successes + z_squared / 2.0) / (trials + z_squared);
    let spread = (successes * (trials - successes) / trials + z_squared / 4.0).sqrt();
    let margin = Z_95 / (trials + z_squared) * spread;
    [(centre - margin).max(0.0), (centre + margin).min(1.0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_match_worked_examples() {
        let mean = Mean::of([4.0, 5.0, 6.0]);
        assert_eq!(mean.value, 5.0);
        assert!((mean.margin.unwrap() - 1.1316).abs() < 1e-4);
        assert_eq!(Mean::of([4.0]).margin, None);

        let [low, high] = share_interval(10, 10);
        assert!((low - 0.7225).abs() < 1e-4 && (high - 1.0).abs() < 1e-9);
    }
}
