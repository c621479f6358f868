use crate::cli::{Context, Result, ui};
use crate::hook::worker;
use crate::ops::capture;
use crate::record::text::count;

/// Import now what the hooks have queued. They do this by themselves within minutes
#[derive(clap::Args)]
pub struct Args {
    /// Run as the hooks' worker
    #[arg(long, hide = true)]
    when_due: bool,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let dir = context.dir()?;
    if args.when_due {
        return Ok(worker::work(&dir)?);
    }
    let captured = capture::capture(&dir, false)?;
    if context.json {
        return ui::json(&captured);
    }
    ui::note(match captured.transcripts {
        0 => "Nothing was waiting.".to_owned(),
        n => format!(
            "Imported {} from {}.",
            count(captured.imported, "prompt"),
            count(n, "transcript")
        ),
    });
    Ok(())
}
