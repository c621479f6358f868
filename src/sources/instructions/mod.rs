//! Instruction files, such as CLAUDE.md: which they are, and the statements in them.

mod loaded;
mod split;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use loaded::{loaded_by, with_imports};
pub use split::{Document, Statement};

use crate::agents::Agent;
use crate::format::{text, user_config};
use crate::record::{Place, PromptId};

/// The markers of the block that `export --to` keeps, which is never read back.
pub const BEGIN: &str = "<!-- heeded:begin -->";
pub const END: &str = "<!-- heeded:end -->";
/// As far as any client follows `@` imports.
pub const IMPORT_DEPTH: u8 = 5;
const LIMIT: usize = 8 << 20;

/// A statement's id. `home` is [`home_of`] its place, or for the user's own file their name.
pub fn id(home: &str, statement: &Statement) -> PromptId {
    PromptId::new("in", &[home, &statement.words])
}

/// What every clone calls the project. An alias is not asked, since it may change.
pub fn home_of(place: &Place) -> &str {
    [&place.remote, &place.root, &place.cwd].into_iter().flatten().next().map_or("", String::as_str)
}

pub fn parse(bytes: &[u8]) -> io::Result<Document> {
    if bytes.len() > LIMIT {
        return Err(io::Error::other("an instruction file is over the limit of 8 MiB"));
    }
    let text = text::decode_saved(bytes).map_err(|fault| io::Error::other(fault.message))?;
    if text.contains('\0') {
        return Err(io::Error::other("this is no text, or UTF-16 without a byte order mark"));
    }
    Ok(split::split(&text))
}

pub fn read(path: &Path) -> io::Result<Document> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(LIMIT as u64 + 1).read_to_end(&mut bytes)?;
    parse(&bytes)
}

/// What any client loads in a project's folder. A name that ends in `/` is a folder of rules.
pub fn project_names() -> impl Iterator<Item = &'static str> {
    let tables = Agent::ALL.into_iter().map(|agent| &agent.facts().instructions);
    tables.flat_map(|it| it.project.iter().copied().flatten().chain(it.rules).copied())
}

pub fn is_markdown(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["md", "mdc", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// The folder that the instruction file at `path` is for. None if it is no such file.
pub fn folder_of(path: &str) -> Option<&str> {
    if !is_markdown(path) && !path.ends_with("rules") {
        return None;
    }
    let starts = project_names().filter_map(|name| match name.ends_with('/') {
        true => path.find(name).filter(|_| is_markdown(path)),
        false => path.strip_suffix(name).map(str::len),
    });
    let start = starts.filter(|&start| start == 0 || path[..start].ends_with('/')).min()?;
    Some(path[..start].trim_end_matches('/'))
}

/// The top of the work tree that `folder` is in, else `folder`.
pub fn top_of(folder: &Path) -> PathBuf {
    let home = user_config::home().ok();
    let mut above = folder.ancestors().take_while(|above| Some(*above) != home.as_deref());
    above.find(|above| above.join(".git").exists()).unwrap_or(folder).to_owned()
}

/// The top of the project that the instruction file at `path` is for.
pub fn top_of_file(path: &Path) -> PathBuf {
    let text = path.to_string_lossy().replace('\\', "/");
    top_of(folder_of(&text).map_or(path.parent().unwrap_or(path), Path::new))
}

/// A file that the person names may also be a copy, such as `old-claude.md.txt`.
pub fn is_file(path: &Path, is_named: bool) -> bool {
    let is_copy = || {
        let own = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut names = project_names().filter_map(|name| name.rsplit('/').next());
        names.any(|name| !name.is_empty() && own.contains(&name.to_lowercase()))
    };
    folder_of(&path.to_string_lossy().replace('\\', "/")).is_some()
        || (is_named && (is_copy() || user_files().iter().any(|own| is_same(own, path))))
}

pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// The user's own files, for every client.
pub fn user_files() -> Vec<PathBuf> {
    let of = |agent: Agent| {
        let names = agent.facts().instructions.user.iter().copied().flatten();
        Some(files_in(&agent.folder().ok()?, names.copied()))
    };
    Agent::ALL.into_iter().filter_map(of).flatten().collect()
}

/// Those of `names` that `folder` has.
pub fn files_in<'a>(folder: &Path, names: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for name in names {
        let walk = walkdir::WalkDir::new(folder.join(name)).follow_links(true).sort_by_file_name();
        for entry in walk.max_depth(if name.ends_with('/') { 8 } else { 0 }).into_iter().flatten() {
            let is_rule = entry.depth() == 0 || is_markdown(&entry.file_name().to_string_lossy());
            if entry.file_type().is_file() && is_rule && !files.iter().any(|it| it == entry.path())
            {
                files.push(entry.into_path());
            }
        }
    }
    files
}

impl Document {
    /// The paths to which its frontmatter ties it, or what else keeps a client from always loading it.
    pub fn condition(&self) -> Option<String> {
        let fields = crate::record::text::one_line(&self.frontmatter);
        let is_always = ["alwaysApply: true", "applyTo: \"**\"", "applyTo: '**'"];
        let at = ["paths:", "globs:", "applyTo:", "alwaysApply:"]
            .iter()
            .find_map(|key| fields.find(key))?;
        (!is_always.iter().any(|field| fields.contains(field))).then(|| fields[at..].to_owned())
    }
}

#[test]
fn a_file_is_for_the_folder_that_a_client_finds_it_in() {
    let folders = [
        ("CLAUDE.md", Some("")),
        ("web/.claude/CLAUDE.md", Some("web")),
        ("/a/.cursor/rules/b/c.mdc", Some("/a")),
        (".cursorrules", Some("")),
        (".claude/rules/a.txt", None),
        ("docs/MY_AGENTS.md", None),
    ];
    assert_eq!(folders.map(|(path, _)| (path, folder_of(path))), folders);
}
