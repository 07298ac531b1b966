//! Child processes that never outlive us, and whose last output explains their failure.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, Command, Stdio};

const LINES_QUOTED: usize = 8;
const BYTES_READ: u64 = 2000;

/// Has Linux kill the child when the thread that starts it ends. A child that is busy, or reads no
/// input, would otherwise not notice that we were killed.
pub fn die_with_this_thread(_command: &mut Command) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Signal, set_parent_process_death_signal};

        let ask_for_signal = || {
            let _ = set_parent_process_death_signal(Some(Signal::KILL));
            Ok(())
        };
        // SAFETY: the closure makes one system call and allocates nothing, as `pre_exec` requires.
        unsafe { _command.pre_exec(ask_for_signal) };
    }
}

/// A program and the processes that it starts. They all end when this is dropped, or when we do.
pub struct ProcessGroup {
    pub leader: Child,
    /// A shell in the group reads this pipe, and kills the group when it closes.
    watched_pipe: Option<ChildStdin>,
}

impl ProcessGroup {
    pub fn start(program: &Command, output: &File) -> std::io::Result<Self> {
        const WATCHED: &str = r#"exec 3<&0; (read _ <&3; kill -KILL 0) & exec "$@" </dev/null"#;
        let mut leader = Command::new("/bin/sh")
            .args(["-c", WATCHED, "sh"])
            .arg(program.get_program())
            .args(program.get_args())
            .envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?)
            .spawn()?;
        Ok(Self { watched_pipe: leader.stdin.take(), leader })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.watched_pipe = None;
        let _ = self.leader.kill();
        let _ = self.leader.wait();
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
