//! The entry point for libFuzzer. `scripts/fuzz` builds it, and `FUZZ_TARGET` names the parser.

#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("request") => deckpilot::fuzz::request,
    Ok("frames") => deckpilot::fuzz::frames,
    Ok("deck") => deckpilot::fuzz::deck,
    _ => panic!("FUZZ_TARGET must be request, frames or deck"),
});

/// A panic cannot leave this function, so it aborts, and libFuzzer keeps the input.
///
/// # Safety
///
/// `data` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> i32 {
    // SAFETY: the caller's promise.
    TARGET(if size == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, size) } });
    0
}
