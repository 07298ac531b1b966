//! The keywords that matter in combat, as a set.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Flying,
    Reach,
    Trample,
    Deathtouch,
    FirstStrike,
    DoubleStrike,
    Lifelink,
    Vigilance,
    Haste,
    Menace,
    Indestructible,
    Hexproof,
    Defender,
    Flash,
    CannotBlock,
    Unblockable,
}

/// In the order of [`Keyword`].
const WORDS: [&str; Keywords::COUNT] = [
    "flying",
    "reach",
    "trample",
    "deathtouch",
    "first strike",
    "double strike",
    "lifelink",
    "vigilance",
    "haste",
    "menace",
    "indestructible",
    "hexproof",
    "defender",
    "flash",
    "this creature can't block.",
    "this creature can't be blocked.",
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Keywords(pub u16);

impl Keywords {
    pub const COUNT: usize = 16;

    pub fn among<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let places = words.filter_map(|word| WORDS.iter().position(|known| *known == word.trim()));
        Self(places.fold(0, |set, place| set | 1 << place))
    }

    pub fn has(self, keyword: Keyword) -> bool {
        self.0 & 1 << keyword as u16 != 0
    }
}
