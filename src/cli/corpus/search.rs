use super::views;
use crate::cli::table::{Table, bold, cell, dim};
use crate::cli::{Context, Result, ui};
use crate::clock;
use crate::index::search;
use crate::ops::corpus::resolve::short;
use crate::ops::corpus::{self, Breadth, Filter};
use crate::present::labels::Labels;
use crate::record::text::{excerpt, one_line};

/// Find items and prompts that have all of these words
#[derive(clap::Args)]
#[group(id = "search")]
pub struct Args {
    /// Any words. Those inside double quotes must stand together. Put -- before one that starts with -
    #[arg(required = true)]
    words: Vec<String>,

    /// Search what was dropped too, as --json does
    #[arg(long, alias = "all")]
    dropped: bool,

    #[command(flatten)]
    view: views::Args,
}

pub fn run(context: &Context, args: &Args) -> Result {
    let ledger = context.read(&args.view.read)?;
    let (index, words) = (ledger.index(), args.words.join(" "));
    let filter =
        Filter { words: search::all_of(&words), ..args.view.filter.filter(index, context.json)? };
    if context.json {
        let mut rows = ui::JsonRows::new();
        corpus::each_hit(index, &filter, Breadth::Everything, |hit| rows.row(&hit))?;
        return rows.finish().map(drop);
    }
    let labels = Labels::new(index)?;
    let (mut table, mut shown) = (Table::new(&[]), 0);
    let breadth = if args.dropped { Breadth::WithDropped } else { Breadth::Kept };
    corpus::each_hit(index, &filter, breadth, |hit| {
        let place = labels
            .of(hit.project.as_deref())
            .map(|project| format!(" · {project}"))
            .unwrap_or_default();
        let by = labels.by(&hit.speaker).map(|by| format!(" · {by}")).unwrap_or_default();
        let (said, when) = (
            format!("“{}”", around(&hit.text_raw, &words)),
            format!("{}{place}{by}", clock::date(hit.at)),
        );
        let (first, second) = match &hit.body {
            Some(body) => (one_line(body), format!("{when} · {said}")),
            None => (said, when),
        };
        table.row([
            dim(short(&hit.id)),
            if hit.live { bold(hit.label()) } else { cell(hit.label()) },
            cell(first),
        ]);
        table.row([cell(""), cell(""), dim(second)]);
        let notes = [
            hit.led_to
                .as_ref()
                .filter(|_| !hit.excluded)
                .map(|id| dim(format!("led to {}", short(id.as_str())))),
            hit.superseded_by
                .as_ref()
                .map(|id| cell(format!("superseded by {}", short(id.as_str())))),
            hit.later_differs.as_ref().map(|later| bold(views::differs(later))),
        ];
        notes.into_iter().flatten().for_each(|note| table.row([cell(""), cell(""), note]));
        shown += 1;
        table.print_if_long(2)
    })?;
    table.print(2)?;
    let first = Filter { limit: Some(1), ..filter.clone() };
    if shown == 0 && !corpus::search(index, &first, Breadth::WithDropped)?.is_empty() {
        ui::note("Only dropped text has all of those words.");
        ui::hint("--dropped shows it.");
    } else if shown == 0 {
        ui::note("Nothing has all of those words.");
        ui::hint(
            "Try fewer. For part of a word, use `heeded query` with LIKE on prompts.text_raw.",
        );
    } else if Some(shown) == filter.limit {
        ui::hint(format!("These are the best {shown}. Raise --limit, or add a word."));
    }
    Ok(())
}

/// The part of `text` in which the first of `words` occurs.
fn around(text: &str, words: &str) -> String {
    let (line, words) = (one_line(text), words.to_ascii_lowercase());
    let lower = line.to_ascii_lowercase();
    let found = words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .find_map(|word| lower.find(word));
    match found.filter(|&at| at > 80) {
        Some(at) => format!("…{}", excerpt(&line[line.floor_char_boundary(at - 50)..], 150)),
        None => excerpt(&line, 150),
    }
}
