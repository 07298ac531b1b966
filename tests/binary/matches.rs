//! `match` as an instrument.

use std::process::Command;

use crate::support::*;

fn on_phase(arguments: &[&str]) -> Command {
    let corpus = in_shared("coworld/corpus-sos");
    let mut command = deckpilot(&["match", "--json", "--engine", "phase"]);
    command.args(arguments).arg("--corpus").arg(corpus);
    command
}

#[test]
#[cfg_attr(not(all(has_phase, has_shared)), ignore = "needs DECKPILOT_PHASE and DECKPILOT_SHARED")]
fn a_pilot_splits_every_pair_with_itself() {
    let mut command = on_phase(&["rules", "rules", "--games", "4"]);
    let report = run(&mut command).report();
    assert!(
        report["pairs"]["split"] == 2 && report["wins"] == 2 && report["by_deck"][1]["games"] == 2,
        "{report}"
    );
}

#[test]
#[cfg_attr(not(all(has_phase, has_shared)), ignore = "needs DECKPILOT_PHASE and DECKPILOT_SHARED")]
fn an_interrupted_match_goes_on_and_a_clear_one_stops() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("match.jsonl");
    let resumed = |arguments: &[&str]| run(on_phase(arguments).arg("--resume").arg(&journal));
    let whole = resumed(&["rules", "cogas", "--games", "3", "--threads", "1"]);
    let text = std::fs::read_to_string(&journal).unwrap();

    std::fs::write(&journal, &text[..text.len() - 20]).unwrap();
    let logs = folder.path().join("logs");
    let again = resumed(&["rules", "cogas", "--games", "3", "--log", logs.to_str().unwrap()]);
    assert_eq!((again.report(), std::fs::read_dir(logs).unwrap().count()), (whole.report(), 2));
    let text = std::fs::read_to_string(&journal).unwrap();
    resumed(&["rules", "random"]).assert_fails(2, "a match with other pilots");
    assert_eq!(std::fs::read_to_string(&journal).unwrap(), text);

    let mut won = json_lines(&text).remove(1);
    won["tallies"][0]["wins"] = 1.into();
    won["tallies"][0]["losses"] = 0.into();
    let sweep = (0..30).map(|game| {
        won["game"] = game.into();
        format!("{won}\n")
    });
    std::fs::write(
        &journal,
        format!("{}\n{}", text.lines().next().unwrap(), sweep.collect::<String>()),
    )
    .unwrap();
    let report = resumed(&["rules", "cogas", "--games", "1000", "--until-clear"]).report();
    assert!(report["games"] == 16 && report["stronger"] == "a", "{report}");
}

#[test]
#[cfg_attr(
    not(all(has_coworld_host, has_shared)),
    ignore = "needs DECKPILOT_COWORLD_HOST and DECKPILOT_SHARED"
)]
fn an_outside_bot_plays_on_the_host_and_one_that_fails_is_blamed() {
    let corpus = in_shared("coworld/corpus-sos");
    let against = |bot: &str| {
        run(deckpilot(&["match", bot, "rules", "--json", "--games", "1", "--corpus"]).arg(&corpus))
    };
    let report = against(&format!("bot:'{BINARY}' play coworld --pilot cogas")).report();
    assert!(
        report["unfinished"] == 0 && report["wins"] == report["opponent"]["losses"],
        "{report}"
    );
    let failed = against("bot:sh -c 'echo no licence >&2; exit 3'");
    failed.assert_fails(1, "It printed: no licence");
    assert_eq!(json_lines(&failed.stdout)[0]["stalls"], 1);
}

#[test]
fn an_outside_bot_needs_the_host() {
    run(&mut deckpilot(&["goldfish", "--pilot", "bot:true"]))
        .assert_fails(2, "only in match, on the Coworld host");
}
