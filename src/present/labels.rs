//! How projects, and the people who spoke in them, are named.

use std::collections::HashMap;

use crate::error::Result;
use crate::index::Index;
use crate::ops::corpus::projects;

pub struct Labels {
    /// Each name and its label: the shortest ending of the name that no other project shares.
    pub all: Vec<(String, String)>,
    is_shared: bool,
}

impl Labels {
    pub fn new(index: &Index) -> Result<Self> {
        Ok(Self { all: Self::labelled(&projects::names(index)?), is_shared: index.is_shared()? })
    }

    /// Nobody is named while there is only one person.
    pub fn speaker<'a>(&self, speaker: &'a Option<String>) -> Option<&'a str> {
        speaker.as_deref().filter(|_| self.is_shared)
    }

    pub fn by(&self, speaker: &Option<String>) -> Option<String> {
        self.speaker(speaker).map(|speaker| format!("by {speaker}"))
    }

    fn labelled(names: &[String]) -> Vec<(String, String)> {
        fn endings(name: &str) -> impl Iterator<Item = &str> {
            let parts = name.rmatch_indices('/').map(|(at, _)| &name[at + 1..]);
            parts.filter(|ending| !ending.is_empty()).chain([name])
        }
        let mut uses = HashMap::new();
        for ending in names.iter().flat_map(|name| endings(name)) {
            *uses.entry(ending).or_insert(0) += 1;
        }
        let labelled = names.iter().map(|name| {
            let label = endings(name).find(|ending| uses[ending] == 1).unwrap_or(name);
            (name.clone(), label.to_owned())
        });
        let mut all: Vec<_> = labelled.collect();
        all.sort_by_cached_key(|(_, label)| label.to_lowercase());
        all
    }

    pub fn of<'a>(&'a self, project: Option<&'a str>) -> Option<&'a str> {
        let project = project?;
        Some(self.all.iter().find(|(name, _)| name == project).map_or(project, |(_, label)| label))
    }

    pub fn label<'a>(&'a self, project: &'a Option<String>) -> &'a str {
        self.of(project.as_deref()).unwrap_or("no project")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_as_short_as_it_can_be() {
        let names = ["/code/shop", "forge/ann/api", "forge/bo/api", "api"].map(String::from);
        let labels: Vec<_> = Labels::labelled(&names).into_iter().map(|(_, label)| label).collect();
        assert_eq!(labels, ["ann/api", "api", "bo/api", "shop"]);
    }
}
