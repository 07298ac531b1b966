//! The notation of what the algebra is made from: numbers, names, flags and collections.

use super::fields::gather;
use super::{Argument, Notation, Result, Term, unexpected};
use crate::{Colors, Counter, Keywords, ManaCost, Marks, Steps, Subtype, Types, Zones};

const NONE: &str = "none";

/// Each of these is one word.
macro_rules! words {
    ($($type:ty, $expected:literal, $spelled:literal, $write:expr, $read:expr;)+) => {$(
        impl Notation for $type {
            fn write(&self) -> Term {
                Term::word($write(self))
            }

            fn read(term: &Term) -> Result<Self> {
                term.as_word().and_then($read).ok_or_else(|| unexpected($expected, term))
            }

            fn is_spelled() -> bool {
                $spelled
            }
        }
    )+};
}

words! {
    bool, "true or false", true, bool::to_string, |word| word.parse().ok();
    u8, "an index", true, u8::to_string, |word| word.parse().ok();
    i32, "a number", true, i32::to_string, |word| word.parse().ok();
    ManaCost, "mana", true, ManaCost::to_string, ManaCost::parse;
    Subtype, "a subtype", true, |it: &Subtype| it.name(), read_subtype;
    Counter, "a kind of counter", true, write_counter, read_counter;
    Types, "card types", false, write_flags, read_flags;
    Colors, "colours", false, write_flags, read_flags;
    Zones, "zones", false, write_flags, read_flags;
    Steps, "steps", false, write_flags, read_flags;
    Keywords, "keywords", false, write_flags, read_flags;
    Marks, "marks", false, write_flags, read_flags;
}

/// Its capital tells it from the algebra's own words.
fn read_subtype(word: &str) -> Option<Subtype> {
    Subtype::named(word).filter(|subtype| subtype.name() == word)
}

fn write_counter(counter: &Counter) -> String {
    counter.name().replace(' ', "_")
}

fn read_counter(word: &str) -> Option<Counter> {
    Counter::named(&word.replace('_', " "))
}

fn write_flags(flags: &impl bitflags::Flags) -> String {
    let names: Vec<_> = flags.iter_names().map(|(name, _)| name.to_lowercase()).collect();
    if names.is_empty() { NONE.into() } else { names.join("|") }
}

fn read_flags<T: bitflags::Flags>(word: &str) -> Option<T> {
    if word.contains(char::is_uppercase) {
        return None;
    }
    let mut names = word.split('|').filter(|_| word != NONE);
    names.try_fold(T::empty(), |all, name| Some(all.union(T::from_name(&name.to_uppercase())?)))
}

impl Notation for String {
    fn write(&self) -> Term {
        Term::Text(self.clone())
    }

    fn read(term: &Term) -> Result<Self> {
        match term {
            Term::Text(text) => Ok(text.clone()),
            _ => Err(unexpected("a quoted text", term)),
        }
    }
}

impl<T: Notation> Notation for Box<T> {
    fn write(&self) -> Term {
        T::write(self)
    }

    fn read(term: &Term) -> Result<Self> {
        T::read(term).map(Self::new)
    }

    fn is_spelled() -> bool {
        T::is_spelled()
    }
}

impl<T: Notation> Notation for Option<T> {
    fn write(&self) -> Term {
        self.as_ref().map_or_else(|| Term::word(NONE), T::write)
    }

    fn read(term: &Term) -> Result<Self> {
        if term.as_word() == Some(NONE) { Ok(None) } else { T::read(term).map(Some) }
    }
}

/// `[a b]` is two items. `(a b)` is one, which is itself the list `[a b]`.
impl<T: Notation> Notation for Vec<T> {
    fn write(&self) -> Term {
        let [only] = &self[..] else { return Term::List(self.iter().map(T::write).collect()) };
        match only.write() {
            Term::List(items) if items.len() > 1 => {
                Term::Call(String::new(), items.into_iter().map(Argument::from).collect())
            }
            list @ Term::List(_) => Term::List(vec![list]),
            term => term,
        }
    }

    fn read(term: &Term) -> Result<Self> {
        match term {
            Term::List(items) => items.iter().map(T::read).collect(),
            Term::Call(name, parts) if name.is_empty() => {
                Ok(vec![T::read(&gather(parts.clone()))?])
            }
            term => Ok(vec![T::read(term)?]),
        }
    }
}
