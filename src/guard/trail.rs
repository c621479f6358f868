//! What a conversation's earlier calls tell about its next one.

use super::checkouts::{self, Checkout, Checkouts, Surroundings};
use super::{Call, paths};
use crate::record::{Branch, CallOutcome};

/// Tools that start a subagent, whose calls may be in another file.
const DELEGATING: [&str; 4] = ["Task", "Agent", "task", "spawn_agent"];

#[derive(Clone, Debug)]
pub struct Trail {
    checkouts: Checkouts,
    since_edit: Option<Vec<String>>,
}

impl Trail {
    /// `whole` says that the calls will be followed from the conversation's start.
    pub fn new(whole: bool) -> Self {
        Self { checkouts: Checkouts::default(), since_edit: whole.then(Vec::new) }
    }

    /// Takes in where the transcript says that the next call is made.
    pub fn arrive(&mut self, cwd: &str, branch: Option<&Branch>) {
        let Some(cwd) = paths::join(None, cwd) else { return };
        let mut here = self.checkout(&cwd).unwrap_or_else(|| {
            // The conversation may have begun in a subfolder.
            let inside =
                |one: &Checkout| paths::below(&cwd, &one.top).map(linked_tree) == Some(None);
            self.checkouts.0.retain(|one| branch.is_none() || !inside(one));
            Checkout { top: cwd, branch: None, is_own: true }
        });
        if let Some(branch) = branch.filter(|branch| branch.is_fresh) {
            here.branch = Some(branch.name.clone()).filter(|name| name != "HEAD");
        }
        self.checkouts.set(Checkout { is_own: true, ..here });
    }

    /// Takes in what a call did.
    pub fn follow(&mut self, call: &Call, outcome: CallOutcome) {
        let failed = outcome == CallOutcome::Failed;
        if outcome == CallOutcome::Stopped {
            return;
        } else if DELEGATING.contains(&call.action.tool.as_str()) {
            self.since_edit = None;
        } else if !call.action.edits.is_empty() && !failed {
            self.since_edit = Some(Vec::new());
        }
        let Some(line) = &call.action.command else { return };
        if let Some(lines) = self.since_edit.as_mut().filter(|_| !failed) {
            lines.push(line.clone());
        }
        if !checkouts::may_move(line) {
            return;
        }
        let commands = call.commands();
        // Where a line failed, its last command did or never ran, and the others may have.
        for command in &commands[..commands.len().saturating_sub(usize::from(failed))] {
            if let Some(moved) = checkouts::moved_by(command, &call.folder, |at| self.checkout(at))
            {
                self.checkouts.set(Checkout { branch: moved.branch.filter(|_| !failed), ..moved });
            }
        }
    }
}

impl Surroundings for Trail {
    fn checkout(&self, path: &str) -> Option<Checkout> {
        let outer = self.checkouts.holding(path, None)?;
        Some(match paths::below(&outer.top, path).and_then(linked_tree) {
            Some(inner) => {
                Checkout { top: format!("{}/{inner}", outer.top), branch: None, ..outer }
            }
            None => outer,
        })
    }

    fn lines_since_edit(&self) -> Option<&[String]> {
        self.since_edit.as_deref()
    }
}

/// `.worktrees/x` for `.worktrees/x/src`: agents keep work trees inside the main one, each on a
/// branch of its own.
fn linked_tree(path: &str) -> Option<&str> {
    let start = path.find("worktrees/")? + "worktrees/".len();
    Some(&path[..path[start..].find('/').map_or(path.len(), |end| start + end)])
}
