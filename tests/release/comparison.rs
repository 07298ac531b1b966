//! Two ways to compare JSON with a release's. Both let this build have more fields.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

/// For figures that are computed the same way, though perhaps summed in another order.
pub const ROUNDING: f64 = 1e-9;

/// Lists every fault at once, which says more about a change than the first would.
#[track_caller]
pub fn assert_none(faults: &[String], what: impl std::fmt::Display) {
    const MOST_SHOWN: usize = 30;
    let shown = faults[..faults.len().min(MOST_SHOWN)].join("\n  ");
    assert!(faults.is_empty(), "{what} ({} in all):\n  {shown}", faults.len());
}

/// Where `now` lacks a value of `released`, or has another. `path` names the two in the result.
pub fn changed_values(path: &str, released: &Value, now: &Value, tolerance: f64) -> Vec<String> {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => (released.iter())
            .flat_map(|(name, value)| match now.get(name) {
                Some(now) => changed_values(&format!("{path}.{name}"), value, now, tolerance),
                None => vec![format!("{path}.{name} is gone")],
            })
            .collect(),
        (Value::Array(released), Value::Array(now)) if released.len() == now.len() => (0..now
            .len())
            .flat_map(|index| {
                let path = format!("{path}[{index}]");
                changed_values(&path, &released[index], &now[index], tolerance)
            })
            .collect(),
        _ => {
            let figures = released.as_f64().zip(now.as_f64()).filter(|_| released.is_f64());
            let is_near = figures.is_some_and(|(one, other)| (one - other).abs() <= tolerance);
            if is_near || released == now {
                return Vec::new();
            }
            vec![format!("{path} was {released}, and is {now}")]
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// The protocol lets a card in a state or an option be a name, or an object with one.
fn is_card(path: &str) -> bool {
    let zones = ["hand[]", "battlefield[]", "graveyard[]", "exile[]", "stack[]", "picked[]"];
    let others = ["source", "card", "attackers[]", "blocker", "attacker"];
    let Some((parent, field)) = path.rsplit_once('.') else { return false };
    (parent.contains(".state") || parent.contains(".option"))
        && (zones.contains(&field) || others.contains(&field))
}

/// The types that each field has in some JSON values. An array's items count as one field.
#[derive(Default)]
pub struct Fields(BTreeMap<String, BTreeSet<Type>>);

impl Fields {
    pub fn of<'a>(path: &str, values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut fields = Self::default();
        values.into_iter().for_each(|value| fields.add(path, value));
        fields
    }

    pub fn add(&mut self, path: &str, value: &Value) {
        let found = match value {
            Value::Null => Type::Null,
            Value::Bool(_) => Type::Boolean,
            Value::Number(number) if number.is_f64() => Type::Number,
            Value::Number(_) => Type::Integer,
            Value::String(name) if is_card(path) => {
                return self.add(path, &json!({"name": name}));
            }
            Value::String(_) => Type::String,
            Value::Array(items) => {
                items.iter().for_each(|item| self.add(&format!("{path}[]"), item));
                Type::Array
            }
            Value::Object(fields) => {
                for (name, field) in fields {
                    // Other keys are data, such as a turn or a card's name.
                    let is_field = name.starts_with(|first: char| first.is_ascii_lowercase());
                    self.add(&format!("{path}.{}", if is_field { name } else { "*" }), field);
                }
                Type::Object
            }
        };
        self.0.entry(path.to_owned()).or_default().insert(found);
    }

    /// The fields of these that `now` lacks, or has only with another type.
    pub fn lost_in(&self, now: &Self) -> Vec<String> {
        let fault = |(path, types): (&String, &BTreeSet<Type>)| {
            let Some(found) = now.0.get(path) else { return Some(format!("{path} is gone")) };
            let is_kept = |released: &Type| match released {
                // A null says nothing of the type that the field has when it is set.
                Type::Null => true,
                Type::Number => found.contains(&Type::Number) || found.contains(&Type::Integer),
                _ => found.contains(released),
            };
            (!types.iter().all(is_kept)).then(|| format!("{path} was {types:?}, and is {found:?}"))
        };
        self.0.iter().filter_map(fault).collect()
    }
}

#[test]
fn an_addition_passes_and_a_removal_or_a_change_does_not() {
    let released = json!({"games": 2, "rate": 0.5, "best": null, "decks": [{"wins": 1}]});
    let faults = |edit: fn(&mut Value)| {
        let mut now = released.clone();
        edit(&mut now);
        let lost = Fields::of("", [&released]).lost_in(&Fields::of("", [&now]));
        [!lost.is_empty(), !changed_values("", &released, &now, 0.01).is_empty()]
    };
    assert_eq!(faults(|now| now["decks"][0]["losses"] = json!(0)), [false, false]);
    assert_eq!(faults(|now| now["rate"] = json!(0.505)), [false, false]);
    assert_eq!(faults(|now| now["rate"] = json!(0.6)), [false, true]);
    assert_eq!(faults(|now| now["best"] = json!("a")), [false, true]);
    assert_eq!(faults(|now| now["games"] = json!(2.5)), [true, true]);
    assert_eq!(faults(|now| now["games"] = json!(null)), [true, true]);
    assert_eq!(faults(|now| now["decks"] = json!([{"won": 1}])), [true, true]);
    assert_eq!(faults(|now| drop(now.as_object_mut().unwrap().remove("best"))), [true, true]);
}
