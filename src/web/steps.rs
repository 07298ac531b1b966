//! The steps of a goldfish game, and the correction of a card that was entered wrongly.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::goldfish::{Game, Offer, Setup, Waiting};
use crate::protocol::{self, Action, Card, Choice, Kind, Request};

#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Step {
    Option(usize),
    /// In paper mode: the card that came off the library.
    Card(String),
}

#[derive(Deserialize)]
pub struct Correction {
    /// The index of the step that has the wrong card.
    step: usize,
    card: String,
}

pub struct Corrected {
    pub steps: Vec<Step>,
    /// How many of the last steps do not fit the game with the right card.
    pub dropped: usize,
}

/// What a step meant. Its index would mean another option once the hand is another.
struct Deed {
    moment: Moment,
    what: What,
    steps_before: usize,
}

enum What {
    Card(String),
    Play(Box<Choice>),
    /// The game stood here.
    Nothing,
}

#[derive(PartialEq)]
enum Moment {
    Choice { turn: u32, step: Option<protocol::Step>, kind: Kind, stack: Vec<String> },
    Card { turn: u32 },
    End,
}

pub fn name_card(game: &mut Game, name: &str) -> Result<()> {
    let card = game.possible_cards().into_iter().find(|it| it.eq_ignore_ascii_case(name));
    game.name(card.with_context(|| format!("the library has no {name:.80} left"))?);
    Ok(())
}

impl Correction {
    /// Every later play is made again, for as long as it can be.
    pub fn apply(&self, setup: &Setup, steps: &[Step]) -> Result<Corrected> {
        let Some(Step::Card(_)) = steps.get(self.step) else { bail!("that step is not a card") };
        let mut game = Game::with_real_cards(setup);
        follow(&mut game, &steps[..self.step])?;
        let deeds = follow(&mut game.clone(), &steps[self.step..])?;
        name_card(&mut game, &self.card)?;
        let mut kept = [&steps[..self.step], &[Step::Card(self.card.clone())]].concat();
        for pair in deeds.windows(2) {
            let Some(more) = repeat(&mut game, &pair[1]) else {
                let dropped = steps.len() - (self.step + pair[0].steps_before + 1);
                return Ok(Corrected { steps: kept, dropped });
            };
            kept.extend(more);
        }
        Ok(Corrected { steps: kept, dropped: 0 })
    }
}

/// Takes the steps. Passes are no deeds, as another card may give more or fewer chances to act.
fn follow(game: &mut Game, steps: &[Step]) -> Result<Vec<Deed>> {
    let mut deeds = Vec::new();
    for steps_before in 0..=steps.len() {
        let waiting = loop {
            match game.waiting() {
                Waiting::Choice(offer) if offer.plays.len() == 1 => game.make(offer.plays[0]),
                waiting => break waiting,
            }
        };
        let moment = Moment::of(game, &waiting);
        let what = match (waiting, steps.get(steps_before)) {
            (_, None) => What::Nothing,
            (Waiting::Card, Some(Step::Card(name))) => {
                name_card(game, name)?;
                What::Card(name.clone())
            }
            (Waiting::Choice(offer), Some(&Step::Option(index))) if index < offer.plays.len() => {
                game.make(offer.plays[index]);
                match &offer.request.options[index] {
                    option if option.action == Action::Pass => continue,
                    option => What::Play(option.clone().into()),
                }
            }
            _ => bail!("a step does not fit this game"),
        };
        deeds.push(Deed { moment, what, steps_before });
    }
    Ok(deeds)
}

/// Passes until the deed's moment has come, and does it. It gives the steps that this took.
fn repeat(game: &mut Game, deed: &Deed) -> Option<Vec<Step>> {
    let mut steps = Vec::new();
    loop {
        let waiting = game.waiting();
        let is_due = Moment::of(game, &waiting) == deed.moment;
        let Offer { request, plays } = match (waiting, &deed.what) {
            (Waiting::Choice(_), What::Nothing) if is_due => return Some(steps),
            (Waiting::Choice(offer), _) => *offer,
            (_, What::Nothing) => return Some(steps),
            (Waiting::Card, What::Card(name)) if is_due => {
                name_card(game, name).ok()?;
                steps.push(Step::Card(name.clone()));
                return Some(steps);
            }
            _ => return None,
        };
        let wanted = match &deed.what {
            What::Play(option) if is_due => find(&request.options, option),
            _ => None,
        };
        let pass = request.options.iter().position(|it| it.action == Action::Pass && !is_due);
        let index = wanted.or((plays.len() == 1).then_some(0)).or(pass)?;
        game.make(plays[index]);
        steps.extend((plays.len() > 1).then_some(Step::Option(index)));
        if wanted.is_some() {
            return Some(steps);
        }
    }
}

fn find(options: &[Choice], wanted: &Choice) -> Option<usize> {
    let by_names = |option: &Choice| {
        let named = |card: &mut Card| *card = Card::named(card.name.clone());
        let mut option = option.clone();
        option.card.iter_mut().chain(&mut option.attackers).for_each(named);
        option
    };
    let same = options.iter().position(|option| option == wanted);
    same.or_else(|| options.iter().position(|option| by_names(option) == by_names(wanted)))
}

impl Moment {
    fn of(game: &Game, waiting: &Waiting) -> Self {
        match waiting {
            Waiting::Choice(offer) => {
                let Request { kind, state, .. } = &offer.request;
                let stack = state.stack.iter().map(|card| card.name.to_string()).collect();
                let (turn, step, kind) = (state.turn, state.step.clone(), kind.clone());
                Self::Choice { turn, step, kind, stack }
            }
            Waiting::Card => Self::Card { turn: game.state().turn },
            Waiting::Nothing => Self::End,
        }
    }
}
