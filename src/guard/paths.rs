//! Paths as text. A transcript may come from another machine, so the disk is never asked.

/// `git` for `/usr/bin/git` and `git.exe`.
pub fn program(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}

pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '~']) || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

/// `path` as seen from `folder`, with `/` for a separator and without `.` and `..`. `None` if that
/// takes a folder, a variable or a substitution that is not known.
pub fn join(folder: Option<&str>, path: &str) -> Option<String> {
    let home = ["$HOME", "${HOME}"].iter().find_map(|name| path.strip_prefix(name));
    let path = home.map_or_else(|| path.replace('\\', "/"), |rest| format!("~{rest}"));
    if path.starts_with(['$', '`']) || path.contains("$(") || path.contains("${") {
        return None;
    }
    let whole = match folder {
        _ if is_absolute(&path) => path,
        Some("") => path,
        _ => format!("{}/{path}", folder?.replace('\\', "/")),
    };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, ".." | "~")) => {
                _ = parts.pop()
            }
            _ => parts.push(part),
        }
    }
    let root = if whole.starts_with('/') { "/" } else { "" };
    Some(format!("{root}{}", parts.join("/"))).filter(|path| path.len() <= 4096)
}

/// As [`join`], with `~` spelled out where `folder` shows whose home it is.
pub fn resolve(folder: &str, path: &str) -> Option<String> {
    let path = join(Some(folder), path)?;
    match (path.strip_prefix('~'), home(folder)) {
        (Some(rest), Some(home)) => join(Some(home), &format!(".{rest}")),
        _ => Some(path),
    }
}

/// The home folder that `folder` is in.
pub fn home(folder: &str) -> Option<&str> {
    if below("/root", folder).is_some() {
        return Some("/root");
    }
    // A drive is `C:`, or `/c` in Git Bash.
    let has_drive = matches!(folder.as_bytes(), [_, b':', ..] | [b'/', _, b'/', ..]);
    let path = folder.get(if has_drive { 2 } else { 0 }..)?;
    let homes = if has_drive { ["/Users/", "\\Users\\"] } else { ["/home/", "/Users/"] };
    let rest = homes.into_iter().find_map(|homes| path.strip_prefix(homes))?;
    Some(&folder[..folder.len() - rest.len() + rest.find(['/', '\\']).unwrap_or(rest.len())])
}

/// `path` from `top`, if it is there or inside.
pub fn below<'a>(top: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(top.trim_end_matches('/'))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}
