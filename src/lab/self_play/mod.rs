//! Thousands of duels in the simulator, each a move at a time, for a trainer that answers them all.
//!
//! The trainer maps two files of a folder: `cards` has the rows of the cards and the decks, and
//! `observations` what each game's asked player sees. After one line of JSON, the two take turns:
//! this side fills `observations` and writes a [`Status`] for each game, and the trainer writes a
//! byte for each, the index of its move. A game that ends is dealt again at once.

mod dealt;
mod field;
mod game;
mod plan;
mod stock;

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::Result;
use deckpilot_cards::Catalog;
use deckpilot_sim::features;
use memmap2::MmapMut;
use rayon::prelude::*;
use serde_json::json;

pub use self::dealt::Dealt;
pub use self::field::Field;
pub use self::game::{Ending, Game};
pub use self::plan::Plan;

/// The [`Ending`] that a move led to, and the turn of the game that is now observed, up to 255.
type Status = [u8; 2];

/// Few enough that the cores finish together.
const GAMES_PER_TASK: usize = 32;

pub struct Session<'a> {
    pub plan: &'a Plan,
    pub catalog: &'a Catalog,
    /// Of the cards that random decks may hold, if they are exact.
    pub names: Vec<String>,
    pub folder: &'a Path,
    pub first_seed: u64,
    /// Of all the processes together. Each plays `take` of them, after the first `skip`.
    pub games: u64,
    pub skip: usize,
    pub take: usize,
}

impl Session<'_> {
    /// Plays until `moves` ends.
    pub fn serve(self, mut moves: impl Read, mut out: impl Write) -> Result<()> {
        let field = Field::load(self.plan, self.catalog, self.names, self.first_seed)?;
        std::fs::write(self.folder.join("cards"), field.rows.as_flattened())?;
        let seeds = (0..self.games).map(|index| self.first_seed + index);
        let seeds = seeds.skip(self.skip).take(self.take);
        let mut games: Vec<Game> = seeds.map(|seed| Game::new(&field, seed, self.games)).collect();
        let mut observations = map(&self.folder.join("observations"), games.len())?;
        writeln!(out, "{}", layout(&field))?;

        let mut statuses = vec![Status::default(); games.len()];
        let mut chosen = vec![0; games.len()];
        loop {
            let tasks = (
                games.par_chunks_mut(GAMES_PER_TASK),
                chosen.par_chunks(GAMES_PER_TASK),
                statuses.par_chunks_mut(GAMES_PER_TASK),
                observations.par_chunks_mut(GAMES_PER_TASK * features::PADDED),
            );
            tasks.into_par_iter().with_max_len(1).for_each(|(games, chosen, statuses, seen)| {
                let mut observation = features::Observation::default();
                for (index, seen) in seen.chunks_mut(features::PADDED).enumerate() {
                    let game = &mut games[index];
                    let ending = game.step(chosen[index], &mut observation);
                    observation.write_padded(game.deck_row(), seen);
                    statuses[index] = [ending as u8, game.turn().try_into().unwrap_or(u8::MAX)];
                }
            });
            out.write_all(statuses.as_flattened())?;
            out.flush()?;
            match moves.read_exact(&mut chosen) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(()),
                other => other?,
            }
        }
    }
}

fn map(path: &Path, games: usize) -> Result<MmapMut> {
    let file = File::options().read(true).write(true).create_new(true).open(path)?;
    file.set_len((games * features::PADDED) as u64)?;
    // SAFETY: the file is new, and the trainer only reads it, while this side waits for moves.
    Ok(unsafe { MmapMut::map_mut(&file) }?)
}

fn layout(field: &Field) -> serde_json::Value {
    json!({
        "feature_version": features::VERSION,
        "record": features::PADDED,
        "widths": {
            "card": features::CARD,
            "globals": features::GLOBALS,
            "token": features::TOKEN,
            "option": features::OPTION,
            "groups": features::GROUPS,
            "tokens": features::TOKENS,
            "options": features::PADDED_OPTIONS,
        },
        "cards": field.cards(),
        "lists": field.list_counts(),
    })
}
