//! The workflow that makes `check --base` a pull request's CI on GitHub.

use crate::error::Result;
use crate::format::layout::WORKFLOW;
use crate::ledger::{Ledger, Written};
use crate::store::Message;

/// The workflow for the ledger in `folder` of its repository.
pub fn text(folder: &str) -> String {
    // An expression in the folder's name would be evaluated, unless its `${{` is one itself.
    let folder =
        serde_json::json!(format!("./{folder}")).to_string().replace("${{", "${{ '${{' }}");
    include_str!("workflow.yml")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
        .replace("@FOLDER@", &folder)
}

/// Commits the workflow to a ledger that is its repository's top. One that is there is left alone.
pub fn add(ledger: &mut Ledger) -> Result<Written<()>> {
    ledger.write(|ledger, tx| {
        if ledger.read(WORKFLOW)?.is_none() {
            tx.write(WORKFLOW, text("").as_bytes())?;
            tx.count(1);
            tx.describe(Message::new("init", "Check pull requests with a workflow"));
        }
        Ok(())
    })
}
