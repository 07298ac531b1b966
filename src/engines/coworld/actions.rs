//! Phase's actions as the protocol's options.

use serde_json::Value;

use super::board::entry_id;
use super::catalog::{Reading, reading};
use super::frames::{Snapshot, side, tag};
use super::plays::Reply;
use super::shortfall;
use super::situation::Prompt;
use super::wording::{self, snake_case};
use crate::card_text::mana::Mana;
use crate::card_text::phase_cost;
use crate::engines::board::{Board, Object};
use crate::engines::cards::unmarked;
use crate::engines::dialogue::Offer;
use crate::engines::json::{list, text};
use crate::engines::optional_costs::is_impossible;
use crate::engines::steps::mode_option;
use crate::protocol::{Action, Block, Card, Choice, State};

pub struct Translator<'a> {
    pub snapshot: &'a Snapshot,
    pub board: &'a Board,
    pub state: &'a State,
    pub mana: Mana,
    pub takes_unlisted: bool,
    seat: u8,
}

impl<'a> Translator<'a> {
    pub fn new(prompt: &Prompt<'a>, board: &'a Board, state: &'a State) -> Self {
        let Prompt { snapshot, seat, takes_unlisted, .. } = *prompt;
        Self { snapshot, board, state, mana: Mana::of(state), takes_unlisted, seat }
    }

    /// None for an action that is better not offered, and two for a spell with two costs.
    pub fn offers(&self, action: &Value) -> Vec<Offer<Reply>> {
        let plays = if self.snapshot.is_priority() { self.plays(action) } else { None };
        plays.unwrap_or_else(|| {
            Vec::from_iter(self.option(action).map(|option| Offer::new(option, Reply::new(action))))
        })
    }

    /// The shim's Phase can pay with every source that it counts, and the host's cannot.
    pub fn falls_short(&self, cost: &str) -> bool {
        !self.takes_unlisted && self.mana.falls_short(cost)
    }

    fn prompt(&self) -> &Value {
        &self.snapshot.waiting_for.data
    }

    pub fn card(&self, id: &Value) -> Card {
        self.board.card(&id.to_string())
    }

    pub fn card_option(&self, action: Action, id: &Value) -> Choice {
        Choice::with_card(action, self.board.label_with_marks(&id.to_string()))
    }

    fn option(&self, action: &Value) -> Option<Choice> {
        let data = &action["data"];
        let field = |path| data.pointer(path).unwrap_or(&Value::Null);
        let done = || Choice::new(Action::Done);
        let in_words = || mode_option(&wording::of_action(action, self.snapshot));
        Some(match reading(tag(action)) {
            Some(Reading::Special) => return self.special_option(action),
            Some(Reading::YesNo(path)) => {
                let mut option = yes_or_no(*field(path) == true || field(path) == "Cast");
                option.card = data.get("object_id").map(|id| self.card(id));
                option.unpayable = tag(action) == "PayUnlessCost" && self.cannot_accept(&option);
                option
            }
            Some(Reading::Card(path)) if field(path).is_null() => done(),
            Some(Reading::Card(path)) => {
                Choice::with_card(Action::Choose, self.board.label(&field(path).to_string()))
            }
            Some(Reading::Player(path)) => {
                field(path).as_u64().map_or_else(done, |seat| self.player_target(seat))
            }
            Some(Reading::Number(path)) => {
                Choice::new(Action::Number).with_value(field(path).as_i64())
            }
            Some(Reading::Words) if data["choice"]["type"] == "Decline" => done(),
            Some(Reading::Words) => in_words(),
            Some(Reading::Done) => done(),
            Some(Reading::Cards(_) | Reading::NotOffered) | None => unread(action),
        })
    }

    fn special_option(&self, action: &Value) -> Option<Choice> {
        let data = &action["data"];
        Some(match tag(action) {
            "PassPriority" => Choice::new(Action::Pass),
            "Concede" => Choice::new(Action::Concede),
            "MulliganDecision" if data["choice"]["type"] == "Keep" => Choice::new(Action::Keep),
            "MulliganDecision" if data["choice"]["type"] == "Mulligan" => {
                Choice::new(Action::Mulligan)
            }
            "MulliganDecision" if data["choice"]["type"] == "UseSerumPowder" => {
                self.card_option(Action::Activate, &data["choice"]["data"]["object_id"])
            }
            "ChooseTarget" => self.target(&data["target"]),
            "Equip" => self.object_target(&data["target_id"]),
            "DecideOptionalEffect" if data["accept"] == true && self.has_nothing_to_pay_with() => {
                return None;
            }
            "DecideOptionalEffect" => {
                let option = yes_or_no(data["accept"] == true);
                let unpayable = self.cannot_accept(&option);
                option.with_unpayable(unpayable)
            }
            "DeclareShortcut" => yes_or_no(true),
            "DeclineShortcut" => yes_or_no(false),
            "DecideOptionalCost" => {
                let pays = data["pay"] == true;
                yes_or_no(pays).with_unpayable(self.optional_cost_falls_short(pays))
            }
            "CastSpellAsMadness" | "CastSpellAsMiracle" => {
                let cost = self.prompt().get("cost").unwrap_or(&self.prompt()["kind"]["cost"]);
                yes_or_no(true).with_unpayable(self.falls_short(&phase_cost::symbols_of(cost)))
            }
            "ChooseBranch" => self.branch(data["index"].as_u64()? as usize)?,
            "SelectModes" => self.modes(&data["indices"]),
            "ChooseX" => self.x(&data["value"]),
            "DeclareAttackers" => self.attack(list(&data["attacks"])),
            "DeclareBlockers" => self.block(list(&data["assignments"])),
            _ => match self.plays(action) {
                Some(mut plays) => plays.pop()?.choice,
                None => unread(action),
            },
        })
    }

    fn cannot_accept(&self, option: &Choice) -> bool {
        let accepts = option.action == Action::Yes;
        accepts && self.takes_unlisted && shortfall::is_sure(self.prompt(), self.state)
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
            Some(lines) => mode_option(&self.with_sources_name(&lines.join("\n"))),
            None => mode_option(&format!("mode {indices}")),
        }
    }

    /// Phase writes `~` for the card itself. The tournament's decks keep that, as `rules` knows it.
    fn with_sources_name(&self, text: &str) -> String {
        let source = self.state.source.as_ref().filter(|_| self.takes_unlisted);
        source.map_or_else(|| text.to_owned(), |source| text.replace('~', &source.name))
    }

    fn x(&self, value: &Value) -> Choice {
        let mut choice = Choice::new(Action::Number);
        choice.value = value.as_i64();
        choice.unpayable = self.falls_short(&format!("{}{{{value}}}", self.pending_cost()));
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

    /// An action with no target ends a choice of up to so many.
    fn target(&self, target: &Value) -> Choice {
        match (target["Player"].as_u64(), target.get("Object")) {
            (Some(seat), _) => self.player_target(seat),
            (None, Some(id)) => self.object_target(id),
            (None, None) => Choice::new(Action::Done),
        }
    }

    fn player_target(&self, seat: u64) -> Choice {
        Choice::new(Action::Target).with_player(Some(side(seat as u8, self.seat)))
    }

    pub fn object_target(&self, id: &Value) -> Choice {
        let place = self.snapshot.stack.iter().position(|entry| *id == entry.id);
        if let Some(entry) = place.and_then(|place| self.board.object(&entry_id(place))) {
            let card = unmarked(&entry.card).with_id(entry.card.id.clone());
            let card = card.with_ability(entry.card.ability);
            return Choice::with_card(
                Action::Target,
                card.with_controller(Some(entry.controller())),
            );
        }
        let in_view = id.as_u64().and_then(|id| self.snapshot.object(id));
        let controller = in_view.map(|object| side(object.controller, self.seat));
        let controller =
            controller.or_else(|| self.board.object(&id.to_string()).map(Object::controller));
        Choice::with_card(Action::Target, self.card(id).with_controller(controller))
    }

    fn pending_cost(&self) -> String {
        self.snapshot
            .pending_play()
            .map_or(String::new(), |play| phase_cost::symbols_of(&play["cost"]))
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
        let extra = phase_cost::first_within(taken).unwrap_or_default();
        self.falls_short(&(self.pending_cost() + &extra))
    }
}

fn yes_or_no(yes: bool) -> Choice {
    Choice::new(if yes { Action::Yes } else { Action::No })
}

fn unread(action: &Value) -> Choice {
    Choice::new(Action::Other(snake_case(tag(action))))
}
