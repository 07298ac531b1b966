//! Any ability in plain words. A variant is said by the string beside its definition, unless a
//! file here has a better way for it.

mod abilities;
mod changes;
mod effects;
mod movement;
mod nouns;
mod queries;
#[cfg(test)]
mod tests;
mod triggers;

use std::cell::Cell;

use crate::algebra::*;

/// What the words for a part depend on, of the card and the ability around it.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    /// Such as `this creature`.
    this: &'a str,
    /// Such as `enchanted land`.
    host: &'a str,
    /// The ability works from the graveyard.
    is_buried: bool,
    aims: &'a [Aim],
    /// Whoever "may" do this, and so needs no naming again.
    offered_to: Option<&'a Selector>,
    memory: &'a Memory,
}

/// What has been said so far. So parts must be put into words in the order of their reading.
#[derive(Default)]
struct Memory {
    /// A bit for each target that has been described.
    targets: Cell<u64>,
    /// `Selector::Them` is cards of your own.
    them_is_yours: Cell<bool>,
}

impl<'a> Scene<'a> {
    fn new(memory: &'a Memory) -> Self {
        let (this, host) = ("this", "what this is attached to");
        Self { this, host, is_buried: false, aims: &[], offered_to: None, memory }
    }

    /// For an ability that is given to something else.
    fn of_another(self, this: &'a str) -> Self {
        Self { this, ..Self::new(self.memory) }
    }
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
    flags.iter_names().map(name).collect()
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

/// Such as `flying` and `can't block`.
fn keyword_names(keywords: Keywords) -> Vec<String> {
    let name = |keyword: Keywords| match keyword {
        Keywords::UNBLOCKABLE => "can't be blocked".into(),
        Keywords::UNCOUNTERABLE => "can't be countered".into(),
        Keywords::CANT_REGENERATE => "can't be regenerated".into(),
        Keywords::CANT_ACTIVATE => "can't use its activated abilities".into(),
        Keywords::DOESNT_UNTAP => "doesn't untap in its untap step".into(),
        Keywords::UNTAPS_EACH_TURN => "untaps in each player's untap step".into(),
        Keywords::LURE => "must be blocked by all that can".into(),
        Keywords::ONE_BLOCKER_AT_MOST => "can't be blocked by more than one creature".into(),
        Keywords::EXILED_FOR_GRAVEYARD => "is exiled in place of going to a graveyard".into(),
        Keywords::EXILED_IF_DIES => "is exiled in place of dying".into(),
        Keywords::EXILED_IF_LEAVES => "is exiled if it would leave the battlefield".into(),
        Keywords::EXILES_VICTIMS => "exiles the creatures that would die after its damage".into(),
        _ => flag_names(&keyword).concat().replace("cant ", "can't "),
    };
    keywords.iter().map(name).collect()
}

/// The keywords whose names are verbs, and follow their subject.
const VERBS: Keywords =
    Keywords::from_bits_retain(u64::MAX << Keywords::ENTERS_TAPPED.bits().ilog2());

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Mends capitals, articles and the spaces that empty parts leave, and spells as cards do.
fn tidied(line: &str) -> String {
    let words: Vec<_> = line.split_whitespace().collect();
    let mended = words.iter().enumerate().map(|(index, &word)| {
        let next = words.get(index + 1).unwrap_or(&"").to_lowercase();
        let is_vowel = next.starts_with(['a', 'e', 'i', 'o', 'u']) && !next.starts_with("uni");
        let word = if is_vowel && word == "a" { "an" } else { word };
        let is_first = words[..index].last().is_none_or(|last| last.ends_with(['.', ':', '•']));
        if is_first { capitalized(word) } else { word.into() }
    });
    let mends = [
        ("an other ", "another "),
        ("colour", "color"),
        (" ,", ","),
        (" .", "."),
        (" ;", ";"),
        (" \".", "\"."),
    ];
    mends.iter().fold(joined(mended, " "), |text, (wrong, right)| text.replace(wrong, right))
}

/// Keywords take no full stop.
fn lines(ability: &Ability, scene: Scene) -> Vec<String> {
    let is_keyword = match ability {
        Ability::Has(keywords) => !keywords.intersects(VERBS),
        other => matches!(other, Ability::Phrase(_)),
    };
    let line = |line: &str| {
        let stop = if is_keyword || line.ends_with('—') { "" } else { "." };
        tidied(&format!("{line}{stop}"))
    };
    ability.words(scene).lines().map(line).collect()
}

impl Ability {
    /// Each mode has a line of its own.
    ///
    /// ```
    /// let ability: deckpilot_cards::Ability = "activated({T} body=draw(you 2))".parse().unwrap();
    /// assert_eq!(ability.in_words(), "{T}: Draw 2 cards.");
    /// ```
    pub fn in_words(&self) -> String {
        lines(self, Scene::new(&Memory::default())).join("\n")
    }
}

impl Effect {
    /// With the targets of the body that it is in, such as for one mode.
    pub fn in_words(&self, targets: &[Aim]) -> String {
        let memory = Memory::default();
        tidied(&format!("{}.", self.words(Scene { aims: targets, ..Scene::new(&memory) })))
    }
}

impl Face {
    /// Such as `Legendary Creature — Elf Druid`.
    pub fn type_line(&self) -> String {
        let types = joined(type_names(self.types).iter().map(|name| capitalized(name)), " ");
        joined([types, joined(self.subtypes.iter().map(|it| it.name().into()), " ")], " — ")
    }

    /// A line for each ability or mode, and for a size that is no plain number.
    pub fn in_words(&self) -> Vec<String> {
        let (memory, host) = (Memory::default(), self.host_noun());
        let scene = Scene { this: self.noun(), host: &host, ..Scene::new(&memory) };
        let sizes = abilities::defined_sizes(self, scene).into_iter();
        let sizes = sizes.map(|size| tidied(&format!("{size}.")));
        sizes.chain(self.abilities.iter().flat_map(|ability| lines(ability, scene))).collect()
    }

    fn noun(&self) -> &'static str {
        match self.types {
            types if types.contains(Types::CREATURE) => "this creature",
            types if types.contains(Types::LAND) => "this land",
            types if types.intersects(Types::INSTANT_OR_SORCERY) => "this spell",
            _ => "this permanent",
        }
    }

    fn host_noun(&self) -> String {
        let enchanted = self.abilities.iter().find_map(|ability| match ability {
            Ability::Rule(Rule::Enchant(group), _) => Some(nouns::head(group)),
            _ => None,
        });
        match enchanted {
            Some(noun) => format!("enchanted {noun}"),
            None if self.subtypes.contains(&Subtype::EQUIPMENT) => "equipped creature".into(),
            None if self.types.contains(Types::ENCHANTMENT) => "enchanted creature".into(),
            None => "what this is attached to".into(),
        }
    }
}
