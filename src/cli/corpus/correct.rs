//! `mark`, `retract`, `weigh`, `scope` and `reword`: each changes one field of an item, and the id stays.

use serde_json::json;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ledger::Written;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Amended, Amendment, Request};
use crate::record::text::count;
use crate::record::{ItemId, Scope, Status, Weight};

// The flags of every decision about items. As a doc comment it would describe `link` in the help.
#[derive(clap::Args)]
pub struct Deciding {
    /// Why
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,

    /// Of a rule that was said several times, only this saying
    #[arg(long)]
    only: bool,

    #[command(flatten)]
    pub write: WriteArgs,
}

impl Deciding {
    pub fn request<'a>(&'a self, ids: impl IntoIterator<Item = &'a String>) -> Request<'a> {
        let ids = ids.into_iter().map(String::as_str).collect();
        Request { ids, only: self.only, why: self.reason.as_deref(), ..Request::default() }
    }

    fn amend(&self, context: &Context, ids: &[String], to: Amendment) -> Result<Written<Amended>> {
        Ok(corpus::amend(&mut context.write(&self.write)?, &self.request(ids), to)?)
    }

    /// `state` is what the items are afterwards.
    fn correct(&self, context: &Context, ids: &[String], to: Amendment, state: &str) -> Result {
        let written = self.amend(context, ids, to)?;
        let Amended { named, changed, still_binding } = &written.report;
        let line = |id: &ItemId| {
            let when = if changed.contains(id) { "now" } else { "already" };
            format!("{} is {when} {state}.", short(id.as_str()))
        };
        let lines: Vec<_> = named.iter().map(line).chain(other_sayings(&written.report)).collect();
        let left = still_binding.clone();
        let report = json!({"id": named[0], "changed": changed, "still_binding": left});
        context.written(&written.with(report), lines.join("\n"))?;
        warn_of_sayings_left(&left);
        Ok(())
    }
}

/// Change the status of items. `dropped` needs a reason
#[derive(clap::Args)]
pub struct MarkArgs {
    /// The items
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// open, acknowledged, acted, resolved, dropped or needs_review
    status: Status,

    #[command(flatten)]
    deciding: Deciding,
}

/// Say that rules or other items no longer hold
#[derive(clap::Args)]
pub struct RetractArgs {
    /// The items
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    #[command(flatten)]
    deciding: Deciding,
}

/// Change how firmly an item binds
#[derive(clap::Args)]
pub struct WeighArgs {
    /// The item
    id: String,

    /// hard, preference or retracted
    weight: Weight,

    #[command(flatten)]
    deciding: Deciding,
}

/// Make an item hold in its own project, or in all
#[derive(clap::Args)]
pub struct ScopeArgs {
    /// The item
    id: String,

    /// project or global
    scope: Scope,

    #[command(flatten)]
    deciding: Deciding,
}

/// Change an item's wording. Its id and your original words stay
#[derive(clap::Args)]
pub struct RewordArgs {
    /// The item
    id: String,

    /// The new wording
    text: String,

    #[command(flatten)]
    deciding: Deciding,
}

pub fn mark(context: &Context, MarkArgs { ids, status, deciding }: &MarkArgs) -> Result {
    let written = deciding.amend(context, ids, Amendment::Status(*status))?;
    let Amended { changed, still_binding, .. } = &written.report;
    let summary = match changed.len() {
        0 => format!("Already {status}."),
        marked => format!("Marked {} {status}.", count(marked, "item")),
    };
    let lines: Vec<_> = [summary].into_iter().chain(other_sayings(&written.report)).collect();
    let left = still_binding.clone();
    let report = json!({"marked": changed, "still_binding": left});
    context.written(&written.with(report), lines.join("\n"))?;
    if !status.stands() {
        warn_of_sayings_left(&left);
        return Ok(());
    }
    for id in left.iter().map(|id| short(id.as_str())) {
        ui::hint(format!(
            "{id} is a rule, and still binds until it is retracted: heeded retract {id}"
        ));
    }
    Ok(())
}

pub fn retract(context: &Context, RetractArgs { ids, deciding }: &RetractArgs) -> Result {
    deciding.correct(context, ids, Amendment::Weight(Weight::Retracted), "retracted")
}

pub fn weigh(context: &Context, WeighArgs { id, weight, deciding }: &WeighArgs) -> Result {
    deciding.correct(context, std::slice::from_ref(id), Amendment::Weight(*weight), weight.as_str())
}

pub fn scope(context: &Context, ScopeArgs { id, scope, deciding }: &ScopeArgs) -> Result {
    deciding.correct(
        context,
        std::slice::from_ref(id),
        Amendment::Scope(*scope),
        &format!("of {scope} scope"),
    )
}

pub fn reword(context: &Context, RewordArgs { id, text, deciding }: &RewordArgs) -> Result {
    deciding.correct(context, std::slice::from_ref(id), Amendment::Wording(text), "worded that way")
}

fn other_sayings(Amended { named, changed, .. }: &Amended) -> Option<String> {
    let others = changed.iter().filter(|id| !named.contains(id)).count();
    let sayings = count(others, "other saying");
    (others > 0)
        .then(|| format!("That includes {sayings} of the same rule, which --only would leave."))
}

pub fn warn_of_sayings_left(left: &[ItemId]) {
    if !left.is_empty() {
        let ids: Vec<_> = left.iter().map(|id| short(id.as_str())).collect();
        ui::warn(format!("the rule still binds, as {}", ids.join(", ")));
    }
}
