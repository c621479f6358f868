//! Lists of globs. Most entries are plain words, which are compared without compiling anything.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

#[derive(Debug)]
pub(super) struct Globs {
    entries: Vec<String>,
    compiled: Option<GlobSet>,
}

impl Globs {
    /// `*` matches anything.
    pub(super) fn of_words<'a>(
        entries: impl IntoIterator<Item = &'a String>,
    ) -> Result<Self, globset::Error> {
        Self::new(entries.into_iter().cloned().collect(), false)
    }

    /// `*` stays within a folder, but `*.lock` is at any depth.
    pub(super) fn of_paths(entries: &[String]) -> Result<Self, globset::Error> {
        let tidy = |entry: &String| match entry.trim_start_matches("./").trim_end_matches('/') {
            "" | "." => "**".to_owned(),
            name if name.starts_with('*') && !name.contains('/') && name != "**" => {
                format!("**/{name}")
            }
            path => path.to_owned(),
        };
        Self::new(entries.iter().map(tidy).collect(), true)
    }

    fn new(entries: Vec<String>, by_folder: bool) -> Result<Self, globset::Error> {
        let (mut set, mut any) = (GlobSetBuilder::new(), false);
        for entry in entries.iter().filter(|entry| entry.contains(['*', '?', '[', '{'])) {
            set.add(GlobBuilder::new(entry).literal_separator(by_folder).build()?);
            any = true;
        }
        Ok(Self { entries, compiled: any.then(|| set.build()).transpose()? })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.entries.iter().any(|entry| entry == text)
            || self.compiled.as_ref().is_some_and(|set| set.is_match(text))
    }

    /// What a text must start with, for each entry, to match it.
    pub(super) fn beginnings(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry.split(['*', '?', '[', '{', '\\']).next())
    }

    /// Whether `path` or a folder above it matches. `docs/**` covers `docs` itself.
    pub(super) fn cover(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.chain([path]).any(|path| self.matches(path))
            || self.entries.iter().any(|entry| entry.strip_suffix("/**") == Some(path))
    }
}
