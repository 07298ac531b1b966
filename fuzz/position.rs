//! A libFuzzer target: `scripts/fuzz position` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deckpilot::fuzz::position(bytes));
