//! `heeded` with no command.

use serde_json::json;

use super::args::ReadArgs;
use super::table::{Table, cell, dim};
use super::{Context, Result, ui};
use crate::error::Error;
use crate::ledger::Ledger;
use crate::ops::overview;

pub fn run(context: &Context) -> Result {
    let dir = context.dir()?;
    if let Err(Error::NoLedger(_)) = Ledger::open_store(&dir) {
        if context.json {
            return ui::json(&json!({"ledger": null}));
        }
        ui::out(format!("There is no ledger at {} yet.", dir.display()))?;
        return next([
            (
                "Find what you have told your coding agents, and whether they heeded it",
                "heeded setup",
            ),
            ("See that on a sample first", "heeded demo"),
        ]);
    }
    let overview = overview::overview(&context.read(&ReadArgs::default())?)?;
    if context.json {
        return ui::json(&overview);
    }
    overview.summary().into_iter().try_for_each(ui::out)?;
    next(overview.asks().iter().map(|ask| (&*ask.text, &*ask.command)))
}

fn next<'a>(steps: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result {
    ui::out("")?;
    let mut table = Table::new(&[]);
    for (text, command) in steps.into_iter().chain([("Every command", "heeded --help")]) {
        table.row([cell(format!("  {command}")), dim(text)]);
    }
    table.print(1)
}
