use std::path::PathBuf;

use crate::cli::args::WriteArgs;
use crate::cli::{CliError, Context, Result, import, ui};
use crate::ledger::{Ledger, Written};
use crate::ops::audit::{self, Audit, Progress};
use crate::ops::corpus::resolve::short;
use crate::ops::guard;
use crate::record::text::{count, excerpt, number};

/// Find the tool calls that broke a rule, in transcripts. Only those calls are stored
#[derive(clap::Args)]
pub struct Args {
    /// Files or folders [default: the agents' usual folders]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    let written = audit(&mut ledger, &args.paths)?;
    let Audit { rules, files, unchanged, breaches, ref problems, .. } = written.report;
    import::warn_of(problems);
    context.written(&written, summary(&written.report))?;
    if rules == 0 {
        ui::hint("`heeded guard ID --broken-by JSON` says how a tool call breaks a rule.");
    } else if breaches > 0 && written.commit.is_some() {
        ui::hint("`heeded breaches` shows the calls.");
        super::advise(&guard::advice(&ledger)?);
    }
    if files + unchanged == 0 && !problems.is_empty() { Err(CliError::Reported) } else { Ok(()) }
}

pub fn audit(ledger: &mut Ledger, paths: &[PathBuf]) -> Result<Written<Audit>> {
    Ok(with_progress(|progress| audit::audit(ledger, paths, progress))?)
}

pub(super) fn with_progress<T>(work: impl FnOnce(Progress) -> T) -> T {
    let bar = ui::progress("Reading tool calls");
    work(&|done, total| {
        bar.set_length(total);
        bar.set_position(done);
    })
}

pub fn summary(audit: &Audit) -> String {
    let Audit { rules, files, calls, unchanged, breaches, .. } = *audit;
    let found = match breaches {
        0 => "no new breach.".to_owned(),
        1 => "1 new breach:".to_owned(),
        many => format!("{} new breaches:", number(many)),
    };
    let mut lines = vec![match (rules, files, unchanged) {
        (0, ..) => {
            "No rule has a pattern that is switched on, so there is nothing to audit.".to_owned()
        }
        (_, 0, 0) => "Found no transcripts to audit.".to_owned(),
        (_, 0, _) => "Nothing is new since the last audit.".to_owned(),
        _ => format!(
            "Checked {} in {} against {}, and found {found}",
            count(calls, "tool call"),
            count(files, "transcript"),
            count(rules, "rule")
        ),
    }];
    lines.extend(audit.by_rule.iter().map(|rule| {
        let (id, body) = (short(rule.item_id.as_str()), excerpt(&rule.body, 70));
        format!("{:>9}  {id}  {body}", number(rule.breaches))
    }));
    lines.join("\n")
}
