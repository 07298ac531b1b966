//! The algebra's stated limits, and what it cannot say though the grammar can.

use super::build::*;
use super::grammar::{kickers, spelled_out};
use crate::algebra::*;
use crate::node::Node;

const MOST_ABILITIES: usize = 31;
const MOST_TARGETS: usize = 8;
const MOST_MODES: usize = 8;
const MOST_KICKERS: usize = 2;
const DEEPEST_LOOP: usize = 3;

fn refuse_if(is_wrong: bool, reason: &'static str) -> Parsed<()> {
    if is_wrong { Err(reason) } else { Ok(()) }
}

/// Of a face with its newest abilities.
pub fn face(face: &Face) -> Parsed<()> {
    let abilities = spelled_out(&face.abilities);
    refuse_if(abilities.len() > MOST_ABILITIES, "a face has 31 abilities at most")?;
    refuse_if(kickers(face).len() > MOST_KICKERS, "a face has two optional costs at most")?;
    let is_kicker = |it: &&Ability| is_keyword(it, "kicker");
    let is_mixed = kickers(face).len() > face.abilities.iter().filter(is_kicker).count().max(1);
    refuse_if(is_mixed, "two optional costs must both be kickers")?;
    let is_aimed = |body: &Body| !body.targets.is_empty() || contains(body, is_modal);
    let aims = abilities.iter().any(|it| matches!(it, Ability::Spell(body) if is_aimed(body)));
    let splices = abilities.iter().any(|it| matches!(it, Ability::Splice(_)));
    refuse_if(aims && splices, "a spliced spell has no targets or modes")
}

/// What one ability relies on another to have done, if none does.
pub fn loose_end(face: &Face) -> Option<&'static str> {
    let is_choice = |it: &Effect| matches!(it, Effect::ChooseColor(_) | Effect::ChooseType(_));
    let reads_choice = |it: &Ability| {
        contains(it, |it| matches!(it, Filter::ChosenColor | Filter::ChosenType))
            || contains(it, |it: &Mana| it.or_chosen)
            || contains(it, |it| {
                matches!(
                    it,
                    Change::ChosenColor | Change::ChosenType(_) | Change::ProtectionFromChosen
                )
            })
    };
    let abilities = || face.abilities.iter();
    let keeps_choice =
        abilities().any(|it| matches!(it, Ability::Enters(it) if contains(it, is_choice)));
    let exiles = contains(face, |it| {
        matches!(it, Effect::Move(things, Place::Exile | Place::ExileWhileHere)
        if *things != Selector::This)
    });
    if !keeps_choice && abilities().any(|it| reads_choice(it) && !contains(it, is_choice)) {
        Some("what was chosen")
    } else {
        (holds(face, &Selector::Exiled) && !exiles).then_some("what was exiled with it")
    }
}

fn is_modal(effect: &Effect) -> bool {
    matches!(effect, Effect::Modes(..))
}

pub fn ability(ability: &Ability, face: &Face) -> Parsed<()> {
    refuse_if(
        contains(ability, |it| matches!(it, Selector::Mention(_))),
        "a word refers to nothing",
    )?;
    refuse_if(
        contains(ability, |it: &Body| it.targets.len() > MOST_TARGETS),
        "a body has 8 targets at most",
    )?;
    refuse_if(
        contains(ability, |it: &Body| count(it, is_modal) > 1),
        "a body has one list of modes",
    )?;
    let has_many_modes =
        |it: &Effect| matches!(it, Effect::Modes(_, _, modes) if modes.len() > MOST_MODES);
    refuse_if(contains(ability, has_many_modes), "a body has eight modes at most")?;
    refuse_if(
        contains(ability, |it| loop_depth(it) > DEEPEST_LOOP),
        "loops nest three deep at most",
    )?;
    refuse_if(misplaces_a_choice(ability), "a choice is not an action's whole operand")?;
    refuse_if(
        contains(ability, |it: &Group| it.zones == Zones::all()),
        "it is unclear where cards are",
    )?;
    refuse_if(contains(ability, pays_x_on_resolving), "it chooses X as it resolves")?;
    let is_sizeless = |it: &Effect| {
        matches!(it, Effect::Create(token, ..)
        if token.types.contains(Types::CREATURE) && token.power.is_none())
    };
    refuse_if(contains(ability, is_sizeless), "a token has no size")?;
    let defines_colors = matches!(ability, Ability::Static(Selector::This, it, Condition::Always)
        if matches!(it[..], [Change::SetColors(_)]));
    refuse_if(defines_colors, "it has its colours in every zone")?;
    let restricts_mana = |it: &Mana| it.only_for.is_some();
    let misplaces_limit = |it: &Ability| match it {
        Ability::Activated(it) if it.label != Label::Loyalty && it.body.targets.is_empty() => false,
        it => has_own(it, &restricts_mana),
    };
    refuse_if(contains(ability, misplaces_limit), "only a mana ability can limit its mana")?;
    let is_spell = face.types.intersects(Types::INSTANT_OR_SORCERY);
    let works = spelled_out(std::slice::from_ref(ability)).iter().all(works_without_a_permanent);
    refuse_if(is_spell && !works, "a spell has an ability of a permanent")
}

/// Whether a part of this very ability, and not of one within it, passes the test.
fn has_own<T: Node>(ability: &Ability, test: &dyn Fn(&T) -> bool) -> bool {
    let mut inner = 0;
    ability.children(&mut |child| {
        walk(child, &mut |nested: &Ability| {
            inner += count(nested, test);
            false
        });
    });
    count(ability, test) > inner
}

fn works_without_a_permanent(ability: &Ability) -> bool {
    match ability {
        Ability::Has(keywords) => !keywords.intersects(Keywords::RESTRICTIONS),
        Ability::Rule(rule, _) => {
            matches!(rule, Rule::Discount(_) | Rule::NotCastable | Rule::AsInstant | Rule::Tax(_))
        }
        Ability::Activated(it) => !it.zone.is_empty(),
        Ability::Triggered(it) => {
            !it.zone.is_empty() || it.on.iter().all(|on| on.subject == Filter::Is(Selector::This))
        }
        Ability::Static(_, _, when) => contains(when, |it| matches!(it, Filter::CastBy(_))),
        Ability::Enters(effect) => contains(effect, |it| matches!(it, Filter::CastBy(_))),
        _ => true,
    }
}

fn pays_x_on_resolving(body: &Body) -> bool {
    let mut pays = false;
    edit_actions(&mut body.effect.clone(), &mut |action| {
        pays |= matches!(action, Effect::Pay(mana) if mana.x > 0);
    });
    pays
}

fn loop_depth(effect: &Effect) -> usize {
    let own = usize::from(matches!(effect, Effect::ForEach(..) | Effect::Repeat(..)));
    let mut deepest = 0;
    effect.children(&mut |child| {
        walk(child, &mut |inner: &Effect| {
            deepest = deepest.max(loop_depth(inner));
            false
        });
    });
    own + deepest
}

fn misplaces_a_choice(ability: &Ability) -> bool {
    let is_choice =
        |it: &Selector| matches!(it, Selector::Choose(_) | Selector::Top(..) | Selector::Until(..));
    let is_taken = |action: &Effect| match action {
        Effect::Sequence(_) | Effect::If(..) | Effect::May(..) => false,
        action => main_operand(&mut action.clone()).is_some_and(|it| is_choice(it)),
    };
    count(ability, is_choice) != count(ability, is_taken)
}
