use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::error::Error;
use crate::ops::corpus::resolve::{self, short};
use crate::ops::corpus::{Decisions, views};
use crate::record::text::count;
use crate::record::{ItemId, Kind, Status, Weight};

/// Change the status of items
#[derive(clap::Args)]
pub struct Args {
    /// The items
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,

    /// open, acknowledged, acted, resolved, dropped or needs_review
    status: Status,

    /// Why. Needed for dropped
    #[arg(long, short, allow_hyphen_values = true)]
    reason: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

#[derive(Default, serde::Serialize)]
struct Marked {
    marked: Vec<ItemId>,
    /// Rules among the items, which this status does not retire.
    still_binding: Vec<ItemId>,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let written = context.write(&args.write)?.write(|ledger, tx| {
        let (mut decisions, mut report) = (Decisions::new(ledger, tx)?, Marked::default());
        for given in &args.ids {
            let item = views::item(ledger.index(), &resolve::item(ledger.index(), given)?)?;
            if decisions.mark(&item.id, args.status, args.reason.as_deref())? {
                report.marked.push(item.id.clone());
            }
            if item.kind == Kind::Parameter
                && item.weight != Weight::Retracted
                && matches!(args.status, Status::Acted | Status::Resolved)
            {
                report.still_binding.push(item.id);
            }
        }
        decisions.finish("mark")?;
        Ok::<_, Error>(report)
    })?;
    context.written(
        &written,
        match written.report.marked.len() {
            0 => format!("Already {}.", args.status),
            marked => format!("Marked {} {}.", count(marked, "item"), args.status),
        },
    )?;
    for id in written.report.still_binding.iter().map(|id| short(id.as_str())) {
        ui::hint(format!(
            "{id} is a rule, and still binds. To retract it: heeded weigh {id} retracted"
        ));
    }
    Ok(())
}
