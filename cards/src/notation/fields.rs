//! How the fields of a variant or a struct become arguments, and back.

use super::{Argument, Notation, NotationError, Result, Term, unexpected};

/// A field as it is written.
pub struct Operand {
    term: Term,
    is_default: bool,
    is_spelled: bool,
}

impl Operand {
    fn goes_without_saying(&self) -> bool {
        self.is_default && !self.is_spelled
    }
}

pub fn operand<T: Notation + Default + PartialEq>(value: &T) -> Operand {
    Operand { term: value.write(), is_default: *value == T::default(), is_spelled: T::is_spelled() }
}

fn snake_case(name: &str) -> impl Iterator<Item = char> {
    name.char_indices().flat_map(|(index, letter)| {
        let gap = (index > 0 && letter.is_ascii_uppercase()).then_some('_');
        gap.into_iter().chain([letter.to_ascii_lowercase()])
    })
}

pub fn is_snake_case_of(word: &str, name: &str) -> bool {
    word.len() >= name.len() && word.chars().eq(snake_case(name))
}

/// A list or a struct gives up its brackets, to stand in those around it. A struct cannot if one
/// of its fields has a name that is `taken`.
fn spread(term: Term, taken: &[&str]) -> Vec<Argument> {
    let can_spread = |arguments: &[Argument]| {
        let names = || arguments.iter().filter_map(|argument| argument.name.as_deref());
        names().next().is_some() && names().all(|name| !taken.contains(&name))
    };
    match term {
        Term::List(items) if items.len() > 1 => items.into_iter().map(Argument::from).collect(),
        Term::Call(name, arguments) if name.is_empty() && can_spread(&arguments) => arguments,
        term => vec![term.into()],
    }
}

/// Undoes `spread`.
pub fn gather(mut arguments: Vec<Argument>) -> Term {
    if arguments.is_empty() || arguments.iter().any(|argument| argument.name.is_some()) {
        Term::Call(String::new(), arguments)
    } else if arguments.len() == 1 {
        arguments.remove(0).value
    } else {
        Term::List(arguments.into_iter().map(|argument| argument.value).collect())
    }
}

pub fn write_variant(name: &str, mut operands: Vec<Operand>) -> Term {
    let is_alone = operands.len() == 1;
    while operands.pop_if(|last| last.goes_without_saying()).is_some() {}
    let terms = operands.into_iter().map(|operand| operand.term);
    let arguments = match is_alone {
        true => terms.flat_map(|term| spread(term, &[])).collect(),
        false => terms.map(Argument::from).collect(),
    };
    Term::call(String::from_iter(snake_case(name)), arguments)
}

/// The first field needs no name, and the others are left out if they have their defaults.
pub fn write_struct<'a>(first: (&'a str, Operand), mut others: Vec<(&'a str, Operand)>) -> Term {
    let taken: Vec<_> = others.iter().map(|(name, _)| *name).chain([first.0]).collect();
    let mut arguments = Vec::new();
    if bool::read(&first.1.term).is_ok() {
        others.insert(0, first);
    } else if !first.1.goes_without_saying() {
        arguments = spread(first.1.term, &taken);
    }
    let said = others.into_iter().filter(|(_, operand)| !operand.is_default);
    arguments.extend(said.map(|(name, it)| Argument { name: Some(name.into()), value: it.term }));
    match &arguments[..] {
        [Argument { name: None, value: Term::Call(name, _) }] if name.is_empty() => {
            Term::Call(String::new(), arguments)
        }
        _ => gather(arguments),
    }
}

/// The arguments of a variant that are still to be read.
pub struct Operands<'a> {
    pub name: &'a str,
    whole: &'a Term,
    kind: &'static str,
    left: std::vec::IntoIter<Term>,
}

impl<'a> Operands<'a> {
    pub fn of(whole: &'a Term, kind: &'static str) -> Result<Self> {
        let name = whole.as_call().map_or("", |(name, _)| name);
        let operands = Self { name, whole, kind, left: Vec::new().into_iter() };
        if name.is_empty() { Err(operands.unknown()) } else { Ok(operands) }
    }

    pub fn unknown(&self) -> NotationError {
        let article = if self.kind.starts_with(['A', 'E', 'I', 'O', 'U']) { "an" } else { "a" };
        unexpected(format!("{article} {}", String::from_iter(snake_case(self.kind))), self.whole)
    }

    /// Takes the arguments, for a variant with these fields.
    pub fn expect(&mut self, fields: &[&str]) -> Result<()> {
        let given = self.whole.as_call().unwrap_or_default().1;
        let terms = if fields.len() == 1 && !given.is_empty() {
            vec![gather(given.to_vec())]
        } else if given.len() <= fields.len() && given.iter().all(|it| it.name.is_none()) {
            given.iter().map(|argument| argument.value.clone()).collect()
        } else {
            return Err(unexpected(format!("{}({})", self.name, fields.join(" ")), self.whole));
        };
        self.left = terms.into_iter();
        Ok(())
    }

    pub fn read<T: Notation + Default>(&mut self, field: &str) -> Result<T> {
        match self.left.next() {
            Some(term) => T::read(&term),
            None if T::is_spelled() => {
                Err(unexpected(format!("the `{field}` of `{}`", self.name), self.whole))
            }
            None => Ok(T::default()),
        }
    }
}

/// The arguments of a struct that are still to be read.
pub struct Fields(Vec<Argument>);

impl Fields {
    pub fn of(term: &Term) -> Self {
        match term {
            Term::Call(name, arguments) if name.is_empty() => Self(arguments.clone()),
            term => Self(vec![term.clone().into()]),
        }
    }

    fn take(&mut self, name: &str) -> Option<Term> {
        let index = self.0.iter().position(|it| it.name.as_deref() == Some(name))?;
        Some(self.0.remove(index).value)
    }

    pub fn named<T: Notation + Default>(&mut self, name: &str) -> Result<T> {
        self.take(name).map_or_else(|| Ok(T::default()), |term| T::read(&term))
    }

    /// The first field has whatever the others have left.
    pub fn first<T: Notation + Default>(mut self, name: &str) -> Result<T> {
        match (self.take(name), self.0.is_empty()) {
            (None, true) => Ok(T::default()),
            (None, false) => T::read(&gather(self.0)),
            (Some(term), true) => T::read(&term),
            (Some(_), false) => Err(unexpected("nothing but known fields", &gather(self.0))),
        }
    }
}
