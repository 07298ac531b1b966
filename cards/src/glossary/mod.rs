//! Keywords, keyword actions and named tokens, each defined in the algebra.
//!
//! ```
//! use deckpilot_cards::{Ability, glossary};
//!
//! let Ok(Ability::Phrase(phrase)) = "flashback({2}{R})".parse() else { panic!() };
//! let meaning = glossary::expand_ability(&phrase);
//! assert_eq!(meaning[0].to_string(), "way(flashback cost={2}{R} zone=graveyard)");
//! ```

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::notation::{Argument, Notation, NotationError, Term, parse_equations, unexpected};
use crate::{Ability, Effect, Face, ManaCost, Phrase};

/// What an entry needs of a `Phrase`. The files write these as `$who`, `$amount` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    Who,
    Amount,
    Cost,
    /// `Phrase::cost`, which must be an `Effect::Pay`.
    Mana,
    Filter,
}

impl Param {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "$who" => Self::Who,
            "$amount" => Self::Amount,
            "$cost" => Self::Cost,
            "$mana" => Self::Mana,
            "$filter" => Self::Filter,
            _ => return None,
        })
    }

    pub(crate) fn write(self, phrase: &Phrase) -> Term {
        match self {
            Self::Who => phrase.who.write(),
            Self::Amount => phrase.amount.write(),
            Self::Cost | Self::Mana => phrase.cost.write(),
            Self::Filter => phrase.filter.write(),
        }
    }

    pub(crate) fn read(self, term: &Term, phrase: &mut Phrase) -> Result<(), NotationError> {
        match self {
            Self::Who => phrase.who = Notation::read(term)?,
            Self::Amount => phrase.amount = Notation::read(term)?,
            Self::Cost => phrase.cost = Notation::read(term)?,
            Self::Mana => phrase.cost = Effect::Pay(ManaCost::read(term)?),
            Self::Filter => phrase.filter = Notation::read(term)?,
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct Entry {
    /// Such as `cumulative_upkeep`.
    pub name: String,
    /// In the order in which the notation gives them.
    pub params: Vec<Param>,
    meaning: Term,
}

impl Entry {
    /// Whether the phrase has what the parameters need, and nothing else.
    pub fn takes(&self, phrase: &Phrase) -> bool {
        let has = |param| self.params.contains(&param);
        let blank = Phrase::default();
        let cost_fits = match phrase.cost {
            Effect::Pay(_) if has(Param::Mana) => true,
            _ => has(Param::Cost) || (!has(Param::Mana) && phrase.cost == blank.cost),
        };
        cost_fits
            && (has(Param::Who) || phrase.who == blank.who)
            && (has(Param::Amount) || phrase.amount == blank.amount)
            && (has(Param::Filter) || phrase.filter == blank.filter)
    }
}

/// The entries of some files, by name.
fn entries(files: &[&str]) -> Vec<Entry> {
    let param = |it: &Argument| it.value.as_word().and_then(Param::named).expect("a parameter");
    let entry = |(head, meaning): (Term, Term)| {
        let (name, params) = head.as_call().expect("an entry has a name");
        Entry { name: name.into(), params: params.iter().map(param).collect(), meaning }
    };
    let equations = files.iter().flat_map(|file| parse_equations(file).expect("a sound glossary"));
    let mut entries: Vec<_> = equations.map(entry).collect();
    entries.sort_by(|one, other| one.name.cmp(&other.name));
    entries
}

pub(crate) fn find<'a>(entries: &'a [Entry], name: &str) -> Option<&'a Entry> {
    entries.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|at| &entries[at])
}

/// The keyword abilities, for `Ability::Phrase`.
pub fn abilities() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        entries(&[
            include_str!("casting.txt"),
            include_str!("activated.txt"),
            include_str!("triggered.txt"),
        ])
    });
    &ENTRIES
}

/// The keyword actions, for `Effect::Phrase`.
pub fn actions() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> =
        LazyLock::new(|| entries(&[include_str!("actions.txt")]));
    &ENTRIES
}

/// Terms that the other files use by name, as `$Treasure`: the tokens, and a few common parts.
fn parts() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        entries(&[include_str!("tokens.txt"), include_str!("parts.txt"), include_str!("game.txt")])
    });
    &ENTRIES
}

fn fill(meaning: &Term, phrase: &Phrase) -> Term {
    meaning.replace(&|word| match Param::named(word) {
        Some(param) => Some(param.write(phrase)),
        None => Some(fill(&find(parts(), word.strip_prefix('$')?)?.meaning, phrase)),
    })
}

fn expand<T: Notation>(entries: &[Entry], phrase: &Phrase) -> Result<T, NotationError> {
    let entry = find(entries, &phrase.name).filter(|entry| entry.takes(phrase));
    let entry = entry.ok_or_else(|| unexpected("a phrase of the glossary", &phrase.write()))?;
    T::read(&fill(&entry.meaning, phrase))
}

/// Fails for a name that is not in the glossary, and for arguments that its entry cannot take,
/// such as X where the algebra needs a plain number.
pub fn try_expand_ability(phrase: &Phrase) -> Result<Vec<Ability>, NotationError> {
    expand(abilities(), phrase)
}

/// Fails as `try_expand_ability` does.
pub fn try_expand_effect(phrase: &Phrase) -> Result<Effect, NotationError> {
    expand(actions(), phrase)
}

/// What a keyword means, perhaps in further phrases. Nothing where `try_expand_ability` fails,
/// which it does for no phrase of an exact card.
pub fn expand_ability(phrase: &Phrase) -> Vec<Ability> {
    try_expand_ability(phrase).unwrap_or_default()
}

/// As `expand_ability`, for a keyword action.
pub fn expand_effect(phrase: &Phrase) -> Effect {
    try_expand_effect(phrase).unwrap_or_default()
}

/// A token that the rules define, in any letter case: such as `Treasure` or `Young Hero Role`.
pub fn token(name: &str) -> Option<Face> {
    let name = name.replace(' ', "_");
    let is_token = |entry: &&Entry| entry.name.starts_with(char::is_uppercase);
    let entry = parts().iter().filter(is_token).find(|it| it.name.eq_ignore_ascii_case(&name))?;
    Face::read(&fill(&entry.meaning, &Phrase::default())).ok()
}

/// The triggered abilities that each player has, for the monarch and the initiative. In them,
/// `This` and `You` are that player.
pub fn game_abilities() -> Vec<Ability> {
    static ABILITIES: LazyLock<Vec<Ability>> = LazyLock::new(|| {
        Vec::read(&fill(&Term::word("$game"), &Phrase::default())).expect("a sound glossary")
    });
    ABILITIES.clone()
}
