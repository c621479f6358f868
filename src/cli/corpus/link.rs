use super::correct::{Deciding, warn_of_sayings_left};
use crate::cli::{Context, Result};
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Linked};
use crate::record::Relation;

#[derive(clap::Args)]
pub struct Args {
    /// An item
    id: String,

    /// supersedes, conflicts_with or depends_on
    relation: Relation,

    /// The other item
    other: String,

    #[command(flatten)]
    deciding: Deciding,
}

/// Links the items, or with `links` false unlinks them.
pub fn run(
    context: &Context,
    Args { id, relation, other, deciding }: &Args,
    links: bool,
) -> Result {
    let operation = if links { corpus::link } else { corpus::unlink };
    let written =
        operation(&mut context.write(&deciding.write)?, id, *relation, &deciding.request([other]))?;
    let Linked { item_id, other_item_id, still_binding, .. } = &written.report;
    let outcome = match (links, written.written) {
        (true, 0) => "Already recorded",
        (true, _) => "Recorded",
        (false, 0) => "There is no such link",
        (false, _) => "Taken back",
    };
    let (item, other) = (short(item_id.as_str()), short(other_item_id.as_str()));
    let sayings = match written.written {
        0 | 1 => String::new(),
        sayings => format!(", in {sayings} sayings"),
    };
    context.written(&written, format!("{outcome}: {item} {relation} {other}{sayings}."))?;
    warn_of_sayings_left(still_binding);
    Ok(())
}
