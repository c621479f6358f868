//! Whether the rules were heeded, and stopping the calls that would break them.

pub mod audit;
pub mod breaches;
mod levels;

use clap::Subcommand;

use super::{Context, Result, ui};
use crate::ops::corpus::resolve::short;
use crate::ops::guard::Standing;
use crate::present;
use crate::record::text::excerpt;

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    Audit(audit::Args),
    Breaches(breaches::Args),
    Guard(levels::Args),
}

impl Command {
    pub fn run(&self, context: &Context) -> Result {
        match self {
            Self::Audit(args) => audit::run(context, args),
            Self::Breaches(args) => breaches::run(context, args),
            Self::Guard(args) => levels::run(context, args),
        }
    }
}

pub fn advise(standings: &[Standing]) {
    for standing in standings {
        let (id, body) = (short(standing.item_id.as_str()), excerpt(&standing.body, 60));
        for advice in present::guard::advice(standing) {
            ui::hint(format!("{id} “{body}”: {advice}"));
        }
    }
}
