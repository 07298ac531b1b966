//! Phase's actions as the protocol's options.

use serde_json::Value;

use super::frames::{Snapshot, tag};
use super::mana;
use super::plays::Reply;
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, plain_text, sacrifice_cost, symbols_after};
use crate::engines::board::Board;
use crate::engines::dialogue::Offer;
use crate::engines::json::{list, text};
use crate::engines::optional_costs::is_impossible;
use crate::engines::steps::mode_option;
use crate::protocol::{Action, Block, Card, Choice, Player, State, Via};

pub struct Translator<'a> {
    snapshot: &'a Snapshot,
    seat: u8,
    board: &'a Board,
    state: &'a State,
    mana: Mana,
}

impl<'a> Translator<'a> {
    pub fn new(snapshot: &'a Snapshot, seat: u8, board: &'a Board, state: &'a State) -> Self {
        Self { snapshot, seat, board, state, mana: Mana::of(state) }
    }

    /// None for an action that is better not offered, and two for a spell with two costs.
    pub fn offers(&self, action: &Value) -> Vec<Offer<Reply>> {
        if tag(action) == "CastSpell" {
            return self.casts(action);
        }
        Vec::from_iter(self.option(action).map(|option| Offer::new(option, Reply::new(action))))
    }

    fn prompt(&self) -> &Value {
        &self.snapshot.waiting_for.data
    }

    fn card(&self, id: &Value) -> Card {
        self.board.card(&id.to_string())
    }

    fn card_option(&self, action: Action, id: &Value) -> Choice {
        Choice::with_card(action, self.board.label_with_marks(&id.to_string()))
    }

    fn option(&self, action: &Value) -> Option<Choice> {
        let data = &action["data"];
        Some(match tag(action) {
            "PassPriority" => Choice::new(Action::Pass),
            "Concede" => Choice::new(Action::Concede),
            "MulliganDecision" if data["choice"]["type"] == "Keep" => Choice::new(Action::Keep),
            "MulliganDecision" if data["choice"]["type"] == "Mulligan" => {
                Choice::new(Action::Mulligan)
            }
            "PlayLand" => self.card_option(Action::PlayLand, &data["object_id"]),
            "ActivateAbility" => self.activation(data),
            "ChooseTarget" => self.target(&data["target"]),
            "DecideOptionalEffect" if data["accept"] == true && self.has_nothing_to_pay_with() => {
                return None;
            }
            "DecideOptionalEffect" => yes_or_no(data["accept"] == true),
            // Phase offers the plain yes and no beside these.
            "DecideOptionalEffectAndRemember" => return None,
            "PayUnlessCost" => yes_or_no(data["pay"] == true),
            "DecideOptionalCost" => {
                let pays = data["pay"] == true;
                yes_or_no(pays).with_unpayable(self.optional_cost_falls_short(pays))
            }
            "CastSpellAsMadness" | "CastSpellAsMiracle" => {
                let cost = self.prompt().get("cost").unwrap_or(&self.prompt()["kind"]["cost"]);
                yes_or_no(true).with_unpayable(self.mana.falls_short(&mana::symbols_of(cost)))
            }
            "ChooseBranch" => self.branch(data["index"].as_u64()? as usize)?,
            "SelectModes" => self.modes(&data["indices"]),
            "ChooseX" => self.x(&data["value"]),
            "DeclareAttackers" => self.attack(list(&data["attacks"])),
            "DeclareBlockers" => self.block(list(&data["assignments"])),
            unknown => Choice::new(Action::Other(snake_case(unknown))),
        })
    }

    /// For a prompt such as "You may discard a card or sacrifice a land."
    fn has_nothing_to_pay_with(&self) -> bool {
        let offer = text(&self.prompt()["description"]).strip_prefix("You may ");
        let Some((costs, _)) = offer.and_then(|text| text.split_once('.')) else { return false };
        costs.split(" or ").all(|cost| is_impossible(cost, self.state))
    }

    /// An impossible branch is left out, unless all of them are: the player has to choose one.
    fn branch(&self, index: usize) -> Option<Choice> {
        let branches = &self.prompt()["branch_descriptions"];
        let Some(description) = branches[index].as_str() else {
            return Some(mode_option(&format!("mode {index}")));
        };
        let is_possible = |branch| !is_impossible(branch, self.state);
        let any_is_possible = list(branches).iter().filter_map(Value::as_str).any(is_possible);
        (is_possible(description) || !any_is_possible).then(|| mode_option(description))
    }

    /// Phase lists each combination of modes as an action.
    fn modes(&self, indices: &Value) -> Choice {
        let descriptions = &self.prompt()["modal"]["mode_descriptions"];
        let description = |index: &Value| descriptions[index.as_u64()? as usize].as_str();
        match list(indices).iter().map(description).collect::<Option<Vec<_>>>() {
            Some(lines) => mode_option(&lines.join("\n")),
            None => mode_option(&format!("mode {indices}")),
        }
    }

    fn x(&self, value: &Value) -> Choice {
        let mut choice = Choice::new(Action::Number);
        choice.value = value.as_i64();
        choice.unpayable = self.mana.falls_short(&format!("{}{{{value}}}", self.pending_cost()));
        choice
    }

    /// Each pair is an attacker and what it attacks.
    fn attack(&self, pairs: &[Value]) -> Choice {
        let mut attackers: Vec<Card> = pairs.iter().map(|pair| self.card(&pair[0])).collect();
        // Phase lists them by object id, which would give away their order in the deck list.
        attackers.sort_by_key(|card| card.id.as_ref().and_then(Value::as_u64));
        Choice::new(Action::Attack).with_attackers(attackers)
    }

    fn block(&self, pairs: &[Value]) -> Choice {
        let block =
            |pair: &Value| Block { blocker: self.card(&pair[0]), attacker: self.card(&pair[1]) };
        Choice::new(Action::Block).with_blocks(pairs.iter().map(block).collect())
    }

    fn activation(&self, data: &Value) -> Choice {
        let id = &data["source_id"];
        let card = self.card(id);
        let mut hand = self.snapshot.player(self.seat).into_iter().flat_map(|own| &own.hand);
        if hand.any(|object| *id == object.object_id) && card.says("plot {") {
            return self.card_option(Action::Plot, id);
        }
        let mut choice = self.card_option(Action::Activate, id);
        let abilities = card.text().lines().filter(|line| line.contains(": ")).count();
        if abilities > 1 {
            choice.value = data["ability_index"].as_i64();
        }
        choice
    }

    /// An action with no target ends a choice of up to so many.
    fn target(&self, target: &Value) -> Choice {
        let side = |seat| if seat == self.seat { Player::Own } else { Player::Opponent };
        if let Some(seat) = target["Player"].as_u64() {
            return Choice::new(Action::Target).with_player(Some(side(seat as u8)));
        }
        let Some(id) = target["Object"].as_u64() else { return Choice::new(Action::Done) };
        let mut card = self.card(&target["Object"]);
        card.controller = self.snapshot.object(id).map(|object| side(object.controller));
        Choice::with_card(Action::Target, card)
    }

    /// Phase offers a spell once and asks later which cost to pay. A pilot chooses both at once.
    fn casts(&self, action: &Value) -> Vec<Offer<Reply>> {
        let id = &action["data"]["object_id"];
        let card = self.card(id);
        let rules = plain_text(card.text());
        let mut graveyards = self.snapshot.players.iter().flat_map(|player| &player.graveyard);
        let is_flashback =
            rules.contains("flashback") && graveyards.any(|object| *id == object.object_id);
        let via = if is_flashback { Some(Via::Flashback) } else { card.plotted.map(|_| Via::Plot) };
        let is_from_hand = via.is_none();

        // Phase offers such a spell even when nothing would be left to discard, then rejects it.
        let needs_discard = rules.contains("additional cost to cast this spell, discard a card.");
        if needs_discard && self.state.hand.len() <= usize::from(is_from_hand) {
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
        choice.via = via;
        choice.unpayable = self.mana.falls_short(&(cost + surcharge));
        vec![Offer::new(choice, Reply::new(action))]
    }

    /// For a spell such as Fireblast. Phase offers it only if one of its costs can be paid.
    fn casts_for_either_cost(&self, action: &Value, card: &Card, price: &str) -> Vec<Offer<Reply>> {
        let offer = |is_alternative: bool| {
            let mut choice = self.card_option(Action::Cast, &action["data"]["object_id"]);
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

    fn pending_cost(&self) -> String {
        self.snapshot.pending_play().map_or(String::new(), |play| mana::symbols_of(&play["cost"]))
    }

    /// Paying takes a kicker, or the first of two costs. Declining takes the second.
    fn optional_cost_falls_short(&self, pays: bool) -> bool {
        let cost = &self.prompt()["cost"];
        let taken = if cost["type"] == "Choice" {
            &cost["data"][usize::from(!pays)]
        } else if pays {
            cost
        } else {
            return false;
        };
        let extra = mana::first_within(taken).unwrap_or_default();
        self.mana.falls_short(&(self.pending_cost() + &extra))
    }
}

fn yes_or_no(yes: bool) -> Choice {
    Choice::new(if yes { Action::Yes } else { Action::No })
}

/// One of Phase's type names, in the style of the protocol's words.
pub fn snake_case(name: &str) -> String {
    let mut word = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && !word.is_empty() {
            word.push('_');
        }
        word.extend(letter.to_lowercase());
    }
    word
}
