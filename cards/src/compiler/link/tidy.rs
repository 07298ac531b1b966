//! The simplest way to say a linked effect.

use crate::algebra::*;
use crate::compiler::build::*;

pub fn tidy(body: &mut Body) -> Parsed<()> {
    fix_x_of_targets(body)?;
    let targets = body.targets.clone();
    let x_uses = count(&body.effect, |it: &Amount| *it == Amount::X);
    edit(&mut body.effect, |effect: &mut Effect| {
        simplify(effect, &targets);
        if let Effect::Sequence(steps) = effect {
            let mut done = Vec::new();
            for step in into_steps(sequence(std::mem::take(steps))) {
                push_step(&mut done, step, x_uses);
            }
            done.iter_mut().for_each(|step| simplify(step, &targets));
            *effect = sequence(done);
        }
    });
    Ok(())
}

/// Targets are chosen before any step is taken, so they cannot wait for a `SetX`.
fn fix_x_of_targets(body: &mut Body) -> Parsed<()> {
    let mut amounts = Vec::new();
    edit_actions(&mut body.effect, &mut |action| {
        if let Effect::SetX(amount) = action {
            amounts.push(amount.clone());
        }
    });
    match &amounts[..] {
        _ if !holds(&body.targets, &Amount::X) => {}
        [] => {}
        [amount]
            if !contains(amount, |it| {
                matches!(it, Selector::Target(_) | Selector::Them | Selector::Done)
            }) =>
        {
            replace(&mut body.targets, &Amount::X, amount);
            if !holds(&body.effect, &Amount::X) {
                replace(&mut body.effect, &Effect::SetX(amount.clone()), &Effect::Nothing);
            }
        }
        _ => return Err("a target depends on what is known only later"),
    }
    Ok(())
}

fn push_step(done: &mut Vec<Effect>, mut step: Effect, x_uses: usize) {
    use Effect::*;
    let is_simple = matches!(step, Damage(..) | Draw(..) | GainLife(..) | LoseLife(..) | Apply(..))
        || matches!(step, AddCounters(..) | AddMana(..) | Scry(..) | Move(Selector::Top(..), _))
        || matches!(&step, Create(token, ..) if !holds(token, &Amount::X));
    let takes_them =
        matches!(step, Move(Selector::Them, _) | Reveal(Selector::Them) | Discard(Selector::Them));
    match done.last() {
        Some(SetX(amount))
            if is_simple && count(&step, |it: &Amount| *it == Amount::X) == x_uses =>
        {
            replace(&mut step, &Amount::X, amount);
            done.pop();
        }
        Some(Apply(things, ..)) if loses_abilities(&step, things) => {
            // "All other abilities" are lost before these are gained.
            return done.insert(done.len() - 1, step);
        }
        Some(Select(things @ Selector::Choose(_))) if takes_them => {
            replace(&mut step, &Selector::Them, things);
            done.pop();
        }
        _ => {}
    }
    done.push(step);
}

fn loses_abilities(step: &Effect, things: &Selector) -> bool {
    matches!(step, Effect::Apply(same, changes, _)
        if same == things && changes.contains(&Change::LoseAbilities))
}

pub fn simplify(action: &mut Effect, targets: &[Aim]) {
    let has = |things: &Selector, test: Filter| {
        let group = match things {
            Selector::Target(slot) => targets.get(usize::from(*slot)).map(|aim| &aim.group),
            Selector::Choose(pick) => Some(&pick.group),
            Selector::All(group) => Some(&**group),
            _ => None,
        };
        group.is_some_and(|group| conjuncts(&group.filter).contains(&test))
    };
    match action {
        Effect::Sacrifice(things) if *things == only(Selector::This, YOURS) => {
            *things = Selector::This
        }
        Effect::Move(things, Place::Battlefield(arrival)) => {
            arrival.under.take_if(|under| has(things, Filter::OwnedBy(under.clone())));
        }
        _ => {}
    }
}
