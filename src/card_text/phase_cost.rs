//! Phase's mana costs as printed symbols.

use serde::Deserialize;
use serde_json::Value;

/// The words in the names of Phase's mana symbols, and the letters that they are printed as.
const LETTERS: [(&str, &str); 10] = [
    ("White", "W"),
    ("Blue", "U"),
    ("Black", "B"),
    ("Red", "R"),
    ("Green", "G"),
    ("Colorless", "C"),
    ("Snow", "S"),
    ("Two", "2"),
    ("Phyrexian", "P"),
    ("X", "X"),
];

#[derive(Clone, Default, Hash, Deserialize)]
#[serde(default)]
pub struct ManaCost {
    /// The name of each symbol other than the generic one.
    shards: Vec<String>,
    generic: u32,
}

impl ManaCost {
    /// As printed, such as `{X}{1}{G/U}`.
    pub fn symbols(&self) -> String {
        let (xs, others): (Vec<_>, Vec<_>) =
            self.shards.iter().map(|shard| symbol(shard)).partition(|text| text == "X");
        let generic = (self.generic > 0).then(|| self.generic.to_string());
        xs.into_iter().chain(generic).chain(others).map(|text| format!("{{{text}}}")).collect()
    }
}

/// Empty if the value is not a mana cost.
pub fn symbols_of(cost: &Value) -> String {
    ManaCost::deserialize(cost).unwrap_or_default().symbols()
}

/// As on a card, where a cost of nothing differs from no cost.
pub fn printed(cost: &Value) -> String {
    let symbols = symbols_of(cost);
    if symbols.is_empty() && cost["type"] == "Cost" { "{0}".into() } else { symbols }
}

/// The first mana cost at any depth of one of Phase's trees of costs.
pub fn first_within(cost: &Value) -> Option<String> {
    match cost {
        Value::Object(fields) if fields.contains_key("shards") => Some(symbols_of(cost)),
        Value::Object(fields) => fields.values().find_map(first_within),
        Value::Array(parts) => parts.iter().find_map(first_within),
        _ => None,
    }
}

/// The host's deck lists leave some symbols in Phase's words, as in `{G}{GreenBlue}`.
pub fn with_letters(symbols: &str) -> String {
    let spell = |part: &str| match part.strip_prefix('{') {
        Some(shard) if shard.contains(char::is_lowercase) => format!("{{{}}}", symbol(shard)),
        _ => part.into(),
    };
    symbols.split_inclusive('}').map(spell).collect()
}

/// `G/U` for Phase's `GreenBlue`.
pub fn symbol(shard: &str) -> String {
    let mut parts: Vec<_> = LETTERS.iter().filter(|(word, _)| shard.contains(word)).collect();
    // Phase puts "Phyrexian" first, and a card prints it last.
    parts.sort_by_key(|(word, _)| (*word == "Phyrexian", shard.find(word)));
    parts.iter().map(|(_, letter)| *letter).collect::<Vec<_>>().join("/")
}
