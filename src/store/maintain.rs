//! Keeps the repository packed, without being asked and without making anyone wait.

use std::process::Stdio;
use std::time::Duration;

use super::{Store, disk, git};

/// Git's own threshold of 6,700 loose objects, as it shows in one of their 256 folders.
const LOOSE_PER_FOLDER: usize = 27;
/// An older `gc.pid` counts as left behind.
const LONGEST_GC: Duration = Duration::from_secs(3600);

impl Store {
    /// Starts `git gc --auto` when it is due. A larger repository's upkeep is its owner's business.
    pub(super) fn maintain(&self) {
        let common = self.repo.common_dir();
        let loose = std::fs::read_dir(common.join("objects/17")).map_or(0, Iterator::count);
        let is_running = disk::modified_within(&common.join("gc.pid"), LONGEST_GC).is_some();
        if loose <= LOOSE_PER_FOLDER || is_running || !self.is_own_repository() {
            return;
        }
        let mut gc = git::command(&self.work_tree);
        gc.args(["-c", "pack.threads=1", "-c", "pack.windowMemory=64m", "gc", "--auto", "--quiet"]);
        if let Ok(mut gc) = gc.stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
            std::thread::spawn(move || gc.wait());
        }
    }
}
