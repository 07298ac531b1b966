//! Engines as child processes: none outlives us, and what one printed explains its failure.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::{Child, ChildStdin, Command, Stdio};

const LINES_QUOTED: usize = 8;
const BYTES_READ: u64 = 2000;

/// An engine that is busy, or reads no input, would not notice that we were killed.
pub fn die_with_this_thread(_command: &mut Command) {
    #[cfg(target_os = "linux")]
    // SAFETY: prctl is async-signal-safe, and the closure touches nothing else.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(_command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

/// A program that may start further processes. They all end when this is dropped, or when we do.
pub struct Family {
    pub process: Child,
    lifeline: Option<ChildStdin>,
}

impl Family {
    pub fn start(program: &Command, output: &File) -> std::io::Result<Self> {
        const WATCHED: &str = r#"exec 3<&0; (read _ <&3; kill -KILL 0) & exec "$@" </dev/null"#;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHED, "sh"]).arg(program.get_program()).args(program.get_args());
        command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()?;
        Ok(Self { lifeline: process.stdin.take(), process })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.lifeline = None;
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// The end of what a process wrote to this file, on one line.
pub fn last_output(mut output: &File) -> String {
    let mut bytes = Vec::new();
    let start = output.metadata().map_or(0, |file| file.len().saturating_sub(BYTES_READ));
    let _ = output.seek(SeekFrom::Start(start)).and_then(|_| output.read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    // A stack trace's frames would crowd out its cause.
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with("at "))
        .collect();
    if lines.is_empty() {
        "nothing".into()
    } else {
        lines[lines.len().saturating_sub(LINES_QUOTED)..].join(" ")
    }
}
