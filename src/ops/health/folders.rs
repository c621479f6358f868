//! Folders whose agents are briefed on another project than the one that their words went to.

use std::path::Path;

use serde::Serialize;

use crate::agents::Agent;
use crate::error::Result;
use crate::index::Index;
use crate::index::query::folders::{Folder, folders};
use crate::store::locate;

#[derive(Debug, Serialize)]
pub struct SplitFolder {
    pub folder: String,
    /// The project of a conversation that starts there now.
    pub briefed: String,
    pub went_to: String,
    pub conversations: usize,
}

/// As when a repository's remote is renamed. The most conversations first.
pub fn split_folders(index: &Index) -> Result<Vec<SplitFolder>> {
    let mut folders = folders(index, &Agent::ALL.map(|agent| agent.facts().source))?;
    folders.retain(|folder| Path::new(&folder.cwd).is_dir());
    let places = Vec::from_iter(folders.iter().map(|folder| locate(&folder.cwd)));
    let projects = index.projects(&places)?;
    let split = folders.into_iter().zip(&places).filter_map(|(folder, place)| {
        let Folder { cwd, project, conversations } = folder;
        // Outside a repository, a step into a subfolder stays in the conversation's project.
        let is_a_step = place.root.is_none() && Path::new(&cwd).starts_with(&project);
        let briefed = projects.name(place).filter(|briefed| *briefed != project && !is_a_step)?;
        Some(SplitFolder { folder: cwd, briefed, went_to: project, conversations })
    });
    Ok(split.collect())
}
