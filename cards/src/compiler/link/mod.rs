//! Resolves "target creature", "it" and "that player", and refuses what is unclear.

mod actions;
mod delayed;
mod effects;
mod pronouns;
mod referents;
mod scope;
mod tidy;

use referents::{Prominence, Referent, host, parties};
use scope::{Scope, UNCLEAR};

use super::build::*;
use super::grammar::{Size, merged, spelled_out};
use super::mentions::{ACTOR, Number, Verb};
use super::words::Words;
use crate::algebra::*;
use crate::node::Node;

const UNDEFINED_X: &str = "nothing says what X is";

pub fn abilities(words: &Words, mut abilities: Vec<Ability>) -> Parsed<Vec<Ability>> {
    abilities.dedup_by(|next, first| match (first, next) {
        (Ability::Enters(first), Ability::Enters(next)) => {
            *first = sequence([std::mem::take(first), std::mem::take(next)]);
            true
        }
        _ => false,
    });
    let mut scope = Scope::new(words);
    let link = |ability: &mut Ability| match ability {
        Ability::Activated(it) => activated(words, it),
        Ability::Triggered(it) => triggered(words, it),
        ability => scope.other_ability(ability),
    };
    abilities.iter_mut().try_for_each(link).map_err(|reason| words.refuse(reason))?;
    // In "and it loses all other abilities", the ones just gained are kept.
    abilities.dedup_by(|next, first| match (first, next) {
        (Ability::Static(things, changes, when), Ability::Static(same, more, also_when))
            if (&*things, &*when) == (&*same, &*also_when)
                && more.contains(&Change::LoseAbilities) =>
        {
            *changes = merged(changes.drain(..).chain(more.drain(..)));
            true
        }
        _ => false,
    });
    Ok(abilities)
}

pub fn spell(words: &Words, effect: Effect) -> Parsed<Body> {
    let mut scope = Scope { is_spell: true, ..Scope::new(words) };
    let costs =
        spelled_out(&words.face.abilities).into_iter().filter_map(|ability| match ability {
            Ability::Surcharge(cost) | Ability::Kicker(cost, _) => Some(cost),
            _ => None,
        });
    scope.recall(sequence(costs));
    let mut body = body(effect);
    let linked = scope.body(&mut body).and_then(|()| check_x(&body, spell_has_x(&words.face)));
    linked.map(|()| body).map_err(|reason| words.refuse(reason))
}

pub fn cost(words: &Words, mut cost: Effect) -> Parsed<Effect> {
    Scope::new(words).cost(&mut cost)?;
    Ok(cost)
}

/// A cost that an opponent pays, as for ward.
pub fn cost_for_another(words: &Words, mut it: Effect) -> Parsed<Effect> {
    edit(&mut it, |pick: &mut Pick| pick.by = None);
    edit(&mut it, |effect: &mut Effect| {
        if let Effect::OneOf(player, _) = effect {
            *player = Selector::EventPlayer;
        }
    });
    replace(&mut it, &ACTOR, &Selector::EventPlayer);
    cost(words, it)
}

pub fn size(words: &Words, (mut power, mut toughness): Size) -> Parsed<Size> {
    let mut scope = Scope::new(words);
    scope.introduce(Referent::new(Selector::This, &Filter::Any, Zones::BATTLEFIELD), 0);
    for amount in [&mut power, &mut toughness] {
        scope.fill(amount)?;
        check_x(amount, false)?;
    }
    if scope.aims.is_empty() { Ok((power, toughness)) } else { Err(UNCLEAR) }
}

fn activated(words: &Words, it: &mut Activated) -> Parsed<()> {
    let mut scope = Scope::new(words);
    scope.cost(&mut it.cost)?;
    scope.recall(it.cost.clone());
    scope.body(&mut it.body)?;
    scope.fill(&mut it.when)?;
    scope.fill(&mut it.discount)?;
    if !holds(&it.cost, &Effect::Sacrifice(Selector::This)) {
        it.zone = scope.home;
    }
    check_x(&it.body, has_x(&it.cost))
}

fn triggered(words: &Words, it: &mut Triggered) -> Parsed<()> {
    let mut scope = Scope::new(words);
    scope.fill(&mut it.on)?;
    if !scope.aims.is_empty() {
        return Err(UNCLEAR);
    }
    for on in it.on.iter_mut().filter(|on| on.event == Event::Moves) {
        // Its controller is its owner wherever it comes from, but for the battlefield.
        let own = [Filter::Is(Selector::This), Filter::OwnedBy(Selector::You)];
        if on.from != Zones::BATTLEFIELD && conjuncts(&on.subject) == own {
            on.subject = Filter::Is(Selector::This);
        }
    }
    scope.witness(&it.on)?;
    scope.expect(&it.when);
    scope.fill(&mut it.when)?;
    scope.body(&mut it.body)?;
    let is_own = |on: &Trigger| conjuncts(&on.subject).contains(&Filter::Is(Selector::This));
    let is_own_event =
        |events: &[Event]| it.on.iter().all(|on| is_own(on) && events.contains(&on.event));
    if !is_own_event(&[Event::Moves, Event::Discarded, Event::Cycled, Event::Sacrificed]) {
        it.zone = scope.home;
    }
    if !it.zone.is_empty() && holds(&it.on, &Selector::Host) {
        return Err("it is unclear where the ability works");
    }
    let has_spells_x = is_own_event(&[Event::Enters, Event::Cast]) && spell_has_x(&words.face);
    check_x(it, has_spells_x)
}

fn has_x(cost: &dyn Node) -> bool {
    holds(cost, &Amount::X) || contains(cost, |mana: &ManaCost| mana.x > 0)
}

fn spell_has_x(face: &Face) -> bool {
    let asks_x = |it: &Ability| matches!(it, Ability::Surcharge(cost) if has_x(cost));
    has_x(&face.cost) || face.abilities.iter().any(asks_x)
}

fn check_x(node: &dyn Node, is_given: bool) -> Parsed<()> {
    let is_set = contains(node, |it| matches!(it, Effect::SetX(_) | Effect::RollDie(_)));
    if holds(node, &Amount::X) && !is_given && !is_set { Err(UNDEFINED_X) } else { Ok(()) }
}

impl Scope<'_> {
    fn cost(&mut self, cost: &mut Effect) -> Parsed<()> {
        self.expect(cost);
        self.fill(cost)?;
        edit(cost, |step| tidy::simplify(step, &[]));
        Ok(())
    }

    /// Makes known what a cost chose, if it chose once.
    fn recall(&mut self, mut cost: Effect) {
        let takes =
            |step: &Effect| main_operand(&mut step.clone()).is_some_and(|it| *it != Selector::This);
        let is_one_choice = count(&cost, takes) == 1;
        edit_actions(&mut cost, &mut |step| {
            let verb = match step {
                Effect::Sacrifice(_) => Verb::Sacrificed,
                Effect::Discard(_) => Verb::Discarded,
                Effect::Move(_, Place::Exile) => Verb::Exiled,
                Effect::Move(..) => Verb::Moved,
                Effect::Reveal(_) => Verb::Revealed,
                Effect::Tap(_) => Verb::Tapped,
                _ => return,
            };
            let group = match main_operand(step) {
                Some(Selector::Choose(pick)) => Some(pick.group.clone()),
                Some(Selector::All(group)) => Some((**group).clone()),
                Some(Selector::Top(..)) => {
                    Some(Group { zones: Zones::LIBRARY, ..Group::default() })
                }
                _ => None,
            };
            if let Some(group) = group {
                let chosen = Referent::new(Selector::Kept, &group.filter, group.zones);
                let chosen = Referent {
                    verb: Some(verb),
                    prominence: Prominence::ByNoun,
                    is_stale: !is_one_choice,
                    number: Number::Either,
                    ..chosen
                };
                self.introduce(chosen, self.at);
            }
        });
    }

    /// Makes known the parties that all of an ability's events have.
    fn witness(&mut self, triggers: &[Trigger]) -> Parsed<()> {
        use Event::*;
        let Some((first, others)) = triggers.split_first() else { return Ok(()) };
        self.referents.retain(|it| it.is_outer || it.is_this() || !it.is_object());
        for mut party in parties(first) {
            if party.selector == Selector::Subject && first.subject == Filter::Is(Selector::Host) {
                party.types =
                    Referent::new(Selector::Host, &host(&self.words.face), party.zones).types;
            }
            for other in others {
                match parties(other).into_iter().find(|it| it.selector == party.selector) {
                    Some(same) => {
                        party.zones |= same.zones;
                        party.been_in |= same.been_in;
                    }
                    None => party.is_stale = !party.is_this(),
                }
            }
            let at = self.at;
            self.introduce(party, at);
        }
        self.event_has_amount = triggers.iter().all(|it| {
            matches!(it.event, Damages | Damaged | GainsLife | LosesLife | CountersPut)
                || (it.per == Per::Batch && !matches!(it.event, Cast | Drawn))
        });
        Ok(())
    }

    fn body(&mut self, body: &mut Body) -> Parsed<()> {
        self.expect(&body.effect);
        self.effect(&mut body.effect)?;
        self.finish(body)
    }

    fn finish(&mut self, body: &mut Body) -> Parsed<()> {
        for (aim, uses) in self.aims.iter_mut().zip(&self.uses) {
            let first = uses.first().ok_or(UNCLEAR)?;
            aim.when = match first {
                _ if uses.iter().all(|it| it == first) => first.clone(),
                Condition::And(parts) => parts[0].clone(),
                Condition::Mode(_) => first.clone(),
                _ => Condition::Always,
            };
        }
        body.targets.clone_from(&self.aims);
        if self.distributed.is_some() {
            return Err(UNCLEAR);
        }
        tidy::tidy(body)
    }

    fn other_ability(&mut self, ability: &mut Ability) -> Parsed<()> {
        self.expect(ability);
        let this = Referent::new(Selector::This, &Filter::Any, Zones::BATTLEFIELD);
        if !matches!(
            ability,
            Ability::Rule(Rule::CostChange(..) | Rule::CantCast(_) | Rule::OthersEnter(..), _)
        ) {
            self.introduce(Referent { prominence: Prominence::Aside, ..this }, 0);
        }
        match ability {
            Ability::Enters(effect) => {
                self.effect(effect)?;
                let mut tidied = body(std::mem::take(effect));
                tidy::tidy(&mut tidied)?;
                *effect = tidied.effect;
            }
            Ability::Surcharge(cost) | Ability::Kicker(cost, _) => return self.cost(cost),
            Ability::Static(things, changes, when) => {
                self.fill(things)?;
                self.fill(changes)?;
                self.distributed = None;
                self.fill(when)?;
                let is_elsewhere =
                    matches!(things, Selector::All(group) if !group.zones.is_empty());
                if is_elsewhere || *things == Selector::Exiled {
                    return Err("it changes what is not on the battlefield");
                }
            }
            _ => self.fill(ability)?,
        }
        edit(ability, |step| tidy::simplify(step, &[]));
        if !self.aims.is_empty() || self.distributed.is_some() {
            return Err(UNCLEAR);
        } else if !self.home.is_empty() {
            return Err("it works off the battlefield");
        }
        let has_spells_x = matches!(ability, Ability::Enters(_)) && spell_has_x(&self.words.face);
        check_x(ability, has_spells_x)
    }
}
