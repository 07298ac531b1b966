//! A libFuzzer target: `scripts/fuzz deck` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deckpilot::fuzz::deck(bytes));
