//! A person's game in the page. Each call carries every step so far, and the game is played again
//! from the start, so that undoing and reloading need nothing here.

use anyhow::{Context, Result, bail, ensure};
use deckpilot_sim::Move;
use serde::Deserialize;
use serde_json::{Value, json};

use super::advice::GivenAdvice;
use super::lists::{self, Blanks, OpenedList};
use super::steps::{Corrected, Correction, Step, name_card};
use super::subject::subject;
use crate::arena::goldfish::play_in_simulator;
use crate::card_text::tron;
use crate::daemon::PilotFactory;
use crate::daemon::RecordedPilot;
use crate::goldfish::{Game, Offer, Setup, Waiting};
use crate::model::turns_of_options;
use crate::protocol::{By, Decision, Objective, Request};

const MOST_STEPS: usize = 5000;

#[derive(Deserialize)]
pub struct Call {
    list: String,
    blanks: bool,
    /// Of the saved game. Before 2, `blanks` made one of every card but Madness's and green Tron's.
    #[serde(default)]
    version: u32,
    draw: bool,
    /// `None` in paper mode, where the person has the library.
    seed: Option<u64>,
    steps: Vec<Step>,
    /// The pilot plays on from the last step.
    #[serde(default)]
    finish: bool,
    /// In paper mode.
    correct: Option<Correction>,
}

struct PageGame<'a> {
    game: Game<'a>,
    steps: Vec<Step>,
    history: Vec<Value>,
    /// The plays that had no alternative.
    forced: Vec<Value>,
    expected_turn: Option<f32>,
    payoff: bool,
}

pub fn play(
    call: &Call,
    pilot: &mut RecordedPilot,
    given_advice: &mut GivenAdvice,
    pilots: &PilotFactory,
) -> Result<Value> {
    ensure!(call.steps.len() <= MOST_STEPS, "a game has at most {MOST_STEPS} steps");
    let blanks = match (call.blanks, call.version) {
        (false, _) => Blanks::None,
        (true, ..2) => Blanks::AsReleased,
        (true, _) => Blanks::Unknown,
    };
    let OpenedList { deck, notes } = lists::open(&call.list, blanks, pilots)?;
    let setup = Setup::new(&deck, !call.draw)?;
    let seed = call.seed.unwrap_or(0);
    let game = call.seed.map_or_else(|| Game::with_real_cards(&setup), |it| Game::new(&setup, it));
    let (steps, history, forced) = Default::default();
    let mut page_game =
        PageGame { game, steps, history, forced, expected_turn: None, payoff: false };
    let Corrected { steps: given, dropped } = match &call.correct {
        Some(correction) => correction.apply(&setup, &call.steps)?,
        None => Corrected { steps: call.steps.clone(), dropped: 0 },
    };
    let mut given = given.into_iter();
    let mut view = loop {
        match (page_game.waiting(), given.next()) {
            (Waiting::Choice(offer), step @ (Some(Step::Option(_)) | None)) => {
                let Offer { request, plays } = *offer;
                let advice = given_advice.on(page_game.history.len(), &request, pilot, seed);
                page_game.expected_turn = advice.expected_turn.or(page_game.expected_turn);
                let taken = match step {
                    Some(Step::Option(index)) => index,
                    _ if call.finish => advice.choice,
                    _ => {
                        let Request { kind, options, .. } = request;
                        let mut question =
                            json!({"kind": kind, "options": options, "advice": advice});
                        question["about"] = json!(subject(&page_game.game.position));
                        if advice.by == By::Scorer && !pilots.searches(Objective::Goldfish, &deck) {
                            question["advice"]["turns"] = json!(turns_of_options(&advice));
                        }
                        break json!({"question": question});
                    }
                };
                page_game.take(&request, &advice, &plays, taken)?;
            }
            (Waiting::Card, Some(Step::Card(name))) => {
                name_card(&mut page_game.game, &name)?;
                page_game.steps.push(Step::Card(name));
            }
            (Waiting::Card, None) => break json!({"reveal": page_game.wanted_card()}),
            (Waiting::Nothing, None) => {
                let pilot_turn = call.seed.map(|seed| play_in_simulator(&setup, pilot, seed).turn);
                let turn = page_game.game.result();
                let payoff = page_game.payoff;
                let result = json!({"turn": turn, "payoff": payoff, "pilot_turn": pilot_turn});
                break json!({"result": result});
            }
            _ => bail!("step {} does not fit this game", page_game.steps.len() + 1),
        }
    };
    let game = &page_game.game;
    let common = [
        ("goal", json!(setup.goal)),
        ("state", json!(game.state())),
        ("has_begun", json!(game.position.turns_begun() > 0)),
        ("library", json!(game.library_size())),
        ("looking", json!(game.looked_at())),
        ("forced", json!(page_game.forced)),
        ("expected_turn", json!(page_game.expected_turn)),
        ("history", json!(page_game.history)),
        ("steps", json!(page_game.steps)),
        ("dropped", json!(dropped)),
        ("notes", json!(notes)),
    ];
    common.into_iter().for_each(|(name, value)| view[name] = value);
    Ok(view)
}

impl PageGame<'_> {
    fn waiting(&mut self) -> Waiting {
        loop {
            match self.game.waiting() {
                Waiting::Choice(offer) if offer.plays.len() == 1 => {
                    self.forced.push(self.told(&offer.request, 0));
                    self.game.make(offer.plays[0]);
                }
                waiting => return waiting,
            }
        }
    }

    fn told(&self, Request { kind, options, state, .. }: &Request, taken: usize) -> Value {
        json!({
            "after_steps": self.steps.len(),
            "turn": if self.game.position.turns_begun() > 0 { state.turn } else { 0 },
            "kind": kind,
            "about": subject(&self.game.position),
            "phase": state.phase,
            "source": state.source,
            "top": state.stack.last(),
            "taken": {"option": options[taken]},
        })
    }

    fn take(
        &mut self,
        request: &Request,
        advice: &Decision,
        plays: &[Move],
        taken: usize,
    ) -> Result<()> {
        let chosen = *plays.get(taken).context("that option is not on offer")?;
        let scored = |index: usize| {
            let score = advice.scores.as_ref().map(|scores| scores[index]);
            json!({"option": request.options[index], "score": score})
        };
        let mut told = self.told(request, taken);
        told["taken"] = scored(taken);
        told["advised"] = json!((taken != advice.choice).then(|| scored(advice.choice)));
        self.history.push(told);
        self.steps.push(Step::Option(taken));
        self.payoff |= tron::assembles(&request.state, &request.options[taken]) == Some(true);
        self.game.make(chosen);
        Ok(())
    }

    fn wanted_card(&self) -> Value {
        let (game, names) = (&self.game, self.game.possible_cards());
        let count = |copies: &[&str]| json!({"name": copies[0], "count": copies.len()});
        let cards: Vec<_> = names.chunk_by(PartialEq::eq).map(count).collect();
        let left = game.position.unnamed().len();
        json!({"left": left, "is_looking": game.is_looking(), "cards": cards})
    }
}
