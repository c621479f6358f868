//! Names the project of a place: an alias, else the remote, else the path.

use std::collections::{BTreeMap, HashMap};

use rusqlite::{Connection, OptionalExtension};

use super::{Index, row};
use crate::error::Result;
use crate::format::config::{Config, Globs};
use crate::record::Place;

/// What is known of all places together. One prompt's remote names the project of another that was
/// said in the same folder after the repository was deleted, or on another machine.
pub struct Projects {
    aliases: BTreeMap<String, Globs>,
    /// Folders known to be in a repository, with its remote where any prompt had one.
    roots: BTreeMap<String, Option<String>>,
}

impl Projects {
    pub fn new<'a>(config: &Config, places: impl IntoIterator<Item = &'a Place>) -> Self {
        let mut roots: BTreeMap<String, Option<String>> = BTreeMap::new();
        for place in places {
            if let Some(root) = &place.root {
                let remote = roots.entry(normal(root)).or_default();
                *remote = remote.take().into_iter().chain(place.remote.clone()).min();
            }
        }
        Self { aliases: config.projects.aliases.clone(), roots }
    }

    pub fn name(&self, place: &Place) -> Option<String> {
        let derived =
            place.project.clone().or(place.remote.clone()).or_else(|| self.by_folder(place));
        let names = [&derived, &place.remote, &place.root, &place.cwd];
        let is_named = |globs: &Globs| names.into_iter().flatten().any(|name| globs.matches(name));
        self.aliases
            .iter()
            .find(|(_, globs)| is_named(globs))
            .map(|(alias, _)| alias.clone())
            .or(derived)
    }

    /// The nearest remote above the folder, else the highest folder of the same repository.
    fn by_folder(&self, place: &Place) -> Option<String> {
        let folder = normal(place.root.as_ref().or(place.cwd.as_ref())?);
        let parents = folder.rmatch_indices('/').map(|(end, _)| &folder[..end]);
        let above =
            std::iter::once(folder.as_str()).chain(parents.take_while(|parent| !is_home(parent)));
        let roots: Vec<_> = above.filter_map(|folder| self.roots.get_key_value(folder)).collect();
        let remote = roots.iter().find_map(|(_, remote)| remote.as_ref());
        remote.or(roots.last().map(|(root, _)| *root)).cloned().or(Some(folder))
    }
}

/// Agents put their work trees inside the repository, under a folder of their own.
fn normal(folder: &str) -> String {
    let folder = folder.replace('\\', "/");
    let marks = ["/.claude/worktrees/", "/.worktrees/"];
    let end = marks.iter().filter_map(|mark| folder.find(mark)).min().unwrap_or(folder.len());
    match folder[..end].trim_end_matches('/') {
        "" => folder,
        trimmed => trimmed.to_owned(),
    }
}

/// People keep their dotfiles in git. That does not make one project of everything below.
fn is_home(folder: &str) -> bool {
    let names: Vec<&str> = folder.split('/').skip(1).collect();
    matches!(names[..], [] | ["root"] | ["home" | "Users"] | ["home" | "Users", _])
}

impl Index {
    /// The namer for places that are not in the ledger yet, such as the current directory.
    pub fn projects(&self, more: &[Place]) -> Result<Projects> {
        let known = places(&self.db, "SELECT place FROM _projects")?;
        Ok(Projects::new(&config(&self.db)?, known.iter().map(|(_, place)| place).chain(more)))
    }

    pub fn project_of(&self, place: &Place) -> Result<Option<String>> {
        Ok(self.projects(std::slice::from_ref(place))?.name(place))
    }
}

pub fn derive(db: &Connection) -> Result<()> {
    let places = places(db, "SELECT DISTINCT place FROM _places")?;
    let projects = Projects::new(&config(db)?, places.iter().map(|(_, place)| place));
    let before: Vec<(String, Option<String>)> =
        row::all(db, "SELECT place, project FROM _projects", ())?;
    let mut before: HashMap<_, _> = before.into_iter().collect();
    let mut renamed = Vec::new();
    for (key, place) in &places {
        let (known, project) = (before.remove(key), projects.name(place));
        if known.as_ref() != Some(&project) {
            db.prepare_cached("INSERT OR REPLACE INTO _projects VALUES (?, ?)")?
                .execute((key, &project))?;
            renamed.extend(known.map(|_| key));
        }
    }
    for key in before.keys() {
        db.prepare_cached("DELETE FROM _projects WHERE place = ?1")?.execute([key])?;
    }
    if !renamed.is_empty() {
        db.execute(
            "INSERT OR IGNORE INTO temp.stale SELECT p.id FROM _places l CROSS JOIN _prompts p ON p.file = l.file
             WHERE l.place IN (SELECT value FROM json_each(?1)) AND p.place = l.place",
            [serde_json::json!(renamed).to_string()],
        )?;
    }
    Ok(())
}

fn places(db: &Connection, sql: &str) -> Result<Vec<(String, Place)>> {
    let keys = row::all::<String>(db, sql, ())?.into_iter();
    Ok(keys.filter_map(|key| serde_json::from_str(&key).ok().map(|place| (key, place))).collect())
}

fn config(db: &Connection) -> Result<Config> {
    let bytes: Option<Vec<u8>> = db
        .query_row("SELECT value FROM _meta WHERE key = 'config'", [], |row| row.get(0))
        .optional()?;
    Ok(bytes.and_then(|bytes| Config::parse(&bytes).ok()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(cwd: &str, root: Option<&str>, remote: Option<&str>) -> Place {
        Place {
            cwd: Some(cwd.into()),
            root: root.map(Into::into),
            remote: remote.map(Into::into),
            project: None,
        }
    }

    #[test]
    fn one_repository_is_one_project_and_a_shared_name_is_not() {
        let cases = [
            (
                place("/home/a/shop/web", Some("/home/a/shop"), Some("host/acme/shop")),
                "host/acme/shop",
            ),
            (place("/home/a/shop/api", None, None), "host/acme/shop"),
            (
                place(
                    "/home/a/shop/.claude/worktrees/x",
                    Some("/home/a/shop/.claude/worktrees/x"),
                    None,
                ),
                "host/acme/shop",
            ),
            (place("/home/b/shop", Some("/home/b/shop"), None), "/home/b/shop"),
            (place("/home/b/shop/src", Some("/home/b/shop/src"), None), "/home/b/shop"),
            (place("/home/b", Some("/home/b"), None), "/home/b"),
            (place("/home/b/notes", None, None), "/home/b/notes"),
            (place("/srv/old-blog/src", None, None), "blog"),
        ];
        let config = Config::parse(b"projects.aliases.blog = '/srv/*blog'").unwrap();
        let projects = Projects::new(&config, cases.iter().map(|(place, _)| place));
        for (place, name) in &cases {
            assert_eq!(projects.name(place).as_deref(), Some(*name), "{place:?}");
        }
    }
}
