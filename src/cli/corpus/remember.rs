use std::path::Path;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result};
use crate::error::Error;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Rule, projects};
use crate::record::{ItemId, Place, Scope, Weight};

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

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(serde::Serialize)]
struct Remembered {
    id: ItemId,
    project: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let scope = if args.global { Scope::Global } else { args.scope };
    let written = context.write_or_start(&args.write)?.write(|ledger, tx| {
        let place = match &args.project {
            Some(given) if Path::new(given).is_absolute() && Path::new(given).is_dir() => {
                projects::place_of(Path::new(given))
            }
            Some(given) => Place {
                project: Some(projects::resolve(ledger.index(), given)?),
                ..Place::default()
            },
            None => projects::place_of(Path::new(".")),
        };
        let project = ledger.index().project_of(&place)?;
        let (resolved_to, topic) = (args.resolved_to.clone(), args.topic.clone());
        let rule = Rule {
            text: args.text.join(" "),
            weight: args.weight,
            scope,
            resolved_to,
            topic,
            place,
        };
        Ok::<_, Error>(Remembered { id: corpus::remember(ledger, tx, rule)?, project })
    })?;
    let Remembered { id, project } = &written.report;
    let reach = project.as_deref().filter(|_| scope == Scope::Project).unwrap_or("every project");
    let verb = if written.written == 0 { "already binds" } else { "now binds" };
    context.written(&written, format!("{} {verb} {reach}.", short(id.as_str())))
}
