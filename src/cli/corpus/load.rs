use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::error::{At, Error};
use crate::format::{judged, text};
use crate::ops::corpus::{self, Author, Load, Loaded};
use crate::record::text::count;

/// Check judgements and commit them. On any fault nothing is written, and every fault is named
#[derive(clap::Args)]
pub struct Args {
    /// JSON files of judgements; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// What `extract` printed. Leaving out one of its prompts is then a fault
    #[arg(long, value_name = "EXTRACTED")]
    batch: Option<PathBuf>,

    /// Replace the judgements of prompts that have a different one
    #[arg(long)]
    replace: bool,

    /// Who made these judgements, such as a model's name
    #[arg(long, value_name = "NAME", default_value = "load")]
    by: String,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    let name = |path: &Path| if path == "-" { PathBuf::from("stdin") } else { path.to_owned() };
    let read = |path: &Path| match path == "-" {
        true => text::read_limited(std::io::stdin(), &name(path), judged::LIMIT),
        false => text::read_file(path, judged::LIMIT),
    };
    let load = Load {
        files: args
            .files
            .iter()
            .map(|path| Ok((name(path), read(path)?)))
            .collect::<Result<_>>()?,
        batch: args
            .batch
            .as_ref()
            .map(|path| judged::batch(&read(path)?).at(name(path)))
            .transpose()?
            .unwrap_or_default(),
        author: Author { by: args.by.clone(), run: None },
        replace: args.replace,
    };
    let spinner = ui::spinner("Loading");
    let written = corpus::load(&mut ledger, load);
    drop(spinner);
    if let Err(Error::Judgements(faults)) = &written {
        faults.iter().for_each(|fault| ui::note(fault.to_string()));
        if context.json {
            ui::json(&json!({"written": 0, "commit": null, "faults": faults}))?;
        }
    }
    let written = written?;
    let Loaded { prompts, items, replaced, unchanged, closed } = written.report;
    let notes = [(replaced, "had another judgement"), (unchanged, "had been loaded before")];
    let notes = notes
        .iter()
        .filter(|(n, _)| *n > 0)
        .map(|(n, what)| format!(" {} {what}.", count(*n, "prompt")))
        .chain((closed > 0).then(|| format!(" That closes {}.", count(closed, "earlier item"))));
    context.written(
        &written,
        format!(
            "Loaded {} for {}.{}",
            count(items, "item"),
            count(prompts, "prompt"),
            notes.collect::<String>()
        ),
    )
}
