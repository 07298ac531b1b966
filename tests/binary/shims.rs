//! Engines that are missing, that crash, or that would outlive us.

use crate::support::*;

#[test]
fn a_missing_engine_says_what_to_install() {
    let empty = tempfile::tempdir().unwrap();
    let goldfish = |engine: &str| {
        run(deckpilot(&["goldfish", "--engine", engine, &format!("--{engine}")]).arg(empty.path()))
    };
    goldfish("forge")
        .assert_fails(1, "npm install --prefix ~/.deckpilot/forge @manabrew/forge-wasm@0.2.0");
    goldfish("argentum").assert_fails(1, "has no rules-engine jar");
}

#[test]
fn doctor_tells_what_it_finds_and_how_to_get_the_rest() {
    let report = run(&mut deckpilot(&["doctor", "--json", "--argentum", "nowhere"])).report();
    let engine = |name: &str| {
        report["engines"].as_array().unwrap().iter().find(|found| found["name"] == name).unwrap()
    };
    assert!(report["runtime"]["ok"] == true && engine("argentum")["ok"] == false, "{report}");
    assert!(engine("argentum")["advice"].as_str().unwrap().contains("DECKPILOT_ARGENTUM"));
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn doctor_gives_forges_version() {
    let report = run(&mut deckpilot(&["doctor", "--json", "--argentum", "nowhere"])).report();
    let forge = report["engines"].as_array().unwrap().iter().find(|found| found["name"] == "forge");
    let detail = forge.unwrap()["detail"].as_str().unwrap();
    assert!(detail.starts_with("@manabrew/forge-wasm 0.2.0"), "{report}");
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn a_card_that_forge_does_not_know_is_named() {
    let deck = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&deck, "20 Mountain\n20 shock\n20 Lightning Bold\n").unwrap();
    run(deckpilot(&["play", "forge", "--deck"]).arg(deck.path()))
        .assert_fails(2, "Forge does not know Lightning Bold\n");
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn a_crash_costs_one_game_and_shows_what_the_engine_printed() {
    // The first process gets a line that it cannot read, in the middle of a game.
    let body = r#"[ -e crashed ] && exec "$DECKPILOT_PHASE" "$@"; touch crashed
        { sed -u 6q; echo broken; } | "$DECKPILOT_PHASE" "$@""#;
    let folder = tempfile::tempdir().unwrap();
    let mut command = deckpilot(&[
        "goldfish",
        "--json",
        "--engine",
        "phase",
        "--games",
        "3",
        "--threads",
        "1",
        "--phase",
    ]);
    let finished = run(command.arg(script(folder.path(), body)));
    let report = finished.report();
    assert!(
        report["games"] == 3 && report["stuck"] == 1 && report["histogram"]["13"] == 1,
        "{report}"
    );
    assert!(
        finished.stderr.contains("seed 10000 is stuck")
            && finished.stderr.contains("JSONDecodeError")
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_that_reads_no_input_dies_with_us() {
    for arguments in
        [&["goldfish", "--games", "1", "--engine", "phase", "--phase"][..], &["serve", "--"]]
    {
        let folder = tempfile::tempdir().unwrap();
        let parent = Running::start(
            deckpilot(arguments).arg(script(folder.path(), "echo $$ > pid; exec sleep 300")),
        );
        let pid = number_in(&folder.path().join("pid"));
        assert!(is_alive(pid), "{arguments:?}");
        drop(parent);
        eventually(|| (!is_alive(pid)).then_some(()));
    }
}
