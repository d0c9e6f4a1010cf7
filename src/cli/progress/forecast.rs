//! How long counted work has left, as far as its pace so far can tell.

use std::collections::VecDeque;
use std::time::Duration;

/// A pace rests on at least so many advances of the count, over at least so long.
const FEWEST_ADVANCES: usize = 4;
const SHORTEST_SPAN: Duration = Duration::from_secs(2);
/// The recent pace is that of so many advances.
const RECENT: usize = 20;
/// A wait of this many times the recent gap between advances shows that the work has changed.
const STALL: u32 = 4;

/// When the count rose, and to what.
type Advance = (Duration, usize);

/// The advances of a count. The time before the first is no evidence, since it may have gone on starting up
/// or on a queue.
#[derive(Default)]
pub struct Forecast {
    first: Option<Advance>,
    recent: VecDeque<Advance>,
}

impl Forecast {
    /// Records that the count rose to `done` at the time `now`.
    pub fn record(&mut self, now: Duration, done: usize) {
        self.first.get_or_insert((now, done));
        self.recent.push_back((now, done));
        if self.recent.len() > RECENT {
            self.recent.pop_front();
        }
    }

    /// The time from `now` until `all` are done. Nothing if there is too little evidence, if the work has
    /// stalled, or if it would be under a second.
    pub fn left(&self, now: Duration, all: usize) -> Option<Duration> {
        let (first, &oldest, &(last, done)) = (self.first?, self.recent.front()?, self.recent.back()?);
        if self.recent.len() < FEWEST_ADVANCES || last - first.0 < SHORTEST_SPAN {
            return None;
        }
        let (waited, gap) = (now.saturating_sub(last), (last - oldest.0) / (self.recent.len() as u32 - 1));
        if waited > (gap * STALL).max(Duration::from_secs(1)) {
            return None;
        }
        // Runs differ in cost, and a wait that ends early is the better surprise. So the slower pace counts.
        let pace_since = |(then, before): Advance| (last - then).as_secs_f64() / (done - before) as f64;
        let needed = pace_since(first).max(pace_since(oldest)) * all.saturating_sub(done) as f64;
        Duration::try_from_secs_f64(needed - waited.as_secs_f64()).ok().filter(|left| left.as_secs() > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds left at `now`, after `advances` as (second, count).
    fn left(advances: impl IntoIterator<Item = (f64, usize)>, now: f64, all: usize) -> Option<u64> {
        let mut forecast = Forecast::default();
        advances.into_iter().for_each(|(time, done)| forecast.record(Duration::from_secs_f64(time), done));
        forecast.left(Duration::from_secs_f64(now), all).map(|left| left.as_secs())
    }

    /// A run every two seconds, after a minute in a queue.
    fn steady(runs: usize) -> impl Iterator<Item = (f64, usize)> {
        (1..=runs).map(|done| (60.0 + 2.0 * done as f64, done))
    }

    #[test]
    fn a_steady_pace_is_carried_on() {
        assert_eq!(left(steady(5), 70.0, 15), Some(20));
        assert_eq!(left(steady(5), 71.0, 15), Some(19));
    }

    #[test]
    fn too_little_evidence_gives_no_forecast() {
        assert_eq!(left(steady(0), 70.0, 15), None);
        assert_eq!(left(steady(3), 66.0, 15), None);
        assert_eq!(left((1..=9).map(|tick| (0.05 * tick as f64, 10 * tick)), 0.5, 1000), None);
    }

    #[test]
    fn a_forecast_is_withdrawn_once_it_is_overdue_or_the_work_stalls() {
        assert_eq!(left(steady(5), 71.5, 6), None);
        assert_eq!(left(steady(5), 79.0, 1000), None);
    }

    #[test]
    fn quick_runs_at_the_start_do_not_hide_slow_ones() {
        let slow = steady(20).map(|(time, done)| (time, 1000 + done));
        assert_eq!(left([(59.0, 1), (60.0, 1000)].into_iter().chain(slow), 100.0, 1030), Some(20));
    }
}
