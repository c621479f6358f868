//! What a folder's name alone says, which still holds when the folder is gone.

/// What stands before one of these is the repository, and what follows is a work tree of it.
const BESIDE: [&str; 5] =
    ["/.claude/worktrees/", "/.conductor/", "/.gemini/worktrees/", "/.worktrees/", ".worktrees/"];
/// One of these is followed by the name of a repository, and then by that of a work tree.
const GROUPED: [&str; 4] = [
    "/.claude-worktrees/",
    "/.cursor/worktrees/",
    "/.superset/worktrees/",
    "/conductor/workspaces/",
];
/// Here the work tree's name comes first.
const CODEX: &str = "/.codex/worktrees/";

/// `folder` with `/`, and for Windows with no `\\?\` and a capital drive letter.
fn slashed(folder: &str) -> String {
    let folder = folder.replace('\\', "/");
    let mut folder = match folder.strip_prefix("//?/") {
        Some(rest) => {
            rest.strip_prefix("UNC/").map_or(rest.to_owned(), |share| format!("//{share}"))
        }
        None => folder,
    };
    if has_drive(&folder) {
        folder[..1].make_ascii_uppercase();
    }
    folder
}

/// One name for a folder and the work trees that agents make of it.
pub fn normal(folder: &str) -> String {
    let folder = slashed(folder);
    if let Some((home, rest)) = folder.split_once(CODEX)
        && let Some(repository) = rest.split('/').nth(1)
    {
        return format!("{home}{CODEX}{repository}");
    }
    let beside = BESIDE.iter().filter_map(|mark| folder.find(mark));
    let grouped = GROUPED.iter().filter_map(|mark| {
        let name = folder.find(mark)? + mark.len();
        Some(name + folder[name..].find('/')?)
    });
    match folder[..beside.chain(grouped).min().unwrap_or(folder.len())].trim_end_matches('/') {
        "" => folder,
        trimmed => trimmed.to_owned(),
    }
}

/// Letter case means nothing there.
pub fn is_windows(folder: &str) -> bool {
    has_drive(folder) || folder.starts_with("//")
}

fn has_drive(folder: &str) -> bool {
    matches!(folder.as_bytes(), [drive, b':'] | [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// People keep their dotfiles in git. That does not make one project of everything below.
pub fn is_home(folder: &str) -> bool {
    let names: Vec<&str> = folder.split('/').skip(1).collect();
    matches!(names[..], [] | ["root"] | ["home" | "Users"] | ["home" | "Users", _])
}
