use super::walk;
use crate::cli::args::WriteArgs;
use crate::cli::{Context, Result, ui};
use crate::index::Index;
use crate::ops::corpus::triage::{self, Choice, Triage};
use crate::ops::corpus::{projects, resolve};
use crate::present::labels::Labels;
use crate::record::text::count;

/// Walk through rules that disagree and items that were flagged, and settle each with one key
#[derive(clap::Args)]
pub struct Args {
    /// Only this project, and what is global: its name, the end of its name, or a folder in it
    #[arg(long, short, value_name = "P")]
    project: Option<String>,

    /// Only list them, as happens when there is no terminal
    #[arg(long, conflicts_with_all = ["keep", "both_stand"])]
    list: bool,

    /// With no walk, record that these flagged items are right as they are
    #[arg(long, value_name = "ID", num_args = 1..)]
    keep: Vec<String>,

    /// With no walk, record that two rules are both meant
    #[arg(long, value_names = ["ID", "OTHER"], num_args = 2)]
    both_stand: Vec<String>,

    #[command(flatten)]
    write: WriteArgs,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let mut ledger = context.write(&args.write)?;
    let index = ledger.index();
    let mut choices = named_choices(index, args)?;
    if choices.is_empty() {
        let project = args.project.as_ref().map(|given| projects::resolve(index, given));
        let found = triage::list(index, project.transpose()?.as_deref())?;
        let labels = Labels::new(index)?;
        if context.json {
            return ui::json(&found);
        } else if found.pairs.is_empty() && found.flagged.is_empty() {
            ui::note("No rules disagree, and nothing is flagged.");
            ui::hint("`heeded rules` lists what binds.");
            return Ok(());
        } else if args.list || !ui::is_interactive() || !ui::stdout_is_terminal() {
            return list(&found, &labels);
        } else if !args.write.dry_run {
            ledger.ensure_writable()?;
        }
        choices = walk::at_the_keyboard(&found, &labels)?;
    }
    let summary = format!("Recorded {}.", count(choices.len(), "choice"));
    let written = triage::settle(&mut ledger, &choices)?;
    context.written(&written, if written.written == 0 { "Nothing changed." } else { &summary })
}

fn named_choices(index: &Index, args: &Args) -> Result<Vec<Choice>> {
    let id = |given: &String| resolve::item(index, given);
    let kept = args.keep.iter().map(|item| Ok(Choice::Keep { item: id(item)? }));
    let both = (args.both_stand.chunks_exact(2))
        .map(|pair| Ok(Choice::BothStand { item: id(&pair[0])?, other: id(&pair[1])? }));
    kept.chain(both).collect()
}

fn list(found: &Triage, labels: &Labels) -> Result {
    for (n, card) in found.cards().enumerate() {
        if n > 0 {
            ui::out("")?;
        }
        card.show("", labels)?;
    }
    ui::hint(
        "At a terminal, `heeded triage` settles each with one key. So do `link`, `weigh`, `reword`, `triage --both-stand` and `triage --keep`.",
    );
    Ok(())
}
