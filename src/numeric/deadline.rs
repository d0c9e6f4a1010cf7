//! A time limit that long loops poll.

use std::time::{Duration, Instant};

use crate::{Error, Result};

/// The moment by which work must stop. The default never comes.
#[derive(Debug, Clone, Copy, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    /// `limit` from now, or never.
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// Whether there is no limit.
    pub(crate) fn is_never(&self) -> bool {
        self.0.is_none()
    }

    /// Whether the moment has come.
    pub fn has_passed(&self) -> bool {
        self.0.is_some_and(|moment| Instant::now() >= moment)
    }

    /// Call this once an iteration, and pass its error on.
    ///
    /// # Errors
    /// If the moment has come.
    pub fn check(&self) -> Result<()> {
        if self.has_passed() { Err(Error::new("the time limit was reached")) } else { Ok(()) }
    }
}
