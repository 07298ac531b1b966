//! The secrets that this process was given, so that no error and no peer can make it print one.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};

use url::{Position, Url, form_urlencoded};

const WITHHELD: &str = "withheld";
/// Anything shorter turns up in ordinary text.
const SHORTEST_SECRET: usize = 4;
/// From this length on, a secret is withheld even in the middle of a word.
const SHORTEST_KEY: usize = 8;
/// A value is a secret if its name has one of these.
const LABELS: [&str; 7] = ["token", "key", "secret", "pass", "auth", "bearer", "credential"];

struct Entry {
    owner: u64,
    hidden: String,
    shown: String,
}

/// The longest first, because one may contain another.
static ENTRIES: RwLock<Vec<Entry>> = RwLock::new(Vec::new());

/// It is withheld until this is dropped.
pub struct Secret(u64);

impl Secret {
    pub fn new(secret: &str) -> Self {
        Self::shown_as(secret, WITHHELD)
    }

    fn shown_as(secret: &str, shown: &str) -> Self {
        static NEXT_OWNER: AtomicU64 = AtomicU64::new(0);
        let owner = NEXT_OWNER.fetch_add(1, Ordering::Relaxed);
        if secret.len() >= SHORTEST_SECRET {
            let quoted = serde_json::Value::from(secret).to_string();
            let mut spellings = vec![
                quoted[1..quoted.len() - 1].to_owned(),
                secret.to_owned(),
                form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
            ];
            spellings.dedup();
            let entry = |hidden| Entry { owner, hidden, shown: shown.to_owned() };
            let mut entries = ENTRIES.write().unwrap_or_else(PoisonError::into_inner);
            entries.extend(spellings.into_iter().map(entry));
            entries.sort_by_key(|entry| Reverse(entry.hidden.len()));
        }
        Self(owner)
    }

    fn for_good(self) {
        std::mem::forget(self);
    }
}

impl Drop for Secret {
    fn drop(&mut self) {
        let mut entries = ENTRIES.write().unwrap_or_else(PoisonError::into_inner);
        entries.retain(|entry| entry.owner != self.0);
    }
}

pub fn keep(secret: &str) {
    Secret::new(secret.trim()).for_good();
}

/// Keeps the secrets of a URL, even a malformed one. Other text is left alone.
pub fn keep_from_url(text: &str) {
    if let Some(url) = Url::parse(text).ok().filter(Url::has_host) {
        let origin =
            format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        if text.trim_end_matches('/') != origin {
            Secret::shown_as(text, &origin).for_good();
        }
        url.password().into_iter().for_each(keep);
        let parts = url.path().split('/').chain([url.username()]).chain(url.fragment());
        parts.filter(|part| looks_like_a_key(part)).for_each(keep);
    }
    // A shell splits an unquoted URL at its `&`, so the `?` may be missing.
    for pair in text.split(['?', '&', '#']).filter(|pair| !pair.contains(char::is_whitespace)) {
        let Some((name, written)) = pair.split_once('=') else { continue };
        if is_label(name) || (text.contains('?') && looks_like_a_key(written)) {
            // With its name, even the shortest value can be recognized.
            if !written.is_empty() && written.len() < SHORTEST_SECRET {
                Secret::shown_as(pair, &format!("{name}={WITHHELD}")).for_good();
            }
            keep(written);
            form_urlencoded::parse(pair.as_bytes()).for_each(|(_, value)| keep(&value));
        }
    }
}

/// Keeps the words of a command line that are named as secrets, or look like keys.
pub fn keep_from_command(command: &str) {
    let words = command.split(|letter: char| letter.is_whitespace() || "'\";".contains(letter));
    let mut previous = "";
    for word in words.filter(|word| !word.is_empty()) {
        keep_from_url(word);
        let is_announced = previous.eq_ignore_ascii_case("bearer")
            || (previous.starts_with('-') && !previous.contains('=') && is_label(previous));
        let value = word.split_once('=').map_or(word, |(_, value)| value);
        if is_announced && !Path::new(word).exists() {
            keep(word);
        } else if looks_like_a_key(value) && !value.starts_with('-') && !Path::new(value).exists() {
            keep(value);
        }
        previous = word;
    }
}

fn is_label(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.ends_with("file") && LABELS.iter().any(|label| name.contains(label))
}

/// Long, with letters and digits, and unlike the name of a file.
fn looks_like_a_key(word: &str) -> bool {
    let has_extension = word.rsplit_once('.').is_some_and(|(_, end)| end.len() <= 5);
    word.len() >= SHORTEST_KEY
        && !has_extension
        && word.contains(|letter: char| letter.is_ascii_digit())
        && word.contains(|letter: char| letter.is_ascii_alphabetic())
        && word.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.+=%~".contains(letter))
}

/// Borrowed if the text has no secret.
pub fn withhold(text: &str) -> Cow<'_, str> {
    let entries = ENTRIES.read().unwrap_or_else(PoisonError::into_inner);
    entries.iter().fold(text.into(), |text, entry| {
        if text.contains(&entry.hidden) { entry.withhold_in(&text).into() } else { text }
    })
}

impl Entry {
    fn withhold_in(&self, text: &str) -> String {
        let mut safe = String::new();
        let mut copied = 0;
        for (start, found) in text.match_indices(&self.hidden) {
            let end = start + found.len();
            let is_in_a_word = text[..start].ends_with(char::is_alphanumeric)
                || text[end..].starts_with(char::is_alphanumeric);
            if found.len() >= SHORTEST_KEY || !is_in_a_word {
                safe.extend([&text[copied..start], &self.shown]);
                copied = end;
            }
        }
        safe + &text[copied..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_shows_its_origin_and_its_secrets_are_known_by_themselves() {
        let url = "wss://me:pw-lorem@host.test:9/seat/k3y0fs3at?slot=1000&token=ip%2Bsum";
        keep_from_url(url);
        assert_eq!(withhold(&format!("at '{url}'")), "at 'wss://host.test:9'");
        assert_eq!(
            withhold("seat 1000: pw-lorem k3y0fs3at ip+sum ip%2Bsum"),
            "seat 1000: withheld withheld withheld withheld"
        );
    }

    #[test]
    fn a_command_gives_up_its_keys_and_not_its_ordinary_words() {
        keep_from_command("env API_KEY=dolor sh -c 'player2.py --auth amet9 thinking sk-0a1b2c3d'");
        assert_eq!(
            withhold("player2.py thinking dolor dolores amet9 sk-0a1b2c3d"),
            "player2.py thinking withheld dolores withheld withheld"
        );
    }

    #[test]
    fn a_secret_of_one_game_is_forgotten_with_it() {
        let secret = Secret::new("ephemeral-77");
        assert_eq!(withhold("ephemeral-77"), WITHHELD);
        drop(secret);
        assert_eq!(withhold("ephemeral-77"), "ephemeral-77");
    }
}
