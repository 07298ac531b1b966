//! Triggered abilities in words.

use super::queries::provided;
use super::{Scene, Words, each, joined, listed, nouns, only_if};
use crate::algebra::*;

impl Trigger {
    /// The event with its subject. A player who casts, draws or sacrifices comes first.
    fn happening(&self, scene: Scene) -> String {
        let subject = |blank| match nouns::one(&self.subject, blank, scene) {
            words if blank == "card" && words.contains("non-token ") => {
                format!("{} card", words.replace("non-token ", "").trim_end_matches(" card"))
            }
            words => words,
        };
        let by_player = |verb: &str, blank| match &self.player {
            Filter::Any if self.subject == Filter::Is(Selector::This) => {
                format!("{} {}", scene.this, self.event.words(scene))
            }
            Filter::Is(Selector::You) => format!("you {verb} {}", subject(blank)),
            player => format!("{} {verb}s {}", nouns::one(player, "player", scene), subject(blank)),
        };
        let plain = match self.event {
            Event::Cast => return by_player("cast", "spell"),
            Event::Drawn => return by_player("draw", "card"),
            Event::Discarded => return by_player("discard", "card"),
            Event::Cycled => return by_player("cycle", "card"),
            Event::Sacrificed => return by_player("sacrifice", "permanent"),
            Event::Step => {
                let whose = match (&self.player, &self.subject) {
                    (Filter::Any, Filter::Any) => "any".into(),
                    (Filter::Is(Selector::You), Filter::Any) => "your".into(),
                    (who, Filter::Any) | (_, who) => {
                        format!("{}'s", nouns::one(who, "player", scene))
                    }
                };
                return format!("the beginning of {whose} {}", self.steps.words(scene));
            }
            Event::Moves => format!("{} {}", subject("thing"), self.movement(scene)),
            Event::Damages => format!("{} deals {}", subject("source"), self.damage.words(scene)),
            Event::Damaged => format!("{} takes {}", subject("thing"), self.damage.words(scene)),
            Event::Announced => format!("{} does \"{}\"", subject("thing"), self.action),
            event => {
                let from =
                    only_if(!self.from.is_empty(), format!("from {}", self.from.words(scene)));
                format!("{} {} {from}", subject("thing"), event.words(scene))
            }
        };
        let player = format!("(player: {})", nouns::one(&self.player, "player", scene));
        joined([plain, only_if(self.player != Filter::Any, player)], " ")
    }

    fn movement(&self, scene: Scene) -> String {
        let zones = |zones: Zones| match zones {
            _ if zones.is_empty() => "anywhere".into(),
            Zones::EXILE => "exile".into(),
            _ => format!("the {}", zones.words(scene)),
        };
        match (self.from, self.to) {
            (Zones::BATTLEFIELD, Zones::GRAVEYARD) => "dies".into(),
            (from, to) if to.is_empty() => format!("leaves {}", zones(from)),
            (from, to) => format!("goes from {} to {}", zones(from), zones(to)),
        }
    }
}

impl Words for Trigger {
    fn words(&self, scene: Scene) -> String {
        let link = match self.event {
            Event::Damages => "to",
            Event::Attacks | Event::Blocks => "",
            _ => "by",
        };
        let other = format!("{link} {}", nouns::one(&self.other, "thing", scene));
        let details = [
            self.counter.words(scene),
            self.marks.words(scene),
            only_if(self.by_spell, "by a spell"),
            self.per.words(scene),
            provided("while", &self.when, scene).replace("that much", "the event's number"),
        ];
        let details = joined(details, "; ");
        let details = only_if(!details.is_empty(), format!("({details})"));
        joined([self.happening(scene), only_if(self.other != Filter::Any, other), details], " ")
    }
}

impl Words for Triggered {
    fn words(&self, scene: Scene) -> String {
        let is_own = |on: &Trigger| nouns::requires(&on.subject, &Filter::Is(Selector::This));
        let opening = match self.on.first().map(|on| on.event) {
            Some(Event::Step) => "at",
            Some(Event::Enters | Event::Moves) if self.on.iter().all(is_own) => "when",
            _ => "whenever",
        };
        let is_buried = self.zone == Zones::GRAVEYARD;
        let scene =
            Scene { is_buried, this: if is_buried { "this card" } else { scene.this }, ..scene };
        let terms = [
            only_if(!self.zone.is_empty(), format!("works in the {}", self.zone.words(scene))),
            self.frequency.words(scene),
            only_if(self.optional, "optional"),
        ];
        let terms = joined(terms, "; ");
        let terms = only_if(!terms.is_empty(), format!("({terms})"));
        let head = format!("{opening} {} {terms}", listed(each(&self.on, scene), "or"));
        joined([head, provided("if", &self.when, scene), self.body.words(scene)], ", ")
    }
}
