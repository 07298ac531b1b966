//! What a report says first when it is partly a measure of the rules.

/// `None` without a fallback.
pub fn warning(pilot: &str, fallbacks: u64) -> Option<String> {
    (fallbacks > 0).then(|| {
        format!(
            "Warning: {pilot} failed or ran late, and a fallback made {fallbacks} of its \
             decisions. The figures are not its own."
        )
    })
}
