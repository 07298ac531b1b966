//! A legal answer to each of Forge's prompts.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::frames::{CardView, Prompt};
use super::memory::Memory;
use super::payment;
use super::plays::{self, Play};
use crate::card_text::mana::Mana;
use crate::card_text::oracle::{CardFacts, mana_value, symbols_after};
use crate::deck::Goal;
use crate::engines::board::{Board, Zone};
use crate::engines::combat::{self, Attacker};
use crate::engines::dialogue::{Asked, Dialogue, Stop};
use crate::engines::json::{count, fields, list, text, texts};
use crate::engines::steps::{self, Mode, OptionalCosts};
use crate::protocol::Kind;

/// What earlier replies have settled about the prompts to come.
#[derive(Clone, Default)]
pub struct Intent {
    pub play: Option<Play>,
    /// The answer to "Pay …?", which follows a choice among optional costs.
    pay: Option<bool>,
    /// After Forge has tapped for mana: how many more of those taps may be undone.
    undoable_taps: Option<usize>,
}

struct Answerer<'a> {
    dialogue: &'a mut Dialogue,
    board: Board,
    memory: &'a Memory,
    prompt: &'a Prompt,
    before: &'a Intent,
    after: Intent,
}

/// The prompt's `output`, and what is then intended.
pub fn reply(
    dialogue: &mut Dialogue,
    memory: &Memory,
    prompt: &Prompt,
    intent: &Intent,
) -> Asked<(Value, Intent)> {
    let after = Intent { play: intent.play.clone(), ..Intent::default() };
    let mut answerer =
        Answerer { dialogue, board: memory.board(), memory, prompt, before: intent, after };
    answerer.set_the_scene();
    Ok((answerer.output()?, answerer.after))
}

impl Answerer<'_> {
    fn set_the_scene(&mut self) {
        let shown = list(&self.prompt.input["cards"])
            .iter()
            .filter_map(|card| CardView::deserialize(card).ok());
        for card in shown.chain(self.prompt.source_card.clone()) {
            self.board.show(&card.id, &card.to_card(&self.memory.player));
        }
        if self.prompt.kind() != "chooseAction" {
            let top = self.board.objects_in(Zone::Stack).next_back().map(|top| top.id.clone());
            if let Some(source) =
                self.prompt.source_card.as_ref().map(|card| card.id.clone()).or(top)
            {
                self.board.set_source(&source);
            }
            self.board.facts.mana_due = mana_value(self.unpaid());
        }
    }

    fn output(&mut self) -> Asked<Value> {
        let input = &self.prompt.input;
        Ok(match self.prompt.kind() {
            "diceRolled" => json!({"type": "diceRolledAcknowledged"}),
            "revealCards" => json!({"type": "revealCardsAcknowledged"}),
            "mulligan" => {
                json!({"type": "mulliganDecision", "keep": steps::keep_hand(self.dialogue, &self.board)?})
            }
            "mulliganPutBack" => {
                let (hand, due) = (texts(&input["handCardIds"]), count(&input["count"]));
                let cards =
                    steps::cards(self.dialogue, &self.board, &Kind::Bottom, &hand, due..=due)?;
                json!({"type": "mulliganPutBackDecision", "cardIds": cards})
            }
            "chooseAction" => {
                self.after.play = plays::choose(
                    self.dialogue,
                    &self.board,
                    &self.memory.view,
                    list(&input["actions"]),
                )?;
                match &self.after.play {
                    Some(play) => json!({"type": "act", "actionId": play.action["id"]}),
                    None => json!({"type": "pass", "exhaustStack": false}),
                }
            }
            "payManaCost" => self.payment(),
            "chooseAttackers" => {
                json!({"type": "declareAttackers", "assignments": self.attacks()?})
            }
            "chooseBlockers" => json!({"type": "declareBlockers", "assignments": self.blocks()?}),
            "chooseBoardTargets" => self.board_targets()?,
            "chooseBoolean" => json!({"type": "decision", "value": self.yes_or_no()?}),
            "chooseFromSelection" => {
                json!({"type": "selectionDecision", "chosenIndices": self.selection()?})
            }
            "chooseCards" => {
                let kind = steps::selection_kind(&format!(
                    "{} {}",
                    self.title(),
                    input["presentation"]["description"]
                ));
                // The player has said yes already, and Forge lets that be taken back.
                let is_promised =
                    kind == Kind::Discard && self.board.source_text().contains(steps::MAY_DISCARD);
                let least = count(&input["min"]).max(is_promised.into());
                let (cards, range) = (fields(&input["cards"], "id"), least..=count(&input["max"]));
                let chosen = steps::cards(self.dialogue, &self.board, &kind, &cards, range)?;
                json!({"type": "chooseCardsDecision", "chosenCardIds": chosen})
            }
            "chooseNumber" => json!({"type": "numberDecision", "chosenNumber": self.number()?}),
            "chooseColor" => json!({"type": "colorDecision", "chosenColors": self.colors()?}),
            "scry" => json!({"type": "scryDecision", "zoneCardIds": self.scry()?}),
            "reorder" => {
                // The first resolves first. Madness goes last, so that it is decided when the most is known.
                let mut items: Vec<&Value> = list(&input["items"]).iter().collect();
                items.sort_by_key(|item| text(&item["oracle"]).contains("Madness"));
                json!({"type": "reorderDecision", "orderedIds": items.iter().map(|item| &item["id"]).collect::<Vec<_>>()})
            }
            "chooseDamageAssignmentOrder" => {
                let mut blockers = texts(&input["blockerIds"]);
                blockers.sort_by_key(|id| self.damage_to_kill(id));
                json!({"type": "damageAssignmentOrderDecision", "orderedBlockerIds": blockers})
            }
            "chooseCombatDamageAssignment" => {
                json!({"type": "combatDamageAssignmentDecision", "assignments": self.combat_damage()})
            }
            _ => return Err(Stop::DeadEnd),
        })
    }

    fn title(&self) -> &str {
        text(&self.prompt.input["presentation"]["title"])
    }

    fn unpaid(&self) -> &str {
        self.before.play.as_ref().map_or("", |play| &play.unpaid)
    }

    fn payment(&mut self) -> Value {
        let input = &self.prompt.input;
        let by_hand =
            self.dialogue.deck_goal() == Some(Goal::Tron) && self.before.undoable_taps.is_none();
        let (output, undoable_taps) =
            match payment::next_tap(input, &self.board.facts.mana_pool).filter(|_| by_hand) {
                Some(tap) => (tap, None),
                None => payment::automatic(input, self.before.undoable_taps),
            };
        self.after.undoable_taps = undoable_taps;
        self.after.play.iter_mut().for_each(|play| play.unpaid.clear());
        output
    }

    fn attacks(&mut self) -> Asked<Vec<Value>> {
        let options = list(&self.prompt.input["attackers"]);
        let able = options.iter().filter(|option| !list(&option["validTargetIds"]).is_empty());
        let id = |option: &Value| text(&option["attackerId"]).to_owned();
        let required: Vec<String> =
            able.clone().filter(|option| option["mustAttack"] == true).map(id).collect();
        let declared = combat::attackers(
            self.dialogue,
            &self.board,
            &able.clone().map(id).collect::<Vec<_>>(),
            &required,
        )?;
        let assignment = |option: &Value| {
            let targets = list(&option["validTargetIds"]);
            let opponent = targets.iter().find(|target| text(target) == self.board.opponent_id);
            json!({"attackerId": option["attackerId"], "targetId": opponent.or(targets.first())})
        };
        Ok(able.filter(|option| declared.contains(&id(option))).map(assignment).collect())
    }

    fn blocks(&mut self) -> Asked<Vec<Value>> {
        let attacker = |option: &Value| Attacker {
            id: text(&option["attackerId"]).to_owned(),
            blockers: texts(&option["validBlockerIds"]),
            fewest_blockers: count(&option["minBlockers"]),
            most_blockers: option["maxBlockers"].as_u64().map_or(usize::MAX, |most| most as usize),
        };
        let attackers: Vec<Attacker> =
            list(&self.prompt.input["attackers"]).iter().map(attacker).collect();
        let pairs = combat::blocks(self.dialogue, &self.board, &attackers, &[])?;
        Ok(pairs
            .iter()
            .map(|(blocker, attacker)| json!({"blockerId": blocker, "attackerId": attacker}))
            .collect())
    }

    /// Forge takes one pick per reply, and asks again for the next.
    fn board_targets(&mut self) -> Asked<Value> {
        let input = &self.prompt.input;
        let candidates = list(&input["candidates"]);
        let on_board = |candidate: &Value| {
            let (id, view) = (text(&candidate["id"]), &self.memory.view);
            view.stack
                .iter()
                .find(|entry| entry.id == id && view.is_spell(entry))
                .map_or(id, |entry| &entry.source_id)
                .to_owned()
        };
        let ids: Vec<String> = candidates.iter().map(on_board).collect();
        let needed = usize::from(count(&input["chosenTargets"]) < count(&input["minTargets"]));
        if ids.len() < needed && input["cancellable"] == true {
            return Ok(json!({"type": "cancel"}));
        }
        let chosen = if input["intent"] == "sacrifice"
            && ids.iter().all(|id| self.board.player(id).is_none())
        {
            steps::cards(self.dialogue, &self.board, &Kind::Sacrifice, &ids, needed..=1)?
        } else {
            let may_cancel = input["cancellable"] == true && self.before.play.is_some();
            match steps::targets(
                self.dialogue,
                &self.board,
                &ids,
                needed.min(ids.len())..=1,
                may_cancel,
            ) {
                Err(Stop::Cancelled) => return Ok(json!({"type": "cancel"})),
                chosen => chosen?,
            }
        };
        let chosen = candidates
            .iter()
            .zip(&ids)
            .filter(|(_, id)| chosen.contains(id))
            .map(|(candidate, _)| candidate);
        Ok(json!({"type": "boardTargets", "chosen": chosen.collect::<Vec<_>>()}))
    }

    /// These prompts differ only by their English.
    fn yes_or_no(&mut self) -> Asked<bool> {
        if let Some(pay) = self.before.pay.filter(|_| self.prompt.input["confirmLabel"] == "Pay") {
            return Ok(pay);
        }
        if self.before.play.as_ref().is_some_and(|play| play.has_cost(self.title(), &self.board)) {
            return Ok(true);
        }
        let trigger =
            self.memory.view.stack.last().filter(|top| top.text.starts_with("Play Madness"));
        let Some(trigger) = trigger.filter(|_| self.title().starts_with("Do you want to play"))
        else {
            let is_impossible = self.board.source_text().contains(steps::MAY_DISCARD)
                && self.board.state().hand.is_empty();
            return Ok(
                !is_impossible && steps::yes_or_no(self.dialogue, &self.board, Kind::Confirm)?
            );
        };
        // The resolving trigger is the question itself.
        self.board.move_to(&trigger.id, Zone::Elsewhere);
        let card = self.board.card(&trigger.source_id);
        let cast = steps::madness(self.dialogue, &self.board, &card)?;
        let unpaid = symbols_after(card.text(), "Madness ").to_owned();
        self.after.play = cast.then(|| Play { unpaid, ..Play::default() });
        Ok(cast)
    }

    fn selection(&mut self) -> Asked<Vec<usize>> {
        let input = &self.prompt.input;
        let options = list(&input["options"]);
        if let Some(costs) =
            OptionalCosts::among(options.iter().map(|option| text(&option["label"])), &self.board)
        {
            // Forge wants a mode even from a player who will not pay, and asks about that next.
            let chosen = costs.choose(self.dialogue, &self.board)?;
            self.after.pay = Some(chosen.is_some());
            return Ok(vec![chosen.unwrap_or(0)]);
        }
        if let ([gift], Some(play)) = (options, &self.before.play)
            && text(&gift["label"]).starts_with("Promise Gift")
        {
            // The card has not left the hand yet, so its entry on the stack looks like an ability.
            let card = text(&play.action["cardId"]);
            let entries = self.memory.view.stack.iter().filter(|entry| entry.source_id == card);
            entries.for_each(|entry| self.board.move_to(&entry.id, Zone::Elsewhere));
            self.board.move_to(card, Zone::Stack);
            self.board.set_source(card);
            return Ok(if steps::promise_gift(self.dialogue, &self.board)? {
                vec![0]
            } else {
                Vec::new()
            });
        }
        let mode = |option: &Value| Mode {
            text: text(&option["label"]).to_owned(),
            weight: count(&option["weight"]),
            repeatable: option["canRepeat"] == true,
        };
        // Forge offers a kicker that the player cannot pay for.
        let (mana, least) = (Mana::of(&self.board.state()), count(&input["minTotal"]));
        let surcharge = |index: usize| symbols_after(text(&options[index]["label"]), "– ");
        let payable = |&index: &usize| {
            least > 0
                || surcharge(index).is_empty()
                || mana.may_cover(&[self.unpaid(), surcharge(index)].concat())
        };
        let open: Vec<usize> = (0..options.len()).filter(payable).collect();
        let modes: Vec<Mode> = open.iter().map(|&index| mode(&options[index])).collect();
        let picked =
            steps::modes(self.dialogue, &self.board, &modes, least..=count(&input["maxTotal"]))?;
        Ok(picked.into_iter().map(|place| open[place]).collect())
    }

    /// Forge asks how often to pay a cost such as offspring's, whatever mana there is.
    fn number(&mut self) -> Asked<i64> {
        let [min, max] = ["min", "max"].map(|bound| self.prompt.input[bound].as_i64().unwrap_or(0));
        let (mana, price) = (Mana::of(&self.board.state()), symbols_after(self.title(), "? "));
        let payable = |times: &i64| {
            mana.may_cover(&(self.unpaid().to_owned() + &price.repeat(*times as usize)))
        };
        let most = match price {
            "" => max,
            _ => (1..=max.min(steps::MOST_NUMBERS)).take_while(payable).last().unwrap_or(0),
        };
        steps::number(self.dialogue, &self.board, min..=most.max(min))
    }

    fn colors(&mut self) -> Asked<BTreeMap<String, u32>> {
        let input = &self.prompt.input;
        let mode = |color| Mode { repeatable: input["repeatAllowed"] == true, ..Mode::once(color) };
        let modes: Vec<Mode> = texts(&input["validColors"]).into_iter().map(mode).collect();
        let (amount, mut chosen) = (count(&input["amount"]), BTreeMap::new());
        for index in steps::modes(self.dialogue, &self.board, &modes, amount..=amount)? {
            *chosen.entry(modes[index].text.clone()).or_default() += 1;
        }
        Ok(chosen)
    }

    /// The pilot picks the cards for each zone after the first, and the rest go to the first.
    fn scry(&mut self) -> Asked<Vec<Vec<String>>> {
        let mut piles = vec![fields(&self.prompt.input["cards"], "id")];
        for zone in list(&self.prompt.input["zones"]).iter().skip(1) {
            let kind =
                if zone == "hand" || zone == "libraryTop" { Kind::Select } else { Kind::Bottom };
            let pile =
                steps::cards(self.dialogue, &self.board, &kind, &piles[0], 0..=piles[0].len())?;
            piles[0].retain(|id| !pile.contains(id));
            piles.push(pile);
        }
        Ok(piles)
    }

    fn damage_to_kill(&self, id: &str) -> usize {
        let marked = self.memory.view.card(id).map_or(0, |card| card.damage);
        (self.board.card(id).size().1 - i64::from(marked)).max(0) as usize
    }

    /// Lethal damage to each blocker in turn. What is left tramples over, or goes to the last blocker.
    fn combat_damage(&self) -> Vec<Value> {
        let input = &self.prompt.input;
        let (mut left, mut shares) = (count(&input["totalDamage"]), Vec::new());
        let most_needed = if input["attackerHasDeathtouch"] == true { 1 } else { usize::MAX };
        for blocker in texts(&input["blockerIds"]) {
            let damage = self.damage_to_kill(&blocker).min(most_needed).min(left);
            left -= damage;
            shares.push((blocker, damage));
        }
        shares.extend(input["defenderId"].as_str().map(|defender| (defender.to_owned(), 0)));
        shares.last_mut().into_iter().for_each(|(_, damage)| *damage += left);
        shares.into_iter().map(|(id, damage)| json!({"assigneeId": id, "damage": damage})).collect()
    }
}
