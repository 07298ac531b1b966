//! Short ways to build the algebra's terms, each in its simplest form.

use super::mentions::ACTOR;
use crate::algebra::*;
use crate::node::Node;

pub type Parsed<T> = Result<T, &'static str>;

pub const ONE: Amount = Amount::Number(1);
pub const ZERO: Amount = Amount::Number(0);
pub const CREATURE: Filter = Filter::Type(Types::CREATURE);
pub const YOURS: Filter = Filter::ControlledBy(Selector::You);

pub fn and(parts: impl IntoIterator<Item = Filter>) -> Filter {
    let mut all = Vec::new();
    for part in parts {
        match part {
            Filter::Any => {}
            part => {
                for part in conjuncts(&part) {
                    if !all.contains(part) {
                        all.push(part.clone());
                    }
                }
            }
        }
    }
    if all.len() > 1 { Filter::And(all) } else { all.pop().unwrap_or_default() }
}

pub fn or(parts: impl IntoIterator<Item = Filter>) -> Filter {
    let mut all: Vec<Filter> = Vec::new();
    for part in parts {
        match (all.last_mut(), part) {
            (_, Filter::Any) => return Filter::Any,
            (Some(Filter::Type(last)), Filter::Type(types)) => *last |= types,
            (Some(Filter::Color(last)), Filter::Color(colors)) => *last |= colors,
            (Some(Filter::Has(last)), Filter::Has(keywords)) => *last |= keywords,
            (_, Filter::Or(inner)) => all.extend(inner),
            (_, part) => all.push(part),
        }
    }
    if all.len() == 1 { all.remove(0) } else { Filter::Or(all) }
}

pub fn not(filter: Filter) -> Filter {
    match filter {
        Filter::Not(inner) => *inner,
        filter => Filter::Not(Box::new(filter)),
    }
}

/// The tests that a filter makes of everything that passes it.
pub fn conjuncts(filter: &Filter) -> &[Filter] {
    if let Filter::And(parts) = filter { parts } else { std::slice::from_ref(filter) }
}

pub fn subtype(name: &str) -> Filter {
    Subtype::named(name).map_or_else(|| not(Filter::Any), Filter::Subtype)
}

pub fn has_counters(kind: Option<Counter>, relation: Relation, count: Amount) -> Filter {
    Filter::Stat(kind.map_or(Stat::AllCounters, Stat::Counters), relation, count)
}

pub fn all(filter: Filter, zones: Zones) -> Selector {
    Selector::All(Box::new(Group { filter, zones }))
}

pub fn permanents(filter: Filter) -> Selector {
    all(filter, Zones::empty())
}

pub fn cards_of(owner: Selector, zones: Zones) -> Selector {
    all(Filter::OwnedBy(owner), zones)
}

pub fn only(things: Selector, filter: Filter) -> Selector {
    match (things, filter) {
        (things, Filter::Any) => things,
        (Selector::All(group), filter) => all(and([group.filter, filter]), group.zones),
        (Selector::Choose(mut pick), filter) => {
            pick.group.filter = and([pick.group.filter, filter]);
            Selector::Choose(pick)
        }
        (things, filter) => Selector::Only(Box::new(things), Box::new(filter)),
    }
}

/// A choice by the subject of the verb.
pub fn pick(group: Group, count: Amount, up_to: bool) -> Pick {
    Pick { group, count, up_to, by: Some(ACTOR), ..Pick::default() }
}

pub fn choose(pick: Pick) -> Selector {
    Selector::Choose(Box::new(pick))
}

pub fn top(player: Selector, count: Amount) -> Selector {
    Selector::Top(Box::new(player), Box::new(count))
}

pub fn controller_of(things: Selector) -> Selector {
    Selector::ControllerOf(Box::new(things))
}

/// A filter that passes just these things.
pub fn being(things: Selector) -> Filter {
    match things {
        Selector::All(group) if group.zones.is_empty() => group.filter,
        Selector::Players => Filter::Player,
        Selector::Both(parts) => or(parts.into_iter().map(being)),
        things => Filter::Is(things),
    }
}

pub fn times(left: Amount, right: Amount) -> Amount {
    match (left, right) {
        (Amount::Number(left), Amount::Number(right)) => Amount::Number(left.saturating_mul(right)),
        (ZERO, _) | (_, ZERO) => ZERO,
        (ONE, amount) | (amount, ONE) => amount,
        (left, right) => Amount::Times(Box::new(left), Box::new(right)),
    }
}

pub fn negative(amount: Amount) -> Amount {
    times(Amount::Number(-1), amount)
}

pub fn plus(left: Amount, right: Amount) -> Amount {
    Amount::Plus(vec![left, right])
}

pub fn half(amount: Amount, rounds_up: bool) -> Amount {
    Amount::Half(Box::new(if rounds_up { plus(amount, ONE) } else { amount }))
}

pub fn tally(kind: Tally, players: Selector) -> Amount {
    Amount::Sum(Stat::Tally(kind), players)
}

pub fn at_least(amount: Amount, least: i32) -> Condition {
    compare(amount, Relation::AtLeast, Amount::Number(least))
}

pub fn compare(left: Amount, relation: Relation, right: Amount) -> Condition {
    match (left, relation, right) {
        (Amount::Count(things), Relation::AtLeast, ONE) => Condition::Exists(things),
        (Amount::Count(things), Relation::Exactly, ZERO) => negated(Condition::Exists(things)),
        (left, relation, right) => Condition::Compare(left, relation, right),
    }
}

pub fn negated(condition: Condition) -> Condition {
    match condition {
        Condition::Not(inner) => *inner,
        condition => Condition::Not(Box::new(condition)),
    }
}

pub fn both(one: Condition, other: Condition) -> Condition {
    match (one, other) {
        (Condition::Always, condition) | (condition, Condition::Always) => condition,
        (one, other) => Condition::And(vec![one, other]),
    }
}

pub fn this_is(filter: Filter) -> Condition {
    Condition::Is(Selector::This, filter)
}

pub fn sequence(steps: impl IntoIterator<Item = Effect>) -> Effect {
    let mut all: Vec<_> = steps.into_iter().flat_map(into_steps).collect();
    if all.len() > 1 { Effect::Sequence(all) } else { all.pop().unwrap_or_default() }
}

pub fn into_steps(effect: Effect) -> Vec<Effect> {
    match effect {
        Effect::Nothing => Vec::new(),
        Effect::Sequence(steps) => steps,
        effect => vec![effect],
    }
}

pub fn when(test: Condition, then: Effect) -> Effect {
    if test == Condition::Always { then } else { either(test, then, Effect::Nothing) }
}

pub fn either(test: Condition, then: Effect, or: Effect) -> Effect {
    Effect::If(test, Box::new(then), Box::new(or))
}

pub fn may(player: Selector, effect: Effect) -> Effect {
    Effect::May(player, Box::new(effect))
}

pub fn for_each(things: Selector, effect: Effect) -> Effect {
    Effect::ForEach(things, Box::new(effect))
}

pub fn lasting(ability: Ability, duration: Duration) -> Effect {
    Effect::Lasting(Box::new(ability), duration, None)
}

pub fn rule(rule: Rule) -> Ability {
    Ability::Rule(rule, Condition::Always)
}

pub fn grant(ability: Ability) -> Change {
    Change::Grant(Box::new(ability))
}

pub fn phrase(name: &str) -> Phrase {
    Phrase { name: name.into(), ..Phrase::default() }
}

pub fn is_keyword(ability: &Ability, name: &str) -> bool {
    matches!(ability, Ability::Phrase(phrase) if phrase.name == name)
}

pub fn on(event: Event, subject: Filter) -> Trigger {
    Trigger { event, subject, ..Trigger::default() }
}

pub fn body(effect: Effect) -> Body {
    Body { effect, targets: Vec::new() }
}

pub fn triggered(on: Vec<Trigger>, effect: Effect) -> Triggered {
    Triggered { on, body: body(effect), ..Triggered::default() }
}

pub fn contains<T: Node>(node: &dyn Node, test: impl Fn(&T) -> bool) -> bool {
    node.contains(&test)
}

pub fn holds<T: Node + PartialEq>(node: &dyn Node, part: &T) -> bool {
    node.contains(&|it: &T| it == part)
}

pub fn edit<T: Node>(node: &mut dyn Node, mut change: impl FnMut(&mut T)) {
    node.edit(&mut change);
}

pub fn replace<T: Node + Clone + PartialEq>(node: &mut dyn Node, old: &T, new: &T) {
    edit(node, |it: &mut T| {
        if it == old {
            it.clone_from(new);
        }
    });
}

/// Visits every `T`, outermost first. It goes into one only if `visit` returns true.
pub fn walk<T: Node>(node: &dyn Node, visit: &mut dyn FnMut(&T) -> bool) {
    if (node as &dyn std::any::Any).downcast_ref().is_none_or(&mut *visit) {
        node.children(&mut |child| walk(child, visit));
    }
}

pub fn count<T: Node>(node: &dyn Node, test: impl Fn(&T) -> bool) -> usize {
    let mut count = 0;
    walk(node, &mut |it: &T| {
        count += usize::from(test(it));
        true
    });
    count
}

/// Edits the actions of an effect, but not those of the abilities that it makes.
pub fn edit_actions(effect: &mut Effect, change: &mut dyn FnMut(&mut Effect)) {
    match effect {
        Effect::Sequence(steps) | Effect::OneOf(_, steps) | Effect::Modes(_, _, steps) => {
            steps.iter_mut().for_each(|step| edit_actions(step, change));
        }
        Effect::If(_, then, or) => {
            edit_actions(then, change);
            edit_actions(or, change);
        }
        Effect::May(_, inner) | Effect::ForEach(_, inner) | Effect::Repeat(_, inner) => {
            edit_actions(inner, change);
        }
        Effect::Nothing => {}
        action => change(action),
    }
}

/// The operand of an action that may be a choice, and that `Selector::Them` then stands for.
pub fn main_operand(action: &mut Effect) -> Option<&mut Selector> {
    use Effect::*;
    match action {
        Move(things, _)
        | Destroy(things)
        | Sacrifice(things)
        | Discard(things)
        | Select(things)
        | Look(things)
        | Reveal(things)
        | Tap(things)
        | Untap(things)
        | AddCounters(things, ..)
        | RemoveCounters(things, ..)
        | Proliferate(things)
        | Mark(things, _)
        | Unmark(things, _)
        | Attach(things, _)
        | Transform(things)
        | TurnUp(things)
        | Regenerate(things)
        | LeaveCombat(things)
        | Apply(things, ..)
        | Counter(things, _)
        | CreateCopy(things, _)
        | Damage(_, _, things)
        | Cast(things, ..) => Some(things),
        _ => None,
    }
}

/// Keywords that the game reads by their flags share one ability.
pub fn push_ability(abilities: &mut Vec<Ability>, ability: Ability) {
    let flags = abilities.iter_mut().find(|it| matches!(it, Ability::Has(_)));
    match (flags, ability) {
        (Some(Ability::Has(known)), Ability::Has(keywords)) => *known |= keywords,
        (_, ability) => abilities.push(ability),
    }
}
