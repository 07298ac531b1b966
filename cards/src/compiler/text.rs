//! From a face's printed text to lines of words, whatever its age and typography.

use crate::{PrintedFace, Subtype};

/// Stands for the card's own name.
pub const SELF: &str = "~";
/// A dash with no space after it, which stands before a keyword's cost.
const TIGHT_DASH: &str = "-";
pub const OPEN_QUOTE: &str = "“";
pub const CLOSE_QUOTE: &str = "”";

#[derive(Clone, Debug)]
pub struct Word {
    /// In lower case, with "an" as "a".
    pub text: String,
    pub printed: String,
}

impl Word {
    fn new(printed: &str) -> Self {
        let text = printed.to_lowercase();
        Self { text: if text == "an" { "a".into() } else { text }, printed: printed.into() }
    }

    pub fn is_capitalized(&self) -> bool {
        self.printed.starts_with(char::is_uppercase)
    }
}

/// The lines that say something, in plain typography and without reminder text.
pub fn lines(text: &str) -> Vec<String> {
    let text = text.replace("\\n", "\n");
    let lines = text.split(['\n', '\r']).map(|line| without_reminders(&plain(line)));
    lines.filter(|line| !line.is_empty()).collect()
}

fn plain(text: &str) -> String {
    let text = text.replace(['’', '‘'], "'").replace(['“', '”'], "\"").replace('−', "-");
    let text = text.replace(" - ", " — ").replace("--", "—").replace(" – ", " — ");
    text.replace('–', "-")
}

fn without_reminders(line: &str) -> String {
    let mut kept = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('(') {
        let Some((_, after)) = after.split_once(')') else { break };
        kept += before.trim_end();
        rest = after;
    }
    kept += rest;
    kept.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// What a face may call itself, longest first.
pub fn own_names(face: &PrintedFace) -> Vec<String> {
    let name = plain(&face.name);
    let mut names = vec![name.clone(), "CARDNAME".into(), "NICKNAME".into()];
    names.extend(name.strip_prefix("A-").map(String::from));
    if face.type_line.contains("Legendary") {
        let name = name.trim_start_matches("A-");
        let short = [", ", " the ", " of "].iter().find_map(|joint| name.split_once(joint));
        let first = name.split([' ', ',']).next().filter(|first| first.len() > 2);
        let is_free = |short: &&str| {
            *short != "The"
                && subtype_of(short).is_none_or(|it| it.kind() == crate::Types::PLANESWALKER)
        };
        let short_names = short.map(|(short, _)| short).into_iter().chain(first);
        names.extend(short_names.filter(is_free).map(String::from));
    }
    names.retain(|name| !name.is_empty());
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names
}

fn subtype_of(word: &str) -> Option<Subtype> {
    Subtype::named(word).filter(|_| word.starts_with(char::is_uppercase))
}

pub fn words(line: &str, own_names: &[String]) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut in_quote = false;
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let name = own_names.iter().find(|name| names_itself(rest, name, words.last()));
        let length = name.map_or_else(|| word_length(rest, first), String::len);
        let (word, after) = rest.split_at(length);
        rest = after.trim_start();
        match word {
            _ if name.is_some() => words.push(Word { text: SELF.into(), printed: word.into() }),
            "\"" if in_quote => close_quote(&mut words, rest),
            "\"" => words.push(Word::new(OPEN_QUOTE)),
            "'" => words.push(Word::new("'s")),
            "—" if after.starts_with(|next: char| !next.is_whitespace()) => {
                words.push(Word::new(TIGHT_DASH));
            }
            _ => words.push(Word::new(word)),
        }
        in_quote ^= word == "\"";
    }
    words
}

/// A card may be named for a verb or a keyword, as in "Exile target creature" or "Lifelink".
fn names_itself(text: &str, name: &str, before: Option<&Word>) -> bool {
    let Some(after) = text.strip_prefix(name) else { return false };
    let next = after.split_whitespace().next().unwrap_or_default();
    let is_verb = before.is_none_or(|word| [".", ":", "—", "•"].contains(&&*word.text))
        && !name.contains(' ')
        && (["", "target", "all", "each", "a", "the", "up"].contains(&next)
            || next.starts_with(|first: char| first == '{' || first.is_ascii_digit()));
    let is_type = subtype_of(name).is_some()
        && (["creature", "creatures", "token", "card", "planeswalker"].contains(&next)
            || before.is_some_and(|word| ["target", "a", "another"].contains(&&*word.text)));
    !after.starts_with(|next: char| next.is_alphanumeric() || next == '-') && !is_verb && !is_type
}

fn word_length(text: &str, first: char) -> usize {
    let is_inner = |letter: char| letter.is_alphanumeric() || "+-/*'".contains(letter);
    if first == '{' {
        return text.find('}').map_or(1, |end| end + 1);
    } else if !is_inner(first) {
        return first.len_utf8();
    }
    let word = &text[..text.find(|letter| !is_inner(letter)).unwrap_or(text.len())];
    let stem = word.strip_suffix("'s").or_else(|| word.strip_suffix('\''));
    match stem {
        Some(stem) if !stem.is_empty() && subtype_of(word).is_none() => stem.len(),
        _ => word.len(),
    }
}

/// The quoted ability gets a full stop of its own, and the sentence around it keeps its mark.
fn close_quote(words: &mut Vec<Word>, rest: &str) {
    let mark = words.pop_if(|last| last.text == "," || last.text == ".");
    words.extend([".", CLOSE_QUOTE].map(Word::new));
    let ends = rest.is_empty() || rest.starts_with(char::is_uppercase);
    words.extend(mark.filter(|mark| mark.text == "," || ends));
}
