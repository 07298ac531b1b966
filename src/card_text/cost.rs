//! The symbols of a mana cost.

/// The symbols of a cost such as `{1}{R}`, without their braces.
pub fn symbols(cost: &str) -> impl Iterator<Item = &str> {
    cost.split('{').filter_map(|rest| Some(rest.split_once('}')?.0))
}

pub fn mana_value(cost: &str) -> u32 {
    symbols(cost)
        .map(|symbol| symbol.parse().unwrap_or(u32::from(symbol != "X")))
        .fold(0, u32::saturating_add)
}
