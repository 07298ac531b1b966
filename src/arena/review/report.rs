//! Puts the judgements of a log's decisions together, and tells bad play from bad luck.
//!
//! A game's result is its first chance of winning, less what the decisions cost, plus luck. So
//! luck is all that the player did not choose: the draws, and what the opponent held and did.

use anyhow::{Result, ensure};
use serde::Serialize;

use super::judge::Judgement;
use super::log::{Game, GameResult, Log, MadeChoice};
use super::news::News;
use super::words::{self, counted, percent, points};
use crate::protocol::{Choice, ExpectedPlay, Kind};

const EVEN: f32 = 0.5;
/// A smaller change between two decisions may be only the estimate's own.
const LEAST_LUCK: f32 = 0.1;
/// In each game, the largest this many are turning points.
const MOST_FAULTS: usize = 6;
const MOST_STROKES_OF_LUCK: usize = 3;

#[derive(Serialize)]
pub struct Review {
    pub pilot: String,
    pub engine: String,
    pub cut_off: bool,
    pub games: Vec<ReviewedGame>,
    pub decisions: Vec<ReviewedDecision>,
    pub turning_points: Vec<TurningPoint>,
}

#[derive(Serialize)]
pub struct ReviewedGame {
    pub result: Option<GameResult>,
    /// What its inaccuracies, mistakes and blunders cost in all.
    pub loss: f32,
    pub luck: f32,
    pub verdict: String,
}

#[derive(Serialize)]
pub struct ReviewedDecision {
    /// Among the log's decisions, from 1.
    pub number: usize,
    /// From 1.
    pub game: usize,
    pub turn: u32,
    pub active: bool,
    pub kind: Kind,
    pub when: String,
    pub played: Play,
    /// With the best play.
    pub win_chance: f32,
    pub loss: f32,
    /// If not, `loss` is 0, and `win_chance` may be that of the decision before.
    pub judged: bool,
    pub grade: Option<Grade>,
    pub better: Option<BetterPlay>,
}

#[derive(Serialize)]
pub struct Play {
    pub choice: usize,
    pub option: Choice,
    pub text: String,
}

#[derive(Serialize)]
pub struct BetterPlay {
    #[serde(flatten)]
    pub play: Play,
    pub line: Vec<ExpectedPlay>,
    pub line_text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Blunder,
    Mistake,
    Inaccuracy,
}

#[derive(Serialize)]
pub struct TurningPoint {
    /// The number of the decision that was at fault, or of the first one after the luck.
    pub decision: usize,
    pub game: usize,
    pub cause: Cause,
    /// In the chance of winning.
    pub change: f32,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Luck,
    Play,
}

impl Grade {
    const ALL: [Self; 3] = [Self::Blunder, Self::Mistake, Self::Inaccuracy];

    fn of(loss: f32) -> Option<Self> {
        Self::ALL.into_iter().find(|grade| loss >= grade.least_loss())
    }

    fn least_loss(self) -> f32 {
        match self {
            Self::Blunder => 0.2,
            Self::Mistake => 0.1,
            Self::Inaccuracy => 0.05,
        }
    }

    /// For one, and for several.
    fn names(self) -> [&'static str; 2] {
        match self {
            Self::Blunder => ["blunder", "blunders"],
            Self::Mistake => ["mistake", "mistakes"],
            Self::Inaccuracy => ["inaccuracy", "inaccuracies"],
        }
    }
}

impl GameResult {
    pub fn chance(self) -> f32 {
        match self {
            Self::Won => 1.0,
            Self::Lost => 0.0,
            Self::Drawn => EVEN,
        }
    }
}

impl Review {
    /// `judgements` has one for each of [`Log::decisions`].
    pub fn of(log: &Log, judgements: &[Judgement]) -> Result<Self> {
        ensure!(judgements.len() == log.decisions().count(), "each decision needs a judgement");
        let mut review = Self {
            pilot: log.pilot.clone(),
            engine: log.engine.clone(),
            cut_off: log.is_cut_off,
            games: Vec::new(),
            decisions: Vec::new(),
            turning_points: Vec::new(),
        };
        for game in &log.games {
            review.add(game, &judgements[review.decisions.len()..]);
        }
        Ok(review)
    }

    fn add(&mut self, game: &Game, judgements: &[Judgement]) {
        let game_number = self.games.len() + 1;
        let mut chance = judgements.iter().find_map(|it| it.win_chance).unwrap_or(EVEN);
        let mut decisions = Vec::new();
        for (place, (number, made)) in game.decisions.iter().enumerate() {
            let judgement = borne_out(game, judgements, place);
            let decision = ReviewedDecision::new(*number, game_number, made, &judgement, chance);
            chance = decision.chance_after();
            decisions.push(decision);
        }
        let mut points = largest(decisions.iter().filter_map(fault).collect(), MOST_FAULTS);
        points.extend(largest(strokes_of_luck(game, &decisions), MOST_STROKES_OF_LUCK));
        points.sort_by_key(|point| (point.decision, point.cause));
        points.extend(decisions.last().and_then(|last| last_stroke(game.result?, last)));
        self.turning_points.extend(points);
        self.games.push(ReviewedGame::new(game.result, &decisions, chance));
        self.decisions.extend(decisions);
    }
}

impl ReviewedDecision {
    fn new(
        number: usize,
        game: usize,
        made: &MadeChoice,
        judgement: &Judgement,
        chance_so_far: f32,
    ) -> Self {
        let request = &made.request;
        let play = |choice: usize, option: &Choice| {
            let text = words::option(request, option);
            Play { choice, option: option.clone(), text }
        };
        let better = |choice: usize| {
            let (line, line_text) = (judgement.line.clone(), words::line(&judgement.line));
            let play = play(choice, request.options.get(choice)?);
            Some(BetterPlay { play, line, line_text: line_text.join("; ") })
        };
        let loss = judgement.loss.unwrap_or(0.0);
        Self {
            number,
            game,
            turn: request.state.turn,
            active: request.state.active,
            kind: request.kind.clone(),
            when: words::when(made),
            played: play(made.choice, made.chosen()),
            win_chance: judgement.win_chance.unwrap_or(chance_so_far),
            loss,
            judged: judgement.loss.is_some(),
            grade: Grade::of(loss),
            better: judgement.better.and_then(better),
        }
    }

    pub fn chance_after(&self) -> f32 {
        self.win_chance - self.loss
    }
}

impl ReviewedGame {
    fn new(result: Option<GameResult>, decisions: &[ReviewedDecision], last_chance: f32) -> Self {
        let start = decisions.first().map_or(EVEN, |first| first.win_chance);
        let faults = decisions.iter().filter(|it| it.grade.is_some());
        let loss = faults.fold(0.0, |sum, it| sum + it.loss);
        let luck = result.map_or(last_chance, GameResult::chance) - start + loss;
        let of_grade = |grade: Grade| {
            let count = decisions.iter().filter(|it| it.grade == Some(grade)).count();
            let [one, several] = grade.names();
            (count > 0).then(|| counted(count, one, several))
        };
        let faults: Vec<String> = Grade::ALL.into_iter().filter_map(of_grade).collect();
        let play = match faults.is_empty() {
            true => {
                format!("No decision cost as much as {}", points(Grade::Inaccuracy.least_loss()))
            }
            false => format!("Play cost {} ({})", points(loss), faults.join(", ")),
        };
        let is_lucky = luck >= 0.0;
        let ending = match result {
            None => "Not finished",
            Some(GameResult::Drawn) => "Drawn",
            Some(GameResult::Won) => "Won",
            Some(GameResult::Lost) if loss > -luck => "Lost, more by play than by luck",
            Some(GameResult::Lost) if faults.is_empty() => "Lost to the cards, not by play",
            Some(GameResult::Lost) => "Lost, more by luck than by play",
        };
        let mut verdict = format!(
            "{ending}. The first hand had a chance of {}. {play}, and luck {} {}.",
            percent(start),
            if is_lucky { "gave" } else { "took" },
            points(luck),
        );
        let unjudged = decisions.iter().filter(|it| !it.judged).count();
        if unjudged > 0 {
            let all = decisions.len();
            verdict += &format!(" The simulator cannot judge {unjudged} of the {all} decisions.");
        }
        Self { result, loss, luck, verdict }
    }
}

/// Where nothing came to light before the next decision, the loss is no more than the fall to it.
/// So a play is not faulted for coming before the one that wins.
fn borne_out(game: &Game, judgements: &[Judgement], place: usize) -> Judgement {
    let judgement = judgements[place].clone();
    let fall = || {
        let (before, after) = (&game.decisions[place].1, &game.decisions.get(place + 1)?.1);
        let news = News::between(&before.request.state, &after.request.state);
        let fall = judgement.win_chance? - judgements[place + 1].win_chance?;
        (news.in_words().is_none() && !before.is_opening()).then_some(fall)
    };
    match fall() {
        Some(fall) if fall <= 0.0 => {
            Judgement { loss: judgement.loss.map(|_| 0.0), better: None, ..judgement }
        }
        Some(fall) => Judgement { loss: judgement.loss.map(|loss| loss.min(fall)), ..judgement },
        None => judgement,
    }
}

fn fault(decision: &ReviewedDecision) -> Option<TurningPoint> {
    let ([grade, _], better) = (decision.grade?.names(), decision.better.as_ref()?);
    let text = format!(
        "{}: {grade}, {} to {}. Played: {}. Better: {}.",
        decision.when,
        percent(decision.win_chance),
        percent(decision.chance_after()),
        decision.played.text,
        better.play.text,
    );
    Some(TurningPoint::at(decision, Cause::Play, -decision.loss, text))
}

fn strokes_of_luck(game: &Game, decisions: &[ReviewedDecision]) -> Vec<TurningPoint> {
    let stroke = |next: usize| {
        let [before, after] = [next - 1, next].map(|at| &game.decisions[at].1.request.state);
        let (decision, from) = (&decisions[next], decisions[next - 1].chance_after());
        let news = News::between(before, after).in_words()?;
        luck(decision, &decision.when, [from, decision.win_chance], &news)
    };
    (1..decisions.len()).filter_map(stroke).collect()
}

/// A log does not show what happened after its player's last decision.
fn last_stroke(result: GameResult, last: &ReviewedDecision) -> Option<TurningPoint> {
    let chances = [last.chance_after(), result.chance()];
    luck(last, "The end", chances, "the game ended before another decision")
}

fn luck(
    decision: &ReviewedDecision,
    when: &str,
    [from, to]: [f32; 2],
    news: &str,
) -> Option<TurningPoint> {
    let sort = if to > from { "good" } else { "bad" };
    let text = format!("{when}: {sort} luck, {} to {}, as {news}.", percent(from), percent(to));
    let change = to - from;
    (change.abs() >= LEAST_LUCK).then(|| TurningPoint::at(decision, Cause::Luck, change, text))
}

impl TurningPoint {
    fn at(decision: &ReviewedDecision, cause: Cause, change: f32, text: String) -> Self {
        Self { decision: decision.number, game: decision.game, cause, change, text }
    }
}

fn largest(mut points: Vec<TurningPoint>, most: usize) -> Vec<TurningPoint> {
    points.sort_by(|one, other| other.change.abs().total_cmp(&one.change.abs()));
    points.truncate(most);
    points
}
