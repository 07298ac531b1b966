//! For tests: drives any seat on simulated time, and reads the games in `tests/recordings`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use flate2::read::GzDecoder;
use serde_json::Value;

use super::adapter::{Adapter, Event, Output};
use crate::protocol::Request;

/// Stands in for the engine, the pilot and the clock of one seat.
pub struct SeatHarness<Seat> {
    pub seat: Seat,
    pub now: Instant,
    pub decisions: Vec<Answered>,
    /// The events that [`Self::sent`] and [`Self::replay`] have passed over.
    pub events: Vec<Event>,
}

#[derive(PartialEq)]
pub struct Answered {
    pub request: Request,
    pub choice: usize,
}

pub struct Question {
    pub ticket: u64,
    pub request: Request,
}

impl<Seat: Adapter> SeatHarness<Seat> {
    pub fn new(seat: Seat) -> Self {
        Self { seat, now: Instant::now(), decisions: Vec::new(), events: Vec::new() }
    }

    pub fn hear(&mut self, frame: &Value) {
        self.seat.handle_frame(frame.to_string().as_bytes(), self.now).unwrap();
    }

    pub fn wait(&mut self, time: Duration) {
        self.now += time;
    }

    pub fn poll(&mut self) -> Option<Output> {
        self.seat.poll(self.now)
    }

    pub fn answer(&mut self, question: Question, index: usize) {
        self.seat.handle_answer(question.ticket, index, self.now);
        self.decisions.push(Answered { request: question.request, choice: index });
    }

    pub fn last_request(&self) -> &Request {
        &self.decisions.last().unwrap().request
    }

    /// The next output, which must be a question.
    #[track_caller]
    pub fn question(&mut self) -> Question {
        match self.poll() {
            Some(Output::Ask { ticket, request }) => Question { ticket, request: *request },
            other => panic!("expected a question, got {other:?}"),
        }
    }

    /// Answers the next output, which must be a question, and gives its request.
    #[track_caller]
    pub fn choose(&mut self, index: usize) -> Request {
        let question = self.question();
        self.answer(question, index);
        self.last_request().clone()
    }

    /// The next output, which must be a frame for the engine.
    #[track_caller]
    pub fn command(&mut self) -> Value {
        match self.poll() {
            Some(Output::Send(command)) => command,
            other => panic!("expected a command, got {other:?}"),
        }
    }

    /// The next output, which must be an event.
    #[track_caller]
    pub fn event(&mut self) -> Event {
        match self.poll() {
            Some(Output::Event(event)) => event,
            other => panic!("expected an event, got {other:?}"),
        }
    }

    /// All that the seat has to send, when the pilot makes exactly these choices.
    #[track_caller]
    pub fn sent(&mut self, choices: &[usize]) -> Vec<Value> {
        let mut sent = Vec::new();
        let mut choices = choices.iter();
        while let Some(output) = self.poll() {
            match output {
                Output::Send(frame) => sent.push(frame),
                Output::Event(event) => self.events.push(event),
                Output::Ask { ticket, request } => {
                    let Some(&choice) = choices.next() else {
                        panic!("an unexpected question: {request:?}")
                    };
                    self.answer(Question { ticket, request: *request }, choice);
                }
            }
        }
        assert_eq!(choices.next(), None, "a question was not asked");
        sent
    }

    /// Hears a log's frames and makes its choices. The seat must send what was sent then.
    pub fn replay(mut self, log: &[Value]) -> Self {
        for (line, entry) in (1..).zip(log) {
            if entry["dir"] == "in" {
                self.hear(&entry["frame"]);
            } else if entry["dir"] == "out" || entry["type"] == "decision" {
                match self.poll_past_events() {
                    Some(Output::Send(frame)) => assert_eq!(frame, entry["frame"], "line {line}"),
                    Some(Output::Ask { ticket, request }) if entry["type"] == "decision" => {
                        let choice = entry["choice"].as_u64().unwrap() as usize;
                        self.answer(Question { ticket, request: *request }, choice);
                    }
                    other => panic!("line {line}: {other:?}"),
                }
            }
        }
        assert!(self.poll_past_events().is_none());
        self
    }

    fn poll_past_events(&mut self) -> Option<Output> {
        loop {
            match self.poll() {
                Some(Output::Event(event)) => self.events.push(event),
                other => return other,
            }
        }
    }
}

/// A file of gzipped JSON lines.
pub struct Recording {
    pub name: String,
    pub log: Vec<Value>,
}

/// Those in `tests/recordings` whose names begin like this.
pub fn recordings(prefix: &str) -> Vec<Recording> {
    recordings_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recordings"), prefix).collect()
}

/// In the order of their names, each read when it is reached. Panics if there is none, so that no
/// test can pass by looping over nothing.
pub fn recordings_in(folder: &Path, prefix: &str) -> impl Iterator<Item = Recording> + use<> {
    let files = std::fs::read_dir(folder).unwrap();
    let mut names: Vec<String> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name.starts_with(prefix));
    names.sort();
    assert!(!names.is_empty(), "no recording in {} begins with {prefix}", folder.display());
    let folder = folder.to_owned();
    names.into_iter().map(move |name| {
        let lines = BufReader::new(GzDecoder::new(File::open(folder.join(&name)).unwrap())).lines();
        let log = lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
        Recording { name, log }
    })
}
