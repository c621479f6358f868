use serde_json::json;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Remembered, Request, Rule, projects};
use crate::ops::guard;
use crate::record::{Class, Scope, Weight};

/// State a rule directly, with no model. It binds the current folder's project
#[derive(clap::Args)]
pub struct Args {
    /// The rule, in your own words
    #[arg(required_unless_present = "from_item")]
    text: Vec<String>,

    /// Make a rule of this habit or other item, with its wording, project and topic unless they are given
    #[arg(long, value_name = "ID", conflicts_with = "supersedes")]
    from_item: Option<String>,

    /// Make it bind every project
    #[arg(long, conflicts_with = "scope")]
    global: bool,

    /// project or global [default: project]
    #[arg(long)]
    scope: Option<Scope>,

    /// The project: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// hard or preference
    #[arg(long, short, default_value = "hard")]
    weight: Weight,

    /// A rule for how to work, or a decision about the product [default: rule]
    #[arg(long, value_parser = super::views::class_of_a_rule())]
    class: Option<Class>,

    /// What it settles, such as indent=tabs
    #[arg(long, value_name = "KEY=VALUE")]
    resolved_to: Option<String>,

    /// A short key for its subject
    #[arg(long)]
    topic: Option<String>,

    /// How a tool call breaks it, as in `heeded guard`
    #[arg(long, value_name = "JSON")]
    broken_by: Option<String>,

    /// Put it in place of this rule, with that one's project, scope, weight and topic
    #[arg(long, value_name = "ID", conflicts_with_all = ["global", "scope", "project", "weight", "class", "resolved_to", "topic", "broken_by"])]
    supersedes: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let broken_by = args.broken_by.as_deref().map(guard::read_patterns).transpose()?;
    let (mut ledger, text) = (context.write_or_start(&args.write)?, args.text.join(" "));
    if let Some(old) = &args.supersedes {
        let written = corpus::replace(&mut ledger, &Request::of(old, None), &text)?;
        let summary = format!("{} now binds in place of {old}.", short(written.report.as_str()));
        let report = json!({"id": written.report});
        return context.written(&written.with(report), summary);
    }
    let place = projects::place(ledger.index(), args.project.as_deref())?;
    let base = match &args.from_item {
        Some(id) => Rule::from_item(ledger.index(), id)?,
        None => Rule::at(place.clone()),
    };
    let rule = Rule {
        text: if args.text.is_empty() { base.text } else { text },
        class: args.class.unwrap_or(base.class),
        weight: args.weight,
        scope: if args.global { Scope::Global } else { args.scope.unwrap_or(base.scope) },
        resolved_to: args.resolved_to.clone().or(base.resolved_to),
        topic: args.topic.clone().or(base.topic),
        broken_by,
        place: if args.project.is_some() { place } else { base.place },
    };
    let written = corpus::remember(&mut ledger, &rule)?;
    let Remembered { id, project, unknown_project } = &written.report;
    let reach =
        project.as_deref().filter(|_| rule.scope == Scope::Project).unwrap_or("every project");
    let (id, verb) = (short(id.as_str()), if written.written == 0 { "already" } else { "now" });
    if rule.weight == Weight::Retracted {
        context.written(&written, format!("{id} is recorded as retracted, and binds nothing."))?;
        ui::hint("`heeded retract ID` ends a rule that binds.");
        return Ok(());
    }
    context.written(&written, format!("{id} {verb} binds {reach}."))?;
    if let Some(unknown) = unknown_project {
        ui::warn(unknown.to_string());
        ui::hint(format!(
            "No agent is told this rule there. If the name is a slip: heeded retract {id}"
        ));
    }
    Ok(())
}
