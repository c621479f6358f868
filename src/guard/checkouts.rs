//! Which repository a folder is in, and how commands move it to another branch.

use std::sync::LazyLock;

use super::arguments::{Arguments, Invocation};
use super::paths;
use super::shell::Command;

/// A work tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkout {
    pub top: String,
    /// `None` if it is not known.
    pub branch: Option<String>,
    /// It belongs to the conversation's project.
    pub is_own: bool,
}

/// What was so just before a call. Each is asked only when all else in a pattern holds.
pub trait Surroundings {
    /// The work tree that holds this absolute path.
    fn checkout(&self, path: &str) -> Option<Checkout>;
    /// The shell lines that ran without failing since the last edit. `None` if that is not known.
    fn lines_since_edit(&self) -> Option<&[String]>;
}

/// Work trees that something is known of.
#[derive(Clone, Debug, Default)]
pub(super) struct Checkouts(pub(super) Vec<Checkout>);

impl Checkouts {
    /// The innermost that holds `path`, of these and `other`.
    pub(super) fn holding(&self, path: &str, other: Option<Checkout>) -> Option<Checkout> {
        let known = self.0.iter().filter(|one| paths::below(&one.top, path).is_some());
        other.iter().chain(known).max_by_key(|one| one.top.len()).cloned()
    }

    pub(super) fn set(&mut self, checkout: Checkout) {
        self.0.retain(|one| one.top != checkout.top);
        self.0.push(checkout);
    }
}

/// What a command does to a work tree.
enum Move<'a> {
    /// To this branch, if it can be told.
    Switch(Option<&'a str>),
    /// Makes one in this folder.
    Add(&'a str, Option<&'a str>),
}

type Reader = for<'a> fn(&Arguments<'a>) -> Option<Move<'a>>;

static MOVES: LazyLock<[(Invocation, Reader); 6]> = LazyLock::new(|| {
    [
        (Invocation::new("git checkout"), checkout),
        (Invocation::new("git switch"), switch),
        (Invocation::new("git branch"), |args| {
            args.has_option(&["-m", "-M", "--move"]).then_some(Move::Switch(None))
        }),
        (Invocation::new("gh pr checkout"), |_| Some(Move::Switch(None))),
        (Invocation::new("git init"), |args| {
            Some(Move::Add(args.operands().next().unwrap_or("."), None))
        }),
        (Invocation::new("git worktree add"), |args| {
            let new = args.value(&["-b", "-B"]);
            let mut operands = args.operands().collect::<Vec<_>>();
            operands.retain(|operand| !new.is_some_and(|new| std::ptr::eq(new, *operand)));
            let named = operands.get(1).copied().filter(|_| !args.has_option(&["--detach", "-d"]));
            Some(Move::Add(operands.first()?, new.or(named)))
        }),
    ]
});

fn checkout<'a>(args: &Arguments<'a>) -> Option<Move<'a>> {
    let operands = Vec::from_iter(args.operands());
    let stays = args.has_option(&["--", "-p", "--patch", "--ours", "--theirs"])
        || match operands[..] {
            [] => !args.has_option(&["--detach", "-d"]),
            [only] => only == "HEAD" || looks_like_a_path(only),
            _ => true,
        };
    switch(args).filter(|_| !stays || args.value(&NEW_BRANCH).is_some())
}

const NEW_BRANCH: [&str; 6] = ["-b", "-B", "-c", "-C", "--create", "--orphan"];

fn switch<'a>(args: &Arguments<'a>) -> Option<Move<'a>> {
    let is_branch = |name: &&str| *name != "-" && !args.has_option(&["--detach", "-d"]);
    Some(Move::Switch(args.value(&NEW_BRANCH).or(args.operands().next().filter(is_branch))))
}

/// Only the disk could tell for sure. `1.2` and `1.x` are versions, and not extensions.
fn looks_like_a_path(operand: &str) -> bool {
    let name = operand.rsplit('/').next().unwrap_or(operand);
    let is_extension = |end: &str| {
        end != "x" && end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric)
    };
    operand.starts_with(['.', '/', '~'])
        || operand.contains(['*', '?', '[', ':', '\\', ' '])
        || matches!(name, "" | "README" | "LICENSE")
        || name.starts_with(char::is_uppercase) && name.ends_with("file")
        || name.rsplit_once('.').is_some_and(|(_, end)| is_extension(end))
}

pub(super) fn may_move(line: &str) -> bool {
    MOVES.iter().any(|(invocation, _)| invocation.may_be_in(line))
}

/// The work trees that `command` changes, as it leaves them. `began` is where its line did.
pub(super) fn moved_by(
    command: &Command,
    began: &str,
    holding: impl Fn(&str) -> Option<Checkout>,
) -> Option<Checkout> {
    let (args, reader) =
        MOVES.iter().find_map(|(how, reader)| Some((how.read(command)?, reader)))?;
    let folder = paths::resolve(began, args.folder.as_deref()?)?;
    let known = |branch: Option<&str>| branch.filter(|name| !name.contains('$')).map(str::to_owned);
    let (top, is_own) = holding(&folder).map_or((folder.clone(), false), |it| (it.top, it.is_own));
    Some(match reader(&args)? {
        Move::Switch(branch) => Checkout { top, branch: known(branch), is_own },
        Move::Add(path, branch) => {
            Checkout { top: paths::resolve(&folder, path)?, branch: known(branch), is_own }
        }
    })
}
