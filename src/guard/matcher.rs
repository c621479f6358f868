//! One pattern against one call.

use std::cell::OnceCell;

use super::arguments::{Invocation, Wanted};
use super::checkouts::{self, Checkout, Checkouts, Surroundings};
use super::globs::Globs;
use super::shell::{self, Command};
use super::{PatternError, paths};
use crate::record::{Action, FileEdit, Pattern};

/// An action in its folder. Its line is parsed once, and only if some pattern may match.
pub struct Call<'a> {
    pub(super) action: &'a Action,
    pub(super) folder: String,
    commands: OnceCell<Vec<Command>>,
}

impl<'a> Call<'a> {
    pub fn new(action: &'a Action, cwd: &str) -> Self {
        let folder = paths::resolve(cwd, action.folder.as_deref().unwrap_or("."));
        Self { action, folder: folder.unwrap_or_default(), commands: OnceCell::new() }
    }

    pub(super) fn commands(&self) -> &[Command] {
        let line = self.action.command.as_deref();
        self.commands.get_or_init(|| line.map(shell::commands).unwrap_or_default())
    }
}

#[derive(Debug)]
pub struct Matcher {
    command: Option<Invocation>,
    with: Wanted,
    without: Wanted,
    branch: Globs,
    unless_after: Vec<Invocation>,
    path: Globs,
    /// The entries of `path` that start at the root or at `~`.
    outside: Globs,
    adds: Vec<String>,
    tool: Globs,
}

impl Matcher {
    /// Refuses a pattern that would match too much. [`validate`](super::validate) tries its example too.
    pub fn new(pattern: &Pattern) -> Result<Self, PatternError> {
        super::validate::shape(pattern)?;
        let glob = |field| move |error: globset::Error| PatternError::Glob { field, error };
        let (outside, path): (Vec<_>, Vec<_>) =
            pattern.path.iter().cloned().partition(|glob| paths::is_absolute(glob));
        Ok(Self {
            command: pattern.command.as_deref().map(Invocation::new),
            with: Wanted::new(&pattern.with).map_err(glob("with"))?,
            without: Wanted::new(&pattern.without).map_err(glob("without"))?,
            branch: Globs::of_words(&pattern.branch).map_err(glob("branch"))?,
            unless_after: pattern.unless_after.iter().map(|text| Invocation::new(text)).collect(),
            path: Globs::of_paths(&path).map_err(glob("path"))?,
            outside: Globs::of_paths(&outside).map_err(glob("path"))?,
            adds: pattern.adds.clone(),
            tool: Globs::of_words(&pattern.tool).map_err(glob("tool"))?,
        })
    }

    /// False for nearly every call that `pattern` does not match, and far quicker than compiling it.
    pub fn may_match(pattern: &Pattern, action: &Action) -> bool {
        match (&pattern.command, &action.command) {
            (Some(command), Some(line)) => Invocation::new(command).may_be_in(line),
            (Some(_), None) => false,
            _ => !action.edits.is_empty() || (pattern.path.is_empty() && pattern.adds.is_empty()),
        }
    }

    /// The part of the call that matches: one command, one file, or else the tool.
    pub fn find(&self, call: &Call, around: &dyn Surroundings) -> Option<String> {
        if !self.tool.is_empty() && !self.tool.matches(&call.action.tool) {
            return None;
        }
        if let Some(invocation) = &self.command {
            return self.find_command(invocation, call, around);
        }
        let (found, at) = if !self.has_path() && self.adds.is_empty() {
            (call.action.tool.clone(), call.folder.clone())
        } else {
            call.action.edits.iter().find_map(|edit| self.find_edit(edit, call, around))?
        };
        (self.is_on_branch(|| around.checkout(&at)) && self.is_unchecked(&[], around))
            .then_some(found)
    }

    fn find_command(
        &self,
        invocation: &Invocation,
        call: &Call,
        around: &dyn Surroundings,
    ) -> Option<String> {
        if !invocation.may_be_in(call.action.command.as_deref()?) {
            return None;
        }
        let (commands, mut moved) = (call.commands(), Checkouts::default());
        if !self.with.is_empty() && !commands.iter().any(|command| self.with.may_be_in(command)) {
            return None;
        }
        for (at, command) in commands.iter().enumerate() {
            let holding = |path: &str| moved.holding(path, around.checkout(path));
            if let Some(args) = invocation.read(command) {
                let folder = args.folder.as_deref().and_then(|to| paths::resolve(&call.folder, to));
                let names = |operand: &str| {
                    let file = paths::join(folder.as_deref(), operand);
                    let file = file.and_then(|file| paths::resolve(&call.folder, &file));
                    file.is_some_and(|file| self.covers(&file, holding(&file)))
                };
                if (self.with.is_empty() || args.has(&self.with))
                    && !args.has(&self.without)
                    && (!self.has_path() || args.operands().any(names))
                    && self.is_on_branch(|| holding(folder.as_deref()?))
                    && self.is_unchecked(&commands[..at], around)
                {
                    return Some(format!("{} {}", command.program, command.args.join(" ")));
                }
            }
            if let Some(checkout) = checkouts::moved_by(command, &call.folder, holding) {
                moved.set(checkout);
            }
        }
        None
    }

    /// What to show, and the file.
    fn find_edit(
        &self,
        edit: &FileEdit,
        call: &Call,
        around: &dyn Surroundings,
    ) -> Option<(String, String)> {
        let file = paths::resolve(&call.folder, &edit.path)?;
        if self.has_path() && !self.covers(&file, around.checkout(&file)) {
            return None;
        }
        if self.adds.is_empty() {
            return Some((edit.path.clone(), file));
        }
        let is_new = |text: &&String| {
            edit.added.matches(*text).count() > edit.removed.matches(*text).count()
        };
        Some((format!("{} adds {}", edit.path, self.adds.iter().find(is_new)?), file))
    }

    fn has_path(&self) -> bool {
        !(self.path.is_empty() && self.outside.is_empty())
    }

    fn covers(&self, file: &str, checkout: Option<Checkout>) -> bool {
        let own = checkout.filter(|checkout| checkout.is_own);
        let inside = own.as_ref().and_then(|own| paths::below(&own.top, file));
        inside.is_some_and(|path| self.path.cover(path))
            || self.outside.cover(file)
            || paths::home(file)
                .is_some_and(|home| self.outside.cover(&file.replacen(home, "~", 1)))
    }

    fn is_on_branch(&self, checkout: impl FnOnce() -> Option<Checkout>) -> bool {
        self.branch.is_empty()
            || checkout().and_then(|it| it.branch).is_some_and(|name| self.branch.matches(&name))
    }

    fn is_unchecked(&self, earlier: &[Command], around: &dyn Surroundings) -> bool {
        self.unless_after.iter().all(|check| {
            let is_among =
                |commands: &[Command]| commands.iter().any(|one| check.read(one).is_some());
            let is_in = |line: &String| check.may_be_in(line) && is_among(&shell::commands(line));
            !is_among(earlier) && around.lines_since_edit().is_some_and(|it| !it.iter().any(is_in))
        })
    }
}
