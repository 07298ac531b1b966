//! Selectors, amounts and conditions in words.

use super::{Scene, Template, Words, each, joined, listed, nouns, only_if};
use crate::algebra::*;

const ONE: Amount = Amount::Number(1);

/// Such as `2 cards`, or `cards equal to the power of this`.
pub fn counted(count: &Amount, singular: &str, plural: &str, scene: Scene) -> String {
    match count {
        &ONE => format!("a {singular}"),
        &Amount::ANY => format!("all {plural}"),
        Amount::Number(_) | Amount::X => format!("{} {plural}", count.words(scene)),
        _ => format!("{plural} equal to {}", count.words(scene)),
    }
}

/// For what has no plural, such as `3 life`.
pub fn measured(amount: &Amount, stuff: &str, scene: Scene) -> String {
    match amount {
        &ONE => format!("1 {stuff}"),
        Amount::Event => format!("that much {stuff}"),
        _ => counted(amount, stuff, stuff, scene),
    }
}

fn some_of(group: &Group, count: &Amount, up_to: bool, scene: Scene) -> String {
    let (singular, plural) = (nouns::group(group, false, scene), nouns::group(group, true, scene));
    match (count, up_to) {
        (&Amount::ANY, true) => format!("any number of {plural}"),
        (&ONE, true) => format!("up to one {singular}"),
        _ => joined([only_if(up_to, "up to"), counted(count, &singular, &plural, scene)], " "),
    }
}

impl Words for Pick {
    fn words(&self, scene: Scene) -> String {
        let things = match self.total {
            Some(stat) => {
                let things = nouns::group(&self.group, true, scene);
                let (stat, least) = (stat.words(scene), self.count.words(scene));
                format!("{things} with a total {stat} of at least {least}")
            }
            None => some_of(&self.group, &self.count, self.up_to, scene),
        };
        let by = only_if(self.by.is_some(), format!("(picked by {})", self.by.words(scene)));
        joined([things, by, only_if(self.at_random, "at random")], " ")
    }
}

impl Words for Aim {
    fn words(&self, scene: Scene) -> String {
        let things = match (&self.group.filter, &self.fewest) {
            (Filter::Is(who), None) if self.count == ONE => who.words(scene),
            (_, None) => some_of(&self.group, &self.count, false, scene),
            (_, Some(Amount::Number(0))) => some_of(&self.group, &self.count, true, scene),
            (_, Some(fewest)) => {
                let things = some_of(&self.group, &self.count, true, scene);
                format!("{things} (at least {})", fewest.words(scene))
            }
        };
        let divided = format!("sharing out {}", self.divided.words(scene));
        let together = only_if(self.together, "all of one player");
        let divided = only_if(self.divided.is_some(), divided);
        joined([things, together, divided, provided("if", &self.when, scene)], ", ")
    }
}

/// Nothing for a condition that always holds.
pub fn provided(conjunction: &str, condition: &Condition, scene: Scene) -> String {
    only_if(*condition != Condition::Always, format!("{conjunction} {}", condition.words(scene)))
}

impl Words for Selector {
    fn words(&self, scene: Scene) -> String {
        match self {
            Self::Target(_) if scene.targets == 1 => "the target".into(),
            Self::Players => "each player".into(),
            Self::Kept => "what is in question".into(),
            Self::Only(things, filter) => {
                format!("{} (where {})", things.words(scene), nouns::predicate(filter, scene))
            }
            Self::Top(player, count) => {
                let cards = counted(count, "card", "cards", scene);
                format!("{cards} from the top of {}", library(player, scene))
            }
            Self::Until(player, filter) => {
                let last = nouns::one(filter, "card", scene);
                format!("cards from the top of {} down to {last}", library(player, scene))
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

/// For counting and adding up: `creatures`, where one would act on `every creature`.
fn plural(things: &Selector, scene: Scene) -> String {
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
            Self::Sum(stat, Selector::You) => format!("your {}", stat.words(scene)),
            Self::Sum(stat @ (Stat::Counters(_) | Stat::AllCounters), things) => {
                format!("the count of {} on {}", stat.words(scene), plural(things, scene))
            }
            Self::Greatest(stat, things) => {
                format!("the highest {} among {}", stat.words(scene), plural(things, scene))
            }
            Self::Plus(parts) => format!("({})", each(parts, scene).join(" plus ")),
            Self::If(..) => format!("({})", self.template(scene)),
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
