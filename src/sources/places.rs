//! Follows a conversation's working directory.

use std::path::Path;

use crate::record::Place;
use crate::store::{locate, remote_name};

#[derive(Default)]
pub(super) struct Places {
    /// Where the conversation began.
    first: Option<String>,
    cwd: Option<String>,
    in_repository: bool,
    located: Option<Place>,
    /// The remote that the transcript gives for its first folder. It beats what is there today.
    recorded_remote: Option<String>,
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

    pub fn record_remote(&mut self, remote: Option<String>) {
        if self.first.is_none() || self.is_below() {
            self.recorded_remote = self.recorded_remote.take().or(remote);
        }
    }

    /// Whether the conversation is still in the folder where it began, or under it.
    fn is_below(&self) -> bool {
        let both = self.cwd.as_ref().zip(self.first.as_ref());
        both.is_some_and(|(cwd, first)| Path::new(&comparable(cwd)).starts_with(comparable(first)))
    }

    pub fn current(&mut self) -> Place {
        let (Some(cwd), Some(first)) = (&self.cwd, &self.first) else { return Place::default() };
        let mut place = self.located.get_or_insert_with(|| locate(cwd)).clone();
        let is_below = self.is_below();
        // An agent that steps into a subfolder is still working on the same thing.
        if place.root.is_none() && is_below && (self.in_repository || cwd != first) {
            let folder = if self.in_repository { &mut place.root } else { &mut place.project };
            *folder = Some(first.clone());
        }
        place.remote = self.recorded_remote.clone().filter(|_| is_below).or(place.remote);
        place
    }
}

/// Clients differ in how they spell a Windows folder.
fn comparable(folder: &str) -> String {
    match folder.contains('\\') || folder.get(1..2) == Some(":") {
        true => folder.trim_start_matches(r"\\?\").replace('\\', "/").to_lowercase(),
        false => folder.to_owned(),
    }
}

/// The place of a project that a file gives as a folder, a remote's URL, or just a name.
pub(super) fn named_place(project: Option<&str>) -> Place {
    let Some(project) = project.filter(|project| !project.trim().is_empty()) else {
        return Place::default();
    };
    let is_folder =
        project.starts_with(['/', '\\']) || matches!(project.get(1..3), Some(":\\" | ":/"));
    let is_url = project.contains("://") || project.starts_with("git@");
    match remote_name(project).filter(|_| is_url) {
        _ if is_folder => locate(project),
        Some(remote) => Place { remote: Some(remote), ..Place::default() },
        None => Place { project: Some(project.to_owned()), ..Place::default() },
    }
}
