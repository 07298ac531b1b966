//! How phrases are put together, where several grammars do it alike.

use super::prelude::*;
use crate::glossary;
use crate::node::Node;

/// Another meaning for the words that a mention stands for.
pub fn at_end(words: &Words, of: &Selector, meaning: Meaning) -> Parsed<Selector> {
    let Selector::Mention(index) = of else { return Err("a mention") };
    words.mention(words.mentioned(*index).ok_or("a mention")?.end, meaning)
}

/// A mention of the card itself in passing, which a later "it" would hardly mean.
pub fn aside(words: &Words, things: Selector) -> Parsed<Selector> {
    match words.meaning(&things) {
        Some(Meaning::Known(it @ (Selector::This | Selector::Host))) => {
            at_end(words, &things, Meaning::Aside(it))
        }
        _ => Ok(things),
    }
}

/// "A land card or a Gate card from your hand", where the last says for both where they are.
pub fn either_noun(first: Noun, last: Noun) -> Parsed<Noun> {
    let is_apart = first.zones != last.zones && !(first.is_card && first.zones.is_empty());
    if is_apart || first.is_card != last.is_card || first.among.is_some() {
        return Err("nouns in one place");
    }
    let is_place = |it: &&Filter| matches!(it, Filter::OwnedBy(_) | Filter::ControlledBy(_));
    let own = |noun: &Noun| and(conjuncts(&noun.filter).iter().filter(|it| !is_place(it)).cloned());
    let place = |noun: &Noun| and(conjuncts(&noun.filter).iter().filter(is_place).cloned());
    let filter = match place(&first) {
        Filter::Any => and([or([own(&first), own(&last)]), place(&last)]),
        _ => or([first.filter.clone(), last.filter.clone()]),
    };
    Ok(Noun { filter, ..last })
}

/// The face's abilities, with each keyword as what it stands for.
pub fn spelled_out(abilities: &[Ability]) -> Vec<Ability> {
    let spell_out = |ability: &Ability| match ability {
        Ability::Phrase(phrase) => spelled_out(&glossary::expand_ability(phrase)),
        ability => vec![ability.clone()],
    };
    abilities.iter().flat_map(spell_out).collect()
}

/// The optional additional costs, in order.
pub fn kickers(face: &Face) -> Vec<Effect> {
    let cost = |ability| if let Ability::Kicker(cost, _) = ability { Some(cost) } else { None };
    spelled_out(&face.abilities).into_iter().filter_map(cost).collect()
}

/// Whether any mention within it, at any depth, passes the test.
pub fn mentions(words: &Words, node: &dyn Node, test: &dyn Fn(&Meaning) -> bool) -> bool {
    contains(node, |it: &Selector| {
        words.meaning(it).is_some_and(|meaning| {
            test(&meaning) || meaning.inner().is_some_and(|inner| mentions(words, inner, test))
        })
    })
}

/// Gives a verb phrase its subject.
pub fn acted_by(words: &Words, mut effect: Effect, who: &Selector) -> Parsed<Effect> {
    if *who == Selector::You {
        edit(&mut effect, |pick: &mut Pick| {
            pick.by.take_if(|by| *by == ACTOR);
        });
        let mut creator = |action: &mut Effect| {
            if let Effect::Create(_, _, arrival) | Effect::CreateCopy(_, arrival) = action {
                arrival.under.take_if(|under| *under == ACTOR);
            }
        };
        edit(&mut effect, &mut creator);
        replace(&mut effect, &ACTOR, who);
        return Ok(effect);
    }
    let mut is_only_yours = false;
    let is_offered = matches!(effect, Effect::May(..));
    edit_actions(&mut effect, &mut |action| {
        use Effect::*;
        is_only_yours |= match action {
            Phrase(_) | Cast(..) | Look(_) | ChooseColor(_) | ChooseType(_) | FlipCoin => true,
            Pay(_) | PayLife(_) => !is_offered,
            _ => false,
        };
    });
    if is_only_yours {
        return Err(words.refuse("another player takes an action that only you can"));
    }
    let is_several = words.plain(who) == Selector::Players
        || matches!(words.meaning(who), Some(Meaning::Target(aim)) if aim.count != ONE);
    if !is_several {
        if !holds(&effect, &ACTOR) {
            return Ok(sequence([Effect::Select(who.clone()), effect]));
        }
        replace(&mut effect, &ACTOR, who);
        return Ok(effect);
    }
    Ok(all_at_once(words, effect.clone(), who).unwrap_or_else(|| {
        replace(&mut effect, &ACTOR, &Selector::Each);
        for_each(who.clone(), effect)
    }))
}

/// One action for several players, where it can be said: they all choose before anything happens.
fn all_at_once(words: &Words, mut action: Effect, who: &Selector) -> Option<Effect> {
    use Effect::*;
    edit(&mut action, |it: &mut Selector| {
        if words.meaning(it) == Some(Meaning::Player) {
            *it = ACTOR;
        }
    });
    if let Move(things, Place::Battlefield(arrival)) = &mut action
        && holds(things, &Filter::OwnedBy(ACTOR))
    {
        arrival.under.take_if(|under| *under == ACTOR);
    }
    match &mut action {
        Draw(player, _) | GainLife(player, _) | LoseLife(player, _) => player.clone_from(who),
        Sacrifice(things) | Discard(things) | Move(things, _) => match things {
            Selector::Choose(pick) => {
                replace(pick, &ACTOR, &Selector::Each);
                pick.by = Some(who.clone());
            }
            Selector::All(group) => {
                let theirs = |it: &Filter| match it {
                    Filter::OwnedBy(ACTOR) => Filter::OwnedBy(who.clone()),
                    Filter::ControlledBy(ACTOR) => Filter::ControlledBy(who.clone()),
                    it => it.clone(),
                };
                group.filter = and(conjuncts(&group.filter).iter().map(theirs));
            }
            _ => return None,
        },
        _ => return None,
    }
    let is_done =
        !holds(&action, &ACTOR) && !mentions(words, &action, &|it| *it == Meaning::Player);
    (is_done && holds(&action, who)).then_some(action)
}

/// An action that is done "for each" of something.
pub fn scaled(mut effect: Effect, factor: &Amount) -> Parsed<Effect> {
    use Effect::*;
    let amount = match &mut effect {
        Draw(_, amount)
        | GainLife(_, amount)
        | LoseLife(_, amount)
        | PayLife(amount)
        | Damage(_, amount, _)
        | Create(_, amount, _)
        | AddCounters(_, _, amount)
        | RemoveCounters(_, _, amount) => amount,
        Move(Selector::Top(_, amount), _) => &mut **amount,
        Sacrifice(Selector::Choose(pick)) | Discard(Selector::Choose(pick)) => &mut pick.count,
        AddMana(_, mana) if mana.colors.bits().count_ones() == 1 => &mut mana.amount,
        Pay(_) | Phrase(_) | CreateCopy(..) => return Ok(Repeat(factor.clone(), Box::new(effect))),
        _ => return Err("an action with a number"),
    };
    *amount = times(amount.clone(), factor.clone());
    Ok(effect)
}

pub fn uses_x(words: &Words, node: &dyn Node) -> bool {
    let inner_has_x = |it: &Meaning| it.inner().is_some_and(|inner| holds(inner, &Amount::X));
    holds(node, &Amount::X) || mentions(words, node, &inner_has_x)
}

/// Sets X just before it is first needed.
pub fn where_x_is(words: &Words, effect: Effect, amount: &Amount) -> Parsed<Effect> {
    let mut steps = into_steps(effect);
    let first = steps.iter().position(|step| uses_x(words, step)).ok_or("an X")?;
    let is_last = steps[first + 1..].iter().all(|step| !uses_x(words, step));
    match &mut steps[first] {
        Effect::ForEach(_, inner) if is_last => {
            **inner = where_x_is(words, std::mem::take(inner), amount)?;
        }
        Effect::Lasting(ability, ..) if is_last && matches!(**ability, Ability::Triggered(_)) => {
            return Err(words.refuse("it is unclear when X is fixed"));
        }
        _ => steps.insert(first, Effect::SetX(amount.clone())),
    }
    Ok(sequence(steps))
}

/// A delayed trigger that fires once.
pub fn delayed(trigger: Trigger, effect: Effect) -> Effect {
    let duration =
        if trigger.steps == Steps::END_COMBAT { Duration::Turn } else { Duration::Forever };
    let ability = Triggered { frequency: Frequency::Once, ..triggered(vec![trigger], effect) };
    lasting(Ability::Triggered(Box::new(ability)), duration)
}

pub fn keyword_action(phrase: Phrase) -> Parsed<Effect> {
    let mut plain = phrase.clone();
    replace(&mut plain, &ACTOR, &Selector::You);
    glossary::try_expand_effect(&plain).or(Err("a keyword action"))?;
    Ok(Effect::Phrase(Box::new(phrase)))
}

const OF_SPELLS: Keywords = (Keywords::FLASH.union(Keywords::CONVOKE).union(Keywords::DELVE))
    .union(Keywords::IMPROVISE.union(Keywords::SPLIT_SECOND).union(Keywords::REBOUND))
    .union(Keywords::DEVOID.union(Keywords::MADNESS).union(Keywords::UNCOUNTERABLE));

/// What it means for a permanent to have or gain an ability.
pub fn granted(words: &Words, abilities: Vec<Ability>) -> Parsed<Vec<Change>> {
    let works_elsewhere = |ability: &Ability| match ability {
        Ability::Has(keywords) => keywords.intersects(OF_SPELLS),
        Ability::Static(..) => false,
        Ability::Rule(rule, _) => matches!(rule, Rule::Discount(_) | Rule::Enchant(_)),
        Ability::Activated(it) => !it.zone.is_empty(),
        Ability::Triggered(it) => !it.zone.is_empty(),
        _ => true,
    };
    if spelled_out(&abilities).iter().any(works_elsewhere) {
        return Err(words.refuse("it grants an ability that works off the battlefield"));
    }
    let change = |ability| match ability {
        Ability::Has(keywords) => Change::Gain(keywords),
        ability => grant(ability),
    };
    Ok(merged(abilities.into_iter().map(change)))
}

/// A rule that one object gives another cannot speak of the giver, its controller or its choices.
pub fn check_grants(words: &Words, holder: &Selector, changes: &[Change]) -> Parsed<()> {
    let is_own = words.plain(holder) == Selector::This;
    let is_the_givers = |it: &Selector| match words.plain(it) {
        Selector::Mention(_) => true,
        Selector::This => !is_own && *it != Selector::This,
        Selector::You | Selector::Opponent | Selector::Host => !is_own,
        _ => false,
    };
    let is_chosen = |it: &Filter| !is_own && matches!(it, Filter::ChosenColor | Filter::ChosenType);
    let needs_the_giver = |change: &Change| match change {
        Change::Grant(it) if matches!(**it, Ability::Rule(..)) => {
            contains(it, is_the_givers) || contains(it, is_chosen) || holds(it, &Amount::X)
        }
        _ => false,
    };
    match changes.iter().any(needs_the_giver) {
        true => Err(words.refuse("a granted rule speaks of the card that grants it")),
        false => Ok(()),
    }
}

/// Joins keywords that are gained one after the other.
pub fn merged(changes: impl IntoIterator<Item = Change>) -> Vec<Change> {
    let mut all = Vec::new();
    for change in changes {
        match (all.last_mut(), change) {
            (Some(Change::Gain(last)), Change::Gain(keywords)) => *last |= keywords,
            // "All other abilities" are lost before these are gained.
            (_, Change::LoseAbilities) => all.insert(0, Change::LoseAbilities),
            (_, change) => all.push(change),
        }
    }
    all
}
