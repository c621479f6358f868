use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result};
use crate::error::Error;
use crate::ops::corpus::Decisions;
use crate::ops::corpus::resolve::{self, short};
use crate::record::{ItemId, Relation};

#[derive(clap::Args)]
pub struct Args {
    /// An item
    id: String,

    /// supersedes, conflicts_with or depends_on
    relation: Relation,

    /// The other item
    other: String,

    /// Why
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(serde::Serialize)]
struct Ends {
    item_id: ItemId,
    relation: Relation,
    other_item_id: ItemId,
}

pub fn link(context: &Context, args: &Args) -> Result {
    run(context, args, true)
}

pub fn unlink(context: &Context, args: &Args) -> Result {
    run(context, args, false)
}

fn run(context: &Context, args: &Args, links: bool) -> Result {
    let written = context.write(&args.write)?.write(|ledger, tx| {
        let (item_id, other_item_id) =
            (resolve::item(ledger.index(), &args.id)?, resolve::item(ledger.index(), &args.other)?);
        let mut decisions = Decisions::new(ledger, tx)?;
        let decide = if links { Decisions::link } else { Decisions::unlink };
        decide(&mut decisions, &item_id, args.relation, &other_item_id, args.reason.as_deref())?;
        decisions.finish(if links { "link" } else { "unlink" })?;
        Ok::<_, Error>(Ends { item_id, relation: args.relation, other_item_id })
    })?;
    let Ends { item_id, relation, other_item_id } = &written.report;
    let outcome = match (links, written.written) {
        (true, 0) => "Already recorded",
        (true, _) => "Recorded",
        (false, 0) => "There is no such link",
        (false, _) => "Taken back",
    };
    context.written(
        &written,
        format!(
            "{outcome}: {} {relation} {}.",
            short(item_id.as_str()),
            short(other_item_id.as_str())
        ),
    )
}
