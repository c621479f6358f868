use serde_json::json;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Remembered, Request, Rule, projects};
use crate::record::{Scope, Weight};

/// State a rule directly, with no model. It binds the current folder's project
#[derive(clap::Args)]
pub struct Args {
    /// The rule, in your own words
    #[arg(required = true)]
    text: Vec<String>,

    /// Make it bind every project
    #[arg(long, conflicts_with = "scope")]
    global: bool,

    /// project or global
    #[arg(long, default_value = "project")]
    scope: Scope,

    /// The project: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// hard or preference
    #[arg(long, short, default_value = "hard")]
    weight: Weight,

    /// What it settles, such as indent=tabs
    #[arg(long, value_name = "KEY=VALUE")]
    resolved_to: Option<String>,

    /// A short key for its subject
    #[arg(long)]
    topic: Option<String>,

    /// Put it in place of this rule, with that one's project, scope, weight and topic
    #[arg(long, value_name = "ID", conflicts_with_all = ["global", "scope", "project", "weight", "resolved_to", "topic"])]
    supersedes: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let (mut ledger, text) = (context.write_or_start(&args.write)?, args.text.join(" "));
    if let Some(old) = &args.supersedes {
        let written = corpus::replace(&mut ledger, &Request::of(old, None), &text)?;
        let summary = format!("{} now binds in place of {old}.", short(written.report.as_str()));
        let report = json!({"id": written.report});
        return context.written(&written.with(report), summary);
    }
    let rule = Rule {
        text,
        weight: args.weight,
        scope: if args.global { Scope::Global } else { args.scope },
        resolved_to: args.resolved_to.clone(),
        topic: args.topic.clone(),
        place: projects::place(ledger.index(), args.project.as_deref())?,
    };
    let written = corpus::remember(&mut ledger, &rule)?;
    let Remembered { id, project, unknown_project } = &written.report;
    let reach =
        project.as_deref().filter(|_| rule.scope == Scope::Project).unwrap_or("every project");
    let (id, verb) = (short(id.as_str()), if written.written == 0 { "already" } else { "now" });
    context.written(&written, format!("{id} {verb} binds {reach}."))?;
    if let Some(unknown) = unknown_project {
        ui::warn(unknown.to_string());
        ui::hint(format!(
            "No agent is told this rule there. If the name is a slip: heeded retract {id}"
        ));
    }
    Ok(())
}
