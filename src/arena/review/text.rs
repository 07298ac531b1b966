//! A review for a terminal, with its graph.

use std::fmt;

use super::report::{Cause, Grade, Review, ReviewedDecision};
use super::words::{percent, points};

const ROWS: usize = 6;
const MOST_COLUMNS: usize = 90;
/// A cell that is filled to each eighth of its height.
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const MARGIN: &str = "      ";

impl fmt::Display for Review {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let cut = if self.cut_off { " The log is cut off." } else { "" };
        write!(out, "{} on {}.{cut}", self.pilot, self.engine)?;
        for (number, game) in (1..).zip(&self.games) {
            let decisions: Vec<_> = self.decisions.iter().filter(|it| it.game == number).collect();
            write!(out, "\n\n")?;
            if self.games.len() > 1 {
                write!(out, "Game {number}. ")?;
            }
            writeln!(out, "{}\n", game.verdict)?;
            graph(out, &decisions)?;
            self.turning_points_of(out, number, &decisions)?;
            costs(out, &decisions)?;
        }
        Ok(())
    }
}

impl Review {
    fn turning_points_of(
        &self,
        out: &mut fmt::Formatter,
        game: usize,
        decisions: &[&ReviewedDecision],
    ) -> fmt::Result {
        let mut points = self.turning_points.iter().filter(|it| it.game == game).peekable();
        let heading = if points.peek().is_some() { "Turning points" } else { "No turning point." };
        write!(out, "\n\n{heading}")?;
        for point in points {
            write!(out, "\n{:>5} {}", point.decision, point.text)?;
            let decision = decisions.iter().find(|it| it.number == point.decision);
            if let Some(better) = decision.and_then(|it| it.better.as_ref())
                && point.cause == Cause::Play
                && !better.line_text.is_empty()
            {
                write!(out, "\n{MARGIN}Then, for example: {}.", better.line_text)?;
            }
        }
        Ok(())
    }
}

/// Every decision that cost a point or more.
fn costs(out: &mut fmt::Formatter, decisions: &[&ReviewedDecision]) -> fmt::Result {
    let costly: Vec<_> = decisions.iter().filter(|it| it.loss >= 0.01).collect();
    write!(
        out,
        "\n\nDecisions that cost a point or more: {} of {}",
        costly.len(),
        decisions.len()
    )?;
    for ReviewedDecision { number, when, played, loss, better, .. } in costly {
        write!(out, "\n{number:>5} {when}: {}, {}", played.text, points(*loss))?;
        better.iter().try_for_each(|better| write!(out, ". Better: {}.", better.play.text))?;
    }
    Ok(())
}

/// The chance of winning after each decision. In a long game, a column stands for several.
fn graph(out: &mut fmt::Formatter, decisions: &[&ReviewedDecision]) -> fmt::Result {
    let columns: Vec<_> = decisions.chunks(decisions.len().div_ceil(MOST_COLUMNS).max(1)).collect();
    let eighths = |column: &&[&ReviewedDecision]| {
        let chance = column.last().map_or(0.0, |it| it.chance_after());
        (chance * (8 * ROWS) as f32).round() as usize
    };
    for row in (0..ROWS).rev() {
        let cell = |eighths: usize| BLOCKS[eighths.saturating_sub(8 * row).min(8)];
        let cells: String = columns.iter().map(eighths).map(cell).collect();
        let is_marked = (row + 1).is_multiple_of(ROWS / 2);
        let label = if is_marked { percent((row + 1) as f32 / ROWS as f32) } else { String::new() };
        writeln!(out, "{label:>4} │{}", cells.trim_end())?;
    }
    let mark = |column: &&[&ReviewedDecision]| {
        let has = |grade| column.iter().any(|it| it.grade == Some(grade));
        if has(Grade::Blunder) || has(Grade::Mistake) { '?' } else { '─' }
    };
    writeln!(out, "  0% └{}", String::from_iter(columns.iter().map(mark)))?;
    let mut numbers = String::new();
    for (place, column) in columns.iter().enumerate().step_by(10) {
        numbers = format!("{numbers:place$}{}", column[0].number);
    }
    write!(out, "{MARGIN}{numbers}\n{MARGIN}The chance of winning by decision; ? marks a mistake.")
}
