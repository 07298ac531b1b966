//! The bridge on stdin and stdout, read and answered on one thread.
//!
//! Passing each line between tasks would cost as much as the model does. Only `--acks` needs a
//! timer, so only it goes through a `Link`.

use std::io::{BufReader, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError, TryLockError};
use std::time::Instant;

use super::bridge::{self, BridgeOptions, LONGEST_DRAIN, QUIET, Served, Session};
use crate::pilot::Pilot;
use crate::transport::lines::{READ_BUFFER_BYTES, read_line_blocking};
use crate::transport::{End, RUNTIME, Received, signals};

/// Held while a request that has been read is not answered.
static WORK_IN_HAND: Mutex<()> = Mutex::new(());
static LINES_READ: AtomicU64 = AtomicU64::new(0);
/// Odd while an answer is being written.
static WRITE_COUNTER: AtomicU64 = AtomicU64::new(0);
/// Set when the time for further requests after a stop is over.
static HAS_DRAINED: AtomicBool = AtomicBool::new(false);

/// The serving thread may be blocked in a read or a write, so another thread ends the process.
fn exit_when_idle() {
    let started = Instant::now();
    loop {
        let lines_before = LINES_READ.load(Relaxed);
        std::thread::sleep(QUIET);
        if LINES_READ.load(Relaxed) == lines_before || started.elapsed() >= LONGEST_DRAIN {
            break;
        }
    }
    HAS_DRAINED.store(true, Relaxed);
    let mut last_count = WRITE_COUNTER.load(Relaxed);
    let mut last_progress = Instant::now();
    while last_progress.elapsed() < signals::TIME_TO_READ {
        match WORK_IN_HAND.try_lock() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(QUIET),
            _idle => signals::exit_now(0),
        }
        let count = WRITE_COUNTER.load(Relaxed);
        if count != last_count || count.is_multiple_of(2) {
            (last_count, last_progress) = (count, Instant::now());
        }
    }
    tracing::warn!("leaving with answers in hand, because stdout is not being read");
    signals::exit_now(0)
}

pub fn serve(pilot: &mut impl Pilot, options: &BridgeOptions) -> Served {
    RUNTIME.spawn(async {
        signals::stop().await;
        tokio::task::spawn_blocking(exit_when_idle);
    });
    let mut input = BufReader::with_capacity(READ_BUFFER_BYTES, std::io::stdin().lock());
    let mut output = std::io::stdout().lock();
    let mut session = Session::new(pilot, options);
    let mut answers = 0;
    let mut in_hand = None;
    loop {
        // A whole line in the buffer has left the pipe already, so it too is work in hand.
        if !input.buffer().contains(&b'\n') {
            in_hand = None;
            if HAS_DRAINED.load(Relaxed) {
                return Served { end: End::Stopped, answers, written: Ok(()) };
            }
        }
        let received = read_line_blocking(&mut input);
        LINES_READ.fetch_add(1, Relaxed);
        in_hand.get_or_insert_with(|| WORK_IN_HAND.lock().unwrap_or_else(PoisonError::into_inner));
        let reply = match received {
            Received::Message(bytes) => session.handle_message(&bytes),
            Received::Unreadable(refusal) => Some(bridge::refuse(&refusal)),
            Received::End(end) => return Served { end, answers, written: Ok(()) },
        };
        if let Some(reply) = reply {
            answers += 1;
            WRITE_COUNTER.fetch_add(1, Relaxed);
            let written = output.write_all((reply + "\n").as_bytes());
            WRITE_COUNTER.fetch_add(1, Relaxed);
            if let Err(error) = written {
                return Served { end: End::Input, answers, written: Err(error) };
            }
        }
    }
}
