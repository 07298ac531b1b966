//! The notation's syntax: words, quoted texts, lists and calls.

use std::fmt::{self, Display, Write};
use std::str::FromStr;

use super::{NotationError, Result};

/// The most brackets that may be open at once.
pub const DEEPEST: usize = 32;
/// The most bytes in one text.
pub const LONGEST: usize = 1 << 16;
const COLUMNS: usize = 100;
const INDENT: usize = 2;
const TOO_DEEP: &str = "fewer brackets";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Term {
    /// Such as `you`, `-2`, `{2}{R}` or `creature|land`.
    Word(String),
    Text(String),
    List(Vec<Term>),
    /// A struct is a call with no name.
    Call(String, Vec<Argument>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    pub name: Option<String>,
    pub value: Term,
}

impl From<Term> for Argument {
    fn from(value: Term) -> Self {
        Self { name: None, value }
    }
}

peg::parser! {
    grammar syntax() for str {
        rule _ = quiet!{([' ' | '\t' | '\r' | '\n'] / "#" [^ '\n']*)*}

        rule word() -> String
            = quiet!{word:$([c if c.is_ascii_alphanumeric() || "_+-/'|{}$".contains(c)]+) {
                word.to_owned()
            }}
            / expected!("a word")

        rule text() -> String
            = "\"" letters:quiet!{("\\" c:[_] { c } / [^ '"'])*} "\"" { String::from_iter(letters) }

        rule within(depth: usize) = {? if depth < DEEPEST { Ok(()) } else { Err(TOO_DEEP) } }

        rule arguments(depth: usize) -> Vec<Argument>
            = "(" within(depth) _ all:argument(depth + 1)* ")" { all }

        rule argument(depth: usize) -> Argument
            = name:(name:word() "=" { name })? value:term(depth) { Argument { name, value } }

        rule term(depth: usize) -> Term
            = term:(
                name:word()? arguments:arguments(depth) {
                    Term::Call(name.unwrap_or_default(), arguments)
                }
                / word:word() !"(" { Term::Word(word) }
                / "[" within(depth) _ items:term(depth + 1)* "]" { Term::List(items) }
                / text:text() { Term::Text(text) }
            ) _ { term }

        pub rule whole() -> Term = _ term:term(0) { term }

        pub rule equations() -> Vec<(Term, Term)>
            = _ all:(left:term(0) "=" _ right:term(0) { (left, right) })* { all }
    }
}

fn syntax_error(error: peg::error::ParseError<peg::str::LineCol>) -> NotationError {
    if error.expected.tokens().any(|token| token == TOO_DEEP) {
        return NotationError::TooDeep;
    }
    let peg::str::LineCol { line, column, .. } = error.location;
    NotationError::Syntax { line, column, expected: error.expected.to_string() }
}

/// Reads any number of `left = right`.
pub fn parse_equations(text: &str) -> Result<Vec<(Term, Term)>> {
    syntax::equations(text).map_err(syntax_error)
}

impl FromStr for Term {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > LONGEST {
            return Err(NotationError::TooLong);
        }
        syntax::whole(text).map_err(syntax_error)
    }
}

/// The brackets of a list or a call, and what is between them.
struct Bracketed<'a> {
    open: String,
    items: Vec<(String, &'a Term)>,
    close: char,
}

impl Term {
    pub fn word(word: impl Into<String>) -> Self {
        Self::Word(word.into())
    }

    /// A bare word if there are no arguments.
    pub fn call(name: impl Into<String>, arguments: Vec<Argument>) -> Self {
        if arguments.is_empty() { Self::word(name) } else { Self::Call(name.into(), arguments) }
    }

    pub fn as_word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn as_call(&self) -> Option<(&str, &[Argument])> {
        match self {
            Self::Word(word) => Some((word, &[])),
            Self::Call(name, arguments) if !name.is_empty() => Some((name, arguments)),
            _ => None,
        }
    }

    /// A copy in which some words are replaced.
    pub fn replace(&self, by: &dyn Fn(&str) -> Option<Self>) -> Self {
        match self {
            Self::Word(word) => by(word).unwrap_or_else(|| self.clone()),
            Self::Text(_) => self.clone(),
            Self::List(items) => Self::List(items.iter().map(|item| item.replace(by)).collect()),
            Self::Call(name, arguments) => {
                let replace =
                    |it: &Argument| Argument { name: it.name.clone(), value: it.value.replace(by) };
                Self::Call(name.clone(), arguments.iter().map(replace).collect())
            }
        }
    }

    fn bracketed(&self) -> Bracketed<'_> {
        let label = |name: &Option<String>| name.iter().map(|name| format!("{name}=")).collect();
        let (open, items, close) = match self {
            Self::Call(name, arguments) => {
                let items = arguments.iter().map(|it| (label(&it.name), &it.value));
                (format!("{name}("), items.collect(), ')')
            }
            Self::List(items) => {
                ("[".into(), items.iter().map(|item| (String::new(), item)).collect(), ']')
            }
            Self::Word(_) | Self::Text(_) => unreachable!("a word or a text has no brackets"),
        };
        Bracketed { open, items, close }
    }

    /// Fills lines with what fits whole. `tail` columns are kept for the brackets that follow.
    fn wrap(&self, out: &mut String, indent: usize, tail: usize) {
        let fits = |out: &str, more: &str, tail: usize| {
            let line = out.rsplit('\n').next().unwrap_or_default();
            line.chars().count() + more.chars().count() + tail <= COLUMNS
        };
        let flat = self.to_string();
        if matches!(self, Self::Word(_) | Self::Text(_)) || fits(out, &flat, tail) {
            return out.push_str(&flat);
        }
        let Bracketed { open, items, close } = self.bracketed();
        let indent = indent + INDENT;
        out.push_str(&open);
        let mut on_new_line = matches!(self, Self::List(_));
        for (index, (label, item)) in items.iter().enumerate() {
            let tail = if index + 1 == items.len() { tail + 1 } else { 0 };
            let flat = format!("{}{label}{item}", if index == 0 { "" } else { " " });
            if !on_new_line && fits(out, &flat, tail) {
                out.push_str(&flat);
                continue;
            }
            out.push_str(&format!("\n{:indent$}{label}", ""));
            let start = out.len();
            item.wrap(out, indent, tail);
            on_new_line = matches!(self, Self::List(_)) || out[start..].contains('\n');
        }
        out.push(close);
    }
}

impl Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Text(text) => {
                write!(out, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            _ if out.alternate() => {
                let mut wrapped = String::new();
                self.wrap(&mut wrapped, 0, 0);
                out.write_str(&wrapped)
            }
            _ => {
                let Bracketed { open, items, close } = self.bracketed();
                out.write_str(&open)?;
                for (index, (label, item)) in items.iter().enumerate() {
                    write!(out, "{}{label}{item}", if index == 0 { "" } else { " " })?;
                }
                out.write_char(close)
            }
        }
    }
}
