//! Phase's actions as the protocol's options.

use serde_json::Value;

use super::frames::{ManaCost, ObjectId};
use super::prompt::{Offer, Then, tag};
use super::view::View;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, plain_text, sacrifice_cost, symbols_after};
use crate::card_text::printed;
use crate::engines::optional_costs::is_impossible;
use crate::protocol::{Action, Block, Card, Choice, State, Via};

/// In the engine's order, with identical options given once.
pub fn offers(view: &View, state: &State, actions: &[&Value]) -> Vec<Offer> {
    Translator { view, state, mana: Mana::of(state) }.offers(actions)
}

struct Translator<'a> {
    view: &'a View<'a>,
    state: &'a State,
    mana: Mana,
}

impl Translator<'_> {
    fn offers(&self, actions: &[&Value]) -> Vec<Offer> {
        let mut offers: Vec<Offer> = Vec::new();
        for &action in actions {
            let translated = match tag(action) {
                "CastSpell" => self.casts(action),
                _ => self
                    .choice(action)
                    .map(|choice| Offer::send(choice, action))
                    .into_iter()
                    .collect(),
            };
            for offer in translated {
                let unreadable = matches!(offer.choice.action, Action::Other(_));
                if unreadable || !offers.iter().any(|other| other.choice == offer.choice) {
                    offers.push(offer);
                }
            }
        }
        offers
    }

    fn prompt(&self) -> &Value {
        &self.view.snapshot.waiting_for.data
    }

    fn card(&self, id: &Value) -> Card {
        self.view.card_by_id(id.as_u64().unwrap_or(ObjectId::MAX))
    }

    /// A card of a shipped deck needs only its name, as on the built-in table.
    fn about(&self, action: Action, id: &Value) -> Choice {
        let card = self.card(id);
        let creature = card.id.is_some();
        Choice::with_card(
            action,
            if creature || printed::find(&card.name).is_none() {
                card
            } else {
                Card::named(card.name)
            },
        )
    }

    /// `None` for an action that is better not offered.
    fn choice(&self, action: &Value) -> Option<Choice> {
        let data = &action["data"];
        let list = |field: &str| data[field].as_array().into_iter().flatten();
        let yes_or_no = |yes: bool| Choice::new(if yes { Action::Yes } else { Action::No });
        Some(match tag(action) {
            "PassPriority" => Choice::new(Action::Pass),
            "Concede" => Choice::new(Action::Concede),
            "MulliganDecision" if data["choice"]["type"] == "Keep" => Choice::new(Action::Keep),
            "MulliganDecision" if data["choice"]["type"] == "Mulligan" => {
                Choice::new(Action::Mulligan)
            }
            "PlayLand" => self.about(Action::PlayLand, &data["object_id"]),
            "ActivateAbility" => self.activation(data),
            "ChooseTarget" => self.target(&data["target"]),
            "DecideOptionalEffect" if data["accept"] == true && self.no_branch_is_possible() => {
                return None;
            }
            "DecideOptionalEffect" => yes_or_no(data["accept"] == true),
            // The plain yes and no are offered beside these.
            "DecideOptionalEffectAndRemember" => return None,
            "PayUnlessCost" => yes_or_no(data["pay"] == true),
            "DecideOptionalCost" => {
                let pay = data["pay"] == true;
                yes_or_no(pay).with_unpayable(self.optional_cost_falls_short(pay))
            }
            "CastSpellAsMadness" | "CastSpellAsMiracle" => {
                let cost = self.prompt().get("cost").unwrap_or(&self.prompt()["kind"]["cost"]);
                yes_or_no(true).with_unpayable(self.mana.falls_short(&ManaCost::of(cost).symbols()))
            }
            "ChooseBranch" => {
                let text =
                    self.prompt()["branch_descriptions"][data["index"].as_u64()? as usize].as_str();
                // Where the player must choose, and can do neither, either will do.
                let branches =
                    self.prompt()["branch_descriptions"].as_array().into_iter().flatten();
                let any_possible = branches
                    .filter_map(Value::as_str)
                    .any(|branch| !is_impossible(branch, self.state));
                if any_possible && text.is_some_and(|branch| is_impossible(branch, self.state)) {
                    return None;
                }
                mode(text.map(str::to_owned), &data["index"])
            }
            "SelectModes" => {
                let descriptions = &self.prompt()["modal"]["mode_descriptions"];
                let texts =
                    list("indices").map(|index| descriptions[index.as_u64()? as usize].as_str());
                mode(
                    texts.collect::<Option<Vec<_>>>().map(|texts| texts.join("\n")),
                    &data["indices"],
                )
            }
            "ChooseX" => {
                let cost = format!("{}{{{}}}", self.pending_cost(), data["value"]);
                Choice::new(Action::Number)
                    .with_value(data["value"].as_i64())
                    .with_unpayable(self.mana.falls_short(&cost))
            }
            "DeclareAttackers" => {
                let mut attackers: Vec<Card> =
                    list("attacks").map(|pair| self.card(&pair[0])).collect();
                // Phase lists them by object id, which follows the deck list.
                attackers.sort_by_key(|card| card.id.as_ref().and_then(Value::as_u64));
                Choice::new(Action::Attack).with_attackers(attackers)
            }
            "DeclareBlockers" => {
                let block = |pair: &Value| Block {
                    blocker: self.card(&pair[0]),
                    attacker: self.card(&pair[1]),
                };
                Choice::new(Action::Block).with_blocks(list("assignments").map(block).collect())
            }
            other => Choice::new(Action::Other(snake_case(other))),
        })
    }

    fn no_branch_is_possible(&self) -> bool {
        let offer =
            self.prompt()["description"].as_str().and_then(|text| text.strip_prefix("You may "));
        let branches =
            offer.and_then(|text| text.split_once('.')).map(|(sentence, _)| sentence.split(" or "));
        branches
            .is_some_and(|mut branches| branches.all(|branch| is_impossible(branch, self.state)))
    }

    fn activation(&self, data: &Value) -> Choice {
        let card = self.card(&data["source_id"]);
        let in_hand =
            self.view.snapshot.player(self.view.seat).is_some_and(|own| {
                own.hand.iter().any(|object| data["source_id"] == object.object_id)
            });
        if in_hand && card.says("plot {") {
            return self.about(Action::Plot, &data["source_id"]);
        }
        // The index tells apart the abilities of a card that has several.
        let several = card.text().lines().filter(|line| line.contains(": ")).count() > 1;
        self.about(Action::Activate, &data["source_id"])
            .with_value(data["ability_index"].as_i64().filter(|_| several))
    }

    fn target(&self, target: &Value) -> Choice {
        if let Some(seat) = target["Player"].as_u64() {
            return Choice::new(Action::Target).with_player(Some(self.view.player(seat as u8)));
        }
        let Some(id) = target["Object"].as_u64() else { return Choice::new(Action::Done) };
        let controller = self.view.object(id).map(|object| self.view.player(object.controller));
        Choice::with_card(Action::Target, self.view.card_by_id(id).with_controller(controller))
    }

    /// Phase offers a spell once and asks for its cost later. Here each way to cast it is an option.
    fn casts(&self, action: &Value) -> Vec<Offer> {
        let id = &action["data"]["object_id"];
        let (card, snapshot) = (self.card(id), self.view.snapshot);
        let text = plain_text(card.text());
        let mut graveyards = snapshot.players.iter().flat_map(|player| &player.graveyard);
        let flashback =
            text.contains("flashback") && graveyards.any(|object| *id == object.object_id);
        let via = if flashback { Some(Via::Flashback) } else { card.plotted.map(|_| Via::Plot) };
        let own_place_in_hand = usize::from(via.is_none());
        if text.contains("additional cost to cast this spell, discard a card.")
            && self.state.hand.len() <= own_place_in_hand
        {
            return Vec::new();
        }
        let cost = match via {
            Some(Via::Flashback) => symbols_after(card.text(), "Flashback ").to_owned(),
            Some(_) => String::new(),
            None => snapshot
                .spell_costs
                .get(&id.to_string())
                .map_or_else(|| card.cost().to_owned(), ManaCost::symbols),
        };
        let offer = |via, alternative, unpayable| Offer {
            choice: self.about(Action::Cast, id).with_via(via).with_unpayable(unpayable),
            then: Then::Send { action: action.clone(), alternative },
        };
        if let (Some((price, _)), None) =
            (text.split_once(" rather than pay this spell's mana cost"), &via)
        {
            let by_mana = self.mana.covers(card.cost());
            let alternative = (!by_mana || self.can_sacrifice(price))
                .then(|| offer(Some(Via::Alternative), Some(true), false));
            return alternative
                .into_iter()
                .chain(by_mana.then(|| offer(None, Some(false), false)))
                .collect();
        }
        let surcharge = symbols_after(card.text(), " or pay ");
        vec![offer(via, None, self.mana.falls_short(&format!("{cost}{surcharge}")))]
    }

    /// For a price such as `you may sacrifice two mountains`. Any other price is left to the engine.
    fn can_sacrifice(&self, price: &str) -> bool {
        let Some((count, kind)) = sacrifice_cost(price) else { return true };
        self.state
            .battlefield
            .iter()
            .filter(|card| card.types().to_lowercase().contains(kind))
            .count()
            >= count
    }

    fn pending_cost(&self) -> String {
        self.view
            .snapshot
            .pending_play()
            .map_or(String::new(), |play| ManaCost::of(&play["cost"]).symbols())
    }

    /// Paying takes a kicker, or the first of two costs. Declining takes the second.
    fn optional_cost_falls_short(&self, pay: bool) -> bool {
        let cost = &self.prompt()["cost"];
        let taken = match (cost["type"] == "Choice", pay) {
            (true, _) => &cost["data"][usize::from(!pay)],
            (false, true) => cost,
            (false, false) => return false,
        };
        self.mana.falls_short(&(self.pending_cost() + &mana_within(taken).unwrap_or_default()))
    }
}

fn mode(text: Option<String>, index: &Value) -> Choice {
    Choice::new(Action::Mode)
        .with_text(Some(text.unwrap_or_else(|| format!("mode {index}")).into()))
}

/// The first mana cost at any depth of one of Phase's cost trees.
fn mana_within(cost: &Value) -> Option<String> {
    match cost {
        Value::Object(fields) if fields.contains_key("shards") => {
            Some(ManaCost::of(cost).symbols())
        }
        Value::Object(fields) => fields.values().find_map(mana_within),
        Value::Array(parts) => parts.iter().find_map(mana_within),
        _ => None,
    }
}

pub fn snake_case(word: &str) -> String {
    let spaced = word.chars().enumerate().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    });
    spaced.collect()
}
