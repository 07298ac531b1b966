//! A face or an ability as counts of the parts that it is made of. Its name is not among them.

use std::fmt::Display;

use deckpilot_cards::{Colors, ManaCost};

use super::CARD;
use crate::pool::{AbilityData, AbilityId, Cost, FaceData, FaceId, Pool, Script};
use crate::state::{Entry, Position};

/// What stands for one occurrence.
const ONCE: u8 = 16;
/// What each point of a number adds.
const POINT: i32 = 4;
/// The first features are not hashed.
const PLAIN: usize = 112;

type CardRow = [u8; CARD];

pub fn face_row(face: FaceId) -> u32 {
    u32::from(face.0) + 1
}

pub fn ability_row(pool: &Pool, ability: AbilityId) -> u32 {
    pool.faces.len() as u32 + u32::from(ability.0) + 1
}

impl Position<'_> {
    pub(super) fn row_of_entry(&self, entry: &Entry) -> u32 {
        entry.ability.map_or(face_row(self[entry.source].face), |it| ability_row(self.pool, it))
    }
}

/// One row for nothing, then one for each face of the pool, then one for each ability.
pub fn card_rows(pool: &Pool) -> Vec<CardRow> {
    let faces = pool.faces.iter().map(|face| Bag::of(|bag| bag.face(pool, face)));
    let abilities = pool.abilities.iter().map(|ability| Bag::of(|bag| bag.ability(ability)));
    [[0; CARD]].into_iter().chain(faces).chain(abilities).collect()
}

/// The mean of a list's cards, doubled so that a single copy is not rounded away.
pub fn deck_row(rows: &[CardRow], deck: &[FaceId]) -> CardRow {
    std::array::from_fn(|feature| {
        let total: usize =
            deck.iter().map(|it| usize::from(rows[face_row(*it) as usize][feature])).sum();
        (2 * total).div_ceil(deck.len().max(1)).min(255) as u8
    })
}

struct Bag(CardRow);

impl Bag {
    fn of(fill: impl FnOnce(&mut Self)) -> CardRow {
        let mut bag = Self([0; CARD]);
        fill(&mut bag);
        bag.0
    }

    /// FNV-1a, which unlike the standard hasher is the same for ever.
    fn add(&mut self, parts: [&str; 2], amount: u8) {
        let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
        let hash = bytes
            .fold(0x811c_9dc5_u32, |hash, it| (hash ^ u32::from(it)).wrapping_mul(0x0100_0193));
        let value = &mut self.0[PLAIN + (hash >> 8) as usize % (CARD - PLAIN)];
        *value = value.saturating_add(amount).min(4 * ONCE);
    }

    fn number(&mut self, index: usize, number: i32) {
        self.0[index] = (number * POINT).clamp(0, 255) as u8;
    }

    fn bits(&mut self, start: usize, count: usize, bits: u64) {
        (0..count).for_each(|bit| self.0[start + bit] = ONCE * (bits >> bit & 1) as u8);
    }

    /// Counts each word of the notation with the call that it is in, and each call with the role.
    fn words(&mut self, role: &str, term: &dyn Display) {
        let text = term.to_string();
        let mut calls = vec![role];
        // Every other part between quotes is a name.
        let pieces =
            text.split('"').step_by(2).flat_map(|it| it.split_inclusive(['(', ')', ' ', '|', '=']));
        let mut field = None;
        for piece in pieces {
            let word = piece.trim_matches(|it: char| "()[] |=".contains(it));
            let call = calls.last().copied().unwrap_or(role);
            let parent = field.unwrap_or(call);
            if piece.ends_with('=') {
                field = Some(word);
                continue;
            }
            if let Ok(number) = word.parse::<i32>() {
                let sign = if number < 0 { "less" } else { "more" };
                self.add([parent, sign], (number.saturating_abs().min(16) * POINT) as u8);
            } else if !word.is_empty() {
                self.add(["", word], ONCE);
                self.add([parent, word], ONCE);
            }
            if piece.ends_with('(') {
                if !word.is_empty() && parent != role {
                    self.add([role, word], ONCE);
                }
                calls.push(if word.is_empty() { parent } else { word });
            } else if piece.ends_with(')') {
                calls.pop();
            }
            field = field.filter(|_| piece.ends_with('|'));
        }
    }

    fn cost(&mut self, role: &str, cost: &Cost) {
        self.add([role, "mana"], (cost.mana.value().min(16) * POINT) as u8);
        self.add([role, "x"], ONCE * u8::from(cost.has_x));
        cost.parts.iter().for_each(|part| self.words("cost", part));
    }

    fn script(&mut self, role: &str, script: &Script) {
        if !script.program.is_empty() {
            self.words(role, &script.effect);
        }
        script.aims.iter().for_each(|aim| self.words("aim", aim));
    }

    fn ability(&mut self, ability: &AbilityData) {
        match ability {
            AbilityData::Activated(it) => {
                let role = if it.is_mana { "mana ability" } else { "activated" };
                self.add([role, ""], ONCE);
                self.add([role, "sorcery"], ONCE * u8::from(it.as_sorcery));
                self.add([role, &it.zone.bits().to_string()], ONCE);
                self.words("label", &it.label);
                self.cost(role, &it.cost);
                self.script(role, &it.script);
            }
            AbilityData::Triggered(it) => {
                let event = it.on.first().map(|on| on.event.to_string()).unwrap_or_default();
                it.on.iter().for_each(|on| self.words("on", on));
                self.words("if", &it.when);
                self.script(&event, &it.script);
            }
            AbilityData::Static(it) => {
                self.words("affects", &it.affects);
                self.words("while", &it.when);
                it.edits.iter().for_each(|edit| self.words("static", &edit.change));
            }
            AbilityData::Rule { rule, .. } => self.words("rule", rule),
            AbilityData::Enters(program) => {
                let actions = super::effects::Summary::of_program(program).0;
                self.add(["as it enters", &actions.to_string()], ONCE);
            }
        }
    }

    fn face(&mut self, pool: &Pool, face: &FaceData) {
        let (traits, no_cost) = (&face.traits, ManaCost::default());
        let cost = face.printed.cost.as_ref().unwrap_or(&no_cost);
        self.bits(0, 61, traits.keywords.bits());
        self.bits(61, 12, traits.types.bits().into());
        self.bits(73, 6, (traits.basics | traits.plain_mana).bits().into());
        self.bits(79, 8, 1 << face.mana_value.clamp(0, 7));
        self.bits(87, 6, (1 << traits.power.clamp(0, 6)) - 1);
        self.bits(93, 6, (1 << traits.toughness.clamp(0, 6)) - 1);
        for (index, color) in Colors::FIVE.iter().enumerate() {
            self.number(
                99 + index,
                2 * cost.pips.iter().filter(|pip| pip.contains(color)).count() as i32,
            );
        }
        let numbers = [face.mana_value, traits.power.into(), traits.toughness.into()];
        numbers
            .into_iter()
            .enumerate()
            .for_each(|(index, number)| self.number(104 + index, number));
        let flags = [
            true,
            cost.x > 0,
            face.has_defined_size,
            face.other.is_some(),
            face.printed.cost.is_none(),
        ];
        flags
            .into_iter()
            .enumerate()
            .for_each(|(index, flag)| self.0[107 + index] = ONCE * u8::from(flag));
        traits.subtypes.iter().for_each(|subtype| self.add(["subtype", subtype.name()], ONCE / 2));
        self.script("spell", &face.spell);
        self.cost("surcharge", &face.surcharge);
        face.kickers.iter().for_each(|kicker| self.cost("kicker", &kicker.cost));
        face.abilities.iter().for_each(|ability| self.ability(&pool[*ability]));
        for way in face.ways.iter().skip(1) {
            self.words("way", &way.name);
            way.cost.iter().for_each(|cost| self.cost("way", cost));
        }
        if let Some(other) = face.other {
            self.script("other face", &pool[other].spell);
        }
    }
}
