//! ONNX Runtime and tract. `scripts/test` puts the `onnxruntime` wheel within reach.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

fn on(runtime: &str, arguments: &[&str]) -> Command {
    let mut command = deckpilot(arguments);
    command.env("DECKPILOT_RUNTIME", runtime);
    command
}

#[test]
#[cfg_attr(not(has_onnxruntime), ignore = "needs DECKPILOT_HAS_ONNXRUNTIME")]
fn both_runtimes_give_the_same_scores() {
    let [real, built_in] = ["onnxruntime", "tract"].map(|runtime| {
        let logs = tempfile::tempdir().unwrap();
        run(&mut on(
            runtime,
            &["goldfish", "--json", "--games", "5", "--log", logs.path().to_str().unwrap()],
        ))
        .report();
        let scores = read_logs(logs.path())
            .into_iter()
            .filter_map(|line| line["scores"].as_array().cloned());
        scores.flatten().map(|score| score.as_f64().unwrap()).collect::<Vec<_>>()
    });
    assert!(real.len() > 200 && real.len() == built_in.len());
    assert!(real.iter().zip(&built_in).all(|(one, other)| (one - other).abs() < 1e-4));
}

#[test]
#[cfg_attr(not(has_onnxruntime), ignore = "needs DECKPILOT_HAS_ONNXRUNTIME")]
fn onnx_runtime_keeps_no_telemetry() {
    let home = tempfile::tempdir().unwrap();
    let mut command = on("onnxruntime", &["goldfish", "--json", "--games", "2"]);
    for variable in ["ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI", "GITHUB_ACTIONS"] {
        command.env_remove(variable);
    }
    run(command.env("HOME", home.path())).report();
    assert_eq!(std::fs::read_dir(&home).unwrap().count(), 0);
}

#[test]
fn the_binary_alone_plays_on_a_bare_machine() {
    let empty = tempfile::tempdir().unwrap();
    let report =
        run(deckpilot(&["goldfish", "--json", "--games", "3"]).env_clear().current_dir(&empty))
            .report();
    assert_eq!([&report["games"], &report["fallbacks"]], [3, 0]);
}

#[test]
fn a_named_library_that_is_missing_stops_only_the_commands_that_need_it() {
    let with_missing = |pilot| {
        run(on("auto", &["goldfish", "--games", "2", "--json", "--pilot", pilot])
            .env("ORT_DYLIB_PATH", "missing.so"))
    };
    with_missing("policy").assert_fails(1, "missing.so cannot be loaded");
    assert_eq!(with_missing("rules").report()["games"], 2);
}

#[test]
fn an_old_library_is_refused_when_named_and_passed_over_when_found() {
    const OLD_RUNTIME: &str = r#"
        extern "C" fn version() -> *const u8 { b"1.22.0\0".as_ptr() }
        static API_BASE: [extern "C" fn() -> *const u8; 2] = [version, version];
        #[no_mangle] pub extern "C" fn OrtGetApiBase() -> *const u8 { API_BASE.as_ptr().cast() }"#;
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join(format!("libonnxruntime{}", std::env::consts::DLL_SUFFIX));
    let built = Running::start(
        Command::new("rustc").args(["-", "--crate-type=cdylib", "-o"]).arg(&library),
    );
    assert_eq!(built.finish(OLD_RUNTIME.as_bytes()).status, Some(0));

    let named = run(on("auto", &["serve"]).env("ORT_DYLIB_PATH", &library));
    named.assert_fails(1, "1.24 or later");
    named.assert_fails(1, "is version 1.22.0");
    let mut found = on("auto", &["goldfish", "--games", "2", "--json"]);
    found.env_remove("ORT_DYLIB_PATH").env("LD_LIBRARY_PATH", folder.path());
    assert_eq!(run(&mut found).report()["fallbacks"], 0);
}

#[cfg(target_os = "linux")]
mod resources {
    use super::*;

    /// The hand, the battlefield and the options all change in size.
    fn varied_request(number: usize) -> Value {
        let names = [
            "Mountain",
            "Lightning Bolt",
            "Lava Dart",
            "Guttersnipe",
            "Fireblast",
            "Fiery Temper",
            "Grab the Prize",
        ];
        let options: Vec<_> = names[..2 + number % 6]
            .iter()
            .map(|name| json!({"action": "choose", "card": name}))
            .collect();
        let state = json!({
            "turn": 1 + number % 9, "hand": names[..number / 6 % 8],
            "graveyard": names[..number / 48 % 8],
        });
        json!({"kind": "discard", "options": options, "state": state})
    }

    fn exchange(daemon: &mut Running, numbers: std::ops::Range<usize>) {
        for first in numbers.step_by(50) {
            (first..first + 50).for_each(|number| daemon.send(&varied_request(number)));
            (0..50).for_each(|_| assert_eq!(daemon.receive()["by"], "policy"));
        }
    }

    fn proc_file(daemon: &Running, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", daemon.child.id())).unwrap()
    }

    fn resident_pages(daemon: &Running) -> u64 {
        proc_file(daemon, "statm").split(' ').nth(1).unwrap().parse().unwrap()
    }

    #[test]
    fn memory_stays_flat_over_requests_of_varied_sizes() {
        const EIGHT_MIB_OF_PAGES: u64 = 2048;
        const REQUESTS: usize = 100_000;
        for runtime in ["auto", "tract"] {
            let mut daemon = Running::start(&mut on(
                runtime,
                &["serve", "--threads", "1", "--deadline-ms", "100000"],
            ));
            exchange(&mut daemon, 0..REQUESTS / 10);
            let early = resident_pages(&daemon);
            exchange(&mut daemon, REQUESTS / 10..REQUESTS);
            assert!(
                resident_pages(&daemon) < early + EIGHT_MIB_OF_PAGES,
                "{runtime}: from {early} to {} pages",
                resident_pages(&daemon)
            );
        }
    }

    /// ONNX Runtime's spinning threads are those of its pools, so it must have started none.
    #[test]
    #[cfg_attr(not(has_onnxruntime), ignore = "needs DECKPILOT_HAS_ONNXRUNTIME")]
    fn onnx_runtime_starts_no_pool_that_could_spin() {
        let extra_threads = |models: usize| {
            let mut command = on("onnxruntime", &["serve", "--threads", "1"]);
            for _ in 0..models {
                command.arg("--model").arg(in_checkout("models/madness"));
            }
            let mut daemon = Running::start(&mut command);
            exchange(&mut daemon, 0..50);
            let tasks = std::fs::read_dir(format!("/proc/{}/task", daemon.child.id())).unwrap();
            let names = tasks
                .filter_map(|task| std::fs::read_to_string(task.ok()?.path().join("comm")).ok());
            names.filter(|name| !name.starts_with("tokio")).count()
        };
        assert_eq!(extra_threads(0), extra_threads(3));
    }
}

#[test]
fn duels_are_played_by_the_search_unless_a_duel_model_is_given_and_both_run_on_tract() {
    let options = serde_json::json!([{"action": "keep"}, {"action": "mulligan"}]);
    let request = serde_json::json!({
        "kind": "mulligan", "options": options, "state": {"hand": vec!["Mountain"; 7]},
    });
    for (flags, by) in [(["--think", "300"], "scorer"), (["--model", "models/duel"], "policy")] {
        let mut command = deckpilot(&["serve", "--objective", "duel"]);
        command.args(flags).current_dir(in_checkout("")).env("DECKPILOT_RUNTIME", "tract");
        let finished = Running::start(&mut command).finish(request.to_string().as_bytes());
        assert!(
            finished.report()["by"] == by
                && finished.report()["choice"] == 1
                && finished.stderr.is_empty(),
            "{}",
            finished.stderr
        );
    }
}
