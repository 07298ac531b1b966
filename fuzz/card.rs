//! A libFuzzer target: `scripts/fuzz card` runs it.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| deckpilot::fuzz::card(bytes));
