//! The line on a terminal's standard error that shows what a long wait is for.
//!
//! A thread draws it whenever nothing has been printed for a second, so no verb has to ask for it and no wait
//! can be forgotten. Verbs only give it better words, with [`begin`] and [`count`].

mod forecast;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use self::forecast::Forecast;

/// A shorter wait draws nothing.
const PATIENCE: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

/// There is none unless a verb is at work and standard error is a terminal.
static LINE: Mutex<Option<Line>> = Mutex::new(None);

struct Line {
    step: Step,
    /// How many threads are printing.
    printing: usize,
    last_printed: Instant,
    /// Only while it is on the screen.
    drawn: Option<ProgressBar>,
}

struct Step {
    doing: String,
    began: Instant,
    count: Option<Count>,
}

struct Count {
    done: usize,
    all: usize,
    unit: String,
    forecast: Forecast,
}

/// Does `work`, which begins by `doing` something, and shows its waits. The line is gone when this returns.
pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    if ProgressDrawTarget::stderr().is_hidden() {
        return work();
    }
    let step = Step::new(doing.to_owned());
    *line() = Some(Line { step, printing: 0, last_printed: Instant::now(), drawn: None });
    std::thread::scope(|scope| {
        // Dropping the sender ends the drawing at once, also on a panic.
        let (_working, ended) = mpsc::channel::<()>();
        let draw = move || {
            while ended.recv_timeout(FRAME) == Err(RecvTimeoutError::Timeout) {
                line().iter_mut().for_each(Line::draw);
            }
            line().take().iter_mut().for_each(Line::erase);
        };
        // The work matters more than its progress, so it goes on even if no thread can be had.
        _ = std::thread::Builder::new().spawn_scoped(scope, draw);
        work()
    })
}

/// Whether there is a terminal to show progress on.
pub fn is_shown() -> bool {
    line().is_some()
}

/// Says what is being done from now on.
pub fn begin(doing: impl Into<String>) {
    if let Some(line) = &mut *line() {
        line.step = Step::new(doing.into());
    }
}

/// The same for work that can be counted, of which so many of `all` are `done`.
pub fn count(doing: String, done: usize, all: usize, unit: &str) {
    let Some(Line { step, .. }) = &mut *line() else { return };
    let earlier = step.count.take().filter(|it| step.doing == doing && it.all == all && it.done <= done);
    if earlier.is_none() {
        *step = Step::new(doing);
    }
    let (before, mut forecast) = earlier.map_or((done, Forecast::default()), |it| (it.done, it.forecast));
    if done > before {
        forecast.record(step.began.elapsed(), done);
    }
    step.count = Some(Count { done, all, unit: unit.to_owned(), forecast });
}

/// Takes the line off the screen, and keeps it off while `print` writes to either stream.
pub fn make_way<T>(print: impl FnOnce() -> T) -> T {
    // The lock is not held meanwhile, since a full pipe may block `print`, and Ctrl-C must still have its say.
    if let Some(line) = &mut *line() {
        line.erase();
        line.printing += 1;
    }
    let printed = print();
    if let Some(line) = &mut *line() {
        (line.printing, line.last_printed) = (line.printing - 1, Instant::now());
    }
    printed
}

fn line() -> MutexGuard<'static, Option<Line>> {
    LINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Line {
    fn draw(&mut self) {
        if self.printing > 0 || self.last_printed.elapsed() < PATIENCE {
            return;
        }
        let bar = self.drawn.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("the template is valid");
            ProgressBar::new_spinner().with_style(style)
        });
        bar.set_message(self.step.text(self.step.began.elapsed()));
        bar.tick();
    }

    fn erase(&mut self) {
        self.drawn.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Step {
    fn new(doing: String) -> Self {
        Self { doing, began: Instant::now(), count: None }
    }

    /// What the line says when so much time has been `spent`.
    fn text(&self, spent: Duration) -> String {
        const CELLS: usize = 16;
        let doing = self.doing.replace(char::is_control, " ");
        // A step that has just begun shows no time, since "0s" would read as a forecast.
        let so_far = if spent.as_secs() > 0 { format!(", {} so far", clock(spent)) } else { String::new() };
        // A bar of one part would stay empty to the end.
        let Some(Count { done, all, unit, forecast }) = self.count.as_ref().filter(|it| it.all > 1) else {
            return doing + &so_far;
        };
        let bar = "█".repeat(CELLS * done / all);
        let left = forecast.left(spent, *all).map(|left| format!(", about {} left", clock(left)));
        format!("{doing} {bar:░<CELLS$} {done}/{all} {unit}{so_far}{}", left.unwrap_or_default())
    }
}

fn clock(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(done: usize, all: usize, seconds: u64) -> String {
        let count = Some(Count { done, all, unit: "runs".to_owned(), forecast: Forecast::default() });
        Step { count, ..Step::new("a\nb".to_owned()) }.text(Duration::from_secs(seconds))
    }

    #[test]
    fn a_single_run_shows_only_the_time_spent() {
        assert_eq!(text(0, 1, 7), "a b, 7s so far");
        assert_eq!(text(0, 1, 0), "a b");
        assert_eq!(text(0, 1, 3725), "a b, 1h 02m so far");
    }

    #[test]
    fn several_runs_show_a_bar() {
        assert_eq!(text(1, 4, 65), "a b ████░░░░░░░░░░░░ 1/4 runs, 1m 05s so far");
    }
}
