//! Effects and costs in words.

use super::queries::{counted, library, measured};
use super::{Scene, Template, Words, each, flag_names, joined, listed, only_if};
use crate::algebra::*;
use crate::glossary::{self, Param};

/// What you do is said as a command.
fn does(player: &Selector, verb: &str, rest: String, scene: Scene) -> String {
    match player {
        Selector::You => format!("{verb} {rest}"),
        _ if verb == "scry" => format!("{} scries {rest}", player.words(scene)),
        _ => format!("{} {verb}s {rest}", player.words(scene)),
    }
}

/// By whoever picks it.
fn given_up(verb: &str, pick: &Pick, scene: Scene) -> String {
    let things = Pick { by: None, ..pick.clone() }.words(scene);
    does(pick.by.as_ref().unwrap_or(&Selector::You), verb, things, scene)
}

/// Brackets show where a part of several steps ends.
fn enclosed(effect: &Effect, scene: Scene) -> String {
    match effect {
        Effect::Sequence(_) | Effect::If(..) => format!("({})", effect.words(scene)),
        _ => effect.words(scene),
    }
}

pub fn cost(effect: &Effect, scene: Scene) -> String {
    match effect {
        Effect::Sequence(parts) => joined(parts.iter().map(|part| cost(part, scene)), ", "),
        Effect::Pay(mana) => mana.to_string(),
        _ => effect.words(scene),
    }
}

fn counters(kind: Option<Counter>, count: &Amount, scene: Scene) -> String {
    let singular = format!("{} counter", kind.words(scene));
    counted(count, &singular, &format!("{singular}s"), scene)
}

fn numbered(branches: &[Effect], scene: Scene) -> String {
    let branch = |(branch, number)| format!("({number}) {}", enclosed(branch, scene));
    joined(branches.iter().zip(1..).map(branch), ", ")
}

fn about(things: &Option<Selector>, scene: Scene) -> String {
    only_if(things.is_some(), format!("with {} in question", things.words(scene)))
}

impl Words for Effect {
    fn words(&self, scene: Scene) -> String {
        let say = |part: &dyn Words| part.words(scene);
        let does = |player, verb, rest| does(player, verb, rest, scene);
        match self {
            Self::Sequence(steps) => joined(each(steps, scene), "; "),
            Self::If(test, then, or) => {
                let or = only_if(**or != Self::Nothing, format!("or else {}", enclosed(or, scene)));
                joined([format!("if {}", say(test)), enclosed(then, scene), or], ", ")
            }
            Self::May(Selector::You, effect) => format!("if you wish, {}", enclosed(effect, scene)),
            Self::May(player, effect) => {
                format!("if {} wishes, {}", say(player), enclosed(effect, scene))
            }
            Self::OneOf(player, branches) => {
                does(player, "pick", format!("one of: {}", numbered(branches, scene)))
            }
            Self::Modes(fewest, most, modes) => {
                let fewest = only_if(fewest != most, format!("{} to", say(fewest)));
                format!("pick {fewest} {} of these modes: {}", say(most), numbered(modes, scene))
            }
            Self::ForEach(things, effect) => {
                format!("in turn for {}: {}", say(things), enclosed(effect, scene))
            }
            Self::Repeat(times, effect) => {
                format!("{}: {}", counted(times, "time", "times", scene), enclosed(effect, scene))
            }
            Self::AddMana(player, mana) => does(player, "get", say(mana)),
            Self::Damage(source, amount, to) => {
                format!("{} from {} to {}", measured(amount, "damage", scene), say(source), say(to))
            }
            Self::GainLife(player, amount) => does(player, "gain", measured(amount, "life", scene)),
            Self::LoseLife(player, amount) => does(player, "lose", measured(amount, "life", scene)),
            Self::Draw(player, count) => {
                does(player, "draw", counted(count, "card", "cards", scene))
            }
            Self::Discard(Selector::Choose(pick)) => given_up("discard", pick, scene),
            Self::Sacrifice(Selector::Choose(pick)) => given_up("sacrifice", pick, scene),
            Self::Shuffle(player) => format!("shuffle {}", library(player, scene)),
            Self::Scry(player, count) => does(player, "scry", say(count)),
            Self::Surveil(player, count) => does(player, "surveil", say(count)),
            Self::AddCounters(things, kind, count) => {
                format!("add {} to {}", counters(Some(*kind), count, scene), say(things))
            }
            Self::RemoveCounters(things, kind, count) => {
                format!("take {} off {}", counters(*kind, count, scene), say(things))
            }
            Self::Mark(things, marks) => format!("mark {} as \"{}\"", say(things), say(marks)),
            Self::Attach(things, None) => format!("unattach {}", say(things)),
            Self::Create(token, count, arrival) => {
                let tokens = counted(count, "token", "tokens", scene);
                format!("make {tokens} {} ({})", say(arrival), say(token))
            }
            Self::Apply(things, changes, duration) => {
                format!("{}, give {} {}", say(duration), say(things), say(changes))
            }
            Self::Lasting(ability, duration, things) => {
                format!(
                    "{}: ({})",
                    joined([say(duration), about(things, scene)], ", "),
                    say(ability)
                )
            }
            Self::Reflexive(body, things) => {
                format!("then trigger {}: ({})", about(things, scene), say(body))
            }
            Self::Counter(spells, Place::Graveyard) => format!("counter {}", say(spells)),
            Self::CopySpell(spell, Selector::You) => format!("copy {}", say(spell)),
            Self::Cast(card, way, price) => {
                let price = only_if(**price != Self::Nothing, format!("({})", cost(price, scene)));
                format!("cast {} for {} {price}", say(card), say(way))
            }
            Self::ChooseColor(Colors::FIVE) => "pick a colour".into(),
            Self::ChooseColor(among) => format!("pick {}", listed(flag_names(among), "or")),
            _ => self.template(scene),
        }
    }
}

impl Words for Mana {
    fn words(&self, scene: Scene) -> String {
        let mut kinds: Vec<_> = match self.colors {
            Colors::FIVE => vec!["any colour".into()],
            colors => colors.letters().map(|letter| format!("{{{letter}}}")).collect(),
        };
        kinds.push(only_if(self.or_chosen, "the colour chosen"));
        let kinds = listed(kinds, "or");
        let is_symbol = self.colors.bits().count_ones() == 1 && !self.or_chosen;
        let mana = match self.amount {
            Amount::Number(count @ 1..=9) if is_symbol => kinds.repeat(count as usize),
            _ => format!("{} ({kinds})", measured(&self.amount, "mana", scene)),
        };
        let only_for = format!("only to cast a {}", self.only_for.words(scene));
        let only_for = only_if(self.only_for.is_some(), only_for);
        joined([mana, only_if(self.mixed, "in any mix"), only_for], ", ")
    }
}

impl Words for Arrival {
    fn words(&self, scene: Scene) -> String {
        let with = |lead: &str, things: &Option<Selector>| {
            only_if(things.is_some(), format!("{lead} {}", things.words(scene)))
        };
        let counters = format!("with {}", counters(self.counter, &self.counters, scene));
        let ways = vec![
            only_if(self.tapped, "tapped"),
            only_if(self.attacking, "attacking"),
            only_if(self.transformed, "transformed"),
            only_if(self.face_down, "face down"),
            with("controlled by", &self.under),
            only_if(self.counter.is_some(), counters),
            with("attached to", &self.attached_to),
        ];
        listed(ways, "and")
    }
}

/// A keyword is said by its name, as on a card.
impl Words for Phrase {
    fn words(&self, scene: Scene) -> String {
        let mut entries = glossary::abilities().iter().chain(glossary::actions());
        let params = entries.find(|it| it.name == self.name).map_or(&[][..], |it| &it.params);
        let argument = |param: &Param| match param {
            Param::Who => self.who.words(scene),
            Param::Amount => self.amount.words(scene),
            Param::Cost | Param::Mana => cost(&self.cost, scene),
            Param::Filter => only_if(self.filter != Filter::Any, self.filter.words(scene)),
        };
        let (name, arguments) =
            (self.name.replace('_', " "), joined(params.iter().map(argument), "; "));
        if arguments.contains(' ') || params.contains(&Param::Filter) && !arguments.is_empty() {
            format!("{name} ({arguments})")
        } else {
            format!("{name} {arguments}")
        }
    }
}
