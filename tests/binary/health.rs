//! The image's health check, with the variables that its Dockerfile sets.

use std::process::Command;

use crate::support::*;

#[test]
fn the_check_follows_the_server_of_its_container() {
    let folder = tempfile::tempdir().unwrap();
    let in_the_image = |arguments: &[&str]| -> Command {
        let mut command = deckpilot(arguments);
        command.env("DECKPILOT_ADDRESS_FILE", folder.path().join("address"));
        command.env("DECKPILOT_STOP_TIMEOUT", "8");
        command
    };
    let check = || run(&mut in_the_image(&["health", "--json"]));
    assert_eq!(run(&mut in_the_image(&["serve", "--stdio"])).status, Some(0));
    assert!(check().report()["address"].is_null());

    for command in ["serve", "table"] {
        let flags = [command, "--listen", "0", "--token", "hunter2"];
        let mut server = Running::start(&mut in_the_image(&flags));
        let started = server.logged("://127.0.0.1:");
        let report = check().report();
        let address = report["address"].as_str().unwrap();
        assert!(started.ends_with(address), "{started}");
        assert_eq!(run(&mut deckpilot(&["health", address])).status, Some(0));
        drop(server);
        check().assert_fails(1, "does not answer");
    }
    run(&mut deckpilot(&["health"])).assert_fails(2, "--address-file");
}
