//! What the grammars read: a line of words, with what has been found in it so far.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use peg::error::ParseError;
use peg::{Parse, ParseElem, ParseLiteral, ParseSlice, RuleResult};

use super::mentions::{MOST_MENTIONS, Meaning, Mention, Noun};
use super::text::Word;
use crate::{Face, Selector};

/// How deep phrases may lie within each other.
const DEEPEST: usize = 26;
/// How deep nouns may lie within each other. Some phrases repeat a noun, and so double it.
const DEEPEST_NOUN: usize = 4;

/// How a reason begins where the words do not fit the grammar.
const NOT_UNDERSTOOD: &str = "not understood";

pub fn is_vague(reason: &str) -> bool {
    reason.is_empty() || reason.starts_with(NOT_UNDERSTOOD)
}

/// A grammar's public rule. It never fails, because `peg` would then parse again to say why.
pub type Entry<T> = fn(&Words, &Words) -> Result<Option<T>, ParseError<usize>>;

pub struct Words {
    words: Vec<Word>,
    /// The face whose text this is, with the abilities that were read before.
    pub face: Face,
    start: Cell<usize>,
    end: Cell<usize>,
    depth: Cell<usize>,
    noun_depth: Cell<usize>,
    furthest: Cell<usize>,
    refusal: Cell<Option<&'static str>>,
    /// A limit was met. Nothing is then read, since the words might be read another way.
    excess: Cell<Option<&'static str>>,
    /// By rule and position, so that no phrase is read twice.
    found: RefCell<BTreeMap<(usize, usize), Box<dyn Any>>>,
    mentions: RefCell<Vec<Mention>>,
}

/// Calls a rule of another grammar. Every recursion goes through here, to be bounded.
pub fn from<T: Clone + 'static>(entry: Entry<T>) -> impl Fn(&Words, usize) -> RuleResult<T> {
    move |words, at| words.read(entry, at)
}

impl Words {
    pub fn new(words: Vec<Word>, face: &Face) -> Self {
        Self {
            words,
            face: face.clone(),
            start: Cell::new(0),
            end: Cell::new(0),
            depth: Cell::new(0),
            noun_depth: Cell::new(0),
            furthest: Cell::new(0),
            refusal: Cell::new(None),
            excess: Cell::new(None),
            found: RefCell::default(),
            mentions: RefCell::default(),
        }
    }

    /// Reads all the words, or nothing.
    pub fn read_all<T: Clone + 'static>(&self, entry: Entry<T>) -> Option<T> {
        match self.read(entry, 0) {
            RuleResult::Matched(end, value) if end == self.words.len() => {
                Some(value).filter(|_| self.excess.get().is_none())
            }
            _ => None,
        }
    }

    fn read<T: Clone + 'static>(&self, entry: Entry<T>, at: usize) -> RuleResult<T> {
        let key = (at, entry as usize);
        if let Some(known) = self.found.borrow().get(&key).and_then(|it| it.downcast_ref()) {
            return RuleResult::clone(known);
        }
        let is_noun = usize::from(TypeId::of::<T>() == TypeId::of::<Noun>());
        if self.depth.get() == DEEPEST || self.noun_depth.get() + is_noun > DEEPEST_NOUN {
            self.excess.set(Some("its phrases nest too deeply"));
            return RuleResult::Failed;
        }
        self.depth.set(self.depth.get() + 1);
        self.noun_depth.set(self.noun_depth.get() + is_noun);
        self.start.set(at);
        let result = match entry(self, self) {
            Ok(Some(value)) => RuleResult::Matched(self.end.get(), value),
            _ => RuleResult::Failed,
        };
        self.depth.set(self.depth.get() - 1);
        self.noun_depth.set(self.noun_depth.get() - is_noun);
        if let RuleResult::Matched(end, _) = result {
            self.furthest.set(self.furthest.get().max(end));
        }
        self.found.borrow_mut().insert(key, Box::new(result.clone()));
        result
    }

    /// Notes why words that fit the grammar still have no meaning.
    pub fn refuse(&self, reason: &'static str) -> &'static str {
        self.refusal.set(Some(reason));
        reason
    }

    /// Why the words were not understood.
    pub fn reason(&self) -> String {
        let unread = self.words.iter().skip(self.furthest.get()).take(4);
        let unread: Vec<_> = unread.map(|word| &*word.text).collect();
        match self.excess.get().or(self.refusal.get()) {
            Some(reason) => reason.into(),
            None if unread.is_empty() => format!("{NOT_UNDERSTOOD} as a whole"),
            None => format!("{NOT_UNDERSTOOD} from: {}", unread.join(" ")),
        }
    }

    /// A placeholder for the phrase that ends at `end`, for the linker to fill.
    pub fn mention(&self, end: usize, meaning: Meaning) -> Result<Selector, &'static str> {
        let mention = Mention { end, meaning };
        let mut mentions = self.mentions.borrow_mut();
        let index = mentions.iter().position(|known| *known == mention).unwrap_or(mentions.len());
        if index >= MOST_MENTIONS {
            self.excess.set(Some("it mentions too many things"));
            return Err("fewer mentions");
        } else if index == mentions.len() {
            mentions.push(mention);
        }
        Ok(Selector::Mention(index as u8))
    }

    pub fn mentioned(&self, index: u8) -> Option<Mention> {
        self.mentions.borrow().get(usize::from(index)).cloned()
    }

    pub fn meaning(&self, selector: &Selector) -> Option<Meaning> {
        let Selector::Mention(index) = selector else { return None };
        self.mentioned(*index).map(|mention| mention.meaning)
    }

    /// The selector itself, where a mention of it needs no context.
    pub fn plain(&self, selector: &Selector) -> Selector {
        match self.meaning(selector) {
            Some(Meaning::Known(known) | Meaning::Aside(known) | Meaning::Each(known)) => known,
            Some(Meaning::ThisIn(_)) => Selector::This,
            _ => selector.clone(),
        }
    }
}

impl Parse for Words {
    type PositionRepr = usize;

    fn start(&self) -> usize {
        self.start.get()
    }

    /// `peg` asks this only where a public rule has ended, which may be anywhere.
    fn is_eof(&self, at: usize) -> bool {
        self.end.set(at);
        true
    }

    fn position_repr(&self, at: usize) -> usize {
        at
    }
}

impl<'a> ParseElem<'a> for Words {
    type Element = &'a Word;

    fn parse_elem(&'a self, at: usize) -> RuleResult<&'a Word> {
        self.words.get(at).map_or(RuleResult::Failed, |word| RuleResult::Matched(at + 1, word))
    }
}

impl<'a> ParseSlice<'a> for Words {
    type Slice = &'a [Word];

    fn parse_slice(&'a self, start: usize, end: usize) -> &'a [Word] {
        &self.words[start..end]
    }
}

/// A literal is words with spaces between. `one|other` is either word, `draw(s)` has an optional
/// ending, and `word?` may be left out.
impl ParseLiteral for Words {
    fn parse_string_literal(&self, mut at: usize, literal: &str) -> RuleResult<()> {
        let mut rest = literal.as_bytes();
        while let [_, ..] = rest {
            let word = if at < self.words.len() { self.words[at].text.as_bytes() } else { b" " };
            let (fits, after) = match_word(rest, word);
            if fits {
                at += 1;
            }
            rest = match after {
                [b'?', b' ', after @ ..] | [b'?', after @ ..] => after,
                [_, after @ ..] | after if fits => after,
                _ => return RuleResult::Failed,
            };
        }
        self.furthest.set(self.furthest.get().max(at));
        RuleResult::Matched(at, ())
    }
}

/// Whether the word fits the first pattern of a literal, and what follows that pattern.
fn match_word<'a>(mut pattern: &'a [u8], word: &[u8]) -> (bool, &'a [u8]) {
    let mut fits = false;
    let mut left = Some(word);
    loop {
        match (pattern, left) {
            ([] | [b' ' | b'?', ..], _) => return (fits || matches!(left, Some([])), pattern),
            ([b'|', ..], _) => {
                fits |= matches!(left, Some([]));
                left = Some(word);
            }
            ([b'(', ..], _) => fits |= matches!(left, Some([])),
            ([b')', ..], _) | (_, None) => {}
            ([letter, ..], Some([first, others @ ..])) if *letter == *first => left = Some(others),
            _ => left = None,
        }
        if let [_, rest @ ..] = pattern {
            pattern = rest;
        }
    }
}
