//! A person declares a whole attack or all blocks at once. The simulator asks for a creature at a
//! time.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::game::Game;
use crate::pilot::Pilot;
use crate::protocol::{Block, Card, Choice, Kind, Request};

/// A creature's `id`, and that of the attacker that it blocks.
#[derive(Deserialize, PartialEq, Serialize)]
pub struct Fighter {
    id: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    blocks: Option<Value>,
}

fn fighters(option: &Choice) -> Vec<Fighter> {
    let attacker = |card: &Card| Fighter { id: card.id.clone(), blocks: None };
    let blocker =
        |it: &Block| Fighter { id: it.blocker.id.clone(), blocks: it.attacker.id.clone() };
    option.attackers.iter().map(attacker).chain(option.blocks.iter().map(blocker)).collect()
}

fn is_declaration(request: &Request) -> bool {
    matches!(request.kind, Kind::Attack | Kind::Block)
}

/// Takes the steps that come to this declaration.
pub fn declare(game: &mut Game, wanted: &[Fighter]) -> Result<()> {
    let mut declared = None;
    while let Some(request) = game.request().filter(is_declaration) {
        let options = request.options.iter().map(fighters).enumerate();
        let parts = options.filter(|(_, part)| part.iter().all(|it| wanted.contains(it)));
        let Some((choice, part)) = parts.max_by_key(|(_, part)| part.len()) else {
            declared = None;
            break;
        };
        game.take(Some(choice))?;
        declared = Some(part.len());
    }
    if declared != Some(wanted.len()) {
        bail!("the rules do not allow that: some creature needs company, or must take part");
    }
    Ok(())
}

/// The whole declaration that a pilot would make, after its `first` choice. `None` outside one.
pub fn advised(game: &Game, first: usize, pilot: &mut impl Pilot) -> Option<Vec<Fighter>> {
    let mut table = game.table.clone();
    let (mut request, mut choice) = (game.request().filter(is_declaration)?, first);
    loop {
        table.answer(choice).ok()?;
        let Some(next) = game.request_at(&table).filter(is_declaration) else {
            return Some(fighters(&request.options[choice]));
        };
        choice = pilot.choose(&next).choice;
        request = next;
    }
}
