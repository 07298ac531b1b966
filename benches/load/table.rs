//! How long a person waits for the table's pilot, and how well `review` finds a planted blunder.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::daemon::{Daemon, deckpilot};
use crate::figures::{milliseconds_since, spread};
use crate::peer::Peer;

const OPPONENTS: [&str; 6] =
    ["red-rally", "blue-terror", "grixis-affinity", "jund-wildfire", "elves", "spy-combo"];
const GAMES: usize = 24;
const BURN: [&str; 3] = ["Lightning Bolt", "Fiery Temper", "Fireblast"];

/// A game in which the person takes the advice, at the default strength.
struct Duel {
    call: Value,
    /// Of each call.
    replies_ms: Vec<f64>,
    /// From each of the person's plays until they are asked again, without the page's pauses.
    waits_ms: Vec<f64>,
    /// The number of the planted decision.
    blunder: Option<usize>,
}

impl Duel {
    async fn play(page: &mut Peer, game: usize, has_blunder: bool) -> Result<Self> {
        let mut call = json!({
            "call": "duel", "lists": ["red-madness", OPPONENTS[game / 2 % OPPONENTS.len()]],
            "draw": game % 2 == 1, "seed": 10_000 + game, "steps": [], "advise": true,
        });
        let (mut replies_ms, mut waits_ms, mut blunder) = (Vec::new(), Vec::new(), None);
        let (mut played, mut decisions) = (Instant::now(), 0);
        loop {
            let asked = Instant::now();
            let view = ask(page, &call).await?;
            replies_ms.push(milliseconds_since(asked));
            (call["steps"], call["play"]) = (view["steps"].clone(), Value::Null);
            if !view["result"].is_null() {
                return Ok(Self { call, replies_ms, waits_ms, blunder });
            }
            let question = &view["question"];
            let Some(options) = question["options"].as_array() else { continue };
            waits_ms.push(milliseconds_since(played));
            decisions += usize::from(options.len() > 1);
            call["play"] = question["advice"]["choice"].clone();
            if let Some(own) = own_creature_to_burn(&view).filter(|_| has_blunder)
                && blunder.is_none()
            {
                call["play"] = json!(own);
                blunder = Some(decisions);
            }
            played = Instant::now();
        }
    }
}

async fn ask(page: &mut Peer, call: &Value) -> Result<Value> {
    let mut reply = page.ask(call.to_string()).await?;
    ensure!(reply["error"].is_null(), "{reply}");
    Ok(reply["result"].take())
}

fn own_creature_to_burn(view: &Value) -> Option<usize> {
    let (question, source) = (&view["question"], view["state"]["source"]["name"].as_str()?);
    let own = question["places"].as_array()?.iter().position(|place| place["side"] == "self");
    own.filter(|_| question["kind"] == "target" && BURN.contains(&source))
}

pub async fn replies() -> Result<Value> {
    let table = Daemon::table()?;
    let mut page = Peer::connect(&table.address).await?;
    let (mut replies, mut waits) = (Vec::new(), Vec::new());
    for game in 0..GAMES {
        let duel = Duel::play(&mut page, game, false).await?;
        replies.extend(duel.replies_ms);
        waits.extend(duel.waits_ms);
    }
    Ok(json!({"games": GAMES, "reply_ms": spread(replies), "wait_ms": spread(waits)}))
}

/// The blunder is the first burn spell that can be aimed at one of the player's own creatures.
pub async fn reviews() -> Result<Value> {
    let table = Daemon::table()?;
    let mut page = Peer::connect(&table.address).await?;
    let log = tempfile::NamedTempFile::new()?;
    let (mut seconds, mut games) = (Vec::new(), Vec::new());
    for game in 0..GAMES {
        let Duel { mut call, blunder, .. } = Duel::play(&mut page, game, true).await?;
        let Some(number) = blunder else { continue };
        call["log"] = json!(true);
        let entries = ask(&mut page, &call).await?;
        let entries = entries["log"].as_array().context("no log")?;
        std::fs::write(&log, String::from_iter(entries.iter().map(|it| format!("{it}\n"))))?;

        let started = Instant::now();
        let output = deckpilot(&["review", "--json", "--threads", "1"]).arg(log.path()).output()?;
        seconds.push(started.elapsed().as_secs_f64());
        let review: Value = serde_json::from_slice(&output.stdout)?;
        let decisions = review["decisions"].as_array().context("no decisions")?;
        let planted = &decisions[number - 1];
        let others = || decisions.iter().filter(|it| it["number"] != number);
        games.push(json!({
            "seed": call["seed"],
            "decisions": decisions.len(),
            "win_chance": planted["win_chance"],
            "loss": planted["loss"],
            "grade": planted["grade"],
            "is_costliest": others().all(|it| it["loss"].as_f64() < planted["loss"].as_f64()),
            "others_graded": others().filter(|it| !it["grade"].is_null()).count(),
        }));
    }
    Ok(json!({"seconds": spread(seconds), "games": games}))
}
