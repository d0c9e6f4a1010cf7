//! One process: starting it, one line there and one back, and ending it.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::guard::Guard;
use super::launch::Launch;
use super::protocol;
use super::stall::{self, Watch};
use crate::numeric::Deadline;
use crate::{Error, Result};

const PYTHON_WORKER: &str = include_str!("../../../scripts/worker.py");

/// How often a wait looks up.
const TICK: Duration = Duration::from_millis(1);
/// How long a process may take to end by itself, and its last words to arrive.
const GRACE: Duration = Duration::from_secs(1);
/// How long the log is given to catch up with a reply.
const LOG_LAG: Duration = Duration::from_millis(10);
const LOG_BYTES: usize = 600;
const LOG_LINES: usize = 6;

/// A running program.
pub struct Worker {
    child: Child,
    /// Absent during an exchange, after one that failed, and once we have hung up.
    pipes: Option<Pipes>,
    /// The program's end of its input, to see whether it has read the request.
    input: PipeReader,
    /// The end of its standard error.
    log: Arc<Mutex<VecDeque<u8>>>,
    logger: JoinHandle<()>,
    has_answered: bool,
    guard: Guard,
    scratch: TempDir,
}

struct Pipes {
    requests: PipeWriter,
    replies: BufReader<ChildStdout>,
}

impl Worker {
    /// Starts a process, whose numerical libraries use `threads` unless the user has told them otherwise.
    pub fn start(launch: &Launch, threads: usize) -> Result<Self> {
        Self::spawn(launch, threads).map_err(|cause| {
            let error = Error::new(format!("cannot start `{}`: {cause}", launch.program));
            match cause.kind() {
                io::ErrorKind::NotFound if launch.is_python_worker => {
                    error.help("install Python with numpy, or name the interpreter with `python`")
                }
                io::ErrorKind::NotFound => error.help(
                    "`run` is a list of a program and its arguments; write `./name` for one beside the experiment",
                ),
                _ => error,
            }
        })
    }

    fn spawn(launch: &Launch, threads: usize) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // The rows may be private.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let scratch = builder.prefix("recluster-").tempdir()?;
        let mut command = Command::new(launch.executable());
        if launch.is_python_worker {
            let source = scratch.path().join("recluster_worker.py");
            std::fs::write(&source, PYTHON_WORKER)?;
            command.arg(source);
        }
        if std::env::var_os("OMP_NUM_THREADS").is_none() {
            command.env("OMP_NUM_THREADS", threads.to_string());
        }
        // A reply that waits in a buffer would look like a hang.
        command.env("PYTHONUNBUFFERED", "1");
        let (input, requests) = io::pipe()?;
        command.args(&launch.args).current_dir(&launch.folder);
        command.stdin(input.try_clone()?).stdout(Stdio::piped()).stderr(Stdio::piped());
        let guard = Guard::over(&mut command, scratch.path())?;
        let mut child = command.spawn()?;

        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        let (errors, log) = (child.stderr.take().expect("it is piped"), Arc::default());
        let logger = thread::spawn({
            let log = Arc::clone(&log);
            move || keep_end(errors, &log)
        });
        let pipes = Some(Pipes { requests, replies });
        Ok(Self { child, pipes, input, log, logger, has_answered: false, guard, scratch })
    }

    /// A folder that lasts as long as the process.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Sends a line, and gives the one that comes back, of at most `longest` bytes. With it comes the time
    /// since the program read the request, which leaves out its start-up.
    pub fn exchange(
        &mut self,
        request: String,
        longest: u64,
        deadline: Deadline,
    ) -> Result<(Vec<u8>, Duration)> {
        let mut pipes = self.pipes.take().expect("a worker that failed is not used again");
        if self.has_answered {
            self.log.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
        let (sender, receiver) = mpsc::channel();
        let mut start = Instant::now();
        // On a thread, since either pipe can block past the deadline.
        thread::spawn(move || {
            let line = pipes.exchange(&request, longest);
            _ = sender.send((pipes, line, Instant::now()));
        });
        let mut ended: Option<Instant> = None;
        let mut watch = deadline.is_never().then(|| Watch::new(self.child.id(), stall::PERIOD));
        loop {
            if let Ok((pipes, line, end)) = receiver.recv_timeout(TICK) {
                let line = line?;
                if line.is_empty() {
                    return Err(self.silence());
                }
                (self.pipes, self.has_answered) = (Some(pipes), true);
                return Ok((line, end.saturating_duration_since(start)));
            }
            if has_unread(&self.input) {
                start = Instant::now();
            }
            deadline.check().map_err(|error| match self.has_answered {
                true => error,
                false => error.help("a process's first run includes its start-up"),
            })?;
            watch.as_mut().map_or(Ok(()), |watch| watch.check(TICK))?;
            // A child of its own may hold the pipe open.
            ended = ended.or_else(|| self.child.try_wait().ok().flatten().map(|_| Instant::now()));
            if ended.is_some_and(|moment| moment.elapsed() > GRACE) {
                return Err(self.silence());
            }
        }
    }

    /// The error for a program that closed its output or ended, with no reply.
    fn silence(&mut self) -> Error {
        let Some(status) = self.wait_for_exit() else {
            return Error::new("the program closed its standard output without a reply");
        };
        let error = Error::new(format!("the program ended without a reply ({status})"));
        match (status.success(), self.has_answered) {
            (true, true) => error.help("it must answer each line of its input, until that ends"),
            (true, false) => error.help(
                "it must answer each line of its input; a Python file that only defines `fit` goes under `script`",
            ),
            (false, _) => error,
        }
    }

    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        within_grace(|| self.child.try_wait().ok().flatten())
    }

    /// Closes the program's input, which asks it to end.
    pub fn hang_up(&mut self) {
        self.pipes = None;
    }

    /// Kills the program, and gives `error` with its last words.
    pub fn abandon(mut self, error: Error) -> Error {
        self.kill();
        within_grace(|| self.logger.is_finished().then_some(()));
        self.with_log(error)
    }

    /// `error`, with the end of what the program wrote to standard error during this run.
    pub fn with_log(&self, error: Error) -> Error {
        if !self.logger.is_finished() {
            thread::sleep(LOG_LAG);
        }
        let mut log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(log.make_contiguous());
        // Python underlines code with carets, which mean nothing on one line.
        let says_something = |line: &&str| !line.trim_matches(['^', '~']).is_empty();
        let lines: Vec<&str> = text.lines().map(str::trim).filter(says_something).collect();
        match &lines[lines.len().saturating_sub(LOG_LINES)..] {
            [] => error,
            last => error.help(format!("its standard error ends: {}", last.join(" | "))),
        }
    }

    fn kill(&mut self) {
        _ = self.child.kill();
        self.guard.fire();
        _ = self.child.wait();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.hang_up();
        self.wait_for_exit();
        self.kill();
    }
}

impl Pipes {
    /// The reply's line, which is empty if the output has ended.
    fn exchange(&mut self, request: &str, longest: u64) -> Result<Vec<u8>> {
        let broken = |cause| Error::new(format!("cannot talk to the program: {cause}"));
        // A second reply to the last request must not pass for the reply to this one.
        if has_unread(self.replies.get_ref()) {
            self.replies.fill_buf().map_err(broken)?;
        }
        if !self.replies.buffer().trim_ascii().is_empty() {
            return Err(protocol::stray(self.replies.buffer(), "after its last reply"));
        }
        self.requests.write_all(request.as_bytes()).map_err(broken)?;
        let (mut line, mut replies) = (Vec::new(), (&mut self.replies).take(longest));
        while line.trim_ascii().is_empty() {
            line.clear();
            if replies.read_until(b'\n', &mut line).map_err(broken)? == 0 {
                break;
            }
        }
        if replies.limit() == 0 {
            return Err(Error::new(format!("the program wrote {longest} bytes, and still no whole reply")));
        }
        Ok(line)
    }
}

/// Reads `stream` to its end, keeping the last bytes in `log`.
fn keep_end(mut stream: impl Read, log: &Mutex<VecDeque<u8>>) {
    let mut buffer = [0; 8192];
    while let Ok(count @ 1..) = stream.read(&mut buffer) {
        let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
        log.extend(&buffer[..count]);
        let excess = log.len().saturating_sub(LOG_BYTES);
        log.drain(..excess);
    }
}

/// The first value that `poll` gives, if it gives one in time.
fn within_grace<T>(mut poll: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Deadline::after(Some(GRACE));
    loop {
        match poll() {
            None if !deadline.has_passed() => thread::sleep(TICK),
            found => return found,
        }
    }
}

/// Whether bytes wait in a pipe.
#[cfg(unix)]
fn has_unread(pipe: impl std::os::fd::AsFd) -> bool {
    rustix::io::ioctl_fionread(pipe).is_ok_and(|bytes| bytes > 0)
}

#[cfg(not(unix))]
fn has_unread<P>(_: P) -> bool {
    false
}
