//! A libFuzzer target: `scripts/fuzz frames` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deckpilot::fuzz::frames(bytes));
