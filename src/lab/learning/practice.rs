//! A few dozen games that move in step, and the gradient that a stretch of them gives.

use std::ops::AddAssign;

use deckpilot_sim::features::Observation;
use rand::RngExt;
use rand::distr::weighted::WeightedIndex;
use rand_chacha::ChaCha8Rng;

use super::embedder::Embedded;
use super::learner::Learner;
use super::loss::Targets;
use super::network::{Outputs, Positions};
use super::recipe::Recipe;
use super::returns::{self, Step};
use super::teacher::{self, Fork};
use super::weights::{Backward, Gradient};
use crate::goldfish::NO_RESULT;
use crate::lab::self_play::{Ending, Field, Game};
use crate::lab::training_rng;
use crate::protocol::Objective;
use crate::scores::{first_best, sigmoid, softmax};

pub const GAMES: usize = 32;
/// In a duel, so many of the games have an earlier network in the second seat.
const GAMES_WITH_A_RIVAL: usize = 4;
/// The most decisions that go back through the network together.
const LESSONS_AT_ONCE: usize = 48;
/// A decision is studied with this chance, at least. The less sure the policy is, the likelier.
const LEAST_STUDY: f32 = 0.2;
/// A search uses the value at each turn's first play.
const LEAST_STUDY_OF_FIRST_PLAYS: f32 = 0.7;
const STUDY_PER_DOUBT: f32 = 3.0;
/// The teacher's second option is drawn from the policy with its logits divided by this.
const CHALLENGE: f32 = 3.0;

type RivalsMoves = [Option<usize>; GAMES_WITH_A_RIVAL];

pub struct Practice<'a> {
    field: &'a Field,
    recipe: &'static Recipe,
    games: Vec<Game<'a>>,
    /// For each game, what its asked player sees.
    seen: Vec<Observation>,
    random: ChaCha8Rng,
}

/// A decision that is kept to learn from.
struct Lesson {
    game: usize,
    step: usize,
    seen: Observation,
    deck_row: u32,
    targets: Targets,
}

/// What a stretch of play leaves to learn from.
#[derive(Default)]
struct Stretch<'a> {
    /// For each game.
    steps: [Vec<Step>; GAMES],
    lessons: Vec<Lesson>,
    forks: Vec<Fork<'a>>,
    /// For each fork, the index of its lesson.
    forked: Vec<usize>,
    tally: Tally,
}

/// Sums over decisions.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub decisions: u64,
    pub games: u64,
    /// The results of those games, had they been against a goldfish.
    pub turns: u64,
    /// Games in which the simulator panicked.
    pub failed: u64,
    /// The chance that the policy gave to the moves that it did not make.
    pub doubt: f64,
    /// The distance from each value to its return.
    pub error: f64,
    pub forks: u64,
    /// What the teacher found the policy's favourite to gain over another option.
    pub gain: f64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.decisions += other.decisions;
        self.games += other.games;
        self.turns += other.turns;
        self.failed += other.failed;
        self.doubt += other.doubt;
        self.error += other.error;
        self.forks += other.forks;
        self.gain += other.gain;
    }
}

impl<'a> Practice<'a> {
    /// Each of its games takes a seed from `first_seed` up, and then every `stride`th.
    pub fn new(field: &'a Field, first_seed: u64, stride: u64) -> Self {
        let seeds = first_seed..first_seed + GAMES as u64;
        let mut games: Vec<Game> = seeds.map(|seed| Game::new(field, seed, stride)).collect();
        let mut seen = vec![Observation::default(); GAMES];
        games.iter_mut().zip(&mut seen).for_each(|(game, seen)| _ = game.step(0, seen));
        Self {
            field,
            recipe: Recipe::of(field.objective),
            games,
            seen,
            random: training_rng(first_seed),
        }
    }

    pub fn gradient(
        &mut self,
        learner: &Learner,
        rival: Option<&Learner>,
        entropy_bonus: f32,
    ) -> (Gradient, Tally) {
        let mut rival = rival.map(|rival| (rival, rival.embedder.begin(&rival.weights)));
        let (mut embedded, mut stretch) =
            (learner.embedder.begin(&learner.weights), Stretch::default());
        for _ in 0..self.recipe.moves {
            let moves = rival.as_mut().map(|(rival, embedded)| self.rivals_moves(rival, embedded));
            self.play_step(learner, &mut embedded, moves.unwrap_or_default(), &mut stretch);
        }
        let gains = teacher::gains(&stretch.forks, learner, &mut embedded, &self.field.rows);
        stretch.conclude(&gains, self.field.objective);
        (self.study(&stretch.lessons, learner, embedded, entropy_bonus), stretch.tally)
    }

    /// Its favourite, in each of its games where it is asked.
    fn rivals_moves(&self, rival: &Learner, embedded: &mut Embedded) -> RivalsMoves {
        let asked = (0..GAMES_WITH_A_RIVAL).filter(|game| self.seen[*game].player.index() == 1);
        let (mut positions, mut moves) = (Positions::default(), RivalsMoves::default());
        for game in asked.clone() {
            positions.push(
                &self.seen[game],
                self.games[game].deck_row(),
                embedded,
                &self.field.rows,
            );
        }
        if asked.clone().next().is_some() {
            let logits = rival.judge(&positions, embedded).logits.values;
            for (member, game) in asked.enumerate() {
                moves[game] = Some(first_best(&logits[positions.options_of(member)]));
            }
        }
        moves
    }

    /// Makes one move in each game: the rival's, or one drawn from the policy.
    fn play_step(
        &mut self,
        learner: &Learner,
        embedded: &mut Embedded,
        rivals_moves: RivalsMoves,
        stretch: &mut Stretch<'a>,
    ) {
        let mut positions = Positions::default();
        for (game, seen) in self.games.iter().zip(&self.seen) {
            positions.push(seen, game.deck_row(), embedded, &self.field.rows);
        }
        let Outputs { logits, values } = learner.judge(&positions, embedded);
        for (game, value) in values.values.into_iter().map(sigmoid).enumerate() {
            let logits = &logits.values[positions.options_of(game)];
            let chances = softmax(logits);
            let rivals_move = rivals_moves.get(game).copied().flatten();
            let choice = rivals_move.unwrap_or_else(|| self.draw(&chances));
            if rivals_move.is_none() && self.keep_lesson(game, &chances, choice, stretch) {
                self.keep_fork(game, logits, value, stretch);
            }
            let (seat, turn) = (self.seen[game].player.index(), self.games[game].turn());
            let ending = self.games[game].step(choice as u8, &mut self.seen[game]);
            stretch.steps[game].push(Step { seat, turn, value, ending });
            stretch.tally.decisions += 1;
            stretch.tally.games += u64::from(ending != Ending::NotYet);
            stretch.tally.turns += match ending {
                Ending::NotYet => 0,
                Ending::FirstWon => turn.into(),
                _ => u64::from(NO_RESULT),
            };
            stretch.tally.failed += u64::from(ending == Ending::Failed);
            stretch.tally.doubt += f64::from(1.0 - chances[choice]);
        }
    }

    /// Weights that are no longer numbers are reported when they are saved.
    fn draw(&mut self, chances: &[f32]) -> usize {
        WeightedIndex::new(chances).map_or(0, |options| self.random.sample(options))
    }

    /// False if the decision is not to be studied.
    fn keep_lesson(
        &mut self,
        game: usize,
        chances: &[f32],
        choice: usize,
        stretch: &mut Stretch,
    ) -> bool {
        let favourite = first_best(chances);
        let is_judged = self.games[game].dealt().is_some_and(|it| it.position.is_at_first_play());
        let least = if is_judged { LEAST_STUDY_OF_FIRST_PLAYS } else { LEAST_STUDY };
        let usual = (STUDY_PER_DOUBT * (1.0 - chances[favourite])).clamp(least, 1.0);
        // A departure from the favourite is how it learns that the favourite is wrong.
        let study = if choice == favourite { usual } else { 1.0 };
        let is_kept = self.random.random::<f32>() < study;
        if is_kept {
            let (policy_weight, value_weight) =
                (1.0 / study, self.recipe.value_weight * usual / study);
            stretch.lessons.push(Lesson {
                game,
                step: stretch.steps[game].len(),
                seen: self.seen[game].clone(),
                deck_row: self.games[game].deck_row(),
                targets: Targets { choice, policy_weight, value_weight, ..Targets::default() },
            });
        }
        is_kept
    }

    /// For the latest lesson. Little is at stake in a game that is all but decided.
    fn keep_fork(&mut self, game: usize, logits: &[f32], value: f32, stretch: &mut Stretch<'a>) {
        let stakes = 2.0 * (value * (1.0 - value)).sqrt();
        let is_taught =
            logits.len() > 1 && self.random.random::<f32>() < self.recipe.teaching * stakes;
        let Some(dealt) = self.games[game].dealt().filter(|_| is_taught).cloned() else { return };
        let favourite = first_best(logits);
        let others = (0..logits.len()).filter(|option| *option != favourite);
        let flattened: Vec<f32> = others.map(|option| logits[option] / CHALLENGE).collect();
        let other = self.draw(&softmax(&flattened));
        let options = [favourite, other + usize::from(other >= favourite)];
        stretch.forks.push(Fork { dealt, options, value });
        stretch.forked.push(stretch.lessons.len() - 1);
    }

    fn study(
        &self,
        lessons: &[Lesson],
        learner: &Learner,
        mut embedded: Embedded,
        entropy_bonus: f32,
    ) -> Gradient {
        let Learner { weights, embedder, network } = learner;
        let mut gradient = weights.zero_gradient();
        let mut back = Backward { weights, gradient: &mut gradient };
        let mut of_cards = embedded.values.zeros_like();
        for batch in lessons.chunks(LESSONS_AT_ONCE) {
            let mut seen = Positions::default();
            for lesson in batch {
                seen.push(&lesson.seen, lesson.deck_row, &mut embedded, &self.field.rows);
            }
            let pass = network.forward(weights, &seen, &embedded.values);
            let Outputs { logits, values } = &pass.outputs;
            let mut slopes = Outputs { logits: logits.zeros_like(), values: values.zeros_like() };
            for (index, Lesson { targets, .. }) in batch.iter().enumerate() {
                let own = &logits.values[seen.options_of(index)];
                let sums = &mut slopes.logits.values[seen.options_of(index)];
                slopes.values.values[index] =
                    targets.slopes(own, values.values[index], entropy_bonus, sums);
            }
            network.backward(&mut back, &seen, &pass, &slopes, &mut of_cards);
        }
        embedder.backward(&mut back, &embedded, &of_cards);
        gradient
    }
}

impl Stretch<'_> {
    /// Tells each lesson how it turned out. `gains` are the teacher's, one for each fork.
    fn conclude(&mut self, gains: &[f32], objective: Objective) {
        let returns = self.steps.each_ref().map(|steps| returns::of(steps, objective));
        for lesson in &mut self.lessons {
            lesson.targets.later = returns[lesson.game][lesson.step];
        }
        for ((fork, lesson), gain) in self.forks.iter().zip(&self.forked).zip(gains) {
            self.lessons[*lesson].targets.comparison = Some((fork.options, *gain));
        }
        let pairs = self.steps.iter().flatten().zip(returns.iter().flatten());
        let errors =
            pairs.filter_map(|(step, it)| Some((it.as_ref()?.for_value - step.value).abs()));
        self.tally.error = errors.sum::<f32>().into();
        (self.tally.forks, self.tally.gain) =
            (gains.len() as u64, gains.iter().sum::<f32>().into());
    }
}
