//! A face's lines: which go together, and what the layout of a Class or a leveler adds to them.

use super::build::*;
use super::grammar::{find_line, find_size, find_spell, gated};
use super::words::{Words, is_vague};
use super::{Gap, checks, text};
use crate::PrintedFace;
use crate::algebra::*;

/// The most bytes of text that a face may have. The longest real one has under 1,500.
pub const LONGEST_TEXT: usize = 4000;
/// The most words and marks in one ability.
const MOST_WORDS: usize = 250;

struct Reader<'a> {
    face: &'a mut Face,
    names: Vec<String>,
    gaps: &'a mut Vec<Gap>,
    /// What the abilities under the last heading depend on.
    gate: Condition,
}

pub fn read(printed: &PrintedFace, face: &mut Face, gaps: &mut Vec<Gap>) {
    if printed.oracle_text.len() > LONGEST_TEXT {
        return gaps.push(Gap::new(format!("a text of more than {LONGEST_TEXT} bytes")));
    }
    let known_gaps = gaps.len();
    let mut reader =
        Reader { face, names: text::own_names(printed), gaps, gate: Condition::Always };
    let mut instructions = Vec::new();
    for paragraph in paragraphs(&printed.oracle_text) {
        match reader.ability(&paragraph) {
            Ok(()) => {}
            Err(reason) if reader.face.types.intersects(Types::INSTANT_OR_SORCERY) => {
                instructions.push(Gap { text: paragraph, reason });
            }
            Err(reason) => reader.gaps.push(Gap { text: paragraph, reason }),
        }
    }
    reader.spell(instructions);
    reader.animate_spacecraft(printed);
    if gaps.len() == known_gaps {
        gaps.extend(undefined(printed, face).map(Gap::new));
    }
}

/// What the card needs and its text did not give.
fn undefined(printed: &PrintedFace, face: &Face) -> Option<String> {
    let numbers = [
        ("power", &printed.power, &face.power),
        ("toughness", &printed.toughness, &face.toughness),
        ("loyalty", &printed.loyalty, &face.loyalty),
    ];
    let open = numbers.into_iter().find(|(_, printed, known)| printed.is_some() && known.is_none());
    let enchants = |it: &Ability| matches!(it, Ability::Rule(Rule::Enchant(_), _));
    match open {
        Some((name, printed, _)) => Some(format!("the {name} {}", printed.as_deref()?)),
        None if face.subtypes.contains(&Subtype::AURA) && !face.abilities.iter().any(enchants) => {
            Some("what it enchants".into())
        }
        None if face.types.contains(Types::CREATURE) && face.toughness.is_none() => {
            Some("its power and toughness".into())
        }
        None => checks::loose_end(face).map(String::from),
    }
}

/// Modes go with the line that offers them.
fn paragraphs(text: &str) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for line in text::lines(text) {
        match (all.last_mut(), line.split_once(" | ")) {
            (Some(last), _) if line.starts_with('•') => *last += &format!(" {line}"),
            (_, Some((count, abilities))) if count.ends_with('+') => {
                all.extend([format!("STATION {count}"), abilities.into()]);
            }
            _ => all.push(line),
        }
    }
    all
}

fn counters_between(kind: Counter, range: &str) -> Option<Condition> {
    let number = |text: &str| text.parse::<u8>().ok().map(|it| Amount::Number(it.into()));
    let (least, most) = range.split_once(['-', '+'])?;
    let most = match most {
        "" => Filter::Any,
        most => has_counters(Some(kind), Relation::AtMost, number(most)?),
    };
    Some(this_is(and([has_counters(Some(kind), Relation::AtLeast, number(least)?), most])))
}

impl Reader<'_> {
    fn words(&self, text: &str) -> Result<Words, String> {
        let words = text::words(text, &self.names);
        if words.len() > MOST_WORDS {
            return Err(format!("an ability has {MOST_WORDS} words at most"));
        }
        Ok(Words::new(words, self.face))
    }

    fn ability(&mut self, line: &str) -> Result<(), String> {
        if let Some(abilities) = self.heading(line) {
            return Ok(self.add(abilities)?);
        }
        let words = self.words(line)?;
        if let Some((power, toughness)) = words.read_all(find_size)
            && self.gate == Condition::Always
            && (self.face.power.is_none() || self.face.toughness.is_none())
        {
            self.face.power = power.or(self.face.power.take());
            self.face.toughness = toughness.or(self.face.toughness.take());
            return Ok(());
        }
        let abilities = words.read_all(find_line).ok_or_else(|| words.reason())?;
        let is_gated = self.gate != Condition::Always;
        Ok(self.add(if is_gated { gated(&self.gate, abilities)? } else { abilities })?)
    }

    /// A line that opens a level, with the abilities that it stands for itself.
    fn heading(&mut self, line: &str) -> Option<Vec<Ability>> {
        let kinds = [("LEVEL ", "level"), ("STATION ", "charge")];
        if let Some((range, kind)) =
            kinds.iter().find_map(|it| Some((line.strip_prefix(it.0)?, it.1)))
        {
            self.gate = counters_between(Counter::named(kind)?, range)?;
            return Some(Vec::new());
        } else if let Some((cost, level)) = line.split_once(": Level ") {
            let before = Amount::Number(i32::from(level.parse::<u8>().ok()?) - 2);
            let level = |relation| {
                this_is(has_counters(Some(Counter::CLASS_LEVEL), relation, before.clone()))
            };
            let gain = Activated {
                cost: Effect::Pay(ManaCost::parse(cost)?),
                body: body(Effect::AddCounters(Selector::This, Counter::CLASS_LEVEL, ONE)),
                as_sorcery: true,
                when: level(Relation::Exactly),
                ..Activated::default()
            };
            self.gate = level(Relation::Above);
            return Some(vec![Ability::Activated(Box::new(gain))]);
        }
        let (power, toughness) = line.split_once('/').filter(|_| self.gate != Condition::Always)?;
        let number = |text: &str| text.parse::<u8>().ok().map(|it| Some(Amount::Number(it.into())));
        let size = Change::Size(number(power)?, number(toughness)?);
        Some(vec![Ability::Static(Selector::This, vec![size], self.gate.clone())])
    }

    /// A Spacecraft with a size is a creature from its last threshold on.
    fn animate_spacecraft(&mut self, printed: &PrintedFace) {
        let is_spacecraft = self.face.subtypes.iter().any(|it| it.name() == "Spacecraft");
        if is_spacecraft && printed.power.is_some() && self.gate != Condition::Always {
            let creature = vec![Change::AddTypes(Types::CREATURE, Vec::new())];
            if let Err(reason) =
                self.add(vec![Ability::Static(Selector::This, creature, self.gate.clone())])
            {
                self.gaps.push(Gap::new(reason.into()));
            }
        }
    }

    fn with(&self, abilities: Vec<Ability>) -> Parsed<Face> {
        let mut face = self.face.clone();
        for mut ability in abilities {
            edit(&mut ability, |it: &mut Filter| *it = and([std::mem::take(it)]));
            checks::ability(&ability, &face)?;
            push_ability(&mut face.abilities, ability);
        }
        checks::face(&face).map(|()| face)
    }

    fn add(&mut self, abilities: Vec<Ability>) -> Parsed<()> {
        *self.face = self.with(abilities)?;
        Ok(())
    }

    /// The lines of an instant or sorcery are one ability, since each may bear on those before.
    fn spell(&mut self, lines: Vec<Gap>) {
        let mut understood = String::new();
        let mut best = None;
        for line in lines {
            let longer = format!("{understood} {}", line.text);
            match self.with_spell(&longer) {
                Ok(face) => (understood, best) = (longer, Some(face)),
                Err(reason) if is_vague(&reason) && !is_vague(&line.reason) => self.gaps.push(line),
                Err(reason) => self.gaps.push(Gap { reason, ..line }),
            }
        }
        if let Some(face) = best {
            *self.face = face;
            // Buyback returns the card when everything else is done.
            self.face.abilities.sort_by_key(|it| is_keyword(it, "buyback"));
        }
    }

    fn with_spell(&self, text: &str) -> Result<Face, String> {
        let words = self.words(text)?;
        let body = words.read_all(find_spell).ok_or_else(|| words.reason())?;
        Ok(self.with(vec![Ability::Spell(body)])?)
    }
}
