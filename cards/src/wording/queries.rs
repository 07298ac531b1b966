//! Selectors, amounts and conditions in words.

use super::{Scene, Template, Words, each, joined, listed, nouns, only_if};
use crate::algebra::*;

const ONE: Amount = Amount::Number(1);

/// Such as `2 cards`, or `cards equal to the power of this`. `noun` is told if it is plural.
pub fn counted(count: &Amount, noun: impl FnOnce(bool) -> String, scene: Scene) -> String {
    match count {
        &ONE => format!("a {}", noun(false)),
        &Amount::ANY => format!("all {}", noun(true)),
        Amount::Number(_) | Amount::X => format!("{} {}", count.words(scene), noun(true)),
        Amount::Event => format!("that many {}", noun(true)),
        _ => format!("{} equal to {}", noun(true), count.words(scene)),
    }
}

/// For a noun whose plural adds an `s`.
pub fn counted_as(count: &Amount, noun: &str, scene: Scene) -> String {
    counted(count, |is_plural| format!("{noun}{}", only_if(is_plural, "s")), scene)
}

/// For what has no plural, such as `3 life`.
pub fn measured(amount: &Amount, stuff: &str, scene: Scene) -> String {
    match amount {
        &ONE => format!("1 {stuff}"),
        Amount::Event => format!("that much {stuff}"),
        _ => counted(amount, |_| stuff.into(), scene),
    }
}

fn some_of(count: &Amount, up_to: bool, noun: impl FnOnce(bool) -> String, scene: Scene) -> String {
    match (count, up_to) {
        (&Amount::ANY, true) => format!("any number of {}", noun(true)),
        (&ONE, true) => format!("up to one {}", noun(false)),
        _ => joined([only_if(up_to, "up to"), counted(count, noun, scene)], " "),
    }
}

impl Pick {
    /// Without who picks.
    pub(super) fn things(&self, noun: impl FnOnce(bool) -> String, scene: Scene) -> String {
        let is_among = |test| nouns::requires(&self.group.filter, &test);
        if !is_among(Filter::Is(Selector::Seen)) {
            scene.memory.them_is_yours.set(is_among(Filter::OwnedBy(Selector::You)));
        }
        let things = match self.total {
            Some(stat) => {
                let (things, stat, least) =
                    (noun(true), stat.words(scene), self.count.words(scene));
                format!("{things} with a total {stat} of at least {least}")
            }
            None => some_of(&self.count, self.up_to, noun, scene),
        };
        joined([things, only_if(self.at_random, "at random")], " ")
    }
}

impl Words for Pick {
    fn words(&self, scene: Scene) -> String {
        let things = self.things(|is_plural| nouns::group(&self.group, is_plural, scene), scene);
        joined(
            [things, only_if(self.by.is_some(), format!("picked by {}", self.by.words(scene)))],
            " ",
        )
    }
}

impl Words for Aim {
    fn words(&self, scene: Scene) -> String {
        let noun = |is_plural| match nouns::group(&self.group, is_plural, scene).as_str() {
            "creature, planeswalker or battle or player" => "any target".into(),
            "creature, planeswalker or battle or players" => "targets of any kind".into(),
            "player among the opponent" => "target opponent".into(),
            noun => {
                let noun = noun.replace("your opponents control", "an opponent controls");
                format!("target {}", noun.replace(" in your ", " from your "))
            }
        };
        let things = match &self.fewest {
            None if self.count == ONE => noun(false),
            None => some_of(&self.count, false, noun, scene),
            Some(Amount::Number(0)) => some_of(&self.count, true, noun, scene),
            Some(fewest) => {
                let things = some_of(&self.count, true, noun, scene);
                format!("{things} (at least {})", fewest.words(scene))
            }
        };
        let is_of_mode = matches!(self.when, Condition::Mode(_));
        let terms = [
            only_if(self.together, "all of one player"),
            only_if(self.divided.is_some(), format!("sharing out {}", self.divided.words(scene))),
            only_if(!is_of_mode, provided("a target only if", &self.when, scene)),
        ];
        let terms = joined(terms, "; ");
        joined([things, only_if(!terms.is_empty(), format!("({terms})"))], " ")
    }
}

/// A target is described when it is first named.
pub fn target(slot: u8, scene: Scene) -> String {
    let (bit, said) = (1 << (slot % 64), &scene.memory.targets);
    match scene.aims.get(usize::from(slot)) {
        Some(aim) if said.replace(said.get() | bit) & bit == 0 => aim.words(scene),
        Some(aim) if scene.aims.iter().filter(|other| other.when == aim.when).count() == 1 => {
            if aim.count == ONE { "that target" } else { "those targets" }.into()
        }
        _ => format!("target {}", slot.words(scene)),
    }
}

/// Nothing for a condition that always holds.
pub fn provided(conjunction: &str, condition: &Condition, scene: Scene) -> String {
    only_if(*condition != Condition::Always, format!("{conjunction} {}", condition.words(scene)))
}

impl Words for Selector {
    fn words(&self, scene: Scene) -> String {
        match self {
            Self::This => scene.this.into(),
            Self::Host => scene.host.into(),
            Self::Target(slot) => target(*slot, scene),
            Self::Players => "each player".into(),
            Self::All(group) => {
                scene.memory.them_is_yours.set(false);
                format!("each {}", group.words(scene))
            }
            Self::Them => "them".into(),
            Self::Seen => "the rest".into(),
            Self::Subject => "it".into(),
            Self::Kept => "what is in question".into(),
            Self::Only(things, filter) => {
                let blank = if **things == Self::Players { "player" } else { "one" };
                let among =
                    only_if(**things != Self::Players, format!("among {}", things.words(scene)));
                format!("each {} {among}", nouns::bare(filter, blank, scene))
            }
            Self::Top(player, count) => {
                scene.memory.them_is_yours.set(**player == Self::You);
                let cards = counted_as(count, "card", scene);
                format!("{cards} from the top of {}", library(player, scene))
            }
            Self::Until(player, filter) => {
                scene.memory.them_is_yours.set(**player == Self::You);
                let library = library(player, scene);
                format!(
                    "cards from the top of {library} down to {}",
                    nouns::one(filter, "card", scene)
                )
            }
            _ => self.template(scene),
        }
    }
}

pub fn library(player: &Selector, scene: Scene) -> String {
    match player {
        Selector::You => "your library".into(),
        _ => format!("the library of {}", player.words(scene)),
    }
}

/// For counting and adding up: `creatures`, where one would act on `each creature`.
pub fn plural(things: &Selector, scene: Scene) -> String {
    match things {
        Selector::All(group) => nouns::group(group, true, scene),
        _ => things.words(scene),
    }
}

impl Words for Amount {
    fn words(&self, scene: Scene) -> String {
        match self {
            &Self::ANY => "any number".into(),
            Self::Count(things) => format!("the count of {}", plural(things, scene)),
            Self::Sum(Stat::Tally(kind), Selector::Players) => {
                format!("the count of {}", kind.words(scene))
            }
            Self::Sum(Stat::Tally(kind), Selector::You) => {
                format!("your count of {}", kind.words(scene))
            }
            Self::Distinct(variety, things) => {
                format!("the count of {} among {}", variety.words(scene), plural(things, scene))
            }
            Self::Sum(stat, Selector::You) => format!("your {}", stat.words(scene)),
            Self::Sum(stat @ (Stat::Counters(_) | Stat::AllCounters), things) => {
                format!("the count of {} on {}", stat.words(scene), plural(things, scene))
            }
            Self::Times(left, right) if **left == Self::Number(-1) => {
                format!("minus {}", right.words(scene))
            }
            Self::Greatest(stat, things) => {
                format!("the highest {} among {}", stat.words(scene), plural(things, scene))
            }
            Self::Plus(parts) => each(parts, scene).join(" plus "),
            _ => self.template(scene),
        }
    }
}

impl Condition {
    fn affirmed_or_denied(&self, holds: bool, scene: Scene) -> String {
        let not = if holds { "" } else { "not " };
        match self {
            Self::Not(inner) => inner.affirmed_or_denied(!holds, scene),
            Self::And(parts) if holds => listed(each(parts, scene), "and"),
            Self::Or(parts) if holds => format!("either {}", listed(each(parts, scene), "or")),
            Self::Exists(Selector::All(group)) => {
                format!("there is {} {}", if holds { "a" } else { "no" }, group.words(scene))
            }
            Self::Exists(Selector::Only(things, filter)) => {
                Self::Is((**things).clone(), (**filter).clone()).affirmed_or_denied(holds, scene)
            }
            Self::Is(Selector::This, Filter::Kicked(0)) => format!("this was {not}kicked"),
            Self::Is(things, filter) => {
                let subject = match things {
                    Selector::Players if holds => "a player".into(),
                    Selector::Them | Selector::Done if holds => "one of those".into(),
                    Selector::Players => "each player".into(),
                    Selector::Them | Selector::Done => "each of those".into(),
                    _ => things.words(scene),
                };
                let predicate = nouns::predicate(filter, scene);
                match (things, predicate.strip_prefix("with ")) {
                    (Selector::You, _) => format!("you are {not}{predicate}"),
                    (_, Some(had)) if holds => format!("{subject} has {had}"),
                    (_, Some(had)) => format!("{subject} does not have {had}"),
                    (_, None) => format!("{subject} is {not}{predicate}"),
                }
            }
            Self::Did => format!("that was {not}done"),
            Self::YourTurn => format!("it is {not}your turn"),
            Self::During(steps) => format!("it is {not}the {}", steps.words(scene)),
            _ if holds => self.template(scene),
            _ => format!("it is not so that {}", self.words(scene)),
        }
    }
}

impl Words for Condition {
    fn words(&self, scene: Scene) -> String {
        self.affirmed_or_denied(true, scene)
    }
}
