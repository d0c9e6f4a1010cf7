//! A panic in a run is recorded as that run's failure, so it needs no backtrace, and no message for each
//! repeat.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, Once};

/// The name of every thread that does runs.
pub(super) const THREAD_NAME: &str = "recluster-run";

/// Installs a process-wide hook under which a panic on such a thread prints only its location, once for each.
/// Panics on other threads go to the earlier hook.
pub(super) fn quieten() {
    static INSTALLED: Once = Once::new();
    static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    INSTALLED.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| match panic.location() {
            Some(place) if std::thread::current().name() == Some(THREAD_NAME) => {
                if PLACES.lock().is_ok_and(|mut places| places.insert(place.to_string())) {
                    _ = writeln!(std::io::stderr(), "note: a run stopped with a panic in {place}");
                }
            }
            _ => earlier(panic),
        }));
    });
}
