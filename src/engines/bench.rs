//! For tests: any seat on simulated time, and the games in `tests/recordings`.

use std::io::{BufRead, BufReader};
use std::time::Instant;

use flate2::read::GzDecoder;
use serde_json::Value;

use super::{Adapter, Event, Output};
use crate::protocol::Request;

pub struct Bench<Seat> {
    pub seat: Seat,
    pub now: Instant,
    /// Each request so far, with the index that was chosen.
    pub decisions: Vec<(Request, usize)>,
    pub events: Vec<Event>,
}

impl<Seat: Adapter> Bench<Seat> {
    pub fn new(seat: Seat) -> Self {
        Self { seat, now: Instant::now(), decisions: Vec::new(), events: Vec::new() }
    }

    pub fn hear(&mut self, frame: &Value) {
        self.seat.handle_frame(frame.to_string().as_bytes(), self.now).unwrap();
    }

    /// All that the seat has to send, when the pilot makes exactly these choices.
    #[track_caller]
    pub fn sent(&mut self, choices: &[usize]) -> Vec<Value> {
        let (mut sent, mut choices) = (Vec::new(), choices.iter());
        while let Some(output) = self.seat.poll(self.now) {
            match output {
                Output::Send(frame) => sent.push(frame),
                Output::Event(event) => self.events.push(event),
                Output::Ask { ticket, request } => {
                    let Some(&choice) = choices.next() else {
                        panic!("an unexpected question: {request:?}")
                    };
                    self.seat.handle_answer(ticket, choice, self.now);
                    self.decisions.push((*request, choice));
                }
            }
        }
        assert_eq!(choices.next(), None, "a question was not asked");
        sent
    }

    pub fn last_request(&self) -> &Request {
        &self.decisions.last().unwrap().0
    }

    /// Hears a log's frames and makes its choices. The seat must send what was sent then.
    pub fn replay(mut self, log: &[Value]) -> Self {
        for (line, entry) in (1..).zip(log) {
            if entry["dir"] == "in" {
                self.hear(&entry["frame"]);
            } else if entry["dir"] == "out" || entry["type"] == "decision" {
                match self.next_besides_events() {
                    Some(Output::Send(frame)) => assert_eq!(frame, entry["frame"], "line {line}"),
                    Some(Output::Ask { ticket, request }) if entry["type"] == "decision" => {
                        let choice = entry["choice"].as_u64().unwrap() as usize;
                        self.seat.handle_answer(ticket, choice, self.now);
                        self.decisions.push((*request, choice));
                    }
                    other => panic!("line {line}: {other:?}"),
                }
            }
        }
        assert!(self.next_besides_events().is_none());
        self
    }

    fn next_besides_events(&mut self) -> Option<Output> {
        loop {
            match self.seat.poll(self.now) {
                Some(Output::Event(event)) => self.events.push(event),
                other => return other,
            }
        }
    }
}

/// The name and the lines of each log whose name begins like this.
pub fn recordings(prefix: &str) -> Vec<(String, Vec<Value>)> {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings"))
        .unwrap()
        .flatten();
    let read = |file: std::fs::DirEntry| {
        let name = file.file_name().into_string().ok().filter(|name| name.starts_with(prefix))?;
        let lines =
            BufReader::new(GzDecoder::new(std::fs::File::open(file.path()).unwrap())).lines();
        Some((name, lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()))
    };
    let found: Vec<_> = files.filter_map(read).collect();
    assert!(!found.is_empty(), "no recording begins with {prefix}");
    found
}
