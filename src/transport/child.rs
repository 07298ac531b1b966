//! Child processes that never outlive us, and whose last output explains their failure.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::output::secrets::withhold;

const LINES_QUOTED: usize = 8;
const BYTES_READ: u64 = 2000;

/// Has Linux kill the child when the thread that starts it ends. A child that is busy, or reads no
/// input, would otherwise not notice that we were killed.
pub fn die_with_this_thread(_command: &mut Command) {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::set_parent_process_death_signal;

        let ask_for_signal = || {
            let _ = set_parent_process_death_signal(Some(Signal::KILL));
            Ok(())
        };
        // SAFETY: the closure makes one system call and allocates nothing, as `pre_exec` requires.
        unsafe { _command.pre_exec(ask_for_signal) };
    }
}

/// Kills a program and the processes that it starts, when this is dropped or when we end.
///
/// It is a shell that leads their process group and reads a pipe from us, which closes even if we
/// get SIGKILL. An image without a shell needs none: a container's processes end with its first.
pub struct Watchdog(Option<Child>);

impl Watchdog {
    /// Call it before the command is started.
    pub fn over(command: &mut Command) -> Self {
        let shell = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        if let Ok(shell) = &shell {
            command.process_group(shell.id() as i32);
        }
        Self(shell.ok())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.0 {
            let _ = kill_process_group(Pid::from_child(shell), Signal::KILL);
            let _ = shell.wait();
        }
    }
}

/// A program under a [`Watchdog`], whose output goes to a file.
pub struct ProcessGroup {
    pub leader: Child,
    _watchdog: Watchdog,
}

impl ProcessGroup {
    pub fn start(program: &Command, output: &File) -> Result<Self> {
        let mut command = Command::new(program.get_program());
        command
            .args(program.get_args())
            .envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))))
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output.try_clone()?);
        let _watchdog = Watchdog::over(&mut command);
        let failure = || format!("cannot start {}", program_name(program.get_program()));
        Ok(Self { leader: command.spawn().with_context(failure)?, _watchdog })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

/// Safe to print. By mistake, a command's first word may be `KEY=secret`, or the whole command.
pub fn program_name(program: impl AsRef<OsStr>) -> String {
    let name = program.as_ref().to_string_lossy();
    match name.find(|letter: char| letter == '=' || letter.is_whitespace()) {
        Some(end) if !Path::new(&program).exists() => format!("{}…", &name[..end]),
        _ => name.into_owned(),
    }
}

/// The end of what a process wrote to this file, on one line.
pub fn last_output(mut output: &File) -> String {
    let mut bytes = Vec::new();
    let start = output.metadata().map_or(0, |file| file.len().saturating_sub(BYTES_READ));
    let _ = output.seek(SeekFrom::Start(start)).and_then(|_| output.read_to_end(&mut bytes));
    // Where the start was cut off, it may be the second half of a secret.
    let cut = bytes.iter().take_while(|byte| start > 0 && !byte.is_ascii_whitespace()).count();
    let text = withhold(&String::from_utf8_lossy(&bytes[cut..])).into_owned();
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
