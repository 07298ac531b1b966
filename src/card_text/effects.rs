//! What a sentence of rules text does, as far as a pilot can weigh it. What it cannot read is left
//! out.

use super::keywords::Keywords;
use super::oracle::amount_after;

/// No amount is taken to be larger, so that sums of them cannot overflow.
pub const MOST: i32 = 999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Fixed(i32),
    X,
    ManaSpent,
    /// One for each colour of mana spent.
    Colors,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Victims {
    AnyTarget,
    Creature,
    Opponent,
    EnemyCreatures,
    AllCreatures,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// Also a loss of life or of toughness.
    Damage(Amount, Victims),
    /// Destroys, exiles or disables a creature of at most this mana value.
    Remove(Amount),
    Bounce,
    Tap {
        count: i32,
        stun: bool,
    },
    /// One of ours damages one of theirs, which strikes back in a fight.
    Bite {
        fight: bool,
    },
    Counter {
        creatures_only: bool,
    },
    Tokens {
        count: i32,
        size: (i32, i32),
        keywords: Keywords,
    },
    Pump {
        size: (i32, i32),
        lasting: bool,
        team: bool,
    },
    /// Cards into the hand, from anywhere.
    Draw(Amount),
    /// The player's own discards.
    Discard(i32),
    OpponentDiscards(i32),
    Life(i32),
    Ramp,
    /// Scry, surveil, and a card that may be played only this turn.
    Peek,
}

/// A number for each kind of effect, below [`Effect::KINDS`].
impl Effect {
    pub const KINDS: usize = 17;

    pub fn kind(self) -> usize {
        match self {
            Self::Damage(_, Victims::AnyTarget) => 0,
            Self::Damage(_, Victims::Creature) => 1,
            Self::Damage(_, Victims::Opponent) => 2,
            Self::Damage(..) => 3,
            Self::Remove(_) => 4,
            Self::Bounce => 5,
            Self::Tap { .. } => 6,
            Self::Bite { .. } => 7,
            Self::Counter { .. } => 8,
            Self::Tokens { .. } => 9,
            Self::Pump { .. } => 10,
            Self::Draw(_) => 11,
            Self::Discard(_) => 12,
            Self::OpponentDiscards(_) => 13,
            Self::Life(_) => 14,
            Self::Ramp => 15,
            Self::Peek => 16,
        }
    }
}

/// `text` is plain: lower case, without reminders. A sentence that begins with a condition is not
/// counted on.
pub fn effects(text: &str) -> Vec<Effect> {
    let sentences = text.split('.').map(|sentence| sentence.trim().trim_start_matches("then "));
    let sure = sentences
        .filter(|sentence| sentence.starts_with("if you do") || !sentence.starts_with("if "));
    let each = |sentence| {
        [
            harm(sentence, text),
            growth(sentence),
            card_flow(sentence),
            discard(sentence),
            life(sentence),
        ]
    };
    sure.flat_map(each).flatten().collect()
}

fn number(text: &str, verb: &str) -> Option<i32> {
    let one = text
        .split_once(verb)
        .is_some_and(|(_, rest)| rest.starts_with("an ") || rest.starts_with("one "));
    amount_after(text, verb).map(|amount| amount.min(MOST as u32) as i32).or(one.then_some(1))
}

fn amount(sentence: &str, verb: &str) -> Option<Amount> {
    let variable = || match sentence.split_once(verb)?.1 {
        rest if rest.starts_with("x ") && !rest.contains("where x") => Some(Amount::X),
        rest if rest.contains("amount of mana spent") => Some(Amount::ManaSpent),
        // It depends on something that is not read.
        rest if rest.starts_with("x ") || rest.contains("equal to") => Some(Amount::Fixed(2)),
        _ => None,
    };
    number(sentence, verb).map(Amount::Fixed).or_else(variable)
}

/// The first size such as `2/2` or `+1/-1`.
fn size(sentence: &str) -> Option<(i32, i32)> {
    let read = |number: &str| number.parse::<i32>().ok().map(|number| number.clamp(-MOST, MOST));
    sentence
        .split([' ', ','])
        .filter_map(|word| word.split_once('/'))
        .find_map(|(left, right)| read(left).zip(read(right)))
}

fn victims(sentence: &str) -> Option<Victims> {
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| sentence.contains(phrase));
    Some(match () {
        () if has(&["any target", "creature or player", "number of targets", "three targets"]) => {
            Victims::AnyTarget
        }
        () if has(&[
            "each creature you don't",
            "each creature your opp",
            "opponents control get",
        ]) =>
        {
            Victims::EnemyCreatures
        }
        () if has(&["each creature", "all creatures"]) => Victims::AllCreatures,
        () if has(&["target", "enchanted"])
            && has(&["creature"])
            && !has(&["target player", "target opponent"]) =>
        {
            Victims::Creature
        }
        () if has(&["opponent", "target player", "each player"]) => Victims::Opponent,
        () => return None,
    })
}

fn harm(sentence: &str, text: &str) -> Option<Effect> {
    let has = |phrase: &str| sentence.contains(phrase);
    let aims_at_enemy = has("target")
        && (has("creature") || has("permanent"))
        && !has("you control")
        && !has("graveyard");
    let shrinks = size(sentence).filter(|&(_, toughness)| toughness < 0);
    Some(match () {
        () if has("counter target") && has("spell") => {
            Effect::Counter { creatures_only: has("target creature spell") }
        }
        () if has("damage equal to its power") || has("fights ") => {
            Effect::Bite { fight: has("fights ") }
        }
        () if has("deals ") && has("damage") => {
            Effect::Damage(amount(sentence, "deals ")?, victims(sentence.split_once("damage")?.1)?)
        }
        () if has("loses ") && has(" life") => {
            Effect::Damage(amount(sentence, "loses ")?, Victims::Opponent)
        }
        () if shrinks.is_some() => Effect::Damage(Amount::Fixed(-shrinks?.1), victims(sentence)?),
        () if has("destroy all creatures") || has("exile all creatures") => {
            Effect::Damage(Amount::Fixed(MOST), Victims::AllCreatures)
        }
        () if has("enchanted creature can't attack") || has("enchanted creature doesn't untap") => {
            Effect::Remove(Amount::Fixed(MOST))
        }
        () if aims_at_enemy && (has("destroy ") || has("exile ")) && !has("noncreature") => {
            Effect::Remove(match () {
                () if has("number of colors") => Amount::Colors,
                () => Amount::Fixed(
                    number(sentence, "mana value ").filter(|_| has("or less")).unwrap_or(MOST),
                ),
            })
        }
        () if aims_at_enemy && has("return ") && has("owner") => Effect::Bounce,
        () if aims_at_enemy && sentence.split(' ').any(|word| word == "tap") => {
            let stun = text.contains("stun counter") || text.contains("doesn't untap");
            Effect::Tap { count: number(sentence, "up to ").unwrap_or(1), stun }
        }
        () => return None,
    })
}

fn growth(sentence: &str) -> Option<Effect> {
    let has = |phrase: &str| sentence.contains(phrase);
    if let Some(verb) =
        ["create ", "creates "].into_iter().find(|verb| has(verb) && has("creature token"))
    {
        let keywords = Keywords::among(sentence.split_once("token")?.1.split([' ', ',']));
        return Some(Effect::Tokens {
            count: number(sentence, verb).unwrap_or(1),
            size: size(sentence)?,
            keywords,
        });
    }
    let (size, counters) = (
        size(sentence).filter(|_| has("+") && !has(" if ") && !has("enters with"))?,
        has("counter"),
    );
    let times = if counters { number(sentence, "put ").unwrap_or(1).min(20) } else { 1 };
    let (lasting, team) = (
        !has("until end of turn"),
        has("creatures you control") || has("each creature you control"),
    );
    (team || has("target") || has("enchanted") || has("equipped")).then_some(Effect::Pump {
        size: (size.0 * times, size.1 * times),
        lasting,
        team,
    })
}

fn card_flow(sentence: &str) -> Option<Effect> {
    let has = |phrase: &str| sentence.contains(phrase);
    Some(match () {
        () if has("search your library") && has("land") && has("onto the battlefield") => {
            Effect::Ramp
        }
        () if has("draw ") && has("card") => Effect::Draw(amount(sentence, "draw ")?),
        () if has("draws ") && has("target player") => Effect::Draw(amount(sentence, "draws ")?),
        () if has("into your hand") || has("graveyard to your hand") => {
            Effect::Draw(Amount::Fixed(number(sentence, "put ").unwrap_or(1)))
        }
        () if has("scry ") || has("surveil ") || has("you may play that card") => Effect::Peek,
        () => return None,
    })
}

fn discard(sentence: &str) -> Option<Effect> {
    number(sentence, "discards ")
        .map(Effect::OpponentDiscards)
        .or_else(|| number(sentence, "discard ").map(Effect::Discard))
}

fn life(sentence: &str) -> Option<Effect> {
    number(sentence, "you gain ").map(Effect::Life)
}
