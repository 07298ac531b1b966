//! Effects and costs in words.

use super::changes::changed;
use super::movement::{all_of, given_up, moved, search};
use super::queries::{counted_as, library, measured};
use super::{Scene, Template, Words, flag_names, joined, listed, only_if};
use crate::algebra::*;
use crate::glossary::{self, Param};

/// What you do is said as a command.
pub fn does(player: &Selector, verb: &str, rest: impl FnOnce() -> String, scene: Scene) -> String {
    let subject = match player {
        _ if scene.offered_to == Some(player) => verb.into(),
        Selector::You if scene.offered_to.is_none() && !["gain", "lose"].contains(&verb) => {
            verb.into()
        }
        Selector::You => format!("you {verb}"),
        _ if verb == "scry" => format!("{} scries", player.words(scene)),
        _ => format!("{} {verb}s", player.words(scene)),
    };
    format!("{subject} {}", rest())
}

pub fn cost(effect: &Effect, scene: Scene) -> String {
    match effect {
        Effect::Sequence(parts) => joined(parts.iter().map(|part| cost(part, scene)), ", "),
        Effect::Pay(mana) => mana.to_string(),
        _ => effect.words(scene),
    }
}

/// Whether the player would pay to avoid it.
fn is_threat(player: &Selector, effect: &Effect) -> bool {
    *player != Selector::You || matches!(effect, Effect::Sacrifice(_) | Effect::Discard(_))
}

/// Steps that read better together are said as one.
fn steps(mut left: &[Effect], scene: Scene) -> Vec<String> {
    use Effect::{AddMana, Apply, Destroy, If, May, Nothing};
    let mut said = Vec::new();
    loop {
        let (words, rest) = match left {
            [] => return said,
            [May(player, price), If(Condition::Not(test), then, or), rest @ ..]
                if **test == Condition::Did && **or == Nothing && is_threat(player, then) =>
            {
                let then = clause(then, scene);
                let pays =
                    does(player, "choose", || "to".into(), scene).replace("choose ", "you choose ");
                let price = clause(price, Scene { offered_to: Some(player), ..scene });
                (format!("{then} unless {pays} {price}"), rest)
            }
            [offer @ May(Selector::You, _), If(Condition::Did, then, or), rest @ ..]
                if **or == Nothing =>
            {
                (format!("{}. If you do, {}", offer.words(scene), clause(then, scene)), rest)
            }
            [first @ AddMana(Selector::You, one), AddMana(Selector::You, other), rest @ ..]
                if one.symbols().is_some() && other.symbols().is_some() =>
            {
                (first.words(scene) + &other.words(scene), rest)
            }
            [first @ Apply(things, changes, _), Destroy(same), rest @ ..]
                if things == same && changes == &[Change::Gain(Keywords::CANT_REGENERATE)] =>
            {
                (format!("{}. {}", left[1].words(scene), first.words(scene)), rest)
            }
            [step, rest @ ..] => (step.words(scene), rest),
        };
        said.push(words);
        left = rest;
    }
}

/// In one sentence, so that it is clear how far an "if" or a "may" reaches.
fn clause(effect: &Effect, scene: Scene) -> String {
    match effect {
        Effect::Sequence(parts) => joined(steps(parts, scene), ", then "),
        _ => effect.words(scene),
    }
}

fn branch(test: &Condition, then: &Effect, or: &Effect, scene: Scene) -> String {
    let is_variation = std::mem::discriminant(then) == std::mem::discriminant(or);
    let usual = if is_variation { clause(or, scene) } else { String::new() };
    let then = format!("if {}, {}", test.words(scene), clause(then, scene));
    match or {
        Effect::Nothing => then,
        _ if is_variation => format!("{usual}. {then} instead"),
        _ => format!("{then}. If not, {}", clause(or, scene)),
    }
}

fn counters(kind: Option<Counter>, count: &Amount, scene: Scene) -> String {
    counted_as(count, &format!("{} counter", kind.words(scene)), scene)
}

fn about(things: &Option<Selector>, scene: Scene) -> String {
    only_if(things.is_some(), format!("with {} in question", things.words(scene)))
}

fn lasts(duration: Duration, scene: Scene) -> String {
    match duration {
        Duration::Turn => "until end of turn".into(),
        Duration::Forever => String::new(),
        _ => duration.words(scene),
    }
}

impl Words for Effect {
    fn words(&self, scene: Scene) -> String {
        let say = |part: &dyn Words| part.words(scene);
        match self {
            Self::Sequence(parts) => joined(steps(parts, scene), ". "),
            Self::If(test, then, or) => branch(test, then, or, scene),
            Self::May(player, effect) => {
                let offered = Scene { offered_to: Some(player), ..scene };
                format!("{} may {}", say(player), clause(effect, offered))
            }
            Self::OneOf(player, branches) => {
                let is_named = *player != *scene.offered_to.unwrap_or(&Selector::You);
                let lead = if is_named { format!("{} must", say(player)) } else { String::new() };
                let offered = Scene { offered_to: Some(player), ..scene };
                let branches = branches.iter().map(|branch| clause(branch, offered));
                format!("{lead} either {}", joined(branches, ", or "))
            }
            Self::Modes(fewest, most, modes) => {
                let fewest = only_if(fewest != most, format!("{} to", say(fewest)));
                let modes = modes.iter().map(|mode| format!("\n• {}", say(mode)));
                format!("choose {fewest} {} —{}", say(most), modes.collect::<String>())
            }
            Self::ForEach(things, effect) => {
                format!("in turn for {}, {}", say(things), clause(effect, scene))
            }
            Self::Repeat(times, effect) => {
                format!("{}, {}", clause(effect, scene), counted_as(times, "time", scene))
            }
            Self::AddMana(player, mana) => match &mana.amount {
                Amount::If(test, then, or) => {
                    let add = |amount: &Amount| {
                        let mana = Mana { amount: amount.clone(), ..(**mana).clone() };
                        Self::AddMana(player.clone(), mana.into())
                    };
                    branch(test, &add(then), &add(or), scene)
                }
                _ => does(player, "add", || say(mana), scene),
            },
            Self::Damage(source, amount, to) => {
                format!(
                    "{} deals {} to {}",
                    say(source),
                    measured(amount, "damage", scene),
                    say(to)
                )
            }
            Self::Fight(one, other) => format!("{} fights {}", say(one), say(other)),
            Self::GainLife(who, life) => does(who, "gain", || measured(life, "life", scene), scene),
            Self::LoseLife(who, life) => does(who, "lose", || measured(life, "life", scene), scene),
            Self::Draw(who, count) => does(who, "draw", || counted_as(count, "card", scene), scene),
            Self::Move(things, to) => moved(things, to, scene),
            Self::Destroy(things) => format!("destroy {}", all_of(things, scene)),
            Self::Discard(Selector::Choose(pick)) => given_up("discard", pick, scene),
            Self::Sacrifice(Selector::Choose(pick)) => given_up("sacrifice", pick, scene),
            Self::Reveal(cards) => match search(cards, scene) {
                Some(search) => format!("{search} and reveal what you find"),
                None => self.template(scene),
            },
            Self::Shuffle(player) => format!("shuffle {}", library(player, scene)),
            Self::Scry(player, count) => does(player, "scry", || say(count), scene),
            Self::Surveil(player, count) => does(player, "surveil", || say(count), scene),
            Self::AddCounters(things, kind, count) => {
                format!("put {} on {}", counters(Some(*kind), count, scene), say(things))
            }
            Self::RemoveCounters(things, kind, count) => {
                format!("remove {} from {}", counters(*kind, count, scene), say(things))
            }
            Self::Mark(things, Marks::SKIPS_UNTAP) => {
                format!("{} doesn't untap in its next untap step", say(things))
            }
            Self::Mark(things, marks) => format!("mark {} as \"{}\"", say(things), say(marks)),
            Self::Attach(things, None) => format!("unattach {}", say(things)),
            Self::Create(token, count, arrival) => {
                let (tokens, abilities) = (token.as_tokens(count, scene), token.as_granted(scene));
                format!("create {}", joined([tokens, say(arrival).trim().into(), abilities], " "))
            }
            Self::Apply(things, changes, duration) => {
                format!("{} {}", changed(things, changes, "gains", scene), lasts(*duration, scene))
            }
            Self::Lasting(ability, duration, things) => {
                joined([lasts(*duration, scene), about(things, scene), say(ability)], ", ")
            }
            Self::Reflexive(body, things) => {
                joined(["as a new trigger".into(), about(things, scene), say(body)], ", ")
            }
            Self::Counter(spells, Place::Graveyard) => format!("counter {}", say(spells)),
            Self::CopySpell(spell, player)
                if scene.offered_to.unwrap_or(&Selector::You) == player =>
            {
                format!("copy {}", say(spell))
            }
            Self::Cast(card, way, price) => {
                let price = only_if(**price != Self::Nothing, format!("({})", cost(price, scene)));
                format!("cast {} for {} {price}", say(card), say(way))
            }
            Self::ChooseColor(Colors::FIVE) => "pick a color".into(),
            Self::ChooseColor(among) => format!("pick {}", listed(flag_names(among), "or")),
            _ => self.template(scene),
        }
    }
}

impl Mana {
    /// If there is no choice, and the amount is fixed.
    fn symbols(&self) -> Option<String> {
        let Amount::Number(count @ 1..=9) = self.amount else { return None };
        let [letter] = self.colors.letters().collect::<Vec<_>>()[..] else { return None };
        let is_plain = !self.or_chosen && self.only_for.is_none();
        is_plain.then(|| format!("{{{letter}}}").repeat(count as usize))
    }
}

impl Words for Mana {
    fn words(&self, scene: Scene) -> String {
        let mut kinds: Vec<_> = match self.colors {
            Colors::FIVE => vec!["one mana of any color".into()],
            colors => colors.letters().map(|letter| format!("{{{letter}}}")).collect(),
        };
        kinds.push(only_if(self.or_chosen, "one mana of the color chosen"));
        let times = match &self.amount {
            Amount::Number(1) => String::new(),
            Amount::Count(things @ Selector::All(_)) => format!("for {}", things.words(scene)),
            amount => format!("times {}", amount.words(scene)),
        };
        let mana = self.symbols().unwrap_or(format!("{} {times}", listed(kinds, "or")));
        let only_for = format!("only to cast a {}", self.only_for.words(scene));
        let only_for = only_if(self.only_for.is_some(), only_for);
        joined([mana, only_if(self.mixed, "in any mix"), only_for], ", ")
    }
}

/// A keyword is said by its name, as on a card.
impl Words for Phrase {
    fn words(&self, scene: Scene) -> String {
        let mut entries = glossary::abilities().iter().chain(glossary::actions());
        let params = entries.find(|it| it.name == self.name).map_or(&[][..], |it| &it.params);
        let argument = |param: &Param| match param {
            Param::Who => format!("with {}", self.who.words(scene)),
            Param::Amount => self.amount.words(scene),
            Param::Cost | Param::Mana => cost(&self.cost, scene),
            Param::Filter if self.filter == Filter::Any => String::new(),
            Param::Filter => format!("for {}", self.filter.words(scene)),
        };
        let arguments = joined(params.iter().map(argument), ", ");
        let is_long = params.contains(&Param::Cost) && !matches!(self.cost, Effect::Pay(_));
        joined([self.name.replace('_', " "), arguments], if is_long { "—" } else { " " })
    }
}
