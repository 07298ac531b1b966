use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

pub use rustix::process::Signal;
use rustix::process::{Pid, kill_process};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

pub const BINARY: &str = env!("CARGO_BIN_EXE_deckpilot");
/// Only so that a fault fails a test, and does not hang it.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub fn deckpilot(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).env_remove("COWORLD_PLAYER_WS_URL").env_remove("RUST_LOG");
    command
}

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Data that may not be committed: recorded matches, the tournament's cards, and real lists.
pub fn in_shared(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("DECKPILOT_SHARED").expect("DECKPILOT_SHARED is set")).join(path)
}

#[track_caller]
pub fn assert_clean(report: &Value, fields: &[&str]) {
    assert!(fields.iter().all(|field| report[field] == 0), "{report}");
}

pub struct Finished {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    #[track_caller]
    pub fn lines(&self) -> Vec<Value> {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        json_lines(&self.stdout)
    }

    #[track_caller]
    pub fn report(&self) -> Value {
        self.lines().remove(0)
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, cause: &str) {
        assert!(
            self.status == Some(status) && self.stderr.contains(cause),
            "{:?}: {}",
            self.status,
            self.stderr
        );
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).expect(text)).collect()
}

/// Every line of every log in a folder, in the order of the files' names.
pub fn read_logs(folder: &Path) -> Vec<Value> {
    let mut paths: Vec<PathBuf> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(|path| json_lines(&std::fs::read_to_string(path).unwrap())).collect()
}

/// A running process, which is killed if the test ends first.
pub struct Running {
    pub child: Child,
    stdout: BufReader<ChildStdout>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()), child }
    }

    /// Starts `serve --listen` on a free port, and gives its URL.
    pub fn listening(flags: &[&str]) -> (Self, String) {
        let mut server = Self::start(deckpilot(&["serve", "--listen", "0"]).args(flags));
        let url = server.logged("listening on ").rsplit(' ').next().unwrap().to_owned();
        (server, url)
    }

    /// Waits for a line on stderr with these words. It reads no further than that line.
    pub fn logged(&mut self, words: &str) -> String {
        let lines = BufReader::with_capacity(1, self.child.stderr.as_mut().unwrap()).lines();
        lines.map(Result::unwrap).find(|line| line.contains(words)).expect(words)
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn send(&mut self, message: &Value) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.stdout.read_line(&mut line).unwrap();
        serde_json::from_str(&line).expect(&line)
    }

    /// Waits for it to exit by itself, with its input open and its output unread.
    pub fn exit_status(&mut self) -> Option<i32> {
        eventually(|| self.child.try_wait().unwrap()).code()
    }

    /// Writes the rest of its input, and waits for it to exit.
    pub fn finish(mut self, input: &[u8]) -> Finished {
        let mut stdin = self.child.stdin.take().unwrap();
        let mut errors = self.child.stderr.take().unwrap();
        let mut stdout = String::new();
        let stderr = std::thread::scope(|scope| {
            // A process that fails at start-up reads nothing.
            scope.spawn(move || stdin.write_all(input).ok());
            let stderr = scope.spawn(move || std::io::read_to_string(&mut errors).unwrap());
            self.stdout.read_to_string(&mut stdout).unwrap();
            stderr.join().unwrap()
        });
        Finished { status: self.child.wait().unwrap().code(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn run(command: &mut Command) -> Finished {
    Running::start(command).finish(b"")
}

/// Runs `serve --stdio` on this input.
pub fn serve(flags: &[&str], input: &[u8]) -> Finished {
    Running::start(deckpilot(&["serve", "--stdio"]).args(flags)).finish(input)
}

/// Writes a shell script, which runs in this folder.
pub fn script(folder: &Path, body: &str) -> PathBuf {
    let path = folder.join("engine");
    std::fs::write(&path, format!("#!/bin/sh\ncd \"$(dirname \"$0\")\"\n{body}\n")).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// The first result of an attempt that is made again and again.
#[track_caller]
pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match attempt() {
            Some(result) => return result,
            None => assert!(started.elapsed() < PATIENCE, "gave up waiting"),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Waits until a script has written a number, such as its process id, to this file.
pub fn number_in(file: &Path) -> u32 {
    eventually(|| std::fs::read_to_string(file).ok()?.strip_suffix('\n')?.parse().ok())
}

#[cfg(target_os = "linux")]
pub fn is_alive(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

/// A request whose right answer is option 1.
pub fn lethal_bolt(id: impl Into<Value>) -> Value {
    json!({
        "id": id.into(), "kind": "main",
        "options": [{"action": "pass"}, {"action": "cast", "card": "Lightning Bolt"}],
        "state": {
            "turn": 4, "hand": ["Lightning Bolt"], "battlefield": ["Mountain", "Mountain"],
            "opponent": {"life": 3},
        },
    })
}

/// One end of a WebSocket.
pub struct Peer<Stream = TcpStream>(pub WebSocket<Stream>);

pub fn bind() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

pub fn patient(stream: TcpStream) -> TcpStream {
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

pub fn accept_tcp(listener: &TcpListener) -> TcpStream {
    socket2::SockRef::from(listener).set_read_timeout(Some(PATIENCE)).unwrap();
    patient(listener.accept().unwrap().0)
}

impl Peer {
    pub fn accept(listener: &TcpListener) -> Self {
        Self(tungstenite::accept(accept_tcp(listener)).unwrap())
    }

    pub fn connect(url: &str) -> Self {
        let stream = TcpStream::connect(url.trim_start_matches("ws://")).unwrap();
        Self(tungstenite::client(url, patient(stream)).unwrap().0)
    }
}

impl<Stream: Read + Write> Peer<Stream> {
    pub fn send(&mut self, message: &Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    /// Fails on anything but text, a ping included.
    pub fn receive(&mut self) -> Value {
        match self.0.read().unwrap() {
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            other => panic!("expected text, got {other:?}"),
        }
    }

    pub fn close(&mut self, code: u16) {
        self.0
            .close(Some(tungstenite::protocol::CloseFrame { code: code.into(), reason: "".into() }))
            .unwrap();
        while self.0.read().is_ok() {}
    }
}
