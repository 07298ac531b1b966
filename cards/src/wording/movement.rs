//! Changes of zone in words, each with the verb that players use for it.

use super::effects::does;
use super::queries::{counted_as, library, plural};
use super::{Scene, Words, joined, listed, nouns, only_if};
use crate::algebra::*;

/// `all creatures`, for verbs that act on a group at once.
pub fn all_of(things: &Selector, scene: Scene) -> String {
    let all = only_if(matches!(things, Selector::All(_)), "all");
    joined([all, plural(things, scene)], " ")
}

/// Such as `search your library for a land card`, if that is what the choice is.
pub fn search(things: &Selector, scene: Scene) -> Option<String> {
    let Selector::Choose(pick) = things else { return None };
    let is_among = |test| nouns::requires(&pick.group.filter, &test);
    let is_search = pick.group.zones == Zones::LIBRARY && is_among(Filter::OwnedBy(Selector::You));
    (is_search && pick.by.is_none()).then(|| {
        let cards = pick.things(|is_plural| nouns::placed(&pick.group, is_plural, scene), scene);
        format!("search your library for {cards}")
    })
}

/// A discard or a sacrifice, by whoever picks what goes.
pub fn given_up(verb: &str, pick: &Pick, scene: Scene) -> String {
    let player = pick.by.as_ref().or(scene.offered_to).unwrap_or(&Selector::You);
    let owner = if *player == Selector::Players { &Selector::Each } else { player };
    let mut group = pick.group.clone();
    let own = [Filter::OwnedBy(owner.clone()), Filter::ControlledBy(owner.clone())];
    let is_own = own.iter().any(|test| nouns::requires(&group.filter, test));
    if !is_own {
        let picks = does(
            player,
            "pick",
            || pick.things(|is_plural| nouns::group(&group, is_plural, scene), scene),
            scene,
        );
        return format!("{picks}, which that player {verb}s");
    }
    // Nobody gives up another's card, so whose it is goes without saying.
    group.filter = match group.filter {
        Filter::And(parts) => {
            Filter::And(parts.into_iter().filter(|it| !own.contains(it)).collect())
        }
        _ => Filter::Any,
    };
    let noun = |is_plural| match group.zones {
        Zones::HAND => nouns::placed(&group, is_plural, scene),
        _ => nouns::group(&group, is_plural, scene),
    };
    does(player, verb, || pick.things(noun, scene), scene)
}

pub fn moved(things: &Selector, to: &Place, scene: Scene) -> String {
    if let (Selector::Top(player, count), Place::Graveyard) = (things, to) {
        scene.memory.them_is_yours.set(**player == Selector::You);
        return does(player, "mill", || counted_as(count, "card", scene), scene);
    }
    let group = match things {
        Selector::Target(slot) => scene.aims.get(usize::from(*slot)).map(|aim| &aim.group),
        Selector::Choose(pick) => Some(&pick.group),
        Selector::All(group) => Some(&**group),
        _ => None,
    };
    let is_buried = scene.is_buried && *things == Selector::This;
    let (lead, named) = match search(things, scene) {
        Some(search) => (format!("{search} and"), "what you find".into()),
        None if is_buried => (String::new(), "this card from your graveyard".into()),
        None => (String::new(), all_of(things, scene)),
    };
    let is_yours = match (things, group) {
        (Selector::Choose(_) | Selector::Top(..) | Selector::Only(..), _)
        | (Selector::Them | Selector::Seen, _) => scene.memory.them_is_yours.get(),
        (_, Some(group)) => nouns::requires(&group.filter, &Filter::OwnedBy(Selector::You)),
        _ => is_buried,
    };
    let whose = if is_yours { "your" } else { "its owner's" };
    let deck = if is_yours { library(&Selector::You, scene) } else { "its owner's library".into() };
    let is_return = *things == Selector::This
        || group.is_some_and(|group| (Zones::BATTLEFIELD | Zones::GRAVEYARD).contains(group.zones));
    let words = match to {
        Place::Exile => format!("exile {named}"),
        Place::ExileWhileHere => format!("exile {named} until {} leaves", scene.this),
        Place::Hand if is_return => format!("return {named} to {whose} hand"),
        Place::Hand => format!("put {named} into {whose} hand"),
        Place::Graveyard => format!("put {named} into {whose} graveyard"),
        Place::Top => format!("put {named} on top of {deck}"),
        Place::Bottom => format!("put {named} on the bottom of {deck}"),
        Place::FromTop(depth) => format!("put {named} into {deck} at place {depth}"),
        Place::Shuffled => format!("shuffle {named} into {deck}"),
        Place::Battlefield(how) if is_return => {
            format!("return {named} to the battlefield {}", how.words(scene))
        }
        Place::Battlefield(how) => format!("put {named} onto the battlefield {}", how.words(scene)),
    };
    joined([lead, words], " ")
}

impl Words for Arrival {
    fn words(&self, scene: Scene) -> String {
        let with = |lead: &str, things: &Option<Selector>| {
            only_if(things.is_some(), format!("{lead} {}", things.words(scene)))
        };
        let counters = self.counter.map(|kind| {
            format!(
                "with {}",
                counted_as(&self.counters, &format!("{} counter", kind.name()), scene)
            )
        });
        let ways = vec![
            only_if(self.tapped, "tapped"),
            only_if(self.attacking, "attacking"),
            only_if(self.transformed, "transformed"),
            only_if(self.face_down, "face down"),
            with("controlled by", &self.under),
            counters.unwrap_or_default(),
            with("attached to", &self.attached_to),
        ];
        listed(ways, "and")
    }
}
