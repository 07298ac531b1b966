//! The protocol's words for the game's own things, in both directions.

use deckpilot_cards::{
    Colors, Counter, Duration, Keywords, Marks, Steps, Tally, Types, WayName, Zones,
};
use deckpilot_protocol::{Choice, ManaPool, Phase, Player, Step, Text, Until, Via, Zone};

use crate::pool::Traits;
use crate::set::Id;

/// The name of a card that the player cannot see.
pub const HIDDEN: &str = "Hidden card";

/// The keywords that every engine lists on a creature that has them.
pub const LISTED_KEYWORDS: Keywords =
    Keywords::from_bits_retain((Keywords::WITHER.bits() << 1) - 1).difference(Keywords::FLASH);

pub const STEPS: [(Steps, Step); 13] = [
    (Steps::UNTAP, Step::Untap),
    (Steps::UPKEEP, Step::Upkeep),
    (Steps::DRAW, Step::Draw),
    (Steps::MAIN1, Step::Main1),
    (Steps::BEGIN_COMBAT, Step::BeginCombat),
    (Steps::ATTACKERS, Step::DeclareAttackers),
    (Steps::BLOCKERS, Step::DeclareBlockers),
    (Steps::FIRST_STRIKE, Step::FirstStrikeDamage),
    (Steps::DAMAGE, Step::CombatDamage),
    (Steps::END_COMBAT, Step::EndCombat),
    (Steps::MAIN2, Step::Main2),
    (Steps::END, Step::End),
    (Steps::CLEANUP, Step::Cleanup),
];

pub const ZONES: [(Zones, Zone); 6] = [
    (Zones::BATTLEFIELD, Zone::Battlefield),
    (Zones::HAND, Zone::Hand),
    (Zones::GRAVEYARD, Zone::Graveyard),
    (Zones::LIBRARY, Zone::Library),
    (Zones::EXILE, Zone::Exile),
    (Zones::STACK, Zone::Stack),
];

pub const DURATIONS: [(Duration, Until); 8] = [
    (Duration::Turn, Until::EndOfTurn),
    (Duration::Combat, Until::EndOfCombat),
    (Duration::Forever, Until::Forever),
    (Duration::UntilYourTurn, Until::NextTurn),
    (Duration::ThroughYourNextTurn, Until::EndOfNextTurn),
    (Duration::UntilYourEndStep, Until::NextEndStep),
    (Duration::WhileHere, Until::SourceLeaves),
    (Duration::WhileTapped, Until::SourceLeaves),
];

pub const TALLIES: [(Tally, &str); 23] = [
    (Tally::Spells, "spells"),
    (Tally::CreatureSpells, "creature_spells"),
    (Tally::InstantsAndSorceries, "instants_and_sorceries"),
    (Tally::SpellsLastTurn, "spells_last_turn"),
    (Tally::Drawn, "drawn"),
    (Tally::Discarded, "discarded"),
    (Tally::LifeGained, "life_gained"),
    (Tally::LifeLost, "life_lost"),
    (Tally::DamageTaken, "damage_taken"),
    (Tally::LandsPlayed, "lands_played"),
    (Tally::LandsEntered, "lands_entered"),
    (Tally::CreaturesEntered, "creatures_entered"),
    (Tally::ArtifactsEntered, "artifacts_entered"),
    (Tally::NonlandsEntered, "nonlands_entered"),
    (Tally::CreaturesDied, "creatures_died"),
    (Tally::PermanentsLeft, "permanents_left"),
    (Tally::NonlandsLeft, "nonlands_left"),
    (Tally::Sacrificed, "sacrificed"),
    (Tally::Attackers, "attackers"),
    (Tally::LeftGraveyard, "left_graveyard"),
    (Tally::Descents, "descents"),
    (Tally::Crimes, "crimes"),
    (Tally::ManaSpentOnSpells, "mana_spent_on_spells"),
];

pub const WAYS: [(WayName, &str); 30] = [
    (WayName::Alternative, "alternative"),
    (WayName::Free, "free"),
    (WayName::Flashback, "flashback"),
    (WayName::JumpStart, "jump_start"),
    (WayName::Aftermath, "aftermath"),
    (WayName::Bestow, "bestow"),
    (WayName::Disturb, "disturb"),
    (WayName::Prototype, "prototype"),
    (WayName::Sneak, "sneak"),
    (WayName::Morph, "morph"),
    (WayName::Disguise, "disguise"),
    (WayName::Overload, "overload"),
    (WayName::Emerge, "emerge"),
    (WayName::Escape, "escape"),
    (WayName::Evoke, "evoke"),
    (WayName::Dash, "dash"),
    (WayName::Blitz, "blitz"),
    (WayName::Madness, "madness"),
    (WayName::Miracle, "miracle"),
    (WayName::Plot, "plot"),
    (WayName::Foretell, "foretell"),
    (WayName::Warp, "warp"),
    (WayName::WebSlinging, "web_slinging"),
    (WayName::Retrace, "retrace"),
    (WayName::Spectacle, "spectacle"),
    (WayName::Surge, "surge"),
    (WayName::Mayhem, "mayhem"),
    (WayName::Suspend, "suspend"),
    (WayName::Awaken, "awaken"),
    (WayName::Normal, "normal"),
];

/// The Undercity's, by the count of a player's `Counter::ROOM`, from 1.
pub const ROOMS: [&str; 9] = [
    "Secret Entrance",
    "Forge",
    "Lost Well",
    "Trap!",
    "Arena",
    "Stash",
    "Archives",
    "Catacombs",
    "Throne of the Dead Three",
];

/// The protocol's word for one of ours.
pub fn word<Ours: PartialEq, Word: Clone>(table: &[(Ours, Word)], ours: Ours) -> Option<Word> {
    table.iter().find(|(known, _)| *known == ours).map(|(_, word)| word.clone())
}

pub fn meaning<Ours: Copy, Word: PartialEq>(table: &[(Ours, Word)], word: &Word) -> Option<Ours> {
    table.iter().find(|(_, known)| known == word).map(|(ours, _)| *ours)
}

pub fn side(player: Id, viewer: Id) -> Player {
    if player == viewer { Player::Own } else { Player::Opponent }
}

pub fn player(side: &Player, viewer: Id) -> Id {
    if *side == Player::Own { viewer } else { viewer.opponent() }
}

pub fn phase(step: Steps) -> Phase {
    match step {
        Steps::UNTAP | Steps::UPKEEP => Phase::Upkeep,
        Steps::DRAW => Phase::Draw,
        Steps::MAIN1 => Phase::Main1,
        Steps::MAIN2 => Phase::Main2,
        Steps::END | Steps::CLEANUP => Phase::End,
        _ => Phase::Combat,
    }
}

pub fn via(way: WayName) -> Option<Via> {
    Some(match way {
        WayName::Normal => return None,
        WayName::Flashback => Via::Flashback,
        WayName::Alternative => Via::Alternative,
        WayName::Plot => Via::Plot,
        _ => Via::Other(word(&WAYS, way)?.into()),
    })
}

pub fn way(via: Option<&Via>) -> WayName {
    via.and_then(|via| meaning(&WAYS, &via.as_str())).unwrap_or_default()
}

fn flag_name(word: &str) -> String {
    word.to_uppercase().replace([' ', '-'], "_")
}

pub fn keyword_words(keywords: Keywords) -> Vec<Text> {
    let word = |(name, _): (&str, _)| name.to_lowercase().replace('_', " ").into();
    let mut words: Vec<Text> = keywords.iter_names().map(word).collect();
    words.sort();
    words
}

pub fn keywords(words: &[Text]) -> Keywords {
    words.iter().filter_map(|word| Keywords::from_name(&flag_name(word))).collect()
}

pub fn color_words(colors: Colors) -> Vec<Text> {
    colors.iter_names().map(|(name, _)| name.to_lowercase().into()).collect()
}

pub fn colors(words: &[Text]) -> Colors {
    let named = words.iter().filter_map(|word| Colors::from_name(&flag_name(word)));
    named.collect::<Colors>() & Colors::ANY_MANA
}

pub fn mark_words(marks: Marks) -> Vec<Text> {
    marks.iter_names().map(|(name, _)| name.to_lowercase().into()).collect()
}

pub fn marks(words: &[Text]) -> Marks {
    words.iter().filter_map(|word| Marks::from_name(&flag_name(word))).collect()
}

/// Engines write `+1/+1` as `P1P1` and `plus_one_plus_one` too.
pub fn counter(name: &str) -> Option<Counter> {
    let name = name.to_lowercase().replace('_', " ");
    match name.as_bytes() {
        b"plus one plus one" => Some(Counter::PLUS),
        b"minus one minus one" => Some(Counter::MINUS),
        &[first @ (b'p' | b'm'), power, second @ (b'p' | b'm'), toughness] => {
            let sign = |letter| if letter == b'p' { '+' } else { '-' };
            let [power, toughness] = [power, toughness].map(char::from);
            Counter::named(&format!("{}{power}/{}{toughness}", sign(first), sign(second)))
        }
        _ => Counter::named(&name),
    }
}

pub fn mana_pool(mana: [u8; 6]) -> ManaPool {
    ManaPool::of(Colors::ANY_MANA.letters().map(String::from).zip(mana.map(u32::from)))
}

/// Mana of no stated colour is taken as colourless.
pub fn mana(pool: &ManaPool) -> [u8; 6] {
    let mut mana = [0_u8; 6];
    let mut add = |letter: &str, amount: u32| {
        let kind = Colors::ANY_MANA.letters().position(|it| it.eq_ignore_ascii_case(letter));
        let count = &mut mana[kind.unwrap_or(5)];
        *count = count.saturating_add(amount.min(99) as u8).min(99);
    };
    match pool {
        ManaPool::Amount(amount) => add("C", *amount),
        ManaPool::Symbols(all) => all.matches(char::is_alphabetic).for_each(|it| add(it, 1)),
        ManaPool::ByColor(all) => all.iter().for_each(|(letter, amount)| add(letter, *amount)),
    }
    mana
}

/// Where an option's text says that its card is played from.
pub fn named_zone(option: &Choice) -> Option<Zones> {
    let text = option.text.as_deref().filter(|text| text.starts_with("from"))?;
    let zones =
        [("exile", Zones::EXILE), ("graveyard", Zones::GRAVEYARD), ("library", Zones::LIBRARY)];
    zones.into_iter().find(|(word, _)| text.contains(word)).map(|it| it.1)
}

pub fn type_line(traits: &Traits) -> String {
    const ORDER: [(Types, &str); 13] = [
        (Types::BASIC, "Basic"),
        (Types::LEGENDARY, "Legendary"),
        (Types::SNOW, "Snow"),
        (Types::WORLD, "World"),
        (Types::KINDRED, "Kindred"),
        (Types::ENCHANTMENT, "Enchantment"),
        (Types::ARTIFACT, "Artifact"),
        (Types::LAND, "Land"),
        (Types::CREATURE, "Creature"),
        (Types::PLANESWALKER, "Planeswalker"),
        (Types::BATTLE, "Battle"),
        (Types::INSTANT, "Instant"),
        (Types::SORCERY, "Sorcery"),
    ];
    let types = ORDER.iter().filter(|(kind, _)| traits.types.contains(*kind)).map(|it| it.1);
    let dash = (!traits.subtypes.is_empty()).then_some("—");
    let subtypes = traits.subtypes.iter().map(|subtype| subtype.name());
    Vec::from_iter(types.chain(dash).chain(subtypes)).join(" ")
}

/// Also takes a dash of any length, or none.
pub fn types(line: &str) -> Types {
    let words = line.split_whitespace();
    words.filter_map(|word| Types::from_name(&flag_name(word))).collect()
}

/// True also for a card with no type line.
pub fn may_be(card: &deckpilot_protocol::Card, wanted: Types) -> bool {
    card.type_line.as_deref().is_none_or(|line| types(line).intersects(wanted))
}

pub fn is_hidden(card: &deckpilot_protocol::Card) -> bool {
    card.is(HIDDEN) || card.name.is_empty()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Title {
    Monarch,
    Initiative,
}

/// Phase shows the game's trigger by which a title changes hands as one of the attacker's.
pub fn stolen_title(entry: &deckpilot_protocol::Card) -> Option<Title> {
    let text = entry.play().text.as_deref()?;
    let titles = [("Monarch steal", Title::Monarch), ("Initiative steal", Title::Initiative)];
    titles.into_iter().find(|(words, _)| text.starts_with(words)).map(|(_, title)| title)
}
