//! Follows a conversation's working directory.

use std::path::Path;

use crate::record::Place;
use crate::store::locate;

#[derive(Default)]
pub(super) struct Places {
    /// Where the conversation began.
    first: Option<String>,
    cwd: Option<String>,
    in_repository: bool,
    located: Option<Place>,
}

impl Places {
    /// `in_repository` is what the transcript says, which still holds when the folder is gone.
    pub fn visit(&mut self, cwd: &str, in_repository: bool) {
        if !cwd.is_empty() && self.cwd.as_deref() != Some(cwd) {
            self.cwd = Some(cwd.to_owned());
            self.located = None;
        }
        if self.first.is_none() || self.first == self.cwd {
            self.first.clone_from(&self.cwd);
            self.in_repository |= in_repository;
        }
    }

    pub fn current(&mut self) -> Place {
        let (Some(cwd), Some(first)) = (&self.cwd, &self.first) else { return Place::default() };
        let mut place = self.located.get_or_insert_with(|| locate(cwd)).clone();
        let is_below = Path::new(&cwd.replace('\\', "/")).starts_with(first.replace('\\', "/"));
        // An agent that steps into a subfolder is still working on the same thing.
        if place.root.is_none() && is_below && (self.in_repository || cwd != first) {
            let folder = if self.in_repository { &mut place.root } else { &mut place.project };
            *folder = Some(first.clone());
        }
        place
    }
}
