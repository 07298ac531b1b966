//! Bots on the bridge protocol that misbehave.

use serde_json::Value;

use crate::support::*;

#[test]
fn a_banner_does_not_shift_a_bots_answers() {
    let folder = tempfile::tempdir().unwrap();
    let body = r#"echo 'Bot 1.0'; echo '{"ready": true}'; choice=0
        while read -r line; do echo "{\"choice\": $choice}"; choice=$((1 - choice)); done"#;
    let pilot = format!("exec:{}", script(folder.path(), body).display());
    let input: String = (0..4).map(|id| format!("{}\n", lethal_bolt(id))).collect();
    let answers = serve(&["--deadline-ms", "100000", "--pilot", &pilot], input.as_bytes()).lines();
    assert_eq!(answers.iter().map(|answer| &answer["choice"]).collect::<Vec<_>>(), [0, 1, 0, 1]);
    assert!(answers.iter().all(|answer| answer["by"] == "policy"), "{answers:?}");
}

#[test]
fn a_report_on_a_bot_that_crashes_says_so_first_and_strict_fails() {
    for command in [&["goldfish"][..], &["compare", "madness", "madness"]] {
        let measure = |flags: &[&str]| run(deckpilot(command).args(["--games", "2"]).args(flags));
        let lenient = measure(&["--pilot", "exec:false"]);
        assert_eq!(lenient.status, Some(0), "{}", lenient.stderr);
        assert!(lenient.stdout.starts_with("Warning: the pilot failed"), "{}", lenient.stdout);

        let strict = measure(&["--pilot", "exec:false", "--strict", "--json"]);
        strict.assert_fails(1, "--strict");
        let report: Value = serde_json::from_str(&strict.stdout).unwrap();
        assert!(report["warning"].is_string() && report["fallbacks"].as_u64() > Some(0));

        let sound = measure(&["--pilot", "rules", "--strict", "--json"]).report();
        assert!(sound["fallbacks"] == 0 && sound.get("warning").is_none(), "{sound}");
    }
}

#[test]
fn the_tables_report_on_a_bot_that_crashes_says_so() {
    let flags = ["table", "--listen", "0", "--pilot", "exec:false"];
    let mut table = Running::start(&mut deckpilot(&flags));
    let url = table.logged("the table is at").rsplit(' ').next().unwrap().replace("http", "ws");
    let mut page = Peer::connect(&url);
    let list = std::fs::read_to_string(in_checkout("models/madness/deck.txt")).unwrap();
    page.send(&serde_json::json!({
        "id": 1, "call": "games",
        "lists": [list], "blanks": false, "draw": false, "seed": 1, "games": 1,
    }));
    let reply = page.receive().to_string();
    assert!(reply.contains("The pilot failed or ran late"), "{reply}");
}
