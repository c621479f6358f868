use super::views::Args;
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::index::Index;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::views::{self, Conflict};
use crate::present::labels::Labels;
use crate::record::text::one_line;

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.read)?;
    let conflicts =
        views::conflicts(ledger.index(), &args.filter.filter(ledger.index(), context.json)?)?;
    if context.json {
        return ui::json(&conflicts);
    }
    print(ledger.index(), &conflicts)?;
    if conflicts.is_empty() {
        ui::note("No conflict is recorded.");
        ui::hint(
            "`heeded triage` proposes some, and `heeded link ID conflicts_with ID` records one.",
        );
    } else if conflicts.iter().any(|conflict| conflict.settled == 0) {
        ui::hint("`heeded link NEW supersedes OLD` settles one.");
    }
    Ok(())
}

pub fn print(index: &Index, conflicts: &[Conflict]) -> Result {
    let labels = Labels::new(index)?;
    let mut table = Table::new(&[]);
    for c in conflicts {
        let state = if c.settled == 0 { bold("open") } else { dim("settled") };
        let ends = [
            (state, &c.item_id, &c.item_body, c.item_at, &c.item_project),
            (dim("against"), &c.other_item_id, &c.other_body, c.other_at, &c.other_project),
        ];
        for (label, id, body, at, project) in ends {
            let project = labels
                .of(project.as_deref())
                .map(|project| format!(" · {project}"))
                .unwrap_or_default();
            table.row([
                label,
                dim(short(id.as_str())),
                cell(format!("{} ({}{project})", one_line(body), clock::date(at))),
            ]);
        }
    }
    table.print(2)
}
