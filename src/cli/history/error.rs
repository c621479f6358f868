//! What to type next, after an operation on history was refused.

use crate::cli::CliError;
use crate::ops::review::Error;
use crate::store::Upstream;

impl From<Error> for CliError {
    fn from(error: Error) -> Self {
        let mut message = error.to_string();
        let hint = match error {
            Error::Core(error) => return error.into(),
            Error::Shallow(_) => "Run `git fetch --unshallow` in the ledger. In a workflow, check out with `fetch-depth: 0`.".into(),
            Error::Unrelated(..) => "Check the name or the remote. `git pull --allow-unrelated-histories` joins them all the same.".into(),
            Error::NothingToUndo | Error::CannotUndo { .. } => "`heeded log` lists the operations.".into(),
            Error::UnknownAuthor(..) => "`heeded log --json` names each operation's run and model.".into(),
            Error::ChangedSince { later: Some(later), .. } => format!("Run `heeded undo {later}` first, or edit the file and commit that."),
            Error::ChangedSince { .. } => "Edit the file and commit that.".into(),
            Error::Occupied(_) => "Name another folder with --ledger. To share a ledger that is there, run `git remote add origin URL` in it, then `heeded sync`.".into(),
            Error::NotALedger(_) => "Check the address. If the ledger is a folder of that repository, run `git clone` and name the folder with --ledger.".into(),
            Error::NoRemote => "Make an empty private repository, run `git remote add origin URL` in the ledger, and sync again.".into(),
            Error::UnknownRemote(_) => "`git remote` in the ledger lists them; name one, as in `heeded sync NAME`.".into(),
            Error::Remote { .. } => "Nothing is lost. Run the command again once git can do that.".into(),
            Error::Conflicts { upstream, conflicts } => {
                for conflict in conflicts {
                    message += &format!("\n{}\n  here:  {}\n  there: {}", conflict.path, conflict.here, conflict.there);
                }
                format!("To give way, `heeded undo` the commit made here. To keep both, run `git merge -X no-renames {upstream}` in the ledger, edit, and commit. Then sync again.")
            }
            Error::Secrets(diagnostics) => {
                for diagnostic in diagnostics {
                    message += &format!("\n{}:{}: {}", diagnostic.file, diagnostic.line, diagnostic.message);
                }
                "`heeded purge ID` removes a prompt from all of history, and `--words TEXT` removes a secret from any file.".into()
            }
            Error::RemoteBeforePurge { upstream: Upstream { remote, branch }, tip } => format!(
                "To replace it, run `git push --force-with-lease={branch}:{tip} {remote} {branch}` in the ledger. What others pushed since comes back when they purge and sync."
            ),
            Error::LocalBeforePurge(None) => "Run the same `heeded purge --words` again, and then sync.".into(),
            Error::LocalBeforePurge(Some(prompt)) => format!("Run `heeded purge {prompt}` here too, and sync again. Your other work is kept."),
            Error::CannotPurge { remedy, .. } => remedy.to_owned(),
            Error::ShortWords(_) => "Give the whole secret.".into(),
            Error::WordsUncommitted(_) => "Delete that, or commit it so that it is purged too.".into(),
        };
        Self::new(message).hint(hint)
    }
}
