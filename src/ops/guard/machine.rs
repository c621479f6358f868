//! The surroundings of a call that is about to run here: the checkouts on disk, and its transcript.

use std::cell::OnceCell;
use std::path::Path;

use super::Pending;
use crate::guard::{Checkout, Surroundings, Trail};
use crate::ops::audit;
use crate::store::locate;

pub(super) struct Machine<'a> {
    cwd: &'a str,
    pending: &'a Pending<'a>,
    trail: OnceCell<Option<Trail>>,
}

impl<'a> Machine<'a> {
    pub fn new(pending: &'a Pending) -> Self {
        Self { cwd: pending.cwd, pending, trail: OnceCell::new() }
    }
}

impl Surroundings for Machine<'_> {
    fn checkout(&self, path: &str) -> Option<Checkout> {
        let own = locate(self.cwd).root;
        let Some((top, branch)) = work_tree(Path::new(path)) else {
            // Outside any repository, the conversation's folder is the project's top.
            let is_inside = own.is_none() && Path::new(path).starts_with(self.cwd);
            let top = self.cwd.replace('\\', "/");
            return is_inside.then_some(Checkout { top, branch: None, is_own: true });
        };
        let top = top.to_string_lossy().replace('\\', "/");
        let real = |root: Option<String>| std::fs::canonicalize(root?).ok();
        Some(Checkout { is_own: real(locate(&top).root) == real(own), top, branch })
    }

    fn lines_since_edit(&self) -> Option<&[String]> {
        let trail = self
            .trail
            .get_or_init(|| audit::trail(&(self.pending.transcript)()?, self.pending.action));
        trail.as_ref()?.lines_since_edit()
    }
}

/// The top of the work tree that holds `path`, and its branch. Opening the repository would cost
/// more than all else that the hook does.
fn work_tree(path: &Path) -> Option<(&Path, Option<String>)> {
    let top = path.ancestors().find(|folder| folder.join(".git").exists())?;
    let pointer = std::fs::read_to_string(top.join(".git")).unwrap_or_default();
    let git_dir = top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    let head = std::fs::read_to_string(git_dir.join("HEAD")).unwrap_or_default();
    // A repository that keeps its references in a reftable has this for a placeholder.
    let branch = head.trim().strip_prefix("ref: refs/heads/").filter(|name| *name != ".invalid");
    Some((top, branch.map(str::to_owned)))
}
