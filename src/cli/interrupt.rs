//! Ctrl-C. Runs are stored as they end, so there is nothing to save: it only says how to go on.

use std::sync::{Mutex, Once};

static ADVICE: Mutex<String> = Mutex::new(String::new());

/// From now on, Ctrl-C prints `advice` before it ends the process.
pub fn advise(advice: impl Into<String>) {
    static LISTENING: Once = Once::new();
    *ADVICE.lock().expect("no panic happens under the lock") = advice.into();
    LISTENING.call_once(listen);
}

#[cfg(unix)]
fn listen() {
    use signal_hook::consts::SIGINT;
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT]) else { return };
    std::thread::spawn(move || {
        signals.forever().next();
        let advice = ADVICE.lock().expect("no panic happens under the lock");
        super::output::tell(format_args!("\nInterrupted. {advice}"));
        // Dying of the signal, not by an exit status, also stops a shell loop around us.
        _ = signal_hook::low_level::emulate_default_handler(SIGINT);
    });
}

#[cfg(not(unix))]
fn listen() {}
