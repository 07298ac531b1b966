//! How each sentence bears on the ones before it.

use super::changes::keep_types;
use super::prelude::*;
use super::tokens::equip_token;

#[derive(Clone)]
pub enum Sentence {
    Plain(Effect),
    Instead(Condition, Effect),
    Otherwise(Effect),
    /// "If you do", or with `false`, "if you don't".
    IfDone(bool, Effect),
    WhenDone(Effect),
    NoRegeneration,
    StillALand,
    CounteredTo(Place),
    SpendOnlyOn(Filter),
    TokensHave(Vec<Ability>, Effect),
}

/// Edits the actions of the last sentence, of which at least one must be of the right kind.
fn amend(done: &mut [Effect], change: &mut dyn FnMut(&mut Effect) -> bool) -> Parsed<()> {
    let mut is_amended = false;
    edit_actions(done.last_mut().ok_or("a sentence")?, &mut |it| is_amended |= change(it));
    if is_amended { Ok(()) } else { Err("an action to amend") }
}

pub fn last_step(effect: &mut Effect) -> &mut Effect {
    match effect {
        Effect::Sequence(steps) => steps.last_mut().expect("a sequence has two steps or more"),
        effect => effect,
    }
}

/// Whether `Condition::Did` tells how this step went.
fn tells_if_done(step: &Effect) -> bool {
    use Effect::*;
    matches!(step, May(..) | FlipCoin | Move(..) | Sacrifice(_) | Discard(_) | Tap(_) | Untap(_))
        || matches!(step, RemoveCounters(..) | Destroy(_) | Counter(..) | Cast(..))
        || matches!(step, AddCounters(..) | Draw(..) | Create(..) | Apply(..) | Attach(..))
}

/// Puts a step that asks "if you do" right after the action that it asks about.
fn follow(earlier: &mut Effect, is_done: bool, effect: Effect) -> Parsed<()> {
    let test = if is_done { Condition::Did } else { negated(Condition::Did) };
    match last_step(earlier) {
        Effect::If(asked, _, or) if *asked == negated(test.clone()) && **or == Effect::Nothing => {
            **or = effect;
        }
        Effect::If(_, then, or) if is_done && **or == Effect::Nothing => {
            follow(then, true, effect)?
        }
        step if tells_if_done(step) => {
            *earlier = sequence([std::mem::take(earlier), when(test, effect)]);
        }
        _ => return Err("an action that may not be done"),
    }
    Ok(())
}

/// In "it deals 4 damage instead", the damage goes where it would have.
fn instead(words: &Words, test: Condition, mut new: Effect, old: Effect) -> Parsed<Effect> {
    let kinds = |effect: &Effect| {
        let mut kinds = Vec::new();
        edit_actions(&mut effect.clone(), &mut |it| {
            if !matches!(it, Effect::SetX(_)) {
                kinds.push(std::mem::discriminant(it));
            }
        });
        kinds
    };
    let (old_kinds, new_kinds) = (kinds(&old), kinds(&new));
    let is_counter = holds(&old, &Condition::Did) && matches!(new, Effect::Counter(..));
    let is_choice = matches!(old, Effect::Select(Selector::Mention(_)));
    if is_choice || (old_kinds.len() > 1 && old_kinds != new_kinds && !is_counter) {
        return Err(words.refuse("it is unclear what \"instead\" replaces"));
    }
    if let (Effect::Apply(_, _, own @ Duration::Forever), Effect::Apply(_, _, duration)) =
        (&mut new, &old)
    {
        *own = *duration;
    }
    if holds(&new, &AS_BEFORE) {
        let Effect::Damage(_, _, to) = &old else { return Err("damage") };
        replace(&mut new, &AS_BEFORE, to);
    }
    Ok(either(test, new, old))
}

pub fn assemble(words: &Words, sentences: &[Sentence]) -> Parsed<Effect> {
    let mut done: Vec<Effect> = Vec::new();
    for (index, sentence) in sentences.iter().cloned().enumerate() {
        match sentence {
            Sentence::Plain(effect) => done.push(effect),
            Sentence::Instead(test, effect) => {
                let old = done.pop().ok_or("a sentence")?;
                done.push(instead(words, test, effect, old)?);
            }
            Sentence::Otherwise(effect) => match done.last_mut().map(last_step) {
                Some(Effect::If(_, _, or)) if **or == Effect::Nothing => **or = effect,
                _ => return Err("a condition"),
            },
            Sentence::IfDone(is_done, effect) => {
                follow(done.last_mut().ok_or("a sentence")?, is_done, effect)?;
            }
            Sentence::WhenDone(effect) => {
                let rest = [&[Sentence::Plain(effect)], &sentences[index + 1..]].concat();
                let trigger = Effect::Reflexive(Box::new(body(assemble(words, &rest)?)), None);
                let earlier = done.last_mut().ok_or("a sentence")?;
                match last_step(earlier) {
                    Effect::AddMana(..) => done.push(trigger),
                    _ => follow(earlier, true, trigger)?,
                }
                break;
            }
            Sentence::NoRegeneration => amend(&mut done, &mut |action| {
                let Effect::Destroy(things) = action else { return false };
                let ban = vec![Change::Gain(Keywords::CANT_REGENERATE)];
                *action =
                    sequence([Effect::Apply(things.clone(), ban, Duration::Turn), action.clone()]);
                true
            })?,
            Sentence::StillALand => amend(&mut done, &mut |action| {
                let Effect::Apply(_, changes, _) = action else { return false };
                keep_types(changes);
                true
            })?,
            Sentence::CounteredTo(place) => amend(&mut done, &mut |action| {
                let Effect::Counter(_, to) = action else { return false };
                to.clone_from(&place);
                true
            })?,
            Sentence::SpendOnlyOn(spells) => amend(&mut done, &mut |action| {
                let Effect::AddMana(_, mana) = action else { return false };
                mana.only_for = Some(spells.clone());
                true
            })?,
            Sentence::TokensHave(abilities, otherwise) => match done.last_mut().map(last_step) {
                Some(Effect::Create(token, ..)) => equip_token(token, abilities),
                _ => done.push(otherwise),
            },
        }
    }
    Ok(sequence(done))
}
