//! What stands bare: numbers, mana, flags, lists and the glossary's phrases.

use super::{Argument, Notation, Result, Term};
use crate::algebra::*;
use crate::glossary::{self, Entry};

pub trait Shorthand: Sized {
    /// See `Notation::is_spelled`.
    const SPELLED: bool = false;

    fn shorten(&self) -> Option<Term> {
        None
    }

    fn from_short(_term: &Term) -> Result<Option<Self>> {
        Ok(None)
    }
}

macro_rules! no_shorthand {
    ($spelled:literal: $($type:ty),+) => {$(
        impl Shorthand for $type {
            const SPELLED: bool = $spelled;
        }
    )+};
}

no_shorthand!(false: Face, Phrase, Body, Activated, Triggered, Trigger, Way, Mana, Arrival);
no_shorthand!(false: Group, Pick, Aim, Layout, Per, Label, Frequency);
no_shorthand!(true: Rule, Place, Relation, Stat, Tally, Variety, Duration, Event);
no_shorthand!(true: DamageKind, WayName);

const ANY: &str = "any";
const TAP: &str = "{T}";
const UNTAP: &str = "{Q}";

fn write_list<T: Notation>(items: &[T]) -> Option<Term> {
    Some(Term::List(items.iter().map(T::write).collect()))
}

fn read_list<T: Notation>(term: &Term) -> Result<Option<Vec<T>>> {
    if matches!(term, Term::List(_)) { Vec::read(term).map(Some) } else { Ok(None) }
}

/// A phrase is a call with its entry's parameters, unless it has more than those.
fn write_phrase(entries: &[Entry], phrase: &Phrase) -> Option<Term> {
    let entry = glossary::find(entries, &phrase.name).filter(|entry| entry.takes(phrase))?;
    let mut params = &entry.params[..];
    if let [rest @ .., glossary::Param::Filter] = params
        && phrase.filter == Filter::Any
    {
        params = rest;
    }
    let arguments = params.iter().map(|param| param.write(phrase).into());
    Some(Term::call(&phrase.name, arguments.collect()))
}

/// A variant with the name of an entry, such as `kicker`, is told by its further arguments.
fn read_phrase(entries: &[Entry], term: &Term) -> Result<Option<Box<Phrase>>> {
    let Some((name, arguments)) = term.as_call() else { return Ok(None) };
    let Some(entry) = glossary::find(entries, name) else { return Ok(None) };
    let needed = entry.params.strip_suffix(&[glossary::Param::Filter]).unwrap_or(&entry.params);
    let is_named = arguments.iter().any(|argument| argument.name.is_some());
    if is_named || !(needed.len()..=entry.params.len()).contains(&arguments.len()) {
        return Ok(None);
    }
    let mut phrase = Phrase { name: name.into(), ..Phrase::default() };
    for (param, argument) in entry.params.iter().zip(arguments) {
        param.read(&argument.value, &mut phrase)?;
    }
    Ok(Some(Box::new(phrase)))
}

impl Shorthand for Amount {
    const SPELLED: bool = true;

    fn shorten(&self) -> Option<Term> {
        match self {
            _ if *self == Self::ANY => Some(Term::word(ANY)),
            Self::Number(number) => Some(number.write()),
            _ => None,
        }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        Ok(match term.as_word() {
            Some(ANY) => Some(Self::ANY),
            word => word.and_then(|word| word.parse().ok()).map(Self::Number),
        })
    }
}

impl Shorthand for Selector {
    const SPELLED: bool = true;

    fn shorten(&self) -> Option<Term> {
        if let Self::Both(parts) = self { write_list(parts) } else { None }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        Ok(read_list(term)?.map(Self::Both))
    }
}

impl Shorthand for Condition {
    fn shorten(&self) -> Option<Term> {
        if let Self::And(parts) = self { write_list(parts) } else { None }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        Ok(read_list(term)?.map(Self::And))
    }
}

impl Shorthand for Filter {
    const SPELLED: bool = true;

    fn shorten(&self) -> Option<Term> {
        match self {
            Self::And(parts) => write_list(parts),
            Self::Type(types) if !types.is_empty() => Some(types.write()),
            Self::Color(colors) if !colors.is_empty() => Some(colors.write()),
            Self::Subtype(subtype) => Some(subtype.write()),
            _ => None,
        }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        if term.as_word().is_none() {
            return Ok(read_list(term)?.map(Self::And));
        }
        let found = Types::read(term).map(Self::Type);
        let found = found.or_else(|_| Colors::read(term).map(Self::Color));
        Ok(found.or_else(|_| Subtype::read(term).map(Self::Subtype)).ok())
    }
}

impl Shorthand for Change {
    const SPELLED: bool = true;

    fn shorten(&self) -> Option<Term> {
        if let Self::Gain(keywords) = self { Some(keywords.write()) } else { None }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        Ok(term.as_word().and_then(|_| Keywords::read(term).ok()).map(Self::Gain))
    }
}

impl Shorthand for Effect {
    fn shorten(&self) -> Option<Term> {
        match self {
            Self::Sequence(steps) => write_list(steps),
            Self::Pay(mana) => Some(mana.write()),
            Self::TapSymbol => Some(Term::word(TAP)),
            Self::UntapSymbol => Some(Term::word(UNTAP)),
            Self::Phrase(phrase) => write_phrase(glossary::actions(), phrase),
            _ => None,
        }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        Ok(match term.as_word() {
            Some(TAP) => Some(Self::TapSymbol),
            Some(UNTAP) => Some(Self::UntapSymbol),
            Some(word) if word.starts_with('{') => Some(Self::Pay(ManaCost::read(term)?)),
            _ => match read_list(term)? {
                Some(steps) => Some(Self::Sequence(steps)),
                None => read_phrase(glossary::actions(), term)?.map(Self::Phrase),
            },
        })
    }
}

impl Shorthand for Ability {
    const SPELLED: bool = true;

    fn shorten(&self) -> Option<Term> {
        let is_entry = |word| glossary::find(glossary::abilities(), word).is_some();
        match self {
            Self::Has(keywords) => {
                let term = keywords.write();
                if term.as_word().is_some_and(is_entry) { None } else { Some(term) }
            }
            Self::Phrase(phrase) => write_phrase(glossary::abilities(), phrase),
            _ => None,
        }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        let phrase = read_phrase(glossary::abilities(), term)?.map(Self::Phrase);
        Ok(phrase.or_else(|| term.as_word().and_then(|_| Keywords::read(term).ok()).map(Self::Has)))
    }
}

/// An exact card is its only face, or its layout with its faces: `split((…) (…))`.
impl Shorthand for Card {
    fn shorten(&self) -> Option<Term> {
        let is_named = self.faces.iter().all(|face| !face.name.is_empty());
        match (self.layout, &self.faces[..]) {
            _ if !self.is_exact() || !is_named => None,
            (Layout::Normal, [face]) => Some(face.write()),
            (layout, faces @ [_, _, ..]) => {
                let faces = faces.iter().map(|face| face.write().into());
                Some(Term::call(layout.to_string(), faces.collect()))
            }
            _ => None,
        }
    }

    fn from_short(term: &Term) -> Result<Option<Self>> {
        let (layout, faces) = match term {
            Term::Call(layout, faces) if !layout.is_empty() => {
                let faces = faces.iter().map(|face| Face::read(&face.value));
                (layout.parse()?, faces.collect::<Result<_>>()?)
            }
            Term::Call(_, fields)
                if !matches!(
                    fields.first(),
                    Some(Argument { value: Term::Text(_), name: None })
                ) =>
            {
                return Ok(None);
            }
            Term::Word(_) => return Ok(None),
            face => (Layout::Normal, vec![Face::read(face)?]),
        };
        Ok(Some(Self { layout, faces, missing: Vec::new() }))
    }
}
