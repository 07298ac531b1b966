//! Makes text from a file, a card, an engine or a bot fit to show.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use serde_json::Value;

use super::secrets::withhold;

/// For a report or an error, which may have several lines.
pub fn safe_text(text: &str) -> String {
    escape(&withhold(text), &['\n', '\t'])
}

/// For a message of one line, in which a line end could forge another message.
pub fn safe_line(text: &str) -> String {
    escape(&withhold(text), &['\t'])
}

/// The start of a long text. Secrets go first, since half of one would not be recognized.
pub fn excerpt(text: impl Display, most_characters: usize) -> String {
    withhold(&text.to_string()).chars().take(most_characters).collect()
}

/// For one line of JSON. Only its strings change, so it stays JSON.
pub fn safe_json(mut line: String) -> String {
    if let Cow::Owned(withheld) = withhold(&line) {
        line = serde_json::from_str(&line)
            .map_or(withheld, |value| withhold_in_strings(value).to_string());
    }
    if !line.contains(is_control) {
        return line;
    }
    // JSON escapes only the first 32 control characters by itself.
    line.chars().fold(String::new(), |mut safe, character| {
        if is_control(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
        safe
    })
}

fn withhold_in_strings(value: Value) -> Value {
    match value {
        Value::String(text) => withhold(&text).into(),
        Value::Array(items) => items.into_iter().map(withhold_in_strings).collect(),
        Value::Object(fields) => (fields.into_iter())
            .map(|(name, value)| (withhold(&name).into_owned(), withhold_in_strings(value)))
            .collect(),
        other => other,
    }
}

/// The marks that reverse the direction of text count too.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, kept: &[char]) -> String {
    text.chars().fold(String::with_capacity(text.len()), |mut safe, character| {
        if is_control(character) && !kept.contains(&character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
        safe
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::output::secrets::Secret;

    #[test]
    fn control_characters_become_text_and_json_keeps_its_meaning() {
        let hostile = "Æther\u{1b}[2J\u{9b}\r\n\u{202e}";
        assert_eq!(safe_text(hostile), "Æther\\u{1b}[2J\\u{9b}\\r\n\\u{202e}");
        assert!(!safe_line(hostile).contains('\n'));
        let line = safe_json(json!([hostile]).to_string());
        assert!(!line.contains(is_control));
        assert_eq!(serde_json::from_str::<Value>(&line).unwrap(), json!([hostile]));
    }

    #[test]
    fn a_secret_leaves_json_whole_and_is_not_cut_in_half() {
        let _secrets = [Secret::new("73915528"), Secret::new("quo\"ted-9921")];
        let line = json!({"seed": 73_915_528, "echo": ["73915528", "a quo\"ted-9921"]}).to_string();
        assert_eq!(safe_json(line), r#"{"seed":73915528,"echo":["withheld","a withheld"]}"#);
        assert_eq!(excerpt("key 73915528", 8), "key with");
    }
}
