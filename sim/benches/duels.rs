//! Random duels per CPU-second, and the time to clone a position.
//!
//! `cargo bench -p deckpilot-sim --bench duels -- LISTS [GAMES]`

#[path = "../tests/support/lists.rs"]
mod lists;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use deckpilot_sim::{FaceId, Pool, Position, Settings};
use nix::time::ClockId;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro128PlusPlus;

const GAMES: u64 = 2_000;
/// Positions are cloned as they are on this turn.
const CLONED_TURN: u16 = 10;
const CLONES: u32 = 20_000;

fn cpu_seconds(work: impl FnOnce()) -> f64 {
    let now = || Duration::from(ClockId::CLOCK_THREAD_CPUTIME_ID.now().expect("a CPU clock"));
    let start = now();
    work();
    (now() - start).as_secs_f64()
}

fn deal<'p>(pool: &'p Pool, deck: &[FaceId], seed: u64) -> Position<'p> {
    Position::deal(pool, [deck, deck], seed, Settings::default()).expect("a deck within the limit")
}

/// In nanoseconds: a new clone, and one over an old position.
fn clone_times(pool: &Pool, deck: &[FaceId], random: &mut Xoshiro128PlusPlus) -> [f64; 2] {
    let mut position = deal(pool, deck, 0);
    while let Some(&answer) = position.moves().choose(random)
        && position.turn_number() < CLONED_TURN
    {
        position.play(answer);
    }
    let mut old = position.clone();
    let new =
        cpu_seconds(|| (0..CLONES).for_each(|_| _ = black_box(&black_box(&position).clone())));
    let reused =
        cpu_seconds(|| (0..CLONES).for_each(|_| black_box(&mut old).clone_from(&position)));
    [new, reused].map(|seconds| seconds * 1e9 / f64::from(CLONES))
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let Some(folder) = arguments.first() else { return eprintln!("usage: duels LISTS [GAMES]") };
    let games = arguments.get(1).map_or(GAMES, |it| it.parse().expect("a number of games"));
    let lists = lists::read_lists(folder.as_ref());
    println!(
        "{:20}{:>10}{:>8}{:>8}{:>10}{:>12}",
        "mirror", "games/s", "moves", "turns", "clone ns", "reused ns"
    );
    let mut total = 0.0;
    for list in &lists {
        let mut pool = Pool::default();
        let runs = list.cards.chunk_by(Arc::ptr_eq);
        let deck: Vec<_> = runs.flat_map(|run| vec![pool.add(&run[0]); run.len()]).collect();
        let random = &mut Xoshiro128PlusPlus::seed_from_u64(0);
        let (mut moves, mut turns) = (0, 0);
        let seconds = cpu_seconds(|| {
            for seed in 0..games {
                let mut position = deal(&pool, &deck, seed);
                moves += position.play_at_random(random) as u64;
                turns += u64::from(position.turn_number());
            }
        });
        total += seconds;
        let (rate, [new, reused]) = (games as f64 / seconds, clone_times(&pool, &deck, random));
        let (name, moves, turns) = (&list.name, moves / games, turns / games);
        println!("{name:20}{rate:10.0}{moves:8}{turns:8}{new:10.0}{reused:12.0}");
    }
    println!("{:20}{:10.0}", "all", games as f64 * lists.len() as f64 / total);
}
