//! A libFuzzer target: `scripts/fuzz request` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deckpilot::fuzz::request(bytes));
