//! Names the project of a place: an alias, else the remote, else the path.

mod folder;

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use rusqlite::{Connection, OptionalExtension};

use super::{Index, row};
use crate::error::Result;
use crate::format::config::{Config, Globs};
use crate::record::Place;
use folder::{is_home, is_windows, normal};

/// What is known of all places together. One prompt's remote names the project of another that was
/// said in the same folder after the repository was deleted, or on another machine.
pub struct Projects {
    aliases: BTreeMap<String, Globs>,
    /// Folders known to be in a repository, with its remote where any prompt had one.
    roots: BTreeMap<String, Option<String>>,
    /// The main folder of each work tree that was seen while it was still there.
    mains: HashMap<String, String>,
    /// The one spelling of each Windows folder, by its lower case.
    spellings: HashMap<String, String>,
}

impl Projects {
    pub fn new<'a>(config: &Config, places: impl IntoIterator<Item = &'a Place>) -> Self {
        let aliases = config.projects.aliases.clone();
        let (roots, mains, spellings) = Default::default();
        let mut known = Self { aliases, roots, mains, spellings };
        let places: Vec<&Place> = places.into_iter().collect();
        let folders = places.iter().flat_map(|place| [&place.cwd, &place.root, &place.project]);
        for folder in folders.flatten().map(|it| normal(it)).filter(|it| is_windows(it)) {
            keep_least(&mut known.spellings, folder.to_lowercase(), folder);
        }
        for place in places {
            let Some(root) = place.root.as_ref().map(|root| known.spelt(root)) else { continue };
            let cwd = place.cwd.as_ref().map(|cwd| known.spelt(cwd));
            if let Some(tree) = cwd.filter(|cwd| !Path::new(cwd).starts_with(&root)) {
                keep_least(&mut known.mains, tree, root.clone());
            }
            let known = known.roots.entry(root).or_default();
            *known = known.take().into_iter().chain(remote(place)).min();
        }
        known
    }

    pub fn name(&self, place: &Place) -> Option<String> {
        let is_folder = |name: &str| name.starts_with(['/', '\\']) || is_windows(name);
        let named = place.project.as_ref();
        let named = named.map(|name| if is_folder(name) { self.spelt(name) } else { name.clone() });
        let derived = named.or(remote(place)).or_else(|| self.by_folder(place));
        let names = [&derived, &place.remote, &place.root, &place.cwd];
        let is_named = |globs: &Globs| names.into_iter().flatten().any(|name| globs.matches(name));
        self.aliases
            .iter()
            .find(|(_, globs)| is_named(globs))
            .map(|(alias, _)| alias.clone())
            .or(derived)
    }

    fn spelt(&self, folder: &str) -> String {
        let folder = normal(folder);
        let known = is_windows(&folder).then(|| self.spellings.get(&folder.to_lowercase()));
        known.flatten().cloned().unwrap_or(folder)
    }

    /// The nearest remote above the folder, else the highest folder of the same repository.
    fn by_folder(&self, place: &Place) -> Option<String> {
        let folder = self.spelt(place.root.as_ref().or(place.cwd.as_ref())?);
        let folder = self.mains.get(&folder).cloned().unwrap_or(folder);
        let parents = folder.rmatch_indices('/').map(|(end, _)| &folder[..end]);
        let above =
            std::iter::once(folder.as_str()).chain(parents.take_while(|parent| !is_home(parent)));
        let roots: Vec<_> = above.filter_map(|folder| self.roots.get_key_value(folder)).collect();
        let remote = roots.iter().find_map(|(_, remote)| remote.as_ref());
        remote.or(roots.last().map(|(root, _)| *root)).cloned().or(Some(folder))
    }
}

/// Not the first: the result must not depend on the order of the places.
fn keep_least(map: &mut HashMap<String, String>, key: String, value: String) {
    if map.get(&key).is_none_or(|known| value < *known) {
        map.insert(key, value);
    }
}

/// A set-up script with unset variables leaves a URL that names only a host.
fn remote(place: &Place) -> Option<String> {
    let names_one = |remote: &String| {
        remote.split_once('/').is_none_or(|(_, path)| path.contains(|c| !matches!(c, '/' | '.')))
    };
    place.remote.clone().filter(names_one)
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
