//! What the person should hear while an operation goes on. The library prints nothing itself.

use std::path::Path;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug)]
pub enum Notice<'a> {
    /// Another process has held this lock for a while.
    Waiting(&'a Path),
    DamagedIndex,
    Upgraded {
        format: u32,
    },
}

static LISTENER: OnceLock<fn(Notice<'_>)> = OnceLock::new();

/// Sets the process's one listener. With none, notices go unheard.
pub fn listen(listener: fn(Notice<'_>)) {
    _ = LISTENER.set(listener);
}

impl Notice<'_> {
    pub fn send(self) {
        LISTENER.get().inspect(|listener| listener(self));
    }
}
