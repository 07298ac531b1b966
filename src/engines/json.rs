//! Lenient reading of the open-ended parts of an engine's frames: a missing value is empty or zero.

use std::ops::RangeInclusive;

use serde_json::Value;

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn count(value: &Value) -> usize {
    value.as_u64().unwrap_or(0) as usize
}

/// The counts from one field of an object to another.
pub fn range(object: &Value, least: &str, most: &str) -> RangeInclusive<usize> {
    count(&object[least])..=count(&object[most])
}

pub fn integer(value: &Value) -> i64 {
    value.as_i64().unwrap_or(0)
}

/// A maximum. A missing one is no limit at all.
pub fn limit(value: &Value) -> usize {
    value.as_u64().map_or(usize::MAX, |most| most as usize)
}

pub fn texts(values: &Value) -> Vec<String> {
    list(values).iter().map(|value| text(value).to_owned()).collect()
}

/// One text field of each object in a list.
pub fn fields(objects: &Value, field: &str) -> Vec<String> {
    list(objects).iter().map(|object| text(&object[field]).to_owned()).collect()
}
