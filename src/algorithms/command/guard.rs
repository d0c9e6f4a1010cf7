//! Sees to it that no process outlives recluster, however recluster ends.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

/// A shell that leads a process group, and waits on a pipe that only we hold. When the pipe closes, also
/// because we were killed, it deletes the scratch folder and kills the group, grandchildren included.
pub struct Guard(Option<Child>);

impl Guard {
    /// Starts a guard, and has `command` join its group.
    #[cfg(unix)]
    pub fn over(command: &mut Command, scratch: &Path) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;

        // The system hangs up on an orphaned group that has a stopped member.
        const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _; command -p rm -rf -- "$1"; kill -s KILL 0"#;
        let shell = Command::new("/bin/sh")
            .args(["-c", SCRIPT, "recluster-guard"])
            .arg(scratch)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        command.process_group(shell.id() as i32);
        Ok(Self(Some(shell)))
    }

    /// With no process groups, the worker alone is killed, and only while we live.
    #[cfg(not(unix))]
    pub fn over(_: &mut Command, _: &Path) -> io::Result<Self> {
        Ok(Self(None))
    }

    /// Kills the group now.
    pub fn fire(&mut self) {
        // `wait` closes the pipe first.
        _ = self.0.take().map(|mut shell| shell.wait());
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.fire();
    }
}
