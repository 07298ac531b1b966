//! Tells the tests which of their outside inputs are present. A test whose input is missing is
//! compiled with `#[ignore]`, so it is reported as ignored and never as passed.

/// Each `cfg` flag, and the variable whose presence sets it. `scripts/test` sets those that it can.
const INPUTS: [(&str, &str); 6] = [
    ("has_argentum", "DECKPILOT_ARGENTUM"),
    ("has_coworld_host", "DECKPILOT_COWORLD_HOST"),
    ("has_forge", "DECKPILOT_FORGE"),
    ("has_onnxruntime", "DECKPILOT_HAS_ONNXRUNTIME"),
    ("has_phase", "DECKPILOT_PHASE"),
    ("has_shared", "DECKPILOT_SHARED"),
];

fn main() {
    for (flag, variable) in INPUTS {
        println!("cargo::rustc-check-cfg=cfg({flag})");
        println!("cargo::rerun-if-env-changed={variable}");
        if std::env::var_os(variable).is_some_and(|value| !value.is_empty()) {
            println!("cargo::rustc-cfg={flag}");
        }
    }
}
