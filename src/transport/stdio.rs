//! The bridge on stdin and stdout, read and answered on one thread. Handing each line from task to task would take as
//! long as the network does. Only `--acks` needs a timer, and goes through a [`super::Link`].

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::bridge::{self, Exchange, LONGEST_DRAIN, QUIET, Served, Terms};
use super::lines::{self, LINE_LIMIT, READ_BUFFER_BYTES};
use super::{End, RUNTIME, Received, signals};
use crate::pilot::Pilot;

/// Held while a request that has been read is not answered.
static WORK_IN_HAND: Mutex<()> = Mutex::new(());
static LINES_READ: AtomicU64 = AtomicU64::new(0);
static HAS_DRAINED: AtomicBool = AtomicBool::new(false);

/// The serving thread may be blocked in a read, so it is another that ends the process.
fn leave_when_idle() {
    let (started, mut read) = (Instant::now(), None);
    while started.elapsed() < LONGEST_DRAIN && read.replace(LINES_READ.load(Relaxed)) != read {
        std::thread::sleep(QUIET);
    }
    HAS_DRAINED.store(true, Relaxed);
    let _idle = WORK_IN_HAND.lock();
    signals::leave()
}

pub fn serve(pilot: &mut impl Pilot, terms: &Terms) -> Served {
    RUNTIME.spawn(async {
        signals::stop().await;
        tokio::task::spawn_blocking(leave_when_idle);
    });
    let (mut input, mut output) = (
        BufReader::with_capacity(READ_BUFFER_BYTES, std::io::stdin().lock()),
        std::io::stdout().lock(),
    );
    let (mut exchange, mut answers, mut in_hand) = (Exchange::new(pilot, terms), 0, None);
    loop {
        if !input.buffer().contains(&b'\n') {
            in_hand = None;
            if HAS_DRAINED.load(Relaxed) {
                return Served { end: End::Stopped, answers, written: Ok(()) };
            }
        }
        let received = read_line(&mut input)
            .unwrap_or_else(|error| Received::End(End::Lost(error.to_string())));
        LINES_READ.fetch_add(1, Relaxed);
        in_hand.get_or_insert_with(|| WORK_IN_HAND.lock().unwrap_or_else(PoisonError::into_inner));
        let reply = match received {
            Received::Message(bytes) => exchange.handle_message(&bytes),
            Received::Unreadable(refusal) => Some(bridge::refuse(&refusal)),
            Received::End(end) => return Served { end, answers, written: Ok(()) },
        };
        if let Some(reply) = reply {
            answers += 1;
            if let Err(error) = output.write_all((reply + "\n").as_bytes()) {
                return Served { end: End::Input, answers, written: Err(error) };
            }
        }
    }
}

fn read_line(input: &mut impl BufRead) -> std::io::Result<Received> {
    let (mut line, mut too_large) = (Vec::new(), false);
    while input.take(LINE_LIMIT as u64).read_until(b'\n', &mut line)? == LINE_LIMIT
        && !line.ends_with(b"\n")
    {
        too_large = true;
        line.clear();
    }
    Ok(lines::finished_line(line, too_large))
}
