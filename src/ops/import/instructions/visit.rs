//! What one project, or the user's own folders, has written down now.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::error::Result;
use crate::format::user_config;
use crate::guard::paths;
use crate::record::Place;
use crate::sources::instructions::{self, Document, IMPORT_DEPTH};
use crate::sources::{FileDiagnostic, modified};
use crate::store::{ProjectRepo, TreeEntry, locate};

/// An instruction file in one of these is another project's, or an example.
const FOREIGN: [&str; 7] =
    ["node_modules", "vendor", "third_party", "testdata", "fixtures", "templates", "examples"];

pub(super) struct Visit {
    /// The project's top, or for the user's own files their home.
    pub top: PathBuf,
    pub is_users: bool,
    pub place: Place,
    /// What tracked files are compared with: the default branch, or for named files HEAD.
    pub commit: Option<String>,
    /// Only these files were looked for, and as they are on disk.
    pub is_named: bool,
    pub files: Vec<File>,
    /// Files that could not be read, of which nothing is taken to be gone.
    pub unread: HashSet<String>,
    pub problems: Vec<FileDiagnostic>,
    tree: HashMap<String, TreeEntry>,
}

pub(super) struct File {
    /// From `top`.
    pub name: String,
    pub document: Document,
    /// The words of the statements that `commit` has in it.
    pub committed: HashSet<String>,
    pub saved: Timestamp,
}

impl Visit {
    fn new(top: PathBuf, place: Place, is_named: bool) -> Self {
        let (files, unread, problems, tree) = Default::default();
        Self { top, is_users: false, place, commit: None, is_named, files, unread, problems, tree }
    }

    /// The user's own `files`, with all that they import.
    pub fn user(files: Vec<PathBuf>, is_named: bool) -> Result<Self> {
        let mut visit = Self::new(user_config::home()?, Place::default(), is_named);
        visit.is_users = true;
        let read = instructions::with_imports(files.clone(), IMPORT_DEPTH);
        let name = |top: &Path, path: &Path| {
            let [top, path] =
                [top, path].map(|it| paths::join(None, &it.to_string_lossy()).unwrap_or_default());
            paths::below(&top, &path).map_or(path.clone(), |rest| format!("~/{rest}"))
        };
        for file in &files {
            if let Err(error) = instructions::read(file) {
                visit.fail(&name(&visit.top, file), file, error);
            }
        }
        for (path, document) in read {
            let (name, committed) = (name(&visit.top, &path), HashSet::new());
            visit.files.push(File { name, document, committed, saved: modified(&path) });
        }
        Ok(visit)
    }

    /// The `named` files of the project at `top`, or with none all that it has.
    pub fn project(top: PathBuf, named: &[PathBuf]) -> Result<Self> {
        let mut visit = Self::new(top.clone(), locate(&top.to_string_lossy()), !named.is_empty());
        let (repo, mut checked_out) = (ProjectRepo(&top), HashMap::new());
        if visit.place.root.is_some() {
            let head = repo.head()?;
            visit.commit = if visit.is_named { head.clone() } else { repo.default_tip()? };
            visit.tree = visit.commit.as_ref().map_or(Ok(HashMap::new()), |it| repo.tree(it))?;
            if let Some(head) = head.filter(|head| Some(head) != visit.commit.as_ref()) {
                checked_out = repo.tree(&head)?;
            }
        }
        let from_top = |path: &PathBuf| {
            Some(path.strip_prefix(&top).ok()?.to_string_lossy().replace('\\', "/"))
        };
        let mut names: Vec<String> = named.iter().filter_map(from_top).collect();
        if !visit.is_named {
            let is_own = |folder: &str| !folder.split('/').any(|name| FOREIGN.contains(&name));
            names.extend(
                visit
                    .tree
                    .keys()
                    .filter(|it| instructions::folder_of(it).is_some_and(is_own))
                    .cloned(),
            );
            // A file that only the current branch has waits until it is merged.
            let (users, here) = (
                instructions::user_files(),
                instructions::files_in(&top, instructions::project_names()),
            );
            let here = here
                .iter()
                .filter(|file| !users.iter().any(|own| instructions::is_same(own, file)));
            names.extend(here.filter_map(from_top).filter(|name| !checked_out.contains_key(name)));
        }
        names.sort_by_key(|name| (name.matches('/').count(), name.clone()));
        let mut seen = HashSet::new();
        for _ in 0..=IMPORT_DEPTH {
            names.retain(|name| seen.insert(name.clone()));
            names = visit.read(&names)?;
        }
        Ok(visit)
    }

    /// Returns what they import: only tracked markdown, since a repository may be anyone's.
    fn read(&mut self, names: &[String]) -> Result<Vec<String>> {
        let tracked: Vec<_> =
            names.iter().filter_map(|name| Some(&*self.tree.get(name)?.blob)).collect();
        let blobs =
            if tracked.is_empty() { Vec::new() } else { ProjectRepo(&self.top).blobs(&tracked)? };
        let (mut blobs, mut imports) = (blobs.into_iter(), Vec::new());
        for name in names {
            let (entry, path) = (self.tree.get(name), self.top.join(name));
            let blob = entry
                .and_then(|_| blobs.next())
                .map(|blob| blob.ok_or(std::io::Error::other("this clone lacks it")));
            let beside = |to: &str| {
                paths::join(Some(name.rsplit_once('/').map_or("", |(folder, _)| folder)), to)
            };
            if let (Some(TreeEntry { is_symlink: true, .. }), Some(Ok(target))) = (entry, &blob) {
                imports.extend(beside(&String::from_utf8_lossy(target)));
                continue;
            }
            let read =
                blob.map(|blob| instructions::parse(&blob?)).transpose().and_then(|committed| {
                    let words = committed
                        .iter()
                        .flat_map(|it| &it.statements)
                        .map(|it| it.words.clone())
                        .collect();
                    Ok((
                        committed
                            .filter(|_| !self.is_named)
                            .map_or_else(|| instructions::read(&path), Ok)?,
                        words,
                    ))
                });
            match read {
                Ok((document, committed)) => {
                    imports.extend(document.imports.iter().filter_map(|to| beside(to)));
                    self.files.push(File {
                        name: name.clone(),
                        document,
                        committed,
                        saved: modified(&path),
                    });
                }
                Err(error) => self.fail(name, &path, error),
            }
        }
        imports.retain(|name| instructions::is_markdown(name) && self.tree.contains_key(name));
        Ok(imports)
    }

    fn fail(&mut self, name: &str, path: &Path, error: std::io::Error) {
        self.unread.insert(name.to_owned());
        self.problems.push(FileDiagnostic::new(path, None, error));
    }

    /// Changes whenever a tracked file that was read does.
    pub fn stamp(&self) -> String {
        self.files.iter().filter_map(|file| Some(&*self.tree.get(&file.name)?.blob)).collect()
    }

    /// When the words of each statement first stood in one of the project's files, renamed ones too.
    pub fn first_written(&self) -> Result<HashMap<String, Timestamp>> {
        let (repo, mut first) = (ProjectRepo(&self.top), HashMap::new());
        let Some(commit) = &self.commit else { return Ok(first) };
        let mut names: Vec<&str> = self.files.iter().map(|file| &*file.name).collect();
        instructions::project_names().for_each(|name| names.push(name));
        let versions = repo.versions(commit, &names)?;
        let blobs = repo.blobs(&Vec::from_iter(versions.iter().map(|(_, blob)| &**blob)))?;
        for ((at, _), blob) in versions.iter().zip(blobs) {
            let document =
                blob.and_then(|blob| instructions::parse(&blob).ok()).unwrap_or_default();
            for statement in document.statements {
                first
                    .entry(statement.words)
                    .and_modify(|first| *first = *at.min(first))
                    .or_insert(*at);
            }
        }
        Ok(first)
    }
}
