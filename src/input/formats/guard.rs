//! Other crates' parsers may panic on a damaged file. Here that becomes an error like any other.

use std::cell::Cell;
use std::sync::Once;

use crate::{Error, Result};

thread_local!(static IS_GUARDED: Cell<bool> = const { Cell::new(false) });

/// The result of `parse`. The process-wide hook that this installs keeps only such panics from being printed.
pub fn guarded<T>(parse: impl FnOnce() -> Result<T>) -> Result<T> {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !IS_GUARDED.get() {
                earlier(panic);
            }
        }));
    });
    let was_guarded = IS_GUARDED.replace(true);
    let result = Error::catching(|| Ok(parse()));
    IS_GUARDED.set(was_guarded);
    result.unwrap_or_else(|_| Err(Error::new("the file is damaged").help("download or save it again")))
}
