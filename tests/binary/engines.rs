//! Whole games on real engines. `scripts/test` installs Phase and Forge; the others are used where
//! they are named.

use crate::support::*;

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn the_simulators_games_go_the_same_way_on_phase() {
    for flags in [&["--pilot", "policy"][..], &["--pilot", "random", "--draw"]] {
        let report = run(deckpilot(&["verify", "--json", "--games", "12"]).args(flags)).report();
        assert!(
            report["agreed"].as_u64().unwrap() >= 10 && report["decisions"].as_u64().unwrap() > 200,
            "{report}"
        );
    }
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn an_id_in_hand_and_damage_beyond_the_win_are_no_differences() {
    // In the first the simulator numbers a Sneaky Snacker that may be discarded. In the second
    // Phase resolves the lethal triggers in the other order.
    for game in [&["--seed", "10015"][..], &["--seed", "40018", "--pilot", "random", "--draw"]] {
        let report = run(deckpilot(&["verify", "--json", "--games", "1"]).args(game)).report();
        assert_eq!(report["agreed"], 1);
    }
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn the_model_goldfishes_live_on_phase_the_same_at_any_thread_count() {
    let [one, two] = ["1", "2"].map(|threads| {
        run(&mut deckpilot(&[
            "goldfish",
            "--json",
            "--engine",
            "phase",
            "--games",
            "8",
            "--threads",
            threads,
        ]))
        .report()
    });
    assert_clean(&one, &["rejected", "fallbacks", "stuck"]);
    assert!(one == two && one["mean_turn"].as_f64().unwrap() < 6.0, "{one} {two}");
}

/// Compares every request and choice of a goldfish game.
fn assert_the_same_through_serve(engine: &str) {
    let [own, served] = ["policy".to_owned(), format!("exec:'{BINARY}' serve")].map(|pilot| {
        let logs = tempfile::tempdir().unwrap();
        let mut command = deckpilot(&[
            "goldfish", "--json", "--games", "1", "--engine", engine, "--pilot", &pilot, "--log",
        ]);
        let report = run(command.arg(logs.path())).report();
        assert_clean(&report, &["rejected", "fallbacks", "stuck"]);
        assert!(report["mean_turn"].as_f64().unwrap() <= 7.0, "{report}");
        let decisions =
            read_logs(logs.path()).into_iter().filter(|line| line["type"] == "decision");
        decisions.map(|line| (line["request"].clone(), line["choice"].clone())).collect::<Vec<_>>()
    });
    assert!(own.len() > 10 && own == served, "{engine}");
}

#[test]
#[cfg_attr(not(has_phase), ignore = "needs DECKPILOT_PHASE")]
fn a_live_game_on_phase_goes_the_same_through_a_separate_serve() {
    assert_the_same_through_serve("phase");
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn a_live_game_on_forge_goes_the_same_through_a_separate_serve() {
    assert_the_same_through_serve("forge");
}

#[test]
#[cfg_attr(not(has_argentum), ignore = "needs DECKPILOT_ARGENTUM")]
fn a_live_game_on_argentum_goes_the_same_through_a_separate_serve() {
    assert_the_same_through_serve("argentum");
}

#[test]
#[cfg_attr(not(has_forge), ignore = "needs DECKPILOT_FORGE")]
fn creature_decks_finish_a_game_against_forges_ai() {
    let mut command = deckpilot(&[
        "play",
        "forge",
        "--json",
        "--seed",
        "1",
        "--deck",
        "green.txt",
        "--opponent-deck",
        "white.txt",
    ]);
    let report = run(command.current_dir(in_checkout("examples/decks"))).report();
    assert!(
        report["wins"] != report["losses"] && report["turns"].as_u64().unwrap() > 8,
        "{report}"
    );
}

#[test]
fn the_example_engine_plays_a_whole_game() {
    let game = run(std::process::Command::new("python3")
        .arg(in_checkout("examples/engine.py"))
        .arg(BINARY));
    assert_eq!(
        game.stdout.matches("cast Lightning Bolt").count(),
        7,
        "{}{}",
        game.stdout,
        game.stderr
    );
    assert!(game.status == Some(0) && game.stdout.contains("won on turn"));
}

#[test]
#[cfg_attr(not(all(has_phase, has_shared)), ignore = "needs DECKPILOT_PHASE and DECKPILOT_SHARED")]
fn pilots_finish_duels_on_phase() {
    let corpus = in_shared("coworld/corpus-sos");
    let mut command = deckpilot(&[
        "match", "policy", "random", "--json", "--engine", "phase", "--games", "4", "--corpus",
    ]);
    let report = run(command.arg(corpus)).report();
    assert_clean(&report, &["unfinished", "timeouts", "fallbacks"]);
    assert!(report["wins"].as_u64().unwrap() >= 3, "{report}");
}

#[test]
#[cfg_attr(
    not(all(has_coworld_host, has_shared)),
    ignore = "needs DECKPILOT_COWORLD_HOST and DECKPILOT_SHARED"
)]
fn the_policy_finishes_the_seeds_on_which_naive_players_stall_the_host() {
    let corpus = in_shared("coworld/corpus-sos");
    for seed in ["69", "77"] {
        let mut command = deckpilot(&[
            "match", "policy", "policy", "--json", "--games", "1", "--seed", seed, "--corpus",
        ]);
        assert_clean(&run(command.arg(&corpus)).report(), &["unfinished", "timeouts", "rejected"]);
    }
}

#[test]
fn a_missing_engine_is_named_with_what_to_do() {
    run(&mut deckpilot(&["goldfish", "--engine", "phase", "--phase", "./no-python"]))
        .assert_fails(1, "pip install phase-python");
    run(&mut deckpilot(&["match", "rules", "cogas", "--corpus", "nowhere"]))
        .assert_fails(2, "lorehold_excavation.json");

    let corpus = tempfile::tempdir().unwrap();
    std::fs::create_dir(corpus.path().join("decks")).unwrap();
    for deck in ["lorehold_excavation", "fractal_convergence"] {
        std::fs::write(corpus.path().join(format!("decks/{deck}.json")), r#"{"cards": []}"#)
            .unwrap();
    }
    let duel = |flags: &[&str]| {
        run(deckpilot(&["match", "rules", "cogas", "--corpus"])
            .arg(corpus.path())
            .args(flags)
            .env_remove("DECKPILOT_COWORLD_HOST"))
    };
    duel(&[]).assert_fails(2, "DECKPILOT_COWORLD_HOST");
    duel(&["--host", "./no-host"]).assert_fails(1, "cannot start the host ./no-host");
    // deckpilot without arguments prints its help and exits, as a broken host might.
    duel(&["--host", BINARY]).assert_fails(1, "did not start. It printed: ");
}
