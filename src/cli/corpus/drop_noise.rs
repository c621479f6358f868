use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::ops::corpus;
use crate::record::text::{count, number};

/// Drop unjudged text that a machine wrote, each with its reason. `restore` undoes a drop
#[derive(clap::Args)]
pub struct Args {
    /// Drop this whole conversation instead, judged or not
    #[arg(long, value_name = "S")]
    session: Option<String>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let written = corpus::drop_noise(&mut context.write(&args.write)?, args.session.as_deref())?;
    let mut reasons: Vec<_> = written.report.reasons.iter().collect();
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let lines = reasons.iter().map(|(reason, count)| {
        format!("\n{:>9}  {}", number(**count), reason.trim_start_matches("noise: "))
    });
    context.written(
        &written,
        format!(
            "Dropped {}.{}",
            count(written.report.dropped, "prompt"),
            lines.collect::<String>()
        ),
    )?;
    if !context.json {
        ui::hint("`heeded judge` reads the rest with a model; `heeded extract` prints it.");
    }
    Ok(())
}
