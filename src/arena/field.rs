//! The lists that a deck may meet, each with its share.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use super::statistics::Mean;
use crate::deck::unknown::UnknownCards;
use crate::deck::{Deck, shipped};
use crate::usage::usage;

const MOST_LISTS: usize = 500;
/// In a folder of lists, these give each file's share.
const SHARES_FILES: [&str; 2] = ["shares.tsv", "sources.tsv"];
const LIST_EXTENSIONS: [&str; 7] = ["txt", "dek", "dck", "dec", "cod", "csv", "mwdeck"];
/// Every list is met in this many pairs of games before any is met more.
const LEAST_PAIRS: usize = 5;

pub struct Field {
    /// Their shares add up to 1.
    pub opponents: Vec<Opponent>,
}

pub struct Opponent {
    pub name: String,
    pub deck: Deck,
    pub share: f64,
}

impl Field {
    pub fn pauper() -> Self {
        let opponent = |it: &shipped::Shipped| Opponent {
            name: it.name.into(),
            deck: it.deck.clone(),
            share: it.share,
        };
        Self::of(shipped::pauper().iter().map(opponent).collect())
    }

    /// Each source is a folder of lists, a list or a shipped name. With none it is [`Self::pauper`].
    pub fn open(sources: &[String]) -> Result<Self> {
        let mut opponents = Vec::new();
        for source in sources {
            let lists = match Path::new(source).is_dir() {
                true => in_folder(Path::new(source))?,
                false => vec![open_list(source, source, 1.0)?],
            };
            opponents.extend(Self::of(lists).opponents);
        }
        Ok(if sources.is_empty() { Self::pauper() } else { Self::of(opponents) })
    }

    fn of(mut opponents: Vec<Opponent>) -> Self {
        let total: f64 = opponents.iter().map(|it| it.share).sum();
        opponents.iter_mut().for_each(|it| it.share /= total);
        Self { opponents }
    }

    /// The opponent of each game. They come in pairs, and a longer run begins as a shorter does.
    pub fn schedule(&self, games: u64) -> Vec<usize> {
        let mut pairs = vec![0; self.opponents.len()];
        let mut next = || {
            let claim = |(index, met): (usize, &usize)| {
                (
                    LEAST_PAIRS.saturating_sub(*met),
                    self.opponents[index].share / (*met as f64 + 0.5),
                )
            };
            let chosen = crate::scores::first_best(pairs.iter().enumerate().map(claim));
            pairs[chosen] += 1;
            [chosen; 2]
        };
        std::iter::repeat_with(&mut next).flatten().take(games as usize).collect()
    }

    /// Of results, each with its opponent. Every opponent that was met counts for its share.
    pub fn mean(&self, results: impl IntoIterator<Item = (usize, f64)>) -> Mean {
        let mut strata: Vec<_> = self.opponents.iter().map(|it| (it.share, Vec::new())).collect();
        results.into_iter().for_each(|(opponent, result)| strata[opponent].1.push(result));
        Mean::of_strata(&strata)
    }
}

fn open_list(source: &str, name: &str, share: f64) -> Result<Opponent> {
    let checked = |deck: Deck| UnknownCards::of(&deck).check_few().map(|()| deck);
    let deck = Deck::open(source).and_then(checked).with_context(|| source.to_owned())?;
    Ok(Opponent { name: name.into(), deck, share })
}

fn in_folder(folder: &Path) -> Result<Vec<Opponent>> {
    let fault = |cause: &dyn std::fmt::Display| usage(format!("{}: {cause}", folder.display()));
    let entries = std::fs::read_dir(folder).map_err(|error| fault(&error))?;
    let mut files: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into()).collect();
    files.retain(|file| {
        let extension = file.rsplit_once('.').map(|it| it.1.to_lowercase()).unwrap_or_default();
        !file.starts_with('.') && LIST_EXTENSIONS.contains(&extension.as_str())
    });
    files.sort();
    if !(1..=MOST_LISTS).contains(&files.len()) {
        let kinds = LIST_EXTENSIONS.join(", .");
        return Err(fault(&format!("a field needs 1 to {MOST_LISTS} lists (.{kinds})")));
    }
    let shares_file = SHARES_FILES.iter().map(|file| folder.join(file)).find(|it| it.is_file());
    let shares = shares_file.map(|path| read_shares(&path).map_err(|it| fault(&it))).transpose()?;
    let open = |file: &String| {
        let share = shares.as_ref().map_or(Some(1.0), |shares| shares.get(file).copied());
        let share = share.ok_or_else(|| fault(&format!("the file of shares lacks {file}")))?;
        let name = file.rsplit_once('.').map_or(&file[..], |it| it.0);
        open_list(&folder.join(file).to_string_lossy(), name, share)
    };
    files.iter().map(open).collect()
}

/// Each line has a file's name, a tab and a number. The first may be a header.
fn read_shares(path: &Path) -> Result<HashMap<String, f64>> {
    let bytes = std::fs::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut shares = HashMap::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let mut cells = line.split('\t').map(str::trim);
        let (file, share) = (cells.next().unwrap_or_default(), cells.next().unwrap_or_default());
        match share.trim_end_matches('%').replace(',', ".").parse::<f64>() {
            Ok(share) if share > 0.0 && share < 1e12 => _ = shares.insert(file.into(), share),
            Err(_) if number == 1 => {}
            _ => {
                anyhow::bail!("line {number} of the shares needs a name, a tab and a number over 0")
            }
        }
    }
    Ok(shares)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn games_follow_the_shares_and_a_short_run_begins_a_long_one() {
        let field = Field::pauper();
        let long = field.schedule(2400);
        assert_eq!(field.schedule(101), long[..101]);
        for (index, opponent) in field.opponents.iter().enumerate() {
            let games = long.iter().filter(|it| **it == index).count() as f64;
            assert!((games - 2400.0 * opponent.share).abs() < 4.0, "{}: {games}", opponent.name);
            assert!(long[..48].contains(&index));
        }
    }

    #[test]
    fn a_mean_counts_each_list_for_its_share_however_often_it_was_met() {
        let opponent = |share| Opponent { name: String::new(), deck: Deck::madness(), share };
        let field = Field::of(vec![opponent(3.0), opponent(1.0), opponent(9.0)]);
        let mean = field.mean([(0, 1.0), (1, 0.0), (1, 0.0), (1, 0.0)]);
        assert!((mean.value - 0.75).abs() < 1e-9 && mean.margin > Some(0.2));
    }
}
