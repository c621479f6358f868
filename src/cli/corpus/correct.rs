//! `weigh`, `scope` and `reword`: each corrects one field of a judgement, and the id stays.

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result};
use crate::error::{self, Error};
use crate::ops::corpus::Decisions;
use crate::ops::corpus::resolve::{self, short};
use crate::record::{ItemId, Scope, Weight};

#[derive(clap::Args)]
struct Correction {
    /// The item
    id: String,

    /// Why
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,
}

/// Change how firmly an item binds. `retracted` retires a rule
#[derive(clap::Args)]
pub struct WeighArgs {
    #[command(flatten)]
    correction: Correction,

    /// hard, preference or retracted
    weight: Weight,

    #[command(flatten)]
    write: WriteArgs,
}

/// Make an item hold in its own project, or in all
#[derive(clap::Args)]
pub struct ScopeArgs {
    #[command(flatten)]
    correction: Correction,

    /// project or global
    scope: Scope,

    #[command(flatten)]
    write: WriteArgs,
}

/// Change an item's wording. Its id and your original words stay
#[derive(clap::Args)]
pub struct RewordArgs {
    #[command(flatten)]
    correction: Correction,

    /// The new wording
    text: String,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(serde::Serialize)]
struct Corrected {
    id: ItemId,
}

pub fn weigh(context: &Context, WeighArgs { correction, weight, write }: &WeighArgs) -> Result {
    correction.apply(context, write, ("weigh", weight.as_str()), |decisions, id, why| {
        decisions.weigh(id, *weight, why)
    })
}

pub fn scope(context: &Context, ScopeArgs { correction, scope, write }: &ScopeArgs) -> Result {
    correction.apply(
        context,
        write,
        ("scope", &format!("of {scope} scope")),
        |decisions, id, why| decisions.scope(id, *scope, why),
    )
}

pub fn reword(context: &Context, RewordArgs { correction, text, write }: &RewordArgs) -> Result {
    correction.apply(context, write, ("reword", "worded that way"), |decisions, id, why| {
        decisions.reword(id, text, why)
    })
}

impl Correction {
    fn apply(
        &self,
        context: &Context,
        write: &WriteArgs,
        (operation, state): (&str, &str),
        decide: impl FnOnce(&mut Decisions<'_>, &ItemId, Option<&str>) -> error::Result<bool>,
    ) -> Result {
        let written = context.write(write)?.write(|ledger, tx| {
            let (mut decisions, id) =
                (Decisions::new(ledger, tx)?, resolve::item(ledger.index(), &self.id)?);
            decide(&mut decisions, &id, self.reason.as_deref())?;
            decisions.finish(operation)?;
            Ok::<_, Error>(Corrected { id })
        })?;
        let when = if written.written == 0 { "already" } else { "now" };
        context
            .written(&written, format!("{} is {when} {state}.", short(written.report.id.as_str())))
    }
}
