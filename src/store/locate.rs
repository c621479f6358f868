//! Finds the repository that a working directory belongs to, and its remote.

use std::fs;
use std::path::{Path, PathBuf};

use super::disk;
use crate::format::user_config;
use crate::record::Place;

/// What this machine knows about `cwd`. The folder need not exist any more.
pub fn locate(cwd: &str) -> Place {
    let mut place = Place { cwd: Some(cwd.to_owned()), ..Place::default() };
    let home = user_config::home().ok();
    // A home folder that is a repository of dotfiles is not the project of everything below it.
    let mut above = Path::new(cwd)
        .ancestors()
        .take_while(|dir| dir.is_absolute() && Some(*dir) != home.as_deref());
    if let Some((top, common)) = above.find_map(|dir| Some((dir, common_dir(&dir.join(".git"))?))) {
        let main_work_tree =
            common.parent().filter(|_| common.ends_with(".git") && top.join(".git").is_file());
        place.root = Some(main_work_tree.unwrap_or(top).to_string_lossy().into_owned());
        place.remote = remote(&common);
    }
    place
}

pub(super) fn common_dir(dot_git: &Path) -> Option<PathBuf> {
    if dot_git.is_dir() {
        return Some(dot_git.to_owned());
    }
    let pointer = fs::read_to_string(dot_git).ok()?;
    let git_dir = dot_git.with_file_name("").join(pointer.strip_prefix("gitdir:")?.trim());
    let common = fs::read_to_string(git_dir.join("commondir")).unwrap_or_default();
    disk::canonical(&git_dir.join(common.trim())).ok()
}

pub(super) fn config(git_dir: &Path) -> Option<gix::config::File> {
    let path = git_dir.join("config");
    gix::config::File::from_path_no_includes(path, gix::config::Source::Local).ok()
}

fn remote(git_dir: &Path) -> Option<String> {
    let config = config(git_dir)?;
    let first = || config.sections_by_name("remote")?.find_map(|remote| remote.value("url"));
    remote_name(&config.string("remote.origin.url").or_else(first)?.to_string())
}

/// `host/owner/repo` for every spelling of a remote's URL, with no credentials.
pub fn remote_name(url: &str) -> Option<String> {
    let url = gix::url::parse(url.trim()).ok()?;
    let path = url.path.to_string();
    let path = path
        .split(['?', '#'])
        .next()?
        .trim_end_matches('/')
        .trim_end_matches(".git")
        .trim_end_matches('/');
    match url.host() {
        Some(host) => Some(format!("{host}/{}", path.trim_start_matches('/')).to_lowercase()),
        None => Path::new(path).is_absolute().then(|| path.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_remote_has_one_name() {
        for url in [
            "git@example.com:Acme/shop.git",
            "ssh://git@example.com:2222/acme/shop",
            "https://someone:hunter2@Example.com/acme/shop.git/",
            "https://example.com/acme/shop.git?token=1",
        ] {
            assert_eq!(remote_name(url).as_deref(), Some("example.com/acme/shop"), "{url}");
        }
    }
}
