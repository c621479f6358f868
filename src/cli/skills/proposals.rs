use similar::TextDiff;

use crate::cli::args::{ReadArgs, WriteArgs};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::ops::skills::proposals::{self, Pending, Ruled};
use crate::ops::skills::{self, patch};
use crate::record::text::count;
use crate::record::{Edit, KnownError, Proposal};

/// Show the changes that the librarian held for you, as diffs
#[derive(clap::Args)]
pub struct ListArgs {
    /// Only for this skill
    name: Option<String>,

    #[command(flatten)]
    read: ReadArgs,
}

#[derive(clap::Args)]
pub struct Args {
    /// A proposal's id, or a skill's name for its oldest proposal
    #[arg(value_name = "NAME_OR_ID")]
    which: String,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn list(context: &Context, args: &ListArgs) -> Result {
    let ledger = context.read(&args.read)?;
    let mut pending = proposals::pending(&ledger)?;
    if let Some(name) = &args.name {
        pending.retain(|held| held.proposal.name.as_str().eq_ignore_ascii_case(name.trim()));
        if pending.is_empty() {
            skills::entry(&ledger, name)?;
        }
    }
    if context.json {
        return ui::json(&pending);
    }
    for Pending { proposal: Proposal { id, name, edit, origin }, proposed_at, .. } in &pending {
        let date = clock::date(proposed_at.as_second());
        ui::styled(&[(ui::BOLD, name.as_str()), (ui::DIM, &format!("  {id}  {date}"))])?;
        for KnownError { program, error, .. } in &origin.known_errors {
            ui::out(format!("known error of {program}: {error}"))?;
        }
        let entry = skills::entry(&ledger, name.as_str());
        match edit {
            Edit::Create { text } => ui::out(text)?,
            Edit::Quarantine { reason } => {
                ui::out(format!("quarantine: {reason} ({})\n", entry?.evidence()))?
            }
            Edit::Patch(edit) => {
                if let Some(description) = &edit.description {
                    ui::out(format!("description: {description}"))?;
                }
                let entry = entry?;
                let new = patch::patched_body(&entry.file.body, edit);
                let diff = TextDiff::from_lines(&entry.file.body, &new);
                ui::out(diff.unified_diff().missing_newline_hint(false).to_string())?;
            }
        }
    }
    match pending.is_empty() {
        true => ui::note("No proposal waits."),
        false => ui::hint(
            "`heeded skill accept ID` applies one, and `heeded skill decline ID` turns it down.",
        ),
    }
    Ok(())
}

pub fn rule(context: &Context, args: &Args, accepted: bool) -> Result {
    let written = proposals::rule(&mut context.write(&args.write)?, &args.which, accepted)?;
    let Ruled { proposal: Proposal { id, name, edit, .. }, lines, remaining } = &written.report;
    let is_new = matches!(edit, Edit::Create { .. });
    context.written(
        &written,
        match lines {
            _ if !accepted && is_new => format!("Declined {id}; {name} was not made."),
            _ if !accepted => format!("Declined {id}; {name} is unchanged."),
            _ if is_new => format!("{name} is now live."),
            Some(lines) => format!("Patched {name}: {lines}."),
            None => format!("{name} is now in quarantine."),
        },
    )?;
    if *remaining > 0 {
        ui::hint(format!(
            "`heeded skill proposals {name}` shows {}.",
            count(*remaining, "other proposal")
        ));
    }
    Ok(())
}
