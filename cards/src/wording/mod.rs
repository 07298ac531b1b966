//! Any ability in plain words. A variant is said by the string beside its definition, unless a
//! file here has a better way for it.

mod abilities;
mod effects;
mod nouns;
mod queries;
#[cfg(test)]
mod tests;
mod triggers;

use crate::algebra::*;

/// What the words for a part depend on, of the ability around it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scene {
    /// Targets go by their numbers if there are several.
    targets: usize,
}

pub(crate) trait Words {
    fn words(&self, scene: Scene) -> String;
}

/// The string beside a variant's definition, filled in.
pub(crate) trait Template {
    fn template(&self, scene: Scene) -> String;
}

macro_rules! derive_template {
    ($name:ident {$($variant:ident $(($($field:ident),+))? $(= $words:literal)?),+}) => {
        #[allow(unused_variables)]
        impl $crate::wording::Template for $name {
            fn template(&self, scene: $crate::wording::Scene) -> String {
                match self {$(Self::$variant $(($($field),+))? => {
                    $($(let $field = $crate::wording::Words::words($field, scene);)+)?
                    $crate::wording::derive_template!(@fill $variant $($words)?)
                })+}
            }
        }
    };
    (@fill $variant:ident) => { stringify!($variant).to_lowercase() };
    (@fill $variant:ident $words:literal) => { format!($words) };
}

pub(crate) use derive_template;

macro_rules! said_by {
    ($($($type:ty),+ => $say:expr;)+) => {$($(
        impl Words for $type {
            fn words(&self, scene: Scene) -> String {
                let say: fn(&Self, Scene) -> String = $say;
                say(self, scene)
            }
        }
    )+)+};
}

said_by! {
    Relation, Stat, Tally, Variety, Duration, Event, Per, DamageKind => Template::template;
    WayName, Label, Frequency, Place => Template::template;
    bool, i32, String, ManaCost => |value, _| value.to_string();
    u8 => |index, _| (u32::from(*index) + 1).to_string();
    Subtype => |subtype, _| subtype.name().into();
    Counter => |counter, _| counter.name().into();
    Types => |types, _| type_names(*types).join(" ");
    Colors, Marks => |flags, _| listed(flag_names(flags), "and");
    Zones => |zones, _| listed(flag_names(zones), "or");
    Steps => |steps, _| step_names(*steps);
    Keywords => |keywords, _| listed(keyword_names(*keywords), "and");
}

impl<T: Words> Words for Box<T> {
    fn words(&self, scene: Scene) -> String {
        T::words(self, scene)
    }
}

impl<T: Words> Words for Option<T> {
    fn words(&self, scene: Scene) -> String {
        self.as_ref().map(|value| value.words(scene)).unwrap_or_default()
    }
}

impl<T: Words> Words for Vec<T> {
    fn words(&self, scene: Scene) -> String {
        listed(each(self, scene), "and")
    }
}

fn each<T: Words>(items: &[T], scene: Scene) -> Vec<String> {
    items.iter().map(|item| item.words(scene)).collect()
}

/// Such as `a, b and c`.
fn listed(mut items: Vec<String>, conjunction: &str) -> String {
    items.retain(|item| !item.is_empty());
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} {conjunction} {last}", items.join(", ")),
        None => String::new(),
    }
}

/// The parts that are not empty.
fn joined(parts: impl IntoIterator<Item = String>, gap: &str) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(gap)
}

/// The words if they apply, and else none.
fn only_if(applies: bool, words: impl Into<String>) -> String {
    if applies { words.into() } else { String::new() }
}

fn flag_names(flags: &impl bitflags::Flags) -> Vec<String> {
    let name = |(name, _): (&str, _)| name.to_lowercase().replace('_', " ");
    flags.iter_names().map(name).map(|name| name.replace("colorless", "colourless")).collect()
}

/// In the order of a type line.
fn type_names(types: Types) -> Vec<String> {
    let last = Types::CREATURE;
    let kindred = Types::KINDRED;
    let groups = [!Types::CARD_TYPES, kindred, Types::CARD_TYPES - kindred - last, last];
    groups.into_iter().flat_map(|group| flag_names(&(types & group))).collect()
}

fn step_names(steps: Steps) -> String {
    let name = |step: Steps| match step {
        Steps::UPKEEP => "upkeep".into(),
        Steps::MAIN1 => "first main phase".into(),
        Steps::MAIN2 => "second main phase".into(),
        Steps::BEGIN_COMBAT => "combat".into(),
        Steps::END_COMBAT => "end of combat".into(),
        other => format!("{} step", flag_names(&other).concat()),
    };
    match steps {
        Steps::COMBAT => "combat phase".into(),
        _ => listed(steps.iter().map(name).collect(), "or"),
    }
}

fn keyword_names(keywords: Keywords) -> Vec<String> {
    let name = |keyword: Keywords| {
        let name = flag_names(&keyword).concat();
        let is_sentence = keyword.bits() >= Keywords::ENTERS_TAPPED.bits();
        let name = name.replace("cant ", "cannot ").replace("doesnt ", "does not ");
        if is_sentence { format!("\"{name}\"") } else { name }
    };
    keywords.iter().map(name).collect()
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Mends the spaces that empty parts leave, and the articles.
fn tidied(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    let mended = words.iter().enumerate().map(|(index, word)| {
        let next = words.get(index + 1).unwrap_or(&"").to_lowercase();
        let is_vowel = next.starts_with(['a', 'e', 'i', 'o', 'u']) && !next.starts_with("uni");
        if is_vowel && word.trim_start_matches('(') == "a" {
            format!("{word}n")
        } else {
            (*word).into()
        }
    });
    let text = joined(mended, " ").replace("an other ", "another ");
    [",", ";", ":", ")"].iter().fold(text, |text, mark| text.replace(&format!(" {mark}"), mark))
}

fn sentence(words: &str) -> String {
    format!("{}.", capitalized(&tidied(words)))
}

impl Ability {
    /// ```
    /// let ability: deckpilot_cards::Ability = "activated({T} body=draw(you 2))".parse().unwrap();
    /// assert_eq!(ability.in_words(), "Use (cost: {T}): draw 2 cards.");
    /// ```
    pub fn in_words(&self) -> String {
        sentence(&self.words(Scene::default()))
    }
}

impl Face {
    /// Such as `Legendary Creature — Elf Druid`.
    pub fn type_line(&self) -> String {
        let types = joined(type_names(self.types).iter().map(|name| capitalized(name)), " ");
        joined([types, joined(each(&self.subtypes, Scene::default()), " ")], " — ")
    }

    /// A line for each ability, and for a size that is no plain number.
    pub fn in_words(&self) -> Vec<String> {
        let sizes = abilities::defined_sizes(self).into_iter().map(|size| sentence(&size));
        sizes.chain(self.abilities.iter().map(Ability::in_words)).collect()
    }
}
