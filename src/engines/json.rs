//! Lenient reading of the open-ended parts of an engine's frames: what is missing is empty or zero.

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

pub fn texts(values: &Value) -> Vec<String> {
    list(values).iter().map(|value| text(value).to_owned()).collect()
}

/// One text field of each object in a list.
pub fn fields(objects: &Value, field: &str) -> Vec<String> {
    list(objects).iter().map(|object| text(&object[field]).to_owned()).collect()
}
