//! The statements that a client has read by itself, from the files as they are on disk.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Document, files_in, is_markdown, read};
use crate::agents::Agent;
use crate::format::user_config;

/// What `agent` has in its context when a conversation starts in `cwd`. Nested files and those
/// that are tied to paths come later, if at all.
pub fn loaded_by(agent: Agent, cwd: &Path) -> Vec<Document> {
    let table = &agent.facts().instructions;
    let first_group = |folder: &Path, groups: &[&[&str]]| {
        let mut found = groups.iter().map(|names| files_in(folder, names.iter().copied()));
        found.find(|files| !files.is_empty()).unwrap_or_default()
    };
    let mut files = agent.folder().map(|own| first_group(&own, table.user)).unwrap_or_default();
    let top = cwd.ancestors().position(|folder| folder.join(".git").exists());
    for folder in cwd.ancestors().take(top.unwrap_or(0) + 1) {
        files.extend(first_group(folder, table.project));
        files.extend(files_in(folder, table.rules.iter().copied()));
    }
    files.retain(|file| read(file).is_ok_and(|document| document.condition().is_none()));
    with_imports(files, table.import_depth).into_iter().map(|(_, document)| document).collect()
}

/// Those of `files` that can be read, and the markdown that they import. Each is given once.
pub fn with_imports(mut files: Vec<PathBuf>, depth: u8) -> Vec<(PathBuf, Document)> {
    let (mut documents, mut seen) = (Vec::new(), HashSet::new());
    for _ in 0..=depth {
        for file in std::mem::take(&mut files) {
            let is_new = file.is_file() && file.canonicalize().is_ok_and(|real| seen.insert(real));
            let Some(document) = is_new.then(|| read(&file).ok()).flatten() else { continue };
            let imports = document.imports.iter().filter(|path| is_markdown(path));
            files.extend(imports.filter_map(|path| match path.strip_prefix("~/") {
                Some(path) => Some(user_config::home().ok()?.join(path)),
                None => Some(file.with_file_name(path)),
            }));
            documents.push((file, document));
        }
    }
    documents
}
