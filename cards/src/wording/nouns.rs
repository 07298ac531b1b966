//! A filter as a noun, such as `tapped red creature card in your graveyard`.

use super::{Memory, Scene, Template, Words, flag_names, joined, keyword_names, listed, only_if};
use crate::algebra::*;

/// The tests of a filter, sorted by where English puts them.
#[derive(Default)]
pub struct Noun {
    before: Vec<String>,
    heads: Vec<String>,
    after: Vec<String>,
    owner: Option<Selector>,
    /// It is among the cards seen, which says where it is.
    is_seen: bool,
    /// The sentence says where it is.
    is_placed: bool,
}

impl Noun {
    pub fn of(filter: &Filter, scene: Scene) -> Self {
        let mut noun = Self::default();
        noun.add(filter, scene);
        noun
    }

    fn add(&mut self, filter: &Filter, scene: Scene) {
        use Filter::*;
        let either = |names| listed(names, "or");
        match filter {
            Any => {}
            And(parts) => parts.iter().for_each(|part| self.add(part, scene)),
            Type(Types::PERMANENT) => self.heads.push("permanent".into()),
            Type(types) if types.intersects(Types::CARD_TYPES) => {
                self.heads.push(either(flag_names(types)));
            }
            Type(types) => self.before.push(either(flag_names(types))),
            Subtype(_) | Player | Token => self.heads.push(filter.template(scene)),
            Color(colors) => self.before.push(either(flag_names(colors))),
            Marked(marks) => self.before.push(either(flag_names(marks))),
            Tapped | FaceDown | Attacking | Blocking | Blocked | Unblocked => {
                self.before.push(filter.template(scene));
            }
            Stat(crate::Stat::ColorCount, Relation::Exactly, Amount::Number(0)) => {
                self.before.push("colorless".into());
            }
            Stat(crate::Stat::ColorCount, Relation::AtLeast, Amount::Number(2)) => {
                self.before.push("multicolored".into());
            }
            OwnedBy(players) if self.owner.is_none() => self.owner = Some(players.clone()),
            Not(inner) => self.add_negated(inner, scene),
            Or(parts) => self.add_alternatives(parts, scene),
            Has(keywords) => self.after.push(format!("with {}", either(keyword_names(*keywords)))),
            ControlledBy(Selector::You) => self.after.insert(0, "you control".into()),
            ControlledBy(Selector::Opponent) => {
                self.after.insert(0, "your opponents control".into())
            }
            ControlledBy(players) => {
                self.after.push(format!("controlled by {}", players.words(scene)))
            }
            Is(Selector::Seen) => self.is_seen = true,
            Stat(stat, relation, amount) => {
                self.after.push(measure(*stat, *relation, amount, scene))
            }
            Is(things) => self.after.push(format!("among {}", things.words(scene))),
            In(zones) => self.after.push(place(*zones, "")),
            Targeting(aim) => self.after.push(format!("aimed at {}", one(aim, "thing", scene))),
            Kicked(0) => self.after.push("with its extra payment".into()),
            _ => self.after.push(filter.template(scene)),
        }
    }

    fn add_negated(&mut self, filter: &Filter, scene: Scene) {
        use Filter::*;
        let non = |names: Vec<String>| names.into_iter().map(|name| format!("non-{name}"));
        match filter {
            Is(Selector::This) => self.before.insert(0, "other".into()),
            Is(things) => self.after.push(format!("other than {}", things.words(scene))),
            Tapped => self.before.push("untapped".into()),
            Type(types) => self.before.extend(non(flag_names(types))),
            Color(colors) => self.before.extend(non(flag_names(colors))),
            Subtype(_) | Token => self.before.extend(non(vec![filter.template(scene)])),
            Has(keywords) => {
                self.after.push(format!("without {}", listed(keyword_names(*keywords), "or")));
            }
            _ => self.after.push(format!("not {}", predicate(filter, scene))),
        }
    }

    fn add_alternatives(&mut self, parts: &[Filter], scene: Scene) {
        let nouns: Vec<_> = parts.iter().map(|part| Self::of(part, scene)).collect();
        let is_head = nouns.iter().all(|noun| !noun.heads.is_empty());
        let is_adjective = nouns.iter().all(|noun| noun.heads.is_empty() && noun.after.is_empty());
        let said = nouns.into_iter().map(|noun| noun.say("", Zones::empty(), false, scene));
        let said = joined(said, " or ");
        match (is_head, is_adjective) {
            (true, _) => self.heads.push(said),
            (_, true) => self.before.push(said),
            _ => self.after.push(format!("(either {said})")),
        }
    }

    /// `blank` stands for the head if there is none.
    fn say(mut self, blank: &str, zones: Zones, is_plural: bool, scene: Scene) -> String {
        let is_in_play = (Zones::BATTLEFIELD | Zones::PLAYERS).contains(zones);
        if zones == Zones::STACK || blank == "spell" {
            self.heads.push("spell".into());
        } else if !is_in_play && !zones.intersects(Zones::BATTLEFIELD | Zones::STACK) {
            self.heads.push("card".into());
        } else if self.heads.is_empty() {
            self.heads.push(blank.into());
        }
        let heads = joined(self.heads, " ");
        let heads = if is_plural { plural(&heads) } else { heads };
        let whose = match self.owner {
            Some(Selector::You) if !is_in_play && zones != Zones::STACK => "your",
            Some(_) if self.is_placed => "",
            Some(Selector::You) => {
                self.after.push("that you own".into());
                ""
            }
            Some(Selector::Opponent) if !is_in_play && zones != Zones::STACK => "the opponent's",
            Some(owner)
                if (Zones::HAND | Zones::GRAVEYARD | Zones::LIBRARY).contains(zones)
                    && !is_in_play =>
            {
                self.after.push(format!("in the {} of {}", zones.words(scene), owner.words(scene)));
                self.is_placed = true;
                ""
            }
            Some(owner) => {
                self.after.push(format!("owned by {}", owner.words(scene)));
                ""
            }
            None => "",
        };
        let place = match self.is_seen {
            true => "among the cards seen".into(),
            false if is_in_play || zones == Zones::STACK || self.is_placed => String::new(),
            false => place(zones, whose),
        };
        joined(self.before.into_iter().chain([heads]).chain(self.after).chain([place]), " ")
    }
}

fn measure(stat: Stat, relation: Relation, amount: &Amount, scene: Scene) -> String {
    let is_number = matches!(amount, Amount::Number(_) | Amount::X);
    let is_count = matches!(stat, Stat::Counters(_) | Stat::AllCounters | Stat::Life);
    let (stat, amount) = (stat.words(scene), amount.words(scene));
    match relation {
        _ if is_count && is_number => format!("with {} {amount} {stat}", relation.words(scene)),
        Relation::AtMost if is_number => format!("with {stat} {amount} or less"),
        Relation::AtLeast if is_number => format!("with {stat} {amount} or greater"),
        _ => format!("with {stat} {} {amount}", relation.words(scene)),
    }
}

fn place(zones: Zones, whose: &str) -> String {
    let one = |zone: Zones| match (zone, flag_names(&zone).concat()) {
        (Zones::BATTLEFIELD | Zones::STACK, name) => format!("on the {name}"),
        (Zones::PLAYERS, _) => "among the players".into(),
        (Zones::EXILE, _) if whose.is_empty() => "in exile".into(),
        (_, name) => format!("in {} {name}", if whose.is_empty() { "a" } else { whose }),
    };
    listed(zones.iter().map(one).collect(), "or")
}

fn plural(heads: &str) -> String {
    match heads {
        _ if heads.ends_with('s') => heads.into(),
        _ if heads.ends_with("lf") => format!("{}ves", heads.trim_end_matches('f')),
        _ if heads.ends_with("ry") => format!("{}ies", heads.trim_end_matches('y')),
        _ => format!("{heads}s"),
    }
}

/// With no article.
pub fn group(group: &Group, is_plural: bool, scene: Scene) -> String {
    let blank = match group.zones {
        Zones::PLAYERS => "player",
        zones if zones.contains(Zones::PLAYERS) => "permanent or player",
        zones if Zones::BATTLEFIELD.contains(zones) => "permanent",
        _ => "thing",
    };
    Noun::of(&group.filter, scene).say(blank, group.zones, is_plural, scene)
}

/// As `group`, for a sentence that has said the zone. Your own cards need no owner then.
pub fn placed(group: &Group, is_plural: bool, scene: Scene) -> String {
    let noun = Noun { is_placed: true, ..Noun::of(&group.filter, scene) };
    noun.say("card", group.zones, is_plural, scene)
}

/// Such as `creature`, with no adjective.
pub fn head(group: &Group) -> String {
    match &Noun::of(&group.filter, Scene::new(&Memory::default())).heads[..] {
        [only] if !only.contains(' ') => only.clone(),
        _ => "permanent".into(),
    }
}

/// Whether this is the filter, or one of the tests that it joins.
pub fn requires(filter: &Filter, test: &Filter) -> bool {
    filter == test
        || matches!(filter, Filter::And(parts) if parts.iter().any(|it| requires(it, test)))
}

/// With its article, or by its name if only one thing can pass the filter.
pub fn one(filter: &Filter, blank: &str, scene: Scene) -> String {
    match filter {
        Filter::Is(things) => things.words(scene),
        Filter::And(parts) if matches!(parts[..], [Filter::Is(_), _, ..]) => {
            let rest = predicate(&Filter::And(parts[1..].into()), scene);
            format!("{} ({rest})", one(&parts[0], blank, scene))
        }
        Filter::Any if blank == "thing" => "anything".into(),
        _ => format!("a {}", bare(filter, blank, scene)),
    }
}

/// With no article. `blank` stands for the head if there is none.
pub fn bare(filter: &Filter, blank: &str, scene: Scene) -> String {
    Noun::of(filter, scene).say(blank, Zones::empty(), false, scene)
}

/// What follows "is".
pub fn predicate(filter: &Filter, scene: Scene) -> String {
    if let Filter::Is(things) = filter {
        return things.words(scene);
    }
    let mut noun = Noun::of(filter, scene);
    if !noun.heads.is_empty() {
        return format!("a {}", noun.say("", Zones::empty(), false, scene));
    }
    for control in noun.after.iter_mut().filter(|words| words.ends_with(" control")) {
        *control = format!("one that {control}");
    }
    let owner = noun.owner.map(|owner| format!("owned by {}", owner.words(scene)));
    let seen = only_if(noun.is_seen, "among the cards seen");
    listed(noun.before.into_iter().chain(noun.after).chain(owner).chain([seen]).collect(), "and")
}

impl Words for Filter {
    fn words(&self, scene: Scene) -> String {
        bare(self, "thing", scene)
    }
}

impl Words for Group {
    fn words(&self, scene: Scene) -> String {
        group(self, false, scene)
    }
}
