//! A person's game in the page. Each call carries every step so far, and the game is played again
//! from the start, so that undoing and reloading need nothing here.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lists::{self, OpenedList};
use crate::arena::goldfish::play_in_simulator;
use crate::card_text::tron;
use crate::daemon::PilotFactory;
use crate::daemon::RecordedPilot;
use crate::goldfish_sim::cards::{CardId, Counts};
use crate::goldfish_sim::{self, Game, Moves, Setup};
use crate::pilot::Pilot;
use crate::protocol::{Decision, Request};

const MOST_STEPS: usize = 2000;

#[derive(Deserialize)]
pub struct Call {
    list: String,
    blanks: bool,
    draw: bool,
    /// `None` in paper mode, where the person has the library.
    seed: Option<u64>,
    steps: Vec<Step>,
    /// The pilot plays on from the last step.
    #[serde(default)]
    finish: bool,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
enum Step {
    Option(usize),
    /// In paper mode: the card that came off the library.
    Card(String),
}

enum Waiting {
    Choice(Moves),
    Card,
    Nothing,
}

struct PageGame<'a> {
    game: Game<'a>,
    is_paper: bool,
    history: Vec<Value>,
    expected_turn: Option<f32>,
    payoff: bool,
}

pub fn play(call: &Call, pilot: &mut RecordedPilot, pilots: &PilotFactory) -> Result<Value> {
    ensure!(call.steps.len() <= MOST_STEPS, "a game has at most {MOST_STEPS} steps");
    let OpenedList { deck, notes } = lists::open(&call.list, call.blanks, pilots)?;
    let setup = Setup::new(deck, !call.draw);
    let seed = call.seed.unwrap_or(0);
    let game = Game::new(&setup, seed);
    let mut page_game = PageGame {
        game,
        is_paper: call.seed.is_none(),
        history: Vec::new(),
        expected_turn: None,
        payoff: false,
    };
    pilot.begin("table", "builtin", Some(seed));
    let mut steps = Vec::new();
    let mut given = call.steps.iter().cloned();
    let mut view = loop {
        match (page_game.waiting(), given.next()) {
            (Waiting::Choice(moves), step @ (Some(Step::Option(_)) | None)) => {
                let request = page_game.game.request(&moves);
                let advice = page_game.advise(&request, pilot);
                let taken = match step {
                    Some(Step::Option(index)) => index,
                    _ if call.finish => advice.choice,
                    _ => {
                        let Request { kind, options, .. } = request;
                        let question = json!({"kind": kind, "options": options, "advice": advice});
                        break json!({"question": question});
                    }
                };
                page_game.take(&request, &advice, &moves, taken)?;
                steps.push(Step::Option(taken));
            }
            (Waiting::Card, Some(Step::Card(name))) => {
                page_game.reveal(&name)?;
                steps.push(Step::Card(name));
            }
            (Waiting::Card, None) => break json!({"reveal": page_game.wanted_card()}),
            (Waiting::Nothing, None) => {
                let pilot_turn = call.seed.map(|seed| play_in_simulator(&setup, pilot, seed).turn);
                let turn = page_game.game.result();
                let payoff = page_game.payoff;
                let result = json!({"turn": turn, "payoff": payoff, "pilot_turn": pilot_turn});
                break json!({"result": result});
            }
            _ => bail!("step {} does not fit this game", steps.len() + 1),
        }
    };
    let position = &page_game.game.position;
    let common = [
        ("goal", json!(setup.deck.goal)),
        ("state", json!(position.state())),
        ("has_begun", json!(position.turn > 0)),
        ("library", json!(position.library.total() + position.bottom.total())),
        ("looking", json!(position.looking.copies().map(CardId::name).collect::<Vec<_>>())),
        ("expected_turn", json!(page_game.expected_turn)),
        ("history", json!(page_game.history)),
        ("steps", json!(steps)),
        ("notes", json!(notes)),
    ];
    common.into_iter().for_each(|(name, value)| view[name] = value);
    Ok(view)
}

impl PageGame<'_> {
    fn waiting(&mut self) -> Waiting {
        if !self.is_paper {
            return self.game.next_choice().map_or(Waiting::Nothing, Waiting::Choice);
        }
        loop {
            let is_library_empty = self.possible_cards().total() == 0;
            let position = &mut self.game.position;
            match (position.step, position.moves()) {
                (goldfish_sim::Step::Over, _) => return Waiting::Nothing,
                (goldfish_sim::Step::Draw(_), _) if is_library_empty => position.draw(None),
                (goldfish_sim::Step::Draw(_), _) => return Waiting::Card,
                (_, moves) if moves.len() > 1 => return Waiting::Choice(moves),
                (_, only) => position.make(only[0]),
            }
        }
    }

    /// A pilot without scores is certain of its choice.
    fn advise(&mut self, request: &Request, pilot: &mut RecordedPilot) -> Decision {
        let mut advice = pilot.choose(request);
        advice.scores.get_or_insert_with(|| {
            (0..request.options.len()).map(|index| f32::from(index == advice.choice)).collect()
        });
        self.expected_turn = advice.expected_turn.or(self.expected_turn);
        advice
    }

    fn take(
        &mut self,
        request: &Request,
        advice: &Decision,
        moves: &Moves,
        taken: usize,
    ) -> Result<()> {
        let chosen = *moves.get(taken).context("that option is not on offer")?;
        let scored = |index: usize| {
            let score = advice.scores.as_ref().map(|scores| scores[index]);
            json!({"option": request.options[index], "score": score})
        };
        self.history.push(json!({
            "turn": self.game.position.turn,
            "kind": request.kind,
            "phase": request.state.phase,
            "source": request.state.source,
            "taken": scored(taken),
            "advised": (taken != advice.choice).then(|| scored(advice.choice)),
        }));
        self.payoff |= tron::assembles(&request.state, &request.options[taken]) == Some(true);
        self.game.make(chosen);
        Ok(())
    }

    fn possible_cards(&self) -> Counts {
        let position = &self.game.position;
        if position.library.total() > 0 { position.library } else { position.bottom }
    }

    fn reveal(&mut self, name: &str) -> Result<()> {
        let card = CardId::find(name).filter(|&card| self.possible_cards()[card] > 0);
        self.game
            .position
            .draw(Some(card.with_context(|| format!("the library has no {name:.80} left"))?));
        Ok(())
    }

    fn wanted_card(&self) -> Value {
        let position = &self.game.position;
        let cards = self.possible_cards();
        let left = if let goldfish_sim::Step::Draw(left) = position.step { left } else { 0 };
        let cards: Vec<_> = cards
            .distinct()
            .map(|card| json!({"name": card.name(), "count": cards[card]}))
            .collect();
        json!({"left": left, "is_looking": position.is_looking(), "cards": cards})
    }
}
