//! The plays of a priority as options.

use serde_json::Value;

use super::actions::Translator;
use super::frames::tag;
use super::plays::{Reply, card_id};
use super::wording::spaced;
use crate::card_text::oracle::{CardFacts, plain_text, sacrifice_cost, symbols_after};
use crate::engines::board::Zone;
use crate::engines::dialogue::Offer;
use crate::engines::json::{count, text};
use crate::protocol::{Action, Card, Choice, Via};

/// Whether it is one of the plays that the Coworld baseline takes last.
pub fn is_special(action: &Value) -> bool {
    !matches!(tag(action), "PassPriority" | "PlayLand" | "CastSpell" | "ActivateAbility")
}

impl Translator<'_> {
    /// `None` for an action that is not a play.
    pub fn plays(&self, action: &Value) -> Option<Vec<Offer<Reply>>> {
        let id = card_id(action);
        let with_text =
            |action, text: String| self.card_option(action, id).with_text(Some(text.into()));
        let activate = |text: &str| with_text(Action::Activate, text.into());
        let cast_by =
            |text: &str| with_text(Action::Cast, text.into()).with_via(Some(Via::Alternative));
        let option = match tag(action) {
            "CastSpell" => return Some(self.casts(action)),
            "PlayLand" => self.with_zone(self.card_option(Action::PlayLand, id), id),
            "ActivateAbility" => self.activation(id, &action["data"]["ability_index"]),
            "CastSpellForFree" => cast_by("without paying its mana cost"),
            "CastSpellAsSneak" => cast_by("sneak"),
            "CastSpellAsWebSlinging" => cast_by("web-slinging"),
            "PlayFaceDown" => cast_by("face down"),
            "CastPreparedCopy" => activate("cast its prepared spell"),
            "ActivateNinjutsu" => activate("ninjutsu"),
            "CrewVehicle" => activate("crew"),
            "SaddleMount" => activate("saddle"),
            "ActivateStation" => activate("station"),
            "UnlockRoomDoor" => {
                activate(&format!("unlock its {} door", spaced(text(&action["data"]["door"]))))
            }
            "EndContinuousEffect" => {
                let source = Card::named(text(&action["data"]["source_name"]).to_owned());
                let option = Choice::with_card(Action::Activate, source);
                option.with_text(Some("pay to end its effect".into()))
            }
            name @ ("Equip" | "Foretell" | "TurnFaceUp" | "Transform") => activate(&spaced(name)),
            _ => return None,
        };
        Some(vec![Offer::new(option, Reply::new(action))])
    }

    fn zone_of(&self, id: &Value) -> Option<Zone> {
        self.board.object(&id.to_string()).map(|object| object.zone)
    }

    /// Tells a card in exile or a graveyard from its copy in the hand.
    fn with_zone(&self, option: Choice, id: &Value) -> Choice {
        match self.zone_of(id) {
            Some(Zone::Exile) => option.with_text(Some("from exile".into())),
            Some(Zone::Graveyard) => option.with_text(Some("from the graveyard".into())),
            _ => option,
        }
    }

    fn activation(&self, id: &Value, index: &Value) -> Choice {
        let card = self.card(id);
        if self.zone_of(id) == Some(Zone::Hand) && card.says("plot {") {
            return self.card_option(Action::Plot, id);
        }
        let mut choice = self.card_option(Action::Activate, id);
        let is_other_ability = |other: &Value| {
            tag(other) == "ActivateAbility"
                && other["data"]["ability_index"] != *index
                && self.card(card_id(other)).name == card.name
        };
        let abilities = card.text().lines().filter(|line| line.contains(": ")).count();
        if abilities > 1 || self.snapshot.legal_actions.iter().any(is_other_ability) {
            choice.value = index.as_i64();
        }
        if self.takes_unlisted {
            let object = id.as_u64().and_then(|id| self.snapshot.object(id));
            choice.text = object.and_then(|it| it.ability_text(count(index))).map(Into::into);
        }
        choice
    }

    /// Phase offers a spell once and asks later which cost to pay. A pilot chooses both at once.
    fn casts(&self, action: &Value) -> Vec<Offer<Reply>> {
        let id = card_id(action);
        let card = self.card(id);
        let rules = plain_text(card.text());
        let is_flashback = rules.contains("flashback") && self.zone_of(id) == Some(Zone::Graveyard);
        let via = if is_flashback { Some(Via::Flashback) } else { card.plotted.map(|_| Via::Plot) };
        let is_from_hand = via.is_none() && self.zone_of(id) == Some(Zone::Hand);
        if self.would_be_rejected(&rules, is_from_hand) {
            return Vec::new();
        }
        let alternative = rules.split_once(" rather than pay this spell's mana cost");
        if let Some((price, _)) = alternative.filter(|_| is_from_hand) {
            return self.casts_for_either_cost(action, &card, price);
        }
        let cost = match via {
            Some(Via::Flashback) => symbols_after(card.text(), "Flashback ").to_owned(),
            Some(_) => String::new(),
            None => match self.snapshot.spell_costs.get(&id.to_string()) {
                Some(adjusted) => adjusted.symbols(),
                None => card.cost().to_owned(),
            },
        };
        let surcharge = symbols_after(card.text(), " or pay ");
        let mut choice = self.card_option(Action::Cast, id);
        choice.unpayable = self.falls_short(&(cost + surcharge));
        let choice = if via.is_some() { choice.with_via(via) } else { self.with_zone(choice, id) };
        vec![Offer::new(choice, Reply::new(action))]
    }

    /// Phase lists some casts that lack what they need, and then rejects them.
    fn would_be_rejected(&self, rules: &str, is_from_hand: bool) -> bool {
        if rules.lines().any(|line| line.starts_with("counter target spell")) {
            return self.state.stack.iter().all(|entry| entry.ability)
                && !rules.contains("overload");
        }
        let Some((_, rest)) = rules.split_once("additional cost to cast this spell, ") else {
            return false;
        };
        let cost = rest.split('.').next().unwrap_or_default();
        let has = |kind: &str| {
            self.state.battlefield.iter().any(|card| card.types().to_lowercase().contains(kind))
        };
        match cost {
            "discard a card" => self.state.hand.len() <= usize::from(is_from_hand),
            "sacrifice an artifact or creature" => !has("artifact") && !has("creature"),
            "sacrifice an artifact" => !has("artifact"),
            "sacrifice a creature" => !has("creature"),
            "sacrifice a land" => !has("land"),
            _ => false,
        }
    }

    /// For a spell such as Fireblast. Phase offers it only if one of its costs can be paid.
    fn casts_for_either_cost(&self, action: &Value, card: &Card, price: &str) -> Vec<Offer<Reply>> {
        let offer = |is_alternative: bool| {
            let mut choice = self.card_option(Action::Cast, card_id(action));
            choice.via = is_alternative.then_some(Via::Alternative);
            let reply = Reply { action: action.clone(), pays_alternative: Some(is_alternative) };
            Offer::new(choice, reply)
        };
        if !self.mana.covers(card.cost()) {
            vec![offer(true)]
        } else if self.can_sacrifice(price) {
            vec![offer(true), offer(false)]
        } else {
            vec![offer(false)]
        }
    }

    /// For a price such as `you may sacrifice two mountains`. Any other is left to the engine.
    fn can_sacrifice(&self, price: &str) -> bool {
        let Some((count, kind)) = sacrifice_cost(price) else { return true };
        let fits = |card: &&Card| card.types().to_lowercase().contains(kind);
        self.state.battlefield.iter().filter(fits).count() >= count
    }
}
